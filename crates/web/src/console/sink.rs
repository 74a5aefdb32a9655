//! Where a console's messages go, and who says how they are formatted.

use std::rc::Rc;

use minijs_object::{Gc, JsResult, Object, Trace, Tracer, Value, Vm};

use crate::idl::Dictionary;
use crate::inspect::InspectOptions;

const DEFAULT_GROUP_INDENTATION: usize = 2;

/// A host's end of a console. `is_error` tells messages for standard error from those for standard output.
pub trait ConsoleSink {
    /// Takes one message, with its line end.
    fn write(&self, vm: &mut Vm, is_error: bool, text: &str) -> JsResult<()>;

    /// Whether messages may have terminal colours.
    fn colors(&self, vm: &mut Vm, is_error: bool) -> JsResult<bool>;
}

pub(super) enum Sink {
    Host(Rc<dyn ConsoleSink>),
    /// The functions `write(text, isError)` and `options(isError)`.
    Script {
        write: Gc<Object>,
        options: Gc<Object>,
    },
}

impl Trace for Sink {
    fn trace(&self, tracer: &mut Tracer) {
        if let Sink::Script { write, options } = *self {
            [write, options].trace(tracer);
        }
    }
}

impl Sink {
    pub fn write(&self, vm: &mut Vm, is_error: bool, text: &str) -> JsResult<()> {
        match self {
            Sink::Host(host) => host.write(vm, is_error, text),
            Sink::Script { write, .. } => {
                let text = vm.try_string(text)?;
                vm.call(write.value(), Value::UNDEFINED, &[text.into(), is_error.into()]).map(drop)
            }
        }
    }

    pub fn options(&self, vm: &mut Vm, is_error: bool) -> JsResult<InspectOptions> {
        if let Sink::Host(host) = self {
            return Ok(InspectOptions { colors: host.colors(vm, is_error)?, ..InspectOptions::default() });
        }
        let given = self.script_options(vm, is_error)?;
        InspectOptions::default().changed_by(vm, given)
    }

    /// How many spaces each open group adds.
    pub fn group_indentation(&self, vm: &mut Vm, is_error: bool) -> JsResult<usize> {
        let given = self.script_options(vm, is_error)?;
        match Dictionary::of(vm, given)?.get(vm, "groupIndentation")? {
            Some(width) => Ok(width.to_number(vm)? as usize),
            None => Ok(DEFAULT_GROUP_INDENTATION),
        }
    }

    fn script_options(&self, vm: &mut Vm, is_error: bool) -> JsResult<Value> {
        match self {
            Sink::Host(_) => Ok(Value::UNDEFINED),
            Sink::Script { options, .. } => vm.call(options.value(), Value::UNDEFINED, &[is_error.into()]),
        }
    }
}
