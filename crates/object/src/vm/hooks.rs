//! The functions through which this crate reaches the layers above it.

use minijs_heap::{CollectionEvent, Gc};

use crate::function::entry_for;
use crate::{Code, Coroutine, Entry, JsResult, JsString, Value, Vm};

/// The defaults make an engine that has objects and built-in functions, but cannot run source text.
#[derive(Clone, Copy)]
pub struct Hooks {
    /// The entry of closures that have no optimized code.
    pub interpreter_entry: Entry,
    /// Runs a coroutine from where it is suspended, with the value that is sent, until it suspends or ends.
    pub resume: fn(&mut Vm, Gc<Coroutine>, Value) -> JsResult<Value>,
    /// Called when a piece of code's watchpoint fires. It must not allocate or run JavaScript.
    pub invalidate_code: fn(&mut Vm, Gc<Code>),
    /// Compiles a regular expression literal, given its source and flags, to a cell that its site can keep.
    pub compile_regexp: fn(&mut Vm, Gc<JsString>, Gc<JsString>) -> JsResult<Value>,
    /// Makes a RegExp object from what `compile_regexp` gave.
    pub new_regexp: fn(&mut Vm, Value) -> Value,
    pub on_collection: fn(&CollectionEvent),
}

const NO_INTERPRETER: &str = "This engine has no interpreter";

impl Default for Hooks {
    fn default() -> Self {
        Self {
            interpreter_entry: entry_for!(|vm: &mut Vm, _| Err(vm.type_error(NO_INTERPRETER))),
            resume: |vm, _, _| Err(vm.type_error(NO_INTERPRETER)),
            invalidate_code: |_, _| {},
            compile_regexp: |vm, _, _| Err(vm.type_error("This engine has no regular expressions")),
            new_regexp: |_, compiled| compiled,
            on_collection: |_| {},
        }
    }
}
