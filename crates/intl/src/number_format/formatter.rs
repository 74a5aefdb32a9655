//! Writes numbers. A number has three layers: its digits in their notation, its sign and symbol, and its unit or name.

use icu_locale::langid;
use icu_plurals::{PluralCategory, PluralRules, PluralRulesWithRanges};

use super::affixes::{NUMBER, NamePatterns, SYMBOL, SignPatterns};
use super::decimal::Number;
use super::digits::{CompactDisplay, Notation, Rounded, Rounder};
use super::settings::{CurrencyDisplay, Grouping, Settings, SignDisplay, Style};
use crate::data::{Table, items};
use crate::numerals::Numerals;
use crate::parts::{END_OF_RANGE, Output, Parts, SHARED, START_OF_RANGE};

pub(crate) struct Formatter {
    pub(crate) settings: Settings,
    pub(crate) numerals: Numerals,
    numbers: Table,
    symbols: Symbols,
    rounder: Rounder,
    sign_patterns: SignPatterns,
    /// Whether the currency's symbol starts with a letter or the like, and whether it ends with one.
    letters_at_symbol_ends: [bool; 2],
    name_patterns: Option<NamePatterns>,
    plural_rules: PluralRulesWithRanges<PluralRules>,
}

struct Symbols {
    decimal: &'static str,
    group: &'static str,
    minus: &'static str,
    plus: &'static str,
    /// The size of the last group of digits, and of those before it.
    group_sizes: [i32; 2],
    /// How many digits the first group must have for there to be groups.
    least_grouping: i32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Sign {
    None,
    Minus,
    Plus,
}

#[derive(Clone, PartialEq, Eq)]
enum Size {
    NaN,
    Infinity,
    Finite(Rounded),
}

/// A number that is ready to be written.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Prepared {
    sign: Sign,
    size: Size,
}

/// The value of `numbers` under `name` for a numbering system. The locale's own system has no name in the keys.
fn for_system(numbers: &Table, name: &str, system: &str) -> &'static str {
    let get = |system: &str| numbers.get(&format!("{name}/{system}"));
    let is_own = items::<1>(numbers.text("symbols/")) == [system];
    get(system).or_else(|| if is_own { None } else { get("latn") }).or_else(|| get("")).unwrap_or_default()
}

impl Symbols {
    fn new(numbers: &Table, system: &str, style: &Style) -> Self {
        let [own_system, decimal, group, minus, plus, last, others, least] =
            items(for_system(numbers, "symbols", system));
        let size = |text: &str| text.parse().unwrap_or(0);
        let group_sizes = [size(last), if size(others) == 0 { size(last) } else { size(others) }];
        let mut symbols = Self { decimal, group, minus, plus, group_sizes, least_grouping: size(least) };
        // Arabic digits come with their own separators and signs, in every locale.
        if own_system != system && system.starts_with("arab") {
            let donor = Table::load("numbers", &if system == "arab" { langid!("ar-EG") } else { langid!("fa") });
            [_, symbols.decimal, symbols.group, symbols.minus, symbols.plus] = items(donor.text("symbols/"));
        }
        if matches!(style, Style::Currency { .. }) {
            let [decimal, group] = items(numbers.text("currency-separators"));
            symbols.decimal = if decimal.is_empty() { symbols.decimal } else { decimal };
            symbols.group = if group.is_empty() { symbols.group } else { group };
        }
        symbols
    }
}

impl Formatter {
    pub(crate) fn new(settings: Settings) -> Self {
        let locale = &settings.locale.id;
        let numbers = Table::load("numbers", locale);
        let numerals = Numerals::resolve(settings.numbering_system.as_deref(), locale);
        let symbols = Symbols::new(&numbers, numerals.name, &settings.style);
        let pattern = |name: &str| for_system(&numbers, name, numerals.name);
        // Money has no long compact forms.
        let compact_display = match settings.style {
            Style::Currency { display, .. } if display != CurrencyDisplay::Name => CompactDisplay::Short,
            _ => settings.compact_display,
        };
        let sign_patterns = SignPatterns::new(&settings, &numbers, pattern, symbols.minus);
        let is_letter = |character: char| character.is_alphanumeric() || ".)/".contains(character);
        let symbol = &sign_patterns.symbol;
        Self {
            letters_at_symbol_ends: [symbol.starts_with(is_letter), symbol.ends_with(is_letter)],
            rounder: Rounder::new(settings.digits, settings.notation, compact_display, &numbers),
            sign_patterns,
            name_patterns: NamePatterns::new(&settings.style, &numbers, locale),
            plural_rules: PluralRulesWithRanges::try_new_cardinal(locale.into()).expect("the root locale has rules"),
            settings,
            numerals,
            numbers,
            symbols,
        }
    }

