//! The Rust side of the built-in modules: what their `binding("NAME")` gives.
//!
//! A system call that fails gives the negative of its error's number, and the JavaScript side makes the error.

mod child_process;
mod fs;
mod loader;
mod os;
mod runtime;
mod tty;
mod vm;

use crate::{Layer, system};
use minijs::{Call, Context, Error, FromJs, HostFunction, IntoJs, Result, Type, Value};
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;

pub(crate) fn create(layer: &Rc<Layer>, name: &str, cx: &mut Context) -> Result<Value> {
    match name {
        "child_process" => child_process::create(cx),
        "fs" => fs::create(cx),
        "loader" => loader::create(layer, cx),
        "os" => os::create(cx),
        "runtime" => runtime::create(layer, cx),
        "tty" => tty::create(cx),
        "vm" => vm::create(cx),
        _ => crate::library::create(name, cx).unwrap_or_else(|| Err(Error::new(format!("No such binding: {name}")))),
    }
}

/// A binding that is being made.
pub(crate) struct Exports<'a> {
    cx: &'a mut Context,
    pub object: Value,
}

impl<'a> Exports<'a> {
    pub fn new(cx: &'a mut Context) -> Result<Self> {
        Ok(Exports { object: cx.new_object()?, cx })
    }

    pub fn value(&mut self, name: &str, value: impl IntoJs) -> Result<()> {
        self.object.set(self.cx, name, value)
    }

    pub fn function<P>(&mut self, name: &str, body: impl HostFunction<P>) -> Result<()> {
        let function = self.cx.new_function(name, body)?;
        self.value(name, function)
    }

    pub fn variadic<T: IntoJs>(
        &mut self,
        name: &str,
        body: impl Fn(&mut Context, &Call) -> Result<T> + 'static,
    ) -> Result<()> {
        let function = self.cx.new_variadic_function(name, body)?;
        self.value(name, function)
    }

    /// Adds a function that is called with the layer.
    fn method<T: IntoJs + 'static>(
        &mut self,
        layer: &Rc<Layer>,
        name: &str,
        body: fn(&Rc<Layer>, &mut Context, &Call) -> Result<T>,
    ) -> Result<()> {
        let layer = layer.clone();
        self.variadic(name, move |cx, call| body(&layer, cx, call))
    }
}

/// The result of a system call.
struct Outcome<T>(io::Result<T>);

impl<T: IntoJs> IntoJs for Outcome<T> {
    fn into_js(self, cx: &mut Context) -> Result<Value> {
        match self.0 {
            Ok(value) => value.into_js(cx),
            Err(error) => (-system::error_number(&error)).into_js(cx),
        }
    }
}

/// A path, which a script gives as a string or as bytes, and gets as a string.
struct FileName(PathBuf);

impl std::ops::Deref for FileName {
    type Target = Path;

    fn deref(&self) -> &Path {
        &self.0
    }
}

impl FromJs for FileName {
    fn from_js(cx: &mut Context, value: &Value) -> Result<Self> {
        Ok(FileName(match value.type_of() {
            Type::String => String::from_js(cx, value)?.into(),
            _ => system::text_from_bytes(value.bytes(cx)?.to_vec()).into(),
        }))
    }
}

impl IntoJs for FileName {
    fn into_js(self, cx: &mut Context) -> Result<Value> {
        self.0.to_string_lossy().as_ref().into_js(cx)
    }
}
