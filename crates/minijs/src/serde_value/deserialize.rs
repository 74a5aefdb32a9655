//! From a value to a serde type.

use super::access::{Elements, Fields, Variant};
use super::{Failure, RAW_JSON, descend};
use crate::builtin::class_of;
use crate::context::State;
use minijs_heap::Gc;
use minijs_object::{BigInt, Intrinsic, Kind, Object, PropertyKey, TypedArray, Unpacked, Value, Vm};
use rustc_hash::FxHashSet;
use serde::de::value::{MapDeserializer, SeqDeserializer};
use serde::de::{self, DeserializeOwned, DeserializeSeed, Deserializer, Error as _, IntoDeserializer, Visitor};
use serde::forward_to_deserialize_any;
use std::marker::PhantomData;

pub(super) fn from_value<T: DeserializeOwned>(vm: &mut Vm, state: &State, value: Value) -> Result<T, Failure> {
    let empty = vm.names.empty;
    let mut reader = Reader { vm, state, open: FxHashSet::default(), non_finite: NonFinite::NotMet };
    let value = reader.resolve(empty, value)?;
    let result = reader.read(PhantomData, value);
    if matches!(result, Err(Failure::Invalid { .. })) && reader.non_finite == NonFinite::Met {
        reader.non_finite = NonFinite::IsNone;
        return reader.read(PhantomData, value);
    }
    result
}

/// What infinities and NaN are to an `Option`. JSON has `null` for them, so `Option<u32>` takes them as `None`; but
/// `Option<f64>` can keep them, and the two cannot be told apart until one has refused. So it may take a second try.
#[derive(PartialEq, Eq)]
enum NonFinite {
    NotMet,
    Met,
    IsNone,
}

pub(super) struct Reader<'a> {
    pub vm: &'a mut Vm,
    state: &'a State,
    /// The objects that are being read. Their nodes keep them alive.
    open: FxHashSet<Gc<Object>>,
    non_finite: NonFinite,
}

impl Reader<'_> {
    /// What stands for a property's value, or `undefined` to leave it out, by the rules of `JSON.stringify`. Bytes and
    /// BigInts keep their `toJSON` for a type that cannot take them as they are.
    pub fn resolve(&mut self, key: PropertyKey, mut value: Value) -> Result<Value, Failure> {
        if value.is_object() && !value.is::<TypedArray>() {
            value = self.apply_to_json(key, value)?;
        }
        if value.is_symbol() || value.is_callable() {
            return Ok(Value::UNDEFINED);
        }
        Ok(match value.as_object().and_then(|object| object.primitive_value()) {
            Some(primitive) if primitive.is_number() => value.to_number(self.vm)?.into(),
            Some(primitive) if primitive.is_string() => value.to_js_string(self.vm)?.into(),
            Some(primitive) if !primitive.is_symbol() => primitive,
            _ => value,
        })
    }

    fn apply_to_json(&mut self, key: PropertyKey, value: Value) -> Result<Value, Failure> {
        let holder = value.as_object().unwrap_or_else(|| self.vm.intrinsic(Intrinsic::BigIntPrototype));
        let method = holder.get_with_receiver(self.vm, self.vm.names.to_json, value)?;
        if !method.is_callable() {
            return Ok(value);
        }
        let name = key.to_value(self.vm);
        Ok(self.vm.call(method, value, &[name])?)
    }

    /// Reads a value that has been resolved.
    pub fn read<'de, S: DeserializeSeed<'de>>(&mut self, seed: S, value: Value) -> Result<S::Value, Failure> {
        self.with_node(value, |node| seed.deserialize(node))
    }

    pub fn with_node<T>(
        &mut self,
        value: Value,
        read: impl FnOnce(&mut Node) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        descend(self.vm, self.state)?;
        read(&mut Node { reader: self, value })
    }

    /// Reads the inside of an object, unless that is already being read.
    fn enter<T>(
        &mut self,
        object: Gc<Object>,
        read: impl FnOnce(&mut Self) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        if !self.open.insert(object) {
            return Err(Failure::custom("the structure is circular"));
        }
        let result = read(self);
        self.open.remove(&object);
        result
    }
}

/// One value to be read.
pub(super) struct Node<'r, 'a> {
    reader: &'r mut Reader<'a>,
    value: Value,
}

