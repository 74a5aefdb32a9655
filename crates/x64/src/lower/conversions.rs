//! Changes of representation, checked and not.

use minijs_object::Value;
use minijs_turbo::graph::{MinusZero, NodeId, Rep, Types};

use super::Lowering;
use crate::asm::Size::{Dword, Qword};
use crate::asm::{Alu, Cond, FLOAT_SCRATCH, Gpr, Label, NUMBER_TAG, Operand, SCRATCH, Xmm};
use crate::emit::{Emitter, ExitId};
use crate::lir::{Effect, ExitTime};

/// Copies a double, and drops the payload of a NaN.
pub fn purify(asm: &mut Emitter, target: Xmm, value: Xmm) {
    asm.float_mov(target, value);
    asm.float_cmp(value, value);
    asm.rarely(Cond::UNORDERED, move |asm| asm.float_mov(target, f64::NAN));
}

fn box_any_double(asm: &mut Emitter, result: Gpr, value: Xmm, may_be_impure: bool) {
    asm.box_double(result, value);
    if may_be_impure {
        asm.float_cmp(value, value);
        asm.rarely(Cond::UNORDERED, move |asm| asm.mov(Qword, result, Value::NAN));
    }
}

/// Where a conversion goes with a value that is no number.
#[derive(Clone, Copy)]
struct NonNumbers {
    exit: Label,
    takes_oddballs: bool,
}

impl NonNumbers {
    /// Falls through with a number. `convert` is given an oddball's number in the scratch register, or `None` for NaN.
    fn divert(self, asm: &mut Emitter, value: Gpr, done: Label, convert: impl Fn(&mut Emitter, Option<Gpr>) + 'static) {
        if !self.takes_oddballs {
            return asm.jump_unless_number(value, self.exit);
        }
        let oddball = asm.out_of_line(move |asm| {
            let undefined = asm.label();
            asm.oddball_to_int32(value, undefined, self.exit);
            convert(asm, Some(SCRATCH));
            asm.jump(done);
            asm.bind(undefined);
            convert(asm, None);
            asm.jump(done);
        });
        asm.jump_unless_number(value, oddball);
    }
}

