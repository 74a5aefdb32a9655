//! Conversions between JavaScript values and the numbers, identifiers, results and errors of `temporal_rs`.

use std::cmp::Ordering;

use minijs_object::{BigInt, JsResult, PreferredType, Value, Vm};
use temporal_rs::error::ErrorKind;
use temporal_rs::primitive::FiniteF64;
use temporal_rs::unix_time::EpochNanoseconds;
use temporal_rs::{Calendar, MonthCode, Sign, TemporalResult, TimeZone, TinyAsciiStr, UtcOffset, ZonedDateTime};

use crate::class::{Temporal, Wrapped};

/// The type of an argument or property, which says how it is converted.
pub(crate) trait FromJs: Sized {
    /// Whether a function's `length` leaves out an argument of this type.
    const IS_OPTIONAL: bool = false;

    fn from_js(vm: &mut Vm, value: Value) -> JsResult<Self>;
}

/// The type of a function's result.
pub(crate) trait IntoJs {
    fn into_js(self, vm: &mut Vm) -> JsResult<Value>;
}

/// Turns an error of `temporal_rs` into an exception.
pub(crate) trait OrThrow<T> {
    fn or_throw(self, vm: &mut Vm) -> JsResult<T>;
}

impl<T> OrThrow<T> for TemporalResult<T> {
    fn or_throw(self, vm: &mut Vm) -> JsResult<T> {
        self.map_err(|error| {
            let message = format!("Temporal error: {}", error.into_message());
            if error.kind() == ErrorKind::Type { vm.type_error(message) } else { vm.range_error(message) }
        })
    }
}

/// Reads the property `key` of `object` and converts it.
pub(crate) fn property<T: FromJs>(vm: &mut Vm, object: Value, key: &str) -> JsResult<T> {
    let key = vm.key(key);
    let value = object.get(vm, key)?;
    T::from_js(vm, value)
}

/// The text of `value`, which has to be a string already.
pub(crate) fn require_string(vm: &mut Vm, value: Value, expected: &str) -> JsResult<String> {
    let string =
        value.as_string().ok_or_else(|| vm.type_error(format!("{} is not {expected}", value.describe_with_type())))?;
    Ok(string.to_rust_string())
}

/// Parses `item`, which is what is left when it is neither a Temporal object nor a property bag.
pub(crate) fn parse<T>(vm: &mut Vm, item: Value, parser: fn(&[u8]) -> TemporalResult<T>) -> JsResult<T> {
    parser(require_string(vm, item, "an object or a string")?.as_bytes()).or_throw(vm)
}

/// Parses `value` after making it a primitive, which has to give a string.
pub(crate) fn parse_primitive<T>(vm: &mut Vm, value: Value, parser: fn(&[u8]) -> TemporalResult<T>) -> JsResult<T> {
    let primitive = value.to_primitive(vm, PreferredType::String)?;
    parser(require_string(vm, primitive, "a string")?.as_bytes()).or_throw(vm)
}

impl FromJs for Value {
    fn from_js(_: &mut Vm, value: Value) -> JsResult<Self> {
        Ok(value)
    }
}

impl<T: FromJs> FromJs for Option<T> {
    const IS_OPTIONAL: bool = true;

    fn from_js(vm: &mut Vm, value: Value) -> JsResult<Self> {
        value.defined().map(|value| T::from_js(vm, value)).transpose()
    }
}

impl FromJs for String {
    fn from_js(vm: &mut Vm, value: Value) -> JsResult<Self> {
        value.to_rust_string(vm)
    }
}

/// The spec's ToIntegerWithTruncation. It saturates, and every such number is out of range long before that.
impl FromJs for i32 {
    fn from_js(vm: &mut Vm, value: Value) -> JsResult<Self> {
        let number = value.to_number(vm)?;
        if number.is_finite() { Ok(number as i32) } else { Err(vm.range_error(format!("{number} is not finite"))) }
    }
}

/// `number` as the type of a field. If it does not fit, it becomes `u8::MAX` or `u16::MAX`, which no field allows.
pub(crate) fn narrow<T: TryFrom<i32> + std::ops::Not<Output = T> + Default>(number: i32) -> T {
    T::try_from(number).unwrap_or(!T::default())
}

