//! The `Proxy` constructor.

use minijs_object::definition::method;
use minijs_object::{Args, Definition, Intrinsic, JsResult, Native, Proxy, RealmShape, Value, Vm};

pub(crate) static DEFINITIONS: &[&Definition] = &[&PROXY];

static PROXY: Definition = Definition::function(Intrinsic::Proxy, &Native::constructor("Proxy", 2, construct))
    .statics(&[method("Proxy.revocable", 2, revocable)]);

/// Captures its proxy.
static REVOKE: Native = Native::function("", 0, |_, args| {
    args.captured(0).downcast::<Proxy>().expect("a revoker captures its proxy").revoke();
    Ok(Value::UNDEFINED)
});

fn construct(vm: &mut Vm, args: Args) -> JsResult<Value> {
    args.require_new(vm)?;
    Ok(Proxy::new(vm, args.get(0), args.get(1))?.into())
}

fn revocable(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let proxy = Proxy::new(vm, args.get(0), args.get(1))?.into();
    let revoke = vm.new_native_closure(&REVOKE, &[proxy]).into();
    let shape = vm.realm_shape(RealmShape::RevocableProxy);
    Ok(vm.new_object_of_shape(shape, &[proxy, revoke]).into())
}
