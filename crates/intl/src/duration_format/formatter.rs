//! Writes a duration as a list of amounts with their units, of which the last may be a clock's reading.

use std::cell::OnceCell;

use super::duration::{Duration, HOURS, MINUTES, SECONDS, UNITS};
use super::{BaseStyle, Display, Settings, UnitStyle};
use crate::data::Table;
use crate::list_format::{self, Joiner};
use crate::number_format::{self, Limits, Number, RoundingMode, Style};
use crate::numerals::Numerals;
use crate::options::Width;
use crate::parts::{Output, Parts};

pub(crate) struct Formatter {
    pub(super) settings: Settings,
    pub(super) numerals: Numerals,
    time_separator: &'static str,
    joiner: Joiner,
    amounts: [OnceCell<number_format::Formatter>; UNITS.len()],
}

fn singular(unit: usize) -> &'static str {
    UNITS[unit].trim_end_matches('s')
}

impl Formatter {
    pub(super) fn new(settings: Settings) -> Self {
        let list_style = match settings.style {
            BaseStyle::Long => Width::Long,
            BaseStyle::Short | BaseStyle::Digital => Width::Short,
            BaseStyle::Narrow => Width::Narrow,
        };
        Self {
            numerals: Numerals::resolve(settings.numbering_system.as_deref(), &settings.locale.id),
            time_separator: Table::load("numbers", &settings.locale.id).text("time-separator"),
            joiner: Joiner::new(&settings.locale, list_format::Type::Unit, list_style),
            amounts: Default::default(),
            settings,
        }
    }

    /// NextUnitFractional.
    fn has_fraction(&self, unit: usize) -> bool {
        unit >= SECONDS && self.settings.units.get(unit + 1).is_some_and(|next| next.style.is_numeric())
    }

    fn amount_formatter(&self, unit: usize) -> number_format::Formatter {
        let mut settings =
            number_format::Settings::plain(self.settings.locale.clone(), Some(self.numerals.name.into()));
        let named = |width| Style::Unit { unit: singular(unit).to_owned(), width };
        match self.settings.units[unit].style {
            UnitStyle::Long => settings.style = named(Width::Long),
            UnitStyle::Short => settings.style = named(Width::Short),
            UnitStyle::Narrow => settings.style = named(Width::Narrow),
            style => {
                settings.grouping = None;
                settings.digits.least_integer_digits = if style == UnitStyle::TwoDigit { 2 } else { 1 };
            }
        }
        if self.has_fraction(unit) {
            let digits = self.settings.fractional_digits;
            settings.digits.fraction = Some(Limits { least: digits.unwrap_or(0), most: digits.unwrap_or(9) });
            settings.digits.mode = RoundingMode::Trunc;
        }
        number_format::Formatter::new(settings)
    }

    fn is_shown(&self, duration: &Duration, unit: usize) -> bool {
        self.settings.units[unit].display == Display::Always
            || !duration.amount(unit, self.has_fraction(unit)).is_zero()
    }

    /// PartitionDurationFormatPattern.
    pub(super) fn format(&self, duration: &Duration, output: Output) -> Parts {
        let mut elements: Vec<Parts> = Vec::new();
        let mut is_in_clock = false;
        for unit in 0..UNITS.len() {
            let is_between = unit == MINUTES && is_in_clock && self.is_shown(duration, SECONDS);
            if is_between || self.is_shown(duration, unit) {
                // Only the first amount has the sign.
                let mut amount = duration.amount(unit, self.has_fraction(unit));
                amount.is_negative = duration.is_negative && elements.is_empty();
                if !is_in_clock {
                    elements.push(Parts::new(output));
                }
                let element = elements.last_mut().expect("a clock is an element");
                if is_in_clock {
                    element.label = None;
                    element.literal(self.time_separator);
                }
                element.label = Some(("unit", singular(unit)));
                let formatter = self.amounts[unit].get_or_init(|| self.amount_formatter(unit));
                formatter.write(element, &formatter.prepare(Number::Finite(amount)));
                is_in_clock = unit >= HOURS && self.settings.units[unit].style.is_numeric();
            }
            if self.has_fraction(unit) {
                break;
            }
        }
        let mut list = Parts::new(output);
        for (index, separator) in self.joiner.separators(elements.iter().map(Parts::text)).iter().enumerate() {
            list.literal(separator);
            if let Some(element) = elements.get(index) {
                list.append(element);
            }
        }
        list
    }
}
