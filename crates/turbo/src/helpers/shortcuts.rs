//! The cases of instructions that run no JavaScript. As a builtin's [shortcut](minijs_object::shortcut) does, each
//! gives the hole for any other case.

use minijs_heap::Gc;
use minijs_object::{JsString, NativeFunction, PropertyKey, Stepped, Value, Vm, operators};

pub(super) extern "C" fn type_of(vm: &mut Vm, value: Value) -> Gc<JsString> {
    value.type_of(vm)
}

pub(super) extern "C" fn to_string(vm: &mut Vm, value: Value) -> Value {
    if value.is_object() {
        return Value::HOLE;
    }
    let string = value.to_js_string(vm);
    vm.answer_or_hole(string.map(Value::from))
}

pub(super) extern "C" fn to_number(vm: &mut Vm, value: Value) -> Value {
    if value.is_object() {
        return Value::HOLE;
    }
    let number = value.to_number(vm);
    vm.answer_or_hole(number.map(Value::from))
}

macro_rules! operators_on_primitives {
    ($($name:ident)*) => {$(
        pub(super) extern "C" fn $name(vm: &mut Vm, left: Value, right: Value) -> Value {
            if left.is_object() || right.is_object() {
                return Value::HOLE;
            }
            let result = operators::$name(vm, left, right);
            vm.answer_or_hole(result.map(Value::from))
        }
    )*};
}

operators_on_primitives!(add sub mul div rem bit_and bit_or bit_xor shl sar less less_equal);

pub(super) extern "C" fn loose_equals(vm: &mut Vm, left: Value, right: Value) -> Value {
    let converts_object = left.is_object() != right.is_object() && !left.is_nullish() && !right.is_nullish();
    if converts_object {
        return Value::HOLE;
    }
    let are_equal = operators::loose_equals(vm, left, right);
    vm.answer_or_hole(are_equal.map(Value::from))
}

pub(super) extern "C" fn get_keyed_and_cache(vm: &mut Vm, target: Value, key: Value) -> Value {
    match target.as_object().zip(PropertyKey::from_primitive(vm, key)) {
        Some((object, name)) if !name.is_index() => {
            minijs_interpreter::get_and_cache(vm, object, name).unwrap_or(Value::HOLE)
        }
        _ => minijs_object::shortcut::get_key(vm, target, key),
    }
}

pub(super) extern "C" fn step(vm: &mut Vm, iterator: Value, next: Gc<NativeFunction>) -> Value {
    match &next.native.quick_step {
        Some(step) => (step.item)(vm, iterator),
        None => Stepped::Refused.for_optimized_code(vm, false),
    }
}

pub(super) extern "C" fn step_pair(vm: &mut Vm, iterator: Value, next: Gc<NativeFunction>) -> Value {
    match &next.native.quick_step {
        Some(step) => (step.half_of_pair)(vm, iterator),
        None => Stepped::Refused.for_optimized_code(vm, true),
    }
}
