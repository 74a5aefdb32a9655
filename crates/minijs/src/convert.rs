//! Conversions between Rust types and JavaScript values.

use crate::{Context, Result, Value};
use minijs_object::{self as js, BigInt, Chars, MAX_SAFE_INTEGER};

/// A Rust type that can become a JavaScript value.
///
/// `()` and `None` become `undefined`, a `Vec`, a slice or a tuple an array, and an integer beyond 2^53 a BigInt. An
/// `Err` is thrown.
#[diagnostic::on_unimplemented(
    note = "wrap a serde type in `Serde`, or implement `HostClass` for a type that has a `Class`",
    note = "wrap a function that returns another error type than `minijs::Error` in `fallible`"
)]
pub trait IntoJs {
    /// Converts it, in the current realm.
    fn into_js(self, context: &mut Context) -> Result<Value>;
}

/// A Rust type that a JavaScript value can become.
///
/// Nothing is coerced: a value of another type, or a number that does not fit, is a `TypeError`. `()` takes anything,
/// and `None` is `undefined` or `null`.
pub trait FromJs: Sized {
    /// Converts `value`.
    fn from_js(context: &mut Context, value: &Value) -> Result<Self>;
}

/// The arguments of a call: a tuple of up to eight values, or a `Vec`.
pub trait IntoArguments {
    /// Converts each of them.
    fn into_arguments(self, context: &mut Context) -> Result<impl AsRef<[Value]> + use<Self>>;
}

impl IntoJs for Value {
    fn into_js(self, _: &mut Context) -> Result<Value> {
        Ok(self)
    }
}

impl IntoJs for &Value {
    fn into_js(self, _: &mut Context) -> Result<Value> {
        Ok(self.clone())
    }
}

impl FromJs for Value {
    fn from_js(_: &mut Context, value: &Value) -> Result<Self> {
        Ok(value.clone())
    }
}

impl IntoJs for () {
    fn into_js(self, _: &mut Context) -> Result<Value> {
        Ok(Value::UNDEFINED)
    }
}

impl FromJs for () {
    fn from_js(_: &mut Context, _: &Value) -> Result<Self> {
        Ok(())
    }
}

impl IntoJs for bool {
    fn into_js(self, context: &mut Context) -> Result<Value> {
        Ok(Value::hold(context.vm(), self.into()))
    }
}

impl FromJs for bool {
    fn from_js(context: &mut Context, value: &Value) -> Result<Self> {
        value.expect(context.vm(), "a boolean", js::Value::as_boolean)
    }
}

macro_rules! floats {
    ($($float:ty),*) => {$(
        impl IntoJs for $float {
            #[inline]
            fn into_js(self, context: &mut Context) -> Result<Value> {
                Ok(Value::hold(context.vm(), js::Value::number(self.into())))
            }
        }

        impl FromJs for $float {
            #[inline]
            fn from_js(context: &mut Context, value: &Value) -> Result<Self> {
                value.expect(context.vm(), "a number", |value| Some(value.as_number()? as $float))
            }
        }
    )*};
}
floats!(f32, f64);

/// The integer that a number or BigInt equals, or one that is at least as far out of range.
#[inline]
fn exact_integer(value: js::Value) -> Option<i128> {
    let number = || value.as_number().filter(|number| number.fract() == 0.0).map(|number| number as i128);
    value.as_int32().map(i128::from).or_else(number).or_else(|| value.as_bigint()?.to_i128())
}

macro_rules! integers {
    ($($integer:ty),*) => {$(
        impl IntoJs for $integer {
            #[inline]
            fn into_js(self, context: &mut Context) -> Result<Value> {
                if (self as i128).unsigned_abs() <= u128::from(MAX_SAFE_INTEGER) {
                    return (self as f64).into_js(context);
                }
                context.make(|vm| Ok(BigInt::from_i128(vm, self as i128)))
            }
        }

        impl FromJs for $integer {
            #[inline]
            fn from_js(context: &mut Context, value: &Value) -> Result<Self> {
                let expected = concat!("an integer that fits ", stringify!($integer));
                value.expect(context.vm(), expected, |value| exact_integer(value)?.try_into().ok())
            }
        }
    )*};
}
integers!(i8, i16, i32, i64, isize, u8, u16, u32, u64, usize);

