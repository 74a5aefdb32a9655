//! The globals beyond the language that a host can ask for.

use crate::context::State;
use crate::{Context, Result};
use minijs_object::{JsResult, Vm};
use std::io::Write;
use std::rc::Rc;

/// A group of globals that browsers and node have, and that reach nothing outside the engine.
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
            ConsoleStream::Output => self.lock().write_all(text.as_bytes()),
            ConsoleStream::Error => std::io::stderr().write_all(text.as_bytes()),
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
    /// Defines a group of globals in the current realm.
    pub fn install(&mut self, global: Global) -> Result<()> {
        self.run(match global {
            Global::QueueMicrotask => minijs_web::install_queue_microtask,
            Global::StructuredClone => minijs_web::install_structured_clone,
            Global::TextCoding => minijs_web::install_text_coding,
            Global::Base64 => minijs_web::install_base64,
        })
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
        let sink = Box::new(Sink { console, state: self.state().clone() });
        self.run(|vm| minijs_web::install_console(vm, sink))
    }
}
