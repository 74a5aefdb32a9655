//! `Intl.Locale`, and the handling of locales that all services share.

mod info;
mod negotiate;
mod tag;

use std::rc::Rc;

use icu_locale::extensions::unicode::{self, Key, key};
use icu_locale::subtags::{Variant, Variants, language};
use icu_locale::{LanguageIdentifier, Locale, LocaleExpander};
use minijs_object::definition::{getter, method, to_string_tag};
use minijs_object::{Args, Definition, Intrinsic, JsResult, Native, Value, Vm};

pub(crate) use self::info::{preferred_calendars, preferred_hour_cycle};
pub(crate) use self::negotiate::{Resolver, default_locale, resolve_plainly, supported_locales_of};
pub(crate) use self::tag::{Tag, canonical_value, canonicalize, canonicalize_locale_list, is_language_tag};
use crate::collator::CaseFirst;
use crate::date_time_format::HourCycle;
use crate::options::{Choice, Options, excerpt, unicode_type};

struct LocaleObject(Rc<Tag>);

minijs_object::payload!(LocaleObject, "Intl.Locale", {});

/// The values of the key `fw`, from day 0 to day 7.
const WEEKDAYS: [&str; 8] = ["sun", "mon", "tue", "wed", "thu", "fri", "sat", "sun"];

pub(crate) static DEFINITION: Definition = Definition::class(
    Intrinsic::IntlLocale,
    Intrinsic::IntlLocalePrototype,
    &Native::constructor("Intl.Locale", 1, construct),
)
.members(&[
    getter("Intl.Locale.prototype.baseName", |vm, args| text(vm, args, |locale| Some(locale.id.to_string()))),
    getter("Intl.Locale.prototype.calendar", |vm, args| text(vm, args, |locale| keyword(locale, key!("ca")))),
    getter("Intl.Locale.prototype.caseFirst", |vm, args| text(vm, args, |locale| keyword(locale, key!("kf")))),
    getter("Intl.Locale.prototype.collation", |vm, args| text(vm, args, |locale| keyword(locale, key!("co")))),
    getter("Intl.Locale.prototype.firstDayOfWeek", |vm, args| text(vm, args, |locale| keyword(locale, key!("fw")))),
    getter("Intl.Locale.prototype.hourCycle", |vm, args| text(vm, args, |locale| keyword(locale, key!("hc")))),
    getter("Intl.Locale.prototype.language", |vm, args| text(vm, args, |locale| Some(locale.id.language.to_string()))),
    method("Intl.Locale.prototype.maximize", 0, |vm, args| expand(vm, args, LocaleExpander::maximize)),
    method("Intl.Locale.prototype.minimize", 0, |vm, args| expand(vm, args, LocaleExpander::minimize)),
    getter("Intl.Locale.prototype.numberingSystem", |vm, args| text(vm, args, |locale| keyword(locale, key!("nu")))),
    getter("Intl.Locale.prototype.numeric", |vm, args| {
        Ok(keyword(&receiver(vm, args)?.locale, key!("kn")).is_some_and(|value| value.is_empty()).into())
    }),
    getter("Intl.Locale.prototype.region", |vm, args| text(vm, args, |locale| Some(locale.id.region?.to_string()))),
    getter("Intl.Locale.prototype.script", |vm, args| text(vm, args, |locale| Some(locale.id.script?.to_string()))),
    method("Intl.Locale.prototype.toString", 0, |vm, args| text(vm, args, |locale| Some(locale.to_string()))),
    getter("Intl.Locale.prototype.variants", |vm, args| {
        text(vm, args, |locale| Some(locale.id.variants.to_string()).filter(|variants| !variants.is_empty()))
    }),
    method("Intl.Locale.prototype.getCalendars", 0, info::calendars),
    method("Intl.Locale.prototype.getCollations", 0, info::collations),
    method("Intl.Locale.prototype.getHourCycles", 0, info::hour_cycles),
    method("Intl.Locale.prototype.getNumberingSystems", 0, info::numbering_systems),
    method("Intl.Locale.prototype.getTextInfo", 0, info::text_info),
    method("Intl.Locale.prototype.getTimeZones", 0, info::time_zones),
    method("Intl.Locale.prototype.getWeekInfo", 0, info::week_info),
    to_string_tag("Intl.Locale"),
]);

