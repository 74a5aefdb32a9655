//! Type conversions, and the tests of a value's type.

use minijs_heap::Gc;

use crate::{BigInt, Flat, Intrinsic, JsResult, JsString, Object, PropertyKey, Unpacked, Value, Vm, number, operators};

/// 2^53 - 1, the longest that an array-like object can be.
pub const MAX_SAFE_INTEGER: u64 = (1 << 53) - 1;

/// The hint of ToPrimitive.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PreferredType {
    Default,
    Number,
    String,
}

impl Value {
    #[inline]
    pub fn to_boolean(self) -> bool {
        if let Some(boolean) = self.as_boolean() {
            return boolean;
        }
        match self.unpack() {
            Unpacked::Number(number) => number != 0.0 && !number.is_nan(),
            Unpacked::String(string) => !string.is_empty(),
            Unpacked::BigInt(bigint) => !bigint.is_zero(),
            _ => self.is_cell(),
        }
    }

    #[inline]
    pub fn to_primitive(self, vm: &mut Vm, hint: PreferredType) -> JsResult<Self> {
        self.as_object().map_or(Ok(self), |object| object.to_primitive(vm, hint))
    }

    #[inline]
    pub fn to_number(self, vm: &mut Vm) -> JsResult<f64> {
        self.as_number().map_or_else(|| self.convert_to_number(vm), Ok)
    }

    fn convert_to_number(self, vm: &mut Vm) -> JsResult<f64> {
        match self.unpack() {
            Unpacked::Undefined => Ok(f64::NAN),
            Unpacked::Null => Ok(0.0),
            Unpacked::Boolean(boolean) => Ok(boolean.into()),
            Unpacked::Number(number) => Ok(number),
            Unpacked::String(string) => number::from_string(vm, string),
            Unpacked::Symbol(_) => Err(vm.type_error("Cannot convert a Symbol value to a number")),
            Unpacked::BigInt(_) => Err(vm.type_error("Cannot convert a BigInt value to a number")),
            Unpacked::Object(object) => object.to_primitive(vm, PreferredType::Number)?.to_number(vm),
        }
    }

    /// A number or a BigInt.
    #[inline]
    pub fn to_numeric(self, vm: &mut Vm) -> JsResult<Self> {
        if self.is_number() {
            return Ok(self);
        }
        let primitive = self.to_primitive(vm, PreferredType::Number)?;
        if primitive.is_bigint() { Ok(primitive) } else { primitive.to_number(vm).map(Self::number) }
    }

    /// ToIntegerOrInfinity.
    #[inline]
    pub fn to_integer(self, vm: &mut Vm) -> JsResult<f64> {
        if let Some(int) = self.as_int32() {
            return Ok(int.into());
        }
        let number = self.to_number(vm)?;
        Ok(if number.is_nan() { 0.0 } else { number::truncate(number) })
    }

    #[inline]
    pub fn to_int32(self, vm: &mut Vm) -> JsResult<i32> {
        self.as_int32().map_or_else(|| self.to_number(vm).map(number::to_int32), Ok)
    }

    #[inline]
    pub fn to_uint32(self, vm: &mut Vm) -> JsResult<u32> {
        self.to_int32(vm).map(|int| int as u32)
    }

    #[inline]
    pub fn to_length(self, vm: &mut Vm) -> JsResult<u64> {
        Ok((self.to_integer(vm)? as u64).min(MAX_SAFE_INTEGER))
    }

    /// ToIndex, with the message of its RangeError.
    #[inline]
    pub fn to_index(self, vm: &mut Vm, message: &str) -> JsResult<u64> {
        if let Some(index @ 0..) = self.as_int32() {
            return Ok(index as u64);
        }
        let integer = self.to_integer(vm)?;
        if (0.0..=MAX_SAFE_INTEGER as f64).contains(&integer) {
            Ok(integer as u64)
        } else {
            Err(vm.range_error(message))
        }
    }

