//! The phases of a compile, in order: first those that read the heap, then those that need only the graph.

use minijs_heap::{Gc, Rooted};
use minijs_object::{Value, Vm, Watchpoint};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::calls::{ArgumentsElimination, CallReducer, CallTargets, Inlining};
use crate::compilation::{Compilation, Reliance};
use crate::editor::Editor;
use crate::graph::{Cfg, Graph, Stage, verify};
use crate::journal::Journal;
use crate::lowering::bigint::BigIntReducer;
use crate::lowering::{GenericLowering, TypedLowering};
use crate::options::{Options, Request};
use crate::reducer::{Host, Reducer, reduce_graph};
use crate::reducers::{CommonOperators, ConstantFolding, StrengthReduction, ValueNumbering};
use crate::specialization::{
    ContextSpecialization, FrameSpecialization, GlobalObjectSpecialization, NativeContextSpecialization,
};
use crate::typer::{Typer, type_graph};
use crate::{builder, passes};

/// A scheduled graph, ready for a back end.
pub struct Schedule {
    pub graph: Graph,
    pub cfg: Cfg,
    pub relied_on: Reliance,
    pub journal: Journal,
}

pub(crate) type Watchpoints = SmallVec<[Gc<Watchpoint>; 2]>;

/// What stays on the main thread until the code is installed.
pub struct Assumptions {
    /// The cells that the code has to keep alive.
    pub cells: Rooted<Vec<Value>>,
    pub(crate) dependencies: Rooted<Vec<Gc<Watchpoint>>>,
    /// What says of each stable shape that it is, which `cells` keeps alive.
    pub(crate) stability: FxHashMap<u32, Gc<Watchpoint>>,
    /// Likewise for each claim about a field.
    pub(crate) claim_watchpoints: Vec<Watchpoints>,
}

impl Assumptions {
    /// The code is right only while all of these hold.
    pub fn dependencies(&self, relied_on: &Reliance) -> Vec<Gc<Watchpoint>> {
        let of_shapes = relied_on.stable_shapes.iter().map(|id| &self.stability[id]);
        let of_claims = relied_on.claims.iter().flat_map(|id| &self.claim_watchpoints[usize::from(id.0)]);
        self.dependencies.iter().chain(of_shapes).chain(of_claims).copied().collect()
    }
}

/// The phases that run on the main thread.
pub fn specialize<'vm>(vm: &'vm mut Vm, request: Request<'vm>, options: Options) -> (Compilation, Assumptions) {
    let mut editor = Editor::new(vm, request, options);
    let name = request.feedback.template.info().debug_name().to_string();
    let mut phase = |phase, run: fn(&mut Editor)| {
        run(&mut editor);
        let descriptions = editor.descriptions();
        finish_phase(&mut editor, (&name, phase), options.verify.then_some(Stage::High), &descriptions);
    };
    phase("graph building", build_graph);
    phase("inlining", specialize_and_inline);
    phase("lowering", lower);
    editor.detach(name)
}

impl Compilation {
    /// The phases that may run on any thread.
    pub fn schedule(mut self) -> Schedule {
        let (name, descriptions) = (std::mem::take(&mut self.name), std::mem::take(&mut self.descriptions));
        let options = self.options;
        let mut phase = |phase, stage, run: fn(&mut Self)| {
            run(&mut self);
            finish_phase(&mut self, (&name, phase), options.verify.then_some(stage), &descriptions);
        };
        phase("load elimination", Stage::High, eliminate_loads);
        if options.escape_analysis {
            phase("escape analysis", Stage::High, remove_allocations);
        }
        phase("loop optimization", Stage::High, optimize_loops);
        phase("representation selection", Stage::Low, select_representations);
        let mut cfg = passes::schedule(&mut self);
        passes::remove_checks_by_range(&mut self, &mut cfg);
        record(&mut self, "scheduling", &cfg, &descriptions);
        Schedule { graph: self.graph, cfg, relied_on: self.relied_on, journal: self.journal }
    }
}

