//! From a serde type to a value.

use super::{Failure, RAW_JSON, descend};
use crate::context::State;
use minijs_heap::{Gc, Rooted};
use minijs_object::{BigInt, MAX_SAFE_INTEGER, Object, TypedArray, Value, ValueList, Vm};
use serde::ser::{self, Error as _, Serialize};

/// The name under which serde_json's `Number` gives its digits, with the feature `arbitrary_precision`.
const RAW_NUMBER: &str = "$serde_json::private::Number";

type Written = Result<(), Failure>;

pub(super) fn to_value(vm: &mut Vm, state: &State, data: &impl Serialize) -> Result<Value, Failure> {
    Writer { vm, state, result: Value::NULL, is_key: false }.value_of(data)
}

struct Writer<'a> {
    vm: &'a mut Vm,
    state: &'a State,
    /// The value that was written last.
    result: Value,
    /// Whether the next value is a map's key.
    is_key: bool,
}

impl<'a> Writer<'a> {
    fn value_of(&mut self, data: &(impl Serialize + ?Sized)) -> Result<Value, Failure> {
        descend(self.vm, self.state)?;
        data.serialize(&mut *self)?;
        Ok(self.result)
    }

    fn give(&mut self, value: impl Into<Value>) -> Written {
        self.result = value.into();
        Ok(())
    }

    /// Gives the content of an enum's variant as `{ variant: content }`, or anything else as it is.
    fn give_tagged(&mut self, variant: Option<&str>, content: Value) -> Written {
        let Some(variant) = variant else { return self.give(content) };
        let object = self.vm.new_object();
        let key = self.vm.key(variant);
        object.create_data_property(self.vm, key, content)?;
        self.give(object)
    }

    /// A key is spelled as serde_json would: `1.0`, not `1`.
    fn give_float(&mut self, float: impl Serialize, number: f64) -> Written {
        if self.is_key && number.is_finite() {
            return serde_json::to_string(&float).map_err(Failure::custom)?.serialize(self);
        }
        self.give(Value::number(number))
    }

    fn open<'w>(&'w mut self, object: Gc<Object>, variant: Option<&'static str>) -> Container<'w, 'a> {
        self.is_key = false;
        Container { object: self.vm.root(object), variant, is_json_text: false, writer: self }
    }

    fn open_array<'w>(&'w mut self, variant: Option<&'static str>) -> Container<'w, 'a> {
        let array = self.vm.new_array();
        self.open(array, variant)
    }

    fn open_object<'w>(&'w mut self, fields: usize, variant: Option<&'static str>) -> Container<'w, 'a> {
        let shape = self.vm.plain_object_shape(fields.min(u16::MAX.into()) as u32);
        let object = self.vm.new_empty_object(shape);
        self.open(object, variant)
    }
}

macro_rules! small_integers {
    ($($method:ident: $integer:ty),*) => {$(
        fn $method(self, integer: $integer) -> Written {
            self.serialize_i128(integer.into())
        }
    )*};
}

impl<'w, 'a> ser::Serializer for &'w mut Writer<'a> {
    type Ok = ();
    type Error = Failure;
    type SerializeSeq = Container<'w, 'a>;
    type SerializeTuple = Container<'w, 'a>;
    type SerializeTupleStruct = Container<'w, 'a>;
    type SerializeTupleVariant = Container<'w, 'a>;
    type SerializeStruct = Container<'w, 'a>;
    type SerializeStructVariant = Container<'w, 'a>;
    type SerializeMap = Entries<'w, 'a>;

    small_integers!(serialize_i8: i8, serialize_i16: i16, serialize_i32: i32, serialize_i64: i64);
    small_integers!(serialize_u8: u8, serialize_u16: u16, serialize_u32: u32, serialize_u64: u64);

    #[inline]
    fn serialize_i128(self, integer: i128) -> Written {
        if integer.unsigned_abs() <= u128::from(MAX_SAFE_INTEGER) {
            return self.give(Value::number(integer as i64 as f64));
        }
        let bigint = BigInt::from_i128(self.vm, integer);
        self.give(bigint)
    }

    fn serialize_u128(self, integer: u128) -> Written {
        if let Ok(integer) = i128::try_from(integer) {
            return self.serialize_i128(integer);
        }
        let bigint = BigInt::new(self.vm, &integer.into())?;
        self.give(bigint)
    }

    fn serialize_bool(self, boolean: bool) -> Written {
        self.give(boolean)
    }

    /// By way of its shortest digits, so that `0.1` is 0.1 and not 0.10000000149.
    fn serialize_f32(self, float: f32) -> Written {
        self.give_float(float, format!("{float:e}").parse().unwrap_or(float.into()))
    }

    fn serialize_f64(self, float: f64) -> Written {
        self.give_float(float, float)
    }

    fn serialize_char(self, character: char) -> Written {
        self.serialize_str(character.encode_utf8(&mut [0; 4]))
    }