    /// A position as `slice` takes it: counted from the end if negative, clamped to `length`, and `default` if undefined.
    #[inline]
    pub fn to_relative_index(self, vm: &mut Vm, length: u64, default: u64) -> JsResult<u64> {
        if self.is_undefined() {
            return Ok(default);
        }
        let integer = match self.as_int32() {
            Some(integer) => i64::from(integer),
            None => self.to_integer(vm)? as i64,
        };
        Ok(if integer < 0 { length.saturating_sub(integer.unsigned_abs()) } else { length.min(integer as u64) })
    }

    pub fn to_bigint(self, vm: &mut Vm) -> JsResult<Gc<BigInt>> {
        let primitive = self.to_primitive(vm, PreferredType::Number)?;
        let message = || format!("Cannot convert {} to a BigInt", primitive.describe());
        match primitive.unpack() {
            Unpacked::BigInt(bigint) => Ok(bigint),
            Unpacked::Boolean(boolean) => Ok(BigInt::from_i64(vm, boolean.into())),
            Unpacked::String(string) => BigInt::from_string(vm, string)?.ok_or_else(|| vm.syntax_error(message())),
            _ => Err(vm.type_error(message())),
        }
    }

    /// ToString.
    #[inline]
    pub fn to_js_string(self, vm: &mut Vm) -> JsResult<Gc<JsString>> {
        self.as_string().map_or_else(|| self.convert_to_string(vm), Ok)
    }

