//! Internal to minijs, with no stable API: the standard library.
//!
//! Each built-in object is a static [`Definition`](minijs_object::Definition), which a realm instantiates on first use.

#![forbid(unsafe_code)]

mod array;
mod binary;
mod collections;
mod fundamental;
mod iterator;
mod numeric;
mod options;
mod proxy;
mod text;

use minijs_object::{Definitions, Gc, JsResult, JsString, Library, Value, Vm};

pub use self::collections::copy_of_iterator;
pub use self::text::json::{parse_json, stringify_json};

/// The whole library, as a layer of an engine.
pub struct StandardLibrary;

impl Library for StandardLibrary {
    fn definitions(&self) -> &'static Definitions {
        &DEFINITIONS
    }

    fn compile_regexp(&self, vm: &mut Vm, source: Gc<JsString>, flags: Gc<JsString>) -> JsResult<Value> {
        Ok(text::regexp::pattern_of(vm, source.into(), flags.into())?.to_value())
    }

    fn new_regexp(&self, vm: &mut Vm, compiled: Value) -> Value {
        text::regexp::instantiate(vm, compiled.boxed().expect("what `compile_regexp` gave"))
    }
}

pub static DEFINITIONS: Definitions = Definitions::new(&[
    // The language's own objects.
    fundamental::DEFINITIONS,
    // Arrays, buffers, collections and iterators.
    array::DEFINITIONS,
    binary::DEFINITIONS,
    binary::TYPED_ARRAYS,
    collections::DEFINITIONS,
    iterator::DEFINITIONS,
    // Strings, regular expressions, JSON and proxies.
    text::string::DEFINITIONS,
    text::regexp::DEFINITIONS,
    text::json::DEFINITIONS,
    text::uri::DEFINITIONS,
    proxy::DEFINITIONS,
    // Numbers and dates.
    numeric::DEFINITIONS,
    #[cfg(feature = "temporal")]
    minijs_temporal::DEFINITIONS,
    #[cfg(feature = "intl")]
    minijs_intl::DEFINITIONS,
]);
