//! The iterator over a string's code points.

use std::cell::Cell;

use minijs_object::definition::{next_method, to_string_tag};
use minijs_object::{Args, Definition, Gc, Intrinsic, JsResult, JsString, Stepped, Value, Vm, payload};

use super::receiver;

const NEXT: &str = "String Iterator.prototype.next";

pub(super) static PROTOTYPE: Definition = Definition::object(Intrinsic::StringIteratorPrototype)
    .inherits(Intrinsic::IteratorPrototype)
    .members(&[next_method(NEXT, next, step).with_quick_step(quick_step), to_string_tag("String Iterator")]);

struct StringIterator {
    string: Gc<JsString>,
    position: Cell<usize>,
}

payload!(StringIterator, "String Iterator", { string });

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
    Ok(iterator.advance(vm))
}

fn quick_step(vm: &mut Vm, this: Value, only_pairs: bool) -> Stepped {
    match this.payload::<StringIterator>() {
        Some(iterator) if !only_pairs => iterator.advance(vm).map_or(Stepped::End, Stepped::Value),
        _ => Stepped::Refused,
    }
}

impl StringIterator {
    #[inline(always)]
    fn advance(&self, vm: &mut Vm) -> Option<Value> {
        let start = self.position.get();
        if start == self.string.len() {
            return None;
        }
        let (code_point, length) = self.string.flat(vm).chars().code_point_at(start);
        self.position.set(start + length);
        Some(
            if length == 1 { vm.char_string(code_point as u16) } else { self.string.substring(vm, start, start + 2) }
                .into(),
        )
    }
}
