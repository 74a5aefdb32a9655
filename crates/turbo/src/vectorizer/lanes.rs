//! The vectors that hold a value for a group of iterations.
//!
//! A group fills one vector of the narrowest lanes, and so several *parts* of wider ones. Each value is computed in the
//! narrowest lanes that give what is asked of it, and only part by part as it is asked for, which needs few registers.

use minijs_machine::Half::{High, Low};
use minijs_machine::Sign::{self, Signed, Unsigned};
use minijs_machine::Type::{F32, F64, I8, I16, I32, I64};
use minijs_machine::Vector::{self, *};
use minijs_machine::{Address, Binary, Builder, Op, Operand, Register, Type, Widening};
use rustc_hash::FxHashMap;

use super::values::{Kind, Value, ValueId};
use super::{Access, Plan, type_of_element};
use crate::graph::{Element, Range};

/// A value of at least this many operations is worth computing in narrow lanes, and widening afterwards.
const WORTH_WIDENING: u32 = 4;

/// What is the same in all groups, and so is made before the first.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Steady {
    /// These bits in every lane.
    Bits(Type, u64),
    /// A value that no iteration changes. For one that moves by a step, it has the first iterations' values.
    Value(Type, ValueId),
}

/// Makes the code for one group.
pub struct Group<'a> {
    pub plan: &'a Plan,
    pub ir: &'a mut Builder,
    /// How many iterations have been done.
    pub done: Register,
    /// Where each stream starts.
    pub starts: &'a [Register],
    /// One that is missing is added, with no code to make it.
    pub steady: &'a mut Vec<(Steady, Register)>,
    /// If any bit of it is set, the group is left to the scalar loop.
    pub failures: Option<Register>,
    pub parts: FxHashMap<(ValueId, Type, i64), Register>,
}

pub fn integer(size: i64) -> Type {
    [I8, I16, I32, I64][size.ilog2() as usize]
}

fn size(lane: Type) -> i64 {
    lane.size() as i64
}

/// How lanes have to be read to hold a range, if they can.
pub fn sign_in(lane: Type, range: Range) -> Option<Sign> {
    let values = 1 << (8 * size(lane).min(4));
    let ranges = [(Signed, Range::new(-values / 2, values / 2 - 1)), (Unsigned, Range::new(0, values - 1))];
    ranges.into_iter().find(|&(_, held)| range.within(held)).map(|(sign, _)| sign)
}

impl Plan {
    pub(super) fn part_count(&self, lane: Type) -> i64 {
        self.lanes * size(lane) / size(self.width)
    }

    pub(super) fn narrowest_lane(&self) -> Type {
        integer(size(self.width) / self.lanes)
    }

    /// The narrowest lanes that hold a range.
    pub(super) fn lane_for(&self, range: Range) -> Type {
        [I8, I16].into_iter().find(|&lane| self.part_count(lane) > 0 && sign_in(lane, range).is_some()).unwrap_or(I32)
    }

    /// Whether comparing two floats gives the same once they are rounded to 32 bits. A sum keeps its sign.
    fn compares_as_singles(&self, left: ValueId, right: ValueId) -> bool {
        let is_single = |value: ValueId| self.values[value].is_single;
        let is_sum = |value: ValueId| matches!(self.values[value].value, Value::Binary(Add | Sub, a, b) if is_single(a) && is_single(b));
        let is_zero = |value: ValueId| self.values[value].value == Value::Float(0);
        (is_single(left) && is_single(right)) || (is_sum(left) && is_zero(right)) || (is_zero(left) && is_sum(right))
    }

    /// The two bytes whose sum a value limits to 255.
    fn as_saturated_sum(&self, value: ValueId) -> Option<[ValueId; 2]> {
        let Value::Binary(Min(_), sum, limit) = self.values[value].value else { return None };
        let Value::Binary(Add, left, right) = self.values[sum].value else { return None };
        let are_bytes = [left, right].iter().all(|&term| self.values[term].range.within(Range::new(0, 255)));
        (are_bytes && self.values[limit].value == Value::Int(255)).then_some([left, right])
    }

