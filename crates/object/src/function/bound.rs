//! Bound functions.

use minijs_heap::{Gc, trace_fields};
use smallvec::SmallVec;

use super::entry_for;
use crate::{Args, ElementsKind, Entry, JsResult, Kind, Object, Value, ValueArray, Vm, cell_type};

#[repr(C)]
pub struct BoundFunction {
    pub object: Object,
    entry: Entry,
    pub target: Gc<Object>,
    pub this: Value,
    pub arguments: Gc<ValueArray>,
}

cell_type!(BoundFunction, Kind::BoundFunction);
trace_fields!(BoundFunction { object, target, this, arguments });

impl BoundFunction {
    /// BoundFunctionCreate. The result has no `length` or `name` yet.
    pub fn new(vm: &mut Vm, target: Gc<Object>, this: Value, arguments: &[Value]) -> JsResult<Gc<Self>> {
        let prototype = target.get_prototype_of(vm)?;
        let arguments = ValueArray::new(vm, arguments);
        let flags = Object::CALLABLE | if target.is_constructor() { Object::CONSTRUCTOR } else { 0 };
        let build = |object| Self { object, entry: entry_for!(call_bound), target, this, arguments };
        Ok(vm.allocate_object(prototype, Kind::BoundFunction, ElementsKind::HOLEY_ANY, flags, build))
    }
}

fn call_bound(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let bound = args.callee().downcast::<BoundFunction>().expect("only bound functions have this entry");
    // The callee and the caller keep these alive.
    let arguments: SmallVec<[Value; 8]> = bound.arguments.iter().chain(args.all().iter().copied()).collect();
    match args.new_target() {
        None => vm.call(bound.target.into(), bound.this, &arguments),
        Some(new_target) => {
            let new_target = if new_target == args.callee() { bound.target } else { new_target };
            vm.construct_with_target(bound.target, &arguments, new_target).map(Value::from)
        }
    }
}
