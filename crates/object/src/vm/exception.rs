//! The pending exception, and termination, which no handler catches.

use minijs_bytecode::Pc;
use minijs_heap::Gc;

use crate::{JsResult, Template, Throw, Value, Vm};

/// Why the engine is unwinding all the way to its host.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Termination {
    /// The host asked, through an [`InterruptHandle`](crate::InterruptHandle).
    Interrupted,
    HeapLimit,
    /// The program asked to exit with this status.
    Exit(i32),
    /// The engine's own code panicked. This one never ends: see [`Vm::contain_panic`].
    Panic,
}

/// What is known about a throw, beside the exception itself.
#[derive(Default)]
pub(super) struct Unwinding {
    /// The word of the value that a `throw` statement last threw, and where that statement is.
    last_throw: Option<(u64, Gc<Template>, Pc)>,
    pub(super) termination: Option<Termination>,
    pub(super) panic_message: Option<String>,
}

minijs_heap::trace_fields!(Unwinding { last_throw });

impl Vm {
    /// Makes `value` the pending exception: `return Err(vm.throw(value))`.
    #[inline]
    pub fn throw(&mut self, value: Value) -> Throw {
        self.exception = value;
        Throw
    }

    /// Throws for the `throw` statement at `pc`, so that a value with no stack trace of its own can be located.
    pub fn throw_at(&mut self, value: Value, template: Gc<Template>, pc: Pc) -> Throw {
        self.unwinding.last_throw = Some((value.bits(), template, pc));
        self.throw(value)
    }

    /// Where `exception` was thrown, if the latest `throw` statement threw it.
    pub fn throw_site(&self, exception: Value) -> Option<(Gc<Template>, Pc)> {
        self.unwinding
            .last_throw
            .filter(|&(thrown, ..)| thrown == exception.bits())
            .map(|(_, template, pc)| (template, pc))
    }

    /// Takes the pending exception, after something returned `Err`. It is `Err` itself if the engine is terminating.
    #[inline]
    pub fn take_exception(&mut self) -> JsResult<Value> {
        if self.unwinding.termination.is_some() {
            return Err(Throw);
        }
        Ok(std::mem::replace(&mut self.exception, Value::HOLE).or_undefined())
    }

    /// Turns a throw into the exception, as `catch` does. Termination still goes through.
    #[inline]
    pub fn catch<T>(&mut self, result: JsResult<T>) -> JsResult<Result<T, Value>> {
        match result {
            Ok(value) => Ok(Ok(value)),
            Err(Throw) => self.take_exception().map(Err),
        }
    }

    /// Starts unwinding to the host: `return Err(vm.terminate(reason))`.
    pub fn terminate(&mut self, reason: Termination) -> Throw {
        self.unwinding.termination.get_or_insert(reason);
        self.throw(Value::UNDEFINED)
    }

    #[inline]
    pub fn termination(&self) -> Option<Termination> {
        self.unwinding.termination
    }

    /// Ends a termination that has reached the host, so that the engine can run again.
    pub fn take_termination(&mut self) -> Option<Termination> {
        if self.unwinding.termination == Some(Termination::Panic) {
            return self.unwinding.termination;
        }
        self.unwinding.termination.take().inspect(|_| self.exception = Value::HOLE)
    }
}
