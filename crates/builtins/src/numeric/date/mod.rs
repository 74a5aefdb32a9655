//! `Date`.

mod calendar;
mod format;
mod parse;
mod zone;

use self::calendar::MS_PER_DAY;
use minijs_object::number::truncate;
use std::cell::Cell;
use std::num::NonZeroU8;

use minijs_object::definition::{alias, method};
use minijs_object::{
    Args, Attributes, Definition, Gc, Instance, Intrinsic, JsResult, Native, PreferredType, PropertyKey, Value, Vm,
    query_method, shortcut,
};

use self::calendar::field::{DATE, HOURS, MILLISECONDS, MINUTES, MONTH, SECONDS, YEAR};
use self::calendar::{MS_PER_MINUTE, clip, from_fields, to_fields, week_day};

const INVALID_DATE: &str = "Invalid Date";

/// A longer text is no date. Only a comment could make one so long, and reading it could not be interrupted.
const MAX_TEXT_LENGTH: usize = 1 << 20;

/// What a `Date` object holds.
struct Date {
    time: Cell<f64>,
    /// The time value in the local zone, or NaN until it is asked for, since finding the offset is a search.
    local: Cell<f64>,
    /// The local year, month and day of the month, once one has been asked for.
    local_day: Cell<Option<(i32, u8, NonZeroU8)>>,
}

minijs_object::payload!(Date, "Date", {});

/// The zone in which a method reads or writes fields.
#[derive(Clone, Copy)]
enum Zone {
    Local,
    Utc,
}

impl Zone {
    fn to_time_value(self, fields: calendar::Fields) -> f64 {
        clip(match self {
            Self::Local => zone::from_local(from_fields(fields)),
            Self::Utc => from_fields(fields),
        })
    }
}

impl Date {
    /// The time value: milliseconds since 1970, or NaN.
    fn time(&self) -> f64 {
        self.time.get()
    }

    fn set_time(&self, time: f64) -> Value {
        self.time.set(time);
        self.local.set(f64::NAN);
        self.local_day.set(None);
        time.into()
    }

    /// The fields up to [`DATE`] in the local zone, unless the date is invalid.
    #[inline(always)]
    fn local_day(&self) -> Option<[i32; 3]> {
        let (year, month, date) = self.local_day.get().or_else(|| self.find_local_day())?;
        Some([year, month.into(), date.get().into()])
    }

    #[inline(never)]
    fn find_local_day(&self) -> Option<(i32, u8, NonZeroU8)> {
        let [year, month, date, ..] = to_fields(self.wall_time(Zone::Local)?);
        self.local_day.set(NonZeroU8::new(date as u8).map(|date| (year, month as u8, date)));
        self.local_day.get()
    }

    /// What a clock in `zone` shows, unless the date is invalid.
    fn wall_time(&self, zone: Zone) -> Option<f64> {
        let time = Some(self.time()).filter(|time| !time.is_nan())?;
        if matches!(zone, Zone::Utc) {
            return Some(time);
        }
        if self.local.get().is_nan() {
            self.local.set(zone::to_local(time));
        }
        Some(self.local.get())
    }
}

/// The guard of the getters' shortcuts.
#[inline(always)]
fn on_date([this, ..]: [Value; 3]) -> bool {
    this.payload::<Date>().is_some()
}

macro_rules! get {
    ($name:literal, $zone:ident, [$field:ident]) => {
        get!($name, $zone, |time| to_fields(time)[$field])
    };
    ($name:literal, $zone:ident, $read:expr) => {{
        fn get(vm: &mut Vm, args: Args) -> JsResult<Value> {
            Ok(this_date(vm, args)?.wall_time(Zone::$zone).map($read).map_or(Value::NAN, Value::from))
        }
        method(concat!("Date.prototype.", $name), 0, get).with_query(shortcut!(on_date, get))
    }};
}

macro_rules! get_local_day {
    ($name:literal, $field:ident) => {
        query_method!($name, 0, on_date, |vm, args| {
            Ok(this_date(vm, args)?.local_day().map_or(Value::NAN, |day| day[$field].into()))
        })
    };
}

/// A setter takes the fields from its own to the day of the month, or else to the milliseconds.
macro_rules! set {
    ($name:literal, $zone:ident, $first:ident..=$last:ident) => {
        method(concat!("Date.prototype.", $name), ($last - $first + 1) as u8, |vm, args| {
            set_fields(vm, args, Zone::$zone, $first, $last)
        })
    };
}

macro_rules! text {
    ($name:literal, $format:expr) => {
        method(concat!("Date.prototype.", $name), 0, |vm, args| to_text(vm, args, $format))
    };
}

