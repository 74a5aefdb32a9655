//! The code between WebAssembly's calling convention and JavaScript's. Each is made once for a type of function.

use minijs_machine::Type::{F32, F64, I8, I32, I64};
use minijs_machine::{
    Address, Argument, Binary, BlockId, Call, Callee, Condition, Convention, Op, Operand, Register, Unary,
};
use minijs_object::layout::*;
use minijs_object::{Frame, Kind, NativeFunction, Value};

use super::draft::{Draft, INSTANCE, Operands, leaf, routine};
use super::{Target, Translation};
use crate::layout::{ENTRY_CAUGHT, ENTRY_INNERMOST, REALM, RECORD_BUDGET};
use crate::runtime::{Trap, helpers};
use crate::types::{DefinedType, HeapType, RefType, Signature, ValType};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Wrapper {
    /// An entry that takes its arguments from the transfer buffer, and leaves its results there.
    FromRust,
    /// An entry for the usual arguments. It leaves others to the function's body in Rust.
    FromJs,
    /// The code of a function that has been imported from JavaScript.
    ToJs,
}

const FRAME: Register = Register::FRAME;
const CONTEXT: Register = Register::CONTEXT;

fn bits(value: Value) -> Operand {
    Operand::bits(value.bits())
}

/// Whether machine code converts the usual values to it.
fn is_converted_in_line(ty: ValType) -> bool {
    !matches!(ty, ValType::V128 | ValType::Ref(_)) || matches!(ty, ValType::Ref(RefType { heap: HeapType::Extern, .. }))
}

impl Wrapper {
    /// Whether there is a [`Wrapper::FromJs`] for it.
    pub fn takes_js_values(signature: &Signature) -> bool {
        signature.results.len() <= 1 && signature.parameters.iter().copied().all(is_converted_in_line)
    }

    pub fn translate(self, target: &Target, ty: &'static DefinedType) -> Translation {
        let signature = ty.signature();
        let reserved =
            if self == Self::ToJs { 8 * (2 + signature.parameters.len() as i32) } else { ENTRY_INNERMOST + 8 };
        let mut draft = Draft::new(target.transfer, reserved);
        match self {
            Self::FromRust => draft.enter_from_rust(signature),
            Self::FromJs => draft.enter_from_js(signature),
            Self::ToJs => {
                draft.ir.set_fallback(target.backend.routines().detour as u64);
                draft.call_js(ty);
            }
        }
        draft.finish()
    }
}

impl Draft {
    /// Fills the frame's header from an entry's arguments.
    fn start_entry(&mut self) {
        let [argv, argc, caller] = [I64, I32, I64].map(|ty| self.ir.register(ty));
        self.ir.sequence(|ir| {
            for (result, index) in [(argv, 1), (argc, 2), (caller, 4)] {
                ir.push(Op::Parameter { result, index });
            }
        });
        self.ir.store(I64, FRAME.at(FRAME_CALLER), caller);
        self.ir.store(I64, FRAME.at(FRAME_ARGV), argv);
        self.ir.store(I32, FRAME.at(FRAME_ARGC), argc);
        self.ir.store(I32, FRAME.at(FRAME_SITE), Frame::FOREIGN as i32);
        for offset in [FRAME_CODE, ENTRY_CAUGHT, ENTRY_INNERMOST] {
            self.ir.store(I64, FRAME.at(offset), 0);
        }
    }

    fn set_realm(&mut self) {
        let realm = self.load(I64, INSTANCE.at(REALM));
        self.ir.store(I64, CONTEXT.at(VM_REALM), realm);
    }

    fn load_js_constants(&mut self) {
        self.ir.mov(I64, Register::PINNED[0], Operand::bits(Value::NUMBER_TAG));
        self.ir.mov(I64, Register::PINNED[1], Operand::bits(Value::NOT_CELL_MASK));
    }

    /// Calls the entry's function, and returns at once if that throws.
    fn call_callee(&mut self, signature: &Signature, arguments: &[Operand]) -> impl Iterator<Item = Register> + use<> {
        let argv = self.load(I64, FRAME.at(FRAME_ARGV));
        let function = self.load(I64, argv.at(0));
        let (instance, record) = self.open_function(function);
        self.switch_instance(instance);
        self.set_realm();
        self.ir.store(I64, CONTEXT.at(VM_TOP_FRAME), FRAME);
        let call = self.prepare_call(record, &signature.parameters, arguments);
        let results = self.make_call(call, &signature.results);
        self.load_js_constants();
        let caller = self.load(I64, FRAME.at(FRAME_CALLER));
        self.ir.store(I64, CONTEXT.at(VM_TOP_FRAME), caller);
        self.ir.push(Op::ReturnIf {
            condition: !Condition::equal(I64, FRAME.at(ENTRY_CAUGHT), 0),
            value: bits(Value::EXCEPTION),
        });
        results.into_iter()
    }

