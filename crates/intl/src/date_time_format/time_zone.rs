//! Time zones: their identifiers, and what they are called in a locale. Their rules are those of `minijs-zone`.

use std::rc::Rc;

use icu_locale::LanguageIdentifier;
use minijs_object::{JsResult, Vm};
use minijs_zone::Zone;

use super::calendar::Moment;
use super::pattern::Field;
use crate::cache::State;
use crate::data::{Table, items};
use crate::numerals::Numerals;
use crate::options::excerpt;
use crate::parts::substitute;

pub(crate) struct TimeZone {
    /// An IANA name as the database spells it, or an offset such as `+05:30`.
    pub(super) identifier: String,
    rules: Rules,
}

enum Rules {
    Named(Zone),
    Fixed { seconds: i32 },
}

/// The id by which CLDR knows the zone with this IANA name, and the zone's primary name.
fn look_up(periods: &Table, name: &str) -> Option<(&'static str, &'static str)> {
    match periods.get(name)?.split_once('|')? {
        ("utc" | "gmt", _) => Some(("utc", "UTC")),
        found => Some(found),
    }
}

/// The zones that are not aliases, in order, each with its CLDR id.
pub(crate) fn primary_time_zones() -> impl Iterator<Item = (&'static str, &'static str)> {
    let periods = Table::root("periods");
    // Names such as `CST6CDT` are left over from before zones were named for places.
    let known = Zone::names()
        .filter(|&name| name == "UTC" || name.contains('/'))
        .filter_map(|name| Some((name, look_up(&periods, name)?)));
    let mut zones: Vec<_> =
        known.filter(|&(name, (_, primary))| name == primary).map(|(name, (id, _))| (name, id)).collect();
    zones.sort_unstable();
    zones.into_iter()
}

fn parse_offset(text: &str) -> Option<i32> {
    let (sign, hours, minutes) = match *text.as_bytes() {
        [sign, h1, h2] => (sign, [h1, h2], *b"00"),
        [sign, h1, h2, m1, m2] | [sign, h1, h2, b':', m1, m2] => (sign, [h1, h2], [m1, m2]),
        _ => return None,
    };
    let number = |digits: [u8; 2], limit: u32| {
        let value = char::from(digits[0]).to_digit(10)? * 10 + char::from(digits[1]).to_digit(10)?;
        Some(value as i32).filter(|_| value < limit)
    };
    let seconds = number(hours, 24)? * 3600 + number(minutes, 60)? * 60;
    match sign {
        b'+' => Some(seconds),
        b'-' => Some(-seconds),
        _ => None,
    }
}

fn offset_identifier(seconds: i32) -> String {
    format!("{}{:02}:{:02}", if seconds < 0 { '-' } else { '+' }, seconds.abs() / 3600, seconds.abs() / 60 % 60)
}

impl TimeZone {
    /// The zone that a script has named.
    pub(super) fn get(vm: &mut Vm, text: &String) -> JsResult<Rc<Self>> {
        let state = State::of(vm);
        if let Some(known) = state.time_zones.get(text) {
            return Ok(known);
        }
        let zone = match (parse_offset(text), Zone::named(text)) {
            (Some(seconds), _) => Self { identifier: offset_identifier(seconds), rules: Rules::Fixed { seconds } },
            (_, Some(zone)) => Self { identifier: zone.name().unwrap_or(text).to_owned(), rules: Rules::Named(zone) },
            _ => return Err(vm.range_error(format!("Invalid time zone specified: {}", excerpt(text)))),
        };
        Ok(state.time_zones.insert(text.clone(), zone))
    }

    /// The system's zone. One that has no name goes by its present offset.
    pub(super) fn local() -> Self {
        let zone = Zone::local();
        let identifier = match zone.name() {
            Some("UTC") => "UTC".to_owned(),
            Some(name) => look_up(&Table::root("periods"), name).map_or(name, |(_, primary)| primary).to_owned(),
            None => match zone.offset_at(jiff::Timestamp::now().as_millisecond()) {
                0 => "UTC".to_owned(),
                seconds => offset_identifier(seconds),
            },
        };
        Self { identifier, rules: Rules::Named(zone.clone()) }
    }

    pub(super) fn offset_at(&self, time: i64) -> i32 {
        match &self.rules {
            Rules::Named(zone) => zone.offset_at(time),
            Rules::Fixed { seconds } => *seconds,
        }
    }
}

/// A stretch of time in which a zone has one standard offset, and belongs to one metazone such as Eastern Time.
struct Period {
    start_seconds: i64,
    standard_offset: i32,
    metazone: &'static str,
    /// `own-days` if it changes its clocks on other days than the metazone, `own-names` if only it has summer time.
    kind: &'static str,
}

