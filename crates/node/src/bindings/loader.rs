//! What the CommonJS loader asks of the Rust side.

use super::Exports;
use crate::modules::{self, Code};
use crate::{Layer, builtins};
use minijs::{Context, Result, Value};
use std::path::Path;
use std::rc::Rc;

pub(crate) fn create(layer: &Rc<Layer>, cx: &mut Context) -> Result<Value> {
    let mut loader = Exports::new(cx)?;
    loader.function("isBuiltin", |name: String| builtins::public_name(&name).is_some())?;
    loader.function("builtinNames", builtins::public_names)?;
    loader.function("read", |name: String| modules::read_source(&name))?;
    loader.function("stripTypes", |source: String| modules::strip_types("<anonymous>", &source))?;
    loader.method(layer, "builtin", |layer, cx, call| {
        let name = builtins::public_name(&call.argument::<String>(cx, 0)?);
        name.map(|name| layer.builtin(cx, name)).transpose()
    })?;
    let shared = layer.clone();
    loader.function("resolve", move |request: String, folder: String, extensions: String| {
        shared.resolve_require(&request, &folder, &extensions)
    })?;
    let shared = layer.clone();
    loader.function(
        "formatOf",
        move |name: String| {
            if shared.is_declared_module(Path::new(&name)) { "module" } else { "commonjs" }
        },
    )?;
    loader.method(layer, "compileFile", |layer, cx, call| {
        let name: String = call.argument(cx, 0)?;
        Ok(body_of(layer, &name, layer.take_code(cx, &name)?))
    })?;
    // `(name, source, isOriginal)`. Text that a tool has transformed is no longer what the file's name says.
    loader.method(layer, "compileText", |layer, cx, call| {
        let name: String = call.argument(cx, 0)?;
        let source = call.argument(cx, 1)?;
        let code =
            if call.argument(cx, 2)? { layer.compile(cx, &name, source) } else { modules::classify(cx, &name, source) };
        Ok(body_of(layer, &name, code?))
    })?;
    // `(name, isMain)`.
    loader.method(layer, "requireModule", |layer, cx, call| {
        let name: String = call.argument(cx, 0)?;
        if call.argument(cx, 1)? {
            layer.start_main_module(cx, &name)?;
            return cx.new_object();
        }
        layer.require_module(cx, &name)
    })?;
    Ok(loader.object)
}

/// The function of a CommonJS file. An ES module has none, and is kept for `requireModule`.
fn body_of(layer: &Layer, name: &str, code: Code) -> Option<Value> {
    match code {
        Code::CommonJs { body, .. } => Some(body),
        Code::Module(_) => {
            layer.keep_code(name, code);
            None
        }
    }
}
