//! Internal to minijs, with no stable API: WebAssembly.
//!
//! `module` decodes and validates, `translate` turns a function into machine IR, and `code` decides when and in which
//! tier. `store` has instances and what they are made of, `runtime` what their code calls, and `api` the `WebAssembly`
//! object. `docs/webassembly.md` is the introduction.

mod api;
mod code;
mod layout;
mod module;
mod runtime;
mod store;
mod translate;
mod types;

pub use api::DEFINITIONS;
pub use code::{Compile, Settings, install};
pub use runtime::WasmRuntime;
