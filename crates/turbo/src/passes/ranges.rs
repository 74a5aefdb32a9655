//! Removes overflow and bounds checks by what the branches and checks before them have shown about their operands.
//!
//! It runs on the schedule, since what it finds holds only where a node is placed.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::scheduler::remove_unused;
use crate::graph::{BlockId, Cfg, Graph, NodeId, Operator, Range, Relation, Rep, Type};
use crate::reducers::cheaper_int32;
use crate::typer::int32_result;

/// How many earlier bounds of one value are looked at, which keeps the pass linear.
const LOOK_BACK: usize = 12;

/// In the blocks that `block` dominates, a value is at most (or at least) `other + offset`.
#[derive(Clone, Copy)]
struct Bound {
    block: BlockId,
    is_upper: bool,
    other: NodeId,
    offset: i64,
}

struct Ranges<'a> {
    graph: &'a mut Graph,
    cfg: &'a Cfg,
    block: BlockId,
    bounds: FxHashMap<NodeId, SmallVec<[Bound; 2]>>,
    /// The values that are known to be another plus a constant, without wrapping.
    sums: FxHashMap<NodeId, (NodeId, i64)>,
}

pub fn remove_checks_by_range(graph: &mut Graph, cfg: &mut Cfg) {
    let mut ranges =
        Ranges { graph, cfg, block: BlockId::ENTRY, bounds: FxHashMap::default(), sums: FxHashMap::default() };
    for id in cfg.ids() {
        ranges.enter(id);
        cfg[id].nodes.iter().for_each(|&node| ranges.visit(node));
    }
    for block in &mut cfg.blocks {
        block.nodes.retain(|&node| !graph.is_replaced(node));
    }
    remove_unused(graph, cfg);
}

