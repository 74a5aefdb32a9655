//! The iteration protocols.
//!
//! A synchronous iteration runs in one of three ways, chosen as it goes: a pristine array is walked by index with no
//! iterator object, a native `next` is stepped with no result object, and anything else gets plain calls and loads,
//! which the optimizer can inline.

use minijs_parser::ExprId;

use super::Generator;
use super::control::Control;
use super::emitter::Label;
use super::places::Key;
use crate::Instruction::*;
use crate::{Constant, ObjectCheck, Reg, Runtime, ValueTest};

/// An iteration in progress.
#[derive(Clone, Copy)]
pub(super) struct IteratorRecord {
    /// The iterator, or the array that is being walked.
    pub iterator: Reg,
    /// Its `next` method, or the hole while walking an array.
    pub next: Reg,
    /// The next index of the array. An asynchronous iteration has none.
    pub index: Option<Reg>,
    /// Whether it has finished or failed, and so must not be closed. Absent where control flow settles that.
    pub done: Option<Reg>,
}

impl Generator<'_> {
    /// Starts a synchronous iteration over the temporary `iterator`, which it takes over.
    pub(super) fn open_iterator(&mut self, iterator: Reg, subject: Option<ExprId>) -> IteratorRecord {
        let (next, index) = (self.push(Constant::Hole.into()), self.push(0.into()));
        self.unless(
            |target| JumpIfTest { when: true, src: iterator, test: ValueTest::PristineArray, target },
            |this| {
                this.get_iterator(iterator, subject, Runtime::NewNotIterableError);
                this.get_named(next, iterator, "next");
            },
        );
        IteratorRecord { iterator, next, index: Some(index), done: None }
    }

    /// Replaces an iterable with its iterator, or throws what `failure` makes.
    pub(super) fn get_iterator(&mut self, iterable: Reg, subject: Option<ExprId>, failure: Runtime) {
        self.with_temporaries(|this| {
            let method = this.temporary();
            let (fail, callable) = (this.code.label(), this.code.label());
            this.emit(JumpIfNullish { when: true, src: iterable, target: fail });
            this.get_named(method, iterable, Constant::SymbolIterator);
            this.emit(JumpIfTest { when: true, src: method, test: ValueTest::TypeofFunction, target: callable });
            this.code.bind(fail);
            this.throw_about(subject, failure, [iterable.into()]);
            this.code.bind(callable);
            this.call_iterator_method(method, iterable);
        });
    }

    fn call_iterator_method(&mut self, method: Reg, iterable: Reg) {
        self.call(iterable, [method.into(), iterable.into()]);
        self.emit(CheckObject { message: ObjectCheck::Iterator, src: iterable });
    }

    /// Starts an asynchronous iteration over the temporary `iterator`, which it takes over.
    pub(super) fn open_async_iterator(&mut self, iterator: Reg, subject: ExprId) -> IteratorRecord {
        let method = self.temporary();
        self.get_named(method, iterator, Constant::SymbolAsyncIterator);
        self.either(
            |target| JumpIfNullish { when: true, src: method, target },
            |this| this.call_iterator_method(method, iterator),
            |this| {
                this.get_iterator(iterator, Some(subject), Runtime::NewNotAsyncIterableError);
                this.call_runtime(iterator, Runtime::CreateAsyncFromSyncIterator, [iterator.into()]);
            },
        );
        self.get_named(method, iterator, "next");
        IteratorRecord { iterator, next: method, index: None, done: None }
    }

    /// Advances an iteration, and either jumps to `exhausted` or puts the value in `dst`, which it may clobber first.
    /// Without `dst`, a result object's `value` is not read.
    pub(super) fn step_iterator(&mut self, record: IteratorRecord, dst: Option<Reg>, exhausted: Label) {
        let IteratorRecord { iterator, next, .. } = record;
        self.with_temporaries(|this| {
            let Some(index) = record.index else { return this.step_by_protocol(record, dst, exhausted) };
            let value = dst.unwrap_or_else(|| this.temporary());
            let step_object = |this: &mut Self| {
                this.either(
                    |target| JumpIfTest { when: false, src: next, test: ValueTest::NativeStep, target },
                    |this| {
                        let site = this.tables.keyed_site();
                        this.emit(StepNative { dst: value, iterator, next, site });
                        this.emit(JumpIfHole { when: true, src: value, target: exhausted });
                    },
                    |this| this.step_by_protocol(record, dst, exhausted),
                );
            };
            // The array comes last, so that it runs into the loop's body without a jump.
            let step_array = |this: &mut Self| {
                let length = this.temporary();
                this.get_named(length, iterator, "length");
                this.emit(JumpIfLess { when: false, left: index, right: length, target: exhausted });
                this.get_property(value, iterator, Key::Computed(index));
                this.emit(Inc { dst: index, src: index });
            };
            this.either(|target| JumpIfHole { when: true, src: next, target }, step_object, step_array);
        });
    }

    fn step_by_protocol(&mut self, record: IteratorRecord, dst: Option<Reg>, exhausted: Label) {
        let result = self.temporary();
        self.call(result, [record.next.into(), record.iterator.into()]);
        self.jump_if_done(result, record.index.is_none(), exhausted);
        if let Some(dst) = dst {
            self.get_named(dst, result, "value");
        }
    }

    /// Checks what an iterator's method returned, once it has been awaited if need be, and jumps if it says `done`.
    pub(super) fn jump_if_done(&mut self, result: Reg, is_async: bool, target: Label) {
        if is_async {
            self.await_value(result, result);
        }
        self.emit(CheckObject { message: ObjectCheck::IteratorResult, src: result });
        self.with_temporaries(|this| {
            let done = this.temporary();
            this.get_named(done, result, "done");
            this.emit(JumpIfTrue { src: done, target });
        });
    }

    /// Runs `body` so that the iterator is closed when a jump or an exception leaves it.
    pub(super) fn closing_on_abrupt_exit(&mut self, record: IteratorRecord, body: impl FnOnce(&mut Self)) {
        self.controls.push(Control::Iterator { record, outer_catcher: self.code.catcher });
        self.try_catch(
            |this| {
                body(this);
                this.controls.pop();
            },
            |this, exception| {
                this.unless_done(record, |this| match record.index {
                    Some(index) => this.finish_with(Runtime::IteratorAbort, record, index),
                    None => this.try_catch(|this| this.close_by_protocol(record.iterator, true), |_, _| {}),
                });
                this.emit(Rethrow { src: exception });
            },
        );
    }

    /// IteratorClose or AsyncIteratorClose, when no exception is on its way.
    pub(super) fn close_iterator(&mut self, record: IteratorRecord) {
        self.unless_done(record, |this| {
            let Some(index) = record.index else { return this.close_by_protocol(record.iterator, true) };
            let (close, end) = (this.code.label(), this.code.label());
            this.emit(JumpIfHole { when: false, src: record.next, target: close });
            this.emit(JumpIfTest { when: true, src: record.iterator, test: ValueTest::PristineArray, target: end });
            this.code.bind(close);
            this.finish_with(Runtime::IteratorClose, record, index);
            this.code.bind(end);
        });
    }

    fn finish_with(&mut self, helper: Runtime, record: IteratorRecord, index: Reg) {
        self.run(helper, [record.iterator.into(), record.next.into(), index.into()]);
    }

    fn unless_done(&mut self, record: IteratorRecord, body: impl FnOnce(&mut Self)) {
        match record.done {
            Some(src) => self.unless(|target| JumpIfTrue { src, target }, body),
            None => self.with_temporaries(body),
        }
    }

    /// Calls an iterator's `return` method, if it has one.
    pub(super) fn close_by_protocol(&mut self, iterator: Reg, is_async: bool) {
        let result = self.temporary();
        self.get_named(result, iterator, "return");
        self.unless(
            |target| JumpIfNullish { when: true, src: result, target },
            |this| {
                this.call(result, [result.into(), iterator.into()]);
                if is_async {
                    this.await_value(result, result);
                }
                this.emit(CheckObject { message: ObjectCheck::IteratorResult, src: result });
            },
        );
    }
}