impl Lowering<'_> {
    /// The exit of a conversion that checks, unless the value is known to be a number.
    fn exit_unless_number(&mut self, value: NodeId, takes_oddballs: Option<bool>) -> Option<ExitId> {
        let takes_oddballs = takes_oddballs.filter(|_| !self.is(value, Types::NUMBER))?;
        self.learn(value, if takes_oddballs { Types::NUMBER | Types::ODDBALL } else { Types::NUMBER });
        Some(self.exit(ExitTime::Early))
    }

    fn unbox_int32(&mut self, value: NodeId) {
        let operands = (self.readable(value), self.gpr_result());
        self.emit_as(Effect::Removable, operands, |asm, (value, result)| asm.zero_extend(result, value));
    }

    pub(super) fn lower_check_int32(&mut self, minus_zero: MinusZero) {
        let [value] = self.inputs();
        match self.graph.rep(value) {
            Rep::Int32 | Rep::Bit => return self.alias(value),
            Rep::Float64 => {
                let operands = (self.xmm(value), self.gpr_result(), self.exit(ExitTime::Early));
                return self.emit(operands, move |asm, (value, result, exit)| {
                    asm.float_to_exact_int32(value, minus_zero, exit);
                    asm.mov(Dword, result, SCRATCH);
                });
            }
            _ if self.is(value, Types::INT32) => return self.unbox_int32(value),
            _ => {}
        }
        let operands = (self.gpr(value), self.gpr_result(), self.exit(ExitTime::Early));
        self.emit(operands, move |asm, (value, result, exit)| {
            asm.fast_and_slow(
                |asm, other| {
                    asm.jump_unless_int32(value, other);
                    asm.zero_extend(result, value);
                },
                move |asm| {
                    asm.call_exact_int32(value, minus_zero);
                    asm.jump_if(Cond::NOT_ZERO, exit);
                    asm.mov(Dword, result, SCRATCH);
                },
            );
        });
        self.learn(value, Types::NUMBER);
    }

    pub(super) fn lower_check_number(&mut self, takes_oddballs: bool) {
        self.tagged_to_float(Some(takes_oddballs));
    }

    /// `check` says whether oddballs pass, if there is a check.
    fn tagged_to_float(&mut self, check: Option<bool>) {
        let [value] = self.inputs();
        if self.is(value, Types::INT32) {
            return self.int32_to_float(value);
        }
        let operands = (self.gpr(value), self.xmm_result(), self.exit_unless_number(value, check));
        self.emit(operands, move |asm, (value, result, exit)| {
            let done = asm.label();
            let other = asm.out_of_line(move |asm| {
                if let Some(exit) = exit {
                    let non_numbers = NonNumbers { exit, takes_oddballs: check == Some(true) };
                    non_numbers.divert(asm, value, done, move |asm, number| match number {
                        Some(number) => asm.int_to_float(Dword, result, number),
                        None => asm.float_mov(result, f64::NAN),
                    });
                }
                asm.int_to_float(Dword, result, value);
                asm.jump(done);
            });
            // Whatever is no double unboxes to more than any double does.
            asm.lea(Qword, SCRATCH, NUMBER_TAG.indexed(value, 0));
            asm.cmp(Qword, SCRATCH, Operand::bits(Value::NUMBER_TAG - Value::DOUBLE_OFFSET));
            asm.jump_if(Cond::ABOVE_EQUAL, other);
            asm.float_mov(result, SCRATCH);
            asm.bind(done);
        });
    }

    fn int32_to_float(&mut self, value: NodeId) {
        let operands = (self.register_or_memory(value), self.xmm_result());
        self.emit(operands, |asm, (value, result)| asm.int_to_float(Dword, result, value));
    }

    pub(super) fn lower_uint32_to_float(&mut self) {
        let [value] = self.inputs();
        let operands = (self.gpr(value), self.xmm_result());
        self.emit(operands, |asm, (value, result)| asm.int_to_float(Qword, result, value));
    }

    /// `check` says whether oddballs pass, if there is a check.
    pub(super) fn lower_truncate(&mut self, check: Option<bool>) {
        let [value] = self.inputs();
        match self.graph.rep(value) {
            Rep::Int32 | Rep::Bit => self.alias(value),
            Rep::Float64 => {
                let fits = self.is(value, Types::INTEGER | Types::MINUS_ZERO);
                let operands = (self.xmm(value), self.gpr_result());
                self.emit(operands, move |asm, (value, result)| {
                    if fits {
                        asm.float_to_int(Qword, result, value);
                        asm.zero_extend(result, result);
                    } else {
                        asm.truncate_to_int32(result, value);
                    }
                });
            }
            _ if self.is(value, Types::INT32) => self.unbox_int32(value),
            _ => self.truncate_tagged(value, check),
        }
    }

    fn truncate_tagged(&mut self, value: NodeId, check: Option<bool>) {
        let operands = (self.gpr(value), self.gpr_result(), self.exit_unless_number(value, check));
        self.emit(operands, move |asm, (value, result, exit)| {
            let done = asm.label();
            let other = asm.out_of_line(move |asm| {
                if let Some(exit) = exit {
                    let non_numbers = NonNumbers { exit, takes_oddballs: check == Some(true) };
                    non_numbers.divert(asm, value, done, move |asm, number| match number {
                        Some(number) => asm.mov(Dword, result, number),
                        None => asm.mov(Dword, result, 0),
                    });
                }
                asm.unbox_double(FLOAT_SCRATCH, value);
                asm.truncate_to_int32(result, FLOAT_SCRATCH);
                asm.jump(done);
            });
            asm.jump_unless_int32(value, other);
            asm.zero_extend(result, value);
            asm.bind(done);
        });
    }

    pub(super) fn lower_change(&mut self, from: Rep, to: Rep) {
        let [value] = self.inputs();
        match (from, to) {
            (Rep::Bit, Rep::Int32) => self.alias(value),
            (Rep::Tagged, Rep::Int32) => self.lower_truncate(None),
            (Rep::Tagged, Rep::Float64) => self.tagged_to_float(None),
            (Rep::Int32 | Rep::Bit, Rep::Float64) => self.int32_to_float(value),
            (Rep::Float64, Rep::Tagged) => self.box_float(value),
            (Rep::Float64, Rep::Int32) => {
                let operands = (self.readable(value), self.gpr_result());
                self.emit(operands, |asm, (value, result)| asm.float_to_int(Dword, result, value));
            }
            (Rep::Int32 | Rep::Bit, Rep::Tagged) | (Rep::Tagged, Rep::Bit) => {
                let operands = (self.gpr(value), self.gpr_result());
                self.emit(operands, move |asm, (value, result)| match from {
                    Rep::Int32 => asm.box_int32(result, value),
                    Rep::Bit => asm.lea(Dword, result, value.at(Value::FALSE.bits() as i32)),
                    _ => {
                        asm.mov(Dword, result, value);
                        asm.alu(Alu::And, Dword, result, 1);
                    }
                });
            }
            _ => unreachable!("no change from {from:?} to {to:?}"),
        }
    }

    /// A value whose type is `INT32` has to be boxed as one.
    fn box_float(&mut self, value: NodeId) {
        let (is_int32, may_be_impure) = (self.is(self.node, Types::INT32), self.may_be_impure(value));
        let operands = (self.xmm(value), self.gpr_result());
        self.emit(operands, move |asm, (value, result)| {
            if is_int32 {
                asm.float_to_int(Dword, result, value);
                asm.box_int32(result, result);
            } else {
                box_any_double(asm, result, value, may_be_impure);
            }
        });
    }

    pub(super) fn lower_box_canonical(&mut self) {
        let [value] = self.inputs();
        let (may_be_impure, operands) = (self.may_be_impure(value), (self.xmm(value), self.gpr_result()));
        self.emit(operands, move |asm, (value, result)| {
            asm.fast_and_slow(
                |asm, inexact| {
                    asm.float_to_exact_int32(value, MinusZero::Fails, inexact);
                    asm.box_int32(result, SCRATCH);
                },
                move |asm| box_any_double(asm, result, value, may_be_impure),
            );
        });
    }
}
