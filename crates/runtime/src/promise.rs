//! Promises, their reactions and their capabilities.
//!
//! Where no program could tell, a promise is settled directly, with no resolving functions.

use std::cell::Cell;

use minijs_heap::{Field, Gc, trace_fields};
use minijs_object::{
    Args, Boxed, Intrinsic, JsResult, Kind, Native, NativeFunction, Object, Pristine, RealmShape, Shape, Value, Vm,
    payload,
};

use crate::continuation_data::{bind_reaction, unbind_reaction};
use crate::jobs::push_job;
use crate::{CapturedFrame, Coroutine, FrameKind, Job, Jobs, enqueue_job};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub enum PromiseState {
    Pending,
    Fulfilled,
    Rejected,
}

#[repr(C)]
pub struct Promise {
    pub object: Object,
    /// The result, or while it is pending its newest reaction, if it has any.
    slot: Field<Value>,
    state: Cell<PromiseState>,
    is_handled: Cell<bool>,
}

trace_fields!(Promise { object, slot });

/// The jobs to run when a promise settles. Each gets the reaction's three values, and then the result.
pub struct Handlers {
    pub fulfilled: fn(&mut Vm, [Value; 4]) -> JsResult<()>,
    pub rejected: fn(&mut Vm, [Value; 4]) -> JsResult<()>,
}

impl Handlers {
    #[inline]
    fn job(&self, state: PromiseState, [first, second, third]: [Value; 3], result: Value) -> Job {
        let run = if state == PromiseState::Fulfilled { self.fulfilled } else { self.rejected };
        Job { run, values: [first, second, third, result] }
    }
}

/// The values are the two functions and the derived promise's capability.
static THEN: Handlers = Handlers {
    fulfilled: |vm, [handler, _, derived, value]| run_handler(vm, handler, derived, Ok(value)),
    rejected: |vm, [_, handler, derived, reason]| run_handler(vm, handler, derived, Err(reason)),
};

/// Tells stack traces who waits, if it is a reaction's last value and an element's index is the one before.
pub struct CombinatorCall {
    pub function: Gc<Object>,
    pub promise: Value,
}

payload!(CombinatorCall, "CombinatorCall", { function, promise });

struct Reaction {
    handlers: &'static Handlers,
    values: [Value; 3],
    /// The reaction that was added before this one. Settling reverses the list.
    link: Field<Value>,
}

payload!(Reaction, "Reaction", { values, link });

impl Promise {
    /// The word after `slot` in a new promise, for machine code that makes one.
    pub const FIRST_FLAGS: u64 = {
        assert!(size_of::<Self>() == size_of::<Object>() + 16);
        PromiseState::Pending as u64
    };

    /// A pending promise of the running realm.
    #[inline]
    pub fn new(vm: &mut Vm) -> Gc<Self> {
        let shape = vm.realm_shape(RealmShape::Promise);
        Self::with_shape(vm, shape)
    }

    pub fn with_prototype(vm: &mut Vm, prototype: Gc<Object>) -> Gc<Self> {
        let shape = Shape::root(vm, Some(prototype), Kind::Promise, 0);
        Self::with_shape(vm, shape)
    }

    #[inline]
    fn with_shape(vm: &mut Vm, shape: Gc<Shape>) -> Gc<Self> {
        vm.allocate_object_with_values(shape, 0, |object| Self {
            object,
            slot: Field::new(Value::UNDEFINED),
            state: Cell::new(PromiseState::Pending),
            is_handled: Cell::new(false),
        })
    }

    /// PromiseResolve with the running realm's `Promise`: `value` itself if it is one of those.
    #[inline]
    pub fn resolved(vm: &mut Vm, value: Value) -> JsResult<Gc<Self>> {
        if let Some(promise) = value.downcast::<Self>() {
            if promise.is_pristine(vm) {
                return Ok(promise);
            }
            let constructor = promise.object.get(vm, vm.names.constructor)?;
            if vm.is_intrinsic(constructor, Intrinsic::Promise) {
                return Ok(promise);
            }
        }
        let promise = Self::new(vm);
        promise.resolve(vm, value).map(|()| promise)
    }

    #[inline]
    pub fn state(&self) -> PromiseState {
        self.state.get()
    }

