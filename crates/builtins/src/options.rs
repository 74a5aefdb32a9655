//! Options arguments whose values are checked as they are, with no conversion.

use minijs_heap::Gc;
use minijs_object::{JsResult, Object, Value, Vm};

/// An object of options, or none.
#[derive(Clone, Copy)]
pub struct Options(Option<Gc<Object>>);

impl Options {
    /// GetOptionsObject.
    pub fn new(vm: &mut Vm, argument: Value) -> JsResult<Self> {
        if !argument.is_undefined() && !argument.is_object() {
            return Err(vm.type_error(format!("Options must be an object: {}", argument.describe())));
        }
        Ok(Self(argument.as_object()))
    }

    pub fn get(self, vm: &mut Vm, name: &str) -> JsResult<Value> {
        let Some(object) = self.0 else { return Ok(Value::UNDEFINED) };
        let key = vm.key(name);
        object.get(vm, key)
    }

    /// See [`choose`].
    pub fn choice<T: Copy>(self, vm: &mut Vm, name: &str, choices: &[(&str, T)]) -> JsResult<T> {
        let value = self.get(vm, name)?;
        choose(vm, value, name, choices)
    }
}

/// The choice whose text is `value`, or the first if that is undefined.
pub fn choose<T: Copy>(vm: &mut Vm, value: Value, name: &str, choices: &[(&str, T)]) -> JsResult<T> {
    let text = value.as_string().map(|string| string.to_rust_string());
    let chosen = choices.iter().find(|(choice, _)| value.is_undefined() || Some(*choice) == text.as_deref());
    chosen.map(|&(_, meaning)| meaning).ok_or_else(|| {
        let texts: Vec<_> = choices.iter().map(|&(choice, _)| choice).collect();
        vm.type_error(format!("Invalid {name} '{}': expected one of {texts:?}", value.describe()))
    })
}
