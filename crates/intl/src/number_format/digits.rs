//! Which digits of a number are shown: the digit options and the notation, which `PluralRules` has too.

use icu_plurals::{PluralOperands, RawPluralOperands};
use minijs_object::{JsResult, Vm};

use super::decimal::{Decimal, RoundingMode};
use crate::class::Record;
use crate::data::{PluralForms, Table};
use crate::options::{Choice, Options, integer_in_range};

choices! {
    pub(crate) enum Notation {
        Standard = "standard", Scientific = "scientific", Engineering = "engineering", Compact = "compact",
    }
    pub(crate) enum CompactDisplay { Short = "short", Long = "long" }
    enum Priority { Auto = "auto", MorePrecision = "morePrecision", LessPrecision = "lessPrecision" }
    enum TrailingZeros { Auto = "auto", StripIfInteger = "stripIfInteger" }
}

const INCREMENTS: [u16; 15] = [1, 2, 5, 10, 20, 25, 50, 100, 200, 250, 500, 1000, 2000, 2500, 5000];

/// The least and the most digits of some kind.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Limits {
    pub(crate) least: u16,
    pub(crate) most: u16,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct DigitOptions {
    pub(crate) least_integer_digits: u16,
    pub(crate) fraction: Option<Limits>,
    significant: Option<Limits>,
    priority: Priority,
    increment: u16,
    pub(crate) mode: RoundingMode,
    trailing_zeros: TrailingZeros,
}

/// A number as it will be shown.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Rounded {
    pub(crate) value: Decimal,
    pub(crate) fraction_digits: i32,
    /// The power of ten that the notation has taken out of the value.
    pub(crate) exponent: i32,
}

impl DigitOptions {
    pub(crate) const PLAIN: Self = Self {
        least_integer_digits: 1,
        fraction: Some(Limits { least: 0, most: 3 }),
        significant: None,
        priority: Priority::Auto,
        increment: 1,
        mode: RoundingMode::HalfExpand,
        trailing_zeros: TrailingZeros::Auto,
    };

    /// SetNumberFormatDigitOptions.
    pub(crate) fn read(vm: &mut Vm, options: Options, mut usual: Limits, notation: Notation) -> JsResult<Self> {
        let least_integer_digits = options.integer(vm, "minimumIntegerDigits", 1, 21)?.unwrap_or(1);
        let least_fraction = options.get(vm, "minimumFractionDigits")?;
        let most_fraction = options.get(vm, "maximumFractionDigits")?;
        let least_significant = options.get(vm, "minimumSignificantDigits")?;
        let most_significant = options.get(vm, "maximumSignificantDigits")?;
        let increment = options.integer(vm, "roundingIncrement", 1, 5000)?.unwrap_or(1);
        if !INCREMENTS.contains(&increment) {
            return Err(vm.range_error(format!("roundingIncrement must be one of {INCREMENTS:?}")));
        }
        let mode = options.choice(vm, "roundingMode")?.unwrap_or(RoundingMode::HalfExpand);
        let priority = options.choice(vm, "roundingPriority")?.unwrap_or(Priority::Auto);
        let trailing_zeros = options.choice(vm, "trailingZeroDisplay")?.unwrap_or(TrailingZeros::Auto);
        let mut digits =
            Self { least_integer_digits, fraction: None, significant: None, priority, increment, mode, trailing_zeros };

        if increment != 1 {
            usual.most = usual.least;
        }
        let has_significant = least_significant.is_some() || most_significant.is_some();
        let has_fraction = least_fraction.is_some() || most_fraction.is_some();
        if priority != Priority::Auto || has_significant {
            let least = integer_in_range(vm, least_significant, "minimumSignificantDigits", 1, 21)?.unwrap_or(1);
            let most = integer_in_range(vm, most_significant, "maximumSignificantDigits", least, 21)?.unwrap_or(21);
            digits.significant = Some(Limits { least, most });
        }
        if priority != Priority::Auto || (!has_significant && (has_fraction || notation != Notation::Compact)) {
            let least = integer_in_range(vm, least_fraction, "minimumFractionDigits", 0, 100)?;
            let most = integer_in_range(vm, most_fraction, "maximumFractionDigits", 0, 100)?;
            let least = least.unwrap_or(usual.least.min(most.unwrap_or(usual.least)));
            let most = most.unwrap_or(usual.most.max(least));
            if least > most {
                return Err(vm.range_error("maximumFractionDigits value is out of range: it is below the minimum"));
            }
            digits.fraction = Some(Limits { least, most });
        }
        if digits.significant.is_none() && digits.fraction.is_none() {
            digits.fraction = Some(Limits { least: 0, most: 0 });
            digits.significant = Some(Limits { least: 1, most: 2 });
            digits.priority = Priority::MorePrecision;
        }
        if increment != 1 && digits.significant.is_some() {
            return Err(vm.type_error("roundingIncrement cannot be used with significant digits or a roundingPriority"));
        }
        if increment != 1 && digits.fraction.is_some_and(|limits| limits.least != limits.most) {
            return Err(vm.range_error("roundingIncrement needs equal minimum and maximum fraction digits"));
        }
        Ok(digits)
    }

    pub(crate) fn report_limits(&self, options: &mut Record) -> JsResult<()> {
        options.integer("minimumIntegerDigits", self.least_integer_digits)?;
        if let Some(limits) = self.fraction {
            options.integer("minimumFractionDigits", limits.least)?;
            options.integer("maximumFractionDigits", limits.most)?;
        }
        if let Some(limits) = self.significant {
            options.integer("minimumSignificantDigits", limits.least)?;
            options.integer("maximumSignificantDigits", limits.most)?;
        }
        Ok(())
    }

