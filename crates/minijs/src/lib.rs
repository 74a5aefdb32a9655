//! A small JavaScript engine with an optimizing compiler.
//!
//! ```
//! let mut engine = minijs::Engine::new();
//! let hypot = engine.new_function("hypot", |x: f64, y: f64| x.hypot(y))?;
//! engine.set_global("hypot", hypot)?;
//! let length: f64 = engine.eval("hypot(3, 4)")?;
//! assert_eq!(length, 5.0);
//! # Ok::<(), minijs::Error>(())
//! ```
//!
//! An [`Engine`] owns a heap and runs on the thread that made it. It dereferences to a [`Context`], which has the
//! operations, and which host functions are handed too. A [`Value`] keeps a JavaScript value alive for Rust, and
//! [`IntoJs`] and [`FromJs`] convert ordinary Rust types. Scripts can reach nothing outside the language until the
//! host gives it to them: [functions](Context::new_function), [async functions](Context::new_async_function),
//! [classes](Class) and [modules](NativeModule).
//!
//! Unoptimized, the engine is many times slower. This, in your `Cargo.toml`, optimizes it in debug builds too:
//!
//! ```toml
//! [profile.dev.package."*"]
//! opt-level = 3
//! debug-assertions = false
//! overflow-checks = false
//! ```
#![warn(missing_docs)]

#[cfg(all(feature = "jit", any(target_arch = "x86_64", target_arch = "aarch64")))]
mod backend;
mod builtin;
mod class;
mod clock;
mod collections;
mod compiled;
mod context;
mod continuation_data;
mod convert;
mod engine;
mod error;
mod exception;
mod foreign_error;
mod function;
mod globals;
mod host_object;
mod memory;
mod module;
mod names;
mod object;
mod options;
#[cfg(test)]
mod panic_tests;
mod profiler;
mod promise;
mod serde_value;
mod source_map;
mod tasks;
#[cfg(all(feature = "jit", any(target_arch = "x86_64", target_arch = "aarch64")))]
mod tiering;
mod value;
#[cfg(all(feature = "wasm", any(target_arch = "x86_64", target_arch = "aarch64")))]
mod wasm;
mod watchdog;

pub use class::{Class, HostClass, HostMethod, Instance, Traced, Tracer};
pub use compiled::{CompiledModule, CompiledScript};
pub use context::{Completion, Context, Realm};
pub use convert::{FromJs, IntoArguments, IntoJs};
pub use engine::{Engine, InterruptHandle};
pub use error::{Error, ErrorKind, Location, Result};
pub use foreign_error::{Fallible, fallible};
pub use function::{Call, HostFunction};
pub use globals::{Console, ConsoleStream, Global};
pub use memory::{HeapStatistics, MemoryReservation};
pub use minijs_runtime::CodeCache;
pub use module::{ModuleHost, ModuleLoader, ModuleRequest, ModuleSource, NativeModule};
pub use options::{Options, Tuning};
pub use promise::{PromiseState, Resolver};
pub use serde_value::Serde;
pub use tasks::{AsyncContext, AsyncHostFunction};
pub use value::{Type, Value};
