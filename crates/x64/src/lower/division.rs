//! Quotients and remainders of 32-bit integers. A constant divisor is a multiplication by its scaled reciprocal, after
//! Granlund and Montgomery.

use dynasmrt::dynasm;
use minijs_turbo::graph::NodeId;

use super::Lowering;
use super::integer::multiply_by_constant;
use crate::asm::Size::{Dword, Qword};
use crate::asm::{Alu, Cond, Gpr, Label, Operand, RAX, RDX, SCRATCH, Shift, Unary};
use crate::emit::Emitter;
use crate::lir::{ExitTime, preg};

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

/// What is known of a dividend's 32 bits.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Dividend {
    /// The top bit is clear.
    Natural,
    Signed,
    Unsigned,
}

/// The least `n` for which `2^n >= divisor`, and the least integer above `2^(bits + n) / divisor`. Multiplying by that
/// and dropping `bits + n` bits divides any number of `bits` bits.
pub fn reciprocal(divisor: u64, bits: u32) -> (u32, u128) {
    let log = divisor.next_power_of_two().ilog2();
    (log, (1 << (bits + log)) / u128::from(divisor) + 1)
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
        match constant {
            Some(divisor) if divisor.abs() > 1 => self.divide_by_constant(division, part, dividend, kind, divisor),
            _ => self.divide(division, part, dividend, kind, divisor),
        }
    }

    fn divide_by_constant(&mut self, division: Division, part: Part, dividend: NodeId, kind: Dividend, divisor: i64) {
        let magnitude = divisor.unsigned_abs() as u32;
        let may_fail = part == Part::Quotient || kind == Dividend::Signed;
        let exit = (division == Division::Checked && may_fail).then(|| self.exit(ExitTime::Late));
        if part == Part::Remainder && kind != Dividend::Signed && magnitude.is_power_of_two() {
            let result = self.result_replacing(dividend);
            return self.emit(result, move |asm, result| asm.alu(Alu::And, Dword, result, (magnitude - 1) as i32));
        }
        let operands = (self.lasting_gpr(dividend), self.gpr_result(), exit);
        self.emit(operands, move |asm, (dividend, result, exit)| match part {
            Part::Remainder => remainder_by_constant(asm, result, dividend, kind, magnitude, exit),
            Part::Quotient => {
                match exit {
                    Some(exit) => exact_quotient_by_constant(asm, result, dividend, kind, magnitude, exit),
                    None => quotient_by_constant(asm, result, dividend, kind, magnitude),
                }
                if divisor < 0 {
                    asm.unary(Unary::Neg, Dword, result);
                    exit.inspect(|&minus_zero| asm.jump_if(Cond::ZERO, minus_zero));
                }
            }
        });
    }

    fn divide(&mut self, division: Division, part: Part, dividend: NodeId, kind: Dividend, divisor: NodeId) {
        let is_positive = self.range(divisor).min > 0;
        let exit = (division == Division::Checked).then(|| self.exit(ExitTime::Late));
        let operands = (self.lasting_gpr(dividend), self.lasting_gpr(divisor), exit);
        let result = if part == Part::Quotient { RAX } else { RDX };
        self.pending.clobbers = [RAX, RDX].map(preg).into_iter().collect();
        self.fixed_result(preg(result));
        self.emit(operands, move |asm, (dividend, divisor, exit)| {
            let (divide, done) = (asm.label(), asm.label());
            asm.mov(Dword, RAX, dividend);
            if !is_positive {
                let unusual = asm.out_of_line(move |asm| unusual_divisor(asm, part, divisor, exit, divide, done));
                asm.cmp(Dword, divisor, 0);
                asm.jump_if(if division == Division::Unsigned { Cond::ZERO } else { Cond::LESS_EQUAL }, unusual);
            }
            asm.bind(divide);
            if division == Division::Unsigned {
                asm.mov(Dword, RDX, 0);
                asm.unary(Unary::Div, Dword, divisor);
            } else {
                dynasm!(asm.ops; .arch x64; cdq);
                asm.unary(Unary::Idiv, Dword, divisor);
            }
            asm.bind(done);
            match (exit, part) {
                (Some(inexact), Part::Quotient) => {
                    asm.cmp(Dword, RDX, 0);
                    asm.jump_if(Cond::NOT_ZERO, inexact);
                }
                (Some(exit), Part::Remainder) if kind == Dividend::Signed => {
                    asm.cmp(Dword, dividend, 0);
                    asm.rarely(Cond::SIGN, move |asm| jump_if_zero(asm, RDX, exit));
                }
                _ => {}
            }
        });
    }
}

fn jump_if_zero(asm: &mut Emitter, value: Gpr, target: Label) {
    asm.cmp(Dword, value, 0);
    asm.jump_if(Cond::ZERO, target);
}