    /// The value or the reason, once it has settled.
    pub fn result(&self) -> Option<Result<Value, Value>> {
        match self.state() {
            PromiseState::Pending => None,
            PromiseState::Fulfilled => Some(Ok(self.slot.get())),
            PromiseState::Rejected => Some(Err(self.slot.get())),
        }
    }

    /// Whether its `then`, its `constructor` and that one's species are the running realm's own.
    #[inline]
    pub fn is_pristine(&self, vm: &mut Vm) -> bool {
        vm.realm().has_shape(RealmShape::Promise, self.object.shape_id()) && vm.is_pristine(Pristine::Promise)
    }

    /// Keeps a rejection from being reported as unhandled.
    pub fn mark_handled(&self) {
        self.is_handled.set(true);
    }

    /// What a resolve function does, on its first call. It fails only if the engine is terminating.
    #[inline]
    pub fn resolve(&self, vm: &mut Vm, resolution: Value) -> JsResult<()> {
        let Some(object) = resolution.as_object() else {
            self.fulfill(vm, resolution);
            return Ok(());
        };
        let then = if object == self.object.gc() {
            Err(vm.type_error("Chaining cycle detected for promise #<Promise>"))
        } else {
            object.get(vm, vm.names.then)
        };
        match vm.catch(then)? {
            Ok(then) if then.is_callable() => {
                enqueue_job(
                    vm,
                    Job { run: follow_thenable, values: [self.gc().into(), resolution, then, Value::UNDEFINED] },
                );
            }
            Ok(_) => self.fulfill(vm, resolution),
            Err(error) => self.reject(vm, error),
        }
        Ok(())
    }

    /// Resolves it with a value, or rejects it with the pending exception.
    pub fn complete(&self, vm: &mut Vm, result: JsResult<Value>) -> JsResult<()> {
        Capability::Direct(self.gc()).complete(vm, result)
    }

    #[inline]
    pub fn fulfill(&self, vm: &mut Vm, value: Value) {
        self.settle(vm, PromiseState::Fulfilled, value);
    }

    pub fn reject(&self, vm: &mut Vm, reason: Value) {
        if !self.is_handled.get() {
            let rejected = &mut Jobs::of(vm).rejected_promises;
            if rejected.len() == rejected.capacity() {
                rejected.retain(|promise| !promise.is_handled.get());
                rejected.reserve(rejected.len());
            }
            rejected.push(self.gc());
        }
        self.settle(vm, PromiseState::Rejected, reason);
    }

    #[inline]
    fn settle(&self, vm: &mut Vm, state: PromiseState, result: Value) {
        if self.state() != PromiseState::Pending {
            return;
        }
        let (mut newest, mut oldest) = (self.slot.get(), Value::UNDEFINED);
        while let Some(reaction) = newest.boxed::<Reaction>() {
            let earlier = reaction.link.get();
            reaction.link.set(reaction, oldest);
            (oldest, newest) = (newest, earlier);
        }
        while let Some(reaction) = oldest.boxed::<Reaction>() {
            push_job(vm, reaction.handlers.job(state, reaction.values, result));
            oldest = reaction.link.get();
        }
        self.slot.set(self, result);
        self.state.set(state);
    }

    /// Has one of `handlers` run as a job once this has settled.
    #[inline]
    pub fn react(&self, vm: &mut Vm, handlers: &'static Handlers, values: [Value; 3]) {
        self.mark_handled();
        if self.state() == PromiseState::Pending {
            let (handlers, values) = bind_reaction(vm, handlers, values);
            let reaction = Boxed::new(vm, Reaction { handlers, values, link: Field::new(self.slot.get()) });
            self.slot.set(self, reaction.into());
        } else {
            enqueue_job(vm, handlers.job(self.state(), values, self.slot.get()));
        }
    }

    /// PerformPromiseThen. A handler that is not callable passes the result on.
    pub fn then(&self, vm: &mut Vm, on_fulfilled: Value, on_rejected: Value, derived: Option<Capability>) {
        let derived = derived.map_or(Value::UNDEFINED, Capability::to_value);
        self.react(vm, &THEN, [on_fulfilled, on_rejected, derived]);
    }

