//! The iterator that `matchAll` gives.

use std::cell::Cell;

use minijs_object::definition::{next_method, to_string_tag};
use minijs_object::{Args, Definition, Gc, Intrinsic, JsResult, JsString, Object, Value, Vm, payload};

use super::exec::exec_object;
use super::protocols::next_global_match;

const NEXT: &str = "%RegExpStringIterator%.prototype.next";

pub(super) static PROTOTYPE: Definition = Definition::object(Intrinsic::RegExpStringIteratorPrototype)
    .inherits(Intrinsic::IteratorPrototype)
    .members(&[next_method(NEXT, next, step), to_string_tag("RegExp String Iterator")]);

struct MatchIterator {
    matcher: Gc<Object>,
    subject: Gc<JsString>,
    is_global: bool,
    is_unicode: bool,
    is_done: Cell<bool>,
}

payload!(MatchIterator, "RegExp String Iterator", { matcher, subject });

/// CreateRegExpStringIterator.
pub(super) fn create(
    vm: &mut Vm,
    matcher: Gc<Object>,
    subject: Gc<JsString>,
    is_global: bool,
    is_unicode: bool,
) -> Value {
    let prototype = vm.intrinsic(Intrinsic::RegExpStringIteratorPrototype);
    vm.new_payload(prototype, MatchIterator { matcher, subject, is_global, is_unicode, is_done: Cell::new(false) })
        .to_value()
}

fn next(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let value = step(vm, args.this())?;
    Ok(vm.step_result(value))
}

fn step(vm: &mut Vm, this: Value) -> JsResult<Option<Value>> {
    let iterator = this.this_payload::<MatchIterator>(vm, NEXT)?;
    if iterator.is_done.get() {
        return Ok(None);
    }
    let result = if iterator.is_global {
        let subject = iterator.subject.try_flat(vm)?;
        next_global_match(vm, iterator.matcher, &subject, iterator.is_unicode)?.map(|(result, _)| result)
    } else {
        exec_object(vm, iterator.matcher, iterator.subject)?
    };
    if result.is_none() || !iterator.is_global {
        iterator.is_done.set(true);
    }
    Ok(result.map(Value::from))
}
