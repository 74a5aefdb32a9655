//! The `Proxy` constructor.

use minijs_object::definition::method;
use minijs_object::{Args, Attributes, Definition, Intrinsic, JsResult, Native, Proxy, Value, Vm};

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
    let result = vm.new_object();
    for (name, value) in [("proxy", proxy), ("revoke", revoke)] {
        let key = vm.key(name);
        result.add(vm, key, value, Attributes::DEFAULT);
    }
    Ok(result.into())
}
