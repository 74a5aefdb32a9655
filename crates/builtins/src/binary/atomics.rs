//! `Atomics`. An engine is one agent, and shares no memory with another, so each operation is a plain read and write.

use minijs_heap::Gc;
use minijs_object::definition::{method, to_string_tag};
use minijs_object::{Args, Definition, ElementType, Intrinsic, JsResult, TypedArray, Value, Vm};

use super::typed_construct::check_in_bounds;
use super::{to_size, waiting};

pub static ATOMICS: Definition = Definition::object(Intrinsic::Atomics).members(&[
    method("Atomics.load", 2, load),
    method("Atomics.store", 3, store),
    method("Atomics.add", 3, |vm, args| modify(vm, args, u64::wrapping_add)),
    method("Atomics.sub", 3, |vm, args| modify(vm, args, u64::wrapping_sub)),
    method("Atomics.and", 3, |vm, args| modify(vm, args, |old, operand| old & operand)),
    method("Atomics.or", 3, |vm, args| modify(vm, args, |old, operand| old | operand)),
    method("Atomics.xor", 3, |vm, args| modify(vm, args, |old, operand| old ^ operand)),
    method("Atomics.exchange", 3, |vm, args| modify(vm, args, |_, operand| operand)),
    method("Atomics.compareExchange", 4, compare_exchange),
    method("Atomics.isLockFree", 1, |vm, args| Ok([1.0, 2.0, 4.0, 8.0].contains(&args.get(0).to_integer(vm)?).into())),
    method("Atomics.wait", 4, waiting::wait),
    method("Atomics.waitAsync", 4, waiting::wait_async),
    method("Atomics.notify", 3, waiting::notify),
    method("Atomics.pause", 0, pause),
    to_string_tag("Atomics"),
]);

const INVALID_INDEX: &str = "Invalid atomic access index";

/// The first argument, if it is a typed array that `accepts` takes. `wanted` says which those are.
pub fn array_argument(
    vm: &mut Vm,
    args: Args,
    wanted: &str,
    accepts: impl Fn(&TypedArray) -> bool,
) -> JsResult<Gc<TypedArray>> {
    let array = args.get(0).downcast().map(|array| check_in_bounds(vm, args, array)).transpose()?;
    array
        .filter(|array| accepts(array))
        .ok_or_else(|| vm.type_error(format!("{} is not {wanted}.", args.get(0).describe())))
}

/// One element of an integer array.
#[derive(Clone, Copy)]
pub struct Location {
    pub array: Gc<TypedArray>,
    pub index: usize,
}

impl Location {
    /// The element of `array` that the second argument names.
    pub fn within(vm: &mut Vm, args: Args, array: Gc<TypedArray>) -> JsResult<Self> {
        let length = array.len();
        let index = to_size(args.get(1).to_index(vm, INVALID_INDEX)?);
        if index < length { Ok(Self { array, index }) } else { Err(vm.range_error(INVALID_INDEX)) }
    }

    fn from_arguments(vm: &mut Vm, args: Args) -> JsResult<Self> {
        let is_integer =
            |array: &TypedArray| !array.element_type().is_float() && array.element_type() != ElementType::Uint8Clamped;
        let array = array_argument(vm, args, "an integer typed array", is_integer)?;
        Self::within(vm, args, array)
    }

    /// The raw bits of `value` as this element would hold them.
    pub fn encode(self, vm: &mut Vm, value: Value) -> JsResult<u64> {
        let element_type = self.array.element_type();
        Ok(element_type.encode(vm, value)? & element_type.mask())
    }

    /// Checks the bounds again, since converting the arguments may have changed the buffer.
    pub fn read(self, vm: &mut Vm, args: Args) -> JsResult<u64> {
        check_in_bounds(vm, args, self.array)?.read(vm, self.index).ok_or_else(|| vm.range_error(INVALID_INDEX))
    }

    /// Changes the element, and gives its old value.
    fn update(self, vm: &mut Vm, args: Args, change: impl FnOnce(u64) -> u64) -> JsResult<Value> {
        let old = self.read(vm, args)?;
        self.array.write(vm, self.index, change(old));
        Ok(self.array.element_type().decode(vm, old))
    }
}

fn load(vm: &mut Vm, args: Args) -> JsResult<Value> {
    Location::from_arguments(vm, args)?.update(vm, args, |old| old)
}

fn store(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let location = Location::from_arguments(vm, args)?;
    let is_bigint = location.array.element_type().is_bigint();
    let value = if is_bigint { args.get(2).to_bigint(vm)?.into() } else { Value::number(args.get(2).to_integer(vm)?) };
    let bits = location.encode(vm, value)?;
    location.update(vm, args, |_| bits).map(|_| value)
}

fn modify(vm: &mut Vm, args: Args, operation: fn(u64, u64) -> u64) -> JsResult<Value> {
    let location = Location::from_arguments(vm, args)?;
    let operand = location.encode(vm, args.get(2))?;
    location.update(vm, args, |old| operation(old, operand))
}

fn compare_exchange(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let location = Location::from_arguments(vm, args)?;
    let (expected, replacement) = (location.encode(vm, args.get(2))?, location.encode(vm, args.get(3))?);
    location.update(vm, args, |old| if old == expected { replacement } else { old })
}

fn pause(vm: &mut Vm, args: Args) -> JsResult<Value> {
    if args.get(0).defined().is_some_and(|count| count.as_number().is_none_or(|count| count.fract() != 0.0)) {
        return Err(vm.type_error("Atomics.pause argument must be undefined or an integer"));
    }
    std::hint::spin_loop();
    Ok(Value::UNDEFINED)
}
