//! The enumerator behind `for (key in object)`.

use std::cell::Cell;
use std::mem::offset_of;

use minijs_heap::{Field, Gc};
use minijs_object::layout::BOXED_DATA;
use minijs_object::{Boxed, JsResult, Kind, Object, PropertyKey, PrototypeWalk, Shape, Value, ValueArray, Vm, payload};
use rustc_hash::FxHashSet;

struct Enumerator {
    object: Option<Gc<Object>>,
    /// Names, and indices as numbers.
    keys: Gc<ValueArray>,
    /// How many keys come first because `shape` lists them. They are all still present while the object has it.
    listed_count: u32,
    /// It is forgotten once the loop has come to the other keys.
    shape: Field<Option<Gc<Shape>>>,
    /// That shape's id, if each key that it lists is a data property in the slot at the key's position. Zero otherwise.
    field_shape: Cell<u32>,
    inline_count: u32,
    position: Cell<u32>,
}

/// Where optimized code finds the fields of an enumerator.
pub struct EnumeratorLayout;

impl EnumeratorLayout {
    pub const OBJECT: i32 = BOXED_DATA + offset_of!(Enumerator, object) as i32;
    pub const KEYS: i32 = BOXED_DATA + offset_of!(Enumerator, keys) as i32;
    /// Its low half is the shape's id.
    pub const SHAPE: i32 = BOXED_DATA + offset_of!(Enumerator, shape) as i32;
    pub const LISTED_COUNT: i32 = BOXED_DATA + offset_of!(Enumerator, listed_count) as i32;
    pub const FIELD_SHAPE: i32 = BOXED_DATA + offset_of!(Enumerator, field_shape) as i32;
    pub const INLINE_COUNT: i32 = BOXED_DATA + offset_of!(Enumerator, inline_count) as i32;
    pub const POSITION: i32 = BOXED_DATA + offset_of!(Enumerator, position) as i32;
}

payload!(Enumerator, "Enumerator", { object, keys, shape });

/// The enumerator of an object like a literal, whose prototypes add no keys. For any other value it gives the hole.
pub extern "C" fn enumerate_record(vm: &mut Vm, value: Value) -> Value {
    let Some(object) = value.as_object().filter(|object| object.is_record()) else { return Value::HOLE };
    if !inherits_nothing(vm, object) {
        return Value::HOLE;
    }
    let shape = object.shape();
    let enumerator = Enumerator {
        object: Some(object),
        keys: shape.enumerable_names(vm),
        listed_count: shape.count(),
        shape: Field::new(Some(shape)),
        field_shape: Cell::new(shape.id()),
        inline_count: shape.inline_capacity(),
        position: Cell::new(0),
    };
    Boxed::new(vm, enumerator).to_value()
}

#[inline(never)]
pub(crate) fn prepare(vm: &mut Vm, value: Value) -> JsResult<Value> {
    if let Some(enumerator) = enumerate_record(vm, value).present() {
        return Ok(enumerator);
    }
    let object = if value.is_object() || value.is_nullish() { value.as_object() } else { Some(value.to_object(vm)?) };
    let listed = object.and_then(|object| object.listed_for_in_keys(vm));
    let keys = match (listed, object) {
        (Some(listed), _) => listed.keys,
        (None, Some(object)) => collect_keys(vm, object)?,
        (None, None) => ValueArray::new(vm, &[]),
    };
    let shape = listed.and(object).map(|object| object.shape());
    let listed_count = listed.map_or(0, |listed| listed.own_count);
    let has_only_fields = |shape: &Gc<Shape>| {
        shape.count() == listed_count
            && shape.kind() != Kind::Global
            && (shape.has_only_plain_fields() || shape.properties().all(|own| !own.attributes.is_accessor()))
    };
    let field_shape = shape.filter(has_only_fields);
    let enumerator = Enumerator {
        object,
        keys,
        listed_count,
        shape: Field::new(shape),
        field_shape: Cell::new(field_shape.map_or(0, |shape| shape.id())),
        inline_count: field_shape.map_or(0, |shape| shape.inline_capacity()),
        position: Cell::new(0),
    };
    Ok(Boxed::new(vm, enumerator).to_value())
}

#[inline(always)]
fn inherits_nothing(vm: &mut Vm, object: Gc<Object>) -> bool {
    let mut link = object;
    while let Some(prototype) = link.prototype() {
        if prototype.cached_enumerable_names(vm).is_none_or(|names| !names.is_empty()) {
            return false;
        }
        link = prototype;
    }
    true
}

fn collect_keys(vm: &mut Vm, object: Gc<Object>) -> JsResult<Gc<ValueArray>> {
    let keys = if !object.kind().is_exotic() && inherits_nothing(vm, object) {
        object.enumerable_own_keys(vm)?
    } else {
        let (mut keys, mut seen) = (vm.new_list(), vm.root(FxHashSet::default()));
        let mut walk = PrototypeWalk::default();
        let mut next = Some(object);
        while let Some(link) = next {
            for &key in link.own_keys(vm)?.iter().filter(|key| !key.is_symbol()) {
                // A proxy is asked about each key when its turn comes.
                let is_enumerable = match link.kind() {
                    Kind::Proxy => Some(true),
                    _ => link.get_own_property(vm, key)?.map(|own| own.attributes.is_enumerable()),
                };
                if is_enumerable.is_some_and(|is_enumerable| seen.edit(&vm.heap).insert(key) && is_enumerable) {
                    keys.push(key);
                }
                vm.poll_interrupts()?;
            }
            next = walk.step(vm, link)?;
            vm.poll_interrupts()?;
        }
        keys
    };
    ValueArray::try_from_fn(vm, keys.len(), |index| keys[index].to_raw_value())
}

/// The next key that is still present, or the hole.
#[inline(never)]
pub(crate) fn next(vm: &mut Vm, enumerator: Value) -> JsResult<Value> {
    let enumerator = enumerator.boxed::<Enumerator>().expect("made by `prepare`");
    let Some(object) = enumerator.object else { return Ok(Value::HOLE) };
    while let Some(key) = enumerator.keys.fields().get(enumerator.position.get() as usize).map(|field| field.get()) {
        if enumerator.position.get() == enumerator.listed_count {
            enumerator.shape.set_unbarriered(None);
            enumerator.field_shape.set(0);
        }
        enumerator.position.update(|position| position + 1);
        if enumerator.shape.get() == Some(object.shape()) {
            return Ok(key);
        }
        let key = PropertyKey::from_value_quickly(key).expect("keys are interned");
        let is_element = key.as_index().is_some_and(|index| object.fast_element(index).is_some());
        if is_element || is_still_listed(vm, object, key)? {
            return Ok(key.to_value(vm));
        }
    }
    Ok(Value::HOLE)
}

/// Whether `key` is still on the chain, and is enumerable if it is a proxy that has it.
fn is_still_listed(vm: &mut Vm, object: Gc<Object>, key: PropertyKey) -> JsResult<bool> {
    let mut walk = PrototypeWalk::default();
    let mut next = Some(object);
    while let Some(link) = next {
        if let Some(own) = link.get_own_property(vm, key)? {
            return Ok(link.kind() != Kind::Proxy || own.attributes.is_enumerable());
        }
        next = walk.step(vm, link)?;
        vm.poll_interrupts()?;
    }
    Ok(false)
}