/// The spec's ToIntegerIfIntegral, saturated.
#[derive(Clone, Copy, Default)]
pub(crate) struct Integral(pub i128);

impl Integral {
    pub(crate) fn to_i64(self) -> i64 {
        self.0.clamp((-i64::MAX).into(), i64::MAX.into()) as i64
    }
}

impl FromJs for Integral {
    fn from_js(vm: &mut Vm, value: Value) -> JsResult<Self> {
        /// Beyond any duration, and small enough for sums not to overflow.
        const LIMIT: f64 = 1e30;

        let number = value.to_number(vm)?;
        if number.fract() != 0.0 {
            return Err(vm.range_error(format!("{number} is not an integer")));
        }
        Ok(Self(number.clamp(-LIMIT, LIMIT) as i128))
    }
}

impl FromJs for EpochNanoseconds {
    fn from_js(vm: &mut Vm, value: Value) -> JsResult<Self> {
        Ok(value.to_bigint(vm)?.to_i128().unwrap_or(i128::MAX).into())
    }
}

/// The spec's ToTemporalCalendarIdentifier.
impl FromJs for Calendar {
    fn from_js(vm: &mut Vm, value: Value) -> JsResult<Self> {
        match Temporal::of(value).and_then(|temporal| temporal.calendar()) {
            Some(calendar) => Ok(calendar),
            None => require_string(vm, value, "a calendar")?.parse::<Self>().or_throw(vm),
        }
    }
}

/// A constructor's calendar argument, which can only be an identifier.
pub(crate) struct CalendarId(pub Calendar);

impl FromJs for CalendarId {
    const IS_OPTIONAL: bool = true;

    fn from_js(vm: &mut Vm, value: Value) -> JsResult<Self> {
        if value.is_undefined() {
            return Ok(Self(Calendar::ISO));
        }
        Calendar::try_from_utf8(require_string(vm, value, "a calendar identifier")?.as_bytes()).or_throw(vm).map(Self)
    }
}

/// The spec's ToTemporalTimeZoneIdentifier.
impl FromJs for TimeZone {
    fn from_js(vm: &mut Vm, value: Value) -> JsResult<Self> {
        match ZonedDateTime::of(value) {
            Some(zoned) => Ok(*zoned.time_zone()),
            None => Self::try_from_str(&require_string(vm, value, "a time zone")?).or_throw(vm),
        }
    }
}

impl FromJs for MonthCode {
    fn from_js(vm: &mut Vm, value: Value) -> JsResult<Self> {
        parse_primitive(vm, value, Self::try_from_utf8)
    }
}

impl FromJs for UtcOffset {
    fn from_js(vm: &mut Vm, value: Value) -> JsResult<Self> {
        parse_primitive(vm, value, Self::from_utf8)
    }
}

impl<T: IntoJs> IntoJs for TemporalResult<T> {
    fn into_js(self, vm: &mut Vm) -> JsResult<Value> {
        self.or_throw(vm)?.into_js(vm)
    }
}

impl<T: IntoJs> IntoJs for Option<T> {
    fn into_js(self, vm: &mut Vm) -> JsResult<Value> {
        self.map_or(Ok(Value::UNDEFINED), |value| value.into_js(vm))
    }
}

macro_rules! into_js {
    (|$value:ident, $vm:ident| $($($type:ty),+ => $convert:expr;)*) => {$($(
        impl IntoJs for $type {
            #[allow(unused_variables, reason = "only some conversions allocate")]
            fn into_js(self, $vm: &mut Vm) -> JsResult<Value> {
                let $value = self;
                Ok(Value::from($convert))
            }
        }
    )+)*};
}

into_js! { |value, vm|
    Value, bool, u8, u16, i32, i64, f64 => value;
    i128 => value as f64;
    Ordering, Sign => value as i8;
    FiniteF64 => value.as_inner();
    &str => vm.string(value);
    String, MonthCode, TinyAsciiStr<16> => vm.string(value.as_str());
    &EpochNanoseconds => BigInt::from_i128(vm, value.as_i128());
}
