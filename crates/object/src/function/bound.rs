//! Bound functions.

use minijs_heap::{Gc, trace_fields};
use smallvec::SmallVec;

use super::entry_for;
use crate::{Args, ElementsKind, Entry, JsResult, Kind, Object, RealmShape, Value, ValueArray, Vm, cell_type};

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
    pub const ENTRY: Entry = entry_for!(call_bound);

    /// What `bind` gives, if `target` is a plain function whose `length` and `name` nothing has touched. Those of the
    /// result are then made when they are first asked for.
    pub fn new_lazy(vm: &mut Vm, target: Gc<Object>, this: Value, arguments: &[Value]) -> Option<Gc<Self>> {
        let shape = vm.realm_shape(RealmShape::BoundFunction);
        if !target.shape().is_lazy() || target.kind() == Kind::BoundFunction || target.prototype() != shape.prototype()
        {
            return None;
        }
        let arguments = ValueArray::new(vm, arguments);
        let base = Object::base(shape, ElementsKind::HOLEY_ANY, Self::flags(target.is_constructor()));
        let build = |object| Self { object, entry: Self::ENTRY, target, this, arguments };
        Some(vm.allocate_object_sized(base, 0, build))
    }

    /// BoundFunctionCreate. The result has no `length` or `name` yet.
    pub fn new(vm: &mut Vm, target: Gc<Object>, this: Value, arguments: &[Value]) -> JsResult<Gc<Self>> {
        let prototype = target.get_prototype_of(vm)?;
        let arguments = ValueArray::new(vm, arguments);
        let build = |object| Self { object, entry: Self::ENTRY, target, this, arguments };
        Ok(vm.allocate_object(
            prototype,
            Kind::BoundFunction,
            ElementsKind::HOLEY_ANY,
            Self::flags(target.is_constructor()),
            build,
        ))
    }

    /// Its header's flags.
    pub fn flags(is_constructor: bool) -> u8 {
        Object::CALLABLE | if is_constructor { Object::CONSTRUCTOR } else { 0 }
    }
}

fn call_bound(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let bound = args.callee().downcast::<BoundFunction>().expect("only bound functions have this entry");
    if bound.arguments.is_empty() && args.new_target().is_none() {
        return vm.call(bound.target.into(), bound.this, args.all());
    }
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
