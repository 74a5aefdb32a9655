//! The way into an engine: running source text, and its realms.

use crate::class::TracedValues;
use crate::clock::Clock;
use crate::exception::ThrownValues;
use crate::tasks::Tasks;
use crate::{Error, FromJs, InterruptHandle, IntoJs, Result, Value};
use minijs_bytecode::FunctionInfo;
use minijs_heap::{Collection, Gc, Rooted};
use minijs_object::{self as js, JsResult, Throw, Vm};
use minijs_os::{stack_pointer, thread_stack};
use minijs_parser::{ParseError, ProgramKind, Source, SourceOrigin};
use minijs_runtime::run_program;
use std::any::Any;
use std::cell::Cell;
use std::ops::Range;
use std::ptr::NonNull;
use std::rc::Rc;
use std::sync::Arc;

/// What the host's side keeps for one engine.
pub(crate) struct State {
    /// Whether a call from the host is in progress, so that any other is nested in it.
    pub is_running: Cell<bool>,
    pub clock: Clock,
    pub tasks: Tasks,
    pub traced: TracedValues,
    /// The panic of a host function, on its way out through the script's frames.
    pub panic: Cell<Option<Box<dyn Any + Send>>>,
    pub thrown: ThrownValues,
    /// The only stack that the collector scans, and that the stack limit guards.
    stack: Range<usize>,
    /// The stack limit that lets scripts use all of that stack that can be spared.
    pub lowest_stack_limit: usize,
}

impl State {
    pub fn new(vm: &Vm) -> Self {
        State {
            is_running: Cell::new(false),
            clock: Clock::default(),
            tasks: Tasks::default(),
            traced: TracedValues::default(),
            panic: Cell::new(None),
            thrown: ThrownValues::default(),
            stack: thread_stack(),
            lowest_stack_limit: vm.stack_limit(),
        }
    }

    #[inline]
    pub fn check_stack_is_own(&self) -> Result<()> {
        if self.stack.contains(&stack_pointer()) { Ok(()) } else { Err(foreign_stack()) }
    }

    /// Like [`State::call_host`], for code that takes a context.
    #[inline]
    pub fn lend<T>(self: &Rc<Self>, vm: &mut Vm, host: impl FnOnce(&mut Context) -> Result<T>) -> JsResult<T> {
        self.call_host(vm, |vm| host(Parts { vm: NonNull::from(vm), state: self.clone() }.context_mut()))
    }
}

/// An engine, with the right to use it: an [`Engine`](crate::Engine) has one for good, and a host function has one
/// while the script that called it waits.
pub(crate) struct Parts {
    pub vm: NonNull<Vm>,
    pub state: Rc<State>,
}

impl Parts {
    pub fn context(&self) -> &Context {
        // SAFETY: a `Context` is a transparent wrapper of such a slice.
        unsafe { &*(std::ptr::from_ref(std::slice::from_ref(self)) as *const Context) }
    }

    pub fn context_mut(&mut self) -> &mut Context {
        // SAFETY: a `Context` is a transparent wrapper of such a slice.
        unsafe { &mut *(std::ptr::from_mut(std::slice::from_mut(self)) as *mut Context) }
    }
}

/// Exclusive access to an engine. An [`Engine`](crate::Engine) dereferences to one, and host functions are lent one.
///
/// It has no size, so it cannot be taken away from its engine:
///
/// ```compile_fail,E0277
/// let (mut first, mut second) = (minijs::Engine::new(), minijs::Engine::new());
/// std::mem::swap::<minijs::Context>(&mut first, &mut second);
/// ```
///
/// And a host function cannot keep it:
///
/// ```compile_fail,E0521
/// let mut engine = minijs::Engine::new();
/// let kept = std::cell::RefCell::new(Vec::<&mut minijs::Context>::new());
/// engine.new_variadic_function("keep", move |context, _| Ok(kept.borrow_mut().push(context)));
/// ```
#[repr(transparent)]
pub struct Context([Parts]);

/// A global object with its own built-in objects. Values pass freely between the realms of one engine.
#[derive(Clone)]
pub struct Realm(Rooted<Gc<js::Realm>>);

impl PartialEq for Realm {
    fn eq(&self, other: &Self) -> bool {
        *self.0 == *other.0
    }
}

impl std::fmt::Debug for Realm {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Realm").finish_non_exhaustive()
    }
}

/// The result of [`Context::eval_interactive`].
#[derive(Clone, Debug)]
pub enum Completion {
    /// The input's value.
    Done(Value),
    /// The input has a top-level `await`, and this is the promise of its value.
    Awaiting(Value),
}

#[cold]
fn foreign_stack() -> Error {
    Error::range_error("An engine runs only on its thread's own stack")
}

impl Context {
    pub(crate) fn vm(&self) -> &Vm {
        // SAFETY: whoever made these parts lends the engine for as long as this context is borrowed.
        unsafe { self.0[0].vm.as_ref() }
    }

    pub(crate) fn vm_mut(&mut self) -> &mut Vm {
        // SAFETY: as above, and this borrow is exclusive.
        unsafe { self.0[0].vm.as_mut() }
    }

    pub(crate) fn state(&self) -> &Rc<State> {
        &self.0[0].state
    }

