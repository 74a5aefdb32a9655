//! The operations. Each has the meaning that processors give it, and every back end implements them all.

use smallvec::SmallVec;

use super::{Address, BlockId, Condition, ExitId, Label, Operand, Register, Type, VectorOp, Widening};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rounding {
    Down,
    Up,
    TowardZero,
    TiesToEven,
}

/// The type of a unary operation is that of its operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unary {
    Negate,
    LeadingZeros,
    TrailingZeros,
    CountOnes,
    /// Keeps the bits of the operation's type, and clears the rest.
    ZeroExtend,
    /// `I8` and `I16` to `I32`, and `I32` to `I64`.
    SignExtend,
    /// An integer with a sign, to `F64`.
    IntToFloat,
    /// An integer with a sign, to `F32`.
    IntToSingle,
    /// Rounds an `F64` toward zero. The result is unspecified if it does not fit this type.
    FloatToInt(Type),
    /// The bits of a float as an integer of its size, or the reverse.
    Reinterpret,
    /// `F32` to `F64`.
    Widen,
    /// `F64` to `F32`.
    Narrow,
    Abs,
    Sqrt,
    Round(Rounding),
}

/// Integers wrap, and shift counts are taken modulo the width. `And`, `Rem` and `LessMask` take no `F32`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binary {
    Add,
    Sub,
    Mul,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    ShiftRightSigned,
    RotateLeft,
    /// Of floats, as are all that follow.
    Div,
    /// As C's `fmod`.
    Rem,
    /// IEEE 754's `minimum` and `maximum`: a NaN wins, and -0 is less than 0.
    Min,
    Max,
    /// All ones if the left is less than the right, and else all zeros.
    LessMask,
}

impl Binary {
    pub fn commutes(self) -> bool {
        matches!(self, Self::Add | Self::Mul | Self::And | Self::Or | Self::Xor)
    }

    pub fn is_shift(self) -> bool {
        matches!(self, Self::ShiftLeft | Self::ShiftRight | Self::ShiftRightSigned | Self::RotateLeft)
    }
}

/// A division of integers, which rounds toward zero. It never faults: a divisor of 0 gives 0, and a quotient wraps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Division {
    pub is_signed: bool,
    pub gives_remainder: bool,
    /// The front end knows that the divisor is above 0, read with the division's sign.
    pub has_positive_divisor: bool,
}

