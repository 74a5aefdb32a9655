//! Proxy objects: their making and revocation, the lookup of traps, and calls.

mod internal;
mod own_keys;

use std::fmt::Display;

use minijs_heap::{Field, Gc, trace_fields};

use crate::function::entry_for;
use crate::{Args, ElementsKind, Entry, JsResult, Kind, Object, PropertyKey, Throw, Value, Vm, cell_type};

/// A proxy. Its shape has no prototype, and no properties but private ones.
#[repr(C)]
pub struct Proxy {
    object: Object,
    /// Lies where a function's does.
    entry: Entry,
    /// Both are `None` once it is revoked.
    target: Field<Option<Gc<Object>>>,
    handler: Field<Option<Gc<Object>>>,
}

cell_type!(Proxy, Kind::Proxy);
trace_fields!(Proxy { object, target, handler });

/// One operation on a proxy. It keeps the target and handler, since its trap may revoke the proxy.
struct Trap {
    name: PropertyKey,
    target: Gc<Object>,
    handler: Gc<Object>,
    function: Option<Gc<Object>>,
}

impl Proxy {
    /// ProxyCreate.
    pub fn new(vm: &mut Vm, target: Value, handler: Value) -> JsResult<Gc<Self>> {
        let (Some(target), Some(handler)) = (target.as_object(), handler.as_object()) else {
            return Err(vm.type_error("Cannot create proxy with a non-object as target or handler"));
        };
        let inherited = [Object::CALLABLE, Object::CONSTRUCTOR].into_iter().filter(|&flag| target.has_flag(flag)).sum();
        Ok(vm.allocate_object(None, Kind::Proxy, ElementsKind::EXOTIC, inherited, |object| Self {
            object,
            entry: entry_for!(Proxy::call),
            target: Field::new(Some(target)),
            handler: Field::new(Some(handler)),
        }))
    }

    pub fn revoke(&self) {
        self.target.set(self, None);
        self.handler.set(self, None);
    }

    /// `None` once it is revoked.
    pub fn target(&self) -> Option<Gc<Object>> {
        self.target.get()
    }

    /// `None` once it is revoked.
    pub fn handler(&self) -> Option<Gc<Object>> {
        self.handler.get()
    }

    /// The target, or if it is revoked, the TypeError for trying `operation`.
    #[inline(always)]
    pub fn live_target(&self, vm: &mut Vm, operation: impl Display) -> JsResult<Gc<Object>> {
        self.target().ok_or_else(|| revoked(vm, &operation))
    }

    #[inline(always)]
    fn trap(&self, vm: &mut Vm, name: PropertyKey) -> JsResult<Trap> {
        // A chain of proxies recurses once for each, and a trap can make a walk along prototypes endless.
        vm.check_stack()?;
        let target = self.live_target(vm, name)?;
        let handler = self.handler().expect("a proxy with a target has a handler");
        let value = handler.get_from_cache(vm, name).map_or_else(|| handler.get(vm, name), Ok)?;
        let function = value.as_callable();
        if function.is_none() && !value.is_nullish() {
            return Err(vm.not_a_function(value));
        }
        Ok(Trap { name, target, handler, function })
    }

    /// For the traps that are too rare to have a key in `vm.names`.
    fn trap_named(&self, vm: &mut Vm, name: &str) -> JsResult<Trap> {
        let name = vm.key(name);
        self.trap(vm, name)
    }

    /// [[Call]] and [[Construct]].
    pub(crate) fn call(vm: &mut Vm, args: Args) -> JsResult<Value> {
        let proxy = args.callee().downcast::<Self>().expect("only proxies have this entry");
        let trap = proxy.trap(vm, if args.new_target().is_some() { vm.names.construct } else { vm.names.apply })?;
        if trap.function.is_none() {
            return match args.new_target() {
                Some(new_target) => vm.construct_with_target(trap.target, args.all(), new_target).map(Value::from),
                None => vm.call(trap.target.into(), args.this(), args.all()),
            };
        }
        let list = vm.array_from(args.all()).into();
        let Some(new_target) = args.new_target() else { return trap.call(vm, &[args.this(), list]) };
        let result = trap.call(vm, &[list, new_target.into()])?;
        if result.is_object() { Ok(result) } else { Err(vm.type_error("proxy [[Construct]] must return an object")) }
    }
}

#[cold]
fn revoked(vm: &mut Vm, operation: &dyn Display) -> Throw {
    vm.type_error(format!("Cannot perform '{operation}' on a proxy that has been revoked"))
}

/// A proxy with no trap passes the operation on, and proxies and prototypes can form a circle. As tail calls, those steps
/// would take no stack and never end. Work that is left for after the call keeps the compiler from making them so.
impl Drop for Trap {
    #[inline(always)]
    fn drop(&mut self) {
        std::hint::black_box(self.target);
    }
}

impl Trap {
    /// Calls the handler's function, which must exist, with the target and then `rest`.
    #[inline(always)]
    fn call<const COUNT: usize>(&self, vm: &mut Vm, rest: &[Value; COUNT]) -> JsResult<Value> {
        self.call_with(vm, None, rest)
    }

    /// Like [`Trap::call`], with `key` before `rest`.
    #[inline(always)]
    fn call_with_key<const COUNT: usize>(
        &self,
        vm: &mut Vm,
        key: PropertyKey,
        rest: &[Value; COUNT],
    ) -> JsResult<Value> {
        let key = key.to_value(vm);
        self.call_with(vm, Some(key), rest)
    }

    #[inline(always)]
    fn call_with<const COUNT: usize>(&self, vm: &mut Vm, key: Option<Value>, rest: &[Value; COUNT]) -> JsResult<Value> {
        let function = self.function.expect("the handler has this trap");
        let mut argv = [Value::UNDEFINED; 6];
        argv[..4].copy_from_slice(&[function.into(), self.handler.into(), self.target.into(), key.unwrap_or_default()]);
        let start = 3 + usize::from(key.is_some());
        argv[start..start + COUNT].copy_from_slice(rest);
        vm.call_argv(&argv[..start + COUNT])
    }

    /// The TypeError for a result that breaks an invariant.
    #[cold]
    fn violation(&self, vm: &mut Vm, problem: impl Display) -> Throw {
        vm.type_error(format!("'{}' on proxy: {problem}", self.name))
    }
}
