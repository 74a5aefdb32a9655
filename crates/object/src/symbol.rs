//! Symbols, among them the private ones that stand for `#names`.

use std::fmt;

use minijs_heap::{Gc, Header, trace_fields};

use crate::{JsResult, JsString, Kind, StringBuilder, Vm, cell_type};

#[repr(C)]
pub struct Symbol {
    header: Header,
    description: Option<Gc<JsString>>,
}

cell_type!(Symbol, Kind::Symbol);
trace_fields!(Symbol { description });

const PRIVATE: u8 = 1;
const REGISTERED: u8 = 2;

impl Symbol {
    fn with_flags(vm: &mut Vm, description: Option<Gc<JsString>>, flags: u8) -> Gc<Self> {
        vm.allocate(Self { header: Header::new(0, Kind::Symbol as u8, 0, flags), description })
    }

    pub fn new(vm: &mut Vm, description: Option<Gc<JsString>>) -> Gc<Self> {
        Self::with_flags(vm, description, 0)
    }

    /// A key that is never listed, inherited or shown to a proxy.
    pub fn new_private(vm: &mut Vm, description: Option<Gc<JsString>>) -> Gc<Self> {
        Self::with_flags(vm, description, PRIVATE)
    }

    /// `Symbol.for(key)`.
    pub fn registered(vm: &mut Vm, key: Gc<JsString>) -> Gc<Self> {
        let key = key.intern(vm);
        if let Some(&symbol) = vm.tables.symbol_registry.get_mut().get(&key) {
            return symbol;
        }
        let symbol = Self::with_flags(vm, Some(key), REGISTERED);
        vm.tables.symbol_registry.get_mut().insert(key, symbol);
        symbol
    }

    pub fn description(&self) -> Option<Gc<JsString>> {
        self.description
    }

    /// SymbolDescriptiveString.
    pub fn descriptive_string(&self, vm: &mut Vm) -> JsResult<Gc<JsString>> {
        let mut text = StringBuilder::new();
        text.push_str("Symbol(");
        if let Some(description) = self.description {
            text.push_string(description);
        }
        text.push_byte(b')');
        text.finish(vm)
    }

    #[inline]
    pub fn is_private(&self) -> bool {
        self.header.flags.get() & PRIVATE != 0
    }

    /// Whether it came from `Symbol.for`, and so cannot be held weakly.
    pub fn is_registered(&self) -> bool {
        self.header.flags.get() & REGISTERED != 0
    }
}

/// `Symbol(description)`, or the bare `#name` of a private one.
impl fmt::Display for Symbol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let description = self.description.map(|text| text.to_rust_string()).unwrap_or_default();
        if self.is_private() { f.write_str(&description) } else { write!(f, "Symbol({description})") }
    }
}
