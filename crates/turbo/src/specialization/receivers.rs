//! Finds out, checks and dispatches on the shapes of receivers.

use minijs_heap::Gc;
use minijs_object::Shape;

use crate::assembler::Assembler;
use crate::editor::Editor;
use crate::fields;
use crate::graph::{NodeId, Operator, Relation, Role, ShapeSet, Traits};

/// How far up the effect chain a shape is looked for.
const MAX_STEPS: usize = 80;

/// The shape that an object is seen to have, or to be given, with nothing since that is likely to have changed it.
/// It is a prediction, and still needs a check, which load elimination removes where it can.
pub fn predicted_shape(editor: &mut Editor, object: NodeId, mut effect: NodeId) -> Option<Gc<Shape>> {
    if let Some(object) = editor.value_of(object) {
        return object.as_object().map(|object| object.shape());
    }
    if let Some(claim) = editor.claim_about(object) {
        return editor.shape_with_id(editor.claim(claim).shape);
    }
    let mut may_have_changed = false;
    for _ in 0..MAX_STEPS {
        let concerns_object = editor.input_count(effect) > 0 && editor.input(effect, 0) == object;
        let id = match editor.operator(effect) {
            Operator::CheckShape(shapes) if concerns_object && shapes.ids().len() == 1 => shapes.ids()[0],
            Operator::StoreField(field) if concerns_object && field.role == Role::Shape => {
                editor.as_int32(editor.input(effect, 1))? as u32
            }
            Operator::Allocate(_) if effect == object => crate::lowering::allocated_header(editor, object)? as u32,
            Operator::Start | Operator::Dead | Operator::EffectPhi => return None,
            _ if effect == object => return None,
            operator => {
                may_have_changed |= operator.has(Traits::CALLS);
                effect = editor.effect(effect);
                continue;
            }
        };
        let shape = editor.shape_with_id(id)?;
        return (!may_have_changed || shape.watch_stable(editor.vm).is_some()).then_some(shape);
    }
    None
}

/// Makes sure that the object has its predicted shape, and gives that.
pub fn known_shape(asm: &mut Assembler, object: NodeId) -> Option<Gc<Shape>> {
    let shape = predicted_shape(asm.editor, object, asm.flow.effect)?;
    let id = asm.shape_id(shape);
    if asm.value_of(object).is_none() || !asm.depend_on_stable_shape(id) {
        if !asm.may_guess(asm.current_origin) {
            return None;
        }
        shape.observe();
        asm.unary(Operator::CheckShape(ShapeSet::new(&[id])), object);
    }
    Some(shape)
}

/// Whether a cell has one of the shapes.
pub fn has_shape(asm: &mut Assembler, cell: NodeId, ids: &[u32]) -> NodeId {
    let shape = asm.load(fields::SHAPE, cell);
    let tests: Vec<NodeId> =
        ids.iter().map(|&id| asm.binary(Operator::Int32Compare(Relation::Equal), shape, id as i32)).collect();
    tests.into_iter().reduce(|first, second| asm.or(first, second)).unwrap_or(NodeId::DEAD)
}
