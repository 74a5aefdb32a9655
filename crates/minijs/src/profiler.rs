//! The sampling profiler, which writes Chrome's `.cpuprofile` format.
//!
//! A thread asks for a sample every millisecond, and the engine takes it at its next poll for interrupts, where the
//! stack is safe to walk. A sample stands for the time since the one before.

use crate::{Error, Result};
use minijs_bytecode::{FunctionInfo, Pc};
use minijs_object::{Activation, Observer, Vm};
use serde_json::{Value as Json, json};
use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::fs::File;
use std::io::Write;
use std::path::Path;
use std::rc::Rc;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

const SAMPLING_INTERVAL: Duration = Duration::from_millis(1);
/// A sample keeps only this many of the innermost calls, so that deep recursion does not make it slow.
const MAX_DEPTH: usize = 255;
const ROOT: usize = 0;

enum Callee {
    /// A built-in or host function, or a part of the engine.
    Named(&'static str),
    Script(Rc<FunctionInfo>),
}

impl Callee {
    fn of(activation: &Activation) -> Option<Self> {
        let native = || activation.callee?.native().map(|native| native.path);
        match activation.place {
            Some((template, _)) => Some(Callee::Script(template.info().clone())),
            None => native().map(|path| Callee::Named(if path.is_empty() { "(native)" } else { path })),
        }
    }

    /// Its node keeps a function's address from being used again.
    fn identity(&self) -> (*const FunctionInfo, &'static str) {
        match self {
            Callee::Named(name) => (std::ptr::null(), name),
            Callee::Script(function) => (Rc::as_ptr(function), ""),
        }
    }

    /// The format counts these lines and columns from 0.
    fn call_frame(&self) -> Json {
        let (name, url, line, column) = match self {
            Callee::Named(name) => (name.to_string(), "", 0, 0),
            Callee::Script(function) => {
                let start = function.source().line_column(function.source_range().start);
                (function.debug_name().to_string(), function.source().name(), start.line, start.column)
            }
        };
        let [line, column] = [line, column].map(|number| i64::from(number) - 1);
        json!({ "functionName": name, "scriptId": "0", "url": url, "lineNumber": line, "columnNumber": column })
    }
}

/// A function as reached by one chain of calls. Its id in the file is its index plus one.
struct Node {
    callee: Callee,
    children: BTreeMap<(*const FunctionInfo, &'static str), usize>,
    /// How many samples ended here, by instruction.
    hits: HashMap<Pc, u32>,
}

impl Node {
    fn new(callee: Callee) -> Self {
        Node { callee, children: BTreeMap::new(), hits: HashMap::new() }
    }

    fn to_json(&self, index: usize) -> Json {
        let mut lines = BTreeMap::<u32, u32>::new();
        if let Callee::Script(function) = &self.callee {
            self.hits
                .iter()
                .for_each(|(&pc, count)| *lines.entry(function.line_column_at(pc).line).or_default() += count);
        }
        json!({
            "id": index + 1,
            "callFrame": self.callee.call_frame(),
            "hitCount": self.hits.values().sum::<u32>(),
            "children": self.children.values().map(|child| child + 1).collect::<Vec<_>>(),
            "positionTicks": lines.iter().map(|(line, ticks)| json!({ "line": line, "ticks": ticks })).collect::<Vec<_>>(),
        })
    }
}

struct Profile {
    file: File,
    started: Instant,
    nodes: Vec<Node>,
    /// The node of each sample, and when it was taken, in microseconds.
    samples: Vec<(usize, u64)>,
    /// Dropping it ends the thread that asks for samples.
    _timer: Sender<()>,
}

impl Profile {
    fn child(&mut self, parent: usize, callee: Callee) -> usize {
        let next = self.nodes.len();
        let index = *self.nodes[parent].children.entry(callee.identity()).or_insert(next);
        if index == next {
            self.nodes.push(Node::new(callee));
        }
        index
    }

    fn sample(&mut self, vm: &Vm) {
        let stack: Vec<_> = vm.activations().take(MAX_DEPTH).collect();
        let leaf =
            match stack.iter().rev().filter_map(Callee::of).fold(ROOT, |parent, callee| self.child(parent, callee)) {
                ROOT => self.child(ROOT, Callee::Named("(program)")),
                leaf => leaf,
            };
        let pc = stack.iter().find_map(|activation| activation.place).map_or(0, |(_, pc)| pc);
        *self.nodes[leaf].hits.entry(pc).or_default() += 1;
        self.samples.push((leaf, self.started.elapsed().as_micros() as u64));
    }

    /// Viewers give a sample the time until the next, so each is dated at the start of the time that it stands for.
    fn to_json(&self) -> Json {
        let starts = || std::iter::once(0).chain(self.samples.iter().map(|&(_, time)| time)).take(self.samples.len());
        let deltas = starts().zip(std::iter::once(0).chain(starts())).map(|(start, previous)| start - previous);
        json!({
            "nodes": self.nodes.iter().enumerate().map(|(index, node)| node.to_json(index)).collect::<Vec<_>>(),
            "startTime": 0,
            "endTime": self.samples.last().map_or(0, |&(_, time)| time),
            "samples": self.samples.iter().map(|(node, _)| node + 1).collect::<Vec<_>>(),
            "timeDeltas": deltas.collect::<Vec<_>>(),
        })
    }
}

impl Drop for Profile {
    fn drop(&mut self) {
        if let Err(error) = self.file.write_all(self.to_json().to_string().as_bytes()) {
            _ = writeln!(std::io::stderr(), "minijs: cannot write the profile: {error}");
        }
    }
}

/// Samples `vm` from now on. The profile is written to `path` when the engine is dropped.
pub(crate) fn install(vm: &mut Vm, path: &Path) -> Result<()> {
    let file = File::create(path).map_err(|error| Error::new(format!("cannot write '{}': {error}", path.display())))?;
    let ((timer, ended), engine) = (mpsc::channel(), vm.interrupt_handle().clone());
    let ask = move || {
        while ended.recv_timeout(SAMPLING_INTERVAL) == Err(RecvTimeoutError::Timeout) {
            engine.request_callback();
        }
    };
    let thread = std::thread::Builder::new().name("minijs-profiler".into()).spawn(ask);
    thread.map_err(|error| Error::new(format!("cannot start the profiler: {error}")))?;
    let nodes = vec![Node::new(Callee::Named("(root)"))];
    let profile = RefCell::new(Profile { file, started: Instant::now(), nodes, samples: Vec::new(), _timer: timer });
    vm.add_observer(Sampler(profile));
    Ok(())
}

struct Sampler(RefCell<Profile>);

impl Observer for Sampler {
    fn on_interrupt(&self, vm: &Vm) {
        self.0.borrow_mut().sample(vm);
    }
}
