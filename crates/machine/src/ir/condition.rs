//! Conditions. There are no flags: an operation that depends on a comparison holds the comparison itself.

use super::{Operand, Register, Type};

/// How two operands compare. Of floats, each but `Unordered` is false if either is a NaN.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Equal,
    /// Of floats, or of integers with a sign.
    Less,
    LessEqual,
    /// Of integers without a sign.
    Below,
    BelowEqual,
    /// Some bit is set in both integers.
    SharesBits,
    /// Either float is a NaN.
    Unordered,
    /// One float is less than the other.
    Apart,
}

/// A relation between two operands, or with `!` its opposite. Of integers, only the right one may be a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Condition {
    pub relation: Relation,
    pub is_negated: bool,
    pub ty: Type,
    pub left: Operand,
    pub right: Operand,
}

impl Condition {
    /// Integer operands may be constants on either side, or on both.
    #[inline]
    pub fn new(relation: Relation, ty: Type, left: impl Into<Operand>, right: impl Into<Operand>) -> Self {
        let condition = Self { relation, is_negated: false, ty, left: left.into(), right: right.into() };
        match (condition.left, condition.right) {
            _ if ty.is_float() => condition,
            (Operand::Constant(left), Operand::Constant(right)) => Self::constant(holds(relation, ty, left, right)),
            (Operand::Constant(_), _) => condition.commuted(),
            _ => condition,
        }
    }

    #[inline]
    pub fn equal(ty: Type, left: impl Into<Operand>, right: impl Into<Operand>) -> Self {
        Self::new(Relation::Equal, ty, left, right)
    }

    #[inline]
    pub fn less(ty: Type, left: impl Into<Operand>, right: impl Into<Operand>) -> Self {
        Self::new(Relation::Less, ty, left, right)
    }

    #[inline]
    pub fn below(ty: Type, left: impl Into<Operand>, right: impl Into<Operand>) -> Self {
        Self::new(Relation::Below, ty, left, right)
    }

    #[inline]
    pub fn below_equal(ty: Type, left: impl Into<Operand>, right: impl Into<Operand>) -> Self {
        Self::new(Relation::BelowEqual, ty, left, right)
    }

    #[inline]
    pub fn shares_bits(ty: Type, left: impl Into<Operand>, right: impl Into<Operand>) -> Self {
        Self::new(Relation::SharesBits, ty, left, right)
    }

    pub fn is_nan(value: Register) -> Self {
        Self::new(Relation::Unordered, Type::F64, value, value)
    }

    /// A condition whose answer is known. It compares a fixed register with itself.
    pub fn constant(answer: bool) -> Self {
        let context = Operand::Register(Register::CONTEXT);
        Self { relation: Relation::Equal, is_negated: !answer, ty: Type::I64, left: context, right: context }
    }

    /// The answer, if it is a [constant](Self::constant).
    #[inline]
    pub fn answer(&self) -> Option<bool> {
        let context = Operand::Register(Register::CONTEXT);
        let is_constant = self.left == context && self.right == context && self.relation == Relation::Equal;
        if is_constant { Some(!self.is_negated) } else { None }
    }

    #[inline]
    pub fn negated_if(self, negate: bool) -> Self {
        Self { is_negated: self.is_negated != negate, ..self }
    }

    /// The same condition on integers, with the operands in each other's place.
    fn commuted(self) -> Self {
        let swapped = Self { left: self.right, right: self.left, ..self };
        let opposite = |relation| !Self { relation, ..swapped };
        match self.relation {
            Relation::Less => opposite(Relation::LessEqual),
            Relation::LessEqual => opposite(Relation::Less),
            Relation::Below => opposite(Relation::BelowEqual),
            Relation::BelowEqual => opposite(Relation::Below),
            _ => swapped,
        }
    }

    #[inline]
    pub(crate) fn for_each_register(&self, visit: &mut impl FnMut(Register)) {
        self.left.for_each_register(visit);
        self.right.for_each_register(visit);
    }
}

impl std::ops::Not for Condition {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        self.negated_if(true)
    }
}

fn holds(relation: Relation, ty: Type, left: i64, right: i64) -> bool {
    // With their top bits at the top of the word, narrow numbers compare as wide ones do.
    let unused_bits = 64 - (8 << ty.size_log2());
    let left = left << unused_bits;
    let right = right << unused_bits;
    match relation {
        Relation::Equal => left == right,
        Relation::Less => left < right,
        Relation::LessEqual => left <= right,
        Relation::Below => (left as u64) < right as u64,
        Relation::BelowEqual => left as u64 <= right as u64,
        Relation::SharesBits => left & right != 0,
        Relation::Unordered | Relation::Apart => unreachable!("{relation:?} is a relation of floats"),
    }
}