    fn return_to_js(&mut self, value: Operand) {
        self.ir.push(Op::Return(value));
        self.ir.end_block([]);
    }

    fn enter_from_rust(&mut self, signature: &Signature) {
        self.start_entry();
        let parameters = signature.parameters.iter().enumerate();
        let arguments: Operands =
            parameters.map(|(position, ty)| self.read_transfer(ty.machine(), position).into()).collect();
        // The other results are there already.
        if let Some(first) = self.call_callee(signature, &arguments).next() {
            self.write_transfer(signature.results[0].machine(), 0, first.into());
        }
        self.return_to_js(bits(Value::UNDEFINED));
    }

    fn enter_from_js(&mut self, signature: &Signature) {
        let in_rust = NativeFunction::ENTRY as usize as u64;
        self.ir.set_fallback(in_rust);
        self.start_entry();
        let unusual = self.ir.name_block();
        self.leave_if(Condition::below(I32, FRAME.at(FRAME_ARGC), signature.parameters.len() as i32), unusual);
        let argument = |draft: &mut Self, position: usize| {
            let argv = draft.load(I64, FRAME.at(FRAME_ARGV));
            draft.load(I64, argv.at(8 * (2 + position as i32)))
        };
        for (position, &ty) in signature.parameters.iter().enumerate() {
            self.leave_unless_usual(ty, |draft| argument(draft, position), unusual);
        }
        let mut arguments = Operands::new();
        for (position, &ty) in signature.parameters.iter().enumerate() {
            let value = argument(self, position);
            arguments.push(self.unbox(ty, value).into());
        }
        let result = self.call_callee(signature, &arguments).next();
        let value = result.map_or(bits(Value::UNDEFINED), |result| self.box_value(signature.results[0], result).into());
        self.return_to_js(value);

        self.ir.start_named_block(unusual);
        self.ir.mark_cold();
        let [argv, argc, caller] = [(I64, FRAME_ARGV), (I32, FRAME_ARGC), (I64, FRAME_CALLER)]
            .map(|(ty, offset)| Operand::from(self.load(ty, FRAME.at(offset))));
        let arguments = [CONTEXT.into(), argv, argc, bits(Value::UNDEFINED), caller].map(Argument::word);
        let value = self.call_for_word(Call::new(Convention::Managed, Callee::Direct(in_rust), arguments));
        self.return_to_js(value.into());
    }

    fn call_js(&mut self, ty: &'static DefinedType) {
        let signature = ty.signature();
        let (record, arguments) = self.receive_arguments(&signature.parameters);
        if !signature.has_js_values() {
            return self.trap(Trap::NoJsValue);
        }
        let instance = self.copy(INSTANCE);
        let place = self.load(I32, record.at(RECORD_BUDGET));
        let callable = self.load(I64, instance.at(0).indexed(place, 0));
        self.ir.store(I64, FRAME.at(0), callable);
        self.ir.store(I64, FRAME.at(8), bits(Value::UNDEFINED));
        for (position, (&ty, argument)) in (2..).zip(signature.parameters.iter().zip(arguments)) {
            let value = self.box_value(ty, argument);
            self.ir.store(I64, FRAME.at(8 * position), value);
        }
        let entry = self.load(I64, CONTEXT.at(VM_TOP_FRAME));
        self.ir.store(I64, entry.at(ENTRY_INNERMOST), FRAME);
        self.load_js_constants();
        let arguments = [
            Argument::word(CONTEXT),
            Argument::FrameAddress(0),
            Argument::int32(signature.parameters.len() as i32),
            Argument::word(bits(Value::UNDEFINED)),
            Argument::word(entry),
        ];
        // Optimized JavaScript looks for `this` and its first arguments in registers.
        let first_words: [_; minijs_machine::ARRAY_WORDS] = std::array::from_fn(|index| match index {
            1.. if index <= signature.parameters.len() => {
                Argument::word(self.load(I64, FRAME.at(8 + 8 * index as i32)))
            }
            _ => Argument::word(bits(Value::UNDEFINED)),
        });
        let arguments = arguments.into_iter().chain(first_words);
        let returned =
            self.call_for_word(Call::new(Convention::Managed, Callee::Indirect(callable, FUNCTION_ENTRY), arguments));
        self.switch_instance(instance);
        self.set_realm();
        self.ir.store(I64, CONTEXT.at(VM_TOP_FRAME), entry);
        self.ir.store(I64, entry.at(ENTRY_INNERMOST), 0);
        self.trap_if(Condition::equal(I64, returned, bits(Value::EXCEPTION)), Trap::Pending);
        let kept = self.ir.variable(I64);
        self.ir.store(I64, kept, returned);
        self.return_converted(ty, kept);
    }

