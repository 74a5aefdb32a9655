//! Runs reducers over the graph until none has anything left to do.

use crate::editor::Editor;
use crate::graph::{Graph, NodeId, Operator, Traits, Walk};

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

/// A set of local rewrites.
pub trait Reducer {
    fn name(&self) -> &'static str;

    /// Rewrites a node whose inputs have been reduced, back edges aside.
    fn reduce(&mut self, editor: &mut Editor, node: NodeId) -> Reduction;

    /// Does what needs a view of the whole graph, once no reducer has a local rewrite left. Tells whether it did anything.
    fn finish(&mut self, _editor: &mut Editor) -> bool {
        false
    }
}

/// Reduces to the common fixpoint of the reducers.
pub fn reduce_graph(editor: &mut Editor, reducers: &mut [&mut dyn Reducer]) {
    loop {
        while sweep(editor, reducers) {}
        if !reducers.iter_mut().any(|reducer| reducer.finish(editor)) {
            return;
        }
    }
}

fn offer(editor: &mut Editor, reducers: &mut [&mut dyn Reducer], node: NodeId) -> Reduction {
    editor.current_origin = editor.origin(node);
    let first_new = editor.node_count();
    // Only dead code elimination, which comes first, has anything to do to a frame state or a checkpoint.
    let operator = editor.operator(node);
    let count =
        if operator.has(Traits::STATE) || matches!(operator, Operator::Checkpoint) { 1 } else { reducers.len() };
    for reducer in &mut reducers[..count] {
        let reduction = reducer.reduce(editor, node);
        if reduction != Reduction::Unchanged {
            editor.note_reduction(reducer.name(), node, first_new);
            return reduction;
        }
    }
    // What becomes of these also depends on the phase, and on the effects before them.
    if !matches!(operator, Operator::Generic(_) | Operator::LoadContext(_) | Operator::StoreContext(_)) {
        editor.settle(node);
    }
    Reduction::Unchanged
}

/// Offers every unsettled node to the reducers, and tells whether a node that it has passed may now have more to gain.
fn sweep(editor: &mut Editor, reducers: &mut [&mut dyn Reducer]) -> bool {
    let mut walk = Walk::new(editor);
    let mut cyclic = Vec::new();
    while let Some(node) = walk.next(editor) {
        if !editor.is_settled(node) && offer(editor, reducers, node) == Reduction::Changed {
            walk.enter(editor, node);
        }
        if editor.has_back_edge(node) {
            cyclic.push(node);
        }
    }
    // Only a loop or its phi is offered before all of its inputs.
    cyclic.into_iter().any(|node| {
        !editor.is_replaced(node) && {
            let back = editor.input(node, 1);
            back == NodeId::DEAD || crate::reducers::sole_input(editor, node).is_some()
        }
    })
}
