//! Condition codes, and what depends on them.

use dynasmrt::{DynasmApi, DynasmLabelApi};

use super::{Assembler, Label};

/// In the order of their encodings, so that each is beside its opposite.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Cond(u8);

impl Cond {
    pub const EQUAL: Self = Self(0);
    pub const NOT_EQUAL: Self = Self(1);
    pub const BELOW: Self = Self(3);
    /// After a comparison of floats: less, and not unordered.
    pub const NEGATIVE: Self = Self(4);
    /// After a comparison of floats: unordered.
    pub const OVERFLOW: Self = Self(6);
    pub const BELOW_EQUAL: Self = Self(9);
    pub const LESS: Self = Self(11);
    pub const LESS_EQUAL: Self = Self(13);
}

impl std::ops::Not for Cond {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

/// Expands another macro with the name of a condition that is known only at run time.
macro_rules! named {
    ($cond:expr, $with:ident) => {
        named!($cond, $with; 0 eq 1 ne 2 hs 3 lo 4 mi 5 pl 6 vs 7 vc 8 hi 9 ls 10 ge 11 lt 12 gt 13 le)
    };
    ($cond:expr, $with:ident; $($code:literal $name:ident)*) => {
        match $cond.0 {
            $($code => $with!($name),)*
            _ => unreachable!("there are fourteen conditions"),
        }
    };
}

impl Assembler {
    pub fn jump(&mut self, target: Label) {
        emit!(self; b =>target);
    }

    /// `short` assembles a branch that reaches 1 MB, on the condition or with the flag on its opposite.
    fn conditionally(&mut self, target: Label, short: impl Fn(&mut Self, bool, Label)) {
        if !self.is_large {
            return short(self, false, target);
        }
        let next = self.label();
        short(self, true, next);
        self.jump(target);
        self.bind(next);
    }

    pub fn jump_if(&mut self, cond: Cond, target: Label) {
        self.conditionally(target, |asm, is_opposite, target| {
            macro_rules! branch {
                ($name:ident) => { emit!(asm; b.$name =>target) };
            }
            named!(if is_opposite { !cond } else { cond }, branch);
        });
    }

    /// Jumps if whether the register is zero equals `when`.
    pub fn jump_on_zero(&mut self, is_wide: bool, register: u8, when: bool, target: Label) {
        self.conditionally(target, |asm, is_opposite, target| match when != is_opposite {
            true => sized!(asm, is_wide; cbz register; =>target),
            false => sized!(asm, is_wide; cbnz register; =>target),
        });
    }

    pub fn set(&mut self, cond: Cond, target: u8) {
        macro_rules! set {
            ($name:ident) => { emit!(self; cset W(target), $name) };
        }
        named!(cond, set);
    }

    pub fn select(&mut self, cond: Cond, is_wide: bool, target: u8, if_true: u8, if_false: u8) {
        macro_rules! select {
            ($name:ident) => { sized!(self, is_wide; csel target, if_true, if_false; $name) };
        }
        named!(cond, select);
    }
}
