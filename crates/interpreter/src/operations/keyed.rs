//! Accesses with a computed key.

use minijs_heap::{Gc, HeapCell};
use minijs_object::{
    Intrinsic, JsResult, KeyedFlags, KeyedSite, Kind, Object, PropertyKey, Throw, TypedArray, Value, Vm,
};

use super::store::Write;
use super::{Origin, Site, load, store, typed};

#[inline(always)]
pub(crate) fn get(vm: &mut Vm, at: Site, site: u32, target: Value, key: Value) -> JsResult<Value> {
    let site = at.keyed(site);
    if let (Some(object), Some(index)) = (target.as_object(), key.as_int32()) {
        site.record_receiver(object.header());
        // A negative index becomes one that is out of bounds.
        let index = index as u32;
        if let Some(value) = object.fast_element(index).or_else(|| typed::try_load(object, index as usize)) {
            return Ok(value);
        }
    }
    get_by_name(vm, at.miss(), site, target, key)
}

/// Reads a data property at a site that uses objects as tables, and passes anything else on.
#[inline(never)]
fn get_by_name(vm: &mut Vm, origin: Origin, site: &KeyedSite, target: Value, key: Value) -> JsResult<Value> {
    if site.flags().contains(KeyedFlags::MANY_NAMES)
        && let Some(name) = PropertyKey::from_primitive(vm, key).filter(|key| !key.is_index())
    {
        record_table(site, target, key, name);
        match target.as_object().and_then(|object| object.get_quietly(vm, name)) {
            Some(value) => return Ok(value),
            None => site.record(KeyedFlags::INDIRECT),
        }
    }
    get_slowly(vm, origin, site, target, key)
}

/// Records whether the shared caches could serve an access by one of many names.
#[inline]
fn record_table(site: &KeyedSite, target: Value, key: Value, name: PropertyKey) {
    if !target.as_object().is_some_and(load::is_record) {
        site.record(KeyedFlags::DICTIONARY);
    }
    if key != name.to_raw_value() {
        site.record(KeyedFlags::UNINTERNED);
    }
}

/// Records what kind of key this is, and gives it if it is an array index.
#[inline]
fn record_index(site: &KeyedSite, key: Value) -> Option<u32> {
    let index = key.as_array_index()?;
    if !key.is_int32() {
        site.record(if i32::try_from(index).is_ok() { KeyedFlags::DOUBLE_KEY } else { KeyedFlags::OTHER });
    }
    Some(index)
}

/// Converts a key that is not a number that names an index, and records it if it is not simply a name.
#[inline]
fn convert_key(vm: &mut Vm, site: &KeyedSite, value: Value) -> JsResult<PropertyKey> {
    let key = PropertyKey::from_value_quickly(value).map_or_else(|| value.to_property_key(vm), Ok)?;
    if key.is_index() || !(value.is_string() || value.is_symbol()) {
        site.record(KeyedFlags::OTHER);
    } else if key.to_raw_value() != value {
        site.record(KeyedFlags::UNINTERNED);
    }
    Ok(key)
}

/// The error comes before the key is converted.
#[cold]
fn nullish_target(vm: &mut Vm, site: &KeyedSite, target: Value, key: Value, [verb, gerund]: [&str; 2]) -> Throw {
    site.record(KeyedFlags::OTHER);
    vm.type_error(format!("Cannot {verb} properties of {target:?} ({gerund} '{}')", key.describe()))
}

#[inline(never)]
fn get_slowly(vm: &mut Vm, origin: Origin, site: &KeyedSite, target: Value, key: Value) -> JsResult<Value> {
    if let Some(index) = record_index(site, key) {
        return get_element(vm, site, target, index);
    }
    if target.is_nullish() {
        return Err(nullish_target(vm, site, target, key, ["read", "reading"]));
    }
    if key.is_int32() && is_before_start(vm, site, target, key) {
        return Ok(Value::UNDEFINED);
    }
    let key = convert_key(vm, site, key)?;
    if let Some(element) = key.as_index().and_then(|index| target.as_object()?.fast_element(index)) {
        return Ok(element);
    }
    match (!key.is_index()).then(|| site.record_name(origin.feedback, key)).flatten() {
        Some(cache) => load::load(vm, origin, cache, target, target),
        None => target.get(vm, key),
    }
}

