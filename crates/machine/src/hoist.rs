//! Keeps the constants of a short loop in registers, where the processor would otherwise make them in each turn.

use crate::flow::Flow;
use crate::{Backend, Binary, BlockId, Function, Instruction, Op, Operand, Register, Relation, Type};

/// A longer loop needs its registers for other things.
const MAX_INSTRUCTIONS: usize = 96;

/// The constants of one loop, which are loaded in the block before it.
struct Hoisted {
    before: BlockId,
    constants: Vec<(Type, i64, Register)>,
}

pub fn hoist_constants(function: &mut Function, backend: &dyn Backend) {
    if backend.registers_for_constants() == 0 {
        return;
    }
    let flow = Flow::new(function);
    let mut loops = Vec::new();
    for header in function.block_ids() {
        let Some(last) = flow.loop_end(header) else { continue };
        let blocks = header.index()..=last.index();
        let instructions = function.block(header).instructions.start..function.block(last).instructions.end;
        let calls = |instruction| function.ops_in_line(instruction).iter().any(|op| matches!(op, Op::Call(_)));
        let is_innermost = blocks.clone().all(|index| flow.loop_header(BlockId(index as u32)) == Some(header));
        if !is_innermost
            || instructions.len() > MAX_INSTRUCTIONS
            || function.instructions[instructions.clone()].iter().any(calls)
        {
            continue;
        }
        let mut hoisted = Hoisted { before: function.block(header).predecessors[0], constants: Vec::new() };
        for block in blocks {
            if !function.blocks[block].is_cold {
                for index in function.blocks[block].instructions.clone() {
                    hoisted.take_from(function, function.instructions[index], backend);
                }
            }
        }
        loops.push(hoisted);
    }
    // The last first, so that fewer blocks have to be renumbered.
    for hoisted in loops.iter().rev() {
        hoisted.load(function);
    }
}

impl Hoisted {
    fn take_from(&mut self, function: &mut Function, instruction: Instruction, backend: &dyn Backend) {
        for index in instruction.start as usize..instruction.out_of_line as usize {
            let mut op = function.ops[index].clone();
            if let Some((use_as, ty, operand)) = constant_operand(&mut op)
                && let Operand::Constant(bits) = *operand
                && !backend.takes_constant(use_as, ty, bits)
                && let Some(register) = self.register(function, ty, bits, backend.registers_for_constants())
            {
                *operand = register.into();
            }
            // From here on an input may have been overwritten, if it shares a machine register with the result.
            let writes_result =
                op.result().is_some_and(|result| result.is_virtual() && !function.registers[result.index()].is_early);
            function.ops[index] = op;
            if writes_result {
                return;
            }
        }
    }

    fn register(&mut self, function: &mut Function, ty: Type, bits: i64, limit: usize) -> Option<Register> {
        if let Some(&(.., known)) = self.constants.iter().find(|constant| (constant.0, constant.1) == (ty, bits)) {
            return Some(known);
        }
        let register = (self.constants.len() < limit).then(|| function.new_register(ty, self.before))?;
        self.constants.push((ty, bits, register));
        Some(register)
    }

    /// Adds the loads just before the jump into the loop.
    fn load(&self, function: &mut Function) {
        let jump = function.block(self.before).instructions.end - 1;
        let neighbour = function.instructions[jump];
        for &(ty, bits, result) in &self.constants {
            let load =
                function.detached_instruction(Op::Move { ty, result, source: Operand::Constant(bits) }, &neighbour);
            function.instructions.insert(jump, load);
        }
        let added = self.constants.len();
        function.blocks[self.before.index()].instructions.end += added;
        for block in &mut function.blocks[self.before.index() + 1..] {
            block.instructions = block.instructions.start + added..block.instructions.end + added;
        }
    }
}

/// The operand that may be an integer constant, with the operation that it takes part in. A comparison subtracts.
fn constant_operand(op: &mut Op) -> Option<(Binary, Type, &mut Operand)> {
    let (use_as, ty, operand) = match op {
        Op::Binary { op, ty, right, .. } if !op.is_shift() => (*op, *ty, right),
        Op::Checked { op, right, .. } => (*op, Type::I32, right),
        Op::JumpIf { condition, .. } | Op::Branch { condition, .. } if condition.answer().is_none() => {
            let use_as = if condition.relation == Relation::SharesBits { Binary::And } else { Binary::Sub };
            (use_as, condition.ty, &mut condition.right)
        }
        _ => return None,
    };
    matches!(ty, Type::I32 | Type::I64).then_some((use_as, ty, operand))
}
