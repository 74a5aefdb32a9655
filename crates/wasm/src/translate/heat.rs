//! What a function does because it may run for long: counting its budget, polling for interrupts, and moving from
//! baseline code to optimized code in the middle of a loop.

use minijs_machine::Type::{I32, I64};
use minijs_machine::{Address, Argument, Binary, BlockId, Call, Callee, Condition, Convention, Operand, Register};
use minijs_object::layout::VM_STACK_LIMIT;
use wasmparser::{FunctionBody, Operator};

use super::control::Kind;
use super::draft::{INSTANCE, routine};
use super::{Tier, Translator};
use crate::layout::RECORD_BUDGET;
use crate::module::valid;
use crate::runtime::{Position, Trap, helpers};

/// What is taken from the budget, in rough bytes of code that runs.
const MAX_CALL_COST: usize = 400;
const ITERATION_COST: i32 = 80;

#[derive(Default)]
pub struct Heat {
    /// In baseline code: the block that carries on in optimized code, and the variable with that code's record.
    hand_over: Option<(BlockId, Address)>,
    approach: Option<Approach>,
}

/// The way to a loop from the start of its function. It leads through the header of each loop around it, so that every
/// loop keeps its one entry.
struct Approach {
    /// The offsets of the loops that are yet to be entered, the innermost first.
    loops: Vec<u32>,
    /// The variable that is 1 on the way, and 0 ever after.
    is_under_way: Address,
    /// The block before the next of the loops.
    next: BlockId,
}

/// The offsets of a loop and of those around it, the innermost first.
fn nest_of(body: &FunctionBody, wanted: u32) -> Vec<u32> {
    let mut open = Vec::new();
    for operator in valid(body.get_operators_reader()).into_iter_with_offsets() {
        match valid(operator) {
            (Operator::Loop { .. }, offset) => open.push(Some(offset as u32)),
            (Operator::Block { .. } | Operator::If { .. } | Operator::Try { .. } | Operator::TryTable { .. }, _) => {
                open.push(None)
            }
            (Operator::End | Operator::Delegate { .. }, _) => _ = open.pop(),
            _ => {}
        }
        if open.last() == Some(&Some(wanted)) {
            break;
        }
    }
    open.into_iter().flatten().rev().collect()
}

impl Translator<'_> {
    pub(super) fn start_heat(&mut self, body: &FunctionBody) {
        match self.tier {
            Tier::Baseline => {
                let is_spent = self.spend(self.module.body_size(self.function).min(MAX_CALL_COST) as i32);
                self.call_if(is_spent, self.on_hot(0));
            }
            Tier::Optimized => {}
            Tier::Loop(offset) => {
                let is_under_way = self.draft.ir.variable(I32);
                self.draft.ir.store(I32, is_under_way, 1);
                self.skip_ahead(nest_of(body, offset), is_under_way);
            }
        }
    }

    /// Gives the condition that the budget is used up.
    fn spend(&mut self, cost: i32) -> Condition {
        let budget = INSTANCE.at(self.module.layout.records.at(self.function) + RECORD_BUDGET);
        let before = self.draft.load(I32, budget);
        let after = self.draft.binary(Binary::Sub, I32, before, cost);
        self.draft.ir.store(I32, budget, after);
        Condition::less(I32, after, 0)
    }

    fn on_hot(&self, loop_offset: u32) -> Call {
        let arguments =
            [Argument::word(INSTANCE), Argument::int32(self.function as i32), Argument::int32(loop_offset as i32)];
        routine(helpers::on_hot as _, arguments)
    }

    /// Makes a call that may stop the engine, out of line.
    fn call_if(&mut self, condition: Condition, call: Call) {
        let stop = self.draft.exit(Trap::Pending);
        self.draft.mark_position(0);
        self.draft.ir.rarely(condition, |ir| {
            ir.call(call.giving(I64, Register::SCRATCH));
            ir.jump_if(Condition::equal(I64, Register::SCRATCH, Operand::bits(helpers::FAILED)), stop);
        });
    }

    fn skip_ahead(&mut self, loops: Vec<u32>, is_under_way: Address) {
        let next = self.draft.ir.name_block();
        let flag = self.draft.load(I32, is_under_way);
        self.draft.leave_if(!Condition::equal(I32, flag, 0), next);
        self.forget_locals();
        self.heat.approach = Some(Approach { loops, is_under_way, next });
    }

    fn approach_to_here(&mut self) -> Option<Approach> {
        self.heat.approach.take_if(|approach| approach.loops.last() == Some(&self.draft.offset))
    }

    pub(super) fn before_loop(&mut self) {
        let Some(approach) = self.approach_to_here() else { return };
        self.draft.go_to(approach.next);
        self.start(approach.next);
        if approach.loops.len() == 1 {
            self.draft.ir.store(I32, approach.is_under_way, 0);
        } else {
            self.heat.approach = Some(approach);
        }
    }

    pub(super) fn at_loop_header(&mut self) {
        if self.tier == Tier::Baseline {
            return self.count_iteration();
        }
        let is_interrupted = Condition::below(I64, Register::FRAME, Register::CONTEXT.at(VM_STACK_LIMIT));
        self.call_if(is_interrupted, routine(helpers::poll as _, []));
        if let Some(Approach { mut loops, is_under_way, .. }) = self.approach_to_here() {
            loops.pop();
            self.skip_ahead(loops, is_under_way);
        }
    }

    fn count_iteration(&mut self) {
        let is_spent = self.spend(ITERATION_COST);
        // Only the locals are handed over.
        if self.height() > 0 || self.is_in_catch_clause() {
            return self.call_if(is_spent, self.on_hot(0));
        }
        let ir = &mut self.draft.ir;
        let (hand_over, record) = *self.heat.hand_over.get_or_insert_with(|| (ir.name_block(), ir.variable(I64)));
        let body = ir.name_block();
        self.draft.leave_if(!is_spent, body);
        self.draft.ir.mark_cold();
        let answer = self.draft.call_or_trap(self.on_hot(self.draft.offset), Trap::Pending);
        self.draft.ir.store(I64, record, answer);
        self.draft.branch(Condition::equal(I64, answer, Operand::bits(helpers::DONE)), body, hand_over);
        self.start(body);
    }

    fn is_in_catch_clause(&self) -> bool {
        self.frames.iter().any(|frame| matches!(frame.kind, Kind::Catch { .. }))
    }

    pub(super) fn finish_heat(&mut self) {
        let Some((hand_over, record)) = self.heat.hand_over else { return };
        self.start(hand_over);
        self.draft.ir.mark_cold();
        self.draft.mark_position(Position::HANDS_OVER);
        let record = self.draft.load(I64, record);
        let call = Call::new(Convention::Managed, Callee::Indirect(record, 0), [Argument::FrameAddress(0)]);
        // The other results stay in the transfer buffer.
        let types = &self.signature.results[..self.signature.results.len().min(1)];
        let first = self.draft.make_call(call, types).first().map(|&first| Operand::from(first));
        self.draft.return_values(types, first.as_slice());
    }
}
