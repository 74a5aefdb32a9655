//! Shows values as node's `util.inspect` does. It runs no getter and no proxy trap of the properties that it lists.

mod contents;
mod heading;
mod layout;
mod primitive;

pub(crate) use layout::visible_width;
pub(crate) use primitive::number_text;

use minijs_object::{Gc, JsResult, Object, Property, PropertyKey, Proxy, Rooted, Symbol, Value, Vm};
use primitive::Style;

/// How much to show, and how.
#[derive(Clone, Copy, Debug)]
pub struct InspectOptions {
    /// Objects nested deeper than this are only named.
    pub depth: usize,
    pub colors: bool,
    /// How many elements of an array or a collection are shown.
    pub max_items: usize,
    /// The width that lines are kept within, where they can be.
    pub line_width: usize,
    /// Whether the value itself goes in brackets if it is an error with no frames, as those inside it do.
    pub brackets_error: bool,
}

impl Default for InspectOptions {
    fn default() -> Self {
        InspectOptions { depth: 2, colors: false, max_items: 100, line_width: 80, brackets_error: true }
    }
}

/// Shows a value.
pub fn inspect(vm: &mut Vm, value: Value, options: &InspectOptions) -> JsResult<String> {
    let (open, cyclic) = (vm.new_list(), vm.new_list());
    Inspector { vm, options: *options, open, cyclic, indent: 0, last_depth: 0 }.value(value)
}

struct Inspector<'a> {
    vm: &'a mut Vm,
    options: InspectOptions,
    /// The objects whose contents are being shown, outermost first.
    open: Rooted<Vec<Gc<Object>>>,
    /// The objects that something inside them refers back to. Each is known by its place here.
    cyclic: Rooted<Vec<Gc<Object>>>,
    indent: usize,
    /// How deep the last object that was opened lay.
    last_depth: usize,
}

impl Inspector<'_> {
    fn value(&mut self, value: Value) -> JsResult<String> {
        self.vm.check_stack()?;
        let Some(object) = value.as_object() else { return self.primitive(value) };
        if let Some(proxy) = object.downcast::<Proxy>() {
            let Some(target) = proxy.target() else { return Ok(self.paint("<Revoked Proxy>", Style::Special)) };
            let (open, close) = (self.paint("Proxy(", Style::Special), self.paint(")", Style::Special));
            return Ok(format!("{open}{}{close}", self.value(target.into())?));
        }
        if let Some(text) = self.custom(object)? {
            return Ok(text);
        }
        if self.open.contains(&object) {
            if !self.cyclic.contains(&object) {
                self.cyclic.push(object);
            }
            return Ok(self.paint(&format!("[Circular *{}]", self.cycle_number(object).unwrap_or(0)), Style::Special));
        }
        self.object(object)
    }

    /// Shows a value inside another.
    fn nested(&mut self, value: Value) -> JsResult<String> {
        self.indent += 2;
        let text = self.value(value);
        self.indent -= 2;
        text
    }

    fn cycle_number(&self, object: Gc<Object>) -> Option<usize> {
        self.cyclic.iter().position(|&known| known == object).map(|index| index + 1)
    }

    /// Indents all lines but the first to the current level.
    fn indented(&self, text: &str) -> String {
        text.replace('\n', &format!("\n{:width$}", "", width = self.indent))
    }

    /// What an object's own way of showing itself, which node defines, gives.
    fn custom(&mut self, object: Gc<Object>) -> JsResult<Option<String>> {
        let name = self.vm.string("nodejs.util.inspect.custom");
        let key = Symbol::registered(self.vm, name).into();
        let Some(method) = object.peek(self.vm, key).filter(|method| method.is_callable()) else { return Ok(None) };
        if object.get_own_property(self.vm, self.vm.names.constructor)?.is_some() {
            return Ok(None);
        }
        let arguments =
            [Value::number(self.options.depth as f64 - self.open.len() as f64), self.vm.new_object().into()];
        match self.vm.call(method, object.into(), &arguments)? {
            shown if shown.as_object() == Some(object) => Ok(None),
            shown if shown.is_string() => shown.to_rust_string(self.vm).map(|text| Some(self.indented(&text))),
            shown => self.value(shown).map(Some),
        }
    }

    fn object(&mut self, object: Gc<Object>) -> JsResult<String> {
        let label = self.label(object)?;
        let mut keys = self.listed_keys(object)?;
        let mut listing = self.heading(object, &label, &mut keys)?;
        if keys.is_empty() && !self.has_contents(object)? {
            return Ok(listing.empty());
        }
        let depth = self.open.len();
        if depth > self.options.depth {
            return Ok(self.paint(&label.collapsed(object), Style::Special));
        }
        self.open.push(object);
        self.last_depth = depth;
        self.contents(object, &mut listing)?;
        for &key in keys.iter() {
            listing.entries.extend(self.property(object, key)?);
        }
        self.open.pop();
        if let Some(number) = self.cycle_number(object) {
            let reference = self.paint(&format!("<ref *{number}>"), Style::Special);
            listing.base = if listing.base.is_empty() { reference } else { format!("{reference} {}", listing.base) };
        }
        let text = listing.arrange(self.indent, self.options.line_width, self.last_depth - depth);
        self.vm.check_string_length(text.len()).map(|()| text)
    }

    /// `key: value`, if the property is still there.
    fn property(&mut self, object: Gc<Object>, key: PropertyKey) -> JsResult<Option<String>> {
        let found = object.get_own_property(self.vm, key);
        let (value, is_enumerable) = match self.vm.catch(found)? {
            Ok(None) => return Ok(None),
            Ok(Some(property)) => (self.property_value(property)?, property.attributes.is_enumerable()),
            // Only a module's binding throws, before it is initialized.
            Err(_) => (self.paint("<uninitialized>", Style::Special), true),
        };
        Ok(Some(format!("{}: {value}", self.key(key, is_enumerable)?)))
    }

    fn property_value(&mut self, property: Property) -> JsResult<String> {
        let Some(accessor) = property.as_accessor() else { return self.nested(property.value) };
        Ok(match (accessor.getter.is_undefined(), accessor.setter.is_undefined()) {
            (false, false) => self.paint("[Getter/Setter]", Style::Special),
            (false, true) => self.paint("[Getter]", Style::Special),
            (true, false) => self.paint("[Setter]", Style::Special),
            (true, true) => self.primitive(Value::UNDEFINED)?,
        })
    }
}
