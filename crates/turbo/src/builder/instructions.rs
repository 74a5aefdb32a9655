//! What each instruction becomes. One with no rule of its own here stays a `Generic` node for the reducers.

use minijs_bytecode::{Instruction, Opcode, Operand, Reg, Runtime};
use minijs_object::Value;
use smallvec::SmallVec;

use super::{Builder, reads_arguments};
use crate::graph::{Class, ContextAccess, Likely, NodeId, Operator, Reason, Types};
use crate::lowering::{self, Operation};

impl Builder<'_, '_, '_> {
    pub(super) fn build(&mut self, instruction: Instruction) {
        let mut inputs: SmallVec<[NodeId; 8]> = SmallVec::new();
        instruction.for_each_use(|register| inputs.push(self.get(register)));
        if let Some(call) = self.inlined.filter(|_| reads_arguments(&instruction)) {
            inputs.push(call.body.callee);
            inputs.extend_from_slice(call.arguments);
        }
        let result = self.result_of(instruction, &inputs);
        if let Some(register) = instruction.definition() {
            self.registers[register.index()] = result;
        } else if let Some(target) = instruction.target().filter(|_| instruction.falls_through()) {
            self.jump_if(result, jumps_when(instruction), target);
        }
    }

    /// The value that the instruction writes, or the condition on which it jumps.
    fn result_of(&mut self, instruction: Instruction, inputs: &[NodeId]) -> NodeId {
        use Instruction::*;
        let first = inputs.first().copied().unwrap_or(NodeId::NONE);
        match instruction {
            Move { .. } => first,
            LoadInt { value, .. } => self.asm.int32(value),
            LoadConst { constant, .. } => self.asm.constant(self.feedback.constants[constant as usize]),
            LoadUndefined { .. } => self.asm.undefined(),
            LoadNull { .. } => self.asm.constant(Value::NULL),
            LoadTrue { .. } => self.asm.boolean(true),
            LoadFalse { .. } => self.asm.boolean(false),
            LoadHole { .. } => self.asm.hole(),
            LoadSlot { depth, slot, .. } => {
                self.asm.unary(Operator::LoadContext(ContextAccess { depth, slot, immutable: false }), first)
            }
            LoadImmutableSlot { depth, slot, .. } => {
                self.asm.unary(Operator::LoadContext(ContextAccess { depth, slot, immutable: true }), first)
            }
            StoreSlot { depth, slot, .. } => {
                self.checkpoint = NodeId::NONE;
                self.asm.binary(
                    Operator::StoreContext(ContextAccess { depth, slot, immutable: false }),
                    inputs[1],
                    first,
                )
            }
            LoadCell { .. } => self.asm.load(crate::fields::cell_value(None, Types::VALUE | Types::HOLE), first),
            Not { .. } => {
                let truth = self.asm.unary(Operator::ToBoolean, first);
                self.asm.not(truth)
            }
            JumpIfTrue { .. } | JumpIfFalse { .. } if self.asm.ty(first).is(Types::BOOLEAN) => first,
            JumpIfTrue { .. } | JumpIfFalse { .. } => self.asm.unary(Operator::ToBoolean, first),
            JumpIfUndefined { .. } => self.asm.identical(first, Value::UNDEFINED),
            JumpIfNull { .. } => self.asm.identical(first, Value::NULL),
            JumpIfHole { .. } => self.asm.identical(first, Value::HOLE),
            JumpIfNullish { .. } => self.asm.is_in(Class::Nullish, first),
            Test { test, .. } | JumpIfTest { test, .. } => {
                lowering::type_test(self.asm, test, first).unwrap_or_else(|| self.generic(instruction, inputs))
            }
            CheckInitialized { .. } | CheckObject { .. } | CoerceThis { .. } | ToPropertyKey { .. } => {
                self.guard(instruction, inputs)
            }
            CreateContext { .. }
            | CloneContext { .. }
            | CreateClosure { .. }
            | CreateObject { .. }
            | CreateArray { .. } => {
                self.checkpoint();
                lowering::creation(self.asm, instruction, inputs).unwrap_or_else(|| self.generic(instruction, inputs))
            }
            StepNative { dst, site, .. } => {
                self.step(dst, site, inputs).unwrap_or_else(|| self.generic(instruction, inputs))
            }
            ResumeMode { .. } => self.asm.load(crate::fields::COROUTINE_MODE, first),
            CallRuntime { function: Runtime::MarkDelegatedYield, .. } => self.mark_delegated_yield(inputs),
            Jump { .. } | Switch { .. } | Return { .. } | Suspend { .. } | Throw { .. } | Rethrow { .. } => {
                self.leave(instruction, inputs);
                NodeId::NONE
            }
            _ => self.arithmetic(instruction, inputs).unwrap_or_else(|| self.generic(instruction, inputs)),
        }
    }

    /// Advances a built-in iterator, and takes the jump that follows if it has ended.
    fn step(&mut self, result: Reg, site: u32, inputs: &[NodeId]) -> Option<NodeId> {
        let following = self.bytecode.instructions[self.pc as usize + 1];
        let Instruction::JumpIfHole { when: true, src, target } = following else { return None };
        debug_assert_eq!(src, result);
        self.checkpoint();
        let feedback = self.feedback;
        let step = lowering::Step::take(self.asm, inputs[0], inputs[1], &feedback.keyed[site as usize])?;
        self.checkpoint = NodeId::NONE;
        self.registers[result.index()] = self.asm.hole();
        let goes_on = std::mem::replace(&mut self.asm.flow, step.end);
        self.jump(target);
        self.asm.flow = goes_on;
        Some(step.item)
    }

    fn leave(&mut self, instruction: Instruction, inputs: &[NodeId]) {
        match instruction {
            Instruction::Jump { target } => self.jump(target),
            Instruction::Switch { table, .. } => self.switch(inputs[0], &self.bytecode.switch_tables[table as usize]),
            Instruction::Return { .. } => self.give_back(inputs[0]),
            Instruction::Suspend { point, .. } => {
                self.suspend(inputs[0], point);
                self.give_back(inputs[1]);
            }
            _ => {
                self.generic(instruction, inputs);
                self.asm.emit(Operator::Unreachable, &[]);
            }
        }
    }

    fn give_back(&mut self, value: NodeId) {
        if self.inlined.is_some() {
            self.returns.push((std::mem::replace(&mut self.asm.flow, crate::graph::Flow::DEAD), value));
        } else {
            self.asm.emit(Operator::Return, &[value]);
        }
    }

    fn generic(&mut self, instruction: Instruction, inputs: &[NodeId]) -> NodeId {
        self.checkpoint();
        // All that is live during an instruction was live before it. Only a call has operands worth letting go of.
        let is_fresh = self.asm.origin(self.checkpoint) == self.origin() && inputs.len() <= 3;
        self.asm.call_state = match instruction {
            Instruction::Call { .. } | Instruction::Construct { .. } => self.state_during(instruction),
            _ if is_fresh => self.asm.state(self.checkpoint),
            _ => self.state_during(instruction),
        };
        let node = self.with_handler(|this| this.asm.emit(Operator::Generic(instruction.opcode()), inputs));
        self.asm.typed(node, result_types(instruction))
    }

    fn arithmetic(&mut self, instruction: Instruction, inputs: &[NodeId]) -> Option<NodeId> {
        let (operation, immediate) = Operation::of(instruction)?;
        let right = immediate.map_or(inputs[inputs.len() - 1], |immediate| self.asm.int32(immediate));
        if matches!(operation, Operation::Equal | Operation::StrictEqual)
            && let Some(answer) = lowering::typeof_test(self.asm, inputs[0], right)
                .or_else(|| lowering::typeof_test(self.asm, right, inputs[0]))
        {
            return Some(answer);
        }
        let demand = self.demand(operation);
        self.checkpoint();
        lowering::arithmetic(self.asm, operation, [inputs[0], right], demand)
    }

    /// An instruction that usually leaves its first operand as it is, and needs its slow path otherwise.
    fn guard(&mut self, instruction: Instruction, inputs: &[NodeId]) -> NodeId {
        let value = inputs[0];
        let usual = match instruction.opcode() {
            Opcode::CheckInitialized => Types::ANY - Types::HOLE,
            Opcode::ToPropertyKey => Types::VALUE - Types::OBJECT,
            _ => Types::OBJECT,
        };
        let ty = self.asm.ty(value);
        if ty.is(usual) {
            return value;
        }
        if instruction.opcode() == Opcode::CoerceThis && ty.is(Types::NULLISH) {
            return self.asm.constant(self.feedback.realm.global_object());
        }
        let test = match instruction.opcode() {
            Opcode::CheckInitialized => self.asm.identical(value, Value::HOLE),
            _ => self.asm.is_in(Class::Object, value),
        };
        let is_usual = if usual == Types::OBJECT { test } else { self.asm.not(test) };
        // Where this very function has a path that leaves the variable out, there is no reason to bet against it.
        let is_optional =
            instruction.opcode() == Opcode::CheckInitialized && matches!(self.asm.operator(value), Operator::Phi(_));
        if ty.may_be(usual) && !is_optional && self.asm.may_guess(self.origin()) {
            self.checkpoint();
            match usual {
                Types::OBJECT => self.asm.check_class(Class::Object, value),
                _ => self.asm.check(is_usual, Reason::WrongValue),
            }
            return value;
        }
        self.checkpoint();
        let unusual = self.asm.branch(is_usual, Likely::True);
        let usual = std::mem::replace(&mut self.asm.flow, unusual);
        let converted = self.generic(instruction, inputs);
        if instruction.definition().is_none() {
            self.asm.emit(Operator::Unreachable, &[]);
        }
        self.asm.join([(usual, value), (self.asm.flow, converted)])
    }
}

