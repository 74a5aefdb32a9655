//! Short ways to add the common operations. [`Op`] says what each means.

use super::Builder;
use crate::ir::*;

impl Builder {
    #[inline]
    pub fn mov(&mut self, ty: Type, result: Register, source: impl Into<Operand>) {
        self.push(Op::Move { ty, result, source: source.into() });
    }

    /// Extends `I8` and `I16` with zeros.
    #[inline]
    pub fn load(&mut self, ty: Type, result: Register, address: Address) {
        self.push(Op::Load { ty, is_signed: false, result, address });
    }

    #[inline]
    pub fn store(&mut self, ty: Type, address: Address, value: impl Into<Operand>) {
        self.push(Op::Store { ty, address, value: value.into() });
    }

    #[inline]
    pub fn unary(&mut self, op: Unary, ty: Type, result: Register, source: impl Into<Operand>) {
        let source = match source.into() {
            constant @ Operand::Constant(_) if ty.size_log2() < 2 => self.in_register(Type::I32, constant).into(),
            constant @ Operand::Constant(_) => self.in_register(ty, constant).into(),
            source => source,
        };
        self.push(Op::Unary { op, ty, result, source });
    }

    /// The left operand is a register or a constant.
    #[inline]
    pub fn binary(
        &mut self,
        op: Binary,
        ty: Type,
        result: Register,
        left: impl Into<Operand>,
        right: impl Into<Operand>,
    ) {
        let left = match left.into() {
            // It is not shared, since many processors overwrite the left operand.
            Operand::Constant(bits) if !ty.is_float() => self.constant(ty, bits),
            left => self.in_register(ty, left),
        };
        self.push(Op::Binary { op, ty, result, left, right: right.into() });
    }

    #[inline]
    pub fn jump(&mut self, target: Target) {
        self.push(Op::Jump(target));
    }

    #[inline]
    pub fn jump_if(&mut self, condition: Condition, target: Target) {
        if condition.answer() != Some(false) {
            self.push(Op::JumpIf { condition, target });
        }
    }

    pub fn switch(&mut self, value: Register, first: i32, targets: Vec<BlockId>, default: BlockId) {
        let temporary = self.early_register(Type::I64);
        self.push(Op::Switch(Box::new(Switch { value, first, targets, default, temporary })));
    }

    /// Adds an operation on vectors of type `ty`, and gives its result.
    pub fn vector(&mut self, op: Vector, ty: Type, lane: Type, operands: &[Register]) -> Register {
        let result = self.register(match op {
            Vector::Extract(_) if lane.size() >= 4 => lane,
            _ if op.gives_scalar() => Type::I32,
            _ => ty,
        });
        let inputs = std::array::from_fn(|index| operands.get(index).copied());
        self.push(Op::Vector(VectorOp { op, ty, lane, result, inputs }));
        result
    }

    pub fn vector_constant(&mut self, ty: Type, bits: u128) -> Register {
        let result = self.register(ty);
        self.push(Op::VectorConstant { ty, result, bits: [bits as u64, (bits >> 64) as u64] });
        result
    }

    pub fn call(&mut self, call: Call) {
        self.push(Op::Call(Box::new(call)));
    }
}

impl Call {
    /// A call that has no result yet, and that is never removed.
    pub fn new(convention: Convention, callee: Callee, arguments: impl IntoIterator<Item = Argument>) -> Self {
        let arguments = arguments.into_iter().collect();
        Self { convention, callee, arguments, result: None, lazy_exit: None, is_removable: false }
    }

    pub fn giving(self, ty: Type, result: Register) -> Self {
        Self { result: Some((ty, result)), ..self }
    }

    pub fn removable(self) -> Self {
        Self { is_removable: true, ..self }
    }
}

impl Argument {
    pub fn ty(&self) -> Type {
        if let Self::Value(ty, _) = *self { ty } else { Type::I64 }
    }

    /// Each argument, with its number among the integers or among the floats.
    pub fn numbered(arguments: &[Self]) -> impl Iterator<Item = (&Self, u8)> {
        let mut counts = [0; 2];
        arguments.iter().map(move |argument| {
            let count = &mut counts[usize::from(argument.ty().is_float())];
            *count += 1;
            (argument, *count - 1)
        })
    }

    pub fn word(operand: impl Into<Operand>) -> Self {
        Self::Value(Type::I64, operand.into())
    }

    pub fn int32(operand: impl Into<Operand>) -> Self {
        Self::Value(Type::I32, operand.into())
    }

    pub fn double(operand: impl Into<Operand>) -> Self {
        Self::Value(Type::F64, operand.into())
    }
}