    /// If just one thing waits for this promise: its frame, if it has one, and the promise that it will settle.
    pub(crate) fn waiter(&self) -> Option<(Option<CapturedFrame>, Option<Gc<Self>>)> {
        let reaction = self.slot.get().boxed::<Reaction>().filter(|reaction| reaction.link.get().is_undefined())?;
        let (handlers, [first, second, third]) = unbind_reaction(reaction.handlers, reaction.values);
        if std::ptr::eq(handlers, &THEN) {
            return Some((None, third.downcast()));
        }
        if let Some(call) = third.boxed::<CombinatorCall>() {
            let frame = CapturedFrame {
                foreign: None,
                place: None,
                callee: Some(call.function),
                receiver: second,
                kind: FrameKind::Combinator,
            };
            return Some((Some(frame), call.promise.downcast()));
        }
        let coroutine = first.downcast::<Coroutine>()?;
        Some((coroutine.awaiting_frame(), coroutine.next_promise()))
    }

    /// CreateResolvingFunctions: a resolve and a reject function, of which only the first call counts.
    pub fn resolving_functions(&self, vm: &mut Vm) -> [Value; 2] {
        // The resolve function holds the promise until either is called, and the reject function holds the other.
        static RESOLVE: Native = Native::function("", 1, |vm, args| {
            take_promise(args.callee().into()).map_or(Ok(()), |promise| promise.resolve(vm, args.get(0)))?;
            Ok(Value::UNDEFINED)
        });
        static REJECT: Native = Native::function("", 1, |vm, args| {
            take_promise(args.captured(0)).inspect(|promise| promise.reject(vm, args.get(0)));
            Ok(Value::UNDEFINED)
        });
        let resolve = vm.new_native_closure(&RESOLVE, &[self.gc().into()]).into();
        [resolve, vm.new_native_closure(&REJECT, &[resolve]).into()]
    }

    /// Calls `function` with new resolving functions, and rejects this if that throws before either is called.
    pub fn run_executor(&self, vm: &mut Vm, function: Value, this: Value) -> JsResult<()> {
        let functions @ [_, reject] = self.resolving_functions(vm);
        let result = vm.call(function, this, &functions);
        vm.catch(result)?.or_else(|error| vm.call(reject, Value::UNDEFINED, &[error])).map(drop)
    }
}

fn take_promise(resolve: Value) -> Option<Gc<Promise>> {
    let resolve = resolve.downcast::<NativeFunction>()?;
    resolve.captured(0).downcast().inspect(|_| resolve.set_captured(0, Value::UNDEFINED))
}

/// NewPromiseReactionJob.
fn run_handler(vm: &mut Vm, handler: Value, derived: Value, settled: Result<Value, Value>) -> JsResult<()> {
    Jobs::of(vm).running_promise = derived.downcast();
    let result = match settled {
        Ok(argument) | Err(argument) if handler.is_callable() => vm.call(handler, Value::UNDEFINED, &[argument]),
        _ => settled.map_err(|reason| vm.throw(reason)),
    };
    match Capability::from_value(derived) {
        Some(capability) => capability.complete(vm, result),
        None => vm.catch(result).map(drop),
    }
}

/// NewPromiseResolveThenableJob.
fn follow_thenable(vm: &mut Vm, [promise, thenable, then, _]: [Value; 4]) -> JsResult<()> {
    let promise = promise.downcast::<Promise>().expect("the job is made with a promise");
    match thenable.downcast::<Promise>().filter(|thenable| thenable.is_pristine(vm)) {
        Some(pristine) if pristine.object.peek(vm, vm.names.then) == Some(then) => {
            pristine.then(vm, Value::UNDEFINED, Value::UNDEFINED, Some(Capability::Direct(promise)));
            Ok(())
        }
        _ => promise.run_executor(vm, then, thenable),
    }
}

/// A promise made by any constructor, with the functions that its executor was given.
pub struct ResolvingFunctions {
    promise: Field<Value>,
    resolve: Field<Value>,
    reject: Field<Value>,
}

payload!(ResolvingFunctions, "PromiseCapability", { promise, resolve, reject });

/// A promise and the means to settle it.
#[derive(Clone, Copy)]
pub enum Capability {
    /// One of ours, which whoever holds this settles at most once.
    Direct(Gc<Promise>),
    Functions(Gc<Boxed<ResolvingFunctions>>),
}

