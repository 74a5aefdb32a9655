//! What one iteration computes, as expressions with no branches. Equal expressions are one value.

use minijs_machine::Sign::{self, Signed, Unsigned};
use minijs_machine::Vector::{self, *};
use rustc_hash::FxHashMap;

use super::{Access, Linear};
use crate::graph::{Element, NodeId, Range};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ValueId(u32);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// 32 bits, which wrap.
    Int,
    Float,
    /// A condition: all ones or all zeros.
    Mask,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Value {
    Int(i32),
    /// The bits of a double.
    Float(u64),
    Truth(bool),
    /// With its step.
    Linear(Linear, i64),
    /// A double from outside the loop.
    Outside(NodeId),
    /// What a phi that is no counter holds as the iteration starts. The kernel never has it.
    Carried(NodeId),
    Load(Access, Element),
    Unary(Vector, ValueId),
    Binary(Vector, ValueId, ValueId),
    Compare(Vector, ValueId, ValueId),
    Select(ValueId, ValueId, ValueId),
    /// `Math.fround`.
    Single(ValueId),
    ToFloat(Sign, ValueId),
    /// ToInt32, and the least and greatest that it gives. The kernel stops at a number that would wrap.
    ToInt(ValueId, i32, i32),
}

#[derive(Clone)]
pub struct Info {
    pub value: Value,
    pub kind: Kind,
    /// Of an integer.
    pub range: Range,
    /// It is a float that 32 bits hold exactly.
    pub is_single: bool,
    /// It depends on a [`Value::Carried`].
    pub is_recurrent: bool,
    /// Roughly how many operations it takes.
    pub cost: u32,
}

#[derive(Default)]
pub struct Values {
    infos: Vec<Info>,
    ids: FxHashMap<Value, ValueId>,
}

impl std::ops::Index<ValueId> for Values {
    type Output = Info;

    fn index(&self, id: ValueId) -> &Info {
        &self.infos[id.0 as usize]
    }
}

pub fn range_of_element(element: Element) -> Range {
    match element {
        Element::Int8 => Range::new(-128, 127),
        Element::Uint8 => Range::new(0, 255),
        Element::Int16 => Range::new(-32768, 32767),
        Element::Uint16 => Range::new(0, 65535),
        _ => Range::INT32,
    }
}

/// The results of an operation on integers, before they wrap.
pub fn exact_range(op: Vector, left: Range, right: Range) -> Range {
    let low_bits = |most: i64| Range::new(0, (most as u64 + 1).next_power_of_two() as i64 - 1);
    match op {
        Add => left.combine(right, i64::saturating_add),
        Sub => left.combine(right, i64::saturating_sub),
        Mul => left.combine(right, i64::saturating_mul),
        Min(_) => left.combine(right, i64::min),
        Max(_) => left.combine(right, i64::max),
        And if let Some(most) = [left, right].iter().filter(|range| range.min >= 0).map(|range| range.max).min() => {
            Range::new(0, most)
        }
        Or | Xor if left.min >= 0 && right.min >= 0 => low_bits(left.max.max(right.max)),
        _ => Range::INT32,
    }
}

fn unary_range(op: Vector, Range { min, max }: Range) -> Range {
    match op {
        Abs => Range::new(0, max.max(-min)),
        ShiftLeft(Some(count)) => Range::new(min << count, max << count),
        ShiftRight(Unsigned, Some(count)) if min < 0 => Range::new(0, i64::from(u32::MAX >> count)),
        ShiftRight(_, Some(count)) => Range::new(min >> count, max >> count),
        _ => Range::INT32,
    }
}

impl Values {
    pub fn len(&self) -> usize {
        self.infos.len()
    }

    pub fn add(&mut self, value: Value) -> ValueId {
        self.add_within(value, Range::INT32)
    }