    /// The lanes in which a value is computed when it is wanted in `wanted`.
    pub(super) fn own_lane(&self, value: ValueId, wanted: Type) -> Type {
        let info = &self.values[value];
        let range = |value: ValueId| self.values[value].range;
        let is_single = |value: ValueId| self.values[value].is_single;
        let at_least = |lane: Type, other: Type| integer(size(lane).max(size(other)));
        if info.kind == Kind::Float {
            return match info.value {
                Value::Single(_) => F32,
                _ if info.is_single && info.cost >= WORTH_WIDENING / 2 => F32,
                Value::Load(_, Element::Float64) => F64,
                // Rounding the double's result gives what the operation on singles does.
                Value::Binary(Add | Sub | Mul | Div, left, right) if !(is_single(left) && is_single(right)) => F64,
                Value::Unary(Sqrt | Round(_), operand) if !is_single(operand) => F64,
                _ => wanted,
            };
        }
        let is_worth_narrowing = info.kind == Kind::Int && info.cost >= WORTH_WIDENING;
        let modular =
            if is_worth_narrowing { integer(size(wanted).min(size(self.lane_for(info.range)))) } else { wanted };
        match info.value {
            Value::Linear(_, step) if step != 0 => I32,
            Value::ToInt(..) => I32,
            Value::Load(access, _) => at_least(wanted, integer(self.streams[access.stream].byte_stride().max(1))),
            Value::Binary(Mul, ..) | Value::Unary(ShiftLeft(_), _) => at_least(modular, I16),
            Value::Unary(ShiftRight(Unsigned, _), operand) if range(operand).min < 0 => I32,
            Value::Unary(ShiftRight(..), operand) => at_least(at_least(modular, I16), self.lane_for(range(operand))),
            Value::Unary(Abs, operand) => at_least(modular, self.lane_for(range(operand).union(Range::exactly(-1)))),
            Value::Binary(Min(_), ..) if modular == I8 && self.as_saturated_sum(value).is_some() => I8,
            Value::Binary(Min(_) | Max(_), left, right) => {
                at_least(modular, self.lane_for(range(left).union(range(right))))
            }
            Value::Compare(_, left, right) if self.values[left].kind == Kind::Float => {
                if self.compares_as_singles(left, right) { I32 } else { I64 }
            }
            Value::Compare(Less(Unsigned) | LessEqual(Unsigned), ..) => I32,
            Value::Compare(_, left, right) => self.lane_for(range(left).union(range(right))),
            _ => modular,
        }
    }
}

