//! Node's globals. Each is an accessor that loads its module and then turns into an ordinary property.

use crate::Layer;
use minijs::{Context, Result, Type, Value};
use std::rc::Rc;

/// Where a global's value comes from.
#[derive(Clone, Copy)]
pub(crate) enum Origin {
    /// It is this built-in module.
    Module(&'static str),
    /// This built-in module exports it.
    ExportOf(&'static str),
}

const GLOBALS: &[(&str, Origin)] = &[
    ("process", Origin::Module("process")),
    ("Buffer", Origin::ExportOf("buffer")),
    ("setTimeout", Origin::ExportOf("timers")),
    ("setInterval", Origin::ExportOf("timers")),
    ("setImmediate", Origin::ExportOf("timers")),
    ("clearTimeout", Origin::ExportOf("timers")),
    ("clearInterval", Origin::ExportOf("timers")),
    ("clearImmediate", Origin::ExportOf("timers")),
    ("ReadableStream", Origin::ExportOf("stream/web")),
    ("ReadableStreamDefaultReader", Origin::ExportOf("stream/web")),
    ("ReadableStreamDefaultController", Origin::ExportOf("stream/web")),
    ("WritableStream", Origin::ExportOf("stream/web")),
    ("WritableStreamDefaultWriter", Origin::ExportOf("stream/web")),
    ("WritableStreamDefaultController", Origin::ExportOf("stream/web")),
    ("TransformStream", Origin::ExportOf("stream/web")),
    ("TextEncoderStream", Origin::ExportOf("stream/web")),
    ("TextDecoderStream", Origin::ExportOf("stream/web")),
    ("CountQueuingStrategy", Origin::ExportOf("stream/web")),
    ("ByteLengthQueuingStrategy", Origin::ExportOf("stream/web")),
];

pub(crate) fn install(layer: &Rc<Layer>, cx: &mut Context) -> Result<()> {
    keep_replaced(layer, cx, "console")?;
    keep_replaced(layer, cx, "clearTimeout")?;
    let global = cx.global();
    global.set(cx, "global", &global)?;
    GLOBALS.iter().try_for_each(|&(name, origin)| define_lazily(layer, cx, name, origin))
}

fn keep_replaced(layer: &Layer, cx: &mut Context, name: &'static str) -> Result<()> {
    let value = cx.global().get(cx, name)?;
    layer.replaced_globals.borrow_mut().insert(name, value);
    Ok(())
}

pub(crate) fn define_lazily(layer: &Rc<Layer>, cx: &mut Context, name: &'static str, origin: Origin) -> Result<()> {
    let layer = layer.clone();
    let getter = cx.new_variadic_function(name, move |cx, _| {
        let value: Value = match origin {
            Origin::Module(module) => layer.builtin(cx, module)?,
            Origin::ExportOf(module) => layer.builtin(cx, module)?.get(cx, name)?,
        };
        // If the global object has been frozen, the accessor stays, and gives the same value each time.
        let _ = cx.global().define(cx, name, &value);
        Ok(value)
    })?;
    let setter = cx.new_variadic_function(name, move |cx, call| {
        let holder = if call.this().type_of() == Type::Object { call.this().clone() } else { cx.global() };
        let value: Value = call.argument(cx, 0)?;
        holder.define(cx, name, value)
    })?;
    cx.global().define_accessor(cx, name, Some(&getter), Some(&setter))
}
