//! Handing serde the parts of a list, of a map or an object, and of an enum's variant.

use super::Failure;
use super::deserialize::Reader;
use super::key::Key;
use crate::builtin::class_of;
use minijs_heap::Gc;
use minijs_object::{Object, PropertyKey, ValueList};
use serde::de::{DeserializeSeed, Deserializer, EnumAccess, Error as _, MapAccess, SeqAccess, VariantAccess, Visitor};
use std::marker::PhantomData;

/// The elements of an array, a typed array or a `Set`.
pub(super) struct Elements<'r, 'a> {
    reader: &'r mut Reader<'a>,
    list: Gc<Object>,
    next: usize,
    length: usize,
}

impl<'r, 'a> Elements<'r, 'a> {
    pub fn new(reader: &'r mut Reader<'a>, mut list: Gc<Object>) -> Result<Self, Failure> {
        if class_of(list) == "Set" {
            let (items, _) = minijs_web::collection_items(reader.vm, list, usize::MAX)?;
            list = reader.vm.try_array_from(&items)?;
        }
        let length = list.length_of_array_like(reader.vm)?;
        // What JSON.stringify would refuse. An array of holes takes nothing in the heap, but would in Rust.
        reader.vm.check_string_length(usize::try_from(2 * length).unwrap_or(usize::MAX))?;
        Ok(Elements { reader, list, next: 0, length: length as usize })
    }

    /// Fails if the type has left some of them.
    pub fn end(&self) -> Result<(), Failure> {
        if self.next < self.length {
            return Err(Failure::invalid_length(self.length, &format!("{} elements", self.next).as_str()));
        }
        Ok(())
    }
}

impl<'de> SeqAccess<'de> for Elements<'_, '_> {
    type Error = Failure;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Failure> {
        let index = self.next;
        if index == self.length {
            return Ok(None);
        }
        self.next += 1;
        let key = PropertyKey::index(index as u32);
        let element = self.list.fast_element(index as u32).map_or_else(|| self.list.get(self.reader.vm, key), Ok)?;
        let element = self.reader.resolve(key, element)?;
        self.reader.read(seed, element).map(Some).map_err(|failure| failure.at_index(index))
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.length - self.next)
    }
}

/// The entries of a `Map`, or the enumerable own properties of another object.
pub(super) struct Fields<'r, 'a> {
    reader: &'r mut Reader<'a>,
    /// Keys and resolved values in turn, without those that are left out.
    items: ValueList,
    next: usize,
}

impl<'r, 'a> Fields<'r, 'a> {
    pub fn new(reader: &'r mut Reader<'a>, object: Gc<Object>) -> Result<Self, Failure> {
        let all = crate::collections::entries_of(reader.vm, object)?;
        let mut items = reader.vm.new_list();
        for &[key, value] in all.as_chunks().0 {
            let name = match key.as_string() {
                Some(name) => PropertyKey::from_string(reader.vm, name),
                None => reader.vm.names.empty,
            };
            if let Some(value) = reader.resolve(name, value)?.defined() {
                items.extend([key, value]);
            }
        }
        Ok(Fields { reader, items, next: 0 })
    }

    /// Reads the value of the key that was read last.
    fn with_value<T>(
        &mut self,
        read: impl FnOnce(&mut super::deserialize::Node) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let Some(&[key, value]) = self.items[..self.next].last_chunk() else {
            return Err(Failure::custom("a value was asked for before its key"));
        };
        self.reader.with_node(value, read).map_err(|failure| failure.at_key(key.describe()))
    }
}

impl<'de> MapAccess<'de> for Fields<'_, '_> {
    type Error = Failure;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Failure> {
        let Some(&key) = self.items.get(self.next) else { return Ok(None) };
        self.next += 2;
        // The key of a `Map` is read as the same key of an object would be, where there is one.
        if crate::collections::can_name_a_property(key) {
            return seed.deserialize(Key(key.to_rust_string(self.reader.vm)?)).map(Some);
        }
        let key = self.reader.resolve(self.reader.vm.names.empty, key)?;
        self.reader.read(seed, key).map(Some)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Failure> {
        self.with_value(|node| seed.deserialize(node))
    }

    fn size_hint(&self) -> Option<usize> {
        Some((self.items.len() - self.next) / 2)
    }
}

/// `{ variant: content }`.
pub(super) struct Variant<'r, 'a>(Fields<'r, 'a>);

impl<'r, 'a> Variant<'r, 'a> {
    pub fn new(reader: &'r mut Reader<'a>, object: Gc<Object>) -> Result<Self, Failure> {
        let fields = Fields::new(reader, object)?;
        match fields.items.len() / 2 {
            1 => Ok(Variant(fields)),
            count => Err(Failure::invalid_length(count, &"an object whose only key names a variant")),
        }
    }
}

impl<'de> EnumAccess<'de> for &mut Variant<'_, '_> {
    type Error = Failure;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self), Failure> {
        let variant = self.0.next_key_seed(seed)?.ok_or_else(|| Failure::custom("the variant was asked for twice"))?;
        Ok((variant, self))
    }
}

impl<'de> VariantAccess<'de> for &mut Variant<'_, '_> {
    type Error = Failure;

    fn unit_variant(self) -> Result<(), Failure> {
        self.0.next_value_seed(PhantomData)
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Failure> {
        self.0.next_value_seed(seed)
    }

    fn tuple_variant<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value, Failure> {
        self.0.with_value(|node| node.deserialize_seq(visitor))
    }

    fn struct_variant<V: Visitor<'de>>(self, _: &'static [&'static str], visitor: V) -> Result<V::Value, Failure> {
        self.0.with_value(|node| node.deserialize_any(visitor))
    }
}
