//! How failures cross between the engine and the host: exceptions, terminations and panics.

use crate::context::State;
use crate::error::Details;
use crate::host_object::Contained;
use crate::{Context, Error, ErrorKind, Location, Result, Value};
use minijs_object::{self as js, Attributes, JsResult, Kind, Termination, Throw, Vm};
use minijs_parser::ParseError;
use minijs_runtime::{CapturedFrame, SourceLocation, clear_jobs, throw_parse_error};
use minijs_web::InspectOptions;
use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Weak};

/// The values that live [`Error`]s were made from. They stay here since an error may go to another thread.
#[derive(Default)]
pub(crate) struct ThrownValues {
    by_error: RefCell<HashMap<*const Details, (Weak<Details>, Value)>>,
    /// How many were left by the last pruning.
    survivors: Cell<usize>,
}

impl ThrownValues {
    fn insert(&self, error: &Error, value: Value) {
        if self.by_error.borrow().len() >= 2 * self.survivors.get() {
            self.prune();
        }
        self.by_error.borrow_mut().insert(Arc::as_ptr(&error.0), (Arc::downgrade(&error.0), value));
    }

    fn get(&self, error: &Error) -> Option<Value> {
        self.by_error.borrow().get(&Arc::as_ptr(&error.0)).map(|(_, value)| value.clone())
    }

    /// Lets go of the values whose errors are gone.
    pub fn prune(&self) {
        let mut by_error = self.by_error.borrow_mut();
        by_error.retain(|_, (error, _)| error.strong_count() > 0);
        self.survivors.set(by_error.len());
    }
}

impl State {
    /// Runs the host's code from inside the engine. An error is thrown; a panic is kept, and unwinds the script as
    /// a termination, since nothing may unwind through machine code.
    pub fn call_host<T>(&self, vm: &mut Vm, host: impl FnOnce(&mut Vm) -> Result<T>) -> JsResult<T> {
        match catch_unwind(AssertUnwindSafe(|| host(vm))) {
            Err(panic) => {
                self.panic.set(Some(panic));
                Err(vm.terminate(Termination::Interrupted))
            }
            Ok(_) if vm.termination().is_some() => Err(Throw),
            Ok(result) => result.map_err(|error| self.throw(vm, &error)),
        }
    }

    pub fn throw(&self, vm: &mut Vm, error: &Error) -> Throw {
        if let Some(Ok(value)) = self.thrown.get(error).map(|value| value.raw(vm)) {
            return vm.throw(value);
        }
        let kind = match (error.kind(), error.name()) {
            (ErrorKind::Exit(status), _) => return vm.terminate(Termination::Exit(status)),
            (_, Some("TypeError")) => js::ErrorKind::TypeError,
            (_, Some("RangeError")) => js::ErrorKind::RangeError,
            (_, Some("SyntaxError")) => js::ErrorKind::SyntaxError,
            _ => js::ErrorKind::Error,
        };
        let object = vm.new_error(kind, error.message());
        if let Some(code) = error.code() {
            let code = vm.string(code);
            let key = vm.key("code");
            object.add(vm, key, code.into(), Attributes::DEFAULT);
        }
        vm.throw(object.into())
    }

    /// The error for a thrown value.
    pub fn error_from(&self, vm: &mut Vm, thrown: js::Value) -> JsResult<Error> {
        let location = thrown_location(vm, thrown);
        let shown = match thrown.as_string() {
            Some(text) => text.to_rust_string(),
            None => {
                let options = InspectOptions { brackets_error: false, ..InspectOptions::default() };
                let shown = minijs_web::inspect(vm, thrown, &options);
                vm.catch(shown)?.unwrap_or_else(|_| thrown.describe())
            }
        };
        let (name, message, stack) = match thrown.as_object().filter(|object| object.kind() == Kind::Error) {
            Some(error) => {
                let whole =
                    |part: js::Value| part.as_string().map_or_else(|| part.describe(), |text| text.to_rust_string());
                let [name, message] = minijs_web::name_and_message(vm, error).map(|part| part.map(whole));
                (Some(name.unwrap_or_else(|| "Error".into())), message.unwrap_or_default(), Some(shown))
            }
            None => (None, shown, None),
        };
        let key = vm.key("code");
        let code = thrown.as_object().and_then(|error| Some(error.peek(vm, key)?.as_string()?.to_rust_string()));
        let error = Error(Arc::new(Details { kind: ErrorKind::Exception, name, message, code, stack, location }));
        self.thrown.insert(&error, Value::hold(vm, thrown));
        Ok(error)
    }
}

/// The place that an error object is about or was made at, or else where the value was thrown.
fn thrown_location(vm: &mut Vm, thrown: js::Value) -> Option<Location> {
    let object = thrown.as_object();
    if let Some(location) = object.and_then(|object| SourceLocation::of(vm, object)) {
        return Some(Location::new(&location.source, location.position));
    }
    let made =
        object.and_then(|object| CapturedFrame::all_of(&*object.captured_stack(vm)?).find_map(|frame| frame.place));
    let (template, pc) = made.or_else(|| vm.throw_site(thrown))?;
    let info = template.info();
    Some(Location::new(info.source(), info.bytecode()?.position_at(pc)))
}

impl Context {
    /// Takes what is being thrown. A termination goes on until it reaches the outermost call.
    #[cold]
    pub(crate) fn take_error(&mut self, is_outermost: bool) -> Error {
        let state = self.state().clone();
        let vm = self.vm_mut();
        if let Ok(error) = vm.contain_panic(|vm| vm.take_exception().and_then(|thrown| state.error_from(vm, thrown))) {
            return error;
        }
        let termination = vm.termination();
        if is_outermost {
            // What was queued belongs to the script that was stopped, and so does a second report of the same limit.
            if termination != Some(Termination::Panic) {
                state.tasks.reject_all(vm);
            }
            clear_jobs(vm);
            let _ = vm.poll_interrupts();
            vm.take_termination();
            drop(Contained::new(state.tasks.take_all()));
        }
        match termination {
            Some(Termination::Exit(status)) => Error::exit(status),
            Some(Termination::HeapLimit) => Error::of_kind(ErrorKind::HeapLimit, "the heap limit was reached"),
            Some(Termination::Panic) => {
                let message = format!("the engine has failed, which is a bug in minijs: {}", vm.panic_message());
                Error::of_kind(ErrorKind::Panic, &message)
            }
            _ if state.clock.has_expired() => Error::of_kind(ErrorKind::TimeLimit, "the time limit was reached"),
            _ => Error::of_kind(ErrorKind::Interrupted, "the script was interrupted"),
        }
    }

    /// The error for source that did not parse. Should a script see it, it is of the current realm and has its place.
    pub(crate) fn syntax_error(&mut self, error: ParseError) -> Error {
        let thrown = self.make(|vm| {
            throw_parse_error(vm, &error);
            vm.take_exception()
        });
        let error = Error::from_parse_error(error);
        thrown.map(|value| self.state().thrown.insert(&error, value)).err().unwrap_or(error)
    }

    /// An error that throws `value` when a host function returns it.
    pub fn throw(&mut self, value: &Value) -> Error {
        let thrown =
            value.raw(self.vm()).and_then(|value| self.run(|vm| Err::<std::convert::Infallible, _>(vm.throw(value))));
        let Err(error) = thrown;
        error
    }

    /// The value whose throwing in this engine caused `error`.
    pub fn thrown_value(&self, error: &Error) -> Option<Value> {
        self.state().thrown.get(error)
    }
}
