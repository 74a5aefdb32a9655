//! Code in another language, as stack traces and profiles know it.

use std::fmt;
use std::sync::Arc;

use minijs_heap::Gc;

use crate::{Boxed, payload};

/// A module of numbered functions.
pub trait ForeignModule {
    fn url(&self) -> &str;

    fn function_name(&self, index: u32) -> Option<&str>;
}

/// The cell through which a captured stack keeps a module.
pub struct ForeignSource(pub Arc<dyn ForeignModule>);

payload!(ForeignSource, "ForeignSource", {});

#[derive(Clone, Copy)]
pub struct ForeignPlace {
    pub source: Gc<Boxed<ForeignSource>>,
    pub function: u32,
    /// In bytes from the start of the module.
    pub offset: u32,
    pub is_optimized: bool,
}

impl ForeignPlace {
    pub fn module(&self) -> &Arc<dyn ForeignModule> {
        &self.source.0
    }

    pub fn function_name(&self) -> Option<&str> {
        self.module().function_name(self.function)
    }
}

/// As the WebAssembly Web API's conventions for display have it.
impl fmt::Display for ForeignPlace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:wasm-function[{}]:{:#x}", self.module().url(), self.function, self.offset)
    }
}
