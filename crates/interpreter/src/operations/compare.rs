//! Comparisons, and the tests that run no JavaScript.

use std::cmp::Ordering;

use minijs_bytecode::ValueTest;
use minijs_object::{Hint, JsResult, Value, Vm, operators};

use super::{Origin, Site};

/// `<` and its kin, where `holds` says which orders make it true.
#[inline(always)]
pub(crate) fn order(
    vm: &mut Vm,
    at: Site,
    left: Value,
    right: Value,
    holds: impl Fn(Ordering) -> bool,
) -> JsResult<bool> {
    if let (Some(left), Some(right)) = (left.as_int32(), right.as_int32()) {
        return Ok(holds(left.cmp(&right)));
    }
    std::hint::cold_path();
    if let (Some(left), Some(right)) = (left.as_number(), right.as_number()) {
        at.add_hint(Hint::NUMBER);
        return Ok(left.partial_cmp(&right).is_some_and(holds));
    }
    Ok(general_order(vm, at.miss(), left, right)?.is_some_and(holds))
}

#[inline(never)]
fn general_order(vm: &mut Vm, origin: Origin, left: Value, right: Value) -> JsResult<Option<Ordering>> {
    origin.record_operands(left, right);
    operators::compare(vm, left, right)
}

/// The answer of either equality, for the operands that their bits decide.
#[inline(always)]
fn identical(at: Site, left: Value, right: Value) -> Option<bool> {
    if !(left.is_int32() && right.is_int32()) {
        let is_interned = |value: Value| value.as_string().is_some_and(|string| string.is_interned());
        if left.is_object() && right.is_object() {
            at.add_hint(Hint::OBJECT);
        } else {
            (is_interned(left) && is_interned(right)).then(|| at.add_hint(Hint::STRING))?;
        }
    }
    Some(left == right)
}

#[inline(always)]
pub(crate) fn strict_equal(vm: &mut Vm, at: Site, left: Value, right: Value) -> JsResult<bool> {
    Ok(identical(at, left, right).unwrap_or_else(|| general_strict_equal(vm, at.miss(), left, right)))
}

#[inline(never)]
fn general_strict_equal(vm: &mut Vm, origin: Origin, left: Value, right: Value) -> bool {
    origin.record_operands(left, right);
    operators::strict_equals(vm, left, right)
}

#[inline(always)]
pub(crate) fn equal(vm: &mut Vm, at: Site, left: Value, right: Value) -> JsResult<bool> {
    identical(at, left, right).map_or_else(|| general_equal(vm, at.miss(), left, right), Ok)
}

#[inline(never)]
fn general_equal(vm: &mut Vm, origin: Origin, left: Value, right: Value) -> JsResult<bool> {
    origin.record_operands(left, right);
    operators::loose_equals(vm, left, right)
}

/// ToBoolean.
#[inline(always)]
pub(crate) fn is_truthy(value: Value) -> bool {
    #[inline(never)]
    fn general(value: Value) -> bool {
        value.to_boolean()
    }
    if let Some(boolean) = value.as_boolean() {
        boolean
    } else if let Some(integer) = value.as_int32() {
        integer != 0
    } else {
        !value.is_nullish() && (value.is_object() || general(value))
    }
}

#[inline(always)]
pub(crate) fn passes(vm: &mut Vm, at: Site, test: ValueTest, value: Value) -> JsResult<bool> {
    let answer = match test {
        ValueTest::TypeofUndefined => value.is_undefined(),
        ValueTest::TypeofObject => value.is_null() || value.as_object().is_some_and(|object| !object.is_callable()),
        ValueTest::TypeofBoolean => value.is_boolean(),
        ValueTest::TypeofNumber => value.is_number(),
        ValueTest::TypeofString => value.is_string(),
        ValueTest::TypeofSymbol => value.is_symbol(),
        ValueTest::TypeofBigInt => value.is_bigint(),
        ValueTest::TypeofFunction => value.is_callable(),
        ValueTest::IsObject => value.is_object(),
        ValueTest::PristineArray => match value.as_object() {
            Some(object) if object.is_pristine_array(vm) => true,
            Some(object) if object.iterates_as_array(vm) => {
                // It is frozen, or has properties as a match does.
                at.add_hint(Hint::OBJECT);
                true
            }
            _ => false,
        },
        ValueTest::NativeStep => value.native_step(vm).is_some(),
    };
    at.add_hint(if answer { Hint::WAS_TRUE } else { Hint::WAS_FALSE });
    Ok(answer)
}
