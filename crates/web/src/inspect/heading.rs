//! What comes before an object's entries: its class, or the text of a function, an error, a date and the like.

use super::layout::Listing;
use super::primitive::{Style, plain};
use super::{InspectOptions, Inspector, inspect};
use crate::support::{call_original, class_of, collection_items, preview_iterator};
use minijs_object::{Closure, Gc, Intrinsic, JsResult, KeyList, Kind, Object, TypedArray, Value};

/// What an object is called.
pub(super) struct Label {
    /// `None` if it has no prototype.
    constructor: Option<String>,
    /// Its `Symbol.toStringTag`, where that says something more.
    tag: Option<String>,
}

impl Label {
    /// Such as `Map(2) `. `class` is shown in place of a missing constructor.
    pub fn prefix(&self, class: &str, size: Option<usize>) -> String {
        let size = size.map(|size| format!("({size})")).unwrap_or_default();
        let tag = self.tag.as_ref().filter(|&tag| tag != class || self.constructor.is_some());
        let tag = tag.map(|tag| format!("[{tag}] ")).unwrap_or_default();
        match &self.constructor {
            Some(constructor) => format!("{constructor}{size} {tag}"),
            None => format!("[{class}{size}: null prototype] {tag}"),
        }
    }

    fn is_just(&self, class: &str) -> bool {
        self.constructor.as_deref() == Some(class) && self.tag.is_none()
    }

    /// The prefix, unless it would only repeat what the object's form says.
    fn unusual_prefix(&self, class: &str, size: Option<usize>) -> String {
        if self.is_just(class) { String::new() } else { self.prefix(class, size) }
    }

    /// What stands for an object that lies too deep.
    pub fn collapsed(&self, object: Gc<Object>) -> String {
        let prefix = self.prefix(if object.is_array() { "Array" } else { "Object" }, None);
        if self.constructor.is_some() { format!("[{}]", prefix.trim_end()) } else { prefix.trim_end().to_owned() }
    }
}

