//! `Intl.DateTimeFormat`, and the `toLocale…String` methods of `Date`.

mod calendar;
mod formatter;
mod generator;
mod pattern;
mod range;
mod settings;
#[cfg(feature = "temporal")]
mod temporal;
mod time_zone;
mod traditional;
mod writer;

use std::rc::Rc;

use minijs_object::definition::{getter, method, to_string_tag};
use minijs_object::{Args, Definition, Field, Gc, Intrinsic, JsResult, Native, Object, Value, Vm};

pub(crate) use self::calendar::Calendar;
pub(crate) use self::formatter::Formatter;
use self::formatter::{Input, Kind};
use self::pattern::Unit;
use self::settings::{Caller, report_fields};
pub(crate) use self::settings::{HourCycle, Settings};
#[cfg(feature = "temporal")]
pub(crate) use self::temporal::TEMPORAL_TO_LOCALE_STRING;
pub(crate) use self::time_zone::{TimeZone, primary_time_zones};
use self::writer::Writer;
use crate::cache::State;
use crate::class::{Record, bound_function, bound_instance, chain, legacy_prototype, range_arguments, unwrap};
use crate::locale::supported_locales_of;
use crate::parts::{Output, Parts};

/// The most milliseconds from 1970 that a `Date` can be.
const MAX_TIME: f64 = 8.64e15;

/// What a `toLocale…String` method shows unless its options say otherwise.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum DateParts {
    Both,
    Date,
    Time,
}

struct DateTimeFormat {
    formatter: Rc<Formatter>,
    bound_format: Field<Option<Gc<Object>>>,
}

minijs_object::payload!(DateTimeFormat, "Intl.DateTimeFormat", { bound_format });

pub(crate) static DEFINITION: Definition = Definition::class(
    Intrinsic::IntlDateTimeFormat,
    Intrinsic::IntlDateTimeFormatPrototype,
    &Native::constructor("Intl.DateTimeFormat", 0, construct),
)
.statics(&[method("Intl.DateTimeFormat.supportedLocalesOf", 1, supported_locales_of)])
.members(&[
    method("Intl.DateTimeFormat.prototype.resolvedOptions", 0, resolved_options),
    getter("Intl.DateTimeFormat.prototype.format", |vm, args| {
        let instance = unwrap::<DateTimeFormat>(vm, args, Intrinsic::IntlDateTimeFormat)?;
        Ok(bound_function(vm, instance, &instance.bound_format, &FORMAT))
    }),
    method("Intl.DateTimeFormat.prototype.formatRange", 2, |vm, args| format_range(vm, args, Output::Text)),
    method("Intl.DateTimeFormat.prototype.formatRangeToParts", 2, |vm, args| format_range(vm, args, Output::Parts)),
    method("Intl.DateTimeFormat.prototype.formatToParts", 1, |vm, args| {
        let formatter = receiver(vm, args)?;
        format(vm, &formatter, args.get(0), Output::Parts)
    }),
    to_string_tag("Intl.DateTimeFormat"),
]);

static FORMAT: Native = Native::function("", 1, |vm, args| {
    format(vm, &bound_instance::<DateTimeFormat>(args).formatter, args.get(0), Output::Text)
});

fn construct(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let prototype = legacy_prototype(vm, args, Intrinsic::IntlDateTimeFormatPrototype)?;
    let formatter = initialize(vm, args.get(0), args.get(1), Caller::Constructor)?;
    let instance = vm.new_payload(prototype, DateTimeFormat { formatter, bound_format: Field::default() });
    chain(vm, args, instance.to_value())
}

fn initialize(vm: &mut Vm, locales: Value, options: Value, caller: Caller) -> JsResult<Rc<Formatter>> {
    let settings = Settings::read(vm, locales, options, caller)?;
    let state = State::of(vm);
    if let Some(known) = state.date_time_formats.get(&settings) {
        return Ok(known);
    }
    let time_zone = match &settings.time_zone {
        Some(name) => TimeZone::get(vm, name)?,
        None => Rc::new(TimeZone::local()),
    };
    Ok(state.date_time_formats.insert(settings.clone(), Formatter::new(settings, time_zone)))
}

fn receiver(vm: &mut Vm, args: Args) -> JsResult<Rc<Formatter>> {
    Ok(Rc::clone(&args.this_payload::<DateTimeFormat>(vm)?.formatter))
}

