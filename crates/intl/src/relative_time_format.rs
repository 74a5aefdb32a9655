//! `Intl.RelativeTimeFormat`.

use std::rc::Rc;

use minijs_object::definition::{method, to_string_tag};
use minijs_object::{Args, Definition, Intrinsic, JsResult, Native, Value, Vm};

use crate::class::Record;
use crate::data::{PluralForms, Table};
use crate::locale::{Resolver, canonicalize_locale_list, supported_locales_of};
use crate::number_format::{self, formatter_for};
use crate::options::{Choice, Options, Width, choose};
use crate::parts::{Output, Parts};

choices! {
    enum Numeric { Always = "always", Auto = "auto" }
    enum Unit {
        Second = "second", Minute = "minute", Hour = "hour", Day = "day", Week = "week", Month = "month",
        Quarter = "quarter", Year = "year",
    }
}

struct Formatter {
    style: Width,
    numeric: Numeric,
    numbers: Rc<number_format::Formatter>,
    patterns: Table,
}

struct RelativeTimeFormat(Rc<Formatter>);

minijs_object::payload!(RelativeTimeFormat, "Intl.RelativeTimeFormat", {});

pub(crate) static DEFINITION: Definition = Definition::class(
    Intrinsic::IntlRelativeTimeFormat,
    Intrinsic::IntlRelativeTimeFormatPrototype,
    &Native::constructor("Intl.RelativeTimeFormat", 0, construct),
)
.statics(&[method("Intl.RelativeTimeFormat.supportedLocalesOf", 1, supported_locales_of)])
.members(&[
    method("Intl.RelativeTimeFormat.prototype.resolvedOptions", 0, resolved_options),
    method("Intl.RelativeTimeFormat.prototype.format", 2, |vm, args| format(vm, args, Output::Text)),
    method("Intl.RelativeTimeFormat.prototype.formatToParts", 2, |vm, args| format(vm, args, Output::Parts)),
    to_string_tag("Intl.RelativeTimeFormat"),
]);

fn construct(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let prototype = args.prototype_for_new(vm, Intrinsic::IntlRelativeTimeFormatPrototype)?;
    let requested = canonicalize_locale_list(vm, args.get(0))?;
    let options = Options::coerce(vm, args.get(1))?;
    options.locale_matcher(vm)?;
    let mut resolver = Resolver::new(vm, &requested);
    let numbering_system = resolver.numbering_system(options.unicode_type(vm, "numberingSystem")?);
    let formatter = Formatter {
        style: options.choice(vm, "style")?.unwrap_or(Width::Long),
        numeric: options.choice(vm, "numeric")?.unwrap_or(Numeric::Always),
        patterns: Table::load("relative", &resolver.locale.id),
        numbers: formatter_for(vm, number_format::Settings::plain(resolver.locale, numbering_system)),
    };
    Ok(vm.new_payload(prototype, RelativeTimeFormat(Rc::new(formatter))).to_value())
}

fn receiver(vm: &mut Vm, args: Args) -> JsResult<Rc<Formatter>> {
    Ok(Rc::clone(&args.this_payload::<RelativeTimeFormat>(vm)?.0))
}

fn resolved_options(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let formatter = receiver(vm, args)?;
    let mut options = Record::new(vm);
    options.text("locale", &formatter.numbers.settings.locale.to_string())?;
    options.choice("style", formatter.style)?;
    options.choice("numeric", formatter.numeric)?;
    options.text("numberingSystem", formatter.numbers.numerals.name)?;
    Ok(options.finish())
}

fn format(vm: &mut Vm, args: Args, output: Output) -> JsResult<Value> {
    let formatter = receiver(vm, args)?;
    let value = args.get(0).to_number(vm)?;
    let unit = args.get(1).to_rust_string(vm)?;
    if !value.is_finite() {
        return Err(vm.range_error("A relative time must be a finite number"));
    }
    let unit = choose(vm, unit.strip_suffix('s').unwrap_or(&unit), "unit", Unit::ALL)?;
    let mut parts = Parts::new(output);
    formatter.write(&mut parts, value, unit);
    parts.finish(vm)
}

impl Formatter {
    fn write(&self, out: &mut Parts, value: f64, unit: Unit) {
        let mut lists = self.patterns.text(&[self.style.text(), "-", unit.text()].concat()).split('\t');
        let [past, future, words] = std::array::from_fn(|_| lists.next().unwrap_or_default());
        // The words, such as "yesterday", are for the values from -2 to 2.
        if self.numeric == Numeric::Auto
            && value.fract() == 0.0
            && value >= -2.0
            && let Some(word) = words.split('|').nth((value + 2.0) as usize).filter(|word| !word.is_empty())
        {
            return out.literal(word);
        }
        let number = self.numbers.prepare(value.abs().into());
        let patterns = PluralForms::parse(if value.is_sign_negative() { past } else { future });
        out.push_pattern("literal", patterns.get(self.numbers.plural_category(&number)), |out, _| {
            out.label = Some(("unit", unit.text()));
            self.numbers.write(out, &number);
            out.label = None;
        });
    }
}
