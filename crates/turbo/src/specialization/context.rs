//! Folds loads of immutable slots from a context that is known at compile time.

use minijs_heap::Gc;
use minijs_object::Context;

use super::queries::{context_of, outer_context};
use crate::editor::Editor;
use crate::graph::{ContextAccess, NodeId, Operator, Parameter};
use crate::reducer::{Reducer, Reduction};

pub struct ContextSpecialization;

impl Reducer<Editor<'_>> for ContextSpecialization {
    fn name(&self) -> &'static str {
        "context specialization"
    }

    fn reduce(&mut self, editor: &mut Editor, node: NodeId) -> Reduction {
        match editor.operator(node) {
            Operator::LoadContext(access) => reduce_load(editor, node, access),
            Operator::StoreContext(access) => shorten_walk(editor, node, access, Operator::StoreContext),
            Operator::Parameter(Parameter::Callee) => {
                let closure = editor.request.specialization.closure().map(|closure| editor.constant(closure));
                Reduction::maybe(editor, node, closure)
            }
            Operator::Parameter(Parameter::Context) => {
                let context = context_of(editor, node).map(|context| editor.constant(context));
                Reduction::maybe(editor, node, context)
            }
            _ => Reduction::Unchanged,
        }
    }
}

/// The context that holds the slot, if it is known.
fn holder(editor: &Editor, node: NodeId, access: ContextAccess) -> Option<Gc<Context>> {
    let (context, depth) = outer_context(editor, editor.input(node, 0), access.depth);
    (0..depth).try_fold(context_of(editor, context)?, |context, _| context.parent())
}

fn reduce_load(editor: &mut Editor, node: NodeId, access: ContextAccess) -> Reduction {
    let value = holder(editor, node, access).filter(|_| access.immutable).map(|context| context.get(access.slot));
    // A slot that holds one of these may still be initialized.
    match value.filter(|value| !value.is_hole() && !value.is_undefined()) {
        Some(value) => {
            let value = editor.constant(value);
            Reduction::to(editor, node, value)
        }
        None => shorten_walk(editor, node, access, Operator::LoadContext),
    }
}

fn shorten_walk(
    editor: &mut Editor,
    node: NodeId,
    access: ContextAccess,
    operator: fn(ContextAccess) -> Operator,
) -> Reduction {
    let (context, depth) = match holder(editor, node, access) {
        Some(holder) => (editor.constant(holder), 0),
        None => outer_context(editor, editor.input(node, 0), access.depth),
    };
    if depth == access.depth {
        return Reduction::Unchanged;
    }
    editor.set_input(node, 0, context);
    editor.set_operator(node, operator(ContextAccess { depth, ..access }));
    Reduction::Changed
}
