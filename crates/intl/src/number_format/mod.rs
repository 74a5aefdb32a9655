//! `Intl.NumberFormat`, and the `toLocaleString` of numbers and BigInts.

mod affixes;
mod decimal;
mod digits;
mod formatter;
mod sanctioned;
mod settings;

use std::rc::Rc;

use minijs_object::definition::{getter, method, to_string_tag};
use minijs_object::{Args, Definition, Field, Gc, Intrinsic, JsResult, Native, Object, Value, Vm};

pub(crate) use self::decimal::{Decimal, Number, RoundingMode};
pub(crate) use self::digits::{CompactDisplay, DigitOptions, Limits, Notation, Rounder};
pub(crate) use self::formatter::{Formatter, decimal_separator};
pub(crate) use self::sanctioned::UNITS;
pub(crate) use self::settings::{Settings, Style, is_currency_code};
use crate::cache::State;
use crate::class::{Record, bound_function, bound_instance, chain, legacy_prototype, range_arguments, unwrap};
use crate::locale::supported_locales_of;
use crate::parts::{Output, Parts};

struct NumberFormat {
    formatter: Rc<Formatter>,
    bound_format: Field<Option<Gc<Object>>>,
}

minijs_object::payload!(NumberFormat, "Intl.NumberFormat", { bound_format });

pub(crate) static DEFINITION: Definition = Definition::class(
    Intrinsic::IntlNumberFormat,
    Intrinsic::IntlNumberFormatPrototype,
    &Native::constructor("Intl.NumberFormat", 0, construct),
)
.statics(&[method("Intl.NumberFormat.supportedLocalesOf", 1, supported_locales_of)])
.members(&[
    method("Intl.NumberFormat.prototype.resolvedOptions", 0, resolved_options),
    getter("Intl.NumberFormat.prototype.format", |vm, args| {
        let instance = unwrap::<NumberFormat>(vm, args, Intrinsic::IntlNumberFormat)?;
        Ok(bound_function(vm, instance, &instance.bound_format, &FORMAT))
    }),
    method("Intl.NumberFormat.prototype.formatRange", 2, |vm, args| format_range(vm, args, Output::Text)),
    method("Intl.NumberFormat.prototype.formatRangeToParts", 2, |vm, args| format_range(vm, args, Output::Parts)),
    method("Intl.NumberFormat.prototype.formatToParts", 1, |vm, args| {
        let formatter = receiver(vm, args)?;
        format(vm, &formatter, args.get(0), Output::Parts)
    }),
    to_string_tag("Intl.NumberFormat"),
]);

static FORMAT: Native = Native::function("", 1, |vm, args| {
    format(vm, &bound_instance::<NumberFormat>(args).formatter, args.get(0), Output::Text)
});

fn construct(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let prototype = legacy_prototype(vm, args, Intrinsic::IntlNumberFormatPrototype)?;
    let formatter = initialize(vm, args.get(0), args.get(1))?;
    let instance = vm.new_payload(prototype, NumberFormat { formatter, bound_format: Field::default() });
    chain(vm, args, instance.to_value())
}

fn initialize(vm: &mut Vm, locales: Value, options: Value) -> JsResult<Rc<Formatter>> {
    let settings = Settings::read(vm, locales, options)?;
    Ok(formatter_for(vm, settings))
}

pub(crate) fn formatter_for(vm: &mut Vm, settings: Settings) -> Rc<Formatter> {
    State::of(vm).number_formats.get_or_make(settings, Formatter::new)
}

fn receiver(vm: &mut Vm, args: Args) -> JsResult<Rc<Formatter>> {
    Ok(Rc::clone(&args.this_payload::<NumberFormat>(vm)?.formatter))
}

fn resolved_options(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let formatter = Rc::clone(&unwrap::<NumberFormat>(vm, args, Intrinsic::IntlNumberFormat)?.formatter);
    let mut options = Record::new(vm);
    formatter.settings.report(&mut options, formatter.numerals.name)?;
    Ok(options.finish())
}

fn format(vm: &mut Vm, formatter: &Formatter, value: Value, output: Output) -> JsResult<Value> {
    let number = formatter.prepare(Number::from_value(vm, value)?);
    let mut parts = Parts::new(output);
    formatter.write(&mut parts, &number);
    parts.finish(vm)
}

/// The ends of a range of numbers.
pub(crate) fn range_of_numbers(vm: &mut Vm, args: Args) -> JsResult<[Number; 2]> {
    let [start, end] = range_arguments(vm, args)?;
    let ends = [Number::from_value(vm, start)?, Number::from_value(vm, end)?];
    if ends.iter().any(|number| matches!(number, Number::NaN)) {
        return Err(vm.range_error("A range cannot start or end with NaN"));
    }
    Ok(ends)
}

fn format_range(vm: &mut Vm, args: Args, output: Output) -> JsResult<Value> {
    let formatter = receiver(vm, args)?;
    let [start, end] = range_of_numbers(vm, args)?.map(|number| formatter.prepare(number));
    let mut parts = Parts::new(output);
    formatter.write_range(&mut parts, &start, &end);
    parts.finish(vm)
}

/// `toLocaleString` with these arguments, of a number or a BigInt.
pub fn number_to_locale_string(vm: &mut Vm, value: Value, args: Args) -> JsResult<Value> {
    let formatter = State::of(vm).number_to_locale_string.get(vm, args.get(0), args.get(1), initialize)?;
    format(vm, &formatter, value, Output::Text)
}