/// Where a jump goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Label(Label),
    /// A successor, from the last instruction of a block.
    Block(BlockId),
    Exit(ExitId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Convention {
    /// The system's convention for C, with all arguments in registers.
    System,
    /// That of compiled functions themselves. Arguments and result are passed as for C on Unix, but the callee needs the
    /// context and the pinned constants in their registers, and preserves no other.
    Managed,
    /// For rare paths: a C function is called through a stub that saves every register on the stack. The stub passes
    /// the context first, then at most five integers and two floats, and it stores the frame's address in the context.
    Preserving,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Callee {
    /// The function at this address.
    Direct(u64),
    /// The function whose address is at this offset from a pointer.
    Indirect(Register, i32),
    /// One of [`Function::attachments`](super::Function::attachments), which is `Managed`.
    Attached(usize),
    /// The back end's own `Preserving` routine that takes two addresses and a length, and gives 1 if the bytes there
    /// are equal, or else 0.
    EqualBytes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Argument {
    /// Only a `Preserving` call may read an argument from memory.
    Value(Type, Operand),
    /// The address this many bytes into the frame.
    FrameAddress(i32),
}

#[derive(Clone, Debug)]
pub struct Call {
    pub convention: Convention,
    pub callee: Callee,
    pub arguments: SmallVec<[Argument; 5]>,
    pub result: Option<(Type, Register)>,
    /// Where the call returns to if the code has been invalidated meanwhile.
    pub lazy_exit: Option<ExitId>,
    /// Its whole instruction, with the stores that prepare the call, may be dropped if nothing uses the result.
    pub is_removable: bool,
}

/// Goes to `targets[value - first]`, or to `default` if there is no such entry.
#[derive(Clone, Debug)]
pub struct Switch {
    pub value: Register,
    pub first: i32,
    pub targets: Vec<BlockId>,
    pub default: BlockId,
    /// For the back end to use as it likes.
    pub temporary: Register,
}

#[derive(Clone, Debug)]
pub enum Op {
    /// An argument of the function, numbered among the integers or among the floats. Only in the first instruction.
    /// The integer numbered [`Op::CALLEE`] is the pointer through which it was called.
    Parameter {
        result: Register,
        index: u8,
    },
    /// The word that is written into the code when it is installed, at [`Landmarks::identity`](crate::Landmarks).
    Identity {
        result: Register,
    },
    Move {
        ty: Type,
        result: Register,
        source: Operand,
    },
    /// `I8` and `I16` are extended to `I32`.
    Load {
        ty: Type,
        is_signed: bool,
        result: Register,
        address: Address,
    },
    /// Fills a vector from fewer bytes.
    LoadWidened {
        ty: Type,
        widening: Widening,
        result: Register,
        address: Address,
    },
    Store {
        ty: Type,
        address: Address,
        value: Operand,
    },
    /// A hint that the memory at this word will soon be read. The word need not be an address at all.
    Prefetch(Register),
    /// The sum that an address stands for.
    AddressOf {
        ty: Type,
        result: Register,
        address: Address,
    },
    Unary {
        op: Unary,
        ty: Type,
        result: Register,
        source: Operand,
    },
    Binary {
        op: Binary,
        ty: Type,
        result: Register,
        left: Register,
        right: Operand,
    },
    Divide {
        division: Division,
        ty: Type,
        result: Register,
        left: Register,
        right: Register,
    },
    /// Adds, subtracts or multiplies `I32`s with a sign, or jumps if the result does not fit.
    Checked {
        op: Binary,
        result: Register,
        left: Register,
        right: Operand,
        otherwise: Target,
    },
    /// Rounds an `F64` toward zero to an `I64`, or jumps if that is not strictly within the type's range. A NaN
    /// may give 0 instead.
    Truncate {
        result: Register,
        source: Register,
        otherwise: Target,
    },
    /// The `I32` that a double equals, or a jump. The source is the `F64`, or for compact code its bits.
    ExactInt32 {
        result: Register,
        source: Register,
        takes_minus_zero: bool,
        otherwise: Target,
    },
    /// 1 if the condition holds, and else 0.
    Set {
        result: Register,
        condition: Condition,
    },
    /// Chooses between two integers without a branch.
    Select {
        ty: Type,
        result: Register,
        condition: Condition,
        if_true: Operand,
        if_false: Register,
    },
    /// A `V256` has the bits in both halves.
    VectorConstant {
        ty: Type,
        result: Register,
        bits: [u64; 2],
    },
    Vector(VectorOp),
    Call(Box<Call>),
    /// Gives up the frame and goes on in an `Indirect`, `Managed` callee.
    TailCall(Box<Call>),
    Bind(Label),
    Jump(Target),
    /// With an exit for its target, this is a guard.
    JumpIf {
        condition: Condition,
        target: Target,
    },
    Branch {
        condition: Condition,
        if_true: BlockId,
        if_false: BlockId,
    },
    Switch(Box<Switch>),
    /// Returns an `I64`, or a register of any type.
    Return(Operand),
    ReturnIf {
        condition: Condition,
        value: Operand,
    },
    /// Is never reached.
    Trap,
}

impl Op {
    pub const CALLEE: u8 = u8::MAX;

    /// The register that it writes.
    #[inline]
    pub fn result(&self) -> Option<Register> {
        match self {
            Self::Parameter { result, .. }
            | Self::Identity { result }
            | Self::Move { result, .. }
            | Self::Load { result, .. }
            | Self::LoadWidened { result, .. }
            | Self::VectorConstant { result, .. }
            | Self::Vector(VectorOp { result, .. })
            | Self::AddressOf { result, .. }
            | Self::Unary { result, .. }
            | Self::Binary { result, .. }
            | Self::Divide { result, .. }
            | Self::Checked { result, .. }
            | Self::Truncate { result, .. }
            | Self::ExactInt32 { result, .. }
            | Self::Set { result, .. }
            | Self::Select { result, .. } => Some(*result),
            Self::Call(call) => call.result.map(|(_, register)| register),
            Self::Switch(switch) => Some(switch.temporary),
            _ => None,
        }
    }

    #[inline]
    pub(crate) fn writes_pinned(&self) -> bool {
        self.result().is_some_and(|result| Register::PINNED.contains(&result))
    }

    /// Visits each register that it reads, once for each mention.
    #[inline]
    pub fn for_each_input(&self, mut visit: impl FnMut(Register)) {
        let visit = &mut visit;
        match self {
            Self::Parameter { .. } | Self::Identity { .. } | Self::VectorConstant { .. } => {}
            Self::Bind(_) | Self::Jump(_) | Self::Trap => {}
            Self::Vector(vector) => vector.inputs.into_iter().flatten().for_each(visit),
            Self::Move { source, .. } | Self::Unary { source, .. } | Self::Return(source) => {
                source.for_each_register(visit);
            }
            Self::Load { address, .. } | Self::LoadWidened { address, .. } | Self::AddressOf { address, .. } => {
                address.for_each_register(visit);
            }
            Self::Store { address, value, .. } => {
                address.for_each_register(visit);
                value.for_each_register(visit);
            }
            Self::Binary { left, right, .. } | Self::Checked { left, right, .. } => {
                visit(*left);
                right.for_each_register(visit);
            }
            Self::Divide { left, right, .. } => {
                visit(*left);
                visit(*right);
            }
            Self::Truncate { source, .. } | Self::ExactInt32 { source, .. } | Self::Prefetch(source) => visit(*source),
            Self::Set { condition, .. } | Self::JumpIf { condition, .. } | Self::Branch { condition, .. } => {
                condition.for_each_register(visit);
            }
            Self::Select { condition, if_true, if_false, .. } => {
                condition.for_each_register(visit);
                if_true.for_each_register(visit);
                visit(*if_false);
            }
            Self::ReturnIf { condition, value } => {
                condition.for_each_register(visit);
                value.for_each_register(visit);
            }
            Self::Call(call) | Self::TailCall(call) => {
                if let Callee::Indirect(pointer, _) = call.callee {
                    visit(pointer);
                }
                for argument in &call.arguments {
                    if let Argument::Value(_, operand) = argument {
                        operand.for_each_register(visit);
                    }
                }
            }
            Self::Switch(switch) => visit(switch.value),
        }
    }

    /// Where it may jump, unless it is a `Branch` or a `Switch`.
    #[inline]
    pub fn target(&self) -> Option<Target> {
        match self {
            Self::Jump(target)
            | Self::JumpIf { target, .. }
            | Self::Checked { otherwise: target, .. }
            | Self::Truncate { otherwise: target, .. }
            | Self::ExactInt32 { otherwise: target, .. } => Some(*target),
            _ => None,
        }
    }

    /// Whether the operation after it can run next.
    pub fn falls_through(&self) -> bool {
        !matches!(
            self,
            Self::Jump(_) | Self::Branch { .. } | Self::Switch(_) | Self::Return(_) | Self::TailCall(_) | Self::Trap
        )
    }

    /// Whether it has to be an instruction by itself, because some processor needs particular registers for it.
    pub fn stands_alone(&self) -> bool {
        match self {
            Self::Binary { op, right, .. } if op.is_shift() => !matches!(right, Operand::Constant(_)),
            Self::Binary { op: Binary::Rem, .. } | Self::Divide { .. } | Self::Switch(_) => true,
            Self::Vector(_) => true,
            _ => false,
        }
    }

    /// Whether the scratch registers are sure to hold afterwards what they held before, unless one is its result.
    /// A back end may use them for any other operation, such as one that needs a wide constant and a memory operand.
    pub fn keeps_scratch(&self) -> bool {
        let is_simple = |operand: &Operand| match operand {
            Operand::Register(_) => true,
            Operand::Constant(bits) => i32::try_from(*bits).is_ok(),
            Operand::Memory(_) => false,
        };
        match self {
            Self::Store { value, .. } => is_simple(value),
            Self::Unary { op, ty, .. } => {
                let counts_bits = matches!(op, Unary::LeadingZeros | Unary::TrailingZeros | Unary::CountOnes);
                !(counts_bits || ty.is_float() && matches!(op, Unary::Negate | Unary::Abs))
            }
            Self::Binary { ty, .. } => !ty.is_float() && !self.stands_alone(),
            Self::JumpIf { condition, .. } | Self::Branch { condition, .. } | Self::ReturnIf { condition, .. } => {
                if condition.ty.is_float() {
                    let is_zero = condition.right == Operand::Constant(0);
                    let is_ordering = matches!(condition.relation, super::Relation::Less | super::Relation::LessEqual);
                    matches!(condition.left, Operand::Register(_))
                        && (matches!(condition.right, Operand::Register(_)) || (is_zero && !is_ordering))
                } else {
                    !condition.left.is_memory() || is_simple(&condition.right)
                }
            }
            Self::Identity { .. }
            | Self::Divide { .. }
            | Self::Checked { .. }
            | Self::ExactInt32 { .. }
            | Self::Set { .. }
            | Self::Select { .. }
            | Self::Vector(_)
            | Self::Call(_)
            | Self::Switch(_) => false,
            _ => true,
        }
    }
}
