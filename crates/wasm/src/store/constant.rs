//! Constant expressions, which give the first values of globals, tables and segments.

use minijs_object::{JsResult, Value, Vm};
use smallvec::SmallVec;
use wasmparser::Operator;

use super::aggregate::{Array, new_struct};
use super::function::Function;
use super::instance::Instance;
use super::values::{Bits, i31};
use crate::module::{Span, valid};

pub fn evaluate(vm: &mut Vm, instance: Instance, expression: &Span) -> JsResult<Bits> {
    vm.collect_if_due()?;
    // Operands may spill into Rust's heap, where a collection would not see them.
    vm.without_collection(|vm| {
        let mut evaluation = Evaluation { instance, stack: SmallVec::new() };
        for operator in instance.module().expression(expression) {
            let value = evaluation.apply(vm, valid(operator))?;
            evaluation.stack.push(value);
        }
        Ok(evaluation.pop())
    })
}

struct Evaluation {
    instance: Instance,
    stack: SmallVec<[Bits; 4]>,
}

impl Evaluation {
    fn pop(&mut self) -> Bits {
        self.stack.pop().expect("the expression has been validated")
    }

    fn pop_many(&mut self, count: usize) -> Vec<Bits> {
        self.stack.drain(self.stack.len() - count..).collect()
    }

    fn arithmetic(&mut self, mask: u64, operation: fn(u64, u64) -> u64) -> Bits {
        let right = self.pop().word();
        (operation(self.pop().word(), right) & mask).into()
    }

    fn filled_array(&mut self, vm: &mut Vm, ty: u32, is_default: bool) -> JsResult<Bits> {
        let ty = self.instance.module().types.get(ty);
        let length = self.pop().word() as u32;
        let value = if is_default { ty.element().default_bits().into() } else { self.pop() };
        let array = Array::new(vm, ty, length)?;
        array.fill(0, length, value);
        Ok(array.value().into())
    }

    fn apply(&mut self, vm: &mut Vm, operator: Operator) -> JsResult<Bits> {
        const LOW_HALF: u64 = u32::MAX as u64;
        let instance = self.instance;
        let types = &instance.module().types;
        Ok(match operator {
            Operator::I32Const { value } => u64::from(value as u32).into(),
            Operator::I64Const { value } => (value as u64).into(),
            Operator::F32Const { value } => u64::from(value.bits()).into(),
            Operator::F64Const { value } => value.bits().into(),
            Operator::V128Const { value } => Bits(value.into()),
            Operator::I32Add => self.arithmetic(LOW_HALF, u64::wrapping_add),
            Operator::I32Sub => self.arithmetic(LOW_HALF, u64::wrapping_sub),
            Operator::I32Mul => self.arithmetic(LOW_HALF, u64::wrapping_mul),
            Operator::I64Add => self.arithmetic(u64::MAX, u64::wrapping_add),
            Operator::I64Sub => self.arithmetic(u64::MAX, u64::wrapping_sub),
            Operator::I64Mul => self.arithmetic(u64::MAX, u64::wrapping_mul),
            Operator::GlobalGet { global_index } => instance.global(global_index).get(),
            Operator::RefNull { .. } => Value::NULL.into(),
            Operator::RefFunc { function_index } => Function::object(vm, instance, function_index).into(),
            Operator::RefI31 => i31(self.pop().word() as u32).into(),
            Operator::AnyConvertExtern | Operator::ExternConvertAny | Operator::End => self.pop(),
            Operator::StructNew { struct_type_index } => {
                let ty = types.get(struct_type_index);
                let values = self.pop_many(ty.fields().0.len());
                new_struct(vm, ty, |index| values[index]).into()
            }
            Operator::StructNewDefault { struct_type_index } => {
                let ty = types.get(struct_type_index);
                new_struct(vm, ty, |index| ty.fields().0[index].ty.default_bits().into()).into()
            }
            Operator::ArrayNew { array_type_index } => self.filled_array(vm, array_type_index, false)?,
            Operator::ArrayNewDefault { array_type_index } => self.filled_array(vm, array_type_index, true)?,
            Operator::ArrayNewFixed { array_type_index, array_size } => {
                let array = Array::new(vm, types.get(array_type_index), array_size)?;
                for (index, value) in (0..).zip(self.pop_many(array_size as usize)) {
                    array.fill(index, 1, value);
                }
                array.value().into()
            }
            _ => unreachable!("validation allows no other operator in a constant"),
        })
    }
}
