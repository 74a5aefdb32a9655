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
//! host gives it to them.
#![warn(missing_docs)]

mod context;
mod continuation_data;
mod convert;
mod engine;
mod error;
mod exception;
mod function;
mod globals;
mod host_object;
mod module;
mod names;
mod object;
mod options;
mod profiler;
mod promise;
#[cfg(all(feature = "jit", target_arch = "x86_64"))]
mod tiering;
mod value;
mod watchdog;

pub use context::{Completion, Context, Realm};
pub use convert::{FromJs, IntoArguments, IntoJs, Serde};
pub use engine::{Engine, InterruptHandle};
pub use error::{Error, ErrorKind, Location, Result};
pub use function::{Call, HostFunction};
pub use globals::{Console, ConsoleStream, Global};
pub use module::ModuleLoader;
pub use options::{Options, Tuning};
pub use promise::{PromiseState, Resolver};
pub use value::{Type, Value};
