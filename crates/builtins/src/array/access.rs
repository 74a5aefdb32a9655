//! Reading and writing any array-like by index, quickly when it is dense, and without visiting every hole when it is
//! sparse.

use std::ops::Range;

use minijs_heap::Gc;
use minijs_object::{ElementsKind, JsResult, Kind, MAX_SAFE_INTEGER, Object, PropertyKey, TypedArray, Value, Vm};

use super::Direction;

/// Fewer indices than this are cheaper to try one by one than to skip.
const MIN_SKIP: u64 = 32;

/// An object, with the length that it had when a method began.
#[derive(Clone, Copy)]
pub struct ArrayLike {
    pub object: Gc<Object>,
    pub length: u64,
}

impl ArrayLike {
    /// Converts a method's receiver to an object, and reads its `length`.
    #[inline]
    pub fn of(vm: &mut Vm, value: Value) -> JsResult<Self> {
        match value.as_array() {
            Some(object) => Ok(Self { object, length: object.array_length().into() }),
            None => {
                let object = value.to_object(vm)?;
                Ok(Self { object, length: object.length_of_array_like(vm)? })
            }
        }
    }

    #[inline(always)]
    pub fn value(self) -> Value {
        self.object.into()
    }

    /// Whether this is a dense array, still as long as it was, whose holes stand for nothing.
    #[inline(always)]
    pub fn is_dense(self, vm: &Vm) -> bool {
        self.object.is_array()
            && self.object.dense_length().map(u64::from) == Some(self.length)
            && self.object.inherits_no_elements(vm)
    }

    /// The elements, if they can be read with no side effects and a hole among them stands for nothing.
    #[inline(always)]
    pub fn flat(self, vm: &Vm) -> Option<&[Value]> {
        let elements = self.object.flat_elements(vm)?.get(..usize::try_from(self.length).ok()?)?;
        self.object.inherits_no_elements(vm).then_some(elements)
    }

    #[inline(always)]
    fn fast_element(self, index: u64) -> Option<Value> {
        self.object.fast_element(u32::try_from(index).ok()?)
    }

    #[inline(always)]
    pub fn get(self, vm: &mut Vm, index: u64) -> JsResult<Value> {
        if let Some(element) = self.fast_element(index) {
            return Ok(element);
        }
        match self.object.downcast::<TypedArray>() {
            Some(typed) => {
                Ok(usize::try_from(index).ok().and_then(|index| typed.get_element(vm, index)).unwrap_or_default())
            }
            None => self.get_slowly(vm, index),
        }
    }

    #[inline(never)]
    fn get_slowly(self, vm: &mut Vm, index: u64) -> JsResult<Value> {
        vm.poll_interrupts()?;
        // As in `Array.from({ length })`.
        if self.object.kind() == Kind::Ordinary
            && self.object.flat_length().is_some()
            && index <= PropertyKey::MAX_INDEX.into()
            && self.object.inherits_no_elements(vm)
        {
            return Ok(Value::UNDEFINED);
        }
        let key = vm.integer_key(index);
        self.object.get(vm, key)
    }

    /// HasProperty, and then Get if it has it.
    #[inline(always)]
    pub fn get_if_present(self, vm: &mut Vm, index: u64) -> JsResult<Option<Value>> {
        self.fast_element(index).map_or_else(|| self.get_slowly_if_present(vm, index), |value| Ok(Some(value)))
    }

    #[inline(never)]
    fn get_slowly_if_present(self, vm: &mut Vm, index: u64) -> JsResult<Option<Value>> {
        vm.poll_interrupts()?;
        let key = vm.integer_key(index);
        self.object.get_if_present(vm, key)
    }

    /// Sets an element, or deletes it given `None`. Throws if the object refuses.
    pub fn put(self, vm: &mut Vm, index: u64, value: Option<Value>) -> JsResult<()> {
        vm.poll_interrupts()?;
        let key = vm.integer_key(index);
        match value {
            Some(value) => self.object.set(vm, key, value),
            None => self.object.delete_or_throw(vm, key),
        }
    }

    pub fn put_all(self, vm: &mut Vm, start: u64, values: &[Value]) -> JsResult<()> {
        (start..).zip(values).try_for_each(|(index, &value)| self.put(vm, index, Some(value)))
    }

    pub fn set_length(self, vm: &mut Vm, length: u64) -> JsResult<()> {
        set_length(vm, self.object, length)
    }

