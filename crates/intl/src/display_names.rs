//! `Intl.DisplayNames`.

use std::rc::Rc;

use icu_locale::subtags::{Region, Script};
use icu_locale::{LanguageIdentifier, Locale};
use minijs_object::definition::{method, to_string_tag};
use minijs_object::{Args, Definition, Intrinsic, JsResult, Native, Value, Vm};

use crate::class::Record;
use crate::data::Table;
use crate::locale::{canonical_value, canonicalize, is_language_tag, resolve_plainly, supported_locales_of};
use crate::number_format::is_currency_code;
use crate::options::{Choice, Width, excerpt, unicode_type};
use crate::parts::substitute;

choices! {
    enum Type {
        Language = "language", Region = "region", Script = "script", Currency = "currency", Calendar = "calendar",
        DateTimeField = "dateTimeField",
    }
    enum Fallback { Code = "code", None = "none" }
    enum LanguageDisplay { Dialect = "dialect", Standard = "standard" }
}

#[rustfmt::skip]
const FIELDS: [&str; 12] = [
    "era", "year", "quarter", "month", "weekOfYear", "weekday", "day", "dayPeriod", "hour", "minute", "second",
    "timeZoneName",
];

struct Namer {
    locale: Locale,
    style: Width,
    kind: Type,
    fallback: Fallback,
    language_display: LanguageDisplay,
    names: Table,
}

struct DisplayNames(Rc<Namer>);

minijs_object::payload!(DisplayNames, "Intl.DisplayNames", {});

pub(crate) static DEFINITION: Definition = Definition::class(
    Intrinsic::IntlDisplayNames,
    Intrinsic::IntlDisplayNamesPrototype,
    &Native::constructor("Intl.DisplayNames", 2, construct),
)
.statics(&[method("Intl.DisplayNames.supportedLocalesOf", 1, supported_locales_of)])
.members(&[
    method("Intl.DisplayNames.prototype.resolvedOptions", 0, resolved_options),
    method("Intl.DisplayNames.prototype.of", 1, of),
    to_string_tag("Intl.DisplayNames"),
]);

fn construct(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let prototype = args.prototype_for_new(vm, Intrinsic::IntlDisplayNamesPrototype)?;
    let (locale, options) = resolve_plainly(vm, args)?;
    let style = options.choice(vm, "style")?.unwrap_or(Width::Long);
    let kind = options.choice(vm, "type")?.ok_or_else(|| vm.type_error("Intl.DisplayNames needs the option type"))?;
    let fallback = options.choice(vm, "fallback")?.unwrap_or(Fallback::Code);
    let language_display = options.choice(vm, "languageDisplay")?.unwrap_or(LanguageDisplay::Dialect);
    let table = match kind {
        Type::Language | Type::Region | Type::Script => "names",
        Type::Currency => "currencies",
        Type::Calendar | Type::DateTimeField => "fields",
    };
    let namer = Namer { names: Table::load(table, &locale.id), locale, style, kind, fallback, language_display };
    Ok(vm.new_payload(prototype, DisplayNames(Rc::new(namer))).to_value())
}

fn receiver(vm: &mut Vm, args: Args) -> JsResult<Rc<Namer>> {
    Ok(Rc::clone(&args.this_payload::<DisplayNames>(vm)?.0))
}

fn resolved_options(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let namer = receiver(vm, args)?;
    let mut options = Record::new(vm);
    options.text("locale", &namer.locale.to_string())?;
    options.choice("style", namer.style)?;
    options.choice("type", namer.kind)?;
    options.choice("fallback", namer.fallback)?;
    if namer.kind == Type::Language {
        options.choice("languageDisplay", namer.language_display)?;
    }
    Ok(options.finish())
}

fn of(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let namer = receiver(vm, args)?;
    let text = args.get(0).to_rust_string(vm)?;
    let code = match namer.kind {
        Type::Language if is_language_tag(&text) => text.parse::<LanguageIdentifier>().ok().map(|id| {
            let mut locale = Locale::from(id);
            canonicalize(&mut locale);
            locale.to_string()
        }),
        Type::Region => text.parse::<Region>().ok().map(|region| region.to_string()),
        Type::Script => text.parse::<Script>().ok().map(|script| script.to_string()),
        Type::Currency if is_currency_code(&text) => Some(text.to_ascii_uppercase()),
        Type::Calendar => Some(unicode_type(vm, &text, "calendar")?),
        Type::DateTimeField if FIELDS.contains(&text.as_str()) => Some(text.clone()),
        _ => None,
    };
    let code = code.ok_or_else(|| vm.range_error(format!("Invalid {} code: {}", namer.kind.text(), excerpt(&text))))?;
    match namer.name_of(&code) {
        Some(name) => vm.try_string(&name).map(Value::from),
        None if namer.fallback == Fallback::Code => vm.try_string(&code).map(Value::from),
        None => Ok(Value::UNDEFINED),
    }
}

impl Namer {
    fn name_of(&self, code: &str) -> Option<String> {
        let name = match self.kind {
            Type::Language => return self.name_of_language(&code.parse().ok()?),
            Type::Region | Type::Script | Type::Currency => self.in_style(code),
            Type::Calendar => self.names.get(&format!("calendar/{}", canonical_value("ca", code))),
            Type::DateTimeField => self.names.get(&format!("{}-{code}", self.style.text())),
        };
        name.map(str::to_owned)
    }

    fn in_style(&self, code: &str) -> Option<&'static str> {
        let short = if self.style == Width::Long { None } else { self.names.get(&format!("{code}/s")) };
        short.or(self.names.get(code))
    }

    /// The name of the language or its dialect, with the other subtags' names after it in parentheses.
    fn name_of_language(&self, id: &LanguageIdentifier) -> Option<String> {
        let script = id.script.as_ref().map(Script::as_str);
        let region = id.region.as_ref().map(Region::as_str);
        let dialects = [[script, region], [script, None], [None, region], [None, None]];
        let skipped = if self.language_display == LanguageDisplay::Dialect { 0 } else { dialects.len() - 1 };
        let (name, named) = dialects.into_iter().skip(skipped).find_map(|subtags| {
            let code: Vec<&str> = [id.language.as_str()].into_iter().chain(subtags.into_iter().flatten()).collect();
            Some((self.in_style(&code.join("-"))?, subtags))
        })?;
        let unnamed = [script, region].into_iter().flatten().filter(|subtag| !named.contains(&Some(subtag)));
        let mut details: Option<String> = None;
        for subtag in unnamed.chain(id.variants.iter().map(|variant| variant.as_str())) {
            let code = if self.fallback == Fallback::Code { Some(subtag) } else { None };
            let detail = self.in_style(subtag).or(code)?.replace('(', "[").replace(')', "]");
            details = Some(match details {
                Some(earlier) => substitute(self.names.text("/separator"), &[&earlier, &detail]),
                None => detail,
            });
        }
        Some(details.map_or(name.to_owned(), |details| substitute(self.names.text("/pattern"), &[name, &details])))
    }
}