impl Group<'_> {
    pub fn op(&mut self, op: Vector, lane: Type, operands: &[Register]) -> Register {
        self.ir.vector(op, self.plan.width, lane, operands)
    }

    fn steady(&mut self, key: Steady) -> Register {
        self.steady.iter().find(|(known, _)| *known == key).map(|&(_, register)| register).unwrap_or_else(|| {
            self.steady.push((key, self.ir.register(self.plan.width)));
            self.steady[self.steady.len() - 1].1
        })
    }

    pub fn constant(&mut self, lane: Type, bits: i64) -> Register {
        self.steady(Steady::Bits(integer(size(lane)), bits as u64 & u64::MAX >> (64 - 8 * size(lane))))
    }

    /// One part of a value. Of an integer it has the low bits, and of a float the nearest that the lanes hold.
    pub fn part(&mut self, value: ValueId, lane: Type, part: i64) -> Register {
        if let Some(&known) = self.parts.get(&(value, lane, part)) {
            return known;
        }
        let own = self.plan.own_lane(value, lane);
        let result = match size(own).cmp(&size(lane)) {
            std::cmp::Ordering::Equal => self.compute(value, lane, part),
            std::cmp::Ordering::Less => self.widen(value, lane, part),
            std::cmp::Ordering::Greater => self.narrow(value, lane, part),
        };
        self.parts.insert((value, lane, part), result);
        result
    }

    fn widen(&mut self, value: ValueId, lane: Type, part: i64) -> Register {
        let info = &self.plan.values[value];
        let narrower = if lane == F64 { F32 } else { integer(size(lane) / 2) };
        let sign = if info.kind == Kind::Int && info.range.min >= 0 { Unsigned } else { Signed };
        let source = self.part(value, narrower, part / 2);
        self.op(Extend([Low, High][part as usize % 2], sign), narrower, &[source])
    }

    fn narrow(&mut self, value: ValueId, lane: Type, part: i64) -> Register {
        let info = &self.plan.values[value];
        let wider = if lane == F32 { F64 } else { integer(size(lane) * 2) };
        let mut halves = [0, 1].map(|half| self.part(value, wider, 2 * part + half));
        let sign = if info.kind == Kind::Int { sign_in(lane, info.range) } else { Some(Signed) };
        if sign.is_none() {
            let mask = self.constant(wider, (1 << (8 * size(lane))) - 1);
            halves = halves.map(|half| self.op(And, wider, &[half, mask]));
        }
        // Both halves of a mask's lane are alike, so they may be narrowed each by itself.
        self.op(Narrow(sign.unwrap_or(Unsigned)), if wider == I64 { I32 } else { wider }, &halves)
    }

    fn compute(&mut self, value: ValueId, lane: Type, part: i64) -> Register {
        let values = &self.plan.values;
        match values[value].value {
            Value::Int(constant) => self.constant(lane, constant.into()),
            Value::Truth(holds) => self.constant(lane, -i64::from(holds)),
            Value::Float(bits) if lane == F32 => self.constant(lane, (f64::from_bits(bits) as f32).to_bits().into()),
            Value::Float(bits) => self.constant(lane, bits as i64),
            Value::Linear(_, 0) | Value::Outside(_) => self.steady(Steady::Value(lane, value)),
            Value::Linear(_, step) => self.counting(value, step, part),
            Value::Carried(_) => unreachable!("a reduction is computed without its phi"),
            Value::Load(access, element) => self.load(access, element, lane, part),
            Value::Single(operand) => self.part(operand, F32, part),
            Value::ToFloat(sign, integer) if lane == F32 => {
                let integers = self.part(integer, I32, part);
                self.op(IntToSingle(sign), I32, &[integers])
            }
            Value::ToFloat(sign, integer) => {
                let integers = self.part(integer, I32, part / 2);
                self.op(IntToDouble([Low, High][part as usize % 2], sign), I32, &[integers])
            }
            Value::ToInt(float, ..) => self.truncate(float, part),
            Value::Unary(op, operand) => self.unary(op, operand, lane, part),
            Value::Binary(Min(_), ..) if let Some(terms) = self.plan.as_saturated_sum(value).filter(|_| lane == I8) => {
                let terms = terms.map(|term| self.part(term, I8, part));
                self.op(AddSaturating(Unsigned), I8, &terms)
            }
            Value::Binary(op @ (Min(_) | Max(_)), left, right) if lane.is_float() => {
                self.float_extreme(op, left, right, lane, part)
            }
            Value::Binary(op, left, right) | Value::Compare(op, left, right) => {
                self.binary(op, left, right, lane, part)
            }
            Value::Select(condition, if_true, if_false) => {
                let mask = self.part(condition, integer(size(lane)), part);
                let is_zero = |value: ValueId| matches!(values[value].value, Value::Int(0) | Value::Float(0));
                let [first, second] = [if_true, if_false].map(|operand| self.part(operand, lane, part));
                match (is_zero(if_true), is_zero(if_false)) {
                    (_, true) => self.op(And, lane, &[first, mask]),
                    (true, _) => self.op(AndNot, lane, &[second, mask]),
                    _ => self.op(SelectBits, lane, &[first, second, mask]),
                }
            }
        }
    }

    fn counting(&mut self, value: ValueId, step: i64, part: i64) -> Register {
        let first = self.steady(Steady::Value(I32, value));
        let [earlier, moved] = [(); 2].map(|()| self.ir.register(I32));
        self.ir.binary(Binary::Add, I32, earlier, self.done, (part * size(self.plan.width) / 4) as i32);
        self.ir.binary(Binary::Mul, I32, moved, earlier, step as i32);
        let moved = self.op(Splat, I32, &[moved]);
        self.op(Add, I32, &[first, moved])
    }

    fn unary(&mut self, op: Vector, operand: ValueId, lane: Type, part: i64) -> Register {
        let source = self.part(operand, lane, part);
        let bits = 8 * size(lane) as u8;
        let is_natural = self.plan.values[operand].range.min >= 0;
        let op = match op {
            ShiftRight(Signed, Some(count)) if !is_natural => ShiftRight(Signed, Some(count.min(bits - 1))),
            ShiftLeft(Some(count)) | ShiftRight(_, Some(count)) if count >= bits => return self.constant(lane, 0),
            ShiftRight(_, count) => ShiftRight(Unsigned, count),
            _ => op,
        };
        self.op(op, lane, &[source])
    }

    fn binary(&mut self, op: Vector, left: ValueId, right: ValueId, mut lane: Type, part: i64) -> Register {
        let values = &self.plan.values;
        if values[left].kind == Kind::Float {
            lane = if size(lane) == 4 { F32 } else { F64 };
        }
        let sign = sign_in(lane, values[left].range.union(values[right].range)).unwrap_or(Signed);
        let op = match op {
            Min(_) => Min(sign),
            Max(_) => Max(sign),
            Less(Signed) => Less(sign),
            LessEqual(Signed) => LessEqual(sign),
            _ => op,
        };
        let operands = [left, right].map(|operand| self.part(operand, lane, part));
        self.op(op, lane, &operands)
    }

    /// Against most constants a plain comparison does, which lets a NaN through.
    fn float_extreme(&mut self, op: Vector, left: ValueId, right: ValueId, lane: Type, part: i64) -> Register {
        let is_plain = |value: ValueId| match self.plan.values[value].value {
            Value::Float(bits) => bits == 0 || (f64::from_bits(bits) as f32).abs() > 0.0,
            _ => false,
        };
        let (varying, limit) = if is_plain(left) { (right, left) } else { (left, right) };
        let (is_plain, is_zero) = (is_plain(limit), self.plan.values[limit].value == Value::Float(0));
        let operands = [varying, limit].map(|operand| self.part(operand, lane, part));
        match op {
            _ if !is_plain => self.op(op, lane, &operands),
            Min(_) => self.op(PseudoMin, lane, &operands),
            _ => {
                let greater = self.op(PseudoMax, lane, &operands);
                // Adding 0 turns -0 into 0.
                if is_zero { self.op(Add, lane, &[greater, operands[1]]) } else { greater }
            }
        }
    }

    fn truncate(&mut self, float: ValueId, part: i64) -> Register {
        let halves = [0, 1].map(|half| self.part(float, F64, 2 * part + half));
        let integers = self.op(Truncate, F64, &halves);
        // What did not fit has become the least or the greatest integer, which adding 1 makes neighbours.
        let [one, limit] = [1, i64::from(i32::MIN) + 2].map(|bits| self.constant(I32, bits));
        let raised = self.op(Add, I32, &[integers, one]);
        let is_extreme = self.op(Less(Signed), I32, &[raised, limit]);
        self.fail_if(is_extreme);
        integers
    }

    pub fn fail_if(&mut self, mask: Register) {
        self.failures = Some(self.failures.map_or(mask, |earlier| self.op(Or, I32, &[earlier, mask])));
    }

    /// The place of the element at an offset, in the first iteration of a part in these lanes.
    pub fn address(&self, stream: usize, offset: i64, lane: Type, part: i64) -> Address {
        let (start, stream) = (self.starts[stream], &self.plan.streams[stream]);
        let skipped = part * size(self.plan.width) / size(lane);
        let address = start.at((offset * stream.size() + skipped * stream.byte_stride()) as i32);
        if stream.stride == 0 { address } else { address.indexed(self.done, stream.byte_stride().ilog2() as u8) }
    }

    pub fn load_vector(&mut self, address: Address, from: Type, to: Type, sign: Sign) -> Register {
        let (ty, result) = (self.plan.width, self.ir.register(self.plan.width));
        self.ir.push(match from == to {
            true => Op::Load { ty, is_signed: false, result, address },
            false => Op::LoadWidened { ty, widening: Widening { from, to, sign }, result, address },
        });
        result
    }

    fn load(&mut self, access: Access, element: Element, lane: Type, part: i64) -> Register {
        let stream = &self.plan.streams[access.stream];
        let ty = type_of_element(element);
        let is_signed = matches!(element, Element::Int8 | Element::Int16);
        let (word, position) = stream.word_of(access.offset);
        let address = self.address(access.stream, word, lane, part);
        match stream.stride {
            0 => {
                let scalar = self.ir.register(if ty.is_float() { ty } else { I32 });
                self.ir.push(Op::Load { ty, is_signed, result: scalar, address });
                let spread = self.op(Splat, if ty.is_float() { ty } else { lane }, &[scalar]);
                if (ty, lane) == (F32, F64) { self.op(Extend(Low, Signed), F32, &[spread]) } else { spread }
            }
            1 => self.load_vector(address, ty, lane, if is_signed { Signed } else { Unsigned }),
            _ => {
                let mut field = self.load_vector(address, integer(stream.byte_stride()), lane, Unsigned);
                let unused = 8 * (size(lane) - size(ty)) as u8;
                let above = unused - 8 * (position * size(ty)) as u8;
                if above > 0 {
                    field = self.op(ShiftLeft(Some(above)), lane, &[field]);
                }
                self.op(ShiftRight(if is_signed { Signed } else { Unsigned }, Some(unused)), lane, &[field])
            }
        }
    }

    pub fn store(&mut self, address: Address, vector: Register) {
        self.ir.store(self.plan.width, address, Operand::Register(vector));
    }
}
