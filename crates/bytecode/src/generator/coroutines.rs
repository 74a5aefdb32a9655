//! `await`, `yield` and `yield*`. Every destination here is a temporary.

use minijs_parser::ExprId;

use super::Generator;
use super::calls::Argument;
use super::control::Exit;
use super::emitter::Label;
use super::iterators::IteratorRecord;
use crate::Instruction::{self, *};
use crate::{Constant, Reg, ResumeMode as Mode, Runtime};

/// A jump that is taken unless the register `mode` holds `expected`.
fn unless_mode(mode: Reg, expected: Mode) -> impl Fn(Label) -> Instruction {
    move |target| JumpIfStrictEqualImm { when: false, left: mode, imm: expected as i32, target }
}

/// A jump that is taken if the register `mode` holds `expected`.
fn if_mode(mode: Reg, expected: Mode) -> impl Fn(Label) -> Instruction {
    move |target| JumpIfStrictEqualImm { when: true, left: mode, imm: expected as i32, target }
}

impl Generator<'_> {
    fn coroutine(&self) -> Reg {
        self.coroutine.expect("only coroutines suspend")
    }

    /// Suspends with `value`. On resumption, `dst` has what was sent and `mode` says how.
    fn suspend(&mut self, dst: Reg, mode: Reg, value: Reg) {
        let coroutine = self.coroutine();
        self.emit(Suspend { dst, coroutine, value, point: 0 });
        self.emit(ResumeMode { dst: mode, coroutine });
    }

    /// Suspends until `value` settles, with the outcome in `dst` and `mode`.
    fn settle(&mut self, dst: Reg, mode: Reg, value: Reg) {
        self.call_runtime(dst, Runtime::Await, [self.coroutine().into(), value.into()]);
        self.suspend(dst, mode, dst);
    }

    pub(super) fn await_value(&mut self, dst: Reg, value: Reg) {
        self.with_temporaries(|this| {
            let mode = this.temporary();
            this.settle(dst, mode, value);
            this.unless(if_mode(mode, Mode::Next), |this| this.emit(Rethrow { src: dst }));
        });
    }

    pub(super) fn yield_expression(&mut self, operand: Option<ExprId>, dst: Reg) {
        let mut value = match operand {
            Some(operand) => self.operand(operand, false, Some(dst)),
            None => self.push(Constant::Undefined.into()),
        };
        if self.function.header.is_async {
            self.await_value(dst, value);
            value = dst;
        }
        let mode = self.temporary();
        self.suspend(dst, mode, value);
        self.unless(if_mode(mode, Mode::Next), |this| {
            this.unless(unless_mode(mode, Mode::Throw), |this| this.emit(Throw { src: dst }));
            this.return_awaited(dst);
        });
    }

    /// Returns the temporary `value`, which an async generator awaits first.
    pub(super) fn return_awaited(&mut self, value: Reg) {
        if self.function.header.is_async {
            self.await_value(value, value);
        }
        self.leave(Exit::Return, Some(value));
    }

    pub(super) fn yield_all(&mut self, iterable: ExprId, dst: Reg) {
        let is_async = self.function.header.is_async;
        let iterator = self.push(Argument::Expression(iterable));
        let record = if is_async {
            self.open_async_iterator(iterator, iterable)
        } else {
            self.get_iterator(iterator, Some(iterable), Runtime::NewNotIterableError);
            let next = self.temporary();
            self.get_named(next, iterator, "next");
            IteratorRecord { iterator, next, index: None, done: None }
        };
        let received = self.push(Constant::Undefined.into());
        let mode = self.push((Mode::Next as u32).into());

        let (header, finished) = (self.code.start_loop(), self.code.label());
        self.delegated_method(record, mode, received, dst);
        self.call(dst, [dst.into(), iterator.into(), received.into()]);
        self.jump_if_done(dst, is_async, finished);
        if is_async {
            self.get_named(dst, dst, "value");
            self.suspend(received, mode, dst);
            self.unless(unless_mode(mode, Mode::Return), |this| {
                this.settle(received, mode, received);
                let value = Mode::Return as i32;
                this.unless(unless_mode(mode, Mode::Next), |this| this.emit(LoadInt { dst: mode, value }));
            });
        } else {
            self.run(Runtime::MarkDelegatedYield, [self.coroutine().into(), iterator.into(), record.next.into()]);
            self.suspend(received, mode, dst);
        }
        self.code.end_loop(header);

        self.code.bind(finished);
        self.get_named(dst, dst, "value");
        self.unless(unless_mode(mode, Mode::Return), |this| this.leave(Exit::Return, Some(dst)));
    }

    /// Finds the inner iterator's method for the way in which a `yield*` was resumed, or deals with its absence.
    fn delegated_method(&mut self, record: IteratorRecord, mode: Reg, received: Reg, method: Reg) {
        let if_present = |target| JumpIfNullish { when: false, src: method, target };
        let find_throw = |this: &mut Self| {
            this.get_named(method, record.iterator, "throw");
            this.unless(if_present, |this| {
                this.close_by_protocol(record.iterator, this.function.header.is_async);
                this.throw_error(Runtime::NewTypeError, "The iterator does not provide a 'throw' method");
            });
        };
        let find_return = |this: &mut Self| {
            this.get_named(method, record.iterator, "return");
            this.unless(if_present, |this| this.return_awaited(received));
        };
        self.copy(method, record.next);
        self.unless(if_mode(mode, Mode::Next), |this| {
            this.either(unless_mode(mode, Mode::Throw), find_throw, find_return);
        });
    }
}
