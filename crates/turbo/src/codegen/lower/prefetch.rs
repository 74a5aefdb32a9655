//! Prefetches the cells that a loop over an array is about to meet.
//!
//! The heap never moves cells together, so those of an old array may lie far apart. A processor finds the next one early
//! only if the loop's body is short.

use minijs_machine::Type::{I32, I64};
use minijs_machine::{Binary, Condition, Op, Register};
use minijs_object::layout;

use super::Lowering;
use crate::graph::{BlockId, Element, NodeId, Operator, Role, Traits, Types};

/// How many turns ahead a cell is asked for.
const DISTANCE: i32 = 2;
/// How many blocks of a loop are searched for a call.
const MAX_BLOCKS: usize = 64;

impl Lowering<'_> {
    /// Comes before a load of an element.
    pub(super) fn prefetch_later_element(&mut self, element: Element) {
        let [elements, index, _] = self.inputs();
        let Some(header) = self.cfg[self.block].loop_header else { return };
        let is_dense =
            matches!(self.graph.operator(elements), Operator::LoadField(field) if field.role == Role::Elements);
        if !matches!(element, Element::Tagged(types) if types.intersects(Types::OBJECT | Types::STRING))
            || !is_dense
            || !self.counts_up(header, index)
            || !self.has_call(header)
        {
            return;
        }
        let (elements, index) = (self.register(elements), self.register(index));
        let [ahead, later] = [self.ir.register(I32), self.ir.register(I32)];
        self.ir.binary(Binary::Add, I32, ahead, index, DISTANCE);
        let is_past_end = !Condition::below(I32, ahead, elements.at(layout::ELEMENTS_LENGTH));
        self.ir.push(Op::Select {
            ty: I32,
            result: later,
            condition: is_past_end,
            if_true: index.into(),
            if_false: ahead,
        });
        self.ir.sequence(|ir| {
            ir.load(I64, Register::SCRATCH, elements.at(0).indexed(later, I64.size_log2()));
            ir.push(Op::Prefetch(Register::SCRATCH));
        });
    }

    /// Whether a value grows by one in each turn of a loop.
    fn counts_up(&self, header: BlockId, value: NodeId) -> bool {
        let counter = self.as_offset(value).map_or(value, |(base, _)| base);
        self.cfg[header].phis.contains(&counter)
            && self.graph.inputs(counter).skip(1).any(|next| self.as_offset(next) == Some((counter, 1)))
    }

    /// A value as another plus a constant.
    fn as_offset(&self, value: NodeId) -> Option<(NodeId, i32)> {
        matches!(self.graph.operator(value), Operator::Int32Add | Operator::CheckedInt32Add).then_some(())?;
        Some((self.graph.input(value, 0), self.int32_constant(self.graph.input(value, 1))?))
    }

    fn has_call(&self, header: BlockId) -> bool {
        let blocks = self.cfg.loop_body(header).take(MAX_BLOCKS).map(|id| &self.cfg[id]);
        let mut nodes = blocks.filter(|block| !block.cold).flat_map(|block| &block.nodes);
        nodes.any(|&node| {
            let operator = self.graph.operator(node);
            matches!(operator, Operator::CallHelper(_)) || operator.traits().contains(Traits::CALLS)
        })
    }
}