    /// For an integer that is known to lie in a range, whatever else happens.
    pub fn add_within(&mut self, value: Value, known: Range) -> ValueId {
        if let Some(&id) = self.ids.get(&value) {
            return id;
        }
        let (kind, range, is_single) = self.describe(&value);
        let operands: &[ValueId] = match value {
            Value::Unary(_, one) | Value::Single(one) | Value::ToFloat(_, one) | Value::ToInt(one, ..) => &[one],
            Value::Binary(_, left, right) | Value::Compare(_, left, right) => &[left, right],
            Value::Select(condition, if_true, if_false) => &[condition, if_true, if_false],
            _ => &[],
        };
        let info = Info {
            kind,
            range: if range.within(Range::INT32) { range.intersect(known) } else { known },
            is_single,
            is_recurrent: matches!(value, Value::Carried(_)) || operands.iter().any(|&id| self[id].is_recurrent),
            cost: operands.iter().fold(operands.len().min(1) as u32, |cost, &id| cost.saturating_add(self[id].cost)),
            value: value.clone(),
        };
        let id = ValueId(self.infos.len() as u32);
        self.infos.push(info);
        self.ids.insert(value, id);
        id
    }

    fn describe(&self, value: &Value) -> (Kind, Range, bool) {
        let int = |range| (Kind::Int, range, false);
        let float = |is_single| (Kind::Float, Range::INT32, is_single);
        match *value {
            Value::Int(constant) => int(Range::exactly(constant.into())),
            Value::Float(bits) => float(f64::from(f64::from_bits(bits) as f32).to_bits() == bits),
            Value::Truth(_) | Value::Compare(..) => (Kind::Mask, Range::INT32, false),
            Value::Linear(..) | Value::Carried(_) => int(Range::INT32),
            Value::Outside(_) | Value::Load(_, Element::Float64) => float(false),
            Value::Load(_, Element::Float32) | Value::Single(_) => float(true),
            Value::Load(_, element) => int(range_of_element(element)),
            Value::ToFloat(sign, integer) => {
                float(self[integer].range.within(Range::new(if sign == Signed { -1 << 24 } else { 0 }, 1 << 24)))
            }
            Value::ToInt(_, min, max) => int(Range::new(min.into(), max.into())),
            Value::Unary(op, operand) => {
                (self[operand].kind, unary_range(op, self[operand].range), self[operand].is_single && op != Sqrt)
            }
            Value::Binary(op, left, right) => {
                let is_single = matches!(op, Min(_) | Max(_)) && self[left].is_single && self[right].is_single;
                (self[left].kind, exact_range(op, self[left].range, self[right].range), is_single)
            }
            Value::Select(_, first, second) => (
                self[first].kind,
                self[first].range.union(self[second].range),
                self[first].is_single && self[second].is_single,
            ),
        }
    }

    pub fn int(&mut self, constant: i32) -> ValueId {
        self.add(Value::Int(constant))
    }

    pub fn float(&mut self, constant: f64) -> ValueId {
        self.add(Value::Float(constant.to_bits()))
    }

    pub fn truth(&mut self, holds: bool) -> ValueId {
        self.add(Value::Truth(holds))
    }

    pub fn unary(&mut self, op: Vector, operand: ValueId) -> ValueId {
        self.add(Value::Unary(op, operand))
    }

    pub fn binary(&mut self, op: Vector, left: ValueId, right: ValueId) -> ValueId {
        let (first, second) = (self[left].range, self[right].range);
        match (op, self[left].kind) {
            (Min(_), Kind::Int) if first.max <= second.min => left,
            (Min(_), Kind::Int) if second.max <= first.min => right,
            (Max(_), Kind::Int) if first.min >= second.max => left,
            (Max(_), Kind::Int) if second.min >= first.max => right,
            _ => self.add(Value::Binary(op, left, right)),
        }
    }

    pub fn less(&mut self, left: ValueId, right: ValueId) -> ValueId {
        match self[left].kind {
            Kind::Int if self[left].range.min >= self[right].range.max => self.truth(false),
            _ => self.add(Value::Compare(Less(Signed), left, right)),
        }
    }

    pub fn equal(&mut self, left: ValueId, right: ValueId) -> ValueId {
        self.add(Value::Compare(Equal, left, right))
    }

