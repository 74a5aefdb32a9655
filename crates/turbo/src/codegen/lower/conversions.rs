//! Changes of representation, checked and not.

use minijs_machine::Type::{F64, I32, I64};
use minijs_machine::{Argument, Binary, Builder, Condition, Op, Operand, Register, Target, Unary};
use minijs_object::Value;

use super::Lowering;
use super::boxing::{
    box_double, box_int32, boxed, double_bits_in_scratch, double_in_scratch, is_boxed_int32, is_number, is_value,
    routine,
};
use crate::codegen::routines;
use crate::graph::{MinusZero, NodeId, Rep, Types};

const SCRATCH: Register = Register::SCRATCH;

/// Copies a double, and drops the payload of a NaN.
pub fn purify(ir: &mut Builder, result: Register, value: Register) {
    ir.sequence(|ir| {
        ir.mov(F64, result, value);
        ir.rarely(Condition::is_nan(result), |ir| ir.mov(F64, result, f64::NAN));
    });
}

fn box_any_double(ir: &mut Builder, result: Register, value: Register, may_be_impure: bool) {
    if !may_be_impure {
        return box_double(ir, result, value);
    }
    ir.fast_and_slow(
        |ir, nan| {
            ir.jump_if(Condition::is_nan(value), nan);
            box_double(ir, result, value);
        },
        |ir| ir.mov(I64, result, boxed(Value::NAN)),
    );
}

/// JavaScript's ToInt32, of a double.
fn truncate_to_int32(ir: &mut Builder, result: Register, value: Register) {
    ir.sequence(|ir| {
        ir.fast_and_slow(
            |ir, otherwise| ir.push(Op::Truncate { result: SCRATCH, source: value, otherwise }),
            |ir| ir.call(routine(routines::to_int32 as _, [Argument::double(value)]).giving(I64, SCRATCH).removable()),
        );
        ir.unary(Unary::ZeroExtend, I32, result, SCRATCH);
    });
}

/// What a conversion does with a value that is no number.
#[derive(Clone, Copy)]
struct NumberCheck {
    exit: Target,
    takes_oddballs: bool,
}

impl NumberCheck {
    /// Goes on with a number. For an oddball it runs `convert` and jumps to `done`; `convert` is given the register
    /// that holds the oddball's int32, or `None` for NaN.
    fn divert(self, ir: &mut Builder, value: Register, done: Target, convert: impl Fn(&mut Builder, Option<Register>)) {
        if !self.takes_oddballs {
            return ir.jump_if(!is_number(value), self.exit);
        }
        let oddball = ir.out_of_line(|ir| {
            let undefined = ir.label();
            let has_int32 = ir.label();
            ir.jump_if(is_value(value, Value::UNDEFINED), undefined);
            ir.binary(Binary::Sub, I64, SCRATCH, value, boxed(Value::FALSE));
            ir.jump_if(Condition::below_equal(I64, SCRATCH, 1), has_int32);
            ir.jump_if(!is_value(value, Value::NULL), self.exit);
            ir.mov(I32, SCRATCH, 0);
            ir.bind(has_int32);
            convert(ir, Some(SCRATCH));
            ir.jump(done);
            ir.bind(undefined);
            convert(ir, None);
            ir.jump(done);
        });
        ir.jump_if(!is_number(value), oddball);
    }
}

