//! Replaces calls to known builtins and bound functions.

use minijs_heap::Gc;
use minijs_object::{BoundFunction, BuiltinId, NativeFunction};

use super::{Call, array, convert, data_view, function, iteration, math, object, shortcut, string, targets};
use crate::assembler::Assembler;
use crate::editor::Editor;
use crate::graph::{NodeId, Operator, Sign, Types};
use crate::lowering::{self, bigint};
use crate::reducer::{Reducer, Reduction};

pub struct CallReducer;

impl Reducer<Editor<'_>> for CallReducer {
    fn name(&self) -> &'static str {
        "call reducer"
    }

    fn reduce(&mut self, editor: &mut Editor, node: NodeId) -> Reduction {
        if editor.operator(node) != Operator::Call || editor.is_kept(node) {
            return Reduction::Unchanged;
        }
        let callee = editor.input(node, 0);
        if let Some(mut inputs) = lowering::allocated_bound_function(editor, callee) {
            inputs.extend(editor.inputs(node).skip(2));
            return Assembler::rewrite(editor, node, |asm| targets::call(asm, &inputs));
        }
        let (bound, builtin) = (editor.cell_of::<BoundFunction>(callee), editor.cell_of::<NativeFunction>(callee));
        if bound.is_none() && builtin.is_none() {
            return Reduction::Unchanged;
        }
        let inputs: Vec<NodeId> = editor.inputs(node).collect();
        let call = Call { receiver: inputs[1], arguments: &inputs[2..] };
        if let Some(bound) = bound {
            return Assembler::rewrite(editor, node, |asm| function::call_bound(asm, bound, call));
        }
        let Some(builtin) = builtin else { return Reduction::Unchanged };
        match Assembler::rewrite(editor, node, |asm| compute_in_line(asm, builtin, call)) {
            Reduction::Unchanged => Assembler::rewrite(editor, node, |asm| shortcut::reduce(asm, builtin, call)),
            reduction => reduction,
        }
    }
}

/// The nodes that do the work of a builtin which the optimizer knows by name.
fn compute_in_line(asm: &mut Assembler, builtin: Gc<NativeFunction>, call: Call) -> Option<NodeId> {
    if builtin.native.quick_step.is_some() {
        return lowering::call_next(asm, call.receiver, builtin);
    }
    match builtin.native.id? {
        BuiltinId::ArrayAt => array::at(asm, call),
        BuiltinId::ArrayIsArray => object::is_array(asm, call),
        BuiltinId::ArrayPop => array::pop(asm, call),
        BuiltinId::ArrayPush => array::push(asm, call),
        BuiltinId::ArrayVisit(visit) => iteration::reduce(asm, builtin, visit, call),
        BuiltinId::BigInt => bigint::from_int32(asm, *call.arguments.first()?),
        BuiltinId::BigIntAsIntN => bigint::wrap(asm, *call.arguments.first()?, *call.arguments.get(1)?, Sign::Signed),
        BuiltinId::BigIntAsUintN => {
            bigint::wrap(asm, *call.arguments.first()?, *call.arguments.get(1)?, Sign::Unsigned)
        }
        BuiltinId::Boolean => Some(convert::to_boolean(asm, call)),
        BuiltinId::DataViewGet(element) => data_view::get(asm, element, call),
        BuiltinId::DataViewSet(element) => data_view::set(asm, element, call),
        BuiltinId::DefineElement => iteration::define_element(asm, call),
        BuiltinId::FunctionApply => function::apply(asm, call),
        BuiltinId::FunctionBind => function::bind(asm, builtin, call),
        BuiltinId::FunctionCall => function::call(asm, call),
        BuiltinId::Math(function) => math::reduce(asm, function, call),
        BuiltinId::Number => convert::unless_needed(asm, call, Types::NUMBER)
            .or_else(|| bigint::to_number(asm, *call.arguments.first()?)),
        BuiltinId::NumberTest(test) => convert::test_number(asm, test, call),
        BuiltinId::ObjectCreate => object::create(asm, call),
        BuiltinId::ObjectHasOwn => object::has_own(asm, builtin, call, call.arguments.first_chunk().copied()?),
        BuiltinId::ObjectHasOwnProperty => {
            object::has_own(asm, builtin, call, [call.receiver, *call.arguments.first()?])
        }
        BuiltinId::ObjectIs => object::same_value(asm, builtin, call),
        BuiltinId::ParseInt => convert::parse_int(asm, builtin, call),
        BuiltinId::ReflectApply => function::apply_array(asm, *call.arguments.first_chunk()?),
        BuiltinId::ReturnThis => Some(call.receiver),
        BuiltinId::String => convert::unless_needed(asm, call, Types::STRING),
        BuiltinId::StringCharAt => string::char_at(asm, call),
        BuiltinId::StringCharCodeAt => string::char_code_at(asm, call),
        BuiltinId::StringCodePointAt => string::code_point_at(asm, call),
        BuiltinId::StringEndsWith => string::ends_with(asm, call),
        BuiltinId::StringFromCharCode => string::from_char_code(asm, call),
        BuiltinId::StringFromCodePoint => string::from_code_point(asm, call),
        BuiltinId::StringSlice => string::slice(asm, call),
        BuiltinId::StringStartsWith => string::starts_with(asm, call),
        BuiltinId::StringSubstring => string::substring(asm, call),
        BuiltinId::TypedArrayLength => object::typed_array_length(asm, call),
        _ => None,
    }
}
