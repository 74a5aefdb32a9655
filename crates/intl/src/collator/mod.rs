//! `Intl.Collator` and `String.prototype.localeCompare`.

mod comparer;
mod latin;
mod tailored;

use std::rc::Rc;

use icu_locale::Locale;
use icu_locale::extensions::unicode::key;
use minijs_object::definition::{getter, method, to_string_tag};
use minijs_object::{Args, Definition, Field, Gc, Intrinsic, JsResult, Native, Object, Value, Vm};

pub(crate) use self::comparer::{COLLATIONS, Comparer, has_collation};
use crate::cache::State;
use crate::class::{Record, bound_function, bound_instance, legacy_prototype};
use crate::locale::{Resolver, canonicalize_locale_list, supported_locales_of};
use crate::options::{Choice, Options};

choices! {
    enum Usage { Sort = "sort", Search = "search" }
    enum Sensitivity { Base = "base", Accent = "accent", Case = "case", Variant = "variant" }
    pub(crate) enum CaseFirst { Upper = "upper", Lower = "lower", False = "false" }
}

/// What is `None` is left to the locale.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Settings {
    locale: Locale,
    usage: Usage,
    collation: Option<String>,
    is_numeric: bool,
    case_first: Option<CaseFirst>,
    sensitivity: Sensitivity,
    ignores_punctuation: Option<bool>,
}

struct Collator {
    comparer: Rc<Comparer>,
    bound_compare: Field<Option<Gc<Object>>>,
}

minijs_object::payload!(Collator, "Intl.Collator", { bound_compare });

pub(crate) static DEFINITION: Definition = Definition::class(
    Intrinsic::IntlCollator,
    Intrinsic::IntlCollatorPrototype,
    &Native::constructor("Intl.Collator", 0, construct),
)
.statics(&[method("Intl.Collator.supportedLocalesOf", 1, supported_locales_of)])
.members(&[
    method("Intl.Collator.prototype.resolvedOptions", 0, resolved_options),
    getter("Intl.Collator.prototype.compare", |vm, args| {
        let collator = args.this_payload::<Collator>(vm)?;
        Ok(bound_function(vm, collator, &collator.bound_compare, &COMPARE))
    }),
    to_string_tag("Intl.Collator"),
]);

static COMPARE: Native = Native::function("", 2, |vm, args| {
    let left = args.get(0).to_flat_string(vm)?;
    let right = args.get(1).to_flat_string(vm)?;
    let order = bound_instance::<Collator>(args).comparer.compare(vm, left.chars(), right.chars())?;
    Ok(Value::int32(order as i32))
});

fn construct(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let prototype = legacy_prototype(vm, args, Intrinsic::IntlCollatorPrototype)?;
    let comparer = initialize(vm, args.get(0), args.get(1))?;
    Ok(vm.new_payload(prototype, Collator { comparer, bound_compare: Field::default() }).to_value())
}

fn initialize(vm: &mut Vm, locales: Value, options: Value) -> JsResult<Rc<Comparer>> {
    let requested = canonicalize_locale_list(vm, locales)?;
    let options = Options::coerce(vm, options)?;
    let usage = options.choice(vm, "usage")?.unwrap_or(Usage::Sort);
    options.locale_matcher(vm)?;
    let collation = options.unicode_type(vm, "collation")?;
    let numeric = options.boolean(vm, "numeric")?.map(|is_on| if is_on { "true" } else { "false" });
    let case_first = options.choice(vm, "caseFirst")?.map(CaseFirst::text);

    let mut resolver = Resolver::new(vm, &requested);
    let id = resolver.locale.id.clone();
    let collation =
        resolver.key(key!("co"), collation.as_deref(), |name| usage == Usage::Sort && has_collation(&id, name));
    let case_first = resolver.key(key!("kf"), case_first, |name| CaseFirst::parse(name).is_some());
    let numeric = resolver.key(key!("kn"), numeric, |name| matches!(name, "true" | "false"));
    let settings = Settings {
        locale: resolver.locale,
        usage,
        collation,
        is_numeric: numeric.as_deref() == Some("true"),
        case_first: case_first.as_deref().and_then(CaseFirst::parse),
        sensitivity: options.choice(vm, "sensitivity")?.unwrap_or(Sensitivity::Variant),
        ignores_punctuation: options.boolean(vm, "ignorePunctuation")?,
    };
    Ok(State::of(vm).collators.get_or_make(settings, Comparer::new))
}

fn resolved_options(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let comparer = Rc::clone(&args.this_payload::<Collator>(vm)?.comparer);
    let settings = &comparer.settings;
    let mut options = Record::new(vm);
    options.text("locale", &settings.locale.to_string())?;
    options.choice("usage", settings.usage)?;
    options.choice("sensitivity", settings.sensitivity)?;
    options.value("ignorePunctuation", comparer.ignores_punctuation())?;
    options.text("collation", settings.collation.as_deref().unwrap_or("default"))?;
    options.value("numeric", settings.is_numeric)?;
    options.choice("caseFirst", comparer.case_first())?;
    Ok(options.finish())
}

/// `String.prototype.localeCompare`.
pub fn locale_compare(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let left = args.this().require_coercible(vm, "String.prototype.localeCompare")?.to_flat_string(vm)?;
    let right = args.get(0).to_flat_string(vm)?;
    let comparer = State::of(vm).locale_compare.get(vm, args.get(1), args.get(2), initialize)?;
    Ok(Value::int32(comparer.compare(vm, left.chars(), right.chars())? as i32))
}

/// [`locale_compare`] with one argument, as a shortcut for optimized code.
pub extern "C" fn locale_compare_query(vm: &mut Vm, left: Value, right: Value, locales: Value) -> Value {
    if !locales.is_undefined() {
        return Value::HOLE;
    }
    let is_short = |string: &Gc<minijs_object::JsString>| string.len() <= comparer::MAX_AT_ONCE;
    let (Some(left), Some(right)) = (left.as_string().filter(is_short), right.as_string().filter(is_short)) else {
        return Value::HOLE;
    };
    let state = State::of(vm);
    let Some(comparer) = state.locale_compare.default_formatter() else { return Value::HOLE };
    let left = left.flat(vm);
    let right = right.flat(vm);
    Value::int32(comparer.compare_at_once(left.chars(), right.chars()) as i32)
}
