//! A property's name as the key of a Rust map, which may be a number, a boolean or an enum.

use super::Failure;
use serde::de::{Deserializer, IntoDeserializer, Visitor};
use serde::forward_to_deserialize_any;

pub(super) struct Key(pub String);

/// Text that does not parse is visited as text, which gives the type's own complaint.
macro_rules! parsed {
    ($($method:ident => $visit:ident),*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Failure> {
            match self.0.parse() {
                Ok(key) => visitor.$visit(key),
                Err(_) => self.deserialize_any(visitor),
            }
        }
    )*};
}

impl<'de> Deserializer<'de> for Key {
    type Error = Failure;

    forward_to_deserialize_any! {
        char str string bytes byte_buf unit unit_struct seq tuple tuple_struct map struct identifier ignored_any
    }
    parsed!(deserialize_i8 => visit_i64, deserialize_i16 => visit_i64, deserialize_i32 => visit_i64);
    parsed!(deserialize_u8 => visit_u64, deserialize_u16 => visit_u64, deserialize_u32 => visit_u64);
    parsed!(deserialize_i64 => visit_i64, deserialize_i128 => visit_i128);
    parsed!(deserialize_u64 => visit_u64, deserialize_u128 => visit_u128);
    parsed!(deserialize_f32 => visit_f64, deserialize_f64 => visit_f64, deserialize_bool => visit_bool);

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Failure> {
        visitor.visit_string(self.0)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Failure> {
        visitor.visit_some(self)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &'static str, visitor: V) -> Result<V::Value, Failure> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Failure> {
        visitor.visit_enum(self.0.into_deserializer())
    }
}