#[cfg(feature = "intl")]
macro_rules! locale_text {
    ($name:literal, $parts:ident, $plain:expr) => {
        method(concat!("Date.prototype.", $name), 0, |vm, args| match this_date(vm, args)?.wall_time(Zone::Utc) {
            Some(time) => minijs_intl::date_to_locale_string(vm, time, args, minijs_intl::DateParts::$parts),
            None => Ok(vm.string(INVALID_DATE).into()),
        })
    };
}

#[cfg(not(feature = "intl"))]
macro_rules! locale_text {
    ($name:literal, $parts:ident, $plain:expr) => {
        text!($name, $plain)
    };
}

pub(super) static DATE_CLASS: Definition =
    Definition::class(Intrinsic::Date, Intrinsic::DatePrototype, &Native::constructor("Date", 7, construct))
        .statics(&[
            method("Date.now", 0, |_, _| Ok(now().into())),
            method("Date.parse", 1, |vm, args| from_text(vm, args.get(0)).map(Value::from)),
            method("Date.UTC", 7, |vm, args| from_arguments(vm, args, Zone::Utc).map(Value::from)),
        ])
        .members(&[
            text!("toString", format::date_and_time),
            text!("toDateString", format::date),
            text!("toTimeString", format::time),
            method("Date.prototype.toISOString", 0, to_iso_string),
            text!("toUTCString", format::utc),
            alias("toGMTString", "toUTCString"),
            get_local_day!("Date.prototype.getDate", DATE),
            set!("setDate", Local, DATE..=DATE),
            get!("getDay", Local, week_day),
            get_local_day!("Date.prototype.getFullYear", YEAR),
            set!("setFullYear", Local, YEAR..=DATE),
            get!("getHours", Local, [HOURS]),
            set!("setHours", Local, HOURS..=MILLISECONDS),
            get!("getMilliseconds", Local, [MILLISECONDS]),
            set!("setMilliseconds", Local, MILLISECONDS..=MILLISECONDS),
            get!("getMinutes", Local, [MINUTES]),
            set!("setMinutes", Local, MINUTES..=MILLISECONDS),
            get_local_day!("Date.prototype.getMonth", MONTH),
            set!("setMonth", Local, MONTH..=DATE),
            get!("getSeconds", Local, [SECONDS]),
            set!("setSeconds", Local, SECONDS..=MILLISECONDS),
            method("Date.prototype.getTime", 0, get_time).with_query(shortcut!(on_date, get_time)),
            method("Date.prototype.setTime", 1, set_time),
            get!("getTimezoneOffset", Utc, |time| (time - zone::to_local(time)) / MS_PER_MINUTE),
            get!("getUTCDate", Utc, [DATE]),
            set!("setUTCDate", Utc, DATE..=DATE),
            get!("getUTCDay", Utc, week_day),
            get!("getUTCFullYear", Utc, [YEAR]),
            set!("setUTCFullYear", Utc, YEAR..=DATE),
            get!("getUTCHours", Utc, [HOURS]),
            set!("setUTCHours", Utc, HOURS..=MILLISECONDS),
            get!("getUTCMilliseconds", Utc, [MILLISECONDS]),
            set!("setUTCMilliseconds", Utc, MILLISECONDS..=MILLISECONDS),
            get!("getUTCMinutes", Utc, [MINUTES]),
            set!("setUTCMinutes", Utc, MINUTES..=MILLISECONDS),
            get!("getUTCMonth", Utc, [MONTH]),
            set!("setUTCMonth", Utc, MONTH..=DATE),
            get!("getUTCSeconds", Utc, [SECONDS]),
            set!("setUTCSeconds", Utc, SECONDS..=MILLISECONDS),
            method("Date.prototype.valueOf", 0, get_time).with_query(shortcut!(on_date, get_time)),
            get!("getYear", Local, |time| to_fields(time)[YEAR] - 1900),
            method("Date.prototype.setYear", 1, set_year),
            method("Date.prototype.toJSON", 1, to_json),
            #[cfg(feature = "temporal")]
            method("Date.prototype.toTemporalInstant", 0, |vm, args| {
                let time = this_date(vm, args)?.time();
                minijs_temporal::instant_from_milliseconds(vm, time)
            }),
            locale_text!("toLocaleString", Both, format::locale_date_and_time),
            locale_text!("toLocaleDateString", Date, format::locale_date),
            locale_text!("toLocaleTimeString", Time, format::locale_time),
            method("Date.prototype[Symbol.toPrimitive]", 1, to_primitive).with(Attributes::CONFIGURABLE),
        ]);

fn now() -> f64 {
    jiff::Timestamp::now().as_millisecond() as f64
}

fn this_date(vm: &mut Vm, args: Args) -> JsResult<Gc<Instance<Date>>> {
    args.this().payload::<Date>().ok_or_else(|| vm.type_error("this is not a Date object."))
}

