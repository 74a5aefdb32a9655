//! Conversions of Rust's slices, tuples, maps and sets, and of its times.

use crate::builtin::class_of;
use crate::convert::for_each_tuple;
use crate::{Context, Error, FromJs, IntoJs, Result, Value};
use minijs_heap::Gc;
use minijs_object::{self as js, Intrinsic, JsResult, Object, ValueList, Vm};
use minijs_web::{call_original, collection_items};
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::hash::{BuildHasher, Hash};
use std::time::{Duration, SystemTime};

/// How far from 1970 a `Date` can be, in milliseconds.
const MAX_TIME: u128 = 8_640_000_000_000_000;

impl<T: IntoJs + Clone> IntoJs for &[T] {
    fn into_js(self, context: &mut Context) -> Result<Value> {
        self.to_vec().into_js(context)
    }
}

impl<T: IntoJs, const N: usize> IntoJs for [T; N] {
    fn into_js(self, context: &mut Context) -> Result<Value> {
        Vec::from(self).into_js(context)
    }
}

/// Takes an iterable object of exactly that many items.
impl<T: FromJs, const N: usize> FromJs for [T; N] {
    fn from_js(context: &mut Context, value: &Value) -> Result<Self> {
        let wrong_length = |items: Vec<T>| Error::type_error(format!("Expected {N} items, but got {}", items.len()));
        Vec::from_js(context, value)?.try_into().map_err(wrong_length)
    }
}

macro_rules! tuples {
    () => {};
    ($($element:ident $index:tt),+) => {
        impl<$($element: IntoJs),+> IntoJs for ($($element,)+) {
            fn into_js(self, context: &mut Context) -> Result<Value> {
                [$(self.$index.into_js(context)?),+].into_js(context)
            }
        }

        impl<$($element: FromJs),+> FromJs for ($($element,)+) {
            fn from_js(context: &mut Context, value: &Value) -> Result<Self> {
                let items: [Value; <[usize]>::len(&[$($index),+])] = value.to_rust(context)?;
                Ok(($(items[$index].to_rust(context)?,)+))
            }
        }
    };
}
for_each_tuple!(tuples);

/// Whether a map's key loses nothing by being the name of a property.
pub(crate) fn can_name_a_property(key: js::Value) -> bool {
    key.is_string() || key.is_number() || key.is_bigint() || key.is_boolean()
}

/// An object with these keys and values in turn, or a `Map` if that takes one.
pub(crate) fn new_object_or_map(vm: &mut Vm, items: &[js::Value]) -> JsResult<Gc<Object>> {
    let (entries, _) = items.as_chunks();
    if entries.iter().all(|&[key, _]| can_name_a_property(key)) {
        let object = vm.new_object();
        for &[key, value] in entries {
            let key = key.to_property_key(vm)?;
            object.create_data_property(vm, key, value)?;
            vm.poll_interrupts()?;
        }
        return Ok(object);
    }
    let map = construct(vm, Intrinsic::Map, &[])?;
    for entry in entries {
        call_original(vm, Intrinsic::MapPrototype, "set", map, entry)?;
    }
    Ok(map)
}

/// The keys and values in turn of a `Map`, or of another object's enumerable own properties.
pub(crate) fn entries_of(vm: &mut Vm, object: Gc<Object>) -> JsResult<ValueList> {
    if class_of(object) == "Map" {
        return collection_items(vm, object, usize::MAX).map(|(items, _)| items);
    }
    let mut items = vm.new_list();
    for &key in object.enumerable_own_keys(vm)?.iter() {
        let value = object.get(vm, key)?;
        items.extend([key.to_value(vm), value]);
        vm.poll_interrupts()?;
    }
    Ok(items)
}

fn construct(vm: &mut Vm, class: Intrinsic, arguments: &[js::Value]) -> JsResult<Gc<Object>> {
    let constructor = vm.intrinsic(class);
    vm.construct(constructor, arguments)
}

fn map_into_js(context: &mut Context, map: impl IntoIterator<Item = (impl IntoJs, impl IntoJs)>) -> Result<Value> {
    let mut items = context.vm().new_list();
    for (key, value) in map {
        items.push(key.into_js(context)?.raw(context.vm())?);
        items.push(value.into_js(context)?.raw(context.vm())?);
    }
    context.make(|vm| new_object_or_map(vm, &items))
}

fn map_from_js<K: FromJs, V: FromJs, M: FromIterator<(K, V)>>(context: &mut Context, value: &Value) -> Result<M> {
    let is_map_like = |object: &Gc<Object>| matches!(class_of(*object), "Map" | "Object" | "Proxy" | "Module");
    let object = value.expect(context.vm(), "an object or a Map", |value| value.as_object().filter(is_map_like))?;
    let has_names = class_of(object) != "Map";
    let items = context.run(|vm| entries_of(vm, object))?;
    let entry = |&[key, value]: &[js::Value; 2]| {
        let key = Value::hold(context.vm(), key);
        let key = if has_names { key_from_name(context, &key) } else { key.to_rust(context) }?;
        Ok((key, Value::hold(context.vm(), value).to_rust(context)?))
    };
    items.as_chunks().0.iter().map(entry).collect()
}

