//! References: null, functions, `i31`s, and tests of their types.

use minijs_machine::Type::{I8, I32, I64};
use minijs_machine::{Argument, Binary, Condition, Operand, Register, Target};
use minijs_object::layout::{HEADER_KIND, OPAQUE_CLASS};
use minijs_object::{Kind, Value};
use wasmparser::Operator;

use super::draft::{INSTANCE, routine};
use super::{Translator, Unhandled};
use crate::layout::{FUNCTION_INSTANCE, FUNCTION_RECORD, RECORD_TYPE, TYPE_ANCESTORS, TYPE_IS_ARRAY};
use crate::runtime::{Trap, helpers};
use crate::types::{DefinedType, HeapType, LISTED_ANCESTORS, RefType};

pub const NULL: Operand = Operand::Constant(Value::NULL.bits() as i64);
const NUMBER_TAG: Operand = Operand::Constant(Value::NUMBER_TAG as i64);

pub fn is_null(reference: Operand) -> Condition {
    Condition::equal(I64, reference, NULL)
}

impl Translator<'_> {
    /// Pops a reference, and traps if it is null.
    pub(super) fn pop_object(&mut self) -> Register {
        let reference = self.pop_register();
        self.check_not_null(reference);
        reference
    }

    pub(super) fn check_not_null(&mut self, reference: Register) {
        self.draft.trap_if(is_null(reference.into()), Trap::NullReference);
    }

    /// Adds to the open sequence. `found` has the address of a type.
    pub(super) fn leave_unless_subtype(&mut self, found: Register, wanted: &'static DefinedType, otherwise: Target) {
        let ir = &mut self.draft.ir;
        let address = Operand::bits(wanted.address() as u64);
        if wanted.is_final {
            return ir.jump_if(!Condition::equal(I64, found, address), otherwise);
        }
        let answer = ir.early_register(I64);
        if usize::from(wanted.depth) < LISTED_ANCESTORS {
            ir.load(I64, answer, found.at(TYPE_ANCESTORS + 8 * i32::from(wanted.depth)));
            return ir.jump_if(!Condition::equal(I64, answer, address), otherwise);
        }
        ir.call(routine(helpers::is_subtype as _, [found.into(), address].map(Argument::word)).giving(I64, answer));
        ir.jump_if(Condition::equal(I64, answer, 0), otherwise);
    }

    /// Adds to the open sequence.
    fn leave_unless_of_type(&mut self, value: Register, ty: RefType, otherwise: Target) {
        let ir = &mut self.draft.ir;
        let done = ir.label();
        ir.jump_if(is_null(value.into()), if ty.is_nullable { done } else { otherwise });
        let is_i31 = !Condition::below(I64, value, NUMBER_TAG);
        match ty.heap {
            heap if heap.is_bottom() => ir.jump_if(!is_null(value.into()), otherwise),
            heap if heap == heap.top() => {}
            HeapType::I31 => ir.jump_if(!is_i31, otherwise),
            HeapType::Defined(wanted) if ty.heap.top() == HeapType::Func => {
                let [found, offset] = [I64, I32].map(|ty| ir.early_register(ty));
                ir.load(I64, found, value.at(FUNCTION_INSTANCE));
                ir.load(I32, offset, value.at(FUNCTION_RECORD));
                ir.load(I64, found, found.at(RECORD_TYPE).indexed(offset, 0));
                self.leave_unless_subtype(found, wanted, otherwise);
            }
            heap => {
                if heap == HeapType::Eq {
                    ir.jump_if(is_i31, done);
                }
                ir.jump_if(Condition::shares_bits(I64, value, Operand::bits(Value::NOT_CELL_MASK)), otherwise);
                ir.jump_if(!Condition::equal(I8, value.at(HEADER_KIND), Kind::Opaque as i32), otherwise);
                let found = ir.early_register(I64);
                ir.load(I64, found, value.at(OPAQUE_CLASS));
                let is_struct = Condition::equal(I8, found.at(TYPE_IS_ARRAY), 0);
                match heap {
                    HeapType::Struct => ir.jump_if(!is_struct, otherwise),
                    HeapType::Array => ir.jump_if(is_struct, otherwise),
                    HeapType::Defined(wanted) => self.leave_unless_subtype(found, wanted, otherwise),
                    _ => {}
                }
            }
        }
        self.draft.ir.bind(done);
    }

    fn has_type(&mut self, value: Register, ty: RefType) -> Condition {
        let answer = self.draft.ir.early_register(I32);
        self.draft.ir.open_sequence();
        let done = self.draft.ir.label();
        self.draft.ir.mov(I32, answer, 0);
        self.leave_unless_of_type(value, ty, done);
        self.draft.ir.mov(I32, answer, 1);
        self.draft.ir.bind(done);
        self.draft.ir.close_sequence();
        !Condition::equal(I32, answer, 0)
    }

    fn peek(&mut self) -> Register {
        let value = self.pop_register();
        self.push(I64, value);
        value
    }

    fn function_object(&mut self, index: u32) {
        let place = INSTANCE.at(self.module.layout.functions.at(index));
        let function = self.draft.ir.early_register(I64);
        let make = routine(helpers::function_object as _, [Argument::word(INSTANCE), Argument::int32(index as i32)]);
        self.draft.ir.sequence(|ir| {
            ir.load(I64, function, place);
            ir.rarely(Condition::equal(I64, function, 0), |ir| ir.call(make.giving(I64, function)));
        });
        self.push(I64, function);
    }

    #[inline]
    pub(super) fn reference_operator<'a>(&mut self, operator: Operator<'a>) -> Unhandled<'a> {
        use Operator::*;
        let types = &self.module.types;
        match operator {
            RefNull { .. } => self.push(I64, NULL),
            RefFunc { function_index } => self.function_object(function_index),
            RefIsNull => {
                let value = self.pop();
                self.push_condition(is_null(value));
            }
            RefAsNonNull => {
                let value = self.peek();
                self.check_not_null(value);
            }
            // The operand is read before the branch and after it, where its register is gone.
            BrOnNull { relative_depth } => {
                let value = self.pop_register();
                let kept = self.draft.ir.variable(I64);
                self.draft.ir.store(I64, kept, value);
                self.jump_if(is_null(value.into()), relative_depth);
                let value = self.draft.load(I64, kept);
                self.push(I64, value);
            }
            BrOnNonNull { relative_depth } => {
                let value = self.peek();
                self.jump_if(!is_null(value.into()), relative_depth);
                self.truncate(self.height() - 1);
            }
            BrOnCast { relative_depth, to_ref_type, .. } | BrOnCastFail { relative_depth, to_ref_type, .. } => {
                let value = self.peek();
                let has_type = self.has_type(value, types.reference(to_ref_type));
                self.jump_if(has_type.negated_if(matches!(operator, BrOnCastFail { .. })), relative_depth);
            }
            RefTestNonNull { hty } | RefTestNullable { hty } => {
                let ty = RefType { is_nullable: matches!(operator, RefTestNullable { .. }), heap: types.heap(hty) };
                let value = self.pop_register();
                let has_type = self.has_type(value, ty);
                self.push_condition(has_type);
            }
            RefCastNonNull { hty } | RefCastNullable { hty } => {
                let ty = RefType { is_nullable: matches!(operator, RefCastNullable { .. }), heap: types.heap(hty) };
                let value = self.peek();
                let illegal = self.draft.exit(Trap::IllegalCast);
                self.draft.ir.open_sequence();
                self.leave_unless_of_type(value, ty, illegal);
                self.draft.ir.close_sequence();
            }
            // Values were put in their one form as they came from JavaScript.
            AnyConvertExtern | ExternConvertAny => {}
            RefI31 => {
                let value = self.pop();
                let shifted = self.draft.binary(Binary::ShiftLeft, I32, value, 1);
                let integer = self.draft.binary(Binary::ShiftRightSigned, I32, shifted, 1);
                let reference = self.draft.binary(Binary::Or, I64, integer, NUMBER_TAG);
                self.push(I64, reference);
            }
            I31GetS | I31GetU => {
                let reference = self.pop_object();
                let mask = if matches!(operator, I31GetS) { -1 } else { i32::MAX };
                let integer = self.draft.binary(Binary::And, I32, reference, mask);
                self.push(I32, integer);
            }
            _ => return Some(operator),
        }
        None
    }
}
