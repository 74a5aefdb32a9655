//! Options objects. Their properties are read in alphabetical order, and each is converted as it is read.

use std::str::FromStr;

use minijs_object::{JsResult, Value, Vm};
use temporal_rs::options::{
    DifferenceSettings, DisplayCalendar, Overflow, RoundingIncrement, RoundingOptions, ToStringRoundingOptions,
};
use temporal_rs::parsers::Precision;

use crate::convert::{FromJs, OrThrow, property};

/// An options argument that has been checked, and not yet read.
#[derive(Clone, Copy, Default)]
pub(crate) struct Options {
    /// An object, or undefined.
    object: Value,
    /// The one option that a string in place of the object stands for.
    shorthand: Option<(&'static str, Value)>,
}

impl FromJs for Options {
    const IS_OPTIONAL: bool = true;

    fn from_js(vm: &mut Vm, value: Value) -> JsResult<Self> {
        if !value.is_undefined() && !value.is_object() {
            return Err(vm.type_error(format!("Options must be an object, not {}", value.describe_with_type())));
        }
        Ok(Self { object: value, shorthand: None })
    }
}

impl Options {
    /// Options that may not be left out, and may be a string with the value of `key`.
    pub(crate) fn required(vm: &mut Vm, value: Value, key: &'static str) -> JsResult<Self> {
        if value.is_string() {
            Ok(Self { object: Value::UNDEFINED, shorthand: Some((key, value)) })
        } else if value.is_undefined() {
            Err(vm.type_error(format!("Expected a {key} or an options object")))
        } else {
            Self::from_js(vm, value)
        }
    }

    pub(crate) fn get<T: FromJs>(self, vm: &mut Vm, key: &str) -> JsResult<Option<T>> {
        match self.shorthand {
            Some((own_key, value)) if own_key == key => Option::from_js(vm, value),
            _ if self.object.is_undefined() => Ok(None),
            _ => property(vm, self.object, key),
        }
    }

    /// An option that is one of a few strings.
    pub(crate) fn choice<T: FromStr>(self, vm: &mut Vm, key: &str) -> JsResult<Option<T>> {
        let Some(text) = self.get::<String>(vm, key)? else { return Ok(None) };
        text.parse().map(Some).map_err(|_| vm.range_error(format!("Value {text} out of range for option {key}")))
    }

    pub(crate) fn required_choice<T: FromStr>(self, vm: &mut Vm, key: &str) -> JsResult<T> {
        self.choice(vm, key)?.ok_or_else(|| vm.range_error(format!("The option {key} is required")))
    }

    pub(crate) fn overflow(self, vm: &mut Vm) -> JsResult<Overflow> {
        Ok(self.choice(vm, "overflow")?.unwrap_or_default())
    }

    pub(crate) fn calendar_name(self, vm: &mut Vm) -> JsResult<DisplayCalendar> {
        Ok(self.choice(vm, "calendarName")?.unwrap_or_default())
    }

    pub(crate) fn fractional_second_digits(self, vm: &mut Vm) -> JsResult<Precision> {
        let Some(value) = self.get::<Value>(vm, "fractionalSecondDigits")? else { return Ok(Precision::Auto) };
        match value.as_number() {
            Some(digits @ 0.0..10.0) => Ok(Precision::Digit(digits as u8)),
            None if String::from_js(vm, value)? == "auto" => Ok(Precision::Auto),
            _ => Err(vm.range_error("fractionalSecondDigits must be \"auto\" or a number from 0 to 9")),
        }
    }

    /// Reads `roundingMode` and `smallestUnit`, which go with the `precision` that was read before them.
    pub(crate) fn text_rounding(self, vm: &mut Vm, precision: Precision) -> JsResult<ToStringRoundingOptions> {
        let rounding_mode = self.choice(vm, "roundingMode")?;
        Ok(ToStringRoundingOptions { precision, rounding_mode, smallest_unit: self.choice(vm, "smallestUnit")? })
    }

    /// Reads all that says how `toString` rounds.
    pub(crate) fn text_precision(self, vm: &mut Vm) -> JsResult<ToStringRoundingOptions> {
        let precision = self.fractional_second_digits(vm)?;
        self.text_rounding(vm, precision)
    }

    /// Reads `roundingIncrement`, `roundingMode` and `smallestUnit`.
    pub(crate) fn rounding(self, vm: &mut Vm) -> JsResult<RoundingOptions> {
        let mut rounding = RoundingOptions::default();
        rounding.largest_unit = None;
        rounding.increment = self.get(vm, "roundingIncrement")?;
        rounding.rounding_mode = self.choice(vm, "roundingMode")?;
        rounding.smallest_unit = self.choice(vm, "smallestUnit")?;
        Ok(rounding)
    }
}

impl FromJs for RoundingIncrement {
    fn from_js(vm: &mut Vm, value: Value) -> JsResult<Self> {
        Self::try_from(f64::from(i32::from_js(vm, value)?)).or_throw(vm)
    }
}

/// An options argument of which only `overflow` counts.
impl FromJs for Overflow {
    const IS_OPTIONAL: bool = true;

    fn from_js(vm: &mut Vm, value: Value) -> JsResult<Self> {
        Options::from_js(vm, value)?.overflow(vm)
    }
}

/// The argument of `round`.
impl FromJs for RoundingOptions {
    fn from_js(vm: &mut Vm, value: Value) -> JsResult<Self> {
        Options::required(vm, value, "smallestUnit")?.rounding(vm)
    }
}

/// The options of `since` and `until`.
impl FromJs for DifferenceSettings {
    const IS_OPTIONAL: bool = true;

    fn from_js(vm: &mut Vm, value: Value) -> JsResult<Self> {
        let options = Options::from_js(vm, value)?;
        let mut settings = Self::default();
        settings.largest_unit = options.choice(vm, "largestUnit")?;
        let rounding = options.rounding(vm)?;
        settings.increment = rounding.increment;
        settings.rounding_mode = rounding.rounding_mode;
        settings.smallest_unit = rounding.smallest_unit;
        Ok(settings)
    }
}
