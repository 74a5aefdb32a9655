//! The `stack` of an error. What its frames are, and how they read, is the [`Runtime`](crate::Runtime)'s affair.

use minijs_heap::{Field, Gc};

use crate::{
    Attributes, Boxed, Intrinsic, JsResult, Object, Property, PropertyDescriptor, Value, ValueArray, Vm, payload,
};

/// What an object with a `stack` keeps under its private key.
pub struct CapturedStack {
    /// What [`Runtime::capture_stack`](crate::Runtime::capture_stack) gave.
    pub words: Gc<ValueArray>,
    /// The value of `stack`, or the hole until that is first read or written.
    pub formatted: Field<Value>,
}

payload!(CapturedStack, "CapturedStack", { words, formatted });

impl Vm {
    /// The running stack, without the frames from the innermost call of `hidden` inwards.
    pub(super) fn new_captured_stack(&mut self, hidden: Option<Gc<Object>>) -> Value {
        let limit = self.intrinsic(Intrinsic::Error).peek(self, self.names.stack_trace_limit);
        // The stack and the promises keep the words alive.
        let (words, formatted) = match limit.and_then(Value::as_number) {
            Some(limit) => (self.layers.runtime().capture_stack(self, hidden, limit as usize), Value::HOLE),
            None => (Vec::new(), Value::UNDEFINED),
        };
        let words = ValueArray::new(self, &words);
        Boxed::new(self, CapturedStack { words, formatted: Field::new(formatted) }).to_value()
    }

    /// `Error.captureStackTrace`: gives `object` a `stack` that starts at the caller of `hidden`.
    pub fn capture_stack_trace(&mut self, object: Gc<Object>, hidden: Gc<Object>) -> JsResult<()> {
        let stack = self.new_captured_stack(Some(hidden));
        let property = Property::accessor(self.stack_accessor(), Attributes::CONFIGURABLE);
        object.define_or_throw(self, self.names.stack, &PropertyDescriptor::from(property))?;
        object.set_private(self, self.private_keys.stack, stack);
        Ok(())
    }
}

impl Object {
    /// The stack that was captured for this object itself.
    pub fn captured_stack(&self, vm: &mut Vm) -> Option<Gc<Boxed<CapturedStack>>> {
        self.get_private(vm, vm.private_keys.stack)?.value.boxed()
    }
}