fn construct(vm: &mut Vm, args: Args) -> JsResult<Value> {
    if args.new_target().is_none() {
        return Ok(vm.string(&format::date_and_time(now())).into());
    }
    let time = match *args.all() {
        [] => now(),
        [value] => from_value(vm, value)?,
        _ => from_arguments(vm, args, Zone::Local)?,
    };
    let prototype = args.prototype_for_new(vm, Intrinsic::DatePrototype)?;
    Ok(vm
        .new_payload(prototype, Date { time: time.into(), local: f64::NAN.into(), local_day: Cell::default() })
        .to_value())
}

fn from_value(vm: &mut Vm, value: Value) -> JsResult<f64> {
    if let Some(date) = value.payload::<Date>() {
        return Ok(date.time());
    }
    let primitive = value.to_primitive(vm, PreferredType::Default)?;
    if primitive.is_string() { from_text(vm, primitive) } else { primitive.to_number(vm).map(clip) }
}

fn from_text(vm: &mut Vm, text: Value) -> JsResult<f64> {
    let text = text.to_js_string(vm)?;
    Ok(if text.len() > MAX_TEXT_LENGTH { f64::NAN } else { parse::parse(&vm.rust_string(text)?) })
}

fn from_arguments(vm: &mut Vm, args: Args, zone: Zone) -> JsResult<f64> {
    let mut fields = [f64::NAN, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0];
    for (field, &argument) in fields.iter_mut().zip(args.all()) {
        *field = argument.to_number(vm)?;
    }
    fields[YEAR] = full_year(fields[YEAR]);
    Ok(zone.to_time_value(fields))
}

/// The spec's MakeFullYear: two digits mean the twentieth century.
fn full_year(year: f64) -> f64 {
    if (0.0..=99.0).contains(&truncate(year)) { 1900.0 + truncate(year) } else { year }
}

fn get_time(vm: &mut Vm, args: Args) -> JsResult<Value> {
    Ok(this_date(vm, args)?.time().into())
}

fn set_time(vm: &mut Vm, args: Args) -> JsResult<Value> {
    Ok(this_date(vm, args)?.set_time(clip(args.get(0).to_number(vm)?)))
}

fn set_fields(vm: &mut Vm, args: Args, zone: Zone, first: usize, last: usize) -> JsResult<Value> {
    let date = this_date(vm, args)?;
    // The date is read before the arguments are converted, which may change it.
    let before = date.wall_time(zone);
    // A change by whole days needs no calendar, once the day of the month is known.
    if let (Some(before), Zone::Local, DATE, Some(day)) = (before, zone, first, args.get(0).as_int32())
        && let Some([.., old_day]) = date.local_day()
    {
        let shift = (f64::from(day) - f64::from(old_day)) * MS_PER_DAY as f64;
        return Ok(date.set_time(clip(zone::from_local(before + shift))));
    }
    let mut fields = to_fields(before.unwrap_or(0.0)).map(f64::from);
    for (index, field) in fields[first..=last].iter_mut().enumerate().take(args.len().max(1)) {
        *field = args.get(index).to_number(vm)?;
    }
    // Only a year can make an invalid date valid.
    Ok(if before.is_some() || first == YEAR { date.set_time(zone.to_time_value(fields)) } else { Value::NAN })
}

fn set_year(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let date = this_date(vm, args)?;
    let mut fields = to_fields(date.wall_time(Zone::Local).unwrap_or(0.0)).map(f64::from);
    fields[YEAR] = full_year(args.get(0).to_number(vm)?);
    Ok(date.set_time(Zone::Local.to_time_value(fields)))
}

fn to_text(vm: &mut Vm, args: Args, format: fn(f64) -> String) -> JsResult<Value> {
    let text = this_date(vm, args)?.wall_time(Zone::Utc).map(format);
    Ok(vm.string(text.as_deref().unwrap_or(INVALID_DATE)).into())
}

fn to_iso_string(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let time = this_date(vm, args)?.wall_time(Zone::Utc).ok_or_else(|| vm.range_error("Invalid time value"))?;
    Ok(vm.string(&format::iso(time)).into())
}

fn to_json(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let object = Value::from(args.this().to_object(vm)?);
    if object.to_primitive(vm, PreferredType::Number)?.as_number().is_some_and(|time| !time.is_finite()) {
        return Ok(Value::NULL);
    }
    let key = vm.key("toISOString");
    vm.invoke(object, key, &[])
}

fn to_primitive(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let object = args.this().require_object(vm, "Date.prototype[Symbol.toPrimitive]")?;
    let hint = args.get(0).as_string().map(|hint| PropertyKey::from_string(vm, hint));
    let preferred = match hint {
        Some(hint) if hint == vm.names.string || hint == vm.names.default => PreferredType::String,
        Some(hint) if hint == vm.names.number => PreferredType::Number,
        _ => return Err(vm.type_error(format!("Invalid hint: {}", args.get(0).describe()))),
    };
    object.ordinary_to_primitive(vm, preferred)
}