    fn convert_to_string(self, vm: &mut Vm) -> JsResult<Gc<JsString>> {
        if let Some(integer) = self.as_int32() {
            return Ok(vm.integer_string(integer));
        }
        match self.unpack() {
            Unpacked::Undefined => Ok(vm.names.undefined.name()),
            Unpacked::Null => Ok(vm.names.null.name()),
            Unpacked::Boolean(boolean) => Ok(if boolean { vm.names.r#true } else { vm.names.r#false }.name()),
            Unpacked::Number(number) => Ok(number::to_js_string(vm, number)),
            Unpacked::String(string) => Ok(string),
            Unpacked::Symbol(_) => Err(vm.type_error("Cannot convert a Symbol value to a string")),
            Unpacked::BigInt(bigint) => bigint.to_digits(vm, 10).and_then(|digits| vm.try_string(&digits)),
            Unpacked::Object(object) => object.to_primitive(vm, PreferredType::String)?.to_js_string(vm),
        }
    }

    /// ToString, ready to be read.
    #[inline]
    pub fn to_flat_string(self, vm: &mut Vm) -> JsResult<Flat> {
        self.to_js_string(vm)?.try_flat(vm)
    }

    /// ToString, then to UTF-8.
    pub fn to_rust_string(self, vm: &mut Vm) -> JsResult<String> {
        self.to_js_string(vm).and_then(|string| vm.rust_string(string))
    }

    #[inline]
    pub fn to_property_key(self, vm: &mut Vm) -> JsResult<PropertyKey> {
        PropertyKey::from_value_quickly(self).map_or_else(|| self.convert_to_key(vm), Ok)
    }

    fn convert_to_key(self, vm: &mut Vm) -> JsResult<PropertyKey> {
        let primitive = self.to_primitive(vm, PreferredType::String)?;
        if let Some(symbol) = primitive.as_symbol() {
            return Ok(symbol.into());
        }
        let flat = primitive.to_flat_string(vm)?;
        let index = flat.chars().to_array_index();
        Ok(index.map_or_else(|| PropertyKey::from_string(vm, flat.string()), PropertyKey::index))
    }

    #[inline]
    pub fn to_object(self, vm: &mut Vm) -> JsResult<Gc<Object>> {
        if let Some(object) = self.as_object() {
            return Ok(object);
        }
        match self.primitive_prototype(vm) {
            Some(prototype) => Ok(vm.new_wrapper(Some(prototype), self)),
            None => Err(vm.type_error("Cannot convert undefined or null to object")),
        }
    }

    /// The prototype of the object that would wrap this primitive in the running realm.
    #[inline]
    pub fn primitive_prototype(self, vm: &mut Vm) -> Option<Gc<Object>> {
        let id = match self.unpack() {
            Unpacked::Boolean(_) => Intrinsic::BooleanPrototype,
            Unpacked::Number(_) => Intrinsic::NumberPrototype,
            Unpacked::String(_) => Intrinsic::StringPrototype,
            Unpacked::Symbol(_) => Intrinsic::SymbolPrototype,
            Unpacked::BigInt(_) => Intrinsic::BigIntPrototype,
            Unpacked::Undefined | Unpacked::Null | Unpacked::Object(_) => return None,
        };
        Some(vm.intrinsic(id))
    }

    /// RequireObjectCoercible, on the receiver of the method at `path`.
    #[inline]
    pub fn require_coercible(self, vm: &mut Vm, path: &str) -> JsResult<Self> {
        if self.is_nullish() { Err(vm.type_error(format!("{path} called on null or undefined"))) } else { Ok(self) }
    }

    /// This value if it is callable, or else the usual TypeError.
    #[inline]
    pub fn require_callable(self, vm: &mut Vm) -> JsResult<Gc<Object>> {
        self.as_callable().ok_or_else(|| vm.not_a_function(self))
    }

    /// This value if it is a constructor, or else the usual TypeError.
    #[inline]
    pub fn require_constructor(self, vm: &mut Vm) -> JsResult<Gc<Object>> {
        self.as_constructor().ok_or_else(|| vm.not_a_constructor(self))
    }

    /// This value if it is an object, or else a TypeError that blames the function at `path`.
    #[inline]
    pub fn require_object(self, vm: &mut Vm, path: &str) -> JsResult<Gc<Object>> {
        self.as_object().ok_or_else(|| vm.type_error(format!("{path} called on non-object")))
    }

    /// The interned string that `typeof` gives.
    #[inline]
    pub fn type_of(self, vm: &Vm) -> Gc<JsString> {
        let names = &vm.names;
        let name = match self.unpack() {
            Unpacked::Undefined => names.undefined,
            Unpacked::Boolean(_) => names.boolean,
            Unpacked::Number(_) => names.number,
            Unpacked::String(_) => names.string,
            Unpacked::Symbol(_) => names.symbol,
            Unpacked::BigInt(_) => names.bigint,
            Unpacked::Object(object) if object.is_callable() => names.function,
            Unpacked::Object(_) | Unpacked::Null => names.object,
        };
        name.name()
    }

    #[inline]
    pub fn same_value(self, vm: &mut Vm, other: Self) -> bool {
        operators::same_value(vm, self, other)
    }

    /// CanBeHeldWeakly.
    pub fn can_be_held_weakly(self) -> bool {
        self.is_object() || self.as_symbol().is_some_and(|symbol| !symbol.is_registered())
    }
}

impl Object {
    pub fn to_primitive(&self, vm: &mut Vm, hint: PreferredType) -> JsResult<Value> {
        let Some(method) = self.value().get_method(vm, vm.symbols.to_primitive)? else {
            return self.ordinary_to_primitive(vm, hint);
        };
        let hint = match hint {
            PreferredType::Default => vm.names.default,
            PreferredType::Number => vm.names.number,
            PreferredType::String => vm.names.string,
        };
        let result = vm.call(method, self.value(), &[hint.name().into()])?;
        if result.is_object() { Err(vm.type_error(NOT_PRIMITIVE)) } else { Ok(result) }
    }

    pub fn ordinary_to_primitive(&self, vm: &mut Vm, hint: PreferredType) -> JsResult<Value> {
        let (to_string, value_of) = (vm.names.to_string, vm.names.value_of);
        for key in if hint == PreferredType::String { [to_string, value_of] } else { [value_of, to_string] } {
            let method = self.get(vm, key)?;
            if method.is_callable() {
                let result = vm.call(method, self.value(), &[])?;
                if !result.is_object() {
                    return Ok(result);
                }
            }
        }
        Err(vm.type_error(NOT_PRIMITIVE))
    }
}

const NOT_PRIMITIVE: &str = "Cannot convert object to primitive value";
