//! The traits through which this crate reaches the layers above it, one for each.

use std::any::{Any, TypeId};
use std::rc::Rc;

use minijs_bytecode::{Bytecode, FunctionInfo};
use minijs_heap::{CollectionEvent, Gc, Header, Tracer};

use crate::function::entry_for;
use crate::{
    Code, Definitions, Entry, ForeignPlace, Frame, JsResult, JsString, Object, Template, Trampoline, Value, Vm,
};

/// Scripts, modules, promises and coroutines. It is kept in the engine: see [`Vm::runtime`].
pub trait Runtime: Any {
    fn trace_roots(&self, tracer: &mut Tracer);

    /// Traces a promise, a coroutine or a module.
    fn trace_cell(&self, cell: Gc<Header>, tracer: &mut Tracer);

    /// Words that describe at most `limit` frames, without those from the innermost call of `hidden` inwards.
    fn capture_stack(&self, vm: &Vm, hidden: Option<Gc<Object>>, limit: usize) -> Vec<Value>;
}

/// Runs bytecode.
pub trait Interpreter {
    /// The entry of closures that have no optimized code.
    fn entry(&self) -> Entry;

    /// Runs a coroutine from where it is suspended, with the value that is sent, until it suspends or ends.
    fn resume(&self, vm: &mut Vm, coroutine: Gc<Object>, sent: Value) -> JsResult<Value>;
}

/// The built-in objects.
pub trait Library {
    fn definitions(&self) -> &'static Definitions;

    /// Compiles a regular expression literal to a cell that its site can keep.
    fn compile_regexp(&self, vm: &mut Vm, source: Gc<JsString>, flags: Gc<JsString>) -> JsResult<Value>;

    /// Makes a RegExp object from what `compile_regexp` gave. Optimized code makes more like it: that cell is all of its
    /// [data](crate::Instance), and its one property, which admits any value, is 0.
    fn new_regexp(&self, vm: &mut Vm, compiled: Value) -> Value;
}

/// The maker of optimized code.
pub trait Optimizer {
    /// Called when a function is first run.
    fn thresholds(&self, template: Gc<Template>, bytecode: &Bytecode) -> Thresholds;

    /// Called when a piece of code's watchpoint fires. It must not allocate or run JavaScript.
    fn invalidate(&self, vm: &mut Vm, code: Gc<Code>);
}

/// Runs code in another language, which is WebAssembly.
pub trait ForeignLayer: Any {
    /// The calls that a frame whose site is [`Frame::FOREIGN`] stands for, innermost first.
    fn places<'a>(&'a self, frame: &'a Frame) -> Box<dyn Iterator<Item = ForeignPlace> + 'a>;
}

/// The counts at which a new function is first hot.
#[derive(Clone, Copy)]
pub struct Thresholds {
    pub calls: u64,
    pub back_edges: u64,
}

impl Thresholds {
    pub const NEVER: Self = Self { calls: u64::MAX, back_edges: u64::MAX };
}

/// A host's tracer or profiler.
pub trait Observer {
    fn on_collection(&self, _event: &CollectionEvent) {}

    /// Called as a function is about to run for the first time.
    fn on_first_run(&self, _function: &FunctionInfo) {}

    /// Called at the first poll after [`InterruptHandle::request_callback`](crate::InterruptHandle::request_callback).
    fn on_interrupt(&self, _vm: &Vm) {}
}

/// The layers above the object model, as one engine has them. The default is none at all, for testing this crate.
pub struct Layers {
    runtime: Box<dyn Runtime>,
    /// These two are asked for often, so they are not left behind a virtual call.
    runtime_type: TypeId,
    interpreter_entry: Entry,
    interpreter: &'static dyn Interpreter,
    library: &'static dyn Library,
    optimizer: Option<Rc<dyn Optimizer>>,
    foreign: Option<Rc<dyn ForeignLayer>>,
    trampoline: Option<Trampoline>,
    observers: Vec<Box<dyn Observer>>,
}

impl Layers {
    pub fn new<R: Runtime>(runtime: R, interpreter: &'static dyn Interpreter, library: &'static dyn Library) -> Self {
        Self {
            runtime: Box::new(runtime),
            runtime_type: TypeId::of::<R>(),
            interpreter_entry: interpreter.entry(),
            interpreter,
            library,
            optimizer: None,
            foreign: None,
            trampoline: None,
            observers: Vec::new(),
        }
    }