    /// Does work that may run scripts or throw, under the time limit.
    #[inline]
    pub(crate) fn run<T>(&mut self, work: impl FnOnce(&mut Vm) -> JsResult<T>) -> Result<T> {
        self.state().check_stack_is_own()?;
        let is_outermost = !self.state().is_running.replace(true);
        if is_outermost {
            self.state().clock.start_call();
        }
        let result = self.vm_mut().contain_panic(|vm| {
            // A host function that ignores a termination must not get scripts running again.
            if vm.termination().is_some() {
                return Err(Throw);
            }
            vm.check_stack()?;
            work(vm)
        });
        let result = result.map_err(|Throw| self.take_error(is_outermost));
        if is_outermost {
            self.state().is_running.set(false);
            self.state().clock.end_call();
        }
        if let Some(panic) = self.state().panic.take() {
            std::panic::resume_unwind(panic);
        }
        result
    }

    /// Does work whose result is a value.
    #[inline]
    pub(crate) fn make<T: Into<js::Value>>(&mut self, work: impl FnOnce(&mut Vm) -> JsResult<T>) -> Result<Value> {
        self.run(|vm| work(vm).map(|value| Value::hold(vm, value.into())))
    }

    pub(crate) fn parse(&mut self, name: &str, source: String, kind: ProgramKind) -> Result<Arc<FunctionInfo>> {
        self.parse_with(|vm| minijs_runtime::compile(vm, Source::new(name, source), kind, SourceOrigin::Host))
    }

    pub(crate) fn parse_with<T>(&mut self, parse: impl FnOnce(&Vm) -> Result<T, ParseError>) -> Result<T> {
        match self.vm_mut().contain_panic(|vm| Ok(parse(vm))) {
            Ok(parsed) => parsed.map_err(|error| self.syntax_error(error)),
            Err(Throw) => self.run(|_| Err(Throw)),
        }
    }

    /// Runs a script in the current realm, and converts the value of its last statement. Its promise reactions wait
    /// for [`Context::run_jobs`].
    pub fn eval<T: FromJs>(&mut self, source: &str) -> Result<T> {
        self.eval_script("<eval>", source)
    }

    /// Like [`Context::eval`], with the name that errors show and that `import()` resolves against.
    pub fn eval_script<T: FromJs>(&mut self, name: &str, source: impl Into<String>) -> Result<T> {
        let program = self.parse(name, source.into(), ProgramKind::Script)?;
        self.make(|vm| run_program(vm, program))?.to_rust(self)
    }

    /// Makes a function from the text of its body, which may start with `#!`. Errors give lines and columns of `body`,
    /// in a file called `name`, and `import()` resolves against that name.
    ///
    /// ```
    /// let mut engine = minijs::Engine::new();
    /// let area = engine.compile_function("area.js", &["width", "height"], "return width * height")?;
    /// assert_eq!(area.call::<i32>(&mut engine, (6, 7))?, 42);
    /// # Ok::<(), minijs::Error>(())
    /// ```
    pub fn compile_function(&mut self, name: &str, parameters: &[&str], body: impl Into<String>) -> Result<Value> {
        let (source, origin) = minijs_parser::function_body_source(name, parameters, &body.into());
        let program = self.parse_with(|vm| minijs_runtime::compile(vm, source, ProgramKind::Script, origin))?;
        self.make(|vm| run_program(vm, program))
    }

    /// Runs one input of a REPL: a script that may use `await`, and may declare an earlier `let` or `const` again.
    pub fn eval_interactive(&mut self, name: &str, source: &str) -> Result<Completion> {
        let program = self.parse(name, source.into(), ProgramKind::Repl)?;
        let completion = if program.is_async() { Completion::Awaiting } else { Completion::Done };
        self.make(|vm| run_program(vm, program)).map(completion)
    }

    /// The global object of the current realm.
    pub fn global(&self) -> Value {
        Value::hold(self.vm(), self.vm().global_object().into())
    }

    /// Sets a property of the global object.
    pub fn set_global(&mut self, name: &str, value: impl IntoJs) -> Result<()> {
        self.global().set(self, name, value)
    }

    /// The current realm. In a host function, that is the realm in which the function was made.
    pub fn realm(&self) -> Realm {
        Realm(self.vm().root(self.vm().realm()))
    }

    /// Makes another realm in this engine.
    pub fn new_realm(&mut self) -> Result<Realm> {
        self.run(|vm| {
            let realm = js::Realm::new(vm);
            Ok(Realm(vm.root(realm)))
        })
    }

    /// Does `work` with `realm` as the current one.
    pub fn in_realm<T>(&mut self, realm: &Realm, work: impl FnOnce(&mut Context) -> Result<T>) -> Result<T> {
        if !realm.0.belongs_to(&self.vm().heap) {
            return Err(Error::type_error("The realm belongs to another engine"));
        }
        let outer = self.realm();
        self.vm_mut().set_realm(*realm.0);
        let result = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| work(self)));
        self.vm_mut().set_realm(*outer.0);
        result.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }

    /// A handle by which another thread can stop this engine.
    pub fn interrupt_handle(&self) -> InterruptHandle {
        InterruptHandle { vm: self.vm().interrupt_handle().clone(), wakeups: self.state().tasks.wakeups.clone() }
    }

    /// Frees all that can no longer be reached. The engine also does so by itself.
    pub fn collect_garbage(&mut self) {
        self.state().thrown.prune();
        self.vm_mut().collect_garbage(Collection::Full);
    }
}

impl Value {
    /// The realm of a function, or of the constructor that an object inherits.
    pub fn realm(&self, context: &mut Context) -> Result<Realm> {
        let object = self.object(context)?;
        context.run(|vm| {
            let mut constructor = || object.peek(vm, vm.names.constructor)?.as_callable();
            let function = object.value().as_callable().or_else(&mut constructor);
            let realm = function.map_or(Ok(vm.realm()), |function| function.function_realm(vm))?;
            Ok(Realm(vm.root(realm)))
        })
    }
}
