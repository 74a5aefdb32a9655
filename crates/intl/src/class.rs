//! What the services' classes share: plain result objects, bound functions, and calls of constructors without `new`.

use minijs_object::{
    Args, Attributes, Field, Gc, Instance, Intrinsic, JsResult, Native, Object, Payload, PropertyDescriptor,
    PropertyKey, Symbol, Value, Vm,
};

use crate::cache::State;
use crate::options::Choice;

/// A plain object that is being filled.
pub(crate) struct Record<'a> {
    vm: &'a mut Vm,
    object: Gc<Object>,
}

impl<'a> Record<'a> {
    pub(crate) fn new(vm: &'a mut Vm) -> Self {
        let object = vm.new_object();
        Self { vm, object }
    }

    pub(crate) fn value(&mut self, key: &str, value: impl Into<Value>) -> JsResult<()> {
        let key = self.vm.key(key);
        self.object.create_data_property(self.vm, key, value.into())
    }

    pub(crate) fn text(&mut self, key: &str, text: &str) -> JsResult<()> {
        let string = self.vm.try_string(text)?;
        self.value(key, string)
    }

    pub(crate) fn integer(&mut self, key: &str, number: impl Into<i32>) -> JsResult<()> {
        self.value(key, Value::int32(number.into()))
    }

    pub(crate) fn choice(&mut self, key: &str, choice: impl Choice) -> JsResult<()> {
        self.text(key, choice.text())
    }

    pub(crate) fn finish(self) -> Value {
        self.object.into()
    }
}

pub(crate) fn array_of_texts(vm: &mut Vm, texts: impl IntoIterator<Item: AsRef<str>>) -> JsResult<Value> {
    let mut list = vm.new_list();
    for text in texts {
        list.push(Value::from(vm.try_string(text.as_ref())?));
    }
    vm.try_array_from(&list).map(Value::from)
}

/// The getter of `format` or `compare`: a function that captures the instance, and is kept in its `slot`.
pub(crate) fn bound_function<T: Payload>(
    vm: &mut Vm,
    instance: Gc<Instance<T>>,
    slot: &Field<Option<Gc<Object>>>,
    native: &'static Native,
) -> Value {
    if slot.get().is_none() {
        slot.set(instance, Some(vm.new_native_closure(native, &[instance.to_value()])));
    }
    slot.get().into()
}

/// The instance that the running [`bound_function`] belongs to.
#[inline]
pub(crate) fn bound_instance<T: Payload>(args: Args) -> Gc<Instance<T>> {
    args.captured(0).payload().expect("a bound function captures its instance")
}

/// The prototype for a constructor that may also be called without `new`.
pub(crate) fn legacy_prototype(vm: &mut Vm, args: Args, default: Intrinsic) -> JsResult<Gc<Object>> {
    vm.prototype_from_constructor(args.new_target().unwrap_or(args.callee()), default)
}

fn fallback_symbol(vm: &mut Vm) -> PropertyKey {
    let state = State::of(vm);
    let symbol = state.fallback_symbol.get().unwrap_or_else(|| {
        let description = vm.string("IntlLegacyConstructedSymbol");
        Symbol::new(vm, Some(description))
    });
    state.fallback_symbol.set(state, Some(symbol));
    symbol.into()
}

/// ChainNumberFormat and ChainDateTimeFormat: old code calls the constructor on an object that inherits from it.
pub(crate) fn chain(vm: &mut Vm, args: Args, instance: Value) -> JsResult<Value> {
    let Some(this) = args.this().as_object().filter(|_| args.new_target().is_none()) else { return Ok(instance) };
    if !Value::from(args.callee()).ordinary_has_instance(vm, this.into())? {
        return Ok(instance);
    }
    let key = fallback_symbol(vm);
    this.define_or_throw(vm, key, &PropertyDescriptor::data(instance, Attributes::NONE))?;
    Ok(this.into())
}

/// UnwrapNumberFormat and UnwrapDateTimeFormat: the receiver, or the instance that [`chain`] put on it.
#[inline]
pub(crate) fn unwrap<T: Payload>(vm: &mut Vm, args: Args, constructor: Intrinsic) -> JsResult<Gc<Instance<T>>> {
    let this = args.this();
    if let Some(instance) = this.payload() {
        return Ok(instance);
    }
    if !Value::from(vm.intrinsic(constructor)).ordinary_has_instance(vm, this)? {
        return Err(args.incompatible_receiver(vm));
    }
    let key = fallback_symbol(vm);
    this.get(vm, key)?.payload().ok_or_else(|| args.incompatible_receiver(vm))
}

/// The two arguments of a method for ranges.
pub(crate) fn range_arguments(vm: &mut Vm, args: Args) -> JsResult<[Value; 2]> {
    if args.get(0).is_undefined() || args.get(1).is_undefined() {
        return Err(vm.type_error(format!("{} needs both a start and an end", args.path())));
    }
    Ok([args.get(0), args.get(1)])
}
