//! The iterator over a string's code points.

use std::cell::Cell;

use minijs_object::definition::{next_method, to_string_tag};
use minijs_object::{Args, Definition, Intrinsic, JsResult, Stepped, StringIterator, Value, Vm, quick_step};

use super::receiver;

const NEXT: &str = "String Iterator.prototype.next";

pub(super) static PROTOTYPE: Definition =
    Definition::object(Intrinsic::StringIteratorPrototype).inherits(Intrinsic::IteratorPrototype).members(&[
        next_method(NEXT, next, step).with_quick_step(quick_step!(quick_step)),
        to_string_tag("String Iterator"),
    ]);

pub(super) fn create(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let string = receiver(vm, args)?;
    let prototype = vm.intrinsic(Intrinsic::StringIteratorPrototype);
    Ok(vm.new_payload(prototype, StringIterator { string, position: Cell::new(0) }).to_value())
}

fn next(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let value = step(vm, args.this())?;
    Ok(vm.step_result(value))
}

fn step(vm: &mut Vm, this: Value) -> JsResult<Option<Value>> {
    let iterator = this.this_payload::<StringIterator>(vm, NEXT)?;
    iterator.string.try_flat(vm)?;
    Ok(advance(vm, &iterator))
}

#[inline(always)]
fn quick_step(vm: &mut Vm, this: Value, only_pairs: bool) -> Stepped {
    match this.payload::<StringIterator>() {
        Some(iterator) if !only_pairs => advance(vm, &iterator).map_or(Stepped::End, Stepped::Value),
        _ => Stepped::Refused,
    }
}

#[inline(always)]
fn advance(vm: &mut Vm, StringIterator { string, position }: &StringIterator) -> Option<Value> {
    let start = position.get();
    if start == string.len() {
        return None;
    }
    let (code_point, length) = string.flat(vm).chars().code_point_at(start);
    position.set(start + length);
    Some(if length == 1 { vm.char_string(code_point as u16) } else { string.substring(vm, start, start + 2) }.into())
}
