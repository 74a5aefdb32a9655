//! Making and dropping an engine, and stopping it from outside.

use crate::context::{Parts, State};
use crate::tasks::Wakeups;
use crate::{Context, Error, ErrorKind, Options, Result, Tuning};
use minijs_bytecode::FunctionInfo;
use minijs_heap::{CollectionEvent, HeapOptions};
use minijs_object::{Library, Observer, OwnedVm, Vm};
use minijs_os::Patient;
use std::io::Write;
use std::ops::{Deref, DerefMut};
use std::rc::Rc;
use std::sync::Arc;

/// A heap with its realms and compiled code. Its operations are those of the [`Context`] that it dereferences to.
///
/// Engines share nothing, and each stays on the thread that made it:
///
/// ```compile_fail,E0277
/// let engine = minijs::Engine::new();
/// std::thread::spawn(move || drop(engine));
/// ```
///
/// It runs only on that thread's own stack. On any other, such as a stackful coroutine's, its operations give a
/// `RangeError`.
pub struct Engine {
    /// Keeps the engine that `parts` points to.
    _owner: OwnedVm,
    parts: Parts,
}

impl Engine {
    /// An engine with one realm and no limits.
    ///
    /// # Panics
    /// If the system gives no address space for a heap. [`Engine::with_options`] reports that as an error.
    pub fn new() -> Self {
        Self::with_options(Options::default()).expect("an engine with the default options")
    }

    /// An engine with one realm.
    pub fn with_options(options: Options) -> Result<Self> {
        let tuning = &options.tuning;
        let stress_interval = tuning.gc_interval.map(|interval| interval.get() as usize);
        let heap = HeapOptions { limit: options.heap_limit, stress_interval, verify: tuning.verify_heap };
        let mut vm = Vm::create(heap, minijs_interpreter::layers(library(tuning)))
            .ok_or_else(|| Error::of_kind(ErrorKind::HeapLimit, "cannot reserve address space for the heap"))?;
        vm.builtins.default_locale = options.checked_locale()?;
        install_tuning(&mut vm, tuning);
        #[cfg(all(feature = "wasm", any(target_arch = "x86_64", target_arch = "aarch64")))]
        crate::wasm::install(&mut vm, &options);
        crate::profiler::install(&mut vm, tuning)?;
        let parts = Parts { state: Rc::new(State::new(&vm)), vm: vm.as_ptr() };
        let mut engine = Engine { _owner: vm, parts };
        engine.set_stack_limit(options.stack_limit)?;
        // Otherwise the first call maps it, and would take a lack of address space for a stack overflow.
        if minijs_os::address_space_limit() != usize::MAX && !engine.vm_mut().stack.reserve_past_limit(0) {
            return Err(Error::of_kind(ErrorKind::HeapLimit, "cannot reserve address space for the stack"));
        }
        engine.set_time_limit(options.time_limit)?;
        Ok(engine)
    }
}

/// `WebAssembly` is absent without machine code, so that packages take their fallbacks.
fn library(tuning: &Tuning) -> &'static dyn Library {
    match tuning.optimize {
        #[cfg(all(feature = "wasm", any(target_arch = "x86_64", target_arch = "aarch64")))]
        true => &crate::wasm::LibraryWithWasm,
        _ => &minijs_builtins::StandardLibrary,
    }
}

/// Turns on the tiers, traces and extensions that `tuning` asks for.
fn install_tuning(vm: &mut Vm, tuning: &Tuning) {
    vm.builtins.regexp_code = tuning.optimize.then(minijs_os::CodeArena::new);
    #[cfg(all(feature = "jit", any(target_arch = "x86_64", target_arch = "aarch64")))]
    if tuning.optimize {
        crate::tiering::install(vm, tuning);
    }
    minijs_runtime::State::of_mut(vm).compiler.is_eager = !tuning.lazy;
    if tuning.natives_syntax {
        minijs_runtime::State::of_mut(vm).natives = Some(|name| minijs_bytecode::Runtime::native_named(name).is_some());
    }
    if tuning.trace_gc {
        vm.add_observer(CollectionTrace);
    }
    if tuning.print_bytecode {
        vm.add_observer(BytecodePrinter { filter: tuning.filter.clone() });
    }
}

struct CollectionTrace;

impl Observer for CollectionTrace {
    fn on_collection(&self, event: &CollectionEvent) {
        _ = writeln!(Patient(std::io::stderr()), "[gc] {event}");
    }
}

struct BytecodePrinter {
    filter: Option<String>,
}

impl Observer for BytecodePrinter {
    fn on_first_run(&self, function: &FunctionInfo) {
        if self.filter.as_ref().is_none_or(|name| *name == function.debug_name().to_string()) {
            _ = writeln!(Patient(std::io::stdout()), "{}", function.disassemble());
        }
    }
}

impl Default for Engine {
    fn default() -> Self {
        Self::new()
    }
}

impl Deref for Engine {
    type Target = Context;

    fn deref(&self) -> &Context {
        self.parts.context()
    }
}

impl DerefMut for Engine {
    fn deref_mut(&mut self) -> &mut Context {
        self.parts.context_mut()
    }
}

impl std::fmt::Debug for Engine {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Engine").finish_non_exhaustive()
    }
}

/// Stops an engine from any thread. It does nothing once the engine is gone.
///
/// ```
/// let mut engine = minijs::Engine::new();
/// let handle = engine.interrupt_handle();
/// std::thread::spawn(move || handle.interrupt());
/// let error = engine.eval::<()>("for (;;) try {} finally {}").unwrap_err();
/// assert_eq!(error.kind(), minijs::ErrorKind::Interrupted);
/// ```
#[derive(Clone)]
pub struct InterruptHandle {
    pub(crate) vm: minijs_object::InterruptHandle,
    pub(crate) wakeups: Arc<Wakeups>,
}

impl InterruptHandle {
    /// Ends what the engine is running or is being awaited for, or else the next thing that it runs, with
    /// [`ErrorKind::Interrupted`]. No script can catch that.
    pub fn interrupt(&self) {
        self.vm.request_termination();
        self.wakeups.wake_executor();
    }

    /// Withdraws an interrupt that the engine has not noticed yet.
    pub fn cancel(&self) {
        self.vm.cancel_termination();
    }
}

impl std::fmt::Debug for InterruptHandle {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("InterruptHandle").finish_non_exhaustive()
    }
}