impl Inspector<'_> {
    /// The `name` of a function, if that is a string that can be read without running anything.
    fn function_name(&mut self, function: Gc<Object>) -> Option<String> {
        let name = function.peek(self.vm, self.vm.names.name)?.as_string()?;
        Some(name.to_rust_string()).filter(|name| !name.is_empty())
    }

    /// The name of the nearest `constructor` of which `object` is an instance. `None` if it has no prototype.
    fn class_name(&mut self, object: Gc<Object>) -> JsResult<Option<String>> {
        let Some(prototype) = object.prototype() else { return Ok(None) };
        for holder in object.prototype_chain().filter(|holder| holder.kind() != Kind::Proxy) {
            let own = holder.get_own_property(self.vm, self.vm.names.constructor)?;
            let Some(class) = own.and_then(|own| own.value.as_callable()) else { continue };
            let wanted = class.peek(self.vm, self.vm.names.prototype).and_then(Value::as_object);
            if prototype.prototype_chain().any(|link| Some(link) == wanted)
                && let Some(name) = self.function_name(class)
            {
                return Ok(Some(name));
            }
        }
        if prototype.kind() == Kind::Proxy {
            return Ok(Some("Object".to_owned()));
        }
        let options = InspectOptions { depth: -1.0, custom: false, ..self.options };
        Ok(Some(format!("Object <{}>", inspect(self.vm, prototype.into(), &options)?)))
    }

    pub(super) fn label(&mut self, object: Gc<Object>) -> JsResult<Label> {
        let constructor = self.class_name(object)?;
        let key = self.vm.symbols.to_string_tag;
        let is_listed = object.kind() == Kind::Ordinary && object.has_enumerable_own(self.vm, key)?;
        let tag = match object.downcast::<TypedArray>() {
            Some(array) => Some(array.element_type().array_name().to_owned()),
            None if object.kind() == Kind::Namespace || is_listed => None,
            None => self.tag(object)?,
        };
        let is_new = |tag: &String| !tag.is_empty() && constructor.as_ref() != Some(tag);
        Ok(Label { tag: tag.filter(is_new), constructor })
    }

    /// Classes usually give their tag by a getter, so that is called. A proxy on the chain is not asked.
    fn tag(&mut self, object: Gc<Object>) -> JsResult<Option<String>> {
        let key = self.vm.symbols.to_string_tag;
        let mut chain =
            object.prototype_chain().take_while(|link| !matches!(link.kind(), Kind::Proxy | Kind::Namespace));
        let Some(property) = chain.find_map(|link| link.ordinary_get_own_property(self.vm, key)) else {
            return Ok(None);
        };
        let tag = property.read(self.vm, object.into());
        Ok(self.vm.catch(tag)?.ok().and_then(Value::as_string).map(|tag| tag.to_rust_string()))
    }

    pub(super) fn heading(&mut self, object: Gc<Object>, label: &Label, keys: &mut KeyList) -> JsResult<Listing> {
        let with_base = |base| Listing { base, open: "{".into(), ..Listing::default() };
        let open = match (object.kind(), class_of(object)) {
            (Kind::Array, _) => label.unusual_prefix("Array", self.list_length(object)) + "[",
            (Kind::TypedArray, _) => {
                label.prefix(label.tag.as_deref().unwrap_or_default(), self.list_length(object)) + "["
            }
            (Kind::Arguments | Kind::MappedArguments, _) => "[Arguments] {".to_owned(),
            (Kind::Namespace, _) => label.prefix("Module", None) + "{",
            _ if self.is_error(object) => return self.error_text(object, label, keys).map(with_base),
            (Kind::Wrapper | Kind::StringWrapper, _) => return self.wrapper_text(object, label).map(with_base),
            _ if object.is_callable() => return Ok(with_base(self.function_text(object, label))),
            (_, "Date") => {
                let time = call_original(self.vm, Intrinsic::DatePrototype, "toISOString", object, &[]);
                let text = self.vm.catch(time)?.map_or_else(|_| "Invalid Date".to_owned(), Value::describe);
                return Ok(with_base(self.paint(&(label.unusual_prefix("Date", None) + &text), Style::Date)));
            }
            (_, "RegExp") => {
                let text = call_original(self.vm, Intrinsic::RegExpPrototype, "toString", object, &[])?
                    .to_rust_string(self.vm)?;
                return Ok(with_base(self.paint(&(label.unusual_prefix("RegExp", None) + &text), Style::RegExp)));
            }
            (_, class @ ("Map" | "Set")) => label.prefix(class, Some(collection_items(self.vm, object, 0)?.1)) + "{",
            (_, "URLSearchParams Iterator") => "URLSearchParams Iterator {".to_owned(),
            (_, class @ ("Map Iterator" | "Set Iterator")) => {
                let gives_pairs = preview_iterator(self.vm, object, 0)?.is_some_and(|preview| preview.gives_pairs);
                format!("[{}] {{", if gives_pairs { class.replace("Iterator", "Entries") } else { class.to_owned() })
            }
            _ => label.unusual_prefix("Object", None) + "{",
        };
        Ok(Listing { open, ..Listing::default() })
    }

    fn wrapper_text(&mut self, object: Gc<Object>, label: &Label) -> JsResult<String> {
        let value = object.value().unwrapped();
        let class = match value.type_of(self.vm).to_rust_string() {
            name if name == "bigint" => "BigInt".to_owned(),
            name => name[..1].to_uppercase() + &name[1..],
        };
        let note = match label.constructor.as_deref().unwrap_or("null prototype") {
            constructor if constructor == class => String::new(),
            constructor => format!(" ({constructor})"),
        };
        let text = plain(self.vm, value)?;
        Ok(self.paint(&format!("[{class}{note}: {text}]"), Style::of(value)))
    }

    fn function_text(&mut self, function: Gc<Object>, label: &Label) -> String {
        let (name, closure) = (self.function_name(function), function.downcast::<Closure>());
        let info = closure.as_ref().map(|closure| closure.template.info());
        let text = if info.is_some_and(|info| info.is_class_constructor()) {
            let parent = function.prototype().and_then(|parent| self.function_name(parent));
            let parent = if label.constructor.is_none() { Some("[null prototype]".to_owned()) } else { parent };
            let heritage = parent.map(|parent| format!(" extends {parent}")).unwrap_or_default();
            format!("[class {}{heritage}]", name.as_deref().unwrap_or("(anonymous)"))
        } else {
            let kind = match info.map_or((false, false), |info| (info.is_async(), info.is_generator())) {
                (false, false) => "Function",
                (false, true) => "GeneratorFunction",
                (true, false) => "AsyncFunction",
                (true, true) => "AsyncGeneratorFunction",
            };
            let note = if label.constructor.is_none() { " (null prototype)" } else { "" };
            let name = name.map_or(" (anonymous)".to_owned(), |name| format!(": {name}"));
            match label.constructor.as_deref().filter(|&class| class != kind) {
                Some(class) => format!("[{kind}{name}] {class}"),
                None => format!("[{kind}{note}{name}]"),
            }
        };
        self.paint(&text, Style::Special)
    }
}
