//! Sorting and reversing typed arrays.

use std::marker::PhantomData;

use bytemuck::{Pod, cast_slice_mut};
use minijs_heap::Gc;
use minijs_object::{Args, ElementType, JsResult, TypedArray, Value, Vm};

use super::typed_construct::{duplicate, this_valid_array};
use crate::array::{Sortable, comparator_argument, quick_sort, sort_by_comparator, swap_with_mirror};

const FLOAT16_INFINITY: u16 = 0x7C00;

fn reverse_elements(vm: &mut Vm, array: Gc<TypedArray>) -> JsResult<Value> {
    vm.in_pieces(0..array.len() / 2, |vm, piece| {
        let bytes = array.bytes_mut(vm);
        match array.element_type().size() {
            1 => swap_with_mirror(bytes, piece),
            2 => swap_with_mirror::<u16>(cast_slice_mut(bytes), piece),
            4 => swap_with_mirror::<u32>(cast_slice_mut(bytes), piece),
            _ => swap_with_mirror::<u64>(cast_slice_mut(bytes), piece),
        }
        Ok(())
    })?;
    Ok(array.into())
}

pub fn reverse(vm: &mut Vm, args: Args) -> JsResult<Value> {
    this_valid_array(vm, args).and_then(|array| reverse_elements(vm, array))
}

pub fn to_reversed(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let array = this_valid_array(vm, args)?;
    duplicate(vm, array).and_then(|copy| reverse_elements(vm, copy))
}

struct Integers<T>(Gc<TypedArray>, PhantomData<T>);

impl<T: Pod + Ord> Sortable for Integers<T> {
    type Item = T;
    type Key = T;

    fn items<'a>(&'a mut self, vm: &'a mut Vm) -> &'a mut [T] {
        cast_slice_mut(self.0.bytes_mut(vm))
    }

    fn key(item: T) -> T {
        item
    }

    fn sort_short(items: &mut [T]) {
        items.sort_unstable();
    }
}

fn sort_integers<T: Pod + Ord>(vm: &mut Vm, array: Gc<TypedArray>) -> JsResult<()> {
    quick_sort(vm, Integers::<T>(array, PhantomData))
}

/// Sorts floats as the signed integers of their size, with -0 before 0 and NaN last.
macro_rules! sort_floats {
    ($vm:expr, $array:expr, $signed:ty, $infinity:expr) => {{
        /// Flipping a negative number's magnitude makes the orders agree, and flipping it again restores it.
        fn flip(bits: $signed) -> $signed {
            if bits < 0 { bits ^ <$signed>::MAX } else { bits }
        }

        struct Floats(Gc<TypedArray>);

        impl Sortable for Floats {
            type Item = $signed;
            type Key = $signed;

            fn items<'a>(&'a mut self, vm: &'a mut Vm) -> &'a mut [$signed] {
                cast_slice_mut(self.0.bytes_mut(vm))
            }

            fn key(bits: $signed) -> $signed {
                let magnitude = bits & <$signed>::MAX;
                if magnitude > $infinity as $signed { magnitude } else { flip(bits) }
            }

            fn sort_short(items: &mut [$signed]) {
                items.iter_mut().for_each(|bits| *bits = Self::key(*bits));
                items.sort_unstable();
                items.iter_mut().for_each(|bits| *bits = flip(*bits));
            }
        }

        quick_sort($vm, Floats($array))
    }};
}

fn sort_numerically(vm: &mut Vm, array: Gc<TypedArray>) -> JsResult<()> {
    match array.element_type() {
        ElementType::Int8 => sort_integers::<i8>(vm, array),
        ElementType::Uint8 | ElementType::Uint8Clamped => sort_integers::<u8>(vm, array),
        ElementType::Int16 => sort_integers::<i16>(vm, array),
        ElementType::Uint16 => sort_integers::<u16>(vm, array),
        ElementType::Int32 => sort_integers::<i32>(vm, array),
        ElementType::Uint32 => sort_integers::<u32>(vm, array),
        ElementType::BigInt64 => sort_integers::<i64>(vm, array),
        ElementType::BigUint64 => sort_integers::<u64>(vm, array),
        ElementType::Float16 => sort_floats!(vm, array, i16, FLOAT16_INFINITY),
        ElementType::Float32 => sort_floats!(vm, array, i32, f32::INFINITY.to_bits()),
        ElementType::Float64 => sort_floats!(vm, array, i64, f64::INFINITY.to_bits()),
    }
}

pub fn sort(vm: &mut Vm, args: Args, in_place: bool) -> JsResult<Value> {
    let comparator = comparator_argument(vm, args.get(0))?;
    let source = this_valid_array(vm, args)?;
    let array = if in_place { source } else { duplicate(vm, source)? };
    let Some(comparator) = comparator else {
        return sort_numerically(vm, array).map(|()| array.into());
    };
    let elements = vm.new_array_with_capacity(array.len())?;
    for index in 0..array.len() {
        let element = array.get_element(vm, index).unwrap_or_default();
        elements.push(vm, element)?;
        vm.poll_interrupts()?;
    }
    let elements = vm.root(elements);
    let length = elements.flat_elements(vm).unwrap_or_default().len();
    let mut sorted = Vec::with_capacity(length);
    vm.in_pieces_from(length, false, |vm, piece| {
        sorted.extend_from_slice(&elements.flat_elements(vm).unwrap_or_default()[piece]);
    })?;
    sort_by_comparator(vm, &mut sorted, comparator)?;
    vm.in_pieces(0..sorted.len(), |vm, mut piece| {
        piece.try_for_each(|index| array.set_element(vm, index, sorted[index]))
    })?;
    Ok(array.into())
}
