//! `Date.parse`: the ISO format that the language defines, and the looser formats that programs written for V8 use.
//!
//! A loose date is up to three numbers or a month's name, an optional time, and an optional zone, in almost any order.
//! Text in parentheses and unknown words before the first number, such as the day of the week, are ignored.

use super::calendar::{MONTH_NAMES, MS_PER_MINUTE, clip, from_fields};
use super::zone;

/// The zones that may be named, with their hours ahead of UTC.
const ZONES: [(&str, i32); 12] = [
    ("Z", 0),
    ("UT", 0),
    ("UTC", 0),
    ("GMT", 0),
    ("EDT", -4),
    ("EST", -5),
    ("CDT", -5),
    ("CST", -6),
    ("MDT", -6),
    ("MST", -7),
    ("PDT", -7),
    ("PST", -8),
];

/// The year of a loose date that has none.
const DEFAULT_YEAR: i32 = 2001;

/// The time value that `text` names, or NaN.
pub(super) fn parse(text: &str) -> f64 {
    let mut scanner = Scanner(text.as_bytes());
    let parsed = match iso_date(&mut scanner) {
        Some(date) if scanner.0.is_empty() => Some(Parsed { date, time: [0; 4], offset_minutes: Some(0) }),
        Some(date) if scanner.eat(b"Tt").is_some() => iso_time(date, scanner),
        _ => Loose::default().parse(Scanner(text.as_bytes())),
    };
    parsed.and_then(Parsed::time_value).unwrap_or(f64::NAN)
}

struct Parsed {
    /// The year, the month from 1, and the day.
    date: [i32; 3],
    /// Hours, minutes, seconds and milliseconds.
    time: [i32; 4],
    /// `None` for local time.
    offset_minutes: Option<i32>,
}

impl Parsed {
    fn time_value(self) -> Option<f64> {
        let ([year, month, day], [hours, minutes, seconds, ms]) = (self.date, self.time);
        let is_valid_time = (hours < 24 && minutes < 60 && seconds < 60) || self.time == [24, 0, 0, 0];
        if !is_valid_time || !(1..=12).contains(&month) || !(1..=31).contains(&day) {
            return None;
        }
        let time = from_fields([year, month - 1, day, hours, minutes, seconds, ms].map(f64::from));
        Some(clip(match self.offset_minutes {
            Some(offset) => time - f64::from(offset) * MS_PER_MINUTE,
            None => zone::from_local(time),
        }))
    }
}

/// The text that has not been read yet.
struct Scanner<'a>(&'a [u8]);

impl<'a> Scanner<'a> {
    /// Takes the next byte if it is one of `choices`.
    fn eat(&mut self, choices: &[u8]) -> Option<u8> {
        self.0.first().filter(|byte| choices.contains(byte))?;
        self.0.split_off_first().copied()
    }

    fn take_while(&mut self, test: impl Fn(&u8) -> bool) -> &'a [u8] {
        let (taken, rest) = self.0.split_at(self.0.iter().take_while(|byte| test(byte)).count());
        self.0 = rest;
        taken
    }

    fn sign(&mut self) -> Option<i32> {
        self.eat(b"+-").map(|sign| if sign == b'-' { -1 } else { 1 })
    }

    /// A run of digits: its value, if that fits, and its length.
    fn number(&mut self) -> Option<(i32, usize)> {
        let digits = self.take_while(u8::is_ascii_digit);
        Some((str::from_utf8(digits).ok()?.parse().ok()?, digits.len()))
    }

    /// A run of exactly `length` digits.
    fn digits(&mut self, length: usize) -> Option<i32> {
        self.number().filter(|&(_, found)| found == length).map(|(value, _)| value)
    }

    /// The digits of a fraction of a second, as milliseconds.
    fn milliseconds(&mut self) -> Option<i32> {
        let digits = self.take_while(u8::is_ascii_digit);
        let value = digits.iter().zip([100, 10, 1]).map(|(digit, weight)| i32::from(digit - b'0') * weight).sum();
        (!digits.is_empty()).then_some(value)
    }

    /// Skips to the end of a parenthesized comment, whose first parenthesis has been read.
    fn skip_comment(&mut self) {
        let mut depth = 1;
        while depth > 0 {
            let Some(&byte) = self.0.split_off_first() else { return };
            depth += i64::from(byte == b'(') - i64::from(byte == b')');
        }
    }
}

/// `YYYY`, `YYYY-MM` or `YYYY-MM-DD`, where the year may also be a sign and six digits.
fn iso_date(scanner: &mut Scanner) -> Option<[i32; 3]> {
    let year = match scanner.sign() {
        // Minus zero is no year. One that is out of range makes the date invalid, and not a loose one.
        Some(-1) => scanner.digits(6).map(|year| if year == 0 { i32::MIN } else { -year })?,
        Some(_) => scanner.digits(6)?,
        None => scanner.digits(4)?,
    };
    let mut part = || if scanner.eat(b"-").is_some() { scanner.digits(2) } else { Some(1) };
    Some([year, part()?, part()?])
}

