//! Throwing and catching, in both forms.
//!
//! Each `try` has a *landing*: a block that is entered with the engine's exception pending. A throw in the same function
//! jumps there. One in a callee unwinds to the call, which finds its frame's flag set, and then jumps there.

use minijs_machine::Type::I64;
use minijs_machine::{Address, Argument, BlockId, Condition, Operand};
use wasmparser::{Catch, Operator};

use super::control::Kind;
use super::draft::{INSTANCE, routine};
use super::references::is_null;
use super::{Translator, Unhandled};
use crate::runtime::{Trap, helpers};

impl Translator<'_> {
    /// The innermost frame that catches what is thrown directly in this one.
    pub(super) fn try_around(&self, frame: usize) -> Option<usize> {
        if matches!(self.frames[frame].kind, Kind::Try { .. }) { Some(frame) } else { self.frames[frame].outer_try }
    }

    /// The landing for what is thrown in a frame. The caller is going to jump there.
    pub(super) fn landing_for(&mut self, frame: usize) -> Option<BlockId> {
        let catcher = self.try_around(frame)?;
        let Kind::Try { landing, is_reached, .. } = &mut self.frames[catcher].kind else { unreachable!("it catches") };
        *is_reached = true;
        Some(*landing)
    }

    /// Ends the block with the pending exception going to the handler of a frame.
    fn propagate(&mut self, frame: usize) {
        match self.landing_for(frame) {
            Some(landing) => {
                self.spill(0);
                self.draft.go_to(landing);
            }
            None => self.draft.trap(Trap::Pending),
        }
        self.stop();
    }

    fn rethrow(&mut self, exception: Operand) {
        self.draft.ir.call(routine(helpers::rethrow as _, [Argument::word(exception)]));
        self.propagate(self.frames.len() - 1);
    }

    fn rethrow_variable(&mut self, exception: Address) {
        let exception = self.draft.load(I64, exception);
        self.rethrow(exception.into());
    }

    fn tag(&self, tag: u32) -> Argument {
        Argument::word(INSTANCE.at(self.module.layout.tags.at(tag)))
    }

    fn throw(&mut self, tag: u32) {
        let types = &self.module.tags[tag as usize].signature().parameters;
        for (position, (ty, value)) in types.iter().zip(self.pop_many(types.len())).enumerate() {
            self.draft.write_transfer(ty.machine(), position, value);
        }
        self.draft.mark_position(0);
        self.draft.ir.call(routine(helpers::throw as _, [self.tag(tag)]));
        self.propagate(self.frames.len() - 1);
    }

    /// Ends the part of the innermost frame that catches. If anything can be thrown there, this goes on at its landing,
    /// and gives its clauses.
    fn land(&mut self) -> Option<Vec<Catch>> {
        self.finish_path();
        let Kind::Try { landing, is_reached, clauses } = std::mem::replace(&mut self.innermost().kind, Kind::Block)
        else {
            unreachable!("only a `try` has a landing")
        };
        is_reached.then(|| {
            self.start(landing);
            self.draft.ir.mark_cold();
            self.restore_instance();
            clauses
        })
    }

    /// Takes the pending exception into a new variable.
    fn take_exception(&mut self) -> Address {
        let variable = self.draft.ir.variable(I64);
        let exception = self.draft.call_for_word(routine(helpers::catch as _, []));
        self.draft.ir.store(I64, variable, exception);
        variable
    }

    /// Goes on with the payload on the stack if the exception has the tag, and gives the block for when it has not.
    fn match_tag(&mut self, exception: Address, tag: u32) -> BlockId {
        let exception = self.draft.load(I64, exception);
        let has_tag =
            self.draft.call_for_word(routine(helpers::unpack as _, [Argument::word(exception), self.tag(tag)]));
        let next = self.draft.ir.name_block();
        self.draft.leave_if(Condition::equal(I64, has_tag, 0), next);
        for (position, ty) in self.module.tags[tag as usize].signature().parameters.iter().enumerate() {
            let value = self.draft.read_transfer(ty.machine(), position);
            self.push(ty.machine(), value);
        }
        next
    }

    /// At the `end` of a `try`, or of its last clause.
    pub(super) fn finish_try(&mut self) {
        if let Kind::Catch { exception, next } = self.innermost().kind {
            self.finish_path();
            if let Some(next) = next {
                self.start(next);
                self.rethrow_variable(exception);
            }
            return;
        }
        let Some(clauses) = self.land() else { return };
        let exception = self.take_exception();
        let height = self.height();
        for clause in clauses {
            let (tag, label) = match clause {
                Catch::One { tag, label } | Catch::OneRef { tag, label } => (Some(tag), label),
                Catch::All { label } | Catch::AllRef { label } => (None, label),
            };
            let next = tag.map(|tag| self.match_tag(exception, tag));
            if matches!(clause, Catch::OneRef { .. } | Catch::AllRef { .. }) {
                let reference = self.draft.load(I64, exception);
                self.push(I64, reference);
            }
            // A clause counts its label from outside its own frame.
            self.jump(self.frame_index(label + 1));
            self.truncate(height);
            match next {
                Some(next) => self.start(next),
                None => return self.stop(),
            }
        }
        self.rethrow_variable(exception);
    }

    /// A `catch` or a `catch_all` of the older form.
    fn start_clause(&mut self, tag: Option<u32>) {
        let exception = if let Kind::Catch { exception, next } = self.innermost().kind {
            self.finish_path();
            next.inspect(|&next| self.start(next));
            exception
        } else if self.land().is_some() {
            self.take_exception()
        } else {
            self.draft.ir.variable(I64)
        };
        let next = tag.filter(|_| self.dead_depth.is_none()).map(|tag| self.match_tag(exception, tag));
        self.innermost().kind = Kind::Catch { exception, next };
    }

    pub(super) fn exception_operator<'a>(&mut self, operator: Operator<'a>) -> Unhandled<'a> {
        let mut catching = |clauses| Kind::Try { landing: self.draft.ir.name_block(), is_reached: false, clauses };
        match operator {
            Operator::TryTable { try_table } => {
                let kind = catching(try_table.catches);
                self.open(kind, try_table.ty);
            }
            Operator::Try { blockty } => {
                let kind = catching(Vec::new());
                self.open(kind, blockty);
            }
            Operator::Catch { tag_index } => self.start_clause(Some(tag_index)),
            Operator::CatchAll => self.start_clause(None),
            Operator::Delegate { relative_depth } => {
                if self.land().is_some() {
                    self.propagate(self.frame_index(relative_depth + 1));
                }
                self.close();
            }
            Operator::Throw { tag_index } => self.throw(tag_index),
            Operator::ThrowRef => {
                let exception = self.pop();
                self.draft.trap_if(is_null(exception), Trap::NullRethrow);
                self.rethrow(exception);
            }
            Operator::Rethrow { relative_depth } => {
                let Kind::Catch { exception, .. } = self.frames[self.frame_index(relative_depth)].kind else {
                    unreachable!("a `rethrow` names a clause")
                };
                self.rethrow_variable(exception);
            }
            _ => return Some(operator),
        }
        None
    }
}