    pub(crate) fn report_rounding(&self, options: &mut Record) -> JsResult<()> {
        options.integer("roundingIncrement", self.increment)?;
        options.choice("roundingMode", self.mode)?;
        options.choice("roundingPriority", self.priority)?;
        options.choice("trailingZeroDisplay", self.trailing_zeros)
    }

    /// FormatNumericToString, of `value` divided by ten to the power of `exponent`.
    fn round(&self, mut value: Decimal, exponent: i32) -> Rounded {
        value.shift(-exponent);
        let least_fraction_digits = match (self.fraction, self.significant) {
            (fraction, Some(significant)) => {
                let mut precise = value.clone();
                precise.round(value.magnitude() + 1 - i32::from(significant.most), 1, self.mode);
                let position = precise.magnitude() + 1 - i32::from(significant.most);
                let is_finer_than = |limits: Limits| position <= -i32::from(limits.most);
                match fraction.filter(|&limits| is_finer_than(limits) != (self.priority == Priority::MorePrecision)) {
                    Some(limits) => self.round_fraction(&mut value, limits),
                    None => {
                        value = precise;
                        i32::from(significant.least) - 1 - value.magnitude()
                    }
                }
            }
            (Some(limits), None) => self.round_fraction(&mut value, limits),
            (None, None) => 0,
        };
        let needed = (-value.lowest_position()).max(0);
        let is_stripped = needed == 0 && self.trailing_zeros == TrailingZeros::StripIfInteger;
        Rounded { value, fraction_digits: if is_stripped { 0 } else { needed.max(least_fraction_digits) }, exponent }
    }

    /// Gives the least number of fraction digits to show.
    fn round_fraction(&self, value: &mut Decimal, limits: Limits) -> i32 {
        value.round(-i32::from(limits.most), self.increment, self.mode);
        limits.least.into()
    }
}

impl Rounded {
    /// The operands of the number that is meant, or with an `exponent` of 0, of the digits alone.
    pub(crate) fn plural_operands(&self, exponent: i32) -> PluralOperands {
        /// An operand has room for so many digits. No rule looks at more than the last few.
        const DIGITS: i32 = 18;
        let mut value = self.value.clone();
        value.shift(exponent);
        let visible = (self.fraction_digits - exponent).clamp(0, DIGITS);
        let significant = (-value.lowest_position()).clamp(0, DIGITS);
        let overflow = if value.magnitude() >= DIGITS { 10u64.pow(DIGITS as u32) } else { 0 };
        let operands = RawPluralOperands {
            i: overflow + value.digits_between(value.magnitude().min(DIGITS - 1), 0),
            v: visible as usize,
            w: significant as usize,
            f: value.digits_between(-1, -visible),
            t: value.digits_between(-1, -significant),
            c: exponent.max(0) as usize,
        };
        operands.into()
    }
}

/// The compact form of the numbers from some power of ten up.
struct CompactForm {
    magnitude: i32,
    exponent: i32,
    patterns: PluralForms,
}

/// Scales and rounds numbers.
pub(crate) struct Rounder {
    digits: DigitOptions,
    notation: Notation,
    compact_forms: Vec<CompactForm>,
}

impl Rounder {
    /// `numbers` is the locale's table of that name.
    pub(crate) fn new(digits: DigitOptions, notation: Notation, display: CompactDisplay, numbers: &Table) -> Self {
        let parse = |entry: &'static str| {
            let (magnitude, rest) = entry.split_once('|')?;
            let (exponent, patterns) = rest.split_once('|')?;
            let patterns = PluralForms::parse(patterns);
            Some(CompactForm { magnitude: magnitude.parse().ok()?, exponent: exponent.parse().ok()?, patterns })
        };
        let entries =
            if notation == Notation::Compact { numbers.text(&format!("compact-{}/", display.text())) } else { "" };
        Self { digits, notation, compact_forms: entries.split('\t').filter_map(parse).collect() }
    }

    fn compact_form(&self, magnitude: i32) -> Option<&CompactForm> {
        self.compact_forms.iter().rfind(|form| form.magnitude <= magnitude)
    }

    pub(crate) fn compact_patterns(&self, number: &Rounded) -> Option<&PluralForms> {
        self.compact_form(number.value.magnitude() + number.exponent).map(|form| &form.patterns)
    }

    fn exponent_for(&self, magnitude: i32) -> i32 {
        match self.notation {
            Notation::Standard => 0,
            Notation::Scientific => magnitude,
            Notation::Engineering => magnitude.div_euclid(3) * 3,
            Notation::Compact => self.compact_form(magnitude).map_or(0, |form| form.exponent),
        }
    }

    /// ComputeExponent, then the rounding. Rounding up may reach the next exponent, as 999,999 does 1M.
    pub(crate) fn round(&self, value: Decimal) -> Rounded {
        if self.notation == Notation::Standard {
            return self.digits.round(value, 0);
        }
        let magnitude = value.magnitude();
        let exponent = self.exponent_for(magnitude);
        let rounded = self.digits.round(value.clone(), exponent);
        if rounded.value.is_zero() || rounded.value.magnitude() == magnitude - exponent {
            return rounded;
        }
        self.digits.round(value, self.exponent_for(magnitude + 1))
    }
}
