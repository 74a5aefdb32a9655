//! The methods that call a function for each element that is present.

use std::ops::Range;

use minijs_object::{Args, JsResult, Value, Vm};

use super::ArrayLike;
use super::access::define_element;
use super::construct::Output;

/// The end of a range of indices that a method starts from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Forward,
    Backward,
}

impl Direction {
    #[inline(always)]
    pub fn take(self, indices: &mut Range<u64>) -> Option<u64> {
        if self == Self::Forward { indices.next() } else { indices.next_back() }
    }

    /// Drops `count` indices, which `indices` has.
    #[inline(always)]
    pub fn skip(self, indices: &mut Range<u64>, count: u64) {
        if self == Self::Forward { indices.start += count } else { indices.end -= count }
    }
}

/// A method's receiver, its callback and the callback's `this`.
#[derive(Clone, Copy)]
pub struct Visit {
    pub array: ArrayLike,
    callback: Value,
    this: Value,
}

impl Visit {
    #[inline]
    pub fn new(vm: &mut Vm, array: ArrayLike, args: Args) -> JsResult<Self> {
        Ok(Self { array, callback: args.get(0).require_callable(vm)?.value(), this: args.get(1) })
    }

    #[inline]
    pub fn of_receiver(vm: &mut Vm, args: Args) -> JsResult<Self> {
        let array = ArrayLike::of(vm, args.this())?;
        Self::new(vm, array, args)
    }

    #[inline(always)]
    pub fn call(self, vm: &mut Vm, index: u64, element: Value) -> JsResult<Value> {
        vm.call(self.callback, self.this, &[element, index.into(), self.array.value()])
    }

    /// Gives `go_on` each element's index, the element and the callback's result. Tells whether it reached the end.
    #[inline(always)]
    fn run(self, vm: &mut Vm, mut go_on: impl FnMut(&mut Vm, u64, Value, Value) -> JsResult<bool>) -> JsResult<bool> {
        let mut indices = 0..self.array.length;
        while let Some((index, element)) = self.array.next_element(vm, &mut indices, Direction::Forward)? {
            let result = self.call(vm, index, element)?;
            if !go_on(vm, index, element, result)? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

pub fn for_each(vm: &mut Vm, args: Args) -> JsResult<Value> {
    Visit::of_receiver(vm, args)?.run(vm, |_, _, _, _| Ok(true))?;
    Ok(Value::UNDEFINED)
}

/// Whether the callback's result for some element, as a boolean, is `wanted`.
pub fn any_gives(vm: &mut Vm, args: Args, wanted: bool) -> JsResult<bool> {
    Ok(!Visit::of_receiver(vm, args)?.run(vm, |_, _, _, result| Ok(result.to_boolean() != wanted))?)
}

pub fn map(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let visit = Visit::of_receiver(vm, args)?;
    let output = Output::of_species(vm, visit.array, visit.array.length)?;
    visit.run(vm, |vm, index, _, result| define_element(vm, output.object, index, result).map(|()| true))?;
    if output.is_fresh { output.finish(vm, visit.array.length) } else { Ok(output.object.into()) }
}

pub fn filter(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let visit = Visit::of_receiver(vm, args)?;
    let output = Output::of_species(vm, visit.array, 0)?.object;
    let mut count = 0;
    visit.run(vm, |vm, _, element, result| {
        if result.to_boolean() {
            define_element(vm, output, count, element)?;
            count += 1;
        }
        Ok(true)
    })?;
    Ok(output.into())
}

pub fn reduce(vm: &mut Vm, args: Args, direction: Direction) -> JsResult<Value> {
    let array = ArrayLike::of(vm, args.this())?;
    let mut indices = 0..array.length;
    reduce_elements(vm, args, array.value(), |vm| array.next_element(vm, &mut indices, direction))
}

/// What `reduce` does with the elements of `array` that `next` gives.
#[inline(always)]
pub fn reduce_elements(
    vm: &mut Vm,
    args: Args,
    array: Value,
    mut next: impl FnMut(&mut Vm) -> JsResult<Option<(u64, Value)>>,
) -> JsResult<Value> {
    let callback = args.get(0).require_callable(vm)?.value();
    let mut total = match args.optional(1) {
        Some(initial) => initial,
        None => next(vm)?.ok_or_else(|| vm.type_error("Reduce of empty array with no initial value"))?.1,
    };
    while let Some((index, element)) = next(vm)? {
        total = vm.call(callback, Value::UNDEFINED, &[total, element, index.into(), array])?;
    }
    Ok(total)
}