    pub(crate) fn prepare(&self, number: Number) -> Prepared {
        let (size, is_negative) = match number {
            Number::NaN => (Size::NaN, false),
            Number::Infinity { is_negative } => (Size::Infinity, is_negative),
            Number::Finite(mut value) => {
                if self.settings.style == Style::Percent {
                    value.shift(2);
                }
                let mut rounded = self.rounder.round(value);
                let is_negative = std::mem::take(&mut rounded.value.is_negative);
                (Size::Finite(rounded), is_negative)
            }
        };
        let is_zero = match &size {
            Size::Finite(rounded) => rounded.value.is_zero(),
            other => *other == Size::NaN,
        };
        let sign = match self.settings.sign_display {
            SignDisplay::Never => Sign::None,
            SignDisplay::ExceptZero | SignDisplay::Negative if is_zero => Sign::None,
            _ if is_negative => Sign::Minus,
            SignDisplay::Always | SignDisplay::ExceptZero => Sign::Plus,
            SignDisplay::Auto | SignDisplay::Negative => Sign::None,
        };
        Prepared { sign, size }
    }

    pub(crate) fn plural_category(&self, number: &Prepared) -> PluralCategory {
        match &number.size {
            Size::Finite(rounded) => self.plural_rules.rules().category_for(rounded.plural_operands(rounded.exponent)),
            _ => PluralCategory::Other,
        }
    }

    pub(crate) fn write(&self, out: &mut Parts, number: &Prepared) {
        self.write_named(out, || self.plural_category(number), |out| self.write_signed(out, number, false));
    }

    /// The ends share their unit. They share their sign and symbol too, if that takes more than one character.
    pub(super) fn write_range(&self, out: &mut Parts, start: &Prepared, end: &Prepared) {
        out.label = SHARED;
        if start == end {
            return self.write_named(out, || self.plural_category(start), |out| self.write_signed(out, start, true));
        }
        let mut affixes = Parts::new(Output::Text);
        self.write_sign(&mut affixes, start.sign, false, [false; 2], |_| {});
        let affix_length = affixes.text().chars().count();
        let shares_sign = start.sign == end.sign && affix_length > 1;
        let has_notation = |number: &Prepared| match &number.size {
            Size::Finite(rounded) => self.is_scientific() || self.rounder.compact_patterns(rounded).is_some(),
            _ => false,
        };
        let is_spaced = has_notation(start) || (affix_length > 0 && !shares_sign);
        let separator = self.numbers.text("range").replace("{0}", "").replace("{1}", "");
        let separator = if is_spaced { format!(" {} ", separator.trim()) } else { separator };
        let write_ends = |out: &mut Parts| {
            for (label, number) in [(START_OF_RANGE, start), (END_OF_RANGE, end)] {
                if label == END_OF_RANGE {
                    out.literal(&separator);
                }
                out.label = label;
                if shares_sign {
                    self.write_size(out, &number.size)
                } else {
                    self.write_signed(out, number, false)
                }
                out.label = SHARED;
            }
        };
        let category = || self.plural_rules.resolve_range(self.plural_category(start), self.plural_category(end));
        self.write_named(out, category, |out| {
            if shares_sign { self.write_sign(out, start.sign, false, [true; 2], write_ends) } else { write_ends(out) }
        });
    }

    fn write_named(&self, out: &mut Parts, category: impl Fn() -> PluralCategory, write_number: impl Fn(&mut Parts)) {
        let Some(names) = &self.name_patterns else { return write_number(out) };
        let category = category();
        out.push_pattern(names.kind, names.pattern(category), |out, place| match &self.settings.style {
            Style::Currency { code, .. } if place != NUMBER => {
                out.push("currency", names.currency_names.map_or(code, |names| names.get(category)));
            }
            _ => write_number(out),
        });
    }

    fn write_signed(&self, out: &mut Parts, number: &Prepared, is_approximate: bool) {
        let digits_at_ends = match &number.size {
            Size::Finite(rounded) => {
                let pattern = self.compact_pattern(rounded).unwrap_or("{0}");
                [pattern.starts_with("{0}"), pattern.ends_with("{0}")]
            }
            _ => [false; 2],
        };
        self.write_sign(out, number.sign, is_approximate, digits_at_ends, |out| self.write_size(out, &number.size));
    }