fn construct(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let prototype = args.prototype_for_new(vm, Intrinsic::IntlLocalePrototype)?;
    let tag = args.get(0);
    let text = match tag.payload::<LocaleObject>() {
        Some(object) => object.0.locale.to_string(),
        None if tag.is_string() || tag.is_object() => tag.to_rust_string(vm)?,
        None => return Err(vm.type_error("The first argument of Intl.Locale must be a string or an object")),
    };
    let options = Options::coerce(vm, args.get(1))?;
    let mut locale = tag::parse(vm, &text)?;
    canonicalize(&mut locale);
    update_language_id(vm, &mut locale.id, options)?;
    update_keywords(vm, &mut locale, options)?;
    Ok(vm.new_payload(prototype, LocaleObject(Rc::new(Tag::new(locale)))).to_value())
}

/// An option that replaces part of a tag.
fn subtag<T>(vm: &mut Vm, options: Options, name: &str, parse: fn(&str) -> Option<T>) -> JsResult<Option<T>> {
    let Some(text) = options.string(vm, name)? else { return Ok(None) };
    parse(&text).map(Some).ok_or_else(|| vm.range_error(format!("Invalid {name}: {}", excerpt(&text))))
}

fn update_language_id(vm: &mut Vm, id: &mut LanguageIdentifier, options: Options) -> JsResult<()> {
    id.language = subtag(vm, options, "language", |text| text.parse().ok())?.unwrap_or(id.language);
    id.script = subtag(vm, options, "script", |text| text.parse().ok())?.or(id.script);
    id.region = subtag(vm, options, "region", |text| text.parse().ok())?.or(id.region);
    if let Some(variants) = subtag(vm, options, "variants", parse_variants)? {
        id.variants = variants;
    }
    Ok(())
}

fn parse_variants(text: &str) -> Option<Variants> {
    let mut variants = text.split('-').map(|part| part.parse().ok()).collect::<Option<Vec<Variant>>>()?;
    variants.sort_unstable();
    let has_duplicate = variants.windows(2).any(|pair| pair[0] == pair[1]);
    if has_duplicate { None } else { Some(Variants::from_vec_unchecked(variants)) }
}

fn update_keywords(vm: &mut Vm, locale: &mut Locale, options: Options) -> JsResult<()> {
    let mut set = |key, value: Option<&str>| {
        if let Some(value) = value.and_then(|text| unicode::Value::try_from_str(text).ok()) {
            locale.extensions.unicode.keywords.set(key, value);
        }
    };
    set(key!("ca"), options.unicode_type(vm, "calendar")?.as_deref());
    set(key!("co"), options.unicode_type(vm, "collation")?.as_deref());
    if let Some(day) = options.string(vm, "firstDayOfWeek")? {
        let name = match *day.as_bytes() {
            [digit @ b'0'..=b'7'] => WEEKDAYS[usize::from(digit - b'0')],
            _ => &day,
        };
        set(key!("fw"), Some(&unicode_type(vm, name, "firstDayOfWeek")?));
    }
    set(key!("hc"), options.choice(vm, "hourCycle")?.map(HourCycle::text));
    set(key!("kf"), options.choice(vm, "caseFirst")?.map(CaseFirst::text));
    set(key!("kn"), options.boolean(vm, "numeric")?.map(|is_on| if is_on { "true" } else { "false" }));
    set(key!("nu"), options.unicode_type(vm, "numberingSystem")?.as_deref());
    Ok(())
}

fn receiver(vm: &mut Vm, args: Args) -> JsResult<Rc<Tag>> {
    Ok(Rc::clone(&args.this_payload::<LocaleObject>(vm)?.0))
}

fn keyword(locale: &Locale, key: Key) -> Option<String> {
    locale.extensions.unicode.keywords.get(&key).map(ToString::to_string)
}

fn text(vm: &mut Vm, args: Args, read: fn(&Locale) -> Option<String>) -> JsResult<Value> {
    let Some(text) = read(&receiver(vm, args)?.locale) else { return Ok(Value::UNDEFINED) };
    vm.try_string(&text).map(Value::from)
}

fn expand<T>(vm: &mut Vm, args: Args, change: fn(&LocaleExpander, &mut LanguageIdentifier) -> T) -> JsResult<Value> {
    let mut locale = receiver(vm, args)?.locale.clone();
    // ICU4X takes no guess at a locale of which nothing is known. CLDR does.
    if locale.id.language.is_unknown() && locale.id.script.is_none() && locale.id.region.is_none() {
        locale.id.language = language!("en");
    }
    change(&LocaleExpander::new_extended(), &mut locale.id);
    let prototype = vm.intrinsic(Intrinsic::IntlLocalePrototype);
    Ok(vm.new_payload(prototype, LocaleObject(Rc::new(Tag::new(locale)))).to_value())
}
