//! `DOMException`: a real error object, with a stack, whose name and message lie under a private key.

use minijs_object::{
    Args, Attributes, Boxed, Gc, Intrinsic, JsResult, JsString, Object, PropertyKey, Symbol, Throw, Value, Vm, payload,
};

use crate::idl::{Dictionary, Interface, read_only};

/// Each legacy code has a constant, and most have a name that gives it.
macro_rules! codes {
    ($($constant:literal = $code:literal $(for $name:literal)?,)*) => {
        const CONSTANTS: &[(&str, i32)] = &[$(($constant, $code),)*];
        const CODES: &[(&str, i32)] = &[$($(($name, $code),)?)*];
    };
}

codes! {
    "INDEX_SIZE_ERR" = 1 for "IndexSizeError",
    "DOMSTRING_SIZE_ERR" = 2,
    "HIERARCHY_REQUEST_ERR" = 3 for "HierarchyRequestError",
    "WRONG_DOCUMENT_ERR" = 4 for "WrongDocumentError",
    "INVALID_CHARACTER_ERR" = 5 for "InvalidCharacterError",
    "NO_DATA_ALLOWED_ERR" = 6,
    "NO_MODIFICATION_ALLOWED_ERR" = 7 for "NoModificationAllowedError",
    "NOT_FOUND_ERR" = 8 for "NotFoundError",
    "NOT_SUPPORTED_ERR" = 9 for "NotSupportedError",
    "INUSE_ATTRIBUTE_ERR" = 10 for "InUseAttributeError",
    "INVALID_STATE_ERR" = 11 for "InvalidStateError",
    "SYNTAX_ERR" = 12 for "SyntaxError",
    "INVALID_MODIFICATION_ERR" = 13 for "InvalidModificationError",
    "NAMESPACE_ERR" = 14 for "NamespaceError",
    "INVALID_ACCESS_ERR" = 15 for "InvalidAccessError",
    "VALIDATION_ERR" = 16,
    "TYPE_MISMATCH_ERR" = 17 for "TypeMismatchError",
    "SECURITY_ERR" = 18 for "SecurityError",
    "NETWORK_ERR" = 19 for "NetworkError",
    "ABORT_ERR" = 20 for "AbortError",
    "URL_MISMATCH_ERR" = 21 for "URLMismatchError",
    "QUOTA_EXCEEDED_ERR" = 22 for "QuotaExceededError",
    "TIMEOUT_ERR" = 23 for "TimeoutError",
    "INVALID_NODE_TYPE_ERR" = 24 for "InvalidNodeTypeError",
    "DATA_CLONE_ERR" = 25 for "DataCloneError",
}

pub(crate) static DOM_EXCEPTION: Interface =
    Interface::new("DOMException", 0, construct).inherits(Intrinsic::ErrorPrototype).constants(CONSTANTS).members(&[
        read_only("DOMException.prototype.name", |vm, args| Ok(this_details(vm, args)?.name.into())),
        read_only("DOMException.prototype.message", |vm, args| Ok(this_details(vm, args)?.message.into())),
        read_only("DOMException.prototype.code", |vm, args| {
            let name = this_details(vm, args)?.name.to_rust_string();
            Ok(Value::int32(CODES.iter().find(|&&(known, _)| known == name).map_or(0, |&(_, code)| code)))
        }),
    ]);

#[derive(Clone, Copy)]
pub(crate) struct Details {
    name: Gc<JsString>,
    message: Gc<JsString>,
}
payload!(Details, "DOMException", { name, message });

/// The private key under which a realm's exceptions keep their details.
struct DetailsKey(PropertyKey);
payload!(DetailsKey, "DOMExceptionKey", { 0 });

fn details_key(vm: &mut Vm) -> PropertyKey {
    vm.realm().extension_with(vm, |vm| DetailsKey(Symbol::new_private(vm, None).into())).0
}

impl Details {
    /// Those of `object`, if it is a DOMException.
    pub fn of(vm: &mut Vm, object: Gc<Object>) -> Option<Self> {
        let key = details_key(vm);
        object.get_private(vm, key)?.value.boxed::<Details>().map(|details| **details)
    }

    /// A new DOMException with these details.
    pub fn to_exception(self, vm: &mut Vm) -> Gc<Object> {
        let prototype = DOM_EXCEPTION.prototype(vm);
        let error = vm.new_error_object(prototype, None);
        self.attach_to(vm, error);
        error
    }

    fn attach_to(self, vm: &mut Vm, error: Gc<Object>) {
        let key = details_key(vm);
        let details = Boxed::new(vm, self);
        error.set_private(vm, key, details.to_value());
    }
}

fn this_details(vm: &mut Vm, args: Args) -> JsResult<Details> {
    let details = args.this().as_object().and_then(|object| Details::of(vm, object));
    details.ok_or_else(|| args.incompatible_receiver(vm))
}

/// As in node, the second argument may also be `{ name, cause }`.
fn construct(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let prototype = DOM_EXCEPTION.prototype_for_new(vm, args)?;
    let message = args.get(0).defined().unwrap_or(vm.empty_string().into()).to_js_string(vm)?;
    let error = vm.new_error_object(prototype, args.new_target());
    let mut name = args.get(1).defined();
    if let Some(options) = args.get(1).as_object() {
        name = Dictionary::of(vm, options.into())?.get(vm, "name")?;
        if let Some(cause) = options.get_if_present(vm, vm.names.cause)? {
            error.add(vm, vm.names.cause, cause, Attributes::HIDDEN);
        }
    }
    let name = match name {
        Some(name) => name.to_js_string(vm)?,
        None => vm.string("Error"),
    };
    Details { name, message }.attach_to(vm, error);
    Ok(error.into())
}

pub(crate) fn new_dom_exception(vm: &mut Vm, name: &str, message: &str) -> Value {
    Details { name: vm.string(name), message: vm.string(message) }.to_exception(vm).into()
}

/// Throws a DOMException.
pub(crate) fn dom_error(vm: &mut Vm, name: &str, message: &str) -> Throw {
    let exception = new_dom_exception(vm, name, message);
    vm.throw(exception)
}

/// The `name` and `message` of any error, where they can be read without running a script.
pub fn name_and_message(vm: &mut Vm, error: Gc<Object>) -> [Option<Value>; 2] {
    let details = Details::of(vm, error);
    [
        error.peek(vm, vm.names.name).or(details.map(|details| details.name.into())),
        error.peek(vm, vm.names.message).or(details.map(|details| details.message.into())),
    ]
}
