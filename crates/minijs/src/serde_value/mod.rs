//! serde's data model straight to and from values.
//!
//! Wherever JSON could carry the data, the result is what serde_json, `JSON.parse` and `JSON.stringify` would give.
//!
//! The code of a serde type runs in the middle of a conversion, and may move what it is handed to Rust's heap, where
//! the collector does not look. So it is handed only references to this module's own stack frames, and roots.

mod access;
mod deserialize;
mod failure;
mod key;
mod serialize;

use self::failure::Failure;
use crate::context::State;
use crate::{Context, FromJs, IntoJs, Result, Value};
use minijs_object::Vm;
use serde::Serialize;
use serde::de::DeserializeOwned;

/// The name under which serde_json's `RawValue` asks for JSON text.
const RAW_JSON: &str = "$serde_json::private::RawValue";

/// Converts any serde type. Structs are objects, enums are tagged as serde_json tags them, and `toJSON` is respected.
/// Beyond JSON, integers past 2^53 are BigInts, bytes are a `Uint8Array`, a map whose keys are not strings, numbers or
/// booleans is a `Map`, and infinities and NaN stay what they are. An error names the field at fault.
///
/// ```
/// use minijs::{Engine, Serde};
///
/// #[derive(Debug, serde::Serialize, serde::Deserialize)]
/// struct Point { x: f64, y: f64 }
///
/// let mut engine = Engine::new();
/// engine.set_global("point", Serde(Point { x: 1.0, y: 2.0 }))?;
/// let Serde(moved): Serde<Point> = engine.eval("({ ...point, x: point.x + 10 })")?;
/// assert_eq!((moved.x, moved.y), (11.0, 2.0));
///
/// let error = engine.eval::<Serde<Vec<Point>>>("[point, { x: 1, y: '2' }]").unwrap_err();
/// assert_eq!(error.message(), r#"[1].y: invalid type: string "2", expected f64"#);
/// # Ok::<(), minijs::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Serde<T>(pub T);

/// Runs a conversion, which is the host's code as much as ours, as one call.
fn convert<T>(context: &mut Context, work: impl FnOnce(&mut Vm, &State) -> Result<T, Failure>) -> Result<T> {
    let state = context.state().clone();
    context.run(|vm| match state.call_host(vm, |vm| Ok(work(vm, &state)))? {
        Ok(converted) => Ok(Ok(converted)),
        Err(failure) => failure.into_error().map(Err),
    })?
}

/// Checks for room and for interrupts before one more level of nesting.
fn descend(vm: &mut Vm, state: &State) -> Result<(), Failure> {
    state.check_stack_is_own().map_err(|error| state.throw(vm, &error))?;
    Ok(vm.check_stack()?)
}

impl<T: Serialize> IntoJs for Serde<T> {
    fn into_js(self, context: &mut Context) -> Result<Value> {
        convert(context, |vm, state| serialize::to_value(vm, state, &self.0).map(|value| Value::hold(vm, value)))
    }
}

impl<T: DeserializeOwned> FromJs for Serde<T> {
    fn from_js(context: &mut Context, value: &Value) -> Result<Self> {
        let value = value.raw(context.vm())?;
        convert(context, |vm, state| deserialize::from_value(vm, state, value)).map(Serde)
    }
}

impl IntoJs for serde_json::Value {
    fn into_js(self, context: &mut Context) -> Result<Value> {
        Serde(self).into_js(context)
    }
}

impl IntoJs for &serde_json::Value {
    fn into_js(self, context: &mut Context) -> Result<Value> {
        Serde(self).into_js(context)
    }
}

impl FromJs for serde_json::Value {
    fn from_js(context: &mut Context, value: &Value) -> Result<Self> {
        Serde::from_js(context, value).map(|Serde(json)| json)
    }
}
