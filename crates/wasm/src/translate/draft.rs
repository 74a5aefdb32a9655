//! What functions and wrappers both build their machine IR with: short forms, traps, and the calling convention.
//!
//! A function is called through its record, with its instance and that one's first memory in the pinned registers. Its
//! first arguments of each kind and its first result are in registers, and the others in the transfer buffer.

use minijs_machine::Type::{I32, I64};
use minijs_machine::*;
use minijs_object::layout::HEADER_STATE;
use smallvec::SmallVec;

use super::Translation;
use crate::layout::{FIRST_MEMORY_BASE, FUNCTION_INSTANCE, FUNCTION_RECORD, TRANSFER_SLOT};
use crate::runtime::{Position, Trap, helpers};
use crate::types::ValType;

pub const INSTANCE: Register = Register::PINNED[0];
pub const MEMORY: Register = Register::PINNED[1];

pub type Operands = SmallVec<[Operand; 6]>;
pub type Registers = SmallVec<[Register; 6]>;

pub struct Draft {
    pub ir: Builder,
    traps: Vec<(Trap, Position)>,
    /// No exit reads a value.
    empty_state: StateId,
    transfer: usize,
    /// Where in the module the current instruction is.
    pub offset: u32,
}

/// For each parameter, its number among those in registers of its kind, if it is in one.
fn register_numbers(types: &[ValType]) -> impl Iterator<Item = (Type, Option<u8>)> {
    let mut counts = [0; 2];
    types.iter().map(move |ty| {
        let ty = ty.machine();
        let limit = if ty.is_float() { MANAGED_ARGUMENTS.1 } else { MANAGED_ARGUMENTS.0 };
        let count = &mut counts[usize::from(ty.is_float())];
        *count += 1;
        (ty, (*count <= limit).then(|| *count as u8 - 1))
    })
}

/// A call of one of the [`helpers`] that takes the engine.
pub fn routine(address: *const (), arguments: impl IntoIterator<Item = Argument>) -> Call {
    Call::new(Convention::Preserving, Callee::Direct(address as u64), arguments)
}

/// A call of one of the [`helpers`] that does not.
pub fn leaf(address: *const (), arguments: impl IntoIterator<Item = Argument>) -> Call {
    Call::new(Convention::System, Callee::Direct(address as u64), arguments)
}

impl Draft {
    /// The first `reserved` bytes of the frame are the caller's own.
    pub fn new(transfer: usize, reserved: i32) -> Self {
        let mut ir = Builder::default();
        ir.reserve_frame(reserved as usize);
        Self { empty_state: ir.state([]), ir, traps: Vec::new(), transfer, offset: 0 }
    }

    pub fn finish(self) -> Translation {
        Translation { function: self.ir.finish_draft(), traps: self.traps }
    }

    /// Says that traces may show the instructions that follow.
    pub fn mark_position(&mut self, flags: u32) {
        self.ir.source = Position::new(self.offset, flags).0;
    }

    pub fn exit(&mut self, trap: Trap) -> Target {
        self.traps.push((trap, Position::new(self.offset, 0)));
        Target::Exit(self.ir.exit(self.empty_state))
    }

    pub fn trap_if(&mut self, condition: Condition, trap: Trap) {
        if condition.answer() != Some(false) {
            let exit = self.exit(trap);
            self.ir.jump_if(condition, exit);
        }
    }

    /// Ends the block.
    pub fn trap(&mut self, trap: Trap) {
        let exit = self.exit(trap);
        self.ir.jump(exit);
        self.ir.end_block([]);
    }

    pub fn go_to(&mut self, block: BlockId) {
        self.ir.go_to(block, Vec::new());
    }

    /// Goes to `target` if the condition holds, and else on in a new block.
    pub fn leave_if(&mut self, condition: Condition, target: BlockId) {
        let next = self.ir.name_block();
        self.branch(condition, target, next);
        self.ir.start_named_block(next);
    }

    pub fn branch(&mut self, condition: Condition, if_true: BlockId, if_false: BlockId) {
        self.ir.push(Op::Branch { condition, if_true, if_false });
        self.ir.end_block([if_true, if_false]);
    }

    pub fn load(&mut self, ty: Type, address: Address) -> Register {
        self.load_extending(ty, false, address)
    }

    pub fn load_extending(&mut self, ty: Type, is_signed: bool, address: Address) -> Register {
        let result = self.ir.register(if ty.size() < 4 { I32 } else { ty });
        self.ir.push(Op::Load { ty, is_signed, result, address });
        result
    }

    pub fn address_of(&mut self, address: Address) -> Register {
        let result = self.ir.register(I64);
        self.ir.push(Op::AddressOf { ty: I64, result, address });
        result
    }

    pub fn copy(&mut self, source: Register) -> Register {
        let result = self.ir.register(I64);
        self.ir.mov(I64, result, source);
        result
    }

    pub fn unary(&mut self, op: Unary, from: Type, to: Type, source: impl Into<Operand>) -> Register {
        let result = self.ir.register(to);
        self.ir.unary(op, from, result, source);
        result
    }

    pub fn binary(&mut self, op: Binary, ty: Type, left: impl Into<Operand>, right: impl Into<Operand>) -> Register {
        let result = self.ir.register(ty);
        self.ir.binary(op, ty, result, left, right);
        result
    }

    pub fn set(&mut self, condition: Condition) -> Register {
        let result = self.ir.register(I32);
        self.ir.push(Op::Set { result, condition });
        result
    }