/// Converts the name of a property, or else the number or boolean that it spells.
fn key_from_name<K: FromJs>(context: &mut Context, name: &Value) -> Result<K> {
    name.to_rust(context).or_else(|error| {
        let name: String = name.to_rust(context)?;
        let spelled = match (name.parse::<i64>(), name.parse::<u64>(), name.parse::<bool>()) {
            (Ok(integer), ..) => integer.into_js(context),
            (_, Ok(integer), _) => integer.into_js(context),
            (.., Ok(boolean)) => boolean.into_js(context),
            _ => Err(error),
        };
        spelled?.to_rust(context)
    })
}

fn set_into_js(context: &mut Context, items: impl IntoIterator<Item = impl IntoJs>) -> Result<Value> {
    let handle = context.make(|vm| construct(vm, Intrinsic::Set, &[]))?;
    for item in items {
        let item = item.into_js(context)?;
        let set = handle.object(context)?;
        let item = item.raw(context.vm())?;
        context.run(|vm| call_original(vm, Intrinsic::SetPrototype, "add", set, &[item]))?;
    }
    Ok(handle)
}

/// Gives an object, or a `Map` if some key is not a string, a number or a boolean.
impl<K: IntoJs, V: IntoJs, S> IntoJs for HashMap<K, V, S> {
    fn into_js(self, context: &mut Context) -> Result<Value> {
        map_into_js(context, self)
    }
}

/// Gives an object, or a `Map` if some key is not a string, a number or a boolean.
impl<K: IntoJs, V: IntoJs> IntoJs for BTreeMap<K, V> {
    fn into_js(self, context: &mut Context) -> Result<Value> {
        map_into_js(context, self)
    }
}

/// Takes a `Map`, or an object's enumerable own properties.
impl<K: FromJs + Eq + Hash, V: FromJs, S: BuildHasher + Default> FromJs for HashMap<K, V, S> {
    fn from_js(context: &mut Context, value: &Value) -> Result<Self> {
        map_from_js(context, value)
    }
}

/// Takes a `Map`, or an object's enumerable own properties.
impl<K: FromJs + Ord, V: FromJs> FromJs for BTreeMap<K, V> {
    fn from_js(context: &mut Context, value: &Value) -> Result<Self> {
        map_from_js(context, value)
    }
}

impl<T: IntoJs, S> IntoJs for HashSet<T, S> {
    fn into_js(self, context: &mut Context) -> Result<Value> {
        set_into_js(context, self)
    }
}

impl<T: IntoJs> IntoJs for BTreeSet<T> {
    fn into_js(self, context: &mut Context) -> Result<Value> {
        set_into_js(context, self)
    }
}

/// Takes any iterable object.
impl<T: FromJs + Eq + Hash, S: BuildHasher + Default> FromJs for HashSet<T, S> {
    fn from_js(context: &mut Context, value: &Value) -> Result<Self> {
        Vec::from_js(context, value).map(Self::from_iter)
    }
}

/// Takes any iterable object.
impl<T: FromJs + Ord> FromJs for BTreeSet<T> {
    fn from_js(context: &mut Context, value: &Value) -> Result<Self> {
        Vec::from_js(context, value).map(Self::from_iter)
    }
}

/// Gives a `Date`, of the millisecond that the time lies in.
impl IntoJs for SystemTime {
    fn into_js(self, context: &mut Context) -> Result<Value> {
        let time = match self.duration_since(SystemTime::UNIX_EPOCH) {
            Ok(after) => after.as_millis() as i128,
            Err(before) => -(before.duration().as_nanos().div_ceil(1_000_000) as i128),
        };
        if time.unsigned_abs() > MAX_TIME {
            return Err(Error::range_error("The time is outside the range of a Date"));
        }
        context.make(|vm| construct(vm, Intrinsic::Date, &[js::Value::number(time as f64)]))
    }
}

/// Takes a valid `Date`.
impl FromJs for SystemTime {
    fn from_js(context: &mut Context, value: &Value) -> Result<Self> {
        let date =
            value.expect(context.vm(), "a Date", |value| value.as_object().filter(|&it| class_of(it) == "Date"))?;
        let time =
            context.run(|vm| call_original(vm, Intrinsic::DatePrototype, "getTime", date, &[])?.to_number(vm))?;
        if time.is_nan() {
            return Err(Error::range_error("Invalid time value"));
        }
        let distance = Duration::from_millis(time.abs() as u64);
        let epoch = SystemTime::UNIX_EPOCH;
        let time = if time < 0.0 { epoch.checked_sub(distance) } else { epoch.checked_add(distance) };
        time.ok_or_else(|| Error::range_error("The Date is outside the range of this system's time"))
    }
}
