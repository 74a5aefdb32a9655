//! The machine IR of a kernel.
//!
//! Its argument is the address of its [inputs](Plan::inputs). It works out how many iterations it may do, does them in
//! groups, and writes the phis back. It gives 1 if it should be called again, once interrupts have been served.

use minijs_machine::Sign::{Signed, Unsigned};
use minijs_machine::Type::{F32, F64, I8, I32, I64};
use minijs_machine::{
    Address, Binary, BlockId, Builder, Condition, Function, Op, Operand, Register, Type, Unary, Vector,
};
use minijs_object::{Kind, layout};
use rustc_hash::FxHashMap;

use super::lanes::{Group, Steady, integer, sign_in};
use super::reductions::identity;
use super::values::{Value, ValueId};
use super::{Linear, Plan, Reduction, Term, type_of_element};
use crate::graph::{Graph, NodeId, Operator};

/// The most iterations between two polls for interrupts.
const MAX_ITERATIONS: i64 = 1 << 16;

const GROUP: BlockId = BlockId(1);
const STORES: BlockId = BlockId(2);
const BACK_EDGE: BlockId = BlockId(3);
const FINISHED: BlockId = BlockId(4);
const STOPPED: BlockId = BlockId(5);

/// A stretch of the frame through which lanes pass one by one.
const LANES_IN_FRAME: Address = Register::FRAME.at(0);

fn binary(ir: &mut Builder, op: Binary, left: Operand, right: impl Into<Operand>) -> Operand {
    match (op, left, right.into()) {
        (Binary::Add, Operand::Constant(left), Operand::Constant(right)) => Operand::Constant(left + right),
        (Binary::Sub, Operand::Constant(left), Operand::Constant(right)) => Operand::Constant(left - right),
        (Binary::Mul, Operand::Constant(left), Operand::Constant(right)) => Operand::Constant(left * right),
        (Binary::Add, Operand::Constant(0), same) | (Binary::Mul, same, Operand::Constant(1)) => same,
        (Binary::Add | Binary::Sub | Binary::ShiftRightSigned, same, Operand::Constant(0)) => same,
        (_, left, right) => {
            let result = ir.register(I64);
            ir.binary(op, I64, result, left, right);
            result.into()
        }
    }
}

fn select(ir: &mut Builder, ty: Type, condition: Condition, if_true: Operand, if_false: Operand) -> Operand {
    if let Some(answer) = condition.answer() {
        return if answer { if_true } else { if_false };
    }
    let (if_false, result) = (ir.in_register(ty, if_false), ir.register(ty));
    ir.push(Op::Select { ty, result, condition, if_true, if_false });
    result.into()
}

fn load(ir: &mut Builder, ty: Type, is_signed: bool, address: Address) -> Register {
    let result = ir.register(if ty.size() < 4 { I32 } else { ty });
    ir.push(Op::Load { ty, is_signed, result, address });
    result
}

/// The `I64` that a sum is, given those of its terms.
pub fn evaluate(ir: &mut Builder, linear: &Linear, mut term: impl FnMut(&mut Builder, Term) -> Operand) -> Operand {
    let sum = linear.terms.iter().fold(Operand::Constant(0), |sum, &(name, factor)| {
        let value = term(ir, name);
        let multiple = binary(ir, Binary::Mul, value, Operand::Constant(factor.abs()));
        binary(ir, if factor < 0 { Binary::Sub } else { Binary::Add }, sum, multiple)
    });
    binary(ir, Binary::Add, sum, Operand::Constant(linear.constant))
}

struct Kernel<'a> {
    graph: &'a Graph,
    plan: &'a Plan,
    ir: Builder,
    inputs: Register,
    terms: FxHashMap<Term, Operand>,
}

pub fn kernel(graph: &Graph, plan: &Plan) -> Function {
    // The first time only finds what the groups need to have been made before them.
    let (_, needed) = Kernel::build(graph, plan, &[]);
    let (mut function, _) = Kernel::build(graph, plan, &needed);
    minijs_machine::prune(&mut function);
    function
}

