//! `Intl.PluralRules`.

use std::rc::Rc;

use icu_locale::Locale;
use icu_plurals::{PluralCategory, PluralRules as Rules, PluralRulesWithRanges};
use minijs_object::definition::{method, to_string_tag};
use minijs_object::{Args, Definition, Intrinsic, JsResult, Native, Value, Vm};

use crate::class::{Record, array_of_texts};
use crate::data::Table;
use crate::locale::{Resolver, canonicalize_locale_list, supported_locales_of};
use crate::number_format::{CompactDisplay, DigitOptions, Limits, Notation, Number, Rounder, range_of_numbers};
use crate::options::Options;

choices! {
    enum Type { Cardinal = "cardinal", Ordinal = "ordinal" }
}

struct Selector {
    locale: Locale,
    kind: Type,
    notation: Notation,
    compact_display: CompactDisplay,
    digits: DigitOptions,
    rounder: Rounder,
    rules: PluralRulesWithRanges<Rules>,
}

struct PluralRules(Rc<Selector>);

minijs_object::payload!(PluralRules, "Intl.PluralRules", {});

pub(crate) static DEFINITION: Definition = Definition::class(
    Intrinsic::IntlPluralRules,
    Intrinsic::IntlPluralRulesPrototype,
    &Native::constructor("Intl.PluralRules", 0, construct),
)
.statics(&[method("Intl.PluralRules.supportedLocalesOf", 1, supported_locales_of)])
.members(&[
    method("Intl.PluralRules.prototype.resolvedOptions", 0, resolved_options),
    method("Intl.PluralRules.prototype.select", 1, select),
    method("Intl.PluralRules.prototype.selectRange", 2, select_range),
    to_string_tag("Intl.PluralRules"),
]);

fn construct(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let prototype = args.prototype_for_new(vm, Intrinsic::IntlPluralRulesPrototype)?;
    let requested = canonicalize_locale_list(vm, args.get(0))?;
    let options = Options::coerce(vm, args.get(1))?;
    options.locale_matcher(vm)?;
    let locale = Resolver::new(vm, &requested).locale;
    let kind = options.choice(vm, "type")?.unwrap_or(Type::Cardinal);
    let notation = options.choice(vm, "notation")?.unwrap_or(Notation::Standard);
    let compact_display = options.choice(vm, "compactDisplay")?.unwrap_or(CompactDisplay::Short);
    let digits = DigitOptions::read(vm, options, Limits { least: 0, most: 3 }, notation)?;
    let rounder = Rounder::new(digits, notation, compact_display, &Table::load("numbers", &locale.id));
    let rules = match kind {
        Type::Cardinal => PluralRulesWithRanges::try_new_cardinal((&locale).into()),
        Type::Ordinal => PluralRulesWithRanges::try_new_ordinal((&locale).into()),
    };
    let rules = rules.expect("the root locale has rules");
    let selector = Selector { locale, kind, notation, compact_display, digits, rounder, rules };
    Ok(vm.new_payload(prototype, PluralRules(Rc::new(selector))).to_value())
}

fn receiver(vm: &mut Vm, args: Args) -> JsResult<Rc<Selector>> {
    Ok(Rc::clone(&args.this_payload::<PluralRules>(vm)?.0))
}

fn name_of(category: PluralCategory) -> &'static str {
    match category {
        PluralCategory::Zero => "zero",
        PluralCategory::One => "one",
        PluralCategory::Two => "two",
        PluralCategory::Few => "few",
        PluralCategory::Many => "many",
        PluralCategory::Other => "other",
    }
}

fn resolved_options(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let selector = receiver(vm, args)?;
    let categories = array_of_texts(vm, selector.rules.rules().categories().map(name_of))?;
    let mut options = Record::new(vm);
    options.text("locale", &selector.locale.to_string())?;
    options.choice("type", selector.kind)?;
    options.choice("notation", selector.notation)?;
    if selector.notation == Notation::Compact {
        options.choice("compactDisplay", selector.compact_display)?;
    }
    selector.digits.report_limits(&mut options)?;
    options.value("pluralCategories", categories)?;
    selector.digits.report_rounding(&mut options)?;
    Ok(options.finish())
}

impl Selector {
    /// ResolvePlural: the category, and the operands of a finite number as it is shown.
    fn resolve(&self, number: Number) -> (PluralCategory, Option<icu_plurals::PluralOperands>) {
        let Number::Finite(value) = number else { return (PluralCategory::Other, None) };
        let rounded = self.rounder.round(value);
        let operands = rounded.plural_operands(rounded.exponent);
        (self.rules.rules().category_for(operands), Some(operands))
    }
}

fn select(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let selector = receiver(vm, args)?;
    let (category, _) = selector.resolve(Number::from_value(vm, args.get(0))?);
    Ok(vm.intern(name_of(category)).into())
}

fn select_range(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let selector = receiver(vm, args)?;
    let [start, end] = range_of_numbers(vm, args)?.map(|number| selector.resolve(number));
    let category = if start == end { start.0 } else { selector.rules.resolve_range(start.0, end.0) };
    Ok(vm.intern(name_of(category)).into())
}
