//! The `WebAssembly` object, as the JavaScript API describes it.

mod arguments;
mod exception;
mod global;
mod instance;
mod memory;
mod module;
mod strings;
mod table;

use minijs_object::definition::{Member, getter, intrinsic, method, text, to_string_tag};
use minijs_object::{Attributes, Definition, Intrinsic, Native, NativeFn};

pub const DEFINITIONS: &[&Definition] = &[
    &NAMESPACE,
    &module::MODULE,
    &instance::INSTANCE,
    &memory::MEMORY,
    &table::TABLE,
    &global::GLOBAL,
    &exception::TAG,
    &exception::EXCEPTION,
    &COMPILE_ERROR,
    &LINK_ERROR,
    &RUNTIME_ERROR,
];

/// Web IDL makes operations and attributes enumerable.
const fn operation(path: &'static str, length: u8, call: NativeFn) -> Member {
    method(path, length, call).with(Attributes::DEFAULT)
}

const ATTRIBUTE: Attributes = Attributes::CONFIGURABLE.union(Attributes::ENUMERABLE);

const fn attribute(path: &'static str, get: NativeFn) -> Member {
    getter(path, get).with(ATTRIBUTE)
}

static NAMESPACE: Definition = Definition::object(Intrinsic::WebAssembly).members(&[
    operation("WebAssembly.compile", 1, module::compile),
    operation("WebAssembly.validate", 1, module::validate),
    operation("WebAssembly.instantiate", 1, instance::instantiate),
    intrinsic("Module", Intrinsic::WasmModule),
    intrinsic("Instance", Intrinsic::WasmInstance),
    intrinsic("Table", Intrinsic::WasmTable),
    intrinsic("Memory", Intrinsic::WasmMemory),
    intrinsic("Global", Intrinsic::WasmGlobal),
    intrinsic("Tag", Intrinsic::WasmTag),
    attribute("WebAssembly.JSTag", exception::js_tag),
    intrinsic("Exception", Intrinsic::WasmException),
    intrinsic("CompileError", Intrinsic::WasmCompileError),
    intrinsic("LinkError", Intrinsic::WasmLinkError),
    intrinsic("RuntimeError", Intrinsic::WasmRuntimeError),
    to_string_tag("WebAssembly"),
]);

macro_rules! errors {
    ($($definition:ident: $name:literal, $constructor:ident, $prototype:ident;)*) => {$(
        static $definition: Definition = Definition::class(
            Intrinsic::$constructor,
            Intrinsic::$prototype,
            &Native::constructor(concat!("WebAssembly.", $name), 1, |vm, args| {
                Ok(args.new_error(vm, Intrinsic::$prototype, 0, true)?.into())
            }),
        )
        .extends(Intrinsic::Error, Intrinsic::ErrorPrototype)
        .members(&[text("name", $name), text("message", "")]);
    )*};
}

errors! {
    COMPILE_ERROR: "CompileError", WasmCompileError, WasmCompileErrorPrototype;
    LINK_ERROR: "LinkError", WasmLinkError, WasmLinkErrorPrototype;
    RUNTIME_ERROR: "RuntimeError", WasmRuntimeError, WasmRuntimeErrorPrototype;
}