    fn return_converted(&mut self, ty: &'static DefinedType, returned: Address) {
        let types = &*ty.signature().results;
        let Some(&first) = types.first() else { return self.return_values(&[], &[]) };
        if types.len() == 1 && is_converted_in_line(first) {
            let unusual = self.ir.name_block();
            self.leave_unless_usual(first, |draft| draft.load(I64, returned), unusual);
            let value = self.load(I64, returned);
            let result = self.unbox(first, value);
            self.return_values(types, &[result.into()]);
            self.ir.start_named_block(unusual);
        }
        let arguments = [Operand::bits(ty.address() as u64), self.load(I64, returned).into()];
        self.call_or_trap(routine(helpers::convert_results as _, arguments.map(Argument::word)), Trap::Pending);
        let result = self.read_transfer(first.machine(), 0);
        self.return_values(&[first], &[result.into()]);
    }

    /// `value` gives the value anew in each block.
    fn leave_unless_usual(&mut self, ty: ValType, value: impl Fn(&mut Self) -> Register, unusual: BlockId) {
        let first = value(self);
        let number_tag = Operand::bits(Value::NUMBER_TAG);
        let is_unusual = match ty {
            ValType::I32 => Condition::below(I64, first, number_tag),
            ValType::F32 | ValType::F64 => !Condition::shares_bits(I64, first, number_tag),
            ValType::EXTERN => Condition::shares_bits(I64, first, number_tag),
            _ => Condition::shares_bits(I64, first, Operand::bits(Value::NOT_CELL_MASK)),
        };
        self.leave_if(is_unusual, unusual);
        if ty == ValType::I64 {
            let cell = value(self);
            self.leave_if(!Condition::equal(I8, cell.at(HEADER_KIND), Kind::BigInt as i32), unusual);
        }
    }

    /// The value is a usual one for the type.
    fn unbox(&mut self, ty: ValType, value: Register) -> Register {
        match ty {
            ValType::I32 => self.unary(Unary::ZeroExtend, I32, I32, value),
            ValType::I64 => self.call_for_word(leaf(helpers::bigint_bits as _, [Argument::word(value)])),
            ValType::F32 => {
                let double = self.unbox(ValType::F64, value);
                self.unary(Unary::Narrow, F64, F32, double)
            }
            ValType::F64 => {
                let result = self.ir.early_register(F64);
                self.ir.sequence(|ir| {
                    let done = ir.label();
                    ir.unary(Unary::IntToFloat, I32, result, value);
                    ir.jump_if(!Condition::below(I64, value, Operand::bits(Value::NUMBER_TAG)), done);
                    ir.binary(Binary::Sub, I64, Register::SCRATCH, value, Operand::bits(Value::DOUBLE_OFFSET));
                    ir.unary(Unary::Reinterpret, I64, result, Register::SCRATCH);
                    ir.bind(done);
                });
                result
            }
            _ => value,
        }
    }

    fn box_value(&mut self, ty: ValType, value: Register) -> Register {
        let number_tag = Operand::bits(Value::NUMBER_TAG);
        match ty {
            ValType::I32 => self.binary(Binary::Or, I64, value, number_tag),
            ValType::I64 => self.call_for_word(routine(helpers::new_bigint as _, [Argument::word(value)])),
            ValType::F32 => {
                let double = self.unary(Unary::Widen, F32, F64, value);
                self.box_value(ValType::F64, double)
            }
            ValType::F64 => {
                let [integer, result] = [I32, I64].map(|ty| self.ir.early_register(ty));
                self.ir.sequence(|ir| {
                    let [inexact, done] = [ir.label(), ir.label()];
                    ir.push(Op::ExactInt32 {
                        result: integer,
                        source: value,
                        takes_minus_zero: false,
                        otherwise: inexact,
                    });
                    ir.binary(Binary::Or, I64, result, integer, number_tag);
                    ir.jump(done);
                    ir.bind(inexact);
                    ir.unary(Unary::Reinterpret, F64, result, value);
                    ir.binary(Binary::Add, I64, result, result, Operand::bits(Value::DOUBLE_OFFSET));
                    ir.jump_if(!Condition::is_nan(value), done);
                    ir.mov(I64, result, bits(Value::NAN));
                    ir.bind(done);
                });
                result
            }
            _ => value,
        }
    }
}