impl Ranges<'_> {
    fn enter(&mut self, id: BlockId) {
        self.block = id;
        let head = self.cfg[id].head;
        if let arm @ (Operator::IfTrue | Operator::IfFalse) = self.graph.operator(head) {
            self.learn_condition(self.graph.input(self.graph.control(head), 0), arm == Operator::IfTrue);
        }
        self.cfg[id].phis.iter().for_each(|&phi| self.learn_induction(phi));
    }

    /// A counter that only moves one way, and never wraps, stays on that side of where it began.
    fn learn_induction(&mut self, phi: NodeId) {
        if !self.graph.has_back_edge(phi) {
            return;
        }
        let [start, next] = self.graph.operands(phi);
        let [counter, step] = self.graph.padded_inputs(next);
        let rises = match self.graph.operator(next) {
            Operator::CheckedInt32Add => true,
            Operator::CheckedInt32Sub => false,
            _ => return,
        };
        if counter == phi && self.graph.ty(step).range.within(Range::NATURAL) {
            let (lower, upper) = if rises { (start, phi) } else { (phi, start) };
            self.learn_order(lower, upper, 0);
        }
    }

    fn learn_condition(&mut self, condition: NodeId, outcome: bool) {
        let [left, right] = self.graph.padded_inputs(condition);
        match (self.graph.operator(condition), outcome) {
            (Operator::Not, _) => self.learn_condition(left, !outcome),
            (Operator::Int32Compare(Relation::Less), true) => self.learn_order(left, right, 1),
            (Operator::Int32Compare(Relation::Less), false) => self.learn_order(right, left, 0),
            (Operator::Int32Compare(Relation::LessEqual), true) => self.learn_order(left, right, 0),
            (Operator::Int32Compare(Relation::LessEqual), false) => self.learn_order(right, left, 1),
            (Operator::Uint32Compare(Relation::Less), true) => self.learn_in_bounds(left, right),
            _ => {}
        }
    }

    /// `lower + gap <= upper`.
    fn learn_order(&mut self, lower: NodeId, upper: NodeId, gap: i64) {
        for (value, is_upper, other, offset) in [(lower, true, upper, -gap), (upper, false, lower, gap)] {
            if !self.graph.operator(value).is_constant() {
                self.bounds.entry(value).or_default().push(Bound { block: self.block, is_upper, other, offset });
            }
        }
    }

    fn learn_in_bounds(&mut self, index: NodeId, length: NodeId) {
        if self.range(length).min >= 0 {
            let zero = self.graph.leaf(Operator::Int32Constant(0));
            self.learn_order(zero, index, 0);
            self.learn_order(index, length, 1);
        }
    }

    fn bounds_of(&self, value: NodeId) -> impl Iterator<Item = Bound> + '_ {
        let bounds = self.bounds.get(&value).into_iter().flatten().rev().take(LOOK_BACK);
        bounds.filter(|bound| self.cfg.dominates(bound.block, self.block)).copied()
    }

    fn typed_range(&self, value: NodeId) -> Range {
        Some(self.graph.ty(value).range.intersect(Range::INT32))
            .filter(|range| !range.is_empty())
            .unwrap_or(Range::INT32)
    }

    fn range(&self, value: NodeId) -> Range {
        self.bounds_of(value).fold(self.typed_range(value), |range, bound| {
            let other = self.typed_range(bound.other);
            range.intersect(match bound.is_upper {
                true => Range::new(Range::INT32.min, other.max + bound.offset),
                false => Range::new(other.min + bound.offset, Range::INT32.max),
            })
        })
    }

    /// Whether `value + offset < limit`.
    fn is_below(&self, value: NodeId, offset: i64, limit: NodeId, depth: u32) -> bool {
        if (value == limit && offset < 0) || self.range(value).max + offset < self.range(limit).min {
            return true;
        }
        let uppers = self.bounds_of(value).filter(|bound| bound.is_upper).map(|bound| (bound.other, bound.offset));
        let mut routes = self.sums.get(&value).copied().into_iter().chain(uppers.take(3));
        depth > 0 && routes.any(|(other, step)| self.is_below(other, offset + step, limit, depth - 1))
    }

    fn visit(&mut self, node: NodeId) {
        let operator = self.graph.operator(node);
        let [left, right] = self.graph.padded_inputs(node);
        match operator {
            Operator::Check(_, wanted) => self.learn_condition(left, wanted),
            Operator::CheckBounds if self.range(left).min >= 0 && self.is_below(left, 0, right, 3) => {
                self.graph.bypass(node, NodeId::NONE);
            }
            Operator::CheckBounds => self.learn_in_bounds(left, right),
            Operator::CheckedUint32ToInt32 => {}
            _ if operator.input(0) == Rep::Int32 && operator.output() == Rep::Int32 && right.is_some() => {
                self.visit_arithmetic(node, left, right);
            }
            _ => {}
        }
    }

    fn visit_arithmetic(&mut self, node: NodeId, left: NodeId, right: NodeId) {
        let operator = self.graph.operator(node);
        let (left_range, right_range) = (self.range(left), self.range(right));
        if matches!(operator, Operator::Phi(_) | Operator::CallHelper(_))
            || left_range.is_empty()
            || right_range.is_empty()
        {
            return;
        }
        let range = int32_result(operator, left_range, right_range).intersect(self.typed_range(node));
        self.graph.set_type(node, Type::integers(range));
        if let Some(constant) = self.graph.as_int32(right).map(i64::from) {
            let cannot_wrap = left_range.combine(right_range, i64::saturating_add).within(Range::INT32);
            self.sums.extend(match operator {
                Operator::CheckedInt32Add => Some((node, (left, constant))),
                Operator::CheckedInt32Sub => Some((node, (left, -constant))),
                Operator::Int32Add if cannot_wrap => Some((node, (left, constant))),
                _ => None,
            });
        }
        if let Some(cheaper) = cheaper_int32(operator, left_range, right_range) {
            self.graph.set_operator(node, cheaper);
            if cheaper.is_pure() {
                self.graph.set_state(node, NodeId::NONE);
            }
        }
    }
}