/// Whether a negative integer finds nothing in an array or a string, which is then recorded as out of bounds.
fn is_before_start(vm: &mut Vm, site: &KeyedSite, target: Value, key: Value) -> bool {
    let finds_nothing = match target.as_object() {
        Some(object) => object.kind() == Kind::TypedArray || object.is_array() && object.lacks_key(vm, key),
        None => target.is_string() && vm.intrinsic(Intrinsic::StringPrototype).lacks_key(vm, key),
    };
    if finds_nothing {
        let receiver = if target.is_string() { KeyedFlags::STRING_RECEIVER } else { KeyedFlags::empty() };
        site.record(KeyedFlags::NEGATIVE | KeyedFlags::OUT_OF_BOUNDS | receiver);
    }
    finds_nothing
}

#[inline]
fn get_element(vm: &mut Vm, site: &KeyedSite, target: Value, index: u32) -> JsResult<Value> {
    if let Some(object) = target.as_object() {
        site.record_receiver(object.header());
        if let Some(value) = object.fast_element(index) {
            return Ok(value);
        }
        if let Some(length) = object.flat_elements(vm).map(<[Value]>::len) {
            site.record(if (index as usize) < length { KeyedFlags::HOLE } else { KeyedFlags::OUT_OF_BOUNDS });
            if object.inherits_no_elements(vm) {
                return Ok(Value::UNDEFINED);
            }
        } else if let Some(array) = object.downcast::<TypedArray>() {
            let element = array.get_element(vm, index as usize);
            site.record(element.map_or(KeyedFlags::OUT_OF_BOUNDS, element_flags));
            return Ok(element.unwrap_or_default());
        }
    } else if let Some(string) = target.as_string() {
        site.record(KeyedFlags::STRING_RECEIVER);
        match string.code_unit(vm, index as usize)? {
            Some(unit) => return Ok(vm.char_string(unit).into()),
            None => site.record(KeyedFlags::OUT_OF_BOUNDS),
        }
    } else {
        site.record(KeyedFlags::OTHER);
    }
    target.get(vm, PropertyKey::index(index))
}

/// What a site records about a value that goes into or comes out of a typed array.
fn element_flags(value: Value) -> KeyedFlags {
    match (value.is_int32(), value.is_number()) {
        (true, _) => KeyedFlags::empty(),
        (false, true) => KeyedFlags::NON_INT32_VALUE,
        (false, false) => KeyedFlags::NON_INT32_VALUE | KeyedFlags::NON_NUMBER_VALUE,
    }
}

#[inline(always)]
pub(crate) fn set(vm: &mut Vm, at: Site, site: u32, [target, key, value]: [Value; 3], strict: bool) -> JsResult<()> {
    let site = at.keyed(site);
    if let (Some(object), Some(index)) = (target.as_object(), key.as_int32()) {
        site.record_receiver(object.header());
        let kind = object.elements_kind();
        let is_done = if kind.is_dense() {
            kind.with(value) == kind && object.overwrite_dense(vm, index as u32, value)
        } else {
            typed::try_store(object, index as u32 as usize, value).is_some()
        };
        if is_done {
            return Ok(());
        }
    }
    set_by_name(vm, at.miss(), site, [target, key, value], strict)
}

/// Assigns to an ordinary object at a site that uses objects as tables, and passes anything else on.
#[inline(never)]
fn set_by_name(vm: &mut Vm, origin: Origin, site: &KeyedSite, operands: [Value; 3], strict: bool) -> JsResult<()> {
    let [target, key, value] = operands;
    if site.flags().contains(KeyedFlags::MANY_NAMES | KeyedFlags::DICTIONARY)
        && let Some((table, name)) = target.as_object().zip(PropertyKey::from_known_name(key))
        && table.overwrite_in_table(name, value)
    {
        return Ok(());
    }
    set_any_name(vm, origin, site, operands, strict)
}