    /// A symbol that is spelled in letters is kept from touching a digit, at the ends of the number that have one.
    fn write_sign(
        &self,
        out: &mut Parts,
        sign: Sign,
        is_approximate: bool,
        [starts_with_digit, ends_with_digit]: [bool; 2],
        write_size: impl Fn(&mut Parts),
    ) {
        let patterns = &self.sign_patterns;
        let pattern = match sign {
            Sign::Minus if !is_approximate || patterns.negative.contains("{2}") => &patterns.negative,
            Sign::None if !is_approximate => &patterns.unsigned,
            _ => &patterns.signed,
        };
        let [starts_with_letter, ends_with_letter] = self.letters_at_symbol_ends;
        out.push_pattern(patterns.kind, pattern, |out, place| match place {
            NUMBER => write_size(out),
            SYMBOL => {
                if ends_with_digit && starts_with_letter && pattern.contains("{0}{1}") {
                    out.literal("\u{A0}");
                }
                out.push("currency", &patterns.symbol);
                if starts_with_digit && ends_with_letter && pattern.contains("{1}{0}") {
                    out.literal("\u{A0}");
                }
            }
            _ => {
                if is_approximate {
                    out.push_trimmed("approximatelySign", self.numbers.text("approximately"));
                }
                match sign {
                    Sign::Minus => out.push_trimmed("minusSign", self.symbols.minus),
                    Sign::Plus => out.push_trimmed("plusSign", self.symbols.plus),
                    Sign::None => {}
                }
            }
        });
    }

    fn is_scientific(&self) -> bool {
        matches!(self.settings.notation, Notation::Scientific | Notation::Engineering)
    }

    fn compact_pattern(&self, number: &Rounded) -> Option<&'static str> {
        let patterns = self.rounder.compact_patterns(number)?;
        let for_one = patterns.exactly_one().filter(|_| number.value.is_one() && number.fraction_digits == 0);
        Some(for_one.unwrap_or_else(|| patterns.get(self.plural_rules.rules().category_for(number.plural_operands(0)))))
    }

    fn write_size(&self, out: &mut Parts, size: &Size) {
        let number = match size {
            Size::NaN => return out.push("nan", self.numbers.text("nan")),
            Size::Infinity => return out.push("infinity", "∞"),
            Size::Finite(number) => number,
        };
        if let Some(pattern) = self.compact_pattern(number) {
            return out.push_pattern("compact", pattern, |out, _| self.write_digits(out, number));
        }
        self.write_digits(out, number);
        if self.is_scientific() {
            out.push("exponentSeparator", self.numbers.text("exponent"));
            if number.exponent < 0 {
                out.push_trimmed("exponentMinusSign", self.symbols.minus);
            }
            out.push_with("exponentInteger", |text| {
                self.numerals.push_integer(text, number.exponent.unsigned_abs(), 1)
            });
        }
    }

    fn write_digits(&self, out: &mut Parts, number: &Rounded) {
        let write_run = |out: &mut Parts, kind, highest: i32, lowest: i32| {
            out.push_with(kind, |text| {
                for position in (lowest..=highest).rev() {
                    self.numerals.push_digit(text, number.value.digit_at(position));
                }
            });
        };
        let mut length = (number.value.magnitude() + 1).max(self.settings.digits.least_integer_digits.into());
        let [last_size, other_size] = self.symbols.group_sizes;
        let least_grouping = self.settings.grouping.map(|grouping| match grouping {
            Grouping::Always => 1,
            Grouping::Auto => self.symbols.least_grouping,
            Grouping::Min2 => self.symbols.least_grouping.max(2),
        });
        if last_size > 0 && least_grouping.is_some_and(|least| length >= last_size + least) {
            while length > last_size {
                let size = (length - last_size - 1) % other_size + 1;
                write_run(out, "integer", length - 1, length - size);
                out.push("group", self.symbols.group);
                length -= size;
            }
        }
        write_run(out, "integer", length - 1, 0);
        if number.fraction_digits > 0 {
            out.push("decimal", self.symbols.decimal);
            write_run(out, "fraction", -1, -number.fraction_digits);
        }
    }
}

/// The decimal separator of a locale and a numbering system.
pub(crate) fn decimal_separator(numbers: &Table, system: &str) -> &'static str {
    Symbols::new(numbers, system, &Style::Decimal).decimal
}
