//! The engine's asynchronous context, for `node:async_hooks`.

use crate::bindings::Exports;
use minijs::{Context, Result, Value};

pub(super) fn create(cx: &mut Context) -> Result<Value> {
    let mut context = Exports::new(cx)?;
    context.variadic("current", |cx, _| cx.continuation_data())?;
    context.function("enter", |cx: &mut Context, value: Value| cx.set_continuation_data(&value))?;
    Ok(context.object)
}
