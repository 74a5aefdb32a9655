//! `Intl.DurationFormat`.

mod duration;
mod formatter;

use std::rc::Rc;

use icu_locale::Locale;
use minijs_object::definition::{method, to_string_tag};
use minijs_object::{Args, Definition, Intrinsic, JsResult, Native, Value, Vm};

use self::duration::{Duration, HOURS, MILLISECONDS, MINUTES, SECONDS, UNITS};
pub(crate) use self::formatter::Formatter;
use crate::cache::State;
use crate::class::Record;
use crate::locale::{Resolver, canonicalize_locale_list, supported_locales_of};
use crate::options::{Choice, Options};
use crate::parts::Output;

choices! {
    enum BaseStyle { Long = "long", Short = "short", Narrow = "narrow", Digital = "digital" }

    /// Below the second, `Numeric` makes a unit a fraction of the one before it.
    enum UnitStyle { Long = "long", Short = "short", Narrow = "narrow", Numeric = "numeric", TwoDigit = "2-digit" }
    enum Display { Auto = "auto", Always = "always" }
}

impl UnitStyle {
    fn is_numeric(self) -> bool {
        matches!(self, Self::Numeric | Self::TwoDigit)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct UnitOptions {
    style: UnitStyle,
    display: Display,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Settings {
    locale: Locale,
    numbering_system: Option<String>,
    style: BaseStyle,
    units: [UnitOptions; UNITS.len()],
    fractional_digits: Option<u16>,
}

struct DurationFormat(Rc<Formatter>);

minijs_object::payload!(DurationFormat, "Intl.DurationFormat", {});

pub(crate) static DEFINITION: Definition = Definition::class(
    Intrinsic::IntlDurationFormat,
    Intrinsic::IntlDurationFormatPrototype,
    &Native::constructor("Intl.DurationFormat", 0, construct),
)
.statics(&[method("Intl.DurationFormat.supportedLocalesOf", 1, supported_locales_of)])
.members(&[
    method("Intl.DurationFormat.prototype.resolvedOptions", 0, resolved_options),
    method("Intl.DurationFormat.prototype.format", 1, |vm, args| format(vm, args, Output::Text)),
    method("Intl.DurationFormat.prototype.formatToParts", 1, |vm, args| format(vm, args, Output::Parts)),
    to_string_tag("Intl.DurationFormat"),
]);

fn construct(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let prototype = args.prototype_for_new(vm, Intrinsic::IntlDurationFormatPrototype)?;
    let formatter = initialize(vm, args.get(0), args.get(1))?;
    Ok(vm.new_payload(prototype, DurationFormat(formatter)).to_value())
}

fn initialize(vm: &mut Vm, locales: Value, options: Value) -> JsResult<Rc<Formatter>> {
    let requested = canonicalize_locale_list(vm, locales)?;
    let options = Options::strict(vm, options)?;
    options.locale_matcher(vm)?;
    let mut resolver = Resolver::new(vm, &requested);
    let numbering_system = resolver.numbering_system(options.unicode_type(vm, "numberingSystem")?);
    let style = options.choice(vm, "style")?.unwrap_or(BaseStyle::Short);
    let mut units = [UnitOptions { style: UnitStyle::Short, display: Display::Auto }; UNITS.len()];
    for unit in 0..UNITS.len() {
        let follows_numeric = unit > 0 && units[unit - 1].style.is_numeric();
        units[unit] = read_unit_options(vm, options, unit, style, follows_numeric)?;
    }
    let fractional_digits = options.integer(vm, "fractionalDigits", 0, 9)?;
    let settings = Settings { locale: resolver.locale, numbering_system, style, units, fractional_digits };
    Ok(State::of(vm).duration_formats.get_or_make(settings, Formatter::new))
}

/// GetDurationUnitOptions.
fn read_unit_options(
    vm: &mut Vm,
    options: Options,
    unit: usize,
    base: BaseStyle,
    follows_numeric: bool,
) -> JsResult<UnitOptions> {
    let name = UNITS[unit];
    let allowed = match unit {
        ..HOURS => &UnitStyle::ALL[..3],
        HOURS..=SECONDS => UnitStyle::ALL,
        _ => &UnitStyle::ALL[..4],
    };
    let chosen = options.choice_among(vm, name, allowed)?;
    let mut style = chosen.unwrap_or(match base {
        BaseStyle::Digital if unit >= HOURS => UnitStyle::Numeric,
        _ if follows_numeric => UnitStyle::Numeric,
        BaseStyle::Long => UnitStyle::Long,
        BaseStyle::Short | BaseStyle::Digital => UnitStyle::Short,
        BaseStyle::Narrow => UnitStyle::Narrow,
    });
    let is_fraction = unit >= MILLISECONDS && style.is_numeric();
    let is_shown = !is_fraction && (chosen.is_some() || style.is_numeric());
    let display = options.choice(vm, &format!("{name}Display"))?;
    let display = display.unwrap_or(if is_shown { Display::Always } else { Display::Auto });
    if is_fraction && display == Display::Always {
        return Err(vm.range_error(format!("{name}Display cannot be \"always\" when {name} is numeric")));
    }
    if follows_numeric && !style.is_numeric() {
        return Err(vm.range_error(format!("{name} must be numeric, since the unit before it is")));
    }
    if follows_numeric && (unit == MINUTES || unit == SECONDS) {
        style = UnitStyle::TwoDigit;
    }
    Ok(UnitOptions { style, display })
}

fn receiver(vm: &mut Vm, args: Args) -> JsResult<Rc<Formatter>> {
    Ok(Rc::clone(&args.this_payload::<DurationFormat>(vm)?.0))
}

fn resolved_options(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let formatter = receiver(vm, args)?;
    let settings = &formatter.settings;
    let mut options = Record::new(vm);
    options.text("locale", &settings.locale.to_string())?;
    options.text("numberingSystem", formatter.numerals.name)?;
    options.choice("style", settings.style)?;
    for (name, unit) in UNITS.iter().zip(settings.units) {
        options.choice(name, unit.style)?;
        options.choice(&format!("{name}Display"), unit.display)?;
    }
    if let Some(digits) = settings.fractional_digits {
        options.integer("fractionalDigits", digits)?;
    }
    Ok(options.finish())
}

fn format(vm: &mut Vm, args: Args, output: Output) -> JsResult<Value> {
    let formatter = receiver(vm, args)?;
    let duration = Duration::from_value(vm, args.get(0))?;
    formatter.format(&duration, output).finish(vm)
}

/// `Temporal.Duration.prototype.toLocaleString`.
#[cfg(feature = "temporal")]
pub(crate) fn duration_to_locale_string(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let formatter = initialize(vm, args.get(0), args.get(1))?;
    let duration = Duration::from_value(vm, args.this())?;
    formatter.format(&duration, Output::Text).finish(vm)
}
