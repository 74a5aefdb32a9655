//! Turns a draft into the full form of the IR: its variables become registers and the parameters of blocks.

mod edges;
mod liveness;

use liveness::Liveness;

use crate::Refusal;
use crate::ir::*;

/// The most pairs of a block and a variable for which the tables here are of a sensible size.
const MAX_TABLE_BITS: usize = 1 << 29;
/// Likewise, the most values that may be carried into blocks, all told.
const MAX_CARRIED_VALUES: usize = 1 << 23;

/// Variables are numbered by their words in the frame.
struct Variables {
    first_offset: usize,
    count: usize,
}

impl Variables {
    fn at(&self, address: &Address) -> Option<usize> {
        (address.class == AliasClass::VARIABLE).then(|| (address.offset as usize - self.first_offset) / 8)
    }
}

/// What a variable holds: a register or a constant. Constants stay out of registers until they are read.
#[derive(Clone, Copy, PartialEq)]
enum Held {
    Register(Register),
    Constant(i64),
}

struct Promotion<'a> {
    function: &'a mut Function,
    variables: Variables,
    liveness: Liveness,
    types: Vec<Type>,
    /// What each variable holds at the current point.
    current: Vec<Held>,
    /// For each block, what its live variables hold on each edge that has reached it so far, one edge after another.
    incoming: Vec<Vec<Held>>,
    /// For each block, the variables that have become its parameters.
    passed: Vec<Vec<usize>>,
    /// For each block with one successor, what it passes for that block's parameters.
    arguments: Vec<Vec<Held>>,
    /// The register that stands for each old one.
    replacements: Vec<Register>,
    is_kept: Vec<bool>,
}

/// A variable that is read before it is written holds zero bits, or anything if it is a vector.
pub fn promote(function: &mut Function) -> Result<(), Refusal> {
    edges::split_critical_edges(function);
    let first_offset = function.first_variable.take().unwrap_or(function.reserved_bytes);
    let variables = Variables { first_offset, count: (function.reserved_bytes - first_offset) / 8 };
    let blocks = function.blocks.len();
    if blocks * variables.count > MAX_TABLE_BITS {
        return Err(Refusal::TooLarge);
    }
    let liveness = Liveness::new(function, &variables);
    if function.block_ids().map(|id| liveness.live.members(id).count()).sum::<usize>() > MAX_CARRIED_VALUES {
        return Err(Refusal::TooLarge);
    }
    function.reserved_bytes = first_offset;
    function.is_draft = false;
    let mut promotion = Promotion {
        types: vec![Type::I64; variables.count],
        current: vec![Held::Constant(0); variables.count],
        incoming: vec![Vec::new(); blocks],
        passed: vec![Vec::new(); blocks],
        arguments: vec![Vec::new(); blocks],
        replacements: (0..function.register_count()).map(|index| Register::new(index.max(1))).collect(),
        is_kept: vec![true; function.instructions.len()],
        function,
        variables,
        liveness,
    };
    promotion.find_types();
    for id in promotion.function.block_ids() {
        promotion.enter(id);
        for index in promotion.function.block(id).instructions.clone() {
            promotion.rewrite(index);
        }
        promotion.leave(id);
    }
    promotion.rebuild_blocks();
    Ok(())
}

impl Promotion<'_> {
    fn find_types(&mut self) {
        for op in &self.function.ops {
            if let Op::Load { ty, address, .. } = op
                && let Some(variable) = self.variables.at(address)
            {
                self.types[variable] = *ty;
            }
        }
    }

    /// A variable becomes a parameter if it differs between the edges so far, or if a back edge may change it.
    fn enter(&mut self, id: BlockId) {
        let incoming = std::mem::take(&mut self.incoming[id.index()]);
        if incoming.is_empty() {
            return;
        }
        let predecessors = self.function.block(id).predecessors.clone();
        let earlier = predecessors.iter().take_while(|&&predecessor| predecessor < id).count();
        let is_loop = earlier < predecessors.len();
        let live_count = incoming.len() / earlier;
        for (position, variable) in self.liveness.live.members(id).enumerate() {
            let on_edge = |edge: usize| incoming[edge * live_count + position];
            let differs = (1..earlier).any(|edge| on_edge(edge) != on_edge(0));
            let changes_in_loop = is_loop && self.liveness.written.contains(id, variable);
            if !differs && !changes_in_loop {
                self.current[variable] = on_edge(0);
                continue;
            }
            let parameter = self.function.new_register(self.types[variable], id);
            self.function.blocks[id.index()].parameters.push(parameter);
            self.passed[id.index()].push(variable);
            self.current[variable] = Held::Register(parameter);
            for edge in 0..earlier {
                self.arguments[predecessors[edge].index()].push(on_edge(edge));
            }
        }
    }

    fn rewrite(&mut self, index: usize) {
        let instruction = self.function.instructions[index];
        let ops = &mut self.function.ops[instruction.start as usize..instruction.end as usize];
        for op in ops.iter_mut() {
            op.rename_inputs(&|register| self.replacements[register.index()]);
        }
        match *ops {
            [Op::Load { ty, result, ref address, .. }] if let Some(variable) = self.variables.at(address) => {
                match self.current[variable] {
                    Held::Register(register) => {
                        self.replacements[result.index()] = register;
                        self.is_kept[index] = false;
                    }
                    Held::Constant(bits) => ops[0] = constant(ty, result, bits),
                }
            }
            [Op::Store { ref address, value, .. }] if let Some(variable) = self.variables.at(address) => {
                self.current[variable] = match value {
                    Operand::Register(register) => Held::Register(register),
                    Operand::Constant(bits) => Held::Constant(bits),
                    Operand::Memory(_) => unreachable!("a store reads no memory"),
                };
                self.is_kept[index] = false;
            }
            _ => {}
        }
    }

    fn leave(&mut self, id: BlockId) {
        for &successor in &self.function.block(id).successors {
            if successor > id {
                let values = self.liveness.live.members(successor).map(|variable| self.current[variable]);
                self.incoming[successor.index()].extend(values);
            } else {
                let values = self.passed[successor.index()].iter().map(|&variable| self.current[variable]);
                self.arguments[id.index()] = values.collect();
            }
        }
    }

    /// Puts the instructions in the order of the blocks, with the constants that a block passes before its jump.
    fn rebuild_blocks(self) {
        let function = self.function;
        let old = std::mem::take(&mut function.instructions);
        for (id, arguments) in function.block_ids().zip(self.arguments) {
            let range = function.block(id).instructions.clone();
            let last = old[range.end - 1];
            let start = function.instructions.len();
            let kept = (range.start..range.end - 1).filter(|&index| self.is_kept[index]);
            function.instructions.extend(kept.map(|index| old[index]));
            for (position, held) in arguments.into_iter().enumerate() {
                let argument = match held {
                    Held::Register(register) => register,
                    Held::Constant(bits) => {
                        let ty =
                            function.type_of(function.block(function.block(id).successors[0]).parameters[position]);
                        let result = function.new_register(ty, id);
                        let instruction = function.detached_instruction(constant(ty, result, bits), &last);
                        function.instructions.push(instruction);
                        result
                    }
                };
                function.blocks[id.index()].arguments.push(argument);
            }
            function.instructions.push(last);
            function.blocks[id.index()].instructions = start..function.instructions.len();
        }
    }
}

fn constant(ty: Type, result: Register, bits: i64) -> Op {
    if ty.is_vector() {
        Op::VectorConstant { ty, result, bits: [0; 2] }
    } else {
        Op::Move { ty, result, source: Operand::Constant(bits) }
    }
}