    fn serialize_str(self, text: &str) -> Written {
        let string = self.vm.try_string(text)?;
        self.give(string)
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Written {
        let array = TypedArray::from_bytes(self.vm, bytes)?;
        self.give(array)
    }

    fn serialize_none(self) -> Written {
        self.give(Value::NULL)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, content: &T) -> Written {
        self.value_of(content).map(drop)
    }

    fn serialize_unit(self) -> Written {
        self.give(Value::NULL)
    }

    fn serialize_unit_struct(self, _: &'static str) -> Written {
        self.give(Value::NULL)
    }

    fn serialize_unit_variant(self, _: &'static str, _: u32, variant: &'static str) -> Written {
        self.serialize_str(variant)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &'static str, content: &T) -> Written {
        self.value_of(content).map(drop)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        content: &T,
    ) -> Written {
        self.is_key = false;
        let content = self.value_of(content).map_err(|failure| failure.at_key(variant))?;
        self.give_tagged(Some(variant), content)
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Container<'w, 'a>, Failure> {
        Ok(self.open_array(None))
    }

    fn serialize_tuple(self, _: usize) -> Result<Container<'w, 'a>, Failure> {
        Ok(self.open_array(None))
    }

    fn serialize_tuple_struct(self, _: &'static str, _: usize) -> Result<Container<'w, 'a>, Failure> {
        Ok(self.open_array(None))
    }

    fn serialize_tuple_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Result<Container<'w, 'a>, Failure> {
        Ok(self.open_array(Some(variant)))
    }

    fn serialize_struct(self, name: &'static str, fields: usize) -> Result<Container<'w, 'a>, Failure> {
        Ok(Container { is_json_text: name == RAW_JSON || name == RAW_NUMBER, ..self.open_object(fields, None) })
    }

    fn serialize_struct_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        fields: usize,
    ) -> Result<Container<'w, 'a>, Failure> {
        Ok(self.open_object(fields, Some(variant)))
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Entries<'w, 'a>, Failure> {
        self.is_key = false;
        Ok(Entries { items: self.vm.new_list(), writer: self })
    }
}

/// An array or an object that is being filled.
struct Container<'w, 'a> {
    writer: &'w mut Writer<'a>,
    object: Rooted<Gc<Object>>,
    variant: Option<&'static str>,
    /// Whether it stands for the JSON text in its only field.
    is_json_text: bool,
}

impl Container<'_, '_> {
    fn locate(&self, failure: Failure) -> Failure {
        match self.variant {
            Some(variant) => failure.at_key(variant),
            None => failure,
        }
    }

    fn push(&mut self, item: &(impl Serialize + ?Sized)) -> Written {
        let index = self.object.array_length() as usize;
        let item = self.writer.value_of(item).map_err(|failure| self.locate(failure.at_index(index)))?;
        Ok(self.object.push(self.writer.vm, item)?)
    }

    fn set(&mut self, name: &str, field: &(impl Serialize + ?Sized)) -> Written {
        let field = self.writer.value_of(field).map_err(|failure| self.locate(failure.at_key(name)))?;
        let key = self.writer.vm.key(name);
        Ok(self.object.create_data_property(self.writer.vm, key, field)?)
    }

    fn close(self) -> Written {
        if let Some(text) = self.writer.result.as_string().filter(|_| self.is_json_text) {
            let value = minijs_builtins::parse_json(self.writer.vm, text)?;
            return self.writer.give(value);
        }
        self.writer.give_tagged(self.variant, self.object.value())
    }
}

macro_rules! containers {
    ($($trait:ident::$method:ident($($name:ident)?) => $add:ident),*) => {$(
        impl ser::$trait for Container<'_, '_> {
            type Ok = ();
            type Error = Failure;

            fn $method<T: Serialize + ?Sized>(&mut self, $($name: &'static str,)? item: &T) -> Written {
                self.$add($($name,)? item)
            }

            fn end(self) -> Written {
                self.close()
            }
        }
    )*};
}
containers! {
    SerializeSeq::serialize_element() => push,
    SerializeTuple::serialize_element() => push,
    SerializeTupleStruct::serialize_field() => push,
    SerializeTupleVariant::serialize_field() => push,
    SerializeStruct::serialize_field(name) => set,
    SerializeStructVariant::serialize_field(name) => set
}

/// A map's keys and values in turn. Only all the keys tell whether it can be an object.
struct Entries<'w, 'a> {
    writer: &'w mut Writer<'a>,
    items: ValueList,
}

impl ser::SerializeMap for Entries<'_, '_> {
    type Ok = ();
    type Error = Failure;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Written {
        self.writer.is_key = true;
        let key = self.writer.value_of(key);
        self.writer.is_key = false;
        self.items.push(key?);
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Written {
        let key = self.items.last().copied().unwrap_or_default();
        let value = self.writer.value_of(value).map_err(|failure| failure.at_key(key.describe()))?;
        self.items.push(value);
        Ok(())
    }

    fn end(self) -> Written {
        let map = crate::collections::new_object_or_map(self.writer.vm, &self.items)?;
        self.writer.give(map)
    }
}