/// What one zone is called in one locale.
pub(super) struct ZoneNames {
    zone: Rc<TimeZone>,
    id: &'static str,
    periods: Vec<Period>,
    names: Table,
    numerals: Numerals,
}

impl ZoneNames {
    pub(super) fn new(zone: Rc<TimeZone>, locale: &LanguageIdentifier, numerals: Numerals) -> Self {
        let table = Table::root("periods");
        let id = match zone.rules {
            Rules::Fixed { seconds: 0 } => "gmt",
            _ => look_up(&table, &zone.identifier).map_or("", |(id, _)| id),
        };
        let parse = |period| {
            let [start, offset, metazone, kind] = items(period);
            Some(Period { start_seconds: start.parse().ok()?, standard_offset: offset.parse().ok()?, metazone, kind })
        };
        let periods = table.text(id).split('\t').filter_map(parse).collect();
        Self { zone, id, periods, names: Table::load("zones", locale), numerals }
    }

    /// A name, or else the offset.
    pub(super) fn write(&self, text: &mut String, field: Field, moment: &Moment) {
        let is_long = field.count == 4;
        let period = self.periods.iter().rfind(|period| period.start_seconds <= moment.time.div_euclid(1000));
        // No metazone is known before 1970, but UTC has always been UTC.
        let period = period.or(self.periods.first().filter(|_| self.id == "utc"));
        let name = period.and_then(|period| match field.symbol {
            b'z' => self.specific(period, moment.offset_seconds, is_long),
            b'v' if self.id != "utc" => self.generic(period, moment, is_long).or_else(|| self.by_location()),
            _ => None,
        });
        text.push_str(&name.unwrap_or_else(|| self.offset(moment.offset_seconds, is_long)));
    }

    /// `kind` is `g`, `s` or `d`, for a generic, standard or daylight name.
    fn name(&self, period: &Period, kind: char, is_long: bool) -> Option<String> {
        let key_kind = if is_long { kind.to_ascii_uppercase() } else { kind };
        let of = |id: &str| self.names.get(&format!("{id}/{key_kind}"));
        let shares_name = kind == 's' || period.kind != "own-names";
        match of(self.id).or_else(|| of(period.metazone).filter(|_| shares_name))? {
            "=" => self.by_location(),
            name => Some(name.to_owned()),
        }
    }

    fn specific(&self, period: &Period, offset: i32, is_long: bool) -> Option<String> {
        let is_standard = offset == period.standard_offset;
        self.name(period, if is_standard { 's' } else { 'd' }, is_long).or_else(|| {
            // ICU4X leaves out a long name that follows the locale's pattern for the zone's place.
            let is_named = is_long && !period.metazone.is_empty() && (is_standard || period.kind != "own-names");
            let patterns = items::<2>(self.names.get("specific-location").filter(|_| is_named)?);
            Some(substitute(patterns[usize::from(!is_standard)], &[self.names.get(self.id)?]))
        })
    }

    fn generic(&self, period: &Period, moment: &Moment, is_long: bool) -> Option<String> {
        const MONTH: i64 = 30 * 86_400_000;
        // A zone with no summer time for half a year either way goes by its standard name.
        let is_steady =
            (-6..=6).all(|months| self.zone.offset_at(moment.time + months * MONTH) == period.standard_offset);
        if is_steady && let Some(standard) = self.specific(period, period.standard_offset, is_long) {
            return Some(standard);
        }
        let name = self.name(period, 'g', is_long)?;
        match self.names.get(self.id) {
            Some(place) if period.kind == "own-days" => {
                Some(substitute(self.names.text("partial-location"), &[place, &name]))
            }
            _ => Some(name),
        }
    }

    fn by_location(&self) -> Option<String> {
        Some(substitute(self.names.text("location"), &[self.names.get(self.id)?]))
    }

    fn offset(&self, seconds: i32, is_long: bool) -> String {
        let mut text = String::new();
        let size = seconds.unsigned_abs();
        self.numerals.push_integer(&mut text, size / 3600, if is_long { 2 } else { 1 });
        for (value, is_shown) in
            [(size / 60 % 60, is_long || !size.is_multiple_of(3600)), (size % 60, !size.is_multiple_of(60))]
        {
            if is_shown {
                text.push_str(self.names.text("separator"));
                self.numerals.push_integer(&mut text, value, 2);
            }
        }
        let sign = items::<2>(self.names.text("signs"))[usize::from(seconds < 0)];
        substitute(self.names.text("offset"), &[&substitute(sign, &[&text])])
    }
}
