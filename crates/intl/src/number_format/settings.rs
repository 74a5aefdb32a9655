//! The options of `Intl.NumberFormat`.

use icu_locale::Locale;
use minijs_object::{JsResult, Value, Vm};

use super::UNITS;
use super::digits::{CompactDisplay, DigitOptions, Limits, Notation};
use crate::class::Record;
use crate::data::Table;
use crate::locale::{Resolver, canonicalize_locale_list};
use crate::options::{Choice, Options, Width, choose, excerpt};

choices! {
    enum StyleName { Decimal = "decimal", Percent = "percent", Currency = "currency", Unit = "unit" }
    pub(crate) enum CurrencyDisplay { Code = "code", Symbol = "symbol", NarrowSymbol = "narrowSymbol", Name = "name" }
    pub(crate) enum CurrencySign { Standard = "standard", Accounting = "accounting" }
    pub(crate) enum Grouping { Min2 = "min2", Auto = "auto", Always = "always" }
    pub(crate) enum SignDisplay {
        Auto = "auto", Never = "never", Always = "always", ExceptZero = "exceptZero", Negative = "negative",
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Style {
    Decimal,
    Percent,
    Currency { code: String, display: CurrencyDisplay, sign: CurrencySign },
    Unit { unit: String, width: Width },
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Settings {
    pub(crate) locale: Locale,
    /// `None` for the locale's own.
    pub(crate) numbering_system: Option<String>,
    pub(crate) style: Style,
    pub(crate) notation: Notation,
    pub(crate) digits: DigitOptions,
    pub(crate) compact_display: CompactDisplay,
    pub(crate) grouping: Option<Grouping>,
    pub(crate) sign_display: SignDisplay,
}

impl Settings {
    /// Those of a formatter with no options.
    pub(crate) fn plain(locale: Locale, numbering_system: Option<String>) -> Self {
        Self {
            locale,
            numbering_system,
            style: Style::Decimal,
            notation: Notation::Standard,
            digits: DigitOptions::PLAIN,
            compact_display: CompactDisplay::Short,
            grouping: Some(Grouping::Auto),
            sign_display: SignDisplay::Auto,
        }
    }

    pub(super) fn read(vm: &mut Vm, locales: Value, options: Value) -> JsResult<Self> {
        let requested = canonicalize_locale_list(vm, locales)?;
        let options = Options::coerce(vm, options)?;
        options.locale_matcher(vm)?;
        let mut resolver = Resolver::new(vm, &requested);
        let numbering_system = resolver.numbering_system(options.unicode_type(vm, "numberingSystem")?);
        let style = read_style(vm, options)?;
        let notation = options.choice(vm, "notation")?.unwrap_or(Notation::Standard);
        let usual_fraction = match &style {
            Style::Currency { code, .. } if notation == Notation::Standard => {
                let digits = currency_digits(code);
                Limits { least: digits, most: digits }
            }
            Style::Percent => Limits { least: 0, most: 0 },
            _ => Limits { least: 0, most: 3 },
        };
        Ok(Self {
            locale: resolver.locale,
            numbering_system,
            style,
            notation,
            digits: DigitOptions::read(vm, options, usual_fraction, notation)?,
            compact_display: options.choice(vm, "compactDisplay")?.unwrap_or(CompactDisplay::Short),
            grouping: read_grouping(vm, options, notation)?,
            sign_display: options.choice(vm, "signDisplay")?.unwrap_or(SignDisplay::Auto),
        })
    }

    pub(super) fn report(&self, options: &mut Record, numbering_system: &str) -> JsResult<()> {
        options.text("locale", &self.locale.to_string())?;
        options.text("numberingSystem", numbering_system)?;
        match &self.style {
            Style::Decimal => options.choice("style", StyleName::Decimal)?,
            Style::Percent => options.choice("style", StyleName::Percent)?,
            Style::Currency { code, display, sign } => {
                options.choice("style", StyleName::Currency)?;
                options.text("currency", code)?;
                options.choice("currencyDisplay", *display)?;
                options.choice("currencySign", *sign)?;
            }
            Style::Unit { unit, width } => {
                options.choice("style", StyleName::Unit)?;
                options.text("unit", unit)?;
                options.choice("unitDisplay", *width)?;
            }
        }
        self.digits.report_limits(options)?;
        match self.grouping {
            Some(grouping) => options.choice("useGrouping", grouping)?,
            None => options.value("useGrouping", false)?,
        }
        options.choice("notation", self.notation)?;
        if self.notation == Notation::Compact {
            options.choice("compactDisplay", self.compact_display)?;
        }
        options.choice("signDisplay", self.sign_display)?;
        self.digits.report_rounding(options)
    }
}

pub(crate) fn is_currency_code(code: &str) -> bool {
    code.len() == 3 && code.bytes().all(|byte| byte.is_ascii_alphabetic())
}

fn currency_digits(code: &str) -> u16 {
    Table::common().get(&["fraction/", code].concat()).and_then(|digits| digits.parse().ok()).unwrap_or(2)
}

fn is_unit(unit: &str) -> bool {
    match unit.split_once("-per-") {
        Some((numerator, denominator)) => UNITS.contains(&numerator) && UNITS.contains(&denominator),
        None => UNITS.contains(&unit),
    }
}

/// SetNumberFormatUnitOptions.
fn read_style(vm: &mut Vm, options: Options) -> JsResult<Style> {
    let name = options.choice(vm, "style")?.unwrap_or(StyleName::Decimal);
    let currency = options.string(vm, "currency")?;
    match &currency {
        None if name == StyleName::Currency => {
            return Err(vm.type_error("Currency code is required with currency style."));
        }
        Some(code) if !is_currency_code(code) => {
            return Err(vm.range_error(format!("Invalid currency code: {}", excerpt(code))));
        }
        _ => {}
    }
    let display = options.choice(vm, "currencyDisplay")?.unwrap_or(CurrencyDisplay::Symbol);
    let sign = options.choice(vm, "currencySign")?.unwrap_or(CurrencySign::Standard);
    let unit = options.string(vm, "unit")?;
    match &unit {
        None if name == StyleName::Unit => return Err(vm.type_error("A unit is required with unit style.")),
        Some(unit) if !is_unit(unit) => return Err(vm.range_error(format!("Invalid unit: {}", excerpt(unit)))),
        _ => {}
    }
    let width = options.choice(vm, "unitDisplay")?.unwrap_or(Width::Short);
    Ok(match (name, currency, unit) {
        (StyleName::Currency, Some(code), _) => Style::Currency { code: code.to_ascii_uppercase(), display, sign },
        (StyleName::Unit, _, Some(unit)) => Style::Unit { unit, width },
        (StyleName::Percent, ..) => Style::Percent,
        _ => Style::Decimal,
    })
}

fn read_grouping(vm: &mut Vm, options: Options, notation: Notation) -> JsResult<Option<Grouping>> {
    let usual = if notation == Notation::Compact { Grouping::Min2 } else { Grouping::Auto };
    let Some(value) = options.get(vm, "useGrouping")? else { return Ok(Some(usual)) };
    if !value.to_boolean() {
        return Ok(None);
    }
    if value.is_boolean() {
        return Ok(Some(Grouping::Always));
    }
    match value.to_rust_string(vm)?.as_str() {
        "true" | "false" => Ok(Some(usual)),
        text => choose(vm, text, "useGrouping", Grouping::ALL).map(Some),
    }
}
