//! Finds the context, the native context and the global object that a node can be specialized to.

use minijs_heap::Gc;
use minijs_object::{Context, Object, Realm};

use crate::editor::Editor;
use crate::graph::{NodeId, Operator, Parameter};
use crate::lowering::allocated_context_parent;

/// The context that a node stands for: a constant, or the context parameter of code made for one closure.
pub fn context_of(editor: &Editor, node: NodeId) -> Option<Gc<Context>> {
    match editor.operator(node) {
        Operator::Parameter(Parameter::Context) => Some(editor.request.specialization.closure()?.context),
        _ => editor.cell_of(node),
    }
}

/// Walks up to `depth` parents out through the contexts that this code creates, and gives how many are left.
pub fn outer_context(editor: &Editor, mut context: NodeId, mut depth: u16) -> (NodeId, u16) {
    while depth > 0
        && let Some(parent) = allocated_context_parent(editor, context)
    {
        (context, depth) = (parent, depth - 1);
    }
    (context, depth)
}

/// The native context in which a node runs. Every chain of contexts ends in that of its function's template, so an
/// inlined body has its own, whichever realm its caller is from.
pub fn native_context_of(editor: &Editor, node: NodeId) -> Gc<Realm> {
    editor.feedback(editor.origin(node)).realm
}

pub fn global_object_of(editor: &Editor, node: NodeId) -> Gc<Object> {
    native_context_of(editor, node).global_object()
}
