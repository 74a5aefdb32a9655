//! Whether the load of an element, such as the row in `table[i][j]`, may move to before a loop.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::effects::clobbers;
use crate::fields;
use crate::graph::{AliasClass, AliasSet, BlockId, Cfg, Element, Graph, NodeId, Operator, Types};

/// For an index and a store of elements, the blocks that check the one against the length of the other.
pub(super) type BoundsChecks = FxHashMap<(NodeId, NodeId), SmallVec<[BlockId; 2]>>;

pub(super) fn bounds_checks(graph: &Graph, cfg: &Cfg) -> BoundsChecks {
    let mut checks = BoundsChecks::default();
    for id in cfg.ids() {
        for node in cfg[id].body().filter(|&node| graph.operator(node) == Operator::CheckBounds) {
            note_bounds_check(graph, node, id, &mut checks);
        }
    }
    checks
}

pub(super) fn note_bounds_check(graph: &Graph, check: NodeId, block: BlockId, checks: &mut BoundsChecks) {
    let [index, length] = graph.operands(check);
    if graph.operator(length) == Operator::LoadField(fields::LENGTH) {
        checks.entry((index, graph.input(length, 0))).or_default().push(block);
    }
}

/// What one loop does with dense elements.
pub(super) struct Elements {
    header: BlockId,
    /// It writes only to arrays that hold nothing but numbers.
    writes_only_numbers: bool,
    /// The values that every turn takes for arrays.
    rows: FxHashSet<NodeId>,
    /// The indices with a test that stays in the loop.
    tested: FxHashSet<NodeId>,
}

impl Elements {
    pub fn new(graph: &Graph, cfg: &Cfg, header: BlockId) -> Self {
        let mut elements =
            Self { header, writes_only_numbers: true, rows: FxHashSet::default(), tested: FxHashSet::default() };
        for id in cfg.loop_body(header) {
            let always_runs = cfg.dominates(id, cfg[header].predecessors[1]);
            for node in cfg[id].body().filter(|&node| !graph.is_replaced(node)) {
                match graph.operator(node) {
                    Operator::CheckTag(_) if always_runs => _ = elements.rows.insert(graph.input(node, 0)),
                    Operator::StoreElement(Element::Tagged(Types::NUMBER)) => {}
                    other => elements.writes_only_numbers &= clobbers(other) & AliasClass::DENSE_ELEMENTS.set() == 0,
                }
            }
        }
        elements
    }

    /// Is told of each node that runs in every turn and stays.
    pub fn note_test(&mut self, graph: &Graph, node: NodeId) {
        let test = match graph.operator(node) {
            Operator::Branch(_) | Operator::Check(..) => graph.input(node, 0),
            _ => node,
        };
        if matches!(graph.operator(test), Operator::CheckBounds | Operator::Uint32Compare(_)) {
            self.tested.insert(graph.input(test, 0));
        }
    }

    /// Whether the loop leaves the element alone. If it writes any, that rests on a check that this one is an object.
    pub fn is_unwritten(&self, load: NodeId, written: AliasSet) -> bool {
        written & AliasClass::DENSE_ELEMENTS.set() == 0 || (self.writes_only_numbers && self.rows.contains(&load))
    }

    /// Whether all that the load relies on has been checked before the loop.
    pub fn is_in_bounds(
        &self,
        graph: &Graph,
        cfg: &Cfg,
        checks: &BoundsChecks,
        load: NodeId,
        guarded: &FxHashSet<NodeId>,
    ) -> bool {
        let [store, index] = graph.operands(load);
        let is_before_loop = |&block: &BlockId| block != self.header && cfg.dominates(block, self.header);
        graph.operator(store) == Operator::LoadField(fields::ELEMENTS)
            && !guarded.contains(&graph.input(store, 0))
            && !self.tested.contains(&index)
            && checks.get(&(index, store)).is_some_and(|blocks| blocks.iter().any(is_before_loop))
    }
}