    /// Takes the next index from one end of `indices`, passing over any at which there is surely no property.
    #[inline(always)]
    pub fn next_index(self, indices: &mut Range<u64>, direction: Direction) -> Option<u64> {
        if indices.end > self.object.flat_length().map_or(0, u64::from) {
            direction.skip(indices, self.gap(indices, direction));
        }
        direction.take(indices)
    }

    /// Takes the next element that is present from one end of `indices`.
    #[inline(always)]
    pub fn next_element(
        self,
        vm: &mut Vm,
        indices: &mut Range<u64>,
        direction: Direction,
    ) -> JsResult<Option<(u64, Value)>> {
        while let Some(index) = direction.take(indices) {
            if let Some(value) = self.get_if_present(vm, index)? {
                return Ok(Some((index, value)));
            }
            direction.skip(indices, self.gap(indices, direction));
        }
        Ok(None)
    }

    /// How many indices at one end of `indices` surely have no property, own or inherited, and no trap to run.
    #[inline(never)]
    pub fn gap(self, indices: &Range<u64>, direction: Direction) -> u64 {
        let mut gap = indices.end.saturating_sub(indices.start);
        if gap < MIN_SKIP {
            return 0;
        }
        for link in self.object.prototype_chain() {
            gap = gap.min(own_gap(link, indices, direction));
            if gap == 0 {
                break;
            }
        }
        gap
    }

    /// Moves the elements in `from`, and the absence of any, to `to` on. The order is the safe one for an overlap.
    pub fn move_elements(self, vm: &mut Vm, from: Range<u64>, to: u64, direction: Direction) -> JsResult<()> {
        let mut to = to..to + (from.end - from.start);
        let mut from = from;
        while let (Some(source), Some(target)) = (direction.take(&mut from), direction.take(&mut to)) {
            let value = self.get_if_present(vm, source)?;
            self.put(vm, target, value)?;
            if value.is_none() {
                let gap = self.gap(&from, direction).min(self.gap(&to, direction));
                direction.skip(&mut from, gap);
                direction.skip(&mut to, gap);
            }
        }
        Ok(())
    }

    pub fn delete_range(self, vm: &mut Vm, mut indices: Range<u64>, direction: Direction) -> JsResult<()> {
        while let Some(index) = self.next_index(&mut indices, direction) {
            self.put(vm, index, None)?;
        }
        Ok(())
    }
}

/// Like [`ArrayLike::gap`] for one object on the chain, and a range that is not empty.
fn own_gap(object: Gc<Object>, indices: &Range<u64>, direction: Direction) -> u64 {
    if object.kind().is_exotic() {
        return 0;
    }
    let backwards = direction == Direction::Backward;
    let first = if backwards { indices.end - 1 } else { indices.start };
    let first_index = first.min(PropertyKey::MAX_INDEX.into()) as u32;
    let element = match object.flat_length() {
        Some(length) if backwards => length.checked_sub(1).map(|last| last.min(first_index)),
        Some(length) => (first_index < length).then_some(first_index),
        None => object.next_sparse_index(first_index, backwards),
    };
    // Integers beyond the array indices are ordinary string keys.
    let has_large_indices = indices.end > u64::from(u32::MAX);
    let names = has_large_indices.then(|| object.shape().properties()).into_iter().flatten();
    let large = names.filter_map(|property| property.key.as_string()?.to_rust_string().parse().ok());
    let candidates = large.chain(element.map(u64::from)).filter(|index| indices.contains(index));
    candidates.map(|index| index.abs_diff(first)).min().unwrap_or(u64::MAX)
}

/// CreateDataPropertyOrThrow for an index. It serves interrupts.
#[inline(always)]
pub fn define_element(vm: &mut Vm, object: Gc<Object>, index: u64, value: Value) -> JsResult<()> {
    vm.poll_interrupts()?;
    if index < Object::MAX_DENSE_LENGTH as u64 && object.put_dense(vm, index as u32, value)? {
        return Ok(());
    }
    let key = vm.integer_key(index);
    object.create_data_property(vm, key, value)
}

#[inline]
pub fn set_length(vm: &mut Vm, object: Gc<Object>, length: u64) -> JsResult<()> {
    if object.is_array() && object.dense_length().map(u64::from) == Some(length) {
        return Ok(());
    }
    object.set(vm, vm.names.length, length.into())
}

/// Throws if an array-like would become too long to index exactly.
pub fn check_length(vm: &mut Vm, length: u64) -> JsResult<()> {
    if length > MAX_SAFE_INTEGER { Err(vm.type_error("Invalid array length")) } else { Ok(()) }
}

/// The narrowest dense kind that holds `value`.
pub fn kind_for(value: Value) -> ElementsKind {
    ElementsKind::INT32.with(value)
}
