//! Runs reducers over the graph until none has anything left to do.

use std::ops::DerefMut;

use crate::graph::{Expansion, Graph, NodeId, Operator, Traits, Walk};
use crate::journal::Journal;
use crate::reducers::DeadCodeElimination;

/// What a reducer did to a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reduction {
    Unchanged,
    /// The node has a new operator, inputs or type.
    Changed,
    /// The node is gone; its uses lead elsewhere.
    Replaced,
}

impl Reduction {
    /// Takes the node out of its chains, and sends its value uses to `value`.
    pub fn to(graph: &mut Graph, node: NodeId, value: NodeId) -> Self {
        graph.bypass(node, value);
        Self::Replaced
    }

    /// As [`to`](Self::to), if there is a value.
    pub fn maybe(graph: &mut Graph, node: NodeId, value: Option<NodeId>) -> Self {
        value.map_or(Self::Unchanged, |value| Self::to(graph, node, value))
    }
}

/// What holds the graph: an [`Editor`](crate::editor::Editor) on the main thread, a [`Compilation`](crate::Compilation) after it.
pub trait Host: DerefMut<Target = Graph> {
    /// The journal, if one is kept.
    fn journal(&mut self) -> Option<(&mut Journal, &Graph)>;
}

/// A set of local rewrites.
pub trait Reducer<H> {
    fn name(&self) -> &'static str;

    /// Rewrites a node whose inputs have been reduced, back edges aside.
    fn reduce(&mut self, editor: &mut H, node: NodeId) -> Reduction;

    /// Does what needs a view of the whole graph, once no reducer has a local rewrite left. Tells whether it did anything.
    fn finish(&mut self, _editor: &mut H) -> bool {
        false
    }

    /// Replaces nodes that have had to wait for all else, if there are any. It is asked again as soon as the new nodes are
    /// reduced, and only when it has no more do their users get their turn, which takes a walk over the whole graph.
    fn expand(&mut self, _editor: &mut H) -> Option<Expansion> {
        None
    }
}

/// Reduces to the common fixpoint of the reducers and of dead code elimination, which sees each node first.
pub fn reduce_graph<H: Host>(editor: &mut H, reducers: &mut [&mut dyn Reducer<H>]) {
    loop {
        while sweep(Walk::new(editor), editor, reducers) {}
        if reducers.iter_mut().any(|reducer| reducer.finish(editor)) {
            continue;
        }
        let mut has_expanded = false;
        while let Some(expansion) = reducers.iter_mut().find_map(|reducer| reducer.expand(editor)) {
            sweep(Walk::over(editor, expansion), editor, reducers);
            has_expanded = true;
        }
        if !has_expanded {
            return;
        }
    }
}

fn offer<H: Host>(editor: &mut H, reducers: &mut [&mut dyn Reducer<H>], node: NodeId) -> Reduction {
    editor.current_origin = editor.origin(node);
    let first_new = editor.node_count();
    let operator = editor.operator(node);
    let describes_state = operator.has(Traits::STATE) || matches!(operator, Operator::Checkpoint);
    // Nothing else has anything to do to a frame state or a checkpoint.
    let others = if describes_state { &mut [] } else { reducers };
    let dead_code: &mut dyn Reducer<H> = &mut DeadCodeElimination;
    for reducer in
        std::iter::once(dead_code).chain(others.iter_mut().map(|reducer| &mut **reducer as &mut dyn Reducer<H>))
    {
        let reduction = reducer.reduce(editor, node);
        if reduction != Reduction::Unchanged {
            if let Some((journal, graph)) = editor.journal() {
                journal.note_reduction(graph, reducer.name(), node, operator.name(), first_new);
            }
            return reduction;
        }
    }
    // What becomes of these also depends on the phase, and on the effects before them.
    if !matches!(
        operator,
        Operator::Generic(_)
            | Operator::LoadContext(_)
            | Operator::StoreContext(_)
            | Operator::CheckBigInt64(_)
            | Operator::BigIntLowBits
    ) {
        editor.settle(node);
    }
    Reduction::Unchanged
}

/// Offers every unsettled node to the reducers, and tells whether a node that it has passed may now have more to gain.
fn sweep<H: Host>(mut walk: Walk, editor: &mut H, reducers: &mut [&mut dyn Reducer<H>]) -> bool {
    let mut cyclic = Vec::new();
    let mut has_changed = false;
    while let Some(node) = walk.next(editor) {
        let reduction = if editor.is_settled(node) { Reduction::Unchanged } else { offer(editor, reducers, node) };
        has_changed |= reduction != Reduction::Unchanged;
        if reduction == Reduction::Changed {
            walk.enter(editor, node);
        }
        if editor.has_back_edge(node) {
            cyclic.push(node);
        }
    }
    // Only a loop or its phi is offered before all of its inputs.
    has_changed
        && cyclic.into_iter().any(|node| {
            !editor.is_replaced(node) && {
                let back = editor.input(node, 1);
                back == NodeId::DEAD || crate::reducers::sole_input(editor, node).is_some()
            }
        })
}
