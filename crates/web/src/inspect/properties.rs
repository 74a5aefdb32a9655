//! Which of an object's properties are listed, how each is shown, and their order.

use minijs_object::{
    Accessor, Gc, Intrinsic, JsResult, KeyList, Kind, Object, Property, PropertyKey, Rooted, Value, ValueList,
};

use super::options::{Compact, Getters};
use super::primitive::Style;
use super::{Inspector, visible_width};
use crate::support::call_original;

/// How many prototypes have their properties listed among the hidden ones.
const MAX_LISTED_PROTOTYPES: usize = 3;

/// A key, with the object that has it.
type HeldKey = (Gc<Object>, PropertyKey);

impl Inspector<'_> {
    /// The own keys to show, without the indices of something that is shown as a list.
    pub(super) fn listed_keys(&mut self, object: Gc<Object>) -> JsResult<KeyList> {
        let is_list = self.list_length(object).is_some() || object.kind() == Kind::StringWrapper;
        let all = if is_list { self.vm.root(object.named_keys().collect()) } else { object.own_keys(self.vm)? };
        let mut keys = self.vm.new_list();
        let length = self.vm.names.length;
        if self.options.show_hidden && is_list && object.kind() != Kind::TypedArray && !all.contains(&length) {
            keys.push(length);
        }
        for &key in all.iter() {
            let is_binding = object.kind() == Kind::Namespace && !key.is_symbol();
            if self.options.show_hidden || is_binding || object.has_enumerable_own(self.vm, key)? {
                keys.push(key);
            }
            self.vm.poll_interrupts()?;
        }
        Ok(keys)
    }

    /// With hidden properties come those that an object inherits from a script's classes, other than methods.
    pub(super) fn inherited_keys(&mut self, object: Gc<Object>) -> JsResult<Rooted<Vec<HeldKey>>> {
        let mut found = self.vm.new_list::<HeldKey>();
        if !self.options.show_hidden || self.is_too_deep() {
            return Ok(found);
        }
        for holder in object.prototype_chain().skip(1).take(MAX_LISTED_PROTOTYPES) {
            let class = holder.peek(self.vm, self.vm.names.constructor).and_then(Value::as_object);
            if class.is_none_or(|class| class.native().is_some()) || holder.is_callable() {
                break;
            }
            for &key in holder.own_keys(self.vm)?.iter() {
                let is_shadowed = object.has_own_property(self.vm, key)? || found.iter().any(|&(_, seen)| seen == key);
                let property = holder.get_own_property(self.vm, key)?;
                if !is_shadowed && property.is_some_and(|property| !property.value.is_callable()) {
                    found.push((holder, key));
                }
            }
        }
        Ok(found)
    }

    /// `key: value`, if `holder`, which is `object` or a prototype of it, still has the property.
    pub(super) fn property(
        &mut self,
        object: Gc<Object>,
        holder: Gc<Object>,
        key: PropertyKey,
        is_in_list: bool,
    ) -> JsResult<Option<String>> {
        let step = if self.options.compact == Compact::Always && !is_in_list { 3 } else { 2 };
        let found = holder.get_own_property(self.vm, key);
        let (value, is_enumerable) = match self.vm.catch(found)? {
            Ok(None) => return Ok(None),
            Ok(Some(property)) => (self.property_value(object, property, step)?, property.attributes.is_enumerable()),
            // Only a module's binding throws, before it is initialized.
            Err(_) => (self.paint("<uninitialized>", Style::Special), true),
        };
        let has_own_line = step == 3 && visible_width(&value) > self.options.line_width;
        let gap = if has_own_line { self.indented("\n   ") } else { " ".to_owned() };
        Ok(Some(format!("{}:{gap}{value}", self.key(key, is_enumerable)?)))
    }

    pub(super) fn property_value(&mut self, object: Gc<Object>, property: Property, step: usize) -> JsResult<String> {
        match property.as_accessor() {
            Some(accessor) => self.accessor(object, accessor),
            None => self.indented_by(step, property.value),
        }
    }

    fn accessor(&mut self, object: Gc<Object>, accessor: Gc<Accessor>) -> JsResult<String> {
        let has_setter = !accessor.setter.is_undefined();
        if accessor.getter.is_undefined() {
            return if has_setter {
                Ok(self.paint("[Setter]", Style::Special))
            } else {
                self.primitive(Value::UNDEFINED)
            };
        }
        let label = if has_setter { "Getter/Setter" } else { "Getter" };
        let is_called = match self.options.getters {
            Getters::None => false,
            Getters::All => true,
            Getters::WithSetter => has_setter,
            Getters::WithoutSetter => !has_setter,
        };
        let alone = self.paint(&format!("[{label}]"), Style::Special);
        if !is_called {
            return Ok(alone);
        }
        let outcome = accessor.get(self.vm, object.into());
        let inside = match self.vm.catch(outcome)? {
            Ok(value) if value.is_object() => return Ok(format!("{alone} {}", self.nested(value)?)),
            Ok(value) => self.nested(value)?,
            Err(error) => format!("<Inspection threw ({})>", self.nested(error)?),
        };
        Ok(format!("{} {inside}{}", self.paint(&format!("[{label}:"), Style::Special), self.paint("]", Style::Special)))
    }

    /// Sorts entries by their text, if that is asked for.
    pub(super) fn sort(&mut self, entries: &mut [String]) -> JsResult<()> {
        if !self.options.sorted.is_callable() {
            if self.options.sorted.to_boolean() {
                entries.sort_by(|a, b| a.encode_utf16().cmp(b.encode_utf16()));
            }
            return Ok(());
        }
        let mut texts: ValueList = self.vm.new_list();
        for entry in entries.iter() {
            let text = self.vm.try_string(entry)?;
            texts.push(text.into());
        }
        // The language's sort copes with a function that throws or is not consistent.
        let array = self.vm.try_array_from(&texts)?;
        call_original(self.vm, Intrinsic::ArrayPrototype, "sort", array, &[self.options.sorted])?;
        for (index, entry) in entries.iter_mut().enumerate() {
            *entry = array.get_index(self.vm, index as u64)?.to_rust_string(self.vm)?;
        }
        Ok(())
    }
}
