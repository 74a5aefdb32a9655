//! One backward pass that drops the instructions whose results are not used, and folds loads into their only users.
//!
//! It lets a front end translate each of its nodes for its own sake, and look through inputs where it can do better.

use crate::ir::*;

/// How a register is used by the instructions that follow.
#[derive(Clone, Copy, Default)]
struct Uses {
    count: u32,
    /// The index of the instruction that has the nearest use.
    user: u32,
}

/// The nearest instructions that follow and may write memory, by their indices.
struct Writes {
    /// The entry of `ANY` is for those that may write anything. The end of a block counts as one.
    of_class: [u32; AliasClass::COUNT + 2],
    /// Any but a store to a variable.
    of_any_class: u32,
    /// The nearest that has an exit.
    exit: u32,
}

impl Writes {
    fn note(&mut self, class: AliasClass, index: u32) {
        self.of_class[usize::from(class.0)] = index;
        if class != AliasClass::VARIABLE {
            self.of_any_class = index;
        }
    }

    /// The last instruction at which a load still does what it would here.
    fn limit(&self, &Address { class, may_fault, .. }: &Address) -> u32 {
        if may_fault {
            return self.of_any_class.min(self.exit);
        }
        if class == AliasClass::ANY {
            return self.of_any_class;
        }
        self.of_class[usize::from(class.0)].min(self.of_class[AliasClass::COUNT])
    }
}

pub fn prune(function: &mut Function) {
    let mut uses = vec![Uses::default(); function.register_count()];
    let mut is_state_used = vec![false; function.states.len()];
    let mut is_kept = vec![false; function.instructions.len()];
    let mut writes = Writes { of_class: [u32::MAX; _], of_any_class: u32::MAX, exit: u32::MAX };
    for id in function.block_ids().rev() {
        let range = function.block(id).instructions.clone();
        let last = range.end - 1;
        writes.note(AliasClass::ANY, last as u32);
        for argument in &function.block(id).arguments {
            uses[argument.index()].count += 2;
        }
        for index in range.rev() {
            let instruction = function.instructions[index];
            let is_used =
                |op: &Op| op.result().is_some_and(|result| result.is_virtual() && uses[result.index()].count > 0);
            if index != last && !instruction.is_required && !function.ops(&instruction).iter().any(is_used) {
                continue;
            }
            let folded_into = fold_load(function, &instruction, &uses, &writes);
            is_kept[index] = folded_into.is_none();
            let user = folded_into.unwrap_or(index as u32);
            for op in function.ops(&instruction) {
                op.for_each_input(|input| uses[input.index()] = Uses { count: uses[input.index()].count + 1, user });
                match op {
                    Op::Store { address, .. } => writes.note(address.class, index as u32),
                    Op::Call(_) => writes.note(AliasClass::ANY, index as u32),
                    _ if op.writes_pinned() => writes.note(AliasClass::ANY, index as u32),
                    _ => {}
                }
            }
            if instruction.exit.is_some() {
                writes.exit = index as u32;
            }
            if let Some(exit) = instruction.exit
                && !std::mem::replace(&mut is_state_used[function.exits[exit.index()].state.index()], true)
            {
                // A state needs the value itself, which counting it twice ensures.
                for register in function.state_at(exit) {
                    uses[register.index()].count += 2;
                }
            }
        }
    }
    retain(function, &is_kept);
}

fn retain(function: &mut Function, is_kept: &[bool]) {
    let mut end = 0;
    for block in &mut function.blocks {
        let start = end;
        for index in block.instructions.clone().filter(|&index| is_kept[index]) {
            function.instructions[end] = function.instructions[index];
            end += 1;
        }
        block.instructions = start..end;
    }
    function.instructions.truncate(end);
}

/// If the instruction is a load that its only user can do instead, rewrites that user and gives its index.
fn fold_load(function: &mut Function, instruction: &Instruction, uses: &[Uses], writes: &Writes) -> Option<u32> {
    let &[Op::Load { ty, is_signed: false, result, address }] = function.ops(instruction) else { return None };
    let Uses { count, user } = uses[result.index()];
    if count != 1 || !result.is_virtual() || user > writes.limit(&address) {
        return None;
    }
    let Instruction { start, end, .. } = function.instructions[user as usize];
    let load = FoldedLoad { ty, result, memory: Operand::Memory(address), may_fault: address.may_fault };
    if end == start + 1 && load.fold_into(&mut function.ops[start as usize]) { Some(user) } else { None }
}

struct FoldedLoad {
    ty: Type,
    result: Register,
    memory: Operand,
    may_fault: bool,
}

impl FoldedLoad {
    /// Whether an operation of this type would read no more than the load does. Memory is little-endian.
    fn covers(&self, ty: Type) -> bool {
        let is_narrower = !ty.is_float() && !self.ty.is_float() && ty.size_log2() < self.ty.size_log2();
        ty == self.ty || (is_narrower && !self.may_fault)
    }

    fn replace(&self, operand: &mut Operand) -> bool {
        let is_result = *operand == Operand::Register(self.result);
        if is_result {
            *operand = self.memory;
        }
        is_result
    }

    fn fold_into(&self, op: &mut Op) -> bool {
        match op {
            Op::Unary { op: Unary::Negate | Unary::Abs | Unary::Sqrt | Unary::Round(_), .. } => false,
            Op::Unary { op: Unary::Narrow | Unary::Reinterpret, .. } => false,
            Op::Unary { ty, source, .. } => self.covers(*ty) && self.replace(source),
            Op::Binary { op, ty, left, right, .. } => {
                let reads_memory = match op {
                    Binary::Add | Binary::Sub | Binary::Mul | Binary::Div => true,
                    Binary::And | Binary::Or | Binary::Xor => !ty.is_float(),
                    _ => false,
                };
                reads_memory && self.covers(*ty) && self.fold_into_pair(*op, left, right)
            }
            Op::Checked { op, left, right, .. } => self.covers(Type::I32) && self.fold_into_pair(*op, left, right),
            Op::Set { condition, .. }
            | Op::Select { condition, .. }
            | Op::JumpIf { condition, .. }
            | Op::Branch { condition, .. } => self.fold_into_condition(condition),
            _ => false,
        }
    }

    fn fold_into_pair(&self, op: Binary, left: &mut Register, right: &mut Operand) -> bool {
        if let Operand::Register(other) = *right
            && *left == self.result
            && op.commutes()
        {
            *left = other;
            *right = self.memory;
            return true;
        }
        self.replace(right)
    }

    fn fold_into_condition(&self, condition: &mut Condition) -> bool {
        // A back end may test fewer bytes for a narrow mask.
        let is_narrowed = self.may_fault && condition.relation == Relation::SharesBits;
        if condition.left.is_memory() || condition.right.is_memory() || is_narrowed {
            return false;
        }
        if self.ty == Type::I8 && condition.ty == Type::I32 {
            let ignores_sign = !matches!(condition.relation, Relation::Less | Relation::LessEqual);
            let is_folded = ignores_sign
                && matches!(condition.right, Operand::Constant(0..=255))
                && self.replace(&mut condition.left);
            if is_folded {
                condition.ty = Type::I8;
            }
            return is_folded;
        }
        self.covers(condition.ty) && (self.replace(&mut condition.right) || self.replace(&mut condition.left))
    }
}