/// The outcome of its condition for which a conditional jump is taken.
fn jumps_when(instruction: Instruction) -> bool {
    let mut when = instruction.opcode() != Opcode::JumpIfFalse;
    instruction.for_each_operand(|operand| {
        if let Operand::When(outcome) = operand {
            when = outcome;
        }
    });
    when
}

/// What an instruction's slow path can give.
fn result_types(instruction: Instruction) -> Types {
    use Opcode::*;
    match instruction.opcode() {
        _ if instruction.target().is_some() => Types::BOOLEAN,
        In | InstanceOf | Delete | Test | Equal | StrictEqual | Less | LessEqual | Greater | GreaterEqual => {
            Types::BOOLEAN
        }
        ToString | TypeOf => Types::STRING,
        ToNumber | SubImm | MulImm | BitAndImm | BitOrImm | ShlImm | SarImm | ShrImm | Shr => Types::NUMBER,
        Construct | ConstructSpread | CoerceThis | CreateObject | CreateRegExp => Types::OBJECT,
        CreateArguments | CreateMappedArguments => Types::OTHER_OBJECT,
        CreateArray | CreateRest => Types::ARRAY,
        CreateClosure => Types::CLOSURE,
        CreateContext | CloneContext | ForInPrepare => Types::INTERNAL | Types::OTHER_OBJECT,
        CallRuntime => Types::ANY,
        ForInNext | StepNative => Types::VALUE | Types::HOLE,
        _ => Types::VALUE,
    }
}
