//! Reading arguments as Web IDL does. The errors have node's wording and its `code`, which packages test for.

use minijs_object::{Args, Attributes, ErrorKind, Gc, JsResult, Object, Throw, Value, Vm};

/// Throws an error that has a `code`.
pub(crate) fn coded_error(vm: &mut Vm, kind: ErrorKind, code: &str, message: &str) -> Throw {
    let error = vm.new_error(kind, message);
    let key = vm.key("code");
    let code = vm.string(code);
    error.add(vm, key, code.into(), Attributes::DEFAULT);
    vm.throw(error.into())
}

/// Throws the TypeError for the argument `name` not being what is `wanted`, such as "an instance of Event".
pub(crate) fn invalid_argument(vm: &mut Vm, name: &str, wanted: &str) -> Throw {
    let message = format!("The \"{name}\" argument must be {wanted}");
    coded_error(vm, ErrorKind::TypeError, "ERR_INVALID_ARG_TYPE", &message)
}

/// An argument that has to be passed, if only as `undefined`.
pub(crate) fn required(vm: &mut Vm, args: Args, index: usize, name: &str) -> JsResult<Value> {
    args.optional(index).ok_or_else(|| {
        coded_error(vm, ErrorKind::TypeError, "ERR_MISSING_ARGS", &format!("The \"{name}\" argument must be specified"))
    })
}

/// Such an argument as a USVString, in which a lone surrogate is U+FFFD.
pub(crate) fn required_string(vm: &mut Vm, args: Args, index: usize, name: &str) -> JsResult<String> {
    required(vm, args, index, name)?.to_rust_string(vm)
}

/// An object of options, or none. Web IDL reads the members of each dictionary in alphabetical order.
#[derive(Clone, Copy)]
pub(crate) struct Dictionary(Option<Gc<Object>>);

impl Dictionary {
    pub fn of(vm: &mut Vm, value: Value) -> JsResult<Self> {
        if !value.is_object() && !value.is_nullish() {
            return Err(invalid_argument(vm, "options", "of type object"));
        }
        Ok(Dictionary(value.as_object()))
    }

    /// A member, unless it is `undefined`.
    pub fn get(self, vm: &mut Vm, name: &str) -> JsResult<Option<Value>> {
        let Some(object) = self.0 else { return Ok(None) };
        let key = vm.key(name);
        Ok(object.get(vm, key)?.defined())
    }

    pub fn flag(self, vm: &mut Vm, name: &str) -> JsResult<bool> {
        Ok(self.get(vm, name)?.is_some_and(Value::to_boolean))
    }

    pub fn string(self, vm: &mut Vm, name: &str) -> JsResult<Option<String>> {
        self.get(vm, name)?.map(|value| value.to_rust_string(vm)).transpose()
    }
}
