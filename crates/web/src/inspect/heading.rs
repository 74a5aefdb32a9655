//! What comes before an object's entries: its class, or the text of a function, an error, a date and the like.

use super::Inspector;
use super::layout::Listing;
use super::primitive::{Style, plain};
use crate::support::{call_original, class_of, collection_items};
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
    fn prefix(&self, class: &str, size: Option<usize>) -> String {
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

    pub(super) fn label(&mut self, object: Gc<Object>) -> JsResult<Label> {
        let mut constructor = object.prototype().map(|_| "Object".to_owned());
        for holder in object.prototype_chain().skip(1).filter(|holder| holder.kind() != Kind::Proxy) {
            let function =
                holder.get_own_property(self.vm, self.vm.names.constructor)?.and_then(|own| own.value.as_callable());
            if let Some(name) = function.and_then(|function| self.function_name(function)) {
                constructor = Some(name);
                break;
            }
        }
        let key = self.vm.symbols.to_string_tag;
        let is_listed = object.kind() == Kind::Ordinary && object.has_enumerable_own(self.vm, key)?;
        let tag = match object.downcast::<TypedArray>() {
            Some(array) => Some(array.element_type().array_name().to_owned()),
            None if object.kind() == Kind::Namespace => None,
            None => object.peek(self.vm, key).and_then(Value::as_string).map(|tag| tag.to_rust_string()),
        };
        let is_new = |tag: &String| !is_listed && !constructor.as_deref().unwrap_or_default().contains(tag.as_str());
        Ok(Label { tag: tag.filter(is_new), constructor })
    }

    /// The enumerable own keys, without the indices of something that is shown as a list.
    pub(super) fn listed_keys(&mut self, object: Gc<Object>) -> JsResult<KeyList> {
        let is_list = self.list_length(object).is_some() || object.kind() == Kind::StringWrapper;
        let all = if is_list { self.vm.root(object.named_keys().collect()) } else { object.own_keys(self.vm)? };
        let mut keys = self.vm.new_list();
        for &key in all.iter() {
            if object.kind() == Kind::Namespace && !key.is_symbol() || object.has_enumerable_own(self.vm, key)? {
                keys.push(key);
            }
            self.vm.poll_interrupts()?;
        }
        Ok(keys)
    }

    pub(super) fn heading(&mut self, object: Gc<Object>, label: &Label, keys: &mut KeyList) -> JsResult<Listing> {
        let with_base = |base| Listing { base, open: "{".into(), ..Listing::default() };
        let open = match (object.kind(), class_of(object)) {
            (Kind::Array | Kind::TypedArray, _) => label.unusual_prefix("Array", self.list_length(object)) + "[",
            (Kind::Arguments | Kind::MappedArguments, _) => "[Arguments] {".to_owned(),
            (Kind::Namespace, _) => label.prefix("Module", None) + "{",
            (Kind::Error, _) => return self.error_text(object, label, keys).map(with_base),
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
            format!("[{kind}{note}{}]", name.map_or(" (anonymous)".to_owned(), |name| format!(": {name}")))
        };
        self.paint(&text, Style::Special)
    }

    /// An error's stack. It also drops the keys that the stack shows, and adds hidden ones that tell the cause.
    fn error_text(&mut self, error: Gc<Object>, label: &Label, keys: &mut KeyList) -> JsResult<String> {
        let (name_key, message_key, stack_key) = (self.vm.names.name, self.vm.names.message, self.vm.names.stack);
        let stack = error.get(self.vm, stack_key);
        let mut text = match self.vm.catch(stack)?.ok().and_then(Value::as_string).filter(|stack| !stack.is_empty()) {
            Some(stack) => stack.to_rust_string(),
            None => {
                call_original(self.vm, Intrinsic::ErrorPrototype, "toString", error, &[])?.to_rust_string(self.vm)?
            }
        };
        let mut string_at = |key| error.peek(self.vm, key).and_then(Value::as_string).map(|text| text.to_rust_string());
        let is_shown =
            [name_key, message_key].map(|key| (key, string_at(key).is_some_and(|part| text.contains(&part))));
        let name = string_at(name_key);
        keys.edit(&self.vm.heap).retain(|&key| key != stack_key && !is_shown.contains(&(key, true)));
        // A subclass that sets no `name` is still shown as what it is.
        if let (Some(name), Some(class)) = (name, &label.constructor)
            && class.ends_with("Error")
            && text.starts_with(&name)
            && !name.contains(class.as_str())
        {
            text.replace_range(
                ..name.len(),
                &if class.contains(&name) { class.clone() } else { format!("{class} [{name}]") },
            );
        }
        for key in ["cause", "errors", "error", "suppressed"].map(|name| self.vm.key(name)) {
            if !keys.contains(&key) && error.has_own_property(self.vm, key)? {
                keys.push(key);
            }
        }
        let is_bare = text.contains("\n    at ") || (self.open.is_empty() && !self.options.brackets_error);
        Ok(self.indented(&if is_bare { text } else { format!("[{text}]") }))
    }
}
