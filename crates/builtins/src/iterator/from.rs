//! `Iterator.from`, and the wrapper that gives a bare iterator the helpers.

use minijs_object::definition::method;
use minijs_object::{Args, Definition, Intrinsic, IteratorRecord, JsResult, Value, Vm, payload};

use super::{flattenable, flattenable_object};

pub static WRAPPER: Definition =
    Definition::object(Intrinsic::WrapForValidIteratorPrototype).inherits(Intrinsic::IteratorPrototype).members(&[
        method("%WrapForValidIteratorPrototype%.next", 0, next),
        method("%WrapForValidIteratorPrototype%.return", 0, close),
    ]);

struct Wrapper(IteratorRecord);

payload!(Wrapper, "Iterator", { 0 });

pub fn from(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let open = if args.get(0).is_string() { flattenable } else { flattenable_object };
    let source = open(vm, args.get(0), args.path())?;
    let constructor = vm.intrinsic(Intrinsic::Iterator).value();
    if constructor.ordinary_has_instance(vm, source.iterator.into())? {
        return Ok(source.iterator.into());
    }
    let prototype = vm.intrinsic(Intrinsic::WrapForValidIteratorPrototype);
    Ok(vm.new_payload(prototype, Wrapper(source)).to_value())
}

fn next(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let source = args.this_payload::<Wrapper>(vm)?.0;
    vm.call(source.next, source.iterator.into(), &[])
}

fn close(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let iterator = args.this_payload::<Wrapper>(vm)?.0.iterator.value();
    match iterator.get_method(vm, vm.names.r#return)? {
        Some(method) => vm.call(method, iterator, &[]),
        None => Ok(vm.step_result(None)),
    }
}
