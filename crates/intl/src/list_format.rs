//! `Intl.ListFormat`.

use std::fmt;
use std::rc::Rc;

use icu_list::ListFormatter;
use icu_list::options::{ListFormatterOptions, ListLength};
use icu_locale::Locale;
use minijs_object::definition::{method, to_string_tag};
use minijs_object::{Args, Definition, Gc, Intrinsic, JsResult, JsString, Native, Rooted, StringBuilder, Value, Vm};
use writeable::{Part, PartsWrite, Writeable};

use crate::class::Record;
use crate::locale::{resolve_plainly, supported_locales_of};
use crate::options::Width;

choices! {
    pub(crate) enum Type { Conjunction = "conjunction", Disjunction = "disjunction", Unit = "unit" }
}

/// Says what goes between the elements of lists.
pub(crate) struct Joiner(ListFormatter);

impl Joiner {
    /// Spanish and Hebrew choose a word by how the next element starts. This much of it is enough.
    const START_LENGTH: usize = 64;

    pub(crate) fn new(locale: &Locale, kind: Type, style: Width) -> Self {
        let options = ListFormatterOptions::default().with_length(match style {
            Width::Long => ListLength::Wide,
            Width::Short => ListLength::Short,
            Width::Narrow => ListLength::Narrow,
        });
        let formatter = match kind {
            Type::Conjunction => ListFormatter::try_new_and(locale.into(), options),
            Type::Disjunction => ListFormatter::try_new_or(locale.into(), options),
            Type::Unit => ListFormatter::try_new_unit(locale.into(), options),
        };
        Self(formatter.expect("the root locale has patterns"))
    }

    /// The text before each element, and last the text after them all.
    pub(crate) fn separators<'a>(&self, elements: impl Iterator<Item = &'a str> + Clone + 'a) -> Vec<String> {
        let mut sink = Separators { list: vec![String::new()], is_in_element: false };
        self.0.format(elements).write_to_parts(&mut sink).expect("the sink does not fail");
        sink.list
    }
}

struct Separators {
    list: Vec<String>,
    is_in_element: bool,
}

impl fmt::Write for Separators {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        if let Some(last) = self.list.last_mut().filter(|_| !self.is_in_element) {
            last.push_str(text);
        }
        Ok(())
    }
}

impl PartsWrite for Separators {
    type SubPartsWrite = Self;

    fn with_part(&mut self, part: Part, mut write: impl FnMut(&mut Self) -> fmt::Result) -> fmt::Result {
        self.is_in_element = part == icu_list::parts::ELEMENT;
        write(self)?;
        if std::mem::take(&mut self.is_in_element) {
            self.list.push(String::new());
        }
        Ok(())
    }
}

struct Formatter {
    locale: Locale,
    kind: Type,
    style: Width,
    joiner: Joiner,
}

struct ListFormat(Rc<Formatter>);

minijs_object::payload!(ListFormat, "Intl.ListFormat", {});

pub(crate) static DEFINITION: Definition = Definition::class(
    Intrinsic::IntlListFormat,
    Intrinsic::IntlListFormatPrototype,
    &Native::constructor("Intl.ListFormat", 0, construct),
)
.statics(&[method("Intl.ListFormat.supportedLocalesOf", 1, supported_locales_of)])
.members(&[
    method("Intl.ListFormat.prototype.resolvedOptions", 0, resolved_options),
    method("Intl.ListFormat.prototype.format", 1, format),
    method("Intl.ListFormat.prototype.formatToParts", 1, format_to_parts),
    to_string_tag("Intl.ListFormat"),
]);

fn construct(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let prototype = args.prototype_for_new(vm, Intrinsic::IntlListFormatPrototype)?;
    let (locale, options) = resolve_plainly(vm, args)?;
    let kind = options.choice(vm, "type")?.unwrap_or(Type::Conjunction);
    let style = options.choice(vm, "style")?.unwrap_or(Width::Long);
    let formatter = Formatter { joiner: Joiner::new(&locale, kind, style), locale, kind, style };
    Ok(vm.new_payload(prototype, ListFormat(Rc::new(formatter))).to_value())
}

fn receiver(vm: &mut Vm, args: Args) -> JsResult<Rc<Formatter>> {
    Ok(Rc::clone(&args.this_payload::<ListFormat>(vm)?.0))
}

fn resolved_options(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let formatter = receiver(vm, args)?;
    let mut options = Record::new(vm);
    options.text("locale", &formatter.locale.to_string())?;
    options.choice("type", formatter.kind)?;
    options.choice("style", formatter.style)?;
    Ok(options.finish())
}

type Strings = Rooted<Vec<Gc<JsString>>>;

/// The elements of the argument, and their [`Joiner::separators`]. The elements stay as they are, lone surrogates too.
fn deconstruct(vm: &mut Vm, args: Args) -> JsResult<(Strings, Vec<String>)> {
    let formatter = receiver(vm, args)?;
    let mut elements = vm.new_list();
    let mut starts = Vec::new();
    if let Some(iterable) = args.get(0).defined() {
        iterable.iterate(vm, |vm, value| {
            let Some(string) = value.as_string() else {
                return Err(vm.type_error(format!("A list must be of strings, not {}", value.describe_with_type())));
            };
            let flat = string.try_flat(vm)?;
            starts.push(flat.chars().slice(..string.len().min(Joiner::START_LENGTH)).to_rust_string());
            elements.push(string);
            // An endless iterable must run into the heap's limit.
            vm.check_allocation(starts.len() * 2 * (size_of::<String>() + Joiner::START_LENGTH / 2))
        })?;
    }
    Ok((elements, formatter.joiner.separators(starts.iter().map(String::as_str))))
}

fn format(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (elements, separators) = deconstruct(vm, args)?;
    let mut text = StringBuilder::new();
    for (index, separator) in separators.iter().enumerate() {
        text.push_str(separator);
        if let Some(&element) = elements.get(index) {
            text.append_string(vm, element)?;
        }
    }
    text.finish(vm).map(Value::from)
}

fn format_to_parts(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (elements, separators) = deconstruct(vm, args)?;
    let mut parts = vm.new_list();
    for (index, separator) in separators.iter().enumerate() {
        let literal = if separator.is_empty() { None } else { Some(vm.string(separator)) };
        for (kind, value) in [("literal", literal), ("element", elements.get(index).copied())] {
            let Some(value) = value else { continue };
            let mut part = Record::new(vm);
            part.text("type", kind)?;
            part.value("value", value)?;
            parts.push(part.finish());
        }
        vm.poll_interrupts()?;
    }
    vm.try_array_from(&parts).map(Value::from)
}
