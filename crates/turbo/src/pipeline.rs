//! The phases of a compile, in order.

use minijs_heap::{Gc, Rooted};
use minijs_object::{Closure, Template, Value, Vm, Watchpoint};

use crate::calls::{ArgumentsElimination, CallReducer, CallTargets, Inlining};
use crate::editor::Editor;
use crate::graph::{Cfg, Graph, Listing, Stage, verify};
use crate::journal::{Journal, Phase};
use crate::lowering::{GenericLowering, TypedLowering};
use crate::options::{Options, Request};
use crate::reducer::{Reducer, reduce_graph};
use crate::reducers::{CommonOperators, ConstantFolding, DeadCodeElimination, StrengthReduction, ValueNumbering};
use crate::specialization::{
    ContextSpecialization, FrameSpecialization, GlobalObjectSpecialization, NativeContextSpecialization,
};
use crate::typer::{Typer, type_graph};
use crate::{builder, passes};

/// A scheduled graph, ready for a back end. It reads no heap, and may go to another thread.
pub struct Schedule {
    pub graph: Graph,
    pub cfg: Cfg,
}

/// What stays on the main thread until the code is installed.
pub struct Assumptions {
    /// The template of each unit.
    pub templates: Vec<Gc<Template>>,
    /// The cells that the code has to keep alive, the templates' among them.
    pub cells: Rooted<Vec<Value>>,
    /// The code is right only while all of these hold.
    pub dependencies: Rooted<Vec<Gc<Watchpoint>>>,
}

pub fn optimize<'vm>(vm: &'vm mut Vm, request: Request<'vm>, options: Options) -> (Schedule, Assumptions, Journal) {
    let mut editor = Editor::new(vm, request, options);
    let mut phase = |name, stage, run: fn(&mut Editor)| {
        run(&mut editor);
        finish_phase(&mut editor, name, stage);
    };
    phase("graph building", Stage::Raw, builder::build_outermost);
    phase("inlining", Stage::High, specialize_and_inline);
    phase("typed lowering", Stage::High, lower_by_types);
    phase("load elimination", Stage::High, eliminate_loads);
    if options.escape_analysis {
        phase("escape analysis", Stage::High, remove_allocations);
    }
    phase("loop optimization", Stage::High, optimize_loops);
    phase("representation selection", Stage::Low, select_representations);
    let mut cfg = passes::schedule(&mut editor);
    passes::remove_checks_by_range(&mut editor, &mut cfg);
    record(&mut editor, "scheduling", &cfg);
    let templates = editor.bodies().iter().map(|body| body.feedback.template).collect();
    let Editor { graph, cells, dependencies, journal, .. } = editor;
    (Schedule { graph, cfg }, Assumptions { templates, cells, dependencies }, journal)
}

/// One fixpoint, since each of these feeds the others: a frame constant makes a context constant, that makes a callee
/// constant, and its inlined body has globals to fold.
fn specialize_and_inline(editor: &mut Editor) {
    let options = editor.options;
    let reducers: [(bool, &mut dyn Reducer); _] = [
        (true, &mut DeadCodeElimination),
        (true, &mut Typer),
        (true, &mut CommonOperators),
        (true, &mut ConstantFolding),
        (true, &mut StrengthReduction),
        (true, &mut ValueNumbering),
        (true, &mut FrameSpecialization),
        (true, &mut ContextSpecialization),
        (options.native_context_specialization, &mut GlobalObjectSpecialization),
        (options.native_context_specialization, &mut NativeContextSpecialization),
        (true, &mut CallTargets),
        (options.call_reducer, &mut CallReducer),
        (options.call_reducer, &mut ArgumentsElimination::default()),
        (options.inlining, &mut Inlining::default()),
    ];
    let mut enabled: Vec<_> = reducers.into_iter().filter_map(|(is_on, reducer)| is_on.then_some(reducer)).collect();
    reduce_graph(editor, &mut enabled);
}

/// Runs the reducers that clean up after any phase, and `others` with them.
fn simplify_with(editor: &mut Editor, other: Option<&mut dyn Reducer>) {
    let (mut dead_code, mut typer, mut common) = (DeadCodeElimination, Typer, CommonOperators);
    let (mut folding, mut strength, mut numbering) = (ConstantFolding, StrengthReduction, ValueNumbering);
    let mut reducers: Vec<&mut dyn Reducer> =
        vec![&mut dead_code, &mut typer, &mut common, &mut folding, &mut strength, &mut numbering];
    reducers.extend(other.map(|other| other as &mut dyn Reducer));
    reduce_graph(editor, &mut reducers);
}

fn lower_by_types(editor: &mut Editor) {
    if editor.has_loops() {
        type_graph(editor);
    }
    simplify_with(editor, Some(&mut TypedLowering));
}

fn eliminate_loads(editor: &mut Editor) {
    passes::eliminate_loads(editor);
    simplify_with(editor, None);
}

fn remove_allocations(editor: &mut Editor) {
    passes::remove_allocations(editor, |editor| {
        simplify_with(editor, None);
        eliminate_loads(editor);
    });
}

fn optimize_loops(editor: &mut Editor) {
    if editor.has_loops() {
        passes::check_loop_entries(editor);
        type_graph(editor);
        simplify_with(editor, None);
        passes::hoist_invariants(editor);
        passes::eliminate_loads(editor);
    }
    simplify_with(editor, Some(&mut GenericLowering));
}

fn select_representations(editor: &mut Editor) {
    passes::assign_frame_states(editor);
    passes::remove_redundant_stores(editor);
    passes::select_representations(editor);
}

fn finish_phase(editor: &mut Editor, name: &'static str, stage: Stage) {
    if stage == Stage::Raw && (editor.options.verify || editor.options.record) {
        // A loop whose back edge cannot be reached has no blocks until that is cleaned up.
        reduce_graph(editor, &mut [&mut DeadCodeElimination]);
        editor.unsettle_all();
    }
    if editor.options.verify
        && let Err(fault) = verify(editor, stage)
    {
        panic!("after {name} of {}: {fault}", editor.request.feedback.template.info().debug_name());
    }
    if editor.options.record {
        let cfg = Cfg::new(editor);
        record(editor, name, &cfg);
    }
}

fn record(editor: &mut Editor, name: &'static str, cfg: &Cfg) {
    if editor.options.record {
        let describe = |bits| editor.value_with_bits(bits).map_or_else(|| "<cell>".into(), describe_constant);
        let listing = Listing::new(editor, &describe, false).of_blocks(cfg);
        editor.journal.phases.push(Phase { name, listing });
    }
}

fn describe_constant(value: Value) -> String {
    let function = value.downcast::<Closure>().map(|closure| closure.template.info().debug_name().to_string());
    match (value.kind(), function.or_else(|| Some(value.as_object()?.native()?.path.into()))) {
        _ if value.is_hole() => "<hole>".into(),
        (_, Some(name)) => format!("<function {name}>"),
        (None | Some(minijs_object::Kind::String), _) => value.describe().to_string(),
        (Some(kind), _) => format!("<{kind:?}>"),
    }
}
