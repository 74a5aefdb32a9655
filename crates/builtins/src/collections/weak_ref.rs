//! `WeakRef`.

use std::cell::Cell;

use minijs_heap::{Survivors, trace_fields};
use minijs_object::definition::{method, to_string_tag};
use minijs_object::{Args, Definition, Intrinsic, JsResult, Native, Value, Vm, payload};
use minijs_runtime::keep_during_job;

pub static WEAK_REF: Definition =
    Definition::class(Intrinsic::WeakRef, Intrinsic::WeakRefPrototype, &Native::constructor("WeakRef", 1, construct))
        .members(&[method("WeakRef.prototype.deref", 0, deref), to_string_tag("WeakRef")]);

struct WeakRef {
    /// Not traced, and `undefined` once the target has died.
    target: Cell<Value>,
}

trace_fields!(WeakRef {});
payload!(WeakRef, "WeakRef", sweep = WeakRef::sweep);

impl WeakRef {
    fn sweep(&self, survivors: &Survivors) {
        if !survivors.contains_word(self.target.get().bits()) {
            self.target.set(Value::UNDEFINED);
        }
    }
}

fn construct(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let target = args.get(0);
    if args.new_target().is_some() && !target.can_be_held_weakly() {
        return Err(vm.type_error(format!("Invalid WeakRef constructor: invalid target: {}", target.describe())));
    }
    let prototype = args.prototype_for_new(vm, Intrinsic::WeakRefPrototype)?;
    keep_during_job(vm, target);
    Ok(vm.new_payload(prototype, WeakRef { target: Cell::new(target) }).to_value())
}

fn deref(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let target = args.this_payload::<WeakRef>(vm)?.target.get();
    keep_during_job(vm, target);
    Ok(target)
}
