//! The globals beyond the language that a host can ask for.

use crate::context::State;
use crate::{Context, Result, Value};
use minijs_object::{JsResult, Vm};
use minijs_os::Patient;
use minijs_web::{InspectOptions, globals};
use std::io::Write;
use std::rc::Rc;

/// A group of globals that browsers and node have, and that reach no file, process or network.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Global {
    /// `queueMicrotask`.
    QueueMicrotask,
    /// `structuredClone`.
    StructuredClone,
    /// `TextEncoder` and `TextDecoder`.
    TextCoding,
    /// `atob` and `btoa`.
    Base64,
    /// `URL` and `URLSearchParams`.
    Url,
    /// `Event`, `CustomEvent`, `EventTarget`, `AbortController`, `AbortSignal` and `DOMException`.
    Events,
    /// `MessageChannel`, `MessagePort` and `MessageEvent`.
    Messaging,
    /// `Blob` and `File`.
    Blob,
    /// `crypto`, with `getRandomValues` and `randomUUID`. They read the system's source of random bytes.
    Crypto,
    /// `performance`, with its entries and `PerformanceObserver`. It gives scripts a precise clock.
    Performance,
}

impl Global {
    /// Every group.
    pub const ALL: &[Global] = &[
        Global::QueueMicrotask,
        Global::StructuredClone,
        Global::TextCoding,
        Global::Base64,
        Global::Url,
        Global::Events,
        Global::Messaging,
        Global::Blob,
        Global::Crypto,
        Global::Performance,
    ];
}

/// Where a message of `console` belongs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ConsoleStream {
    /// `log`, `info`, `debug` and the rest.
    Output,
    /// `error`, `warn`, `trace` and `assert`.
    Error,
}

/// Takes what scripts write to `console`.
pub trait Console {
    /// Takes one message, formatted as node would, with its line end.
    fn write(&self, stream: ConsoleStream, text: &str) -> Result<()>;

    /// Whether messages may have terminal colours.
    fn colors(&self, _stream: ConsoleStream) -> bool {
        false
    }
}

/// Writes to standard output and standard error.
impl Console for std::io::Stdout {
    fn write(&self, stream: ConsoleStream, text: &str) -> Result<()> {
        let written = match stream {
            ConsoleStream::Output => Patient(self.lock()).write_all(text.as_bytes()),
            ConsoleStream::Error => Patient(std::io::stderr()).write_all(text.as_bytes()),
        };
        written.map_err(|error| crate::Error::new(format!("cannot write to the console: {error}")))
    }
}

struct Sink {
    console: Rc<dyn Console>,
    state: Rc<State>,
}

fn stream(is_error: bool) -> ConsoleStream {
    if is_error { ConsoleStream::Error } else { ConsoleStream::Output }
}

impl minijs_web::ConsoleSink for Sink {
    fn write(&self, vm: &mut Vm, is_error: bool, text: &str) -> JsResult<()> {
        self.state.call_host(vm, |_| self.console.write(stream(is_error), text))
    }

    fn colors(&self, vm: &mut Vm, is_error: bool) -> JsResult<bool> {
        self.state.call_host(vm, |_| Ok(self.console.colors(stream(is_error))))
    }
}

impl Context {
    /// Defines a group of globals in the current realm. Each is made when a script first touches it.
    pub fn install(&mut self, global: Global) -> Result<()> {
        let group = match global {
            Global::QueueMicrotask => globals::QUEUE_MICROTASK,
            Global::StructuredClone => globals::STRUCTURED_CLONE,
            Global::TextCoding => globals::TEXT_CODING,
            Global::Base64 => globals::BASE64,
            Global::Url => globals::URL,
            Global::Events => globals::EVENTS,
            Global::Messaging => globals::MESSAGING,
            Global::Blob => globals::BLOB,
            Global::Crypto => globals::CRYPTO,
            Global::Performance => globals::PERFORMANCE,
        };
        self.run(|vm| globals::install(vm, group))
    }

    /// Connects the current realm's web globals to the host's event loop.
    ///
    /// They call `scheduler(task, milliseconds, keepsAlive)` to have the function `task` called after that delay.
    /// `keepsAlive` is false if the program may end without waiting for it. With no scheduler, messages and performance
    /// entries are delivered as promise jobs are, and `AbortSignal.timeout` throws.
    pub fn set_task_scheduler(&mut self, scheduler: &Value) -> Result<()> {
        let scheduler = scheduler.raw(self.vm())?;
        self.run(|vm| minijs_web::set_task_scheduler(vm, scheduler))
    }

    /// Shows a value as node's `util.inspect(value, options)` does. `options` is an object, or `undefined`.
    ///
    /// If it has a function `inspect`, custom inspectors get that as their third argument.
    ///
    /// ```
    /// let mut engine = minijs::Engine::new();
    /// let value = engine.eval("({ b: { c: 1 }, a: 2 })")?;
    /// let options = engine.eval("({ depth: 0, sorted: true })")?;
    /// assert_eq!(engine.inspect_with(&value, &options)?, "{ a: 2, b: [Object] }");
    /// # Ok::<(), minijs::Error>(())
    /// ```
    pub fn inspect_with(&mut self, value: &Value, options: &Value) -> Result<String> {
        let value = value.raw(self.vm())?;
        let options = options.raw(self.vm())?;
        self.run(|vm| {
            let options = InspectOptions::default().changed_by(vm, options)?;
            minijs_web::inspect(vm, value, &options)
        })
    }

    /// The line that `console.log` prints for `arguments`, with the options of [`Context::inspect_with`].
    pub fn format_with(&mut self, options: &Value, arguments: &[Value]) -> Result<String> {
        let options = options.raw(self.vm())?;
        let arguments = arguments.iter().map(|argument| argument.raw(self.vm())).collect::<Result<Vec<_>>>()?;
        self.run(|vm| {
            let options = InspectOptions::default().changed_by(vm, options)?;
            minijs_web::format_message(vm, &arguments, &options)
        })
    }

    /// A console that is not installed anywhere. It calls the function `write(text, isError)` with each message, and
    /// `options(isError)` for those of [`Context::inspect_with`] and for `groupIndentation`.
    pub fn new_console(&mut self, write: &Value, options: &Value) -> Result<Value> {
        let write = write.raw(self.vm())?;
        let options = options.raw(self.vm())?;
        self.make(|vm| minijs_web::new_console(vm, write, options))
    }

    /// Defines `console` in the current realm.
    ///
    /// ```
    /// let mut engine = minijs::Engine::new();
    /// engine.install_console(std::rc::Rc::new(std::io::stdout()))?;
    /// engine.eval::<()>("console.log('%s has', 'this', { keys: [1, 2] })")?;
    /// # Ok::<(), minijs::Error>(())
    /// ```
    pub fn install_console(&mut self, console: Rc<dyn Console>) -> Result<()> {
        let sink = Rc::new(Sink { console, state: self.state().clone() });
        self.run(|vm| minijs_web::install_console(vm, sink))
    }
}
