//! Conversions between Rust types and JavaScript values.

use crate::{Context, Error, Result, Value};
use minijs_object::{self as js, BigInt, MAX_SAFE_INTEGER};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// A Rust type that can become a JavaScript value.
///
/// `()` and `None` become `undefined`, a `Vec` an array, and an integer beyond 2^53 a BigInt. An `Err` is thrown.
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

/// Converts any serde type by way of JSON, so the rules of `JSON.stringify` and `JSON.parse` apply.
///
/// ```
/// use minijs::{Engine, Serde};
///
/// #[derive(serde::Serialize, serde::Deserialize)]
/// struct Point { x: f64, y: f64 }
///
/// let mut engine = Engine::new();
/// engine.set_global("point", Serde(Point { x: 1.0, y: 2.0 }))?;
/// let Serde(moved): Serde<Point> = engine.eval("({ ...point, x: point.x + 10 })")?;
/// assert_eq!((moved.x, moved.y), (11.0, 2.0));
/// # Ok::<(), minijs::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Serde<T>(pub T);

impl<T: Serialize> IntoJs for Serde<T> {
    fn into_js(self, context: &mut Context) -> Result<Value> {
        let text = serde_json::to_string(&self.0).map_err(|error| Error::type_error(error.to_string()))?;
        context.make(|vm| vm.try_string(&text).and_then(|text| minijs_builtins::parse_json(vm, text)))
    }
}

impl<T: DeserializeOwned> FromJs for Serde<T> {
    fn from_js(context: &mut Context, value: &Value) -> Result<Self> {
        let value = value.raw(context.vm())?;
        let text = context
            .run(|vm| Ok(minijs_builtins::stringify_json(vm, value)?.as_string().map(|text| text.to_rust_string())))?;
        serde_json::from_str(text.as_deref().unwrap_or("null")).map(Serde).map_err(|error| {
            // The place is in a text that the caller never sees.
            let message = error.to_string();
            Error::type_error(message.rsplit_once(" at line ").map_or(&*message, |(reason, _)| reason))
        })
    }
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