    pub(crate) fn runtime(&self) -> &dyn Runtime {
        &*self.runtime
    }
}

impl Vm {
    /// The runtime, which is an `R`.
    #[inline(always)]
    pub fn runtime<R: Runtime>(&self) -> &R {
        assert!(self.layers.runtime_type == TypeId::of::<R>());
        // SAFETY: that is the type which was boxed.
        unsafe { &*std::ptr::from_ref(&*self.layers.runtime).cast() }
    }

    #[inline(always)]
    pub fn runtime_mut<R: Runtime>(&mut self) -> &mut R {
        assert!(self.layers.runtime_type == TypeId::of::<R>());
        // SAFETY: that is the type which was boxed.
        unsafe { &mut *std::ptr::from_mut(&mut *self.layers.runtime).cast() }
    }

    #[inline(always)]
    pub fn interpreter(&self) -> &'static dyn Interpreter {
        self.layers.interpreter
    }

    #[inline(always)]
    pub fn interpreter_entry(&self) -> Entry {
        self.layers.interpreter_entry
    }

    #[inline(always)]
    pub fn library(&self) -> &'static dyn Library {
        self.layers.library
    }

    pub fn set_optimizer(&mut self, optimizer: Rc<dyn Optimizer>) {
        self.layers.optimizer = Some(optimizer);
    }

    pub fn set_foreign_layer(&mut self, layer: Rc<dyn ForeignLayer>) {
        self.layers.foreign = Some(layer);
    }

    #[inline]
    pub fn foreign_layer(&self) -> Option<&Rc<dyn ForeignLayer>> {
        self.layers.foreign.as_ref()
    }

    /// Has Rust call every entry through `trampoline` from now on.
    pub fn set_trampoline(&mut self, trampoline: Trampoline) {
        self.layers.trampoline = Some(trampoline);
    }

    #[inline(always)]
    pub(crate) fn trampoline(&self) -> Option<Trampoline> {
        self.layers.trampoline
    }

    pub(crate) fn thresholds(&self, template: Gc<Template>, bytecode: &Bytecode) -> Thresholds {
        self.layers.optimizer.as_ref().map_or(Thresholds::NEVER, |optimizer| optimizer.thresholds(template, bytecode))
    }

    pub(crate) fn invalidate_code(&mut self, code: Gc<Code>) {
        if let Some(optimizer) = self.layers.optimizer.clone() {
            optimizer.invalidate(self, code);
        }
    }

    pub fn add_observer(&mut self, observer: impl Observer + 'static) {
        self.layers.observers.push(Box::new(observer));
    }

    pub(crate) fn notify(&self, tell: impl Fn(&dyn Observer)) {
        for observer in &self.layers.observers {
            tell(&**observer);
        }
    }
}

/// Stands for a layer that an engine does not have.
struct Absent;

impl Default for Layers {
    fn default() -> Self {
        Self::new(Absent, &Absent, &Absent)
    }
}

impl Runtime for Absent {
    fn trace_roots(&self, _tracer: &mut Tracer) {}

    fn trace_cell(&self, _cell: Gc<Header>, _tracer: &mut Tracer) {
        unreachable!("only the runtime makes such cells");
    }

    fn capture_stack(&self, _vm: &Vm, _hidden: Option<Gc<Object>>, _limit: usize) -> Vec<Value> {
        Vec::new()
    }
}

impl Interpreter for Absent {
    fn entry(&self) -> Entry {
        entry_for!(|vm: &mut Vm, _| Err(vm.type_error("This engine has no interpreter")))
    }

    fn resume(&self, _vm: &mut Vm, _coroutine: Gc<Object>, _sent: Value) -> JsResult<Value> {
        unreachable!("only the interpreter makes coroutines")
    }
}

impl Library for Absent {
    fn definitions(&self) -> &'static Definitions {
        static NONE: Definitions = Definitions::new(&[]);
        &NONE
    }

    fn compile_regexp(&self, vm: &mut Vm, _source: Gc<JsString>, _flags: Gc<JsString>) -> JsResult<Value> {
        Err(vm.type_error("This engine has no regular expressions"))
    }

    fn new_regexp(&self, _vm: &mut Vm, _compiled: Value) -> Value {
        unreachable!("no pattern has been compiled")
    }
}