#[inline(never)]
fn set_any_name(vm: &mut Vm, origin: Origin, site: &KeyedSite, operands: [Value; 3], strict: bool) -> JsResult<()> {
    let [target, key, value] = operands;
    if site.flags().contains(KeyedFlags::MANY_NAMES)
        && let Some(object) = target.as_object().filter(|object| object.kind() == Kind::Ordinary)
        && let Some(name) = PropertyKey::from_primitive(vm, key).filter(|key| !key.is_index())
    {
        record_table(site, target, key, name);
        // Optimized code probes the shared cache only for a site that has seen no dictionary.
        if !site.flags().contains(KeyedFlags::DICTIONARY) {
            return store::assign_computed(vm, object, name, value, strict);
        }
        return if object.assign_plainly(vm, name, value) { Ok(()) } else { target.set(vm, name, value, strict) };
    }
    write(vm, origin, site, operands, Write::assign(strict))
}

/// Assigns to or defines a property under any key.
#[inline(never)]
pub(crate) fn write(
    vm: &mut Vm,
    origin: Origin,
    site: &KeyedSite,
    [target, key, value]: [Value; 3],
    write: Write,
) -> JsResult<()> {
    if let Some(index) = record_index(site, key) {
        match target.as_object() {
            Some(object) if try_write_element(vm, site, object, index, value, write)? => return Ok(()),
            Some(_) => {}
            None => site.record(KeyedFlags::OTHER),
        }
        return write.perform(vm, target, PropertyKey::index(index), value);
    }
    if target.is_nullish() {
        return Err(nullish_target(vm, site, target, key, ["set", "setting"]));
    }
    let key = convert_key(vm, site, key)?;
    match (!key.is_index()).then(|| site.record_name(origin.feedback, key)).flatten() {
        Some(cache) => store::store(vm, origin, cache, target, value, write),
        None => write.perform(vm, target, key, value),
    }
}

#[inline]
fn try_write_element(
    vm: &mut Vm,
    site: &KeyedSite,
    object: Gc<Object>,
    index: u32,
    value: Value,
    write: Write,
) -> JsResult<bool> {
    site.record_receiver(object.header());
    if let Some(array) = object.downcast::<TypedArray>().filter(|_| write.is_assignment()) {
        let bounds = if (index as usize) < array.len() { KeyedFlags::empty() } else { KeyedFlags::OUT_OF_BOUNDS };
        site.record(bounds | element_flags(value));
        return array.set_element(vm, index as usize, value).map(|()| true);
    }
    let (Some(length), kind) = (object.dense_length(), object.elements_kind()) else {
        return Ok(write.is_assignment() && object.overwrite_sparse(index, value));
    };
    if !object.overwrite_dense(vm, index, value) {
        site.record(match index.cmp(&length) {
            std::cmp::Ordering::Less => KeyedFlags::HOLE,
            std::cmp::Ordering::Equal => KeyedFlags::APPEND,
            std::cmp::Ordering::Greater => KeyedFlags::OUT_OF_BOUNDS,
        });
        let may_add = !write.is_assignment() || object.inherits_no_elements(vm);
        if !(may_add && object.put_dense(vm, index, value)?) {
            return Ok(false);
        }
    }
    if object.elements_kind() != kind {
        site.record(KeyedFlags::TRANSITION);
        site.record_receiver(object.header());
    }
    Ok(true)
}

/// `key in target`.
#[inline(never)]
pub(crate) fn has(vm: &mut Vm, origin: Origin, site: &KeyedSite, key: Value, target: Value) -> JsResult<Value> {
    let Some(object) = target.as_object() else {
        site.record(KeyedFlags::OTHER);
        let (key, target) = (key.describe(), target.describe());
        return Err(vm.type_error(format!("Cannot use 'in' operator to search for '{key}' in {target}")));
    };
    if let Some(index) = record_index(site, key) {
        site.record_receiver(object.header());
        if object.fast_element(index).is_some() {
            return Ok(Value::TRUE);
        }
        site.record(KeyedFlags::HOLE | KeyedFlags::OUT_OF_BOUNDS);
        return object.has_property(vm, PropertyKey::index(index)).map(Value::from);
    }
    let key = convert_key(vm, site, key)?;
    if let Some(cache) = (!key.is_index()).then(|| site.record_name(origin.feedback, key)).flatten() {
        load::note_receiver(origin, cache, object);
    } else if !load::is_record(object) {
        site.record(KeyedFlags::DICTIONARY);
    }
    if let Some(found) = object.find_quietly(vm, key) {
        return Ok(found.is_some().into());
    }
    site.record(KeyedFlags::INDIRECT);
    object.has_property(vm, key).map(Value::from)
}