/// What follows the `T`: `HH:mm`, `HH:mm:ss` or `HH:mm:ss.sss`, then `Z`, `+HH:mm`, `+HHmm` or nothing.
fn iso_time(date: [i32; 3], mut scanner: Scanner) -> Option<Parsed> {
    let mut time = [scanner.digits(2)?, scanner.eat(b":").and_then(|_| scanner.digits(2))?, 0, 0];
    if scanner.eat(b":").is_some() {
        time[2] = scanner.digits(2)?;
        if scanner.eat(b".").is_some() {
            time[3] = scanner.milliseconds()?;
        }
    }
    let mut offset_minutes = scanner.eat(b"Zz").map(|_| 0);
    if offset_minutes.is_none()
        && let Some(sign) = scanner.sign()
    {
        let (hours, minutes) = match scanner.number()? {
            (both, 4) => (both / 100, both % 100),
            (hours, 2) => (hours, scanner.eat(b":").and_then(|_| scanner.digits(2))?),
            _ => return None,
        };
        offset_minutes = Some((hours < 24 && minutes < 60).then_some(sign * (hours * 60 + minutes))?);
    }
    scanner.0.is_empty().then_some(Parsed { date, time, offset_minutes })
}

/// The parts of a loose date that have been read.
#[derive(Default)]
struct Loose {
    numbers: Vec<i32>,
    named_month: Option<i32>,
    time: Option<[i32; 4]>,
    offset_minutes: Option<i32>,
}

impl Loose {
    fn parse(mut self, mut scanner: Scanner) -> Option<Parsed> {
        let is_letter = |byte: &u8| byte.is_ascii_alphabetic() || !byte.is_ascii();
        while let Some(&next) = scanner.0.first() {
            if next.is_ascii_digit() {
                self.read_number(&mut scanner)?;
            } else if is_letter(&next) {
                self.read_word(scanner.take_while(is_letter), &mut scanner)?;
            } else if let Some(sign) = scanner.sign() {
                self.read_signed(sign, &mut scanner)?;
            } else if scanner.eat(b"(").is_some() {
                scanner.skip_comment();
            } else if next == b')' && self.has_number() {
                return None;
            } else {
                scanner.eat(&[next]);
            }
        }
        Some(Parsed { date: self.date()?, time: self.time.unwrap_or_default(), offset_minutes: self.offset_minutes })
    }

    fn has_number(&self) -> bool {
        !self.numbers.is_empty() || self.time.is_some()
    }

    /// Reads a time, or else a part of the date.
    fn read_number(&mut self, scanner: &mut Scanner) -> Option<()> {
        let (number, _) = scanner.number()?;
        if scanner.eat(b":").is_none() {
            self.numbers.push(number);
            scanner.eat(b"-");
            return (self.numbers.len() <= 3).then_some(());
        }
        let mut time = [number, scanner.number().map_or(0, |(minutes, _)| minutes), 0, 0];
        if scanner.eat(b":").is_some() {
            time[2] = scanner.number().map_or(0, |(seconds, _)| seconds);
            if scanner.eat(b".:").is_some() {
                time[3] = scanner.milliseconds()?;
            }
        }
        self.time.replace(time).is_none().then_some(())
    }

    fn read_word(&mut self, word: &[u8], scanner: &mut Scanner) -> Option<()> {
        let is = |text: &str| word.eq_ignore_ascii_case(text.as_bytes());
        let starts_with = |text: &&str| word.get(..3).is_some_and(|start| start.eq_ignore_ascii_case(text.as_bytes()));
        if let Some([hours, ..]) = self.time.as_mut().filter(|_| is("AM") || is("PM")) {
            *hours = (*hours <= 12).then_some(*hours % 12 + if is("PM") { 12 } else { 0 })?;
        } else if let Some(index) = MONTH_NAMES.iter().position(starts_with) {
            self.named_month = Some(index as i32 + 1);
            scanner.eat(b"-");
        } else if let Some((_, hours)) = ZONES.iter().find(|(name, _)| is(name)).filter(|_| self.has_number()) {
            self.offset_minutes = Some(hours * 60);
        } else if self.has_number() || scanner.0.first().is_some_and(u8::is_ascii_digit) {
            return None;
        }
        Some(())
    }

    /// Reads the offset that follows a time or `GMT`, or the negative year that `toString` writes.
    fn read_signed(&mut self, sign: i32, scanner: &mut Scanner) -> Option<()> {
        if self.time.is_some() || self.offset_minutes == Some(0) {
            let (hours, minutes) = match scanner.number()? {
                (hours, 1 | 2) if scanner.eat(b":").is_some() => (hours, scanner.digits(2)?),
                (hours, 1 | 2) => (hours, 0),
                (both, 3 | 4) => (both / 100, both % 100),
                _ => return None,
            };
            self.offset_minutes = Some(sign * (hours * 60 + minutes));
        } else if sign < 0 && self.named_month.is_some() && self.numbers.len() == 1 {
            self.numbers.push(-scanner.number()?.0);
        } else if self.has_number() {
            return None;
        }
        Some(())
    }

    /// A first number that cannot be a day is the year. Otherwise the order is month, day, year.
    fn date(&self) -> Option<[i32; 3]> {
        let is_year_first = !(1..=31).contains(self.numbers.first()?);
        let [year, month, day] = match (self.named_month, &self.numbers[..], is_year_first) {
            (Some(month), &[year], true) => [year, month, 1],
            (Some(month), &[day], false) => [DEFAULT_YEAR, month, day],
            (Some(month), &[year, day, ..], true) | (Some(month), &[day, year, ..], false) => [year, month, day],
            (None, &[year], true) => [year, 1, 1],
            (None, &[year, month], true) => [year, month, 1],
            (None, &[month], false) => [DEFAULT_YEAR, month, 1],
            (None, &[month, day], false) => [DEFAULT_YEAR, month, day],
            (None, &[year, month, day], true) | (None, &[month, day, year], false) => [year, month, day],
            _ => return None,
        };
        let century = match year {
            0..50 => 2000,
            50..100 => 1900,
            _ => 0,
        };
        Some([century + year, month, day])
    }
}