impl Capability {
    /// NewPromiseCapability.
    pub fn new(vm: &mut Vm, constructor: Value) -> JsResult<Self> {
        if vm.is_intrinsic(constructor, Intrinsic::Promise) {
            return Ok(Self::Direct(Promise::new(vm)));
        }
        static EXECUTOR: Native = Native::function("", 2, keep_resolving_functions);
        let constructor = constructor.require_constructor(vm)?;
        let functions = ResolvingFunctions::new(vm, Value::UNDEFINED, [Value::UNDEFINED; 2]);
        let executor = vm.new_native_closure(&EXECUTOR, &[functions.into()]);
        functions.promise.set(functions, vm.construct(constructor, &[executor.into()])?.into());
        if !functions.resolve.get().is_callable() || !functions.reject.get().is_callable() {
            return Err(vm.type_error("Promise resolve or reject function is not callable"));
        }
        Ok(Self::Functions(functions))
    }

    /// The same capability with functions that can be given to a program, and those functions.
    pub fn with_functions(self, vm: &mut Vm) -> (Self, [Value; 2]) {
        let functions = match self {
            Self::Direct(promise) => {
                let pair = promise.resolving_functions(vm);
                ResolvingFunctions::new(vm, promise.into(), pair)
            }
            Self::Functions(functions) => functions,
        };
        (Self::Functions(functions), [functions.resolve.get(), functions.reject.get()])
    }

    pub fn promise(self) -> Value {
        match self {
            Self::Direct(promise) => promise.into(),
            Self::Functions(functions) => functions.promise.get(),
        }
    }

    pub fn resolve(self, vm: &mut Vm, value: Value) -> JsResult<Value> {
        match self {
            Self::Direct(promise) => promise.resolve(vm, value).map(|()| Value::UNDEFINED),
            Self::Functions(functions) => vm.call(functions.resolve.get(), Value::UNDEFINED, &[value]),
        }
    }

    pub fn reject(self, vm: &mut Vm, reason: Value) -> JsResult<Value> {
        match self {
            Self::Direct(promise) => {
                promise.reject(vm, reason);
                Ok(Value::UNDEFINED)
            }
            Self::Functions(functions) => vm.call(functions.reject.get(), Value::UNDEFINED, &[reason]),
        }
    }

    /// Resolves with a value, or rejects with the pending exception.
    #[inline]
    pub fn complete(self, vm: &mut Vm, result: JsResult<Value>) -> JsResult<()> {
        match vm.catch(result)? {
            Ok(value) => self.resolve(vm, value).map(drop),
            Err(reason) => self.reject(vm, reason).map(drop),
        }
    }

    /// The capability as one value, for a reaction or a closure to carry.
    pub fn to_value(self) -> Value {
        match self {
            Self::Direct(promise) => promise.into(),
            Self::Functions(functions) => functions.into(),
        }
    }

    /// The capability that a reaction or a closure was given.
    pub fn carried(value: Value) -> Self {
        Self::from_value(value).expect("the value of a capability")
    }

    fn from_value(value: Value) -> Option<Self> {
        value.downcast().map(Self::Direct).or_else(|| value.boxed().map(Self::Functions))
    }
}

impl ResolvingFunctions {
    fn new(vm: &mut Vm, promise: Value, functions: [Value; 2]) -> Gc<Boxed<Self>> {
        let [resolve, reject] = functions.map(Field::new);
        Boxed::new(vm, Self { promise: Field::new(promise), resolve, reject })
    }
}

fn keep_resolving_functions(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let functions = args.captured(0).boxed::<ResolvingFunctions>().expect("the executor is made with them");
    if !functions.resolve.get().is_undefined() || !functions.reject.get().is_undefined() {
        return Err(vm.type_error("Promise executor has already been invoked with non-undefined arguments"));
    }
    functions.resolve.set(functions, args.get(0));
    functions.reject.set(functions, args.get(1));
    Ok(Value::UNDEFINED)
}

/// Awaits `value` on behalf of Rust code: one of `handlers` runs as a job once it has settled.
#[inline]
pub fn await_with(vm: &mut Vm, value: Value, handlers: &'static Handlers, values: [Value; 3]) -> JsResult<()> {
    if value.is_object() {
        Promise::resolved(vm, value)?.react(vm, handlers, values);
    } else {
        enqueue_job(vm, handlers.job(PromiseState::Fulfilled, values, value));
    }
    Ok(())
}

/// The oldest promise that was rejected and still has no handler. Each is given once.
pub fn take_unhandled_rejection(vm: &mut Vm) -> Option<Gc<Promise>> {
    let rejected = &mut Jobs::of(vm).rejected_promises;
    rejected.retain(|promise| !promise.is_handled.get());
    (!rejected.is_empty()).then(|| rejected.remove(0))
}
