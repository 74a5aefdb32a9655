//! Resuming a generator.
//!
//! One that waits in a `yield*` on another generator would only call that one's `next` and pass the result on. So the
//! other is resumed in its place, and its own code runs again only when the other has ended.

use minijs_bytecode::{Reg, ResumeMode};
use minijs_heap::{Gc, Trace, Tracer};
use minijs_object::{BuiltinId, JsResult, NativeFunction, Value, Vm};

use super::{Coroutine, CoroutineKind, CoroutineState};
use crate::State;

/// What a generator did when it was resumed.
#[derive(Clone, Copy)]
pub enum GeneratorStep {
    Yield(Value),
    /// A `yield*` passed on its iterator's result object.
    Delegate(Value),
    Return(Value),
}

/// What the generator that is [reporting](CoroutineState::Reporting) gave or threw.
pub(crate) struct Report(Result<GeneratorStep, Value>);

impl Trace for Report {
    fn trace(&self, tracer: &mut Tracer) {
        let (Ok(GeneratorStep::Yield(value) | GeneratorStep::Delegate(value) | GeneratorStep::Return(value))
        | Err(value)) = self.0;
        value.trace(tracer);
    }
}

impl Coroutine {
    /// Says that the next suspension is a `yield*` that passes on a result of this iterator.
    pub fn mark_delegated_yield(&self, iterator: Value, next: Value) {
        self.first.set(self, iterator);
        self.last.set(self, next);
        self.is_special_suspension.set(true);
    }

    /// GeneratorResume and GeneratorResumeAbrupt.
    #[inline(always)]
    pub fn resume_generator(&self, vm: &mut Vm, mode: ResumeMode, value: Value) -> JsResult<GeneratorStep> {
        if self.state() != CoroutineState::Suspended || (mode != ResumeMode::Next && !self.has_started.get()) {
            return self.answer_without_running(vm, mode, value);
        }
        match self.delegate(vm) {
            Some(inner) if mode == ResumeMode::Next => self.resume_delegate(vm, inner, value),
            _ => self.run_generator(vm, mode, value),
        }
    }

    #[inline(always)]
    fn run_generator(&self, vm: &mut Vm, mode: ResumeMode, value: Value) -> JsResult<GeneratorStep> {
        let value = self.run(vm, mode, value)?;
        Ok(match self.state() {
            CoroutineState::Completed => GeneratorStep::Return(value),
            _ if self.is_special_suspension.get() => GeneratorStep::Delegate(value),
            _ => GeneratorStep::Yield(value),
        })
    }

    #[inline(never)]
    fn answer_without_running(&self, vm: &mut Vm, mode: ResumeMode, value: Value) -> JsResult<GeneratorStep> {
        match self.state() {
            CoroutineState::Running => return Err(vm.type_error("Generator is already running")),
            CoroutineState::Reporting => return self.take_report(vm).map_err(|error| vm.throw(error)),
            _ => self.finish(),
        }
        match mode {
            ResumeMode::Next => Ok(GeneratorStep::Return(Value::UNDEFINED)),
            ResumeMode::Return => Ok(GeneratorStep::Return(value)),
            ResumeMode::Throw => Err(vm.throw(value)),
        }
    }

    /// The suspended generator on which this one waits, if it would call the running realm's own `next` on that.
    #[inline(always)]
    fn delegate(&self, vm: &Vm) -> Option<Gc<Self>> {
        if !self.is_special_suspension.get() {
            return None;
        }
        let (inner, next) = (self.first.get().downcast::<Self>()?, self.last.get().downcast::<NativeFunction>()?);
        let is_plain = next.native.id == Some(BuiltinId::GeneratorNext) && next.realm == vm.realm();
        (is_plain && inner.kind == CoroutineKind::Generator && inner.state() == CoroutineState::Suspended)
            .then_some(inner)
    }

    #[inline(never)]
    fn resume_delegate(&self, vm: &mut Vm, inner: Gc<Self>, value: Value) -> JsResult<GeneratorStep> {
        if vm.is_stack_check_due() {
            return self.run_generator(vm, ResumeMode::Next, value);
        }
        self.state.set(CoroutineState::Running);
        // Stack traces show the two calls that are left out.
        let place = (self.callee.template, self.feedback().bytecode().suspend_points[self.point() as usize].pc);
        let step = vm.with_frame(&[self.callee.into(), self.registers()[Reg::THIS.index()].get()], Some(place), |vm| {
            vm.with_frame(&[self.last.get(), inner.into()], None, |vm| {
                inner.resume_generator(vm, ResumeMode::Next, value)
            })
        });
        let goes_on = match step {
            Ok(GeneratorStep::Yield(_)) => true,
            Ok(GeneratorStep::Delegate(result)) => {
                result.as_object().and_then(|it| it.get_quietly(vm, vm.names.done)) == Some(Value::FALSE)
            }
            _ => false,
        };
        if !goes_on {
            return self.hear_outcome(vm, inner, step);
        }
        self.state.set(CoroutineState::Suspended);
        step
    }

    /// Runs this generator's own code, which starts by calling `next` on `inner`, and is then given `step`.
    #[inline(never)]
    fn hear_outcome(&self, vm: &mut Vm, inner: Gc<Self>, step: JsResult<GeneratorStep>) -> JsResult<GeneratorStep> {
        let outcome = vm.catch(step).inspect_err(|_| self.finish())?;
        State::of_mut(vm).generator_report = Some(Report(outcome));
        inner.state.set(CoroutineState::Reporting);
        let step = self.run_generator(vm, ResumeMode::Next, Value::UNDEFINED);
        // The stack may have run out before the call.
        if inner.state() == CoroutineState::Reporting {
            _ = inner.take_report(vm);
        }
        step
    }

    fn take_report(&self, vm: &mut Vm) -> Result<GeneratorStep, Value> {
        let Report(outcome) = State::of_mut(vm).generator_report.take().expect("one generator reports at a time");
        let has_ended = !matches!(outcome, Ok(GeneratorStep::Delegate(_)));
        self.state.set(if has_ended { CoroutineState::Completed } else { CoroutineState::Suspended });
        outcome
    }
}
