//! Quotients and remainders of 32-bit integers.

use minijs_machine::Type::I32;
use minijs_machine::{self as machine, Binary, Builder, Condition, Dividend, Op, Register, Relation, Target, Unary};

use super::Lowering;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Division {
    Wrapping,
    Unsigned,
    /// Fails unless JavaScript's result is an int32.
    Checked,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Quotient,
    Remainder,
}

fn is_zero(value: Register) -> Condition {
    Condition::equal(I32, value, 0)
}

fn is_negative(value: Register) -> Condition {
    Condition::less(I32, value, 0)
}

impl Lowering<'_> {
    pub(super) fn lower_division(&mut self, division: Division, part: Part) {
        let [dividend, divisor] = self.inputs();
        let kind = match division {
            _ if self.range(dividend).min >= 0 => Dividend::Natural,
            Division::Unsigned => Dividend::Unsigned,
            _ => Dividend::Signed,
        };
        let constant = self.int32_constant(divisor).map(|divisor| match division {
            Division::Unsigned => i64::from(divisor as u32),
            _ => divisor.into(),
        });
        let is_checked = division == Division::Checked;
        match (constant.filter(|divisor| divisor.abs() > 1), part) {
            (Some(divisor), Part::Quotient) => self.quotient_by_constant(kind, divisor, is_checked),
            (Some(divisor), Part::Remainder) => {
                self.remainder_by_constant(kind, divisor.unsigned_abs() as u32, is_checked)
            }
            (None, _) => self.divide(division, part, kind),
        }
    }

    fn quotient_by_constant(&mut self, kind: Dividend, divisor: i64, is_checked: bool) {
        let [dividend] = self.inputs();
        let dividend = self.register(dividend);
        let magnitude = divisor.unsigned_abs() as u32;
        let exit = is_checked.then(|| self.exit());
        let result = self.early_result();
        self.ir.sequence(|ir| {
            match exit {
                Some(inexact) => exact_quotient_by_constant(ir, result, dividend, kind, magnitude, inexact),
                None => ir.quotient_by_constant(result, dividend, kind, magnitude),
            }
            if divisor < 0 {
                ir.unary(Unary::Negate, I32, result, result);
                if let Some(minus_zero) = exit {
                    ir.jump_if(is_zero(result), minus_zero);
                }
            }
        });
    }

    fn remainder_by_constant(&mut self, kind: Dividend, divisor: u32, is_checked: bool) {
        let [dividend] = self.inputs();
        if kind != Dividend::Signed && divisor.is_power_of_two() {
            return self.define_by_binary(Binary::And, dividend, (divisor - 1) as i32);
        }
        let dividend = self.register(dividend);
        let result = self.early_result();
        // Wrapping code often has hashes for dividends, whose signs cannot be predicted, so it takes no branch.
        if !is_checked || kind != Dividend::Signed {
            return self.ir.sequence(|ir| ir.remainder_by_constant(result, dividend, kind, divisor));
        }
        let minus_zero = self.exit();
        self.ir.fast_and_slow(
            |ir, negative| {
                ir.jump_if(is_negative(dividend), negative);
                ir.remainder_by_constant(result, dividend, Dividend::Natural, divisor);
            },
            |ir| {
                ir.remainder_by_constant(result, dividend, Dividend::Signed, divisor);
                ir.jump_if(is_zero(result), minus_zero);
            },
        );
    }

    fn divide(&mut self, division: Division, part: Part, kind: Dividend) {
        let [dividend, divisor] = self.inputs();
        let has_positive_divisor = self.range(divisor).min > 0;
        let dividend = self.register(dividend);
        let divisor = self.register(divisor);
        let is_checked = division == Division::Checked;
        if is_checked && !has_positive_divisor {
            let exit = self.exit();
            let is_unusual = Condition::new(Relation::LessEqual, I32, divisor, 0);
            self.ir.rarely(is_unusual, |ir| check_unusual_divisor(ir, part, dividend, divisor, exit));
        }
        let result = self.result();
        let is_signed = division != Division::Unsigned;
        let division = machine::Division { is_signed, gives_remainder: part == Part::Remainder, has_positive_divisor };
        self.ir.push(Op::Divide { division, ty: I32, result, left: dividend, right: divisor });
        if is_checked && part == Part::Quotient {
            let inexact = self.exit();
            self.ir.sequence(|ir| {
                ir.binary(Binary::Mul, I32, Register::SCRATCH, result, divisor);
                ir.jump_if(!Condition::equal(I32, Register::SCRATCH, dividend), inexact);
            });
        } else if is_checked && kind == Dividend::Signed {
            let minus_zero = self.exit();
            self.ir.rarely(is_negative(dividend), |ir| ir.jump_if(is_zero(result), minus_zero));
        }
    }
}

/// The divisor is 0 or negative. Exits if the result would be infinite or NaN, or the quotient -0 or 2^31.
fn check_unusual_divisor(ir: &mut Builder, part: Part, dividend: Register, divisor: Register, exit: Target) {
    ir.jump_if(is_zero(divisor), exit);
    if part == Part::Quotient {
        let fits = ir.label();
        ir.jump_if(is_zero(dividend), exit);
        ir.jump_if(!Condition::equal(I32, divisor, -1), fits);
        ir.jump_if(Condition::equal(I32, dividend, i32::MIN), exit);
        ir.bind(fits);
    }
}

fn exact_quotient_by_constant(
    ir: &mut Builder,
    result: Register,
    dividend: Register,
    kind: Dividend,
    divisor: u32,
    inexact: Target,
) {
    if divisor.is_power_of_two() {
        ir.jump_if(Condition::shares_bits(I32, dividend, (divisor - 1) as i32), inexact);
        return ir.binary(Binary::ShiftRightSigned, I32, result, dividend, divisor.ilog2() as i32);
    }
    ir.quotient_by_constant(result, dividend, kind, divisor);
    ir.binary(Binary::Mul, I32, Register::SCRATCH, result, divisor as i32);
    ir.jump_if(!Condition::equal(I32, Register::SCRATCH, dividend), inexact);
}