fn visit_integer<'de, V: Visitor<'de>>(integer: i128, visitor: V) -> Result<V::Value, Failure> {
    match (u64::try_from(integer), i64::try_from(integer)) {
        (Ok(integer), _) => visitor.visit_u64(integer),
        (_, Ok(integer)) => visitor.visit_i64(integer),
        _ => visitor.visit_i128(integer),
    }
}

/// A whole number is an integer if it fits in 64 bits.
fn visit_number<'de, V: Visitor<'de>>(number: f64, visitor: V) -> Result<V::Value, Failure> {
    if number.fract() == 0.0 && (i64::MIN as f64..u64::MAX as f64).contains(&number) {
        return visit_integer(number as i128, visitor);
    }
    visitor.visit_f64(number)
}

fn visit_bigint<'de, V: Visitor<'de>>(bigint: Gc<BigInt>, visitor: V) -> Result<V::Value, Failure> {
    if let Some(integer) = bigint.to_i128() {
        return visit_integer(integer, visitor);
    }
    match u128::try_from(bigint.to_num()) {
        Ok(integer) => visitor.visit_u128(integer),
        Err(_) => Err(Failure::invalid_value(de::Unexpected::Other("a BigInt of more than 128 bits"), &visitor)),
    }
}

impl Node<'_, '_> {
    /// Gives a typed array or a BigInt's `toJSON` its turn, which [`Reader::resolve`] did not.
    fn apply_late_to_json(&mut self) -> Result<(), Failure> {
        if self.value.is::<TypedArray>() || self.value.is_bigint() {
            self.value = self.reader.apply_to_json(self.reader.vm.names.empty, self.value)?;
        }
        Ok(())
    }

    fn json_text(&mut self) -> Result<String, Failure> {
        let text = minijs_builtins::stringify_json(self.reader.vm, self.value)?;
        Ok(text.as_string().map_or_else(|| "null".to_owned(), |text| text.to_rust_string()))
    }

    /// The text of an object that `JSON.rawJSON` made.
    fn raw_json(&mut self) -> Result<Option<String>, Failure> {
        match self.value.as_object() {
            Some(object) if object.kind() == Kind::Payload && object.prototype().is_none() => {
                Ok(Some(self.json_text()?).filter(|text| !text.starts_with('{')))
            }
            _ => Ok(None),
        }
    }

    /// A copy of the bytes of a buffer, or of a view that has bytes and not other numbers.
    fn bytes(&mut self) -> Option<Vec<u8>> {
        let class = class_of(self.value.as_object()?);
        if !matches!(class, "Uint8Array" | "Uint8ClampedArray" | "ArrayBuffer" | "SharedArrayBuffer" | "DataView") {
            return None;
        }
        minijs_web::bytes_of(self.reader.vm, self.value).map(|bytes| bytes.to_vec())
    }

    fn visit_object<'de, V: Visitor<'de>>(&mut self, object: Gc<Object>, visitor: V) -> Result<V::Value, Failure> {
        if let Some(text) = self.raw_json()? {
            let json: serde_json::Value = serde_json::from_str(&text).map_err(Failure::custom)?;
            return json.deserialize_any(visitor).map_err(Failure::custom);
        }
        let is_list = object.value().is_array(self.reader.vm)? || self.value.is::<TypedArray>();
        if is_list || class_of(object) == "Set" {
            self.visit_elements(object, visitor)
        } else {
            self.visit_fields(object, visitor)
        }
    }

    fn visit_elements<'de, V: Visitor<'de>>(&mut self, list: Gc<Object>, visitor: V) -> Result<V::Value, Failure> {
        self.reader.enter(list, |reader| {
            let mut elements = Elements::new(reader, list)?;
            let result = visitor.visit_seq(&mut elements)?;
            elements.end().map(|()| result)
        })
    }

    fn visit_fields<'de, V: Visitor<'de>>(&mut self, object: Gc<Object>, visitor: V) -> Result<V::Value, Failure> {
        self.reader.enter(object, |reader| visitor.visit_map(&mut Fields::new(reader, object)?))
    }