impl IntoJs for &str {
    fn into_js(self, context: &mut Context) -> Result<Value> {
        context.make(|vm| vm.try_string(self))
    }
}

impl IntoJs for String {
    fn into_js(self, context: &mut Context) -> Result<Value> {
        self.as_str().into_js(context)
    }
}

impl IntoJs for &String {
    fn into_js(self, context: &mut Context) -> Result<Value> {
        self.as_str().into_js(context)
    }
}

impl Context {
    /// A string of exactly these UTF-16 code units, lone surrogates included.
    pub fn new_utf16_string(&mut self, units: &[u16]) -> Result<Value> {
        self.make(|vm| vm.try_string_from_chars(Chars::Utf16(units)))
    }

    /// A string with one code unit for each byte.
    pub fn new_latin1_string(&mut self, bytes: &[u8]) -> Result<Value> {
        self.make(|vm| vm.try_string_from_chars(Chars::Latin1(bytes)))
    }
}

impl Value {
    /// The exact UTF-16 code units of a string, lone surrogates included.
    pub fn to_utf16(&self, context: &Context) -> Result<Vec<u16>> {
        self.expect(context.vm(), "a string", |value| Some(value.as_string()?.to_utf16()))
    }
}

/// A lone surrogate becomes U+FFFD.
impl FromJs for String {
    fn from_js(context: &mut Context, value: &Value) -> Result<Self> {
        value.expect(context.vm(), "a string", |value| Some(value.as_string()?.to_rust_string()))
    }
}

impl<T: IntoJs> IntoJs for Option<T> {
    fn into_js(self, context: &mut Context) -> Result<Value> {
        self.map_or(Ok(Value::UNDEFINED), |value| value.into_js(context))
    }
}

impl<T: FromJs> FromJs for Option<T> {
    fn from_js(context: &mut Context, value: &Value) -> Result<Self> {
        if value.raw(context.vm())?.is_nullish() { Ok(None) } else { T::from_js(context, value).map(Some) }
    }
}

impl<T: IntoJs> IntoJs for Result<T> {
    fn into_js(self, context: &mut Context) -> Result<Value> {
        self?.into_js(context)
    }
}

impl<T: IntoJs> IntoJs for Vec<T> {
    fn into_js(self, context: &mut Context) -> Result<Value> {
        let handle = context.make(|vm| vm.new_array_with_capacity(self.len()))?;
        for item in self {
            let item = item.into_js(context)?;
            let (array, item) = (handle.object(context)?, item.raw(context.vm())?);
            context.run(|vm| array.push(vm, item))?;
        }
        Ok(handle)
    }
}

/// Takes an array or any other iterable object.
impl<T: FromJs> FromJs for Vec<T> {
    fn from_js(context: &mut Context, value: &Value) -> Result<Self> {
        let iterable = value.expect(context.vm(), "an array", js::Value::as_object)?;
        let items = context.run(|vm| iterable.value().iterate_to_list(vm))?;
        items.iter().map(|&item| Value::hold(context.vm(), item).to_rust(context)).collect()
    }
}

impl<T: IntoJs> IntoArguments for Vec<T> {
    fn into_arguments(self, context: &mut Context) -> Result<impl AsRef<[Value]> + use<T>> {
        self.into_iter().map(|item| item.into_js(context)).collect::<Result<Vec<_>>>()
    }
}

/// Calls `$implement` for each length of tuple, with a type and an index for each element.
macro_rules! for_each_tuple {
    ($implement:ident) => {
        $implement!();
        $implement!(A 0);
        $implement!(A 0, B 1);
        $implement!(A 0, B 1, C 2);
        $implement!(A 0, B 1, C 2, D 3);
        $implement!(A 0, B 1, C 2, D 3, E 4);
        $implement!(A 0, B 1, C 2, D 3, E 4, F 5);
        $implement!(A 0, B 1, C 2, D 3, E 4, F 5, G 6);
        $implement!(A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7);
    };
}
pub(crate) use for_each_tuple;

macro_rules! tuple_arguments {
    ($($element:ident $index:tt),*) => {
        impl<$($element: IntoJs),*> IntoArguments for ($($element,)*) {
            #[inline]
            fn into_arguments(self, _context: &mut Context) -> Result<impl AsRef<[Value]> + use<$($element),*>> {
                Ok([$(self.$index.into_js(_context)?),*])
            }
        }
    };
}
for_each_tuple!(tuple_arguments);
