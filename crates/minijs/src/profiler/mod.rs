//! The sampling profiler, which writes Chrome's `.cpuprofile` format or a table.
//!
//! A thread asks for a sample every millisecond, and the engine takes it at its next poll for interrupts, where the
//! stack is safe to walk. A sample stands for the time since the one before.

mod summary;

use crate::{Error, Result, Tuning};
use minijs_bytecode::{FunctionInfo, Pc};
use minijs_object::{Activation, ForeignModule, Observer, Vm};
use minijs_os::Patient;
use minijs_parser::Source;
use serde_json::{Value as Json, json};
use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::fs::File;
use std::io::Write;
use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

const SAMPLING_INTERVAL: Duration = Duration::from_millis(1);
/// A sample keeps only this many of the innermost calls, so that deep recursion does not make it slow.
const MAX_DEPTH: usize = 255;
const ROOT: usize = 0;
/// What stands for the time outside any script.
const PROGRAM: &str = "(program)";

/// Tells one callee from another.
type Identity = (*const (), u32, &'static str);

enum Callee {
    /// A built-in or host function, or a part of the engine.
    Named(&'static str),
    Script(Arc<FunctionInfo>),
    /// A WebAssembly function, by its index.
    Foreign(Arc<dyn ForeignModule>, u32),
}

impl Callee {
    fn of(activation: &Activation) -> Option<Self> {
        let native = || activation.callee?.native().map(|native| native.path);
        match activation.place {
            Some((template, _)) => Some(Callee::Script(template.info().clone())),
            None if let Some(place) = activation.foreign => {
                Some(Callee::Foreign(place.module().clone(), place.function))
            }
            None => native().map(|path| Callee::Named(if path.is_empty() { "(native)" } else { path })),
        }
    }

    /// Its node keeps a function's address from being used again.
    fn identity(&self) -> Identity {
        match self {
            Callee::Named(name) => (std::ptr::null(), 0, name),
            Callee::Script(function) => (Arc::as_ptr(function).cast(), 0, ""),
            Callee::Foreign(module, index) => (Arc::as_ptr(module).cast(), *index, ""),
        }
    }

    /// The format counts lines and columns from 0. Viewers take the script numbered 0 for code that is not the user's.
    fn call_frame(&self, script_ids: &mut ScriptIds) -> Json {
        let mut script_id = |source: *const ()| {
            let next_id = script_ids.len() + 1;
            *script_ids.entry(source).or_insert(next_id)
        };
        let (name, script, url, line, column) = match self {
            Callee::Named(name) => (name.to_string(), 0, "", 0, 0),
            Callee::Foreign(module, index) => {
                (foreign_name(&**module, *index), script_id(Arc::as_ptr(module).cast()), module.url(), 1, 1)
            }
            Callee::Script(function) => {
                let source: &Source = function.source();
                let script = script_id(std::ptr::from_ref(source).cast());
                let start = source.line_column(function.source_range().start);
                (function.debug_name().to_string(), script, source.display_name(), start.line, start.column)
            }
        };
        let [line, column] = [line, column].map(|number| i64::from(number) - 1);
        let script = script.to_string();
        json!({ "functionName": name, "scriptId": script, "url": url, "lineNumber": line, "columnNumber": column })
    }
}

type ScriptIds = HashMap<*const (), usize>;

fn foreign_name(module: &dyn ForeignModule, index: u32) -> String {
    module.function_name(index).map_or_else(|| format!("wasm-function[{index}]"), str::to_owned)
}

/// A function as reached by one chain of calls. Its id in the file is its index plus one.
struct Node {
    callee: Callee,
    children: BTreeMap<Identity, usize>,
    parent: usize,
    /// How many samples ended here, by instruction.
    hits: HashMap<Pc, u32>,
}

impl Node {
    fn new(callee: Callee, parent: usize) -> Self {
        Node { callee, parent, children: BTreeMap::new(), hits: HashMap::new() }
    }

    fn to_json(&self, index: usize, script_ids: &mut ScriptIds) -> Json {
        let mut lines = BTreeMap::<u32, u32>::new();
        if let Callee::Script(function) = &self.callee {
            self.hits
                .iter()
                .for_each(|(&pc, count)| *lines.entry(function.line_column_at(pc).line).or_default() += count);
        }
        json!({
            "id": index + 1,
            "callFrame": self.callee.call_frame(script_ids),
            "hitCount": self.hits.values().sum::<u32>(),
            "children": self.children.values().map(|child| child + 1).collect::<Vec<_>>(),
            "positionTicks": lines.iter().map(|(line, ticks)| json!({ "line": line, "ticks": ticks })).collect::<Vec<_>>(),
        })
    }
}

struct Sample {
    node: usize,
    /// When it was taken, in microseconds.
    time: u64,
    /// Whether the innermost frame was running optimized code.
    is_optimized: bool,
}

struct Profile {
    file: Option<File>,
    prints_table: bool,
    started: Instant,
    nodes: Vec<Node>,
    samples: Vec<Sample>,
    /// Dropping it ends the thread that asks for samples.
    _timer: Sender<()>,
}

impl Profile {
    fn child(&mut self, parent: usize, callee: Callee) -> usize {
        let next = self.nodes.len();
        let index = *self.nodes[parent].children.entry(callee.identity()).or_insert(next);
        if index == next {
            self.nodes.push(Node::new(callee, parent));
        }
        index
    }

    fn sample(&mut self, vm: &Vm) {
        let stack: Vec<_> = vm.activations().take(MAX_DEPTH).collect();
        let leaf =
            match stack.iter().rev().filter_map(Callee::of).fold(ROOT, |parent, callee| self.child(parent, callee)) {
                ROOT => self.child(ROOT, Callee::Named(PROGRAM)),
                leaf => leaf,
            };
        let pc = stack.iter().find_map(|activation| activation.place).map_or(0, |(_, pc)| pc);
        *self.nodes[leaf].hits.entry(pc).or_default() += 1;
        let is_optimized = stack.first().is_some_and(|activation| {
            activation.code.is_some() || activation.foreign.is_some_and(|place| place.is_optimized)
        });
        self.samples.push(Sample { node: leaf, time: self.started.elapsed().as_micros() as u64, is_optimized });
    }

    /// Viewers give a sample the time until the next, so each is dated at the start of the time that it stands for.
    fn to_json(&self) -> Json {
        let starts =
            || std::iter::once(0).chain(self.samples.iter().map(|sample| sample.time)).take(self.samples.len());
        let mut script_ids = ScriptIds::new();
        let deltas = starts().zip(std::iter::once(0).chain(starts())).map(|(start, previous)| start - previous);
        json!({
            "nodes": self.nodes.iter().enumerate().map(|(index, node)| node.to_json(index, &mut script_ids)).collect::<Vec<_>>(),
            "startTime": 0,
            "endTime": self.samples.last().map_or(0, |sample| sample.time),
            "samples": self.samples.iter().map(|sample| sample.node + 1).collect::<Vec<_>>(),
            "timeDeltas": deltas.collect::<Vec<_>>(),
        })
    }
}

impl Drop for Profile {
    fn drop(&mut self) {
        if self.prints_table {
            _ = Patient(std::io::stderr()).write_all(summary::table(&self.nodes, &self.samples).as_bytes());
        }
        if let Some(mut file) = self.file.take()
            && let Err(error) = file.write_all(self.to_json().to_string().as_bytes())
        {
            _ = writeln!(Patient(std::io::stderr()), "minijs: cannot write the profile: {error}");
        }
    }
}

/// Samples `vm` from now on, if `tuning` asks for a profile. That is written when the engine is dropped.
pub(crate) fn install(vm: &mut Vm, tuning: &Tuning) -> Result<()> {
    let create = |path: &Path| {
        File::create(path).map_err(|error| Error::new(format!("cannot write '{}': {error}", path.display())))
    };
    let file = tuning.cpu_profile.as_deref().map(create).transpose()?;
    let prints_table = tuning.print_profile;
    if file.is_none() && !prints_table {
        return Ok(());
    }
    let ((timer, ended), engine) = (mpsc::channel(), vm.interrupt_handle().clone());
    let ask = move || {
        while ended.recv_timeout(SAMPLING_INTERVAL) == Err(RecvTimeoutError::Timeout) {
            engine.request_callback();
        }
    };
    let thread = std::thread::Builder::new().name("minijs-profiler".into()).spawn(ask);
    thread.map_err(|error| Error::new(format!("cannot start the profiler: {error}")))?;
    let nodes = vec![Node::new(Callee::Named("(root)"), ROOT)];
    let profile = RefCell::new(Profile {
        file,
        prints_table,
        started: Instant::now(),
        nodes,
        samples: Vec::new(),
        _timer: timer,
    });
    vm.add_observer(Sampler(profile));
    Ok(())
}

struct Sampler(RefCell<Profile>);

impl Observer for Sampler {
    fn on_interrupt(&self, vm: &Vm) {
        self.0.borrow_mut().sample(vm);
    }
}