    pub fn select(&mut self, ty: Type, condition: Condition, if_true: Operand, if_false: Operand) -> Register {
        if ty.is_vector() {
            let holds = self.set(condition);
            let mask = self.unary(Unary::Negate, I32, I32, holds);
            let mask = self.ir.vector(Vector::Splat, ty, I32, &[mask]);
            let [if_true, if_false] = [if_true, if_false].map(|operand| self.ir.in_register(ty, operand));
            return self.ir.vector(Vector::SelectBits, ty, I32, &[if_true, if_false, mask]);
        }
        if ty.is_float() {
            let [if_true, if_false] = [if_true, if_false].map(|operand| self.float_bits(ty, operand));
            let bits = self.select(integer_of_size(ty), condition, if_true, if_false);
            return self.unary(Unary::Reinterpret, integer_of_size(ty), ty, bits);
        }
        let if_false = self.ir.in_register(ty, if_false);
        let result = self.ir.register(ty);
        self.ir.push(Op::Select { ty, result, condition, if_true, if_false });
        result
    }

    pub fn float_bits(&mut self, ty: Type, value: Operand) -> Operand {
        match value {
            Operand::Constant(_) => value,
            _ => self.unary(Unary::Reinterpret, ty, integer_of_size(ty), value).into(),
        }
    }

    pub fn call_for_word(&mut self, call: Call) -> Register {
        let result = self.ir.register(I64);
        self.mark_position(0);
        self.ir.call(call.giving(I64, result));
        result
    }

    pub fn call_or_trap(&mut self, call: Call, trap: Trap) -> Register {
        let result = self.call_for_word(call);
        self.trap_if(Condition::equal(I64, result, Operand::bits(helpers::FAILED)), trap);
        result
    }

    /// Follows the store of a reference in a cell.
    pub fn write_barrier(&mut self, owner: Register) {
        let needs_remembering = !Condition::equal(Type::I8, owner.at(HEADER_STATE), 0);
        self.ir.rarely(needs_remembering, |ir| ir.call(routine(helpers::remember as _, [Argument::word(owner)])));
    }
}

pub fn integer_of_size(float: Type) -> Type {
    if float == Type::F32 { I32 } else { I64 }
}

/// The calling convention.
impl Draft {
    fn transfer_slot(&mut self, position: usize) -> Address {
        self.ir.in_register(I64, Operand::bits(self.transfer as u64)).at(position as i32 * TRANSFER_SLOT)
    }

    pub fn read_transfer(&mut self, ty: Type, position: usize) -> Register {
        let slot = self.transfer_slot(position);
        self.load(ty, slot)
    }

    pub fn write_transfer(&mut self, ty: Type, position: usize, value: Operand) {
        let slot = self.transfer_slot(position);
        self.ir.store(ty, slot, value);
    }

    /// Comes first in a function. It gives the record, and the arguments.
    pub fn receive_arguments(&mut self, types: &[ValType]) -> (Register, Registers) {
        let record = self.ir.register(I64);
        self.ir.open_sequence();
        self.ir.push(Op::Parameter { result: record, index: Op::CALLEE });
        let mut receive = |(ty, number): (Type, Option<u8>)| {
            let (index, result) = (number?, self.ir.register(ty));
            self.ir.push(Op::Parameter { result, index });
            Some(result)
        };
        let in_registers: SmallVec<[_; 6]> = register_numbers(types).map(&mut receive).collect();
        self.ir.close_sequence();
        let arguments = types.iter().zip(in_registers).enumerate();
        (
            record,
            arguments.map(|(at, (ty, held))| held.unwrap_or_else(|| self.read_transfer(ty.machine(), at))).collect(),
        )
    }

    /// A call through a record, for which the arguments that get no register have been stored.
    pub fn prepare_call(&mut self, record: Register, types: &[ValType], arguments: &[Operand]) -> Call {
        let mut in_registers = SmallVec::<[Argument; 5]>::new();
        for (position, ((ty, number), &argument)) in register_numbers(types).zip(arguments).enumerate() {
            match number {
                Some(_) => in_registers.push(Argument::Value(ty, argument)),
                None => self.write_transfer(ty, position, argument),
            }
        }
        Call::new(Convention::Managed, Callee::Indirect(record, 0), in_registers)
    }

    pub fn make_call(&mut self, call: Call, types: &[ValType]) -> Registers {
        let first = types.first().map(|ty| (ty.machine(), self.ir.register(ty.machine())));
        self.ir.call(Call { result: first, ..call });
        let others = types.iter().enumerate().skip(1).map(|(position, ty)| self.read_transfer(ty.machine(), position));
        first.map(|(_, register)| register).into_iter().chain(others).collect()
    }

    /// Ends the block.
    pub fn return_values(&mut self, types: &[ValType], values: &[Operand]) {
        for (position, (ty, &value)) in types.iter().zip(values).enumerate().skip(1) {
            self.write_transfer(ty.machine(), position, value);
        }
        let first = types.first().map_or(0.into(), |ty| self.ir.in_register(ty.machine(), values[0]).into());
        self.ir.push(Op::Return(first));
        self.ir.end_block([]);
    }

    /// The instance and the record of a function's object.
    pub fn open_function(&mut self, function: Register) -> (Register, Register) {
        let instance = self.load(I64, function.at(FUNCTION_INSTANCE));
        let offset = self.load(I32, function.at(FUNCTION_RECORD));
        (instance, self.address_of(instance.at(0).indexed(offset, 0)))
    }

    pub fn switch_instance(&mut self, instance: Register) {
        self.ir.mov(I64, INSTANCE, instance);
        self.ir.load(I64, MEMORY, INSTANCE.at(FIRST_MEMORY_BASE));
    }
}
