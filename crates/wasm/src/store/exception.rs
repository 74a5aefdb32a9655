//! Tags, and the exceptions that carry them.
//!
//! What is thrown is always a JavaScript value. Any value but a `WebAssembly.Exception` counts as having the `JSTag`.

use minijs_heap::{Gc, Trace, Tracer};
use minijs_object::{Instance, Object, Value, Vm, payload};

use super::values::{Bits, reference_from_js};
use crate::types::{DefinedType, HeapType, RefType, ValType};

pub struct Tag {
    pub ty: &'static DefinedType,
    pub is_js_tag: bool,
}

payload!(Tag, "WebAssembly.Tag", {});

pub type TagObject = Gc<Instance<Tag>>;

impl Tag {
    pub fn parameters(&self) -> &'static [ValType] {
        &self.ty.signature().parameters
    }
}

pub struct Exception {
    pub tag: TagObject,
    pub payload: Box<[Bits]>,
    /// The error whose stack it shows, if it was asked to have one.
    pub trace: Option<Gc<Object>>,
}

payload!(Exception, "WebAssembly.Exception");

impl Trace for Exception {
    fn trace(&self, tracer: &mut Tracer) {
        self.tag.trace(tracer);
        self.trace.trace(tracer);
        for (value, _) in self.payload.iter().zip(self.tag.parameters()).filter(|(_, ty)| ty.is_reference()) {
            tracer.mark_word(value.word());
        }
    }
}

impl Exception {
    pub fn into_object(self, vm: &mut Vm, prototype: impl FnOnce(&mut Vm) -> Gc<Object>) -> Value {
        // The payload is in Rust's heap, where a collection would not see it.
        vm.without_collection(|vm| {
            let prototype = prototype(vm);
            vm.new_payload(prototype, self).into()
        })
    }
}

/// The `exnref` for what was thrown. JavaScript can throw `null`, which must not look like the null reference.
pub fn to_exnref(thrown: Value) -> Value {
    if thrown.is_null() { Value::HOLE } else { thrown }
}

pub fn from_exnref(reference: Value) -> Value {
    reference.present().unwrap_or(Value::NULL)
}

/// Hands over the payload of what was thrown, if that has this tag.
pub fn unpack(thrown: Value, tag: TagObject, take: impl FnOnce(&[Bits])) -> bool {
    match thrown.payload::<Exception>() {
        Some(exception) if exception.tag == tag => take(&exception.payload),
        None if tag.is_js_tag => {
            let external = reference_from_js(thrown, RefType { is_nullable: true, heap: HeapType::Extern });
            take(&[external.expect("any value is an externref").into()]);
        }
        _ => return false,
    }
    true
}
