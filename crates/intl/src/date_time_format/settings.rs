//! The options of `Intl.DateTimeFormat`.

use icu_locale::Locale;
use icu_locale::extensions::unicode::key;
use minijs_object::{JsResult, Value, Vm};

use super::DateParts;
use super::calendar::Calendar;
use super::pattern::{Field, Skeleton, Unit};
use super::time_zone::TimeZone;
use crate::class::Record;
use crate::locale::{Resolver, canonicalize_locale_list};
use crate::options::{Choice, Options};

choices! {
    pub(crate) enum HourCycle { H11 = "h11", H12 = "h12", H23 = "h23", H24 = "h24" }
    pub(super) enum Style { Full = "full", Long = "long", Medium = "medium", Short = "short" }

    /// Both are done by the matching of UTS 35.
    enum FormatMatcher { Basic = "basic", BestFit = "best fit" }

    enum Form {
        TwoDigit = "2-digit", Numeric = "numeric", Narrow = "narrow", Short = "short", Long = "long",
        ShortOffset = "shortOffset", LongOffset = "longOffset", ShortGeneric = "shortGeneric",
        LongGeneric = "longGeneric",
    }
}

impl HourCycle {
    pub(super) fn symbol(self) -> u8 {
        match self {
            Self::H11 => b'K',
            Self::H12 => b'h',
            Self::H23 => b'H',
            Self::H24 => b'k',
        }
    }

    pub(super) fn is_twelve_hour(self) -> bool {
        matches!(self, Self::H11 | Self::H12)
    }
}

const NUMBERS: &[Form] = &[Form::TwoDigit, Form::Numeric];
const NAMES: &[Form] = &[Form::Narrow, Form::Short, Form::Long];
const MONTHS: &[Form] = &[Form::TwoDigit, Form::Numeric, Form::Narrow, Form::Short, Form::Long];
const ZONES: &[Form] =
    &[Form::Short, Form::Long, Form::ShortOffset, Form::LongOffset, Form::ShortGeneric, Form::LongGeneric];

/// The options that ask for fields, in the spec's order, each with its letter in a skeleton and its values.
const COMPONENTS: [(&str, u8, &[Form]); 11] = [
    ("weekday", b'E', NAMES),
    ("era", b'G', NAMES),
    ("year", b'y', NUMBERS),
    ("month", b'M', MONTHS),
    ("day", b'd', NUMBERS),
    ("dayPeriod", b'B', NAMES),
    ("hour", b'H', NUMBERS),
    ("minute", b'm', NUMBERS),
    ("second", b's', NUMBERS),
    ("fractionalSecondDigits", b'S', &[]),
    ("timeZoneName", b'z', ZONES),
];

impl Form {
    fn field(self, symbol: u8) -> Field {
        match self {
            Self::Numeric => Field::new(symbol, 1),
            Self::TwoDigit => Field::new(symbol, 2),
            Self::Short => Field::new(symbol, if symbol == b'M' { 3 } else { 1 }),
            Self::Long => Field::new(symbol, 4),
            Self::Narrow => Field::new(symbol, 5),
            Self::ShortOffset => Field::new(b'O', 1),
            Self::LongOffset => Field::new(b'O', 4),
            Self::ShortGeneric => Field::new(b'v', 1),
            Self::LongGeneric => Field::new(b'v', 4),
        }
    }

    fn of(field: Field) -> Self {
        match (field.symbol, field.count) {
            (b'O', 4) => Self::LongOffset,
            (b'O', _) => Self::ShortOffset,
            (b'v', 4) => Self::LongGeneric,
            (b'v', _) => Self::ShortGeneric,
            (_, 2) if field.is_numeric() => Self::TwoDigit,
            _ if field.is_numeric() || field.unit() == Unit::Year => Self::Numeric,
            (_, 4) => Self::Long,
            (_, 5) => Self::Narrow,
            _ => Self::Short,
        }
    }
}

/// Who is making a formatter, which decides what it shows when the options ask for nothing.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Caller {
    Constructor,
    Method(DateParts),
    /// A `Temporal.ZonedDateTime`, with its zone.
    #[cfg(feature = "temporal")]
    Zoned(String),
}

