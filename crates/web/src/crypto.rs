//! `crypto`, for random values from the operating system.

use minijs_object::{Args, JsResult, TypedArray, Value, Vm, payload};

use crate::dom_exception::dom_error;
use crate::idl::{Interface, invalid_argument, operation};
use crate::support::bytes_of;

const MAX_RANDOM_BYTES: usize = 65_536;

struct Crypto;
payload!(Crypto, "Crypto", {});

pub(crate) static CRYPTO: Interface = Interface::without_constructor("Crypto").members(&[
    operation("Crypto.prototype.getRandomValues", 1, get_random_values),
    operation("Crypto.prototype.randomUUID", 0, random_uuid),
]);

pub(crate) fn new(vm: &mut Vm) -> Value {
    let prototype = CRYPTO.prototype(vm);
    vm.new_payload(prototype, Crypto).to_value()
}

fn check(vm: &mut Vm, outcome: Result<(), getrandom::Error>) -> JsResult<()> {
    outcome.map_err(|error| dom_error(vm, "OperationError", &format!("The system gave no random bytes: {error}")))
}

fn get_random_values(vm: &mut Vm, args: Args) -> JsResult<Value> {
    args.this_payload::<Crypto>(vm)?;
    if bytes_of(vm, args.get(0)).is_none() {
        return Err(invalid_argument(vm, "typedArray", "a typed array"));
    }
    let array = args.get(0).downcast::<TypedArray>();
    let Some(array) = array.filter(|array| !array.element_type().array_name().starts_with("Float")) else {
        return Err(dom_error(vm, "TypeMismatchError", "The data argument must be an integer-type TypedArray"));
    };
    if array.byte_length() > MAX_RANDOM_BYTES {
        return Err(dom_error(vm, "QuotaExceededError", "The requested length exceeds 65,536 bytes"));
    }
    let outcome = getrandom::fill(array.bytes_mut(vm));
    check(vm, outcome).map(|()| args.get(0))
}

/// A UUID of version 4, as RFC 9562 lays it out.
fn random_uuid(vm: &mut Vm, args: Args) -> JsResult<Value> {
    args.this_payload::<Crypto>(vm)?;
    let mut bytes = [0; 16];
    check(vm, getrandom::fill(&mut bytes))?;
    bytes[6] = bytes[6] & 0x0F | 0x40;
    bytes[8] = bytes[8] & 0x3F | 0x80;
    let digits = format!("{:032x}", u128::from_be_bytes(bytes));
    let groups = [0..8, 8..12, 12..16, 16..20, 20..32].map(|group| &digits[group]);
    Ok(vm.string(&groups.join("-")).into())
}