    fn visit_plainly<'de, V: Visitor<'de>>(&mut self, visitor: V) -> Result<V::Value, Failure> {
        match self.value.unpack() {
            Unpacked::Undefined | Unpacked::Null | Unpacked::Symbol(_) => visitor.visit_unit(),
            Unpacked::Boolean(boolean) => visitor.visit_bool(boolean),
            Unpacked::Number(number) => visit_number(number, visitor),
            Unpacked::BigInt(bigint) => visit_bigint(bigint, visitor),
            Unpacked::String(string) => visitor.visit_string(string.to_rust_string()),
            Unpacked::Object(object) => self.visit_object(object, visitor),
        }
    }

    fn is_non_finite(&self) -> bool {
        self.value.as_number().is_some_and(|number| !number.is_finite())
    }
}

/// Implements some methods of a `Deserializer` by calling another.
macro_rules! forward {
    ($($method:ident),* => $target:ident) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Failure> {
            self.$target(visitor)
        }
    )*};
}

impl<'de> Deserializer<'de> for &mut Node<'_, '_> {
    type Error = Failure;

    forward_to_deserialize_any!(bool char str string struct identifier);
    forward!(deserialize_i8, deserialize_i16, deserialize_i32, deserialize_i64 => visit_plainly);
    forward!(deserialize_u8, deserialize_u16, deserialize_u32, deserialize_u64 => visit_plainly);
    forward!(deserialize_u128 => deserialize_i128);
    forward!(deserialize_f32 => deserialize_f64);
    forward!(deserialize_bytes => deserialize_byte_buf);

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Failure> {
        self.apply_late_to_json()?;
        self.visit_plainly(visitor)
    }

    fn deserialize_i128<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Failure> {
        match self.value.as_number() {
            Some(number) if number.fract() == 0.0 && number.abs() < i128::MAX as f64 => {
                visit_integer(number as i128, visitor)
            }
            _ => self.visit_plainly(visitor),
        }
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Failure> {
        match self.value.as_number() {
            Some(number) => visitor.visit_f64(number),
            None => self.visit_plainly(visitor),
        }
    }

    fn deserialize_byte_buf<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Failure> {
        match self.bytes().or_else(|| Some(self.value.as_string()?.to_rust_string().into_bytes())) {
            Some(bytes) => visitor.visit_byte_buf(bytes),
            None => self.visit_plainly(visitor),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Failure> {
        if self.value.is_nullish() || (self.is_non_finite() && self.reader.non_finite == NonFinite::IsNone) {
            return visitor.visit_none();
        }
        if self.is_non_finite() {
            self.reader.non_finite = NonFinite::Met;
        }
        self.reader.with_node(self.value, |node| visitor.visit_some(node))
    }

    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Failure> {
        if self.is_non_finite() { visitor.visit_unit() } else { self.deserialize_any(visitor) }
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(self, _: &'static str, visitor: V) -> Result<V::Value, Failure> {
        self.deserialize_unit(visitor)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, name: &'static str, visitor: V) -> Result<V::Value, Failure> {
        if name == RAW_JSON {
            return visitor.visit_map(MapDeserializer::new([(RAW_JSON, self.json_text()?)].into_iter()));
        }
        self.reader.with_node(self.value, |node| visitor.visit_newtype_struct(node))
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Failure> {
        match self.bytes() {
            Some(bytes) => SeqDeserializer::new(bytes.into_iter()).deserialize_any(visitor),
            None => self.visit_plainly(visitor),
        }
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value, Failure> {
        self.deserialize_seq(visitor)
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: usize,
        visitor: V,
    ) -> Result<V::Value, Failure> {
        self.deserialize_seq(visitor)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Failure> {
        self.apply_late_to_json()?;
        match self.value.downcast::<TypedArray>() {
            Some(array) => self.visit_fields(array.object(), visitor),
            None => self.visit_plainly(visitor),
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Failure> {
        if let Some(name) = self.value.as_string() {
            return visitor.visit_enum(name.to_rust_string().into_deserializer());
        }
        match self.value.as_object().filter(|object| !object.is_array()) {
            Some(object) => self.reader.enter(object, |reader| visitor.visit_enum(&mut Variant::new(reader, object)?)),
            None => self.visit_plainly(visitor),
        }
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Failure> {
        visitor.visit_unit()
    }
}