fn build_graph(editor: &mut Editor) {
    builder::build_outermost(editor);
    if editor.options.verify || editor.options.record {
        // A loop whose back edge cannot be reached has no blocks until that is cleaned up.
        reduce_graph(editor, &mut []);
        editor.unsettle_all();
    }
}

/// Runs `others` to a fixpoint with the reducers that clean up after any rewrite.
fn simplify_with<H: Host>(host: &mut H, others: &mut [&mut dyn Reducer<H>]) {
    let standard: [&mut dyn Reducer<H>; _] =
        [&mut Typer, &mut CommonOperators, &mut ConstantFolding, &mut ValueNumbering, &mut StrengthReduction];
    let others = others.iter_mut().map(|other| &mut **other as &mut dyn Reducer<H>);
    reduce_graph(host, &mut standard.into_iter().chain(others).collect::<Vec<_>>());
}

/// One fixpoint, since each of these feeds the others: a frame constant makes a context constant, that makes a callee
/// constant, and its inlined body has globals to fold.
fn specialize_and_inline<'vm>(editor: &mut Editor<'vm>) {
    let options = editor.options;
    let reducers: [(bool, &mut dyn Reducer<Editor<'vm>>); _] = [
        (true, &mut FrameSpecialization),
        (true, &mut ContextSpecialization),
        (options.native_context_specialization, &mut GlobalObjectSpecialization),
        (options.native_context_specialization, &mut NativeContextSpecialization),
        (true, &mut CallTargets),
        (true, &mut BigIntReducer),
        (options.call_reducer, &mut CallReducer),
        (options.call_reducer, &mut ArgumentsElimination::default()),
        (options.inlining, &mut Inlining::default()),
    ];
    let mut enabled: Vec<_> = reducers.into_iter().filter_map(|(is_on, reducer)| is_on.then_some(reducer)).collect();
    simplify_with(editor, &mut enabled);
}

fn lower(editor: &mut Editor) {
    simplify_with(editor, &mut [&mut BigIntReducer, &mut TypedLowering, &mut GenericLowering]);
}

fn eliminate_loads(compilation: &mut Compilation) {
    passes::eliminate_loads(compilation);
    simplify_with(compilation, &mut []);
}

fn remove_allocations(compilation: &mut Compilation) {
    passes::remove_allocations(compilation, |compilation| {
        simplify_with(compilation, &mut []);
        eliminate_loads(compilation);
    });
}

fn optimize_loops(compilation: &mut Compilation) {
    if compilation.has_loops() {
        type_graph(compilation);
        if passes::check_loop_entries(compilation) {
            type_graph(compilation);
        }
        simplify_with(compilation, &mut []);
        passes::hoist_invariants(compilation);
        eliminate_loads(compilation);
    }
}

fn select_representations(compilation: &mut Compilation) {
    let cfg = Cfg::new(compilation);
    passes::assign_frame_states(compilation, &cfg);
    passes::remove_redundant_stores(compilation, &cfg);
    passes::select_representations(compilation, &cfg.live);
}

fn finish_phase(
    host: &mut impl Host,
    (function, phase): (&str, &'static str),
    stage: Option<Stage>,
    descriptions: &FxHashMap<u64, String>,
) {
    if let Some(Err(fault)) = stage.map(|stage| verify(host, stage)) {
        panic!("after {phase} of {function}: {fault}");
    }
    if host.journal().is_some() {
        let cfg = Cfg::new(host);
        record(host, phase, &cfg, descriptions);
    }
}

fn record(host: &mut impl Host, name: &'static str, cfg: &Cfg, descriptions: &FxHashMap<u64, String>) {
    if let Some((journal, graph)) = host.journal() {
        let describe = |bits| descriptions.get(&bits).cloned().unwrap_or_default();
        journal.note_phase(name, graph, cfg, &describe);
    }
}