impl Lowering<'_> {
    /// The check that the current node's input needs, unless it is known to be a number.
    fn number_check(&mut self, takes_oddballs: bool) -> Option<NumberCheck> {
        let [value] = self.inputs();
        if self.is(value, Types::NUMBER) {
            return None;
        }
        self.learn(value, if takes_oddballs { Types::NUMBER | Types::ODDBALL } else { Types::NUMBER });
        Some(NumberCheck { exit: self.exit(), takes_oddballs })
    }

    fn unbox_int32(&mut self) {
        self.lower_unary(Unary::ZeroExtend, I32);
    }

    pub(super) fn lower_check_int32(&mut self, minus_zero: MinusZero) {
        let [input] = self.inputs();
        let rep = self.graph.rep(input);
        if matches!(rep, Rep::Int32 | Rep::Bit) {
            return self.alias(input);
        }
        if rep != Rep::Float64 && self.is(input, Types::INT32) {
            return self.unbox_int32();
        }
        let value = self.register(input);
        let otherwise = self.exit();
        let result = self.result();
        let takes_minus_zero = minus_zero != MinusZero::Fails;
        if rep == Rep::Float64 {
            return self.ir.push(Op::ExactInt32 { result, source: value, takes_minus_zero, otherwise });
        }
        self.ir.fast_and_slow(
            |ir, other| {
                ir.jump_if(!is_boxed_int32(value), other);
                ir.unary(Unary::ZeroExtend, I32, result, value);
            },
            |ir| {
                double_bits_in_scratch(ir, value);
                ir.push(Op::ExactInt32 { result: SCRATCH, source: SCRATCH, takes_minus_zero, otherwise });
                ir.mov(I32, result, SCRATCH);
            },
        );
        self.learn(input, Types::NUMBER);
    }

    pub(super) fn lower_check_number(&mut self, takes_oddballs: bool) {
        let check = self.number_check(takes_oddballs);
        self.tagged_to_float(check);
    }

    fn tagged_to_float(&mut self, check: Option<NumberCheck>) {
        let [value] = self.inputs();
        if check.is_none() && self.is(value, Types::INT32) {
            return self.lower_unary(Unary::IntToFloat, I32);
        }
        let value = self.register(value);
        let result = self.result();
        self.ir.sequence(|ir| {
            let done = ir.label();
            let other = ir.out_of_line(|ir| {
                if let Some(check) = check {
                    check.divert(ir, value, done, |ir, int32| match int32 {
                        Some(int32) => ir.unary(Unary::IntToFloat, I32, result, int32),
                        None => ir.mov(F64, result, f64::NAN),
                    });
                }
                ir.unary(Unary::IntToFloat, I32, result, value);
                ir.jump(done);
            });
            // Whatever is no double unboxes to more than any double does.
            double_bits_in_scratch(ir, value);
            ir.jump_if(!Condition::below(I64, SCRATCH, Operand::bits(Value::NUMBER_TAG - Value::DOUBLE_OFFSET)), other);
            ir.unary(Unary::Reinterpret, I64, result, SCRATCH);
            ir.bind(done);
        });
    }

    pub(super) fn lower_check_truncate(&mut self, takes_oddballs: bool) {
        let [value] = self.inputs();
        let check = if self.graph.rep(value) == Rep::Tagged { self.number_check(takes_oddballs) } else { None };
        if check.is_some() { self.truncate_tagged(value, check) } else { self.lower_truncate() }
    }

    pub(super) fn lower_truncate(&mut self) {
        let [input] = self.inputs();
        match self.graph.rep(input) {
            Rep::Int32 | Rep::Bit => self.alias(input),
            Rep::Float64 => {
                let value = self.register(input);
                let result = self.result();
                if !self.is(input, Types::INTEGER | Types::MINUS_ZERO) {
                    return truncate_to_int32(&mut self.ir, result, value);
                }
                self.ir.sequence(|ir| {
                    ir.unary(Unary::FloatToInt(I64), F64, SCRATCH, value);
                    ir.unary(Unary::ZeroExtend, I32, result, SCRATCH);
                });
            }
            _ if self.is(input, Types::INT32) => self.unbox_int32(),
            _ => self.truncate_tagged(input, None),
        }
    }

    fn truncate_tagged(&mut self, value: NodeId, check: Option<NumberCheck>) {
        let value = self.register(value);
        let result = self.result();
        self.ir.sequence(|ir| {
            let done = ir.label();
            let other = ir.out_of_line(|ir| {
                if let Some(check) = check {
                    check.divert(ir, value, done, |ir, int32| {
                        ir.mov(I32, result, int32.map_or(0.into(), Operand::from))
                    });
                }
                double_in_scratch(ir, value);
                truncate_to_int32(ir, result, Register::FLOAT_SCRATCH);
                ir.jump(done);
            });
            ir.jump_if(!is_boxed_int32(value), other);
            ir.unary(Unary::ZeroExtend, I32, result, value);
            ir.bind(done);
        });
    }

    pub(super) fn lower_change(&mut self, from: Rep, to: Rep) {
        let [input] = self.inputs();
        match (from, to) {
            (Rep::Bit, Rep::Int32) => self.alias(input),
            (Rep::Tagged, Rep::Int32) => self.lower_truncate(),
            (Rep::Tagged, Rep::Float64) => self.tagged_to_float(None),
            (Rep::Tagged, Rep::Bit) => self.define_by_binary(Binary::And, input, 1),
            (Rep::Int32 | Rep::Bit, Rep::Float64) => self.lower_unary(Unary::IntToFloat, I32),
            (Rep::Float64, Rep::Tagged) => self.box_float(input),
            (Rep::Float64, Rep::Int32) => self.lower_unary(Unary::FloatToInt(I32), F64),
            (Rep::Int32 | Rep::Bit, Rep::Tagged) => {
                let value = self.register(input);
                let result = self.result();
                if from == Rep::Int32 {
                    box_int32(&mut self.ir, result, value);
                } else {
                    self.ir.binary(Binary::Add, I32, result, value, boxed(Value::FALSE));
                }
            }
            _ => unreachable!("no change from {from:?} to {to:?}"),
        }
    }

    /// A value whose type is `INT32` has to be boxed as one.
    fn box_float(&mut self, input: NodeId) {
        let value = self.register(input);
        let result = self.result();
        if !self.is(self.node, Types::INT32) {
            let may_be_impure = self.may_be_impure(input);
            return box_any_double(&mut self.ir, result, value, may_be_impure);
        }
        self.ir.sequence(|ir| {
            ir.unary(Unary::FloatToInt(I32), F64, result, value);
            box_int32(ir, result, result);
        });
    }

    pub(super) fn lower_box_canonical(&mut self) {
        let [input] = self.inputs();
        let may_be_impure = self.may_be_impure(input);
        let value = self.register(input);
        let result = self.result();
        self.ir.fast_and_slow(
            |ir, otherwise| {
                ir.push(Op::ExactInt32 { result: SCRATCH, source: value, takes_minus_zero: false, otherwise });
                box_int32(ir, result, SCRATCH);
            },
            |ir| box_any_double(ir, result, value, may_be_impure),
        );
    }
}
