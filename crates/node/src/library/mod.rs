//! The Rust side of the built-in modules that only compute: those that make no system call.

mod async_context;
mod buffer;
mod crypto;
mod encoding;
mod inspect;
mod zlib;

use minijs::{Context, Result, Value};

/// Makes the binding of that name, if it is one of these.
pub(crate) fn create(name: &str, cx: &mut Context) -> Option<Result<Value>> {
    match name {
        "async_context" => Some(async_context::create(cx)),
        "buffer" => Some(buffer::create(cx)),
        "crypto" => Some(crypto::create(cx)),
        "inspect" => Some(inspect::create(cx)),
        "zlib" => Some(zlib::create(cx)),
        _ => None,
    }
}