/// The divisor is 0 or negative. The processor faults on 0, and on -1 with the least dividend.
fn unusual_divisor(asm: &mut Emitter, part: Part, divisor: Gpr, exit: Option<Label>, divide: Label, done: Label) {
    let quotient_exit = exit.filter(|_| part == Part::Quotient);
    exit.inspect(|&not_finite| jump_if_zero(asm, divisor, not_finite));
    quotient_exit.inspect(|&minus_zero| jump_if_zero(asm, RAX, minus_zero));
    asm.cmp(Dword, divisor, -1);
    asm.jump_if(Cond::LESS, divide);
    // For both 0 and -1, the quotient is the product.
    asm.mov(Dword, RDX, 0);
    asm.imul(Dword, RAX, RAX, divisor);
    quotient_exit.inspect(|&too_large| asm.jump_if(Cond::OVERFLOW, too_large));
    asm.jump(done);
}

/// Rounds toward zero. The result's register is not the dividend's.
fn quotient_by_constant(asm: &mut Emitter, result: Gpr, dividend: Gpr, kind: Dividend, divisor: u32) {
    let (log, factor) = reciprocal(divisor.into(), if kind == Dividend::Unsigned { 32 } else { 31 });
    // An unsigned dividend's factor has a 33rd bit, which is an addition.
    let factor = Operand::Imm((factor as u32).into());
    match (kind, divisor.is_power_of_two()) {
        (Dividend::Signed, true) => {
            asm.lea(Dword, result, dividend.at((divisor - 1) as i32));
            asm.cmp(Dword, dividend, 0);
            asm.cmov(!Cond::SIGN, Dword, result, dividend);
            asm.shift(Shift::Sar, Dword, result, log);
        }
        (_, true) => {
            asm.mov(Dword, result, dividend);
            asm.shift(Shift::Shr, Dword, result, log);
        }
        (Dividend::Natural, false) => {
            asm.imul(Qword, result, dividend, factor);
            asm.shift(Shift::Shr, Qword, result, 31 + log);
        }
        (Dividend::Unsigned, false) => {
            asm.imul(Qword, result, dividend, factor);
            asm.shift(Shift::Shr, Qword, result, 32);
            asm.alu(Alu::Add, Qword, result, dividend);
            asm.shift(Shift::Shr, Qword, result, log);
        }
        (Dividend::Signed, false) => {
            asm.sign_extend(result, dividend);
            asm.imul(Qword, result, result, factor);
            asm.shift(Shift::Sar, Qword, result, 31 + log);
            asm.mov(Dword, SCRATCH, dividend);
            asm.shift(Shift::Sar, Dword, SCRATCH, 31);
            asm.alu(Alu::Sub, Dword, result, SCRATCH);
        }
    }
}

fn exact_quotient_by_constant(
    asm: &mut Emitter,
    result: Gpr,
    dividend: Gpr,
    kind: Dividend,
    divisor: u32,
    exit: Label,
) {
    if divisor.is_power_of_two() {
        asm.mov(Dword, result, dividend);
        asm.shift(Shift::Sar, Dword, result, divisor.ilog2());
        asm.test(Dword, dividend, (divisor - 1) as i32);
    } else {
        quotient_by_constant(asm, result, dividend, kind, divisor);
        multiply_by_constant(asm, SCRATCH, result, divisor as i32);
        asm.cmp(Dword, SCRATCH, dividend);
    }
    asm.jump_if(Cond::NOT_EQUAL, exit);
}

/// With an exit, a negative dividend takes a detour that checks for -0.
fn remainder_by_constant(
    asm: &mut Emitter,
    result: Gpr,
    dividend: Gpr,
    kind: Dividend,
    divisor: u32,
    exit: Option<Label>,
) {
    let general = move |asm: &mut Emitter, kind| {
        if kind != Dividend::Signed && divisor.is_power_of_two() {
            asm.mov(Dword, result, dividend);
            return asm.alu(Alu::And, Dword, result, (divisor - 1) as i32);
        }
        quotient_by_constant(asm, result, dividend, kind, divisor);
        multiply_by_constant(asm, SCRATCH, result, divisor as i32);
        asm.mov(Dword, result, dividend);
        asm.alu(Alu::Sub, Dword, result, SCRATCH);
    };
    // Wrapping code often has hashes for dividends, whose signs cannot be predicted.
    let Some(minus_zero) = exit else { return general(asm, kind) };
    asm.fast_and_slow(
        |asm, negative| {
            asm.cmp(Dword, dividend, 0);
            asm.jump_if(Cond::SIGN, negative);
            general(asm, Dividend::Natural);
        },
        move |asm| {
            general(asm, Dividend::Signed);
            asm.jump_if(Cond::ZERO, minus_zero);
        },
    );
}