impl Kernel<'_> {
    fn build(graph: &Graph, plan: &Plan, needed: &[Steady]) -> (Function, Vec<Steady>) {
        let mut ir = Builder::default();
        ir.reserve_frame(plan.width.size());
        let inputs = ir.register(I64);
        ir.push(Op::Parameter { result: inputs, index: 0 });
        let mut kernel = Kernel { graph, plan, ir, inputs, terms: FxHashMap::default() };
        let starts: Vec<Register> = (0..plan.streams.len()).map(|stream| kernel.start_of(stream)).collect();
        let count = kernel.iteration_count(&starts);
        let mut steady = needed.iter().map(|&key| (key, kernel.make_steady(key))).collect();
        kernel.groups(count, &starts, &mut steady);
        (kernel.ir.finish(), steady.into_iter().map(|(key, _)| key).collect())
    }

    fn slot(&self, node: NodeId) -> Address {
        self.inputs.at(8 * self.plan.inputs.iter().position(|&input| input == node).expect("it is an input") as i32)
    }

    fn word(&mut self, node: NodeId) -> Register {
        match self.graph.operator(node) {
            Operator::WordConstant(bits) | Operator::Constant(bits) => self.ir.constant(I64, bits as i64),
            _ => {
                let slot = self.slot(node);
                load(&mut self.ir, I64, false, slot)
            }
        }
    }

    fn term(&mut self, term: Term) -> Operand {
        match term {
            Term::Node(node) => {
                let (slot, result) = (self.slot(node), self.ir.register(I64));
                self.ir.unary(Unary::SignExtend, I32, result, slot);
                result.into()
            }
            Term::Length(array) => {
                let array = self.word(array);
                let is_other = !Condition::equal(I8, array.at(layout::HEADER_KIND), Kind::TypedArray as i32);
                self.ir.push(Op::ReturnIf { condition: is_other, value: 0.into() });
                load(&mut self.ir, I64, false, array.at(layout::TYPED_ARRAY_LENGTH)).into()
            }
        }
    }

    /// Only in the first block, which dominates all others.
    fn first_value(&mut self, linear: &Linear) -> Operand {
        for &(term, _) in &linear.terms {
            if !self.terms.contains_key(&term) {
                let value = self.term(term);
                self.terms.insert(term, value);
            }
        }
        evaluate(&mut self.ir, linear, |_, term| self.terms[&term])
    }

    fn start_of(&mut self, stream: usize) -> Register {
        let stream = &self.plan.streams[stream];
        let (base, index) = (self.word(stream.base), self.first_value(&stream.index));
        let (index, result) = (self.ir.in_register(I64, index), self.ir.register(I64));
        self.ir.push(Op::AddressOf {
            ty: I64,
            result,
            address: base.at(0).indexed(index, stream.size().ilog2() as u8),
        });
        result
    }

    fn give_up_if(&mut self, condition: Condition) {
        self.ir.push(Op::ReturnIf { condition, value: 0.into() });
    }

    /// A positive multiple of the lanes. If there is none, the kernel returns.
    fn iteration_count(&mut self, starts: &[Register]) -> Register {
        let plan = self.plan;
        let mut last = Operand::Constant(MAX_ITERATIONS - 1);
        for bound in &plan.bounds {
            let room = self.first_value(&bound.room);
            if bound.fall == 0 {
                self.give_up_if(Condition::less(I64, room, 0));
                continue;
            }
            // Dividing by too much does no harm.
            let own = binary(
                &mut self.ir,
                Binary::ShiftRightSigned,
                room,
                (bound.fall as u64).next_power_of_two().ilog2() as i32,
            );
            last = select(&mut self.ir, I64, Condition::less(I64, own, last), own, last);
        }
        let count = binary(&mut self.ir, Binary::Add, last, 1);
        self.give_up_if(Condition::less(I64, count, Operand::Constant(plan.lanes)));
        let count = binary(&mut self.ir, Binary::And, count, Operand::Constant(-plan.lanes));
        for overlap in &plan.overlaps {
            let ir = &mut self.ir;
            let [first, second] = overlap.streams;
            let [mut low, mut high] = overlap.forbidden.map(Operand::Constant);
            if overlap.widens {
                let [ahead, behind] = [first, second]
                    .map(|stream| binary(ir, Binary::Mul, count, plan.streams[stream].byte_stride() as i32));
                (low, high) = (binary(ir, Binary::Sub, low, behind), binary(ir, Binary::Add, high, ahead));
            }
            let distance = binary(ir, Binary::Sub, starts[second].into(), starts[first]);
            let least = binary(ir, Binary::Add, low, 1);
            let (past_least, width) = (binary(ir, Binary::Sub, distance, least), binary(ir, Binary::Sub, high, least));
            self.give_up_if(Condition::below(I64, past_least, width));
        }
        self.ir.in_register(I64, count)
    }

    fn repeat(&mut self, lane: Type, bits: u64) -> Register {
        let one_in_each_lane = u128::MAX / ((1 << (8 * lane.size())) - 1);
        self.ir
            .vector_constant(self.plan.width, one_in_each_lane * u128::from(bits & u64::MAX >> (64 - 8 * lane.size())))
    }

    fn make_steady(&mut self, key: Steady) -> Register {
        let width = self.plan.width;
        let (lane, value) = match key {
            Steady::Bits(lane, bits) => return self.repeat(lane, bits),
            Steady::Value(lane, value) => (lane, value),
        };
        match self.plan.values[value].value {
            Value::Linear(ref linear, step) => {
                let first = self.first_value(linear);
                let first = self.ir.in_register(I64, first);
                let spread = self.ir.vector(Vector::Splat, width, lane, &[first]);
                if step == 0 {
                    return spread;
                }
                for index in 0..width.size() as i32 / 4 {
                    self.ir.store(I32, Register::FRAME.at(4 * index), index.wrapping_mul(step as i32));
                }
                let steps = load(&mut self.ir, width, false, LANES_IN_FRAME);
                self.ir.vector(Vector::Add, width, I32, &[spread, steps])
            }
            Value::Outside(node) => {
                let slot = self.slot(node);
                let mut scalar = load(&mut self.ir, F64, false, slot);
                if lane == F32 {
                    let double = std::mem::replace(&mut scalar, self.ir.register(F32));
                    self.ir.unary(Unary::Narrow, F64, scalar, double);
                }
                self.ir.vector(Vector::Splat, width, lane, &[scalar])
            }
            _ => unreachable!("no other value is the same in every group"),
        }
    }

    fn groups(&mut self, count: Register, starts: &[Register], steady: &mut Vec<(Steady, Register)>) {
        let plan = self.plan;
        let test_room = self.first_value(&plan.test.room);
        let mut first = vec![self.ir.constant(I64, 0)];
        for reduction in &plan.reductions {
            let (lane, bits) = plan.accumulator(reduction);
            first.push(self.repeat(lane, bits as u64));
        }
        self.ir.go_to(GROUP, first);

        let before = self.block_parameters();
        let ir = &mut self.ir;
        let mut group =
            Group { plan, ir, done: before[0], starts, steady, failures: None, parts: FxHashMap::default() };
        let stores = group.values_to_store();
        let mut after: Vec<Register> = plan
            .reductions
            .iter()
            .zip(&before[1..])
            .map(|(reduction, &so_far)| group.gather(reduction, so_far))
            .collect();
        let fails = group.any_failure();
        match fails {
            Some(condition) => {
                group.ir.push(Op::Branch { condition, if_true: STOPPED, if_false: STORES });
                group.ir.end_block([STOPPED, STORES]);
            }
            None => group.ir.go_to(STORES, Vec::new()),
        }

        stores.into_iter().for_each(|store| group.store_part(store));
        let ir = &mut self.ir;
        let done = ir.register(I64);
        ir.binary(Binary::Add, I64, done, before[0], Operand::Constant(plan.lanes));
        after.insert(0, done);
        ir.push(Op::Branch { condition: Condition::less(I64, done, count), if_true: BACK_EDGE, if_false: FINISHED });
        ir.end_block([BACK_EDGE, FINISHED]);
        ir.go_to(GROUP, after.clone());

        let end = if fails.is_some() { BlockId(STOPPED.0 + 1) } else { STOPPED };
        ir.go_to(end, after);
        if fails.is_some() {
            ir.go_to(end, before);
        }
        self.finish(count, test_room);
    }

    /// How many iterations have been done, and then what each reduction has gathered.
    fn block_parameters(&mut self) -> Vec<Register> {
        let types = std::iter::once(I64).chain(self.plan.reductions.iter().map(|_| self.plan.width));
        types.map(|ty| self.ir.block_parameter(ty)).collect()
    }

    fn finish(&mut self, count: Register, test_room: Operand) {
        let plan = self.plan;
        let last = self.block_parameters();
        let done = Operand::from(last[0]);
        for &(phi, step) in &plan.counters {
            let slot = self.slot(phi);
            let moved = binary(&mut self.ir, Binary::Mul, done, Operand::Constant(step));
            let first = load(&mut self.ir, I32, false, slot);
            let next = binary(&mut self.ir, Binary::Add, first.into(), moved);
            self.ir.store(I32, slot, next);
        }
        for (reduction, &gathered) in plan.reductions.iter().zip(&last[1..]) {
            self.write_reduction(reduction, gathered, done);
        }
        self.give_up_if(Condition::less(I64, done, count));
        let used = binary(&mut self.ir, Binary::Mul, done, Operand::Constant(plan.test.fall));
        let left = binary(&mut self.ir, Binary::Sub, test_room, used);
        self.give_up_if(Condition::less(I64, left, Operand::Constant(super::MIN_ITERATIONS * plan.test.fall)));
        self.ir.push(Op::Return(1.into()));
        self.ir.end_block([]);
    }

    fn write_reduction(&mut self, reduction: &Reduction, gathered: Register, done: Operand) {
        let (lane, _) = self.plan.accumulator(reduction);
        let is_signed = sign_in(lane, self.plan.values[reduction.contribution].range) == Some(Signed);
        let (slot, width, ir) = (self.slot(reduction.phi), self.plan.width, &mut self.ir);
        ir.store(width, LANES_IN_FRAME, gathered);
        let first = Operand::from(load(ir, I32, false, slot));
        let total = (0..width.size() as i32).step_by(lane.size()).fold(first, |total, offset| {
            let own = load(ir, lane, is_signed && lane != I32, Register::FRAME.at(offset)).into();
            match reduction.op {
                Vector::Min(_) => select(ir, I32, Condition::less(I32, own, total), own, total),
                Vector::Max(_) => select(ir, I32, Condition::less(I32, total, own), own, total),
                Vector::And => binary(ir, Binary::And, total, own),
                Vector::Or => binary(ir, Binary::Or, total, own),
                Vector::Xor => binary(ir, Binary::Xor, total, own),
                _ => binary(ir, Binary::Add, total, own),
            }
        });
        // Narrow lanes start with a value that is neutral only among contributions.
        let total = select(ir, I32, Condition::equal(I64, done, 0), first, total);
        ir.store(I32, slot, total);
    }
}

