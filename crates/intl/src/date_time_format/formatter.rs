//! A resolved `Intl.DateTimeFormat`, which has a pattern for each kind of value that it is given.

use std::cell::OnceCell;
use std::rc::Rc;

use icu_calendar::AnyCalendar;

use super::DateParts;
use super::calendar::{Calendar, Moment};
use super::generator::Generator;
use super::pattern::{Pattern, Skeleton, Unit};
use super::settings::{Caller, HourCycle, Settings, Style};
use super::time_zone::{TimeZone, ZoneNames};
use super::writer::Writer;
use crate::data::Table;
use crate::locale::{preferred_calendars, preferred_hour_cycle};
use crate::number_format::decimal_separator;
use crate::numerals::Numerals;

/// What is being formatted: a `Date` or a time value, or else one of Temporal's types.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(not(feature = "temporal"), expect(dead_code))]
pub(super) enum Kind {
    Date,
    Instant,
    PlainDate,
    PlainDateTime,
    PlainMonthDay,
    PlainTime,
    PlainYearMonth,
}

const KIND_COUNT: usize = Kind::PlainYearMonth as usize + 1;

impl Kind {
    fn has_zone(self) -> bool {
        matches!(self, Self::Date | Self::Instant)
    }

    fn has(self, unit: Unit) -> bool {
        match self {
            Self::Date | Self::Instant => true,
            Self::PlainDate => unit <= Unit::Day,
            Self::PlainDateTime => unit != Unit::Zone,
            Self::PlainMonthDay => matches!(unit, Unit::Month | Unit::Day),
            Self::PlainTime => unit > Unit::Day && unit != Unit::Zone,
            Self::PlainYearMonth => unit <= Unit::Month,
        }
    }
}

/// A value to format. A plain one has the time at which a clock in UTC would show it.
#[derive(Clone, Copy)]
pub(super) struct Input {
    pub(super) kind: Kind,
    pub(super) time: i64,
}

pub(crate) struct Formatter {
    pub(super) settings: Settings,
    pub(super) calendar: Calendar,
    pub(super) numerals: Numerals,
    pub(super) hour_cycle: HourCycle,
    pub(super) time_zone: Rc<TimeZone>,
    pub(super) generator: Generator,
    arithmetic: AnyCalendar,
    /// There is none for a kind that has none of the fields that the options ask for.
    writers: [OnceCell<Option<Writer>>; KIND_COUNT],
    zone_names: OnceCell<ZoneNames>,
}

impl Formatter {
    pub(super) fn new(settings: Settings, time_zone: Rc<TimeZone>) -> Self {
        let locale = &settings.locale;
        let calendar = settings.calendar.unwrap_or_else(|| preferred_calendars(locale)[0]);
        let numerals = Numerals::resolve(settings.numbering_system.as_deref(), &locale.id);
        let separator = decimal_separator(&Table::load("numbers", &locale.id), numerals.name);
        Self {
            calendar,
            numerals,
            hour_cycle: settings.hour_cycle.unwrap_or_else(|| preferred_hour_cycle(locale)),
            time_zone,
            generator: Generator::new(&locale.id, calendar, separator),
            arithmetic: calendar.arithmetic(),
            writers: Default::default(),
            zone_names: OnceCell::new(),
            settings,
        }
    }

    pub(super) fn zone_names(&self) -> &ZoneNames {
        self.zone_names
            .get_or_init(|| ZoneNames::new(Rc::clone(&self.time_zone), &self.settings.locale.id, self.numerals))
    }

    pub(super) fn moment(&self, input: Input) -> Moment {
        let offset = if input.kind.has_zone() { self.time_zone.offset_at(input.time) } else { 0 };
        Moment::new(input.time, offset, &self.arithmetic)
    }

    pub(super) fn writer(&self, kind: Kind) -> Option<&Writer> {
        let make = || {
            let has_style = self.settings.date_style.is_some() || self.settings.time_style.is_some();
            let pattern = if has_style { self.pattern_of_styles(kind)? } else { self.best_pattern(self.fields(kind)?) };
            Some(Writer::new(self, pattern))
        };
        self.writers[kind as usize].get_or_init(make).as_ref()
    }

    /// The locale's pattern for `fields`, on this formatter's clock.
    pub(super) fn best_pattern(&self, mut fields: Skeleton) -> Pattern {
        if let Some(hour) = &mut fields[Unit::Hour] {
            hour.symbol = if self.hour_cycle.is_twelve_hour() { b'h' } else { b'H' };
        }
        self.generator.best_pattern(fields)
    }

    /// GetDateTimeFormat: the fields that the options ask for and `kind` has, or else the usual ones.
    fn fields(&self, kind: Kind) -> Option<Skeleton> {
        let (required, defaults): (Kind, &[u8]) = match (kind, &self.settings.caller) {
            (Kind::Date, Caller::Constructor) => (Kind::PlainDateTime, b"yMd"),
            (Kind::Date, Caller::Method(DateParts::Date)) | (Kind::PlainDate, _) => (Kind::PlainDate, b"yMd"),
            (Kind::Date, Caller::Method(DateParts::Time)) | (Kind::PlainTime, _) => (Kind::PlainTime, b"Hms"),
            (Kind::PlainMonthDay, _) => (kind, b"Md"),
            (Kind::PlainYearMonth, _) => (kind, b"yM"),
            #[cfg(feature = "temporal")]
            (Kind::Instant, Caller::Zoned(_)) => (Kind::PlainDateTime, b"yMdHmsz"),
            _ => (Kind::PlainDateTime, b"yMdHms"),
        };
        let shown = self.settings.fields.filter(|unit| kind.has(unit));
        // An era or a zone is an addition, and does not take the place of the usual fields.
        let asked = self.settings.fields.within(Unit::Year..=Unit::Fraction);
        if !asked.filter(|unit| required.has(unit)).is_empty() {
            return Some(shown);
        }
        if kind.has_zone() || asked.is_empty() { Some(shown.with_defaults(defaults)) } else { None }
    }

    /// DateTimeStyleFormat and AdjustDateTimeStyleFormat.
    fn pattern_of_styles(&self, kind: Kind) -> Option<Pattern> {
        let fit = |pattern: Pattern| {
            let fields = pattern.skeleton();
            let kept = fields.filter(|unit| kind.has(unit));
            let has_other_clock =
                fields[Unit::Hour].is_some_and(|hour| hour.is_twelve_hour() != self.hour_cycle.is_twelve_hour());
            if kept == fields && !has_other_clock { pattern } else { self.best_pattern(kept) }
        };
        let date_style = self.settings.date_style.filter(|_| kind.has(Unit::Month));
        let date = date_style.map(|style| fit(self.generator.date_style(style)));
        let time_style = self.settings.time_style.filter(|_| kind.has(Unit::Hour));
        match (date, time_style.map(|style| fit(self.generator.time_style(style)))) {
            (Some(date), Some(time)) => Some(self.generator.join(&date, &time, date_style.unwrap_or(Style::Short))),
            (date, time) => date.or(time),
        }
    }
}
