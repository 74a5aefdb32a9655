//! The way into a loop that has a kernel: the kernel runs first, if enough iterations lie ahead.

use minijs_machine::Type::{I32, I64};
use minijs_machine::{self as machine, Argument, Call, Condition, Convention, Op, Operand, Register, Unary};

use super::Lowering;
use crate::graph::{BlockId, NodeId};
use crate::vectorizer::{MIN_ITERATIONS, Plan, evaluate, kernel};

/// The blocks of machine IR that it adds after the block before the loop: with the kernel, without, and their merge.
pub const ADDED_BLOCKS: u32 = 3;

impl Lowering<'_> {
    /// The node that an input of the kernel is at first.
    fn at_entry(&self, header: BlockId, input: NodeId) -> NodeId {
        if self.cfg[header].phis.contains(&input) { self.graph.input(input, 0) } else { input }
    }

    /// Ends the block before the loop.
    pub(super) fn enter_through_kernel(&mut self, header: BlockId, plan: &Plan) {
        let phis = &self.cfg[header].phis;
        let [with_kernel, without, merge] = [1, 2, 3].map(|later| machine::BlockId(self.ir.current_block().0 + later));
        let is_short = self.is_short(header, plan);
        self.ir.push(Op::Branch { condition: is_short, if_true: without, if_false: with_kernel });
        self.ir.end_block([without, with_kernel]);

        // Being cold, the call makes values spill here, and not on the way of a short loop.
        self.ir.mark_cold();
        self.call_kernel(header, plan);
        let updated = (0..phis.len()).map(|position| {
            let result = self.ir.register(I32);
            self.ir.load(I32, result, Register::FRAME.at(self.outgoing(position)));
            result
        });
        let updated = updated.collect();
        self.ir.go_to(merge, updated);

        let first = phis.iter().map(|&phi| self.unshared_register(self.graph.input(phi, 0))).collect();
        self.ir.go_to(merge, first);

        let merged = phis.iter().map(|_| self.ir.block_parameter(I32)).collect();
        self.ir.go_to(self.machine_block(header), merged);
    }

    fn is_short(&mut self, header: BlockId, plan: &Plan) -> Condition {
        let terms: Vec<_> =
            plan.test.room.terms.iter().map(|&(term, _)| self.operand(self.at_entry(header, term.node()))).collect();
        let mut terms = terms.into_iter();
        let room = evaluate(&mut self.ir, &plan.test.room, |ir, _| {
            match terms.next().expect("terms are asked for in order") {
                constant @ Operand::Constant(_) => constant,
                narrow => {
                    let wide = ir.register(I64);
                    ir.unary(Unary::SignExtend, I32, wide, narrow);
                    wide.into()
                }
            }
        });
        Condition::less(I64, room, Operand::Constant((MIN_ITERATIONS - 1) * plan.test.fall))
    }

    fn call_kernel(&mut self, header: BlockId, plan: &Plan) {
        self.ir.reserve_frame(self.outgoing(plan.inputs.len()) as usize);
        for (position, &input) in plan.inputs.iter().enumerate() {
            let value = self.at_entry(header, input);
            self.ir.store(self.type_of(value), Register::FRAME.at(self.outgoing(position)), self.operand(value));
        }
        let callee = self.ir.attach(kernel(self.graph, plan));
        let wants_more = self.ir.register(I64);
        self.start_node(self.cfg[header].head);
        self.ir.open_sequence();
        let [again, done] = [self.ir.label(), self.ir.label()];
        self.ir.bind(again);
        self.ir.call(
            Call::new(Convention::Managed, callee, [Argument::FrameAddress(self.outgoing(0))]).giving(I64, wants_more),
        );
        self.ir.jump_if(Condition::equal(I64, wants_more, 0), done);
        self.lower_poll();
        self.ir.jump(again);
        self.ir.bind(done);
        self.ir.close_sequence();
        self.start_node(NodeId::NONE);
    }
}