impl Plan {
    /// The lanes in which a reduction is gathered, and what they start with.
    fn accumulator(&self, reduction: &Reduction) -> (Type, i64) {
        let range = self.values[reduction.contribution].range;
        match reduction.op {
            Vector::Min(_) => (self.lane_for(range), range.max),
            Vector::Max(_) => (self.lane_for(range), range.min),
            op => (I32, identity(op).into()),
        }
    }
}

/// One vector to store.
struct Part {
    address: Address,
    vector: Register,
    /// The bits of each word that stay as they are in memory.
    kept: Option<Register>,
}

impl Group<'_> {
    fn values_to_store(&mut self) -> Vec<Part> {
        let plan = self.plan;
        let word_of = |access: &super::Access| (access.stream, plan.streams[access.stream].word_of(access.offset).0);
        let mut parts = Vec::new();
        for (position, (access, value)) in plan.stores.iter().enumerate() {
            let stream = &plan.streams[access.stream];
            let lane = if stream.stride == 1 { type_of_element(stream.element) } else { integer(stream.byte_stride()) };
            // The elements of a word are stored together, in the turn of the last.
            let in_word = |(other, _): &&(super::Access, ValueId)| word_of(other) == word_of(access);
            if plan.stores[position + 1..].iter().any(|store| in_word(&store)) {
                continue;
            }
            for part in 0..plan.part_count(lane) {
                let address = self.address(access.stream, word_of(access).1, lane, part);
                let (vector, kept) = match stream.stride {
                    1 => (self.part(*value, lane, part), None),
                    _ => self.words(plan.stores.iter().filter(in_word), lane, part),
                };
                parts.push(Part { address, vector, kept });
            }
        }
        parts
    }

    /// Puts elements in their places in words, and gives the mask of the bits that none has.
    fn words<'a>(
        &mut self,
        stores: impl Iterator<Item = &'a (super::Access, ValueId)>,
        lane: Type,
        part: i64,
    ) -> (Register, Option<Register>) {
        let mut kept: i64 = (1 << (8 * lane.size())) - 1;
        let mut words = None;
        for &(access, value) in stores {
            let stream = &self.plan.streams[access.stream];
            let bits = 8 * stream.size();
            let (shift, mask) = (bits * stream.word_of(access.offset).1, (1 << bits) - 1);
            let mut field = self.part(value, lane, part);
            if !self.plan.values[value].range.within(crate::graph::Range::new(0, mask)) {
                let mask = self.constant(lane, mask);
                field = self.op(Vector::And, lane, &[field, mask]);
            }
            if shift > 0 {
                field = self.op(Vector::ShiftLeft(Some(shift as u8)), lane, &[field]);
            }
            words = Some(words.map_or(field, |words| self.op(Vector::Or, lane, &[words, field])));
            kept &= !(mask << shift);
        }
        (words.expect("a word is stored for some element's sake"), (kept != 0).then(|| self.constant(lane, kept)))
    }

    fn store_part(&mut self, Part { address, mut vector, kept }: Part) {
        if let Some(kept) = kept {
            let old = self.load_vector(address, I8, I8, Unsigned);
            let old = self.op(Vector::And, I8, &[old, kept]);
            vector = self.op(Vector::Or, I8, &[vector, old]);
        }
        self.store(address, vector);
    }

    fn gather(&mut self, reduction: &Reduction, so_far: Register) -> Register {
        let plan = self.plan;
        let range = plan.values[reduction.contribution].range;
        let (wide, _) = plan.accumulator(reduction);
        // Neighbours may be added in any order, so a sum widens its lanes by adding them.
        let narrow = if reduction.op == Vector::Add { plan.lane_for(range) } else { wide };
        let sign = sign_in(narrow, range).unwrap_or(Signed);
        let op = match reduction.op {
            Vector::Min(_) => Vector::Min(sign),
            Vector::Max(_) => Vector::Max(sign),
            op => op,
        };
        (0..plan.part_count(narrow)).fold(so_far, |so_far, part| {
            let (mut vector, mut lane) = (self.part(reduction.contribution, narrow, part), narrow);
            while lane != wide {
                vector = self.op(Vector::AddPairs(if lane == narrow { sign } else { Signed }), lane, &[vector]);
                lane = integer(2 * lane.size() as i64);
            }
            self.op(op, wide, &[so_far, vector])
        })
    }

    fn any_failure(&mut self) -> Option<Condition> {
        for &guard in &self.plan.guards {
            let lane = self.plan.own_lane(guard, self.plan.narrowest_lane());
            for part in 0..self.plan.part_count(lane) {
                let mask = self.part(guard, lane, part);
                self.fail_if(mask);
            }
        }
        let failures = self.failures?;
        Some(!Condition::equal(I32, self.op(Vector::AnyTrue, I32, &[failures]), 0))
    }
}
