//! Coroutines: the suspended activations of generators, async functions and async generators.
//!
//! Whatever runs a `Suspend` saves the live registers here and calls [`Coroutine::suspend_at`]. So when a
//! resumption returns, a coroutine that is still marked as running has come to its end.

mod async_from_sync;
mod async_generator;
mod generator;

use std::cell::Cell;
use std::mem::offset_of;

use minijs_bytecode::{Reg, ResumeMode};
use minijs_heap::{Field, Gc, Trace, Tracer};
use minijs_object::{Closure, Code, Feedback, Intrinsic, JsResult, Kind, Object, Shape, Value, Vm, trailing_values};

pub use self::async_from_sync::AsyncFromSyncIterator;
pub use self::generator::GeneratorStep;
pub(crate) use self::generator::Report;
use crate::{CapturedFrame, FrameKind, Handlers, Jobs, Promise, await_with};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub enum CoroutineKind {
    Generator,
    /// An async function, or a module or REPL line that awaits.
    AsyncFunction,
    AsyncGenerator,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub enum CoroutineState {
    Suspended,
    Running,
    /// An async generator that has ended or yielded, and is serving its queue.
    Draining,
    /// A generator that was resumed in the place of the one that waits on it, and has yet to tell that one the outcome.
    Reporting,
    Completed,
}

/// The saved registers follow it.
#[repr(C)]
pub struct Coroutine {
    pub object: Object,
    pub callee: Gc<Closure>,
    /// An async function's promise, the oldest request in an async generator's queue, or the iterator of a generator's
    /// `yield*`.
    first: Field<Value>,
    /// The newest request, or that iterator's `next`.
    last: Field<Value>,
    register_count: u32,
    point: Cell<u32>,
    state: Cell<CoroutineState>,
    mode: Cell<ResumeMode>,
    kind: CoroutineKind,
    has_started: Cell<bool>,
    /// The next suspension is an `await`, or a `yield*` that passes a result object on.
    is_special_suspension: Cell<bool>,
}

/// The offsets, in bytes, that machine code needs.
impl Coroutine {
    pub const POINT_OFFSET: i32 = offset_of!(Self, point) as i32;
    pub const STATE_OFFSET: i32 = offset_of!(Self, state) as i32;
    pub const MODE_OFFSET: i32 = offset_of!(Self, mode) as i32;
    pub const REGISTERS_OFFSET: i32 = size_of::<Self>() as i32;
    pub const FIRST_OFFSET: i32 = offset_of!(Self, first) as i32;
    pub const LAST_OFFSET: i32 = offset_of!(Self, last) as i32;
    pub const IS_SPECIAL_OFFSET: i32 = offset_of!(Self, is_special_suspension) as i32;

    /// The last word before the registers, as a new coroutine has it. The four words before that are the callee, `first`,
    /// `last`, and the count of registers.
    pub fn first_flags(kind: CoroutineKind) -> u64 {
        const {
            assert!(
                Self::STATE_OFFSET as usize == size_of::<Object>() + 32
                    && Self::REGISTERS_OFFSET == Self::STATE_OFFSET + 8
            )
        };
        let byte = |offset: usize, value: u8| u64::from(value) << (offset % 8 * 8);
        byte(offset_of!(Self, state), CoroutineState::Running as u8)
            | byte(offset_of!(Self, mode), ResumeMode::Next as u8)
            | byte(offset_of!(Self, kind), kind as u8)
    }
}

#[inline]
fn generator_shape(vm: &mut Vm, function: Gc<Closure>, default: Intrinsic) -> JsResult<Gc<Shape>> {
    if let Some(shape) = function.generator_shape() {
        return Ok(shape);
    }
    let prototype = vm.prototype_from_constructor(function.object.gc(), default)?;
    let shape = Shape::root(vm, Some(prototype), Kind::Coroutine, 0);
    function.keep_generator_shape(vm, shape);
    Ok(shape)
}

impl Coroutine {
    /// The coroutine of a call of `callee` that is running now. It is the generator object, if there is one.
    pub fn new(vm: &mut Vm, callee: Gc<Closure>, kind: CoroutineKind) -> JsResult<Gc<Self>> {
        let (shape, first) = match kind {
            CoroutineKind::AsyncFunction => (Shape::root(vm, None, Kind::Coroutine, 0), Promise::new(vm).into()),
            CoroutineKind::Generator => (generator_shape(vm, callee, Intrinsic::GeneratorPrototype)?, Value::UNDEFINED),
            CoroutineKind::AsyncGenerator => {
                (generator_shape(vm, callee, Intrinsic::AsyncGeneratorPrototype)?, Value::UNDEFINED)
            }
        };
        let register_count = callee.template.feedback.get().expect("it is running").saved_register_count.into();
        Ok(vm.allocate_object_with_values(shape, register_count, |object| Self {
            object,
            callee,
            first: Field::new(first),
            last: Field::new(Value::UNDEFINED),
            register_count: register_count as u32,
            point: Cell::new(0),
            state: Cell::new(CoroutineState::Running),
            mode: Cell::new(ResumeMode::Next),
            kind,
            has_started: Cell::new(false),
            is_special_suspension: Cell::new(false),
        }))
    }

    /// Room for the live registers of any of its suspend points, in the order that the point lists them.
    #[inline(always)]
    pub fn registers(&self) -> &[Field<Value>] {
        // SAFETY: `new` made room for this many, and wrote them.
        unsafe { trailing_values(self, self.register_count as usize) }
    }

    fn clear_registers(&self) {
        self.registers().iter().for_each(|register| register.set_unbarriered(Value::UNDEFINED));
    }

    /// Records that it has stopped at a suspend point, and runs the barrier for the registers that were saved.
    #[inline(always)]
    pub fn suspend_at(&self, point: u32) {
        self.point.set(point);
        self.state.set(CoroutineState::Suspended);
        minijs_heap::Owner::barrier(self);
    }

    /// The suspend point at which it last stopped.
    #[inline(always)]
    pub fn point(&self) -> u32 {
        self.point.get()
    }

    /// How it was last resumed.
    #[inline(always)]
    pub fn mode(&self) -> ResumeMode {
        self.mode.get()
    }

    #[inline(always)]
    pub fn kind(&self) -> CoroutineKind {
        self.kind
    }

    pub fn state(&self) -> CoroutineState {
        self.state.get()
    }

    /// An async function's promise.
    #[inline]
    pub fn promise(&self) -> Gc<Promise> {
        self.first.get().downcast().expect("an async function has a promise")
    }

    /// Resolves an async function's promise with its result, and gives the promise.
    #[inline]
    pub fn resolve_promise(&self, vm: &mut Vm, result: Value) -> JsResult<Value> {
        let promise = self.promise();
        promise.resolve(vm, result).map(|()| promise.into())
    }

    /// The promise that its next return, or yield, will settle.
    pub(crate) fn next_promise(&self) -> Option<Gc<Promise>> {
        self.first.get().downcast().or_else(|| self.requested_promise())
    }

    /// Where it waits, for a stack trace.
    pub(crate) fn awaiting_frame(&self) -> Option<CapturedFrame> {
        let template = self.callee.template;
        let pc = template.info().bytecode()?.suspend_points[self.point() as usize].pc;
        let frame = CapturedFrame {
            foreign: None,
            place: Some((template, pc)),
            callee: Some(self.callee.object.gc()),
            receiver: Value::UNDEFINED,
            kind: FrameKind::Await,
        };
        (self.state() == CoroutineState::Suspended).then_some(frame)
    }

    /// Arranges for resumption when `value` settles, and gives the value to suspend with.
    #[inline]
    pub fn await_value(&self, vm: &mut Vm, value: Value) -> JsResult<Value> {
        static HANDLERS: Handlers = Handlers {
            fulfilled: |vm, [coroutine, .., value]| Coroutine::from_job(coroutine).go_on(vm, ResumeMode::Next, value),
            rejected: |vm, [coroutine, .., reason]| Coroutine::from_job(coroutine).go_on(vm, ResumeMode::Throw, reason),
        };
        await_with(vm, value, &HANDLERS, [self.gc().into(), Value::UNDEFINED, Value::UNDEFINED])?;
        self.is_special_suspension.set(true);
        Ok(if self.kind == CoroutineKind::AsyncFunction { self.first.get() } else { Value::UNDEFINED })
    }

    fn from_job(value: Value) -> Gc<Self> {
        value.downcast().expect("the job is made with a coroutine")
    }

    /// Goes on after an `await`.
    fn go_on(&self, vm: &mut Vm, mode: ResumeMode, value: Value) -> JsResult<()> {
        Jobs::of(vm).running_promise = self.next_promise();
        if self.kind == CoroutineKind::AsyncGenerator {
            return self.run_async_generator(vm, mode, value);
        }
        // The function's own code settles its promise, so a throw here is a failure to enter it at all.
        let result = self.run(vm, mode, value);
        vm.catch(result)?.inspect_err(|&error| self.promise().reject(vm, error)).ok();
        Ok(())
    }

    /// Runs it to its next suspension or its end.
    #[inline(always)]
    fn run(&self, vm: &mut Vm, mode: ResumeMode, value: Value) -> JsResult<Value> {
        self.state.set(CoroutineState::Running);
        self.mode.set(mode);
        self.has_started.set(true);
        self.is_special_suspension.set(false);
        let result = match self.feedback().resume_code[self.point() as usize].get() {
            Some(code) => self.run_optimized(vm, code, value),
            None => self.run_cold(vm, value),
        };
        if result.is_err() || self.state() == CoroutineState::Running {
            self.finish();
        }
        result
    }

    #[inline(always)]
    fn feedback(&self) -> Gc<Feedback> {
        self.callee.template.feedback.get().expect("the function has run")
    }

    #[inline(always)]
    fn run_optimized(&self, vm: &mut Vm, code: Gc<Code>, sent: Value) -> JsResult<Value> {
        let argv = [self.callee.into(), self.registers()[Reg::THIS.index()].get(), sent, self.gc().into()];
        // Serving an interrupt runs no JavaScript, so the code is still valid afterwards.
        vm.check_stack()?;
        // SAFETY: these are the arguments that the code of a suspend point takes, and they are on the stack.
        let result = unsafe { vm.enter(code.entry(), argv.as_ptr(), 2, Value::UNDEFINED) };
        result.into_result()
    }

    /// Counts a resumption that has no code, and interprets it unless that makes it get some.
    #[inline(never)]
    fn run_cold(&self, vm: &mut Vm, sent: Value) -> JsResult<Value> {
        let (feedback, point) = (self.feedback(), self.point() as usize);
        let caller = vm.top_frame;
        let result = vm.in_realm(feedback.realm, |vm| {
            if feedback.back_edges.tick()
                && let Some(tiering) = crate::tiering(vm)
            {
                tiering.on_hot_resumption(vm, feedback, feedback.bytecode().suspend_points[point].pc + 1);
                if let Some(code) = feedback.resume_code[point].get() {
                    return self.run_optimized(vm, code, sent);
                }
            }
            vm.interpreter().resume(vm, self.object.gc(), sent)
        });
        vm.top_frame = caller;
        result
    }

    fn finish(&self) {
        self.state.set(CoroutineState::Completed);
        self.clear_registers();
        if self.kind == CoroutineKind::Generator {
            self.first.set_unbarriered(Value::UNDEFINED);
        }
    }
}

impl Trace for Coroutine {
    fn trace(&self, tracer: &mut Tracer) {
        self.object.trace(tracer);
        self.callee.trace(tracer);
        self.first.trace(tracer);
        self.last.trace(tracer);
        self.registers().trace(tracer);
    }
}
