//! What `node:util` and `node:console` ask of the engine.

use crate::bindings::Exports;
use minijs::{Context, Result, Value};

pub(super) fn create(cx: &mut Context) -> Result<Value> {
    let mut inspect = Exports::new(cx)?;
    inspect.function("inspect", |cx: &mut Context, value: Value, options: Value| cx.inspect_with(&value, &options))?;
    inspect.variadic("format", |cx, call| {
        let options: Value = call.argument(cx, 0)?;
        cx.format_with(&options, call.arguments().get(1..).unwrap_or_default())
    })?;
    inspect
        .function("newConsole", |cx: &mut Context, write: Value, options: Value| cx.new_console(&write, &options))?;
    inspect.function("classOf", |cx: &mut Context, value: Value| {
        value.builtin_class(cx).map(|class| class.map(str::to_owned))
    })?;
    Ok(inspect.object)
}