/// What is `None` is left to the locale, or for the time zone, to the system.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Settings {
    pub(super) caller: Caller,
    pub(super) locale: Locale,
    pub(super) calendar: Option<Calendar>,
    pub(super) numbering_system: Option<String>,
    pub(super) hour_cycle: Option<HourCycle>,
    pub(super) time_zone: Option<String>,
    pub(super) fields: Skeleton,
    pub(super) date_style: Option<Style>,
    pub(super) time_style: Option<Style>,
}

impl Settings {
    /// The part of CreateDateTimeFormat that a script can observe.
    pub(super) fn read(vm: &mut Vm, locales: Value, options: Value, caller: Caller) -> JsResult<Self> {
        let requested = canonicalize_locale_list(vm, locales)?;
        let options = Options::coerce(vm, options)?;
        options.locale_matcher(vm)?;
        let mut resolver = Resolver::new(vm, &requested);
        let calendar = options.unicode_type(vm, "calendar")?;
        let calendar = resolver.key(key!("ca"), calendar.as_deref(), |name| Calendar::for_request(name).is_some());
        let numbering_system = resolver.numbering_system(options.unicode_type(vm, "numberingSystem")?);
        let hour12 = options.boolean(vm, "hour12")?;
        let hour_cycle = options.choice(vm, "hourCycle")?.map(HourCycle::text);
        let hour_cycle = match hour12 {
            // Japan alone counts its twelve hours from 0.
            Some(true) if resolver.locale.id.language.as_str() == "ja" => Some(HourCycle::H11),
            Some(true) => Some(HourCycle::H12),
            Some(false) => Some(HourCycle::H23),
            None => {
                let name = resolver.key(key!("hc"), hour_cycle, |name| HourCycle::parse(name).is_some());
                name.as_deref().and_then(HourCycle::parse)
            }
        };
        let time_zone = read_time_zone(vm, options, &caller)?;
        let fields = read_fields(vm, options)?;
        options.choice::<FormatMatcher>(vm, "formatMatcher")?;
        let date_style = options.choice(vm, "dateStyle")?;
        let time_style = options.choice(vm, "timeStyle")?;
        if (date_style.is_some() || time_style.is_some()) && !fields.is_empty() {
            return Err(vm.type_error("dateStyle and timeStyle cannot be used with options for single fields"));
        }
        match caller {
            Caller::Method(DateParts::Date) if time_style.is_some() => Err(vm.type_error("Invalid option : timeStyle")),
            Caller::Method(DateParts::Time) if date_style.is_some() => Err(vm.type_error("Invalid option : dateStyle")),
            _ => Ok(Self {
                caller,
                locale: resolver.locale,
                calendar: calendar.as_deref().and_then(Calendar::for_request),
                numbering_system,
                hour_cycle,
                time_zone,
                fields,
                date_style,
                time_style,
            }),
        }
    }
}

fn read_time_zone(vm: &mut Vm, options: Options, caller: &Caller) -> JsResult<Option<String>> {
    match (options.get(vm, "timeZone")?, caller) {
        #[cfg(feature = "temporal")]
        (Some(_), Caller::Zoned(_)) => Err(vm.type_error("A ZonedDateTime is shown in its own time zone")),
        #[cfg(feature = "temporal")]
        (None, Caller::Zoned(zone)) => Ok(Some(zone.clone())),
        (None, _) => Ok(None),
        (Some(value), _) => {
            let name = value.to_rust_string(vm)?;
            TimeZone::get(vm, &name)?;
            Ok(Some(name))
        }
    }
}

fn read_fields(vm: &mut Vm, options: Options) -> JsResult<Skeleton> {
    let mut fields = Skeleton::default();
    for (name, symbol, forms) in COMPONENTS {
        fields[Field::new(symbol, 1).unit()] = match forms {
            [] => options.integer(vm, name, 1, 3)?.map(|digits| Field::new(symbol, digits as u8)),
            _ => options.choice_among(vm, name, forms)?.map(|form| form.field(symbol)),
        };
    }
    Ok(fields)
}

/// Adds the fields of a pattern to what `resolvedOptions` gives. A plain a.m. or p.m. is not a `dayPeriod`.
pub(super) fn report_fields(options: &mut Record, fields: &Skeleton) -> JsResult<()> {
    for (name, symbol, forms) in COMPONENTS {
        match fields[Field::new(symbol, 1).unit()].filter(|field| field.symbol != b'a') {
            Some(field) if forms.is_empty() => options.integer(name, field.count)?,
            Some(field) => options.choice(name, Form::of(field))?,
            None => {}
        }
    }
    Ok(())
}