    pub fn is_negative(&mut self, integer: ValueId) -> ValueId {
        let zero = self.int(0);
        self.less(integer, zero)
    }

    pub fn not(&mut self, condition: ValueId) -> ValueId {
        match self[condition].value {
            Value::Truth(holds) => self.truth(!holds),
            Value::Unary(Not, opposite) => opposite,
            _ => self.unary(Not, condition),
        }
    }

    fn are_opposite(&self, first: ValueId, second: ValueId) -> bool {
        self[first].value == Value::Unary(Not, second) || self[second].value == Value::Unary(Not, first)
    }

    pub fn both(&mut self, first: ValueId, second: ValueId) -> ValueId {
        match (&self[first].value, &self[second].value) {
            (Value::Truth(true), _) | (_, Value::Truth(false)) => second,
            (_, Value::Truth(true)) | (Value::Truth(false), _) => first,
            _ if first == second => first,
            _ if self.are_opposite(first, second) => self.truth(false),
            _ => self.binary(And, first, second),
        }
    }

    pub fn either(&mut self, first: ValueId, second: ValueId) -> ValueId {
        match (&self[first].value, &self[second].value) {
            (Value::Truth(false), _) | (_, Value::Truth(true)) => second,
            (_, Value::Truth(false)) | (Value::Truth(true), _) => first,
            _ if self.are_opposite(first, second) => self.truth(true),
            _ => self.binary(Or, first, second),
        }
    }

    pub fn select(&mut self, condition: ValueId, if_true: ValueId, if_false: ValueId) -> ValueId {
        match self[condition].value {
            _ if if_true == if_false => if_true,
            Value::Truth(holds) => {
                if holds {
                    if_true
                } else {
                    if_false
                }
            }
            Value::Unary(Not, opposite) => self.select(opposite, if_false, if_true),
            _ if self[if_true].kind == Kind::Mask => {
                let opposite = self.not(condition);
                let first = if if_true == condition { condition } else { self.both(condition, if_true) };
                let second = self.both(opposite, if_false);
                self.either(first, second)
            }
            Value::Compare(Less(Signed) | LessEqual(Signed), low, high) if self[low].kind == Kind::Int => {
                let zero = self.int(0);
                match (if_true, if_false) {
                    pair if pair == (low, high) => self.binary(Min(Signed), low, high),
                    pair if pair == (high, low) => self.binary(Max(Signed), low, high),
                    _ if (if_false, high) == (low, zero) && self[if_true].value == Value::Binary(Sub, zero, low) => {
                        self.unary(Abs, low)
                    }
                    _ => self.add(Value::Select(condition, if_true, if_false)),
                }
            }
            _ => self.add(Value::Select(condition, if_true, if_false)),
        }
    }

    pub fn single(&mut self, value: ValueId) -> ValueId {
        if self[value].is_single { value } else { self.add(Value::Single(value)) }
    }

    pub fn float_of(&mut self, sign: Sign, integer: ValueId) -> ValueId {
        self.add(Value::ToFloat(if self[integer].range.min >= 0 { Signed } else { sign }, integer))
    }

    pub fn int_of(&mut self, float: ValueId, range: Range) -> ValueId {
        match self[float].value {
            Value::ToFloat(_, integer) => integer,
            _ => self.add(Value::ToInt(float, range.min as i32, range.max as i32)),
        }
    }

    /// What an element holds after the value has been stored in it.
    pub fn as_stored(&mut self, element: Element, value: ValueId) -> ValueId {
        let range = range_of_element(element);
        match element {
            Element::Float32 => self.single(value),
            _ if self[value].kind == Kind::Float || self[value].range.within(range) => value,
            _ if range.min == 0 => {
                let mask = self.int(range.max as i32);
                self.binary(And, value, mask)
            }
            _ => {
                let unused_bits = Some(if element == Element::Int8 { 24 } else { 16 });
                let raised = self.unary(ShiftLeft(unused_bits), value);
                self.unary(ShiftRight(Signed, unused_bits), raised)
            }
        }
    }
}