fn resolved_options(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let formatter = Rc::clone(&unwrap::<DateTimeFormat>(vm, args, Intrinsic::IntlDateTimeFormat)?.formatter);
    let settings = &formatter.settings;
    let fields = writer_for(vm, &formatter, Kind::Date)?.skeleton;
    let mut options = Record::new(vm);
    options.text("locale", &settings.locale.to_string())?;
    options.choice("calendar", formatter.calendar)?;
    options.text("numberingSystem", formatter.numerals.name)?;
    options.text("timeZone", &formatter.time_zone.identifier)?;
    if fields.has(Unit::Hour) {
        options.choice("hourCycle", formatter.hour_cycle)?;
        options.value("hour12", formatter.hour_cycle.is_twelve_hour())?;
    }
    if settings.date_style.is_none() && settings.time_style.is_none() {
        report_fields(&mut options, &fields)?;
    }
    for (name, style) in [("dateStyle", settings.date_style), ("timeStyle", settings.time_style)] {
        if let Some(style) = style {
            options.choice(name, style)?;
        }
    }
    Ok(options.finish())
}

/// ToDateTimeFormattable.
fn to_formattable(vm: &mut Vm, value: Value) -> JsResult<Value> {
    #[cfg(feature = "temporal")]
    if temporal::is_temporal(value) {
        return Ok(value);
    }
    value.to_number(vm).map(Value::from)
}

/// HandleDateTimeValue, for what [`to_formattable`] gives.
#[cfg_attr(not(feature = "temporal"), expect(unused_variables))]
fn input_of(vm: &mut Vm, formatter: &Formatter, value: Value) -> JsResult<Input> {
    #[cfg(feature = "temporal")]
    if let Some(input) = temporal::input_of(vm, formatter, value)? {
        return Ok(input);
    }
    let time =
        value.as_number().filter(|time| time.abs() <= MAX_TIME).ok_or_else(|| vm.range_error("Invalid time value"))?;
    Ok(Input { kind: Kind::Date, time: time as i64 })
}

fn writer_for<'a>(vm: &mut Vm, formatter: &'a Formatter, kind: Kind) -> JsResult<&'a Writer> {
    formatter
        .writer(kind)
        .ok_or_else(|| vm.type_error(format!("A {kind:?} has none of the fields that the options ask for")))
}

fn format(vm: &mut Vm, formatter: &Formatter, value: Value, output: Output) -> JsResult<Value> {
    let value = match value.defined() {
        Some(value) => to_formattable(vm, value)?,
        None => Value::number(jiff::Timestamp::now().as_millisecond() as f64),
    };
    let input = input_of(vm, formatter, value)?;
    format_input(vm, formatter, input, output)
}

fn format_input(vm: &mut Vm, formatter: &Formatter, input: Input, output: Output) -> JsResult<Value> {
    let mut parts = Parts::new(output);
    writer_for(vm, formatter, input.kind)?.write(formatter, &mut parts, &formatter.moment(input));
    parts.finish(vm)
}

fn format_range(vm: &mut Vm, args: Args, output: Output) -> JsResult<Value> {
    let formatter = receiver(vm, args)?;
    let [start, end] = range_arguments(vm, args)?;
    let values = [to_formattable(vm, start)?, to_formattable(vm, end)?];
    #[cfg(feature = "temporal")]
    if !temporal::have_same_type(values) {
        return Err(vm.type_error("The start and the end of a range must be of the same type"));
    }
    let start = input_of(vm, &formatter, values[0])?;
    let end = input_of(vm, &formatter, values[1])?;
    let writer = writer_for(vm, &formatter, start.kind)?;
    let mut parts = Parts::new(output);
    formatter.write_range(writer, &mut parts, &formatter.moment(start), &formatter.moment(end));
    parts.finish(vm)
}

/// One of `Date`'s methods with these arguments, for a valid time value.
pub fn date_to_locale_string(vm: &mut Vm, time: f64, args: Args, parts: DateParts) -> JsResult<Value> {
    let make = |vm: &mut Vm, locales, options| initialize(vm, locales, options, Caller::Method(parts));
    let formatter = State::of(vm).date_to_locale_string[parts as usize].get(vm, args.get(0), args.get(1), make)?;
    format_input(vm, &formatter, Input { kind: Kind::Date, time: time as i64 }, Output::Text)
}
