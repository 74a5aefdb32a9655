//! Changes which registers an operation reads, and which blocks it goes to.

use super::*;

impl Address {
    fn rename(&mut self, rename: &impl Fn(Register) -> Register) {
        for register in [&mut self.base, &mut self.index, &mut self.owner].into_iter().flatten() {
            *register = rename(*register);
        }
    }
}

impl Operand {
    fn rename(&mut self, rename: &impl Fn(Register) -> Register) {
        match self {
            Self::Register(register) => *register = rename(*register),
            Self::Constant(_) => {}
            Self::Memory(address) => address.rename(rename),
        }
    }
}

impl Condition {
    fn rename(&mut self, rename: &impl Fn(Register) -> Register) {
        self.left.rename(rename);
        self.right.rename(rename);
    }
}

impl Op {
    /// Replaces each register that [`Op::for_each_input`] visits.
    pub(crate) fn rename_inputs(&mut self, rename: &impl Fn(Register) -> Register) {
        match self {
            Self::Parameter { .. } | Self::Identity { .. } | Self::VectorConstant { .. } => {}
            Self::Bind(_) | Self::Jump(_) | Self::Trap => {}
            Self::Move { source, .. } | Self::Unary { source, .. } | Self::Return(source) => source.rename(rename),
            Self::Load { address, .. } | Self::LoadWidened { address, .. } | Self::AddressOf { address, .. } => {
                address.rename(rename);
            }
            Self::Store { address, value, .. } => {
                address.rename(rename);
                value.rename(rename);
            }
            Self::Binary { left, right, .. } | Self::Checked { left, right, .. } => {
                *left = rename(*left);
                right.rename(rename);
            }
            Self::Divide { left, right, .. } => {
                *left = rename(*left);
                *right = rename(*right);
            }
            Self::Truncate { source, .. } | Self::ExactInt32 { source, .. } | Self::Prefetch(source) => {
                *source = rename(*source)
            }
            Self::Set { condition, .. } | Self::JumpIf { condition, .. } | Self::Branch { condition, .. } => {
                condition.rename(rename);
            }
            Self::Select { condition, if_true, if_false, .. } => {
                condition.rename(rename);
                if_true.rename(rename);
                *if_false = rename(*if_false);
            }
            Self::ReturnIf { condition, value } => {
                condition.rename(rename);
                value.rename(rename);
            }
            Self::Vector(vector) => {
                for input in vector.inputs.iter_mut().flatten() {
                    *input = rename(*input);
                }
            }
            Self::Call(call) | Self::TailCall(call) => {
                if let Callee::Indirect(pointer, _) = &mut call.callee {
                    *pointer = rename(*pointer);
                }
                for argument in &mut call.arguments {
                    if let Argument::Value(_, operand) = argument {
                        operand.rename(rename);
                    }
                }
            }
            Self::Switch(switch) => switch.value = rename(switch.value),
        }
    }

    pub(crate) fn rename_blocks(&mut self, rename: impl Fn(BlockId) -> BlockId) {
        match self {
            Self::Jump(Target::Block(block)) | Self::JumpIf { target: Target::Block(block), .. } => {
                *block = rename(*block);
            }
            Self::Branch { if_true, if_false, .. } => {
                *if_true = rename(*if_true);
                *if_false = rename(*if_false);
            }
            Self::Switch(switch) => {
                for block in switch.targets.iter_mut().chain([&mut switch.default]) {
                    *block = rename(*block);
                }
            }
            _ => {}
        }
    }
}
