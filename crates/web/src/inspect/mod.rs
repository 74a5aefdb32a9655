//! Shows values as node's `util.inspect` does. Unless asked to, it runs no getter and no proxy trap of the properties
//! that it lists.

mod contents;
mod error;
mod heading;
mod layout;
mod options;
mod primitive;
mod properties;

pub(crate) use layout::visible_width;
pub use options::InspectOptions;
pub(crate) use primitive::number_text;

use crate::support::class_of;
use layout::{Alignment, Listing};
use minijs_object::{Gc, JsResult, Object, PropertyKey, Proxy, Rooted, Symbol, Value, Vm};
use primitive::Style;

/// Shows a value.
pub fn inspect(vm: &mut Vm, value: Value, options: &InspectOptions) -> JsResult<String> {
    let open = vm.new_list();
    let cyclic = vm.new_list();
    Inspector { vm, options: *options, open, cyclic, indent: 0, last_depth: 0 }.value(value)
}

/// The key of the method by which an object shows itself.
fn custom_key(vm: &mut Vm) -> PropertyKey {
    let name = vm.string("nodejs.util.inspect.custom");
    Symbol::registered(vm, name).into()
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
        match value.as_object() {
            Some(object) => self.object_seen_as(object, value),
            None => self.primitive(value),
        }
    }

    /// `outer` is the object itself, or the outermost proxy around it.
    fn object_seen_as(&mut self, object: Gc<Object>, outer: Value) -> JsResult<String> {
        self.vm.check_stack()?;
        if let Some(proxy) = object.downcast::<Proxy>() {
            return self.proxy(proxy, outer);
        }
        if let Some(text) = self.custom(object, outer)? {
            return Ok(text);
        }
        if self.open.contains(&object) {
            if !self.cyclic.contains(&object) {
                self.cyclic.push(object);
            }
            return Ok(self.paint(&format!("[Circular *{}]", self.cycle_number(object).unwrap_or(0)), Style::Special));
        }
        let mut text = self.object(object)?;
        let mut layer = outer;
        while let Some(proxy) = layer.downcast::<Proxy>() {
            text = format!("{}{text}{}", self.paint("Proxy(", Style::Special), self.paint(")", Style::Special));
            layer = proxy.target().into();
        }
        Ok(text)
    }

    fn proxy(&mut self, proxy: Gc<Proxy>, outer: Value) -> JsResult<String> {
        let Some((target, handler)) = proxy.target().zip(proxy.handler()) else {
            return Ok(self.paint("<Revoked Proxy>", Style::Special));
        };
        if !self.options.show_proxy {
            return self.object_seen_as(target, outer);
        }
        if self.is_too_deep() {
            return Ok(self.paint("Proxy [Array]", Style::Special));
        }
        self.open.push(Value::from(proxy).as_object().expect("a proxy is an object"));
        let entries = vec![self.nested(target.into())?, self.nested(handler.into())?];
        self.open.pop();
        Ok(self.arrange(Listing {
            open: "Proxy [".into(),
            entries,
            columns: Some(Alignment::Left),
            ..Listing::default()
        }))
    }

    /// Shows a value inside another.
    fn nested(&mut self, value: Value) -> JsResult<String> {
        self.indented_by(2, value)
    }

    fn indented_by(&mut self, step: usize, value: Value) -> JsResult<String> {
        self.indent += step;
        let text = self.value(value);
        self.indent -= step;
        text
    }

    fn is_too_deep(&self) -> bool {
        self.open.len() as f64 > self.options.depth
    }

    fn cycle_number(&self, object: Gc<Object>) -> Option<usize> {
        self.cyclic.iter().position(|&known| known == object).map(|index| index + 1)
    }

    /// Indents all lines but the first to the current level.
    fn indented(&self, text: &str) -> String {
        text.replace('\n', &format!("\n{}", " ".repeat(self.indent)))
    }

    /// Lays out an object that has just been closed.
    fn arrange(&self, listing: Listing) -> String {
        listing.arrange(self.indent, &self.options, self.last_depth.saturating_sub(self.open.len()))
    }

    /// What an object's own way of showing itself, which node defines, gives.
    fn custom(&mut self, object: Gc<Object>, receiver: Value) -> JsResult<Option<String>> {
        if !self.options.custom {
            return Ok(None);
        }
        let key = custom_key(self.vm);
        let Some(method) = object.peek(self.vm, key).filter(|method| method.is_callable()) else { return Ok(None) };
        // On a prototype, the method is meant for the instances.
        let constructor = object.peek(self.vm, self.vm.names.constructor).and_then(Value::as_object);
        if constructor.and_then(|class| class.peek(self.vm, self.vm.names.prototype)) == Some(object.into()) {
            return Ok(None);
        }
        let arguments = self.options.custom_arguments(self.vm, self.open.len())?;
        match self.vm.call(method, receiver, &arguments)? {
            shown if shown == receiver => Ok(None),
            shown if shown.is_string() => shown.to_rust_string(self.vm).map(|text| Some(self.indented(&text))),
            shown => self.value(shown).map(Some),
        }
    }

    fn object(&mut self, object: Gc<Object>) -> JsResult<String> {
        let label = self.label(object)?;
        let mut keys = self.listed_keys(object)?;
        let inherited = self.inherited_keys(object)?;
        let mut listing = self.heading(object, &label, &mut keys)?;
        if keys.is_empty() && inherited.is_empty() && !self.has_contents(object)? {
            return Ok(listing.empty());
        }
        if self.is_too_deep() && class_of(object) == "RegExp" {
            return Ok(listing.empty());
        }
        if self.is_too_deep() {
            return Ok(self.paint(&label.collapsed(object), Style::Special));
        }
        self.last_depth = self.open.len();
        self.open.push(object);
        self.contents(object, &mut listing)?;
        let first_sorted = if listing.columns.is_some() { listing.entries.len() } else { 0 };
        let is_list = listing.columns.is_some();
        for (holder, key) in keys.iter().map(|&key| (object, key)).chain(inherited.iter().copied()) {
            if let Some(entry) = self.property(object, holder, key, is_list)? {
                listing.entries.push(entry);
                listing.columns = listing.columns.and(Some(Alignment::Left));
            }
        }
        self.open.pop();
        self.sort(&mut listing.entries[first_sorted..])?;
        if let Some(number) = self.cycle_number(object) {
            listing.mark(&self.paint(&format!("<ref *{number}>"), Style::Special), &self.options);
        }
        let text = self.arrange(listing);
        self.vm.check_string_length(text.len()).map(|()| text)
    }
}
