//! The calendars, and a moment's fields in one of them.

use icu_calendar::types::{MonthInfo, RataDie, YearInfo};
use icu_calendar::{AnyCalendar, AnyCalendarKind, Date, Ref};

use crate::options::Choice;

choices! {
    pub(crate) enum Calendar {
        Buddhist = "buddhist", Chinese = "chinese", Coptic = "coptic", Dangi = "dangi", Ethioaa = "ethioaa",
        Ethiopic = "ethiopic", Gregory = "gregory", Hebrew = "hebrew", Indian = "indian",
        IslamicCivil = "islamic-civil", IslamicTbla = "islamic-tbla", IslamicUmalqura = "islamic-umalqura",
        Iso8601 = "iso8601", Japanese = "japanese", Persian = "persian", Roc = "roc",
    }
}

const MILLISECONDS_PER_DAY: i64 = 86_400_000;

/// The number of 1 January 1970, counting from 1 January of the year 1.
const EPOCH_DAY: i64 = 719_163;

impl Calendar {
    /// The calendar that serves a request. The Islamic ones that depend on sighting the moon get the nearest there is.
    pub(super) fn for_request(name: &str) -> Option<Self> {
        match name {
            "islamic" | "islamic-rgsa" => Some(Self::IslamicUmalqura),
            _ => Self::parse(name),
        }
    }

    /// The table with its names and patterns.
    pub(super) fn table(self) -> &'static str {
        match self {
            Self::Ethioaa => "ethiopic",
            Self::Iso8601 => "gregory",
            Self::IslamicCivil | Self::IslamicTbla | Self::IslamicUmalqura => "islamic",
            _ => self.text(),
        }
    }

    pub(super) fn months_table(self) -> &'static str {
        if matches!(self, Self::Buddhist | Self::Japanese | Self::Roc) { "gregory" } else { self.table() }
    }

    /// The table with its patterns for ranges of dates. Those for the years of a cycle do not name the related year.
    pub(super) fn ranges_table(self) -> Option<&'static str> {
        match self {
            Self::Gregory => Some("ranges"),
            Self::Chinese | Self::Dangi | Self::Iso8601 => None,
            _ => Some("era-ranges"),
        }
    }

    pub(super) fn arithmetic(self) -> AnyCalendar {
        AnyCalendar::new(match self {
            Self::Buddhist => AnyCalendarKind::Buddhist,
            Self::Chinese => AnyCalendarKind::Chinese,
            Self::Coptic => AnyCalendarKind::Coptic,
            Self::Dangi => AnyCalendarKind::Dangi,
            Self::Ethioaa => AnyCalendarKind::EthiopianAmeteAlem,
            Self::Ethiopic => AnyCalendarKind::Ethiopian,
            Self::Gregory | Self::Iso8601 => AnyCalendarKind::Gregorian,
            Self::Hebrew => AnyCalendarKind::Hebrew,
            Self::Indian => AnyCalendarKind::Indian,
            Self::IslamicCivil => AnyCalendarKind::HijriTabularTypeIIFriday,
            Self::IslamicTbla => AnyCalendarKind::HijriTabularTypeIIThursday,
            Self::IslamicUmalqura => AnyCalendarKind::HijriUmmAlQura,
            Self::Japanese => AnyCalendarKind::Japanese,
            Self::Persian => AnyCalendarKind::Persian,
            Self::Roc => AnyCalendarKind::Roc,
        })
    }
}

/// What a calendar and a clock show at some time.
pub(super) struct Moment {
    /// Milliseconds since 1970.
    pub(super) time: i64,
    pub(super) offset_seconds: i32,
    pub(super) year: YearInfo,
    pub(super) month: MonthInfo,
    pub(super) day: u8,
    /// Sunday is 0.
    pub(super) weekday: usize,
    pub(super) hour: u32,
    pub(super) minute: u32,
    pub(super) second: u32,
    pub(super) millisecond: u32,
}

impl Moment {
    pub(super) fn new(time: i64, offset_seconds: i32, calendar: &AnyCalendar) -> Self {
        let local = time + i64::from(offset_seconds) * 1000;
        let day = local.div_euclid(MILLISECONDS_PER_DAY) + EPOCH_DAY;
        let clock = local.rem_euclid(MILLISECONDS_PER_DAY) as u32;
        let date = Date::from_rata_die(RataDie::new(day), Ref(calendar));
        Self {
            time,
            offset_seconds,
            year: date.year(),
            month: date.month(),
            day: date.day_of_month().0,
            weekday: day.rem_euclid(7) as usize,
            hour: clock / 3_600_000,
            minute: clock / 60_000 % 60,
            second: clock / 1000 % 60,
            millisecond: clock % 1000,
        }
    }
}
