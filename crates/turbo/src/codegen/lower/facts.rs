//! What is known of a value at the current point, beyond its type: the tests that it has passed on the way here.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Lowering;
use crate::graph::{BlockId, Cfg, Class, Element, Graph, NodeId, NodeMap, Operator, Range, Rep, Types};

/// How many tests of one value are remembered.
const MAX_FACTS: usize = 8;

pub struct Facts {
    /// From some point in a block on, and wherever that dominates, a value has only these types.
    types: FxHashMap<NodeId, SmallVec<[(BlockId, Types); 2]>>,
    /// The doubles that may be NaNs with payloads, which must not be boxed as they are.
    impure: NodeMap<bool>,
}

impl Facts {
    /// Loads of floats are far more common than boxing, so NaNs are made canonical only there.
    pub fn new(graph: &Graph, cfg: &Cfg) -> Self {
        let is_source =
            |node| matches!(graph.operator(node), Operator::LoadElement(Element::Float32 | Element::Float64));
        let mut impure = NodeMap::new(graph, false);
        if cfg.live.iter().copied().any(is_source) {
            for &node in cfg.live.iter().filter(|&&node| graph.rep(node) == Rep::Float64) {
                let is_phi = matches!(graph.operator(node), Operator::Phi(_));
                impure[node] = is_source(node) || is_phi || graph.inputs(node).any(|input| impure[input]);
            }
        }
        Self { types: FxHashMap::default(), impure }
    }
}

impl Lowering<'_> {
    /// The types that a value can have here. If its only numbers are `INT32`, they are boxed as int32s.
    pub(super) fn types(&self, node: NodeId) -> Types {
        let facts = self.facts.types.get(&node).into_iter().flatten();
        let hold_here = facts.filter(|fact| self.cfg.dominates(fact.0, self.block));
        hold_here.fold(self.graph.ty(node).types, |types, fact| types & fact.1)
    }

    pub(super) fn is(&self, node: NodeId, types: Types) -> bool {
        types.contains(self.types(node))
    }

    /// Whether a value is a cell or else the hole, which is checked for before any test of a cell.
    pub(super) fn is_known_cell(&self, node: NodeId) -> bool {
        self.is(node, Types::CELL | Types::HOLE)
    }

    pub(super) fn learn(&mut self, node: NodeId, types: Types) {
        if !self.is(node, types) {
            let facts = self.facts.types.entry(node).or_default();
            if facts.len() == MAX_FACTS {
                facts.remove(MAX_FACTS / 2);
            }
            facts.push((self.block, types));
        }
    }

    pub(super) fn learn_class(&mut self, node: NodeId, class: Class, is_member: bool) {
        let (wholly_in, reaching_in) = class.types();
        let types = match (class, is_member) {
            (Class::BoxedInt32, true) => Types::INT32,
            (_, true) => reaching_in,
            (_, false) => !wholly_in,
        };
        self.learn(node, types);
    }

    pub(super) fn learn_outcome(&mut self, condition: NodeId, outcome: bool) {
        match self.graph.operator(condition) {
            Operator::Not => self.learn_outcome(self.graph.input(condition, 0), !outcome),
            Operator::Is(class) => self.learn_class(self.graph.input(condition, 0), class, outcome),
            Operator::ToBoolean if outcome => self.learn(self.graph.input(condition, 0), !Types::NULLISH),
            _ => {}
        }
    }

    pub(super) fn learn_from_branch(&mut self) {
        let head = self.cfg[self.block].head;
        if let way @ (Operator::IfTrue | Operator::IfFalse) = self.graph.operator(head) {
            self.learn_outcome(self.graph.input(self.graph.control(head), 0), way == Operator::IfTrue);
        }
    }

    /// The values that the 32 bits of an Int32 can have, read with a sign.
    pub(super) fn range(&self, node: NodeId) -> Range {
        let ty = self.graph.ty(node);
        if ty.types == Types::INT32 && ty.range.within(Range::INT32) { ty.range } else { Range::INT32 }
    }

    pub(super) fn may_be_impure(&self, node: NodeId) -> bool {
        self.facts.impure[node] && self.graph.ty(node).may_be(Types::EXTREME)
    }
}
