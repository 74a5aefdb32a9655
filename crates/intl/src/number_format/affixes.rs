//! What stands around a number's digits: its sign with a currency's symbol or a percent sign, then any unit or name.

use icu_locale::LanguageIdentifier;
use icu_plurals::PluralCategory;

use super::digits::Notation;
use super::settings::{CurrencyDisplay, CurrencySign, Settings, Style};
use crate::data::{PluralForms, Table, items};
use crate::options::{Choice, Width};
use crate::parts::{is_blank, substitute};

/// The places of [`SignPatterns`].
pub(super) const NUMBER: u8 = 0;
pub(super) const SYMBOL: u8 = 1;

/// Patterns with places for the number, a currency's symbol and the sign.
pub(super) struct SignPatterns {
    pub(super) unsigned: String,
    pub(super) signed: String,
    /// An accounting format may have parentheses and no place for the sign.
    pub(super) negative: String,
    pub(super) symbol: String,
    /// The type of the parts that the patterns' own text makes.
    pub(super) kind: &'static str,
}

/// A pattern for each plural category, with a place for the signed number and one for a currency's name.
pub(super) struct NamePatterns {
    patterns: [String; 6],
    pub(super) currency_names: Option<PluralForms>,
    pub(super) kind: &'static str,
}

const CATEGORIES: [PluralCategory; 6] = [
    PluralCategory::Zero,
    PluralCategory::One,
    PluralCategory::Two,
    PluralCategory::Few,
    PluralCategory::Many,
    PluralCategory::Other,
];

impl SignPatterns {
    /// `pattern` gives a value of the table `numbers` for the formatter's numbering system.
    pub(super) fn new(
        settings: &Settings,
        numbers: &Table,
        pattern: impl Fn(&str) -> &'static str,
        minus: &str,
    ) -> Self {
        match &settings.style {
            Style::Percent => {
                let [unsigned, signed] = items(pattern("percent"));
                let signed = signed.replace("{1}", "{2}");
                let unsigned = unsigned.to_owned();
                Self { unsigned, negative: signed.clone(), signed, symbol: String::new(), kind: "percentSign" }
            }
            Style::Currency { code, display, sign } if *display != CurrencyDisplay::Name => {
                let symbol = match display {
                    CurrencyDisplay::Symbol => numbers.get(&format!("s/{code}")),
                    CurrencyDisplay::NarrowSymbol => {
                        numbers.get(&format!("n/{code}")).or(numbers.get(&format!("s/{code}")))
                    }
                    _ => None,
                };
                // There is no compact accounting format.
                let sign = if settings.notation == Notation::Compact { CurrencySign::Standard } else { *sign };
                let [unsigned, negative] = items(pattern(sign.text()));
                let negative = match negative {
                    "" => format!("{{2}}{unsigned}"),
                    _ if negative.contains(minus) => negative.replacen(minus, "{2}", 1),
                    _ => negative.replacen('-', "{2}", 1),
                };
                let signed = if negative.contains("{2}") { negative.clone() } else { format!("{{2}}{unsigned}") };
                let symbol = symbol.unwrap_or(code).to_owned();
                Self { unsigned: unsigned.to_owned(), signed, negative, symbol, kind: "literal" }
            }
            _ => {
                let signed = "{2}{0}".to_owned();
                Self {
                    unsigned: "{0}".to_owned(),
                    negative: signed.clone(),
                    signed,
                    symbol: String::new(),
                    kind: "literal",
                }
            }
        }
    }
}

impl NamePatterns {
    pub(super) fn new(style: &Style, numbers: &Table, locale: &LanguageIdentifier) -> Option<Self> {
        match style {
            Style::Currency { code, display: CurrencyDisplay::Name, .. } => {
                let currencies = Table::load("currencies", locale);
                let names = currencies.get(&format!("{code}/n")).or(currencies.get(code));
                let patterns = PluralForms::parse(numbers.text("currency-name"));
                let patterns = CATEGORIES.map(|category| patterns.get(category).to_owned());
                Some(Self { patterns, currency_names: names.map(PluralForms::parse), kind: "literal" })
            }
            Style::Unit { unit, width } => {
                let units = Table::load("units", locale);
                let patterns = CATEGORIES.map(|category| unit_pattern(&units, unit, *width, category));
                Some(Self { patterns, currency_names: None, kind: "unit" })
            }
            _ => None,
        }
    }

    pub(super) fn pattern(&self, category: PluralCategory) -> &str {
        &self.patterns[CATEGORIES.iter().position(|&each| each == category).unwrap_or_default()]
    }
}

fn unit_pattern(units: &Table, unit: &str, width: Width, category: PluralCategory) -> String {
    let get = |key: &str| units.get(&format!("{}-{key}", width.text())).or(units.get(&format!("short-{key}")));
    let simple = |unit, category| get(unit).map(|forms| PluralForms::parse(forms).get(category));
    if let Some(pattern) = simple(unit, category) {
        return pattern.to_owned();
    }
    let Some((numerator, denominator)) = unit.split_once("-per-") else { return format!("{{0}} {unit}") };
    let numerator = unit_pattern(units, numerator, width, category);
    if let Some(pattern) = get(&format!("per-{denominator}")) {
        return substitute(pattern, &[&numerator]);
    }
    let singular = substitute(&unit_pattern(units, denominator, width, PluralCategory::One), &[""]);
    substitute(get("per").unwrap_or("{0}/{1}"), &[&numerator, singular.trim_matches(is_blank)])
}
