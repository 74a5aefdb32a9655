//! Calls.

use minijs_machine::Type::I64;
use minijs_machine::{Condition, Op, Register};
use wasmparser::Operator;

use super::draft::INSTANCE;
use super::references::is_null;
use super::{Translator, Unhandled};
use crate::layout::{CAUGHT, RECORD_TYPE};
use crate::runtime::{Position, Trap};
use crate::types::DefinedType;

struct Callee {
    ty: &'static DefinedType,
    record: Register,
    /// Unless it is known to be the caller's own.
    instance: Option<Register>,
}

impl Translator<'_> {
    fn object_as_callee(&mut self, function: Register, ty: &'static DefinedType) -> Callee {
        let (instance, record) = self.draft.open_function(function);
        Callee { ty, record, instance: Some(instance) }
    }

    fn direct_callee(&mut self, index: u32) -> Callee {
        let ty = self.module.functions[index as usize];
        if index < self.module.imported_functions {
            let function = self.draft.load(I64, INSTANCE.at(self.module.layout.functions.at(index)));
            return self.object_as_callee(function, ty);
        }
        Callee { ty, record: self.draft.address_of(INSTANCE.at(self.module.layout.records.at(index))), instance: None }
    }

    fn callee_in_table(&mut self, table: u32, ty: u32) -> Callee {
        let index = self.pop_unsigned();
        let (_, element) = self.table_element(table, index);
        let function = self.draft.load(I64, element);
        self.draft.trap_if(is_null(function.into()), Trap::SignatureMismatch);
        let callee = self.object_as_callee(function, self.module.types.get(ty));
        let found = self.draft.load(I64, callee.record.at(RECORD_TYPE));
        let mismatch = self.draft.exit(Trap::SignatureMismatch);
        self.draft.ir.open_sequence();
        self.leave_unless_subtype(found, callee.ty, mismatch);
        self.draft.ir.close_sequence();
        callee
    }

    fn callee_on_stack(&mut self, ty: u32) -> Callee {
        let function = self.pop_object();
        self.object_as_callee(function, self.module.types.get(ty))
    }

    pub(super) fn restore_instance(&mut self) {
        let instance = self.draft.load(I64, self.own_instance);
        self.draft.switch_instance(instance);
    }

    fn call(&mut self, Callee { ty, record, instance }: Callee, is_tail: bool) {
        let signature = ty.signature();
        let arguments = self.pop_many(signature.parameters.len());
        let call = self.draft.prepare_call(record, &signature.parameters, &arguments);
        if let Some(instance) = instance {
            self.draft.switch_instance(instance);
        }
        if is_tail {
            self.draft.ir.push(Op::TailCall(Box::new(call)));
            self.draft.ir.end_block([]);
            return self.stop();
        }
        let landing = self.landing_for(self.frames.len() - 1);
        let caught = Register::FRAME.at(CAUGHT);
        if landing.is_some() {
            self.draft.ir.store(I64, caught, 0);
        }
        self.draft.mark_position(if landing.is_some() { Position::CATCHES } else { 0 });
        let results = self.draft.make_call(call, &signature.results);
        self.forget_locals();
        self.push_all(&signature.results, results);
        if let Some(landing) = landing {
            self.spill(0);
            self.draft.leave_if(!Condition::equal(I64, caught, 0), landing);
        }
        if instance.is_some() || self.module.has_tail_calls {
            self.restore_instance();
        }
    }

    #[inline]
    pub(super) fn call_operator<'a>(&mut self, operator: Operator<'a>) -> Unhandled<'a> {
        use Operator::*;
        let callee = match operator {
            Call { function_index } | ReturnCall { function_index } => self.direct_callee(function_index),
            CallIndirect { type_index, table_index } | ReturnCallIndirect { type_index, table_index } => {
                self.callee_in_table(table_index, type_index)
            }
            CallRef { type_index } | ReturnCallRef { type_index } => self.callee_on_stack(type_index),
            _ => return Some(operator),
        };
        self.call(callee, matches!(operator, ReturnCall { .. } | ReturnCallIndirect { .. } | ReturnCallRef { .. }));
        None
    }
}
