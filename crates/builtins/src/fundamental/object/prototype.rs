//! `Object.prototype`.

use minijs_object::definition::{Member, accessor, intrinsic, method};
use minijs_object::{
    Accessor, Args, Definition, Gc, Intrinsic, JsResult, Kind, Native, Object, PropertyDescriptor, PrototypeWalk,
    StringBuilder, Value, Vm,
};

pub static TO_STRING: Definition = Definition::function(
    Intrinsic::ObjectPrototypeToString,
    &Native::function("Object.prototype.toString", 0, to_string),
);

pub(super) static MEMBERS: &[Member] = &[
    method("Object.prototype.__defineGetter__", 2, |vm, args| define_accessor(vm, args, Half::Getter)),
    method("Object.prototype.__defineSetter__", 2, |vm, args| define_accessor(vm, args, Half::Setter)),
    method("Object.prototype.hasOwnProperty", 1, |vm, args| {
        let key = args.get(0).to_property_key(vm)?;
        args.this().to_object(vm)?.has_own_property(vm, key).map(Value::from)
    }),
    method("Object.prototype.__lookupGetter__", 1, |vm, args| look_up_accessor(vm, args, |pair| pair.getter)),
    method("Object.prototype.__lookupSetter__", 1, |vm, args| look_up_accessor(vm, args, |pair| pair.setter)),
    method("Object.prototype.isPrototypeOf", 1, is_prototype_of),
    method("Object.prototype.propertyIsEnumerable", 1, |vm, args| {
        let key = args.get(0).to_property_key(vm)?;
        args.this().to_object(vm)?.has_enumerable_own(vm, key).map(Value::from)
    }),
    intrinsic("toString", Intrinsic::ObjectPrototypeToString),
    method("Object.prototype.valueOf", 0, |vm, args| args.this().to_object(vm).map(Value::from)),
    accessor(
        "Object.prototype.__proto__",
        |vm, args| Ok(args.this().to_object(vm)?.get_prototype_of(vm)?.into()),
        set_proto,
    ),
    method("Object.prototype.toLocaleString", 0, |vm, args| {
        let this = args.this().require_coercible(vm, "Object.prototype.toLocaleString")?;
        vm.invoke(this, vm.names.to_string, &[])
    }),
];

#[derive(PartialEq)]
enum Half {
    Getter,
    Setter,
}

fn define_accessor(vm: &mut Vm, args: Args, half: Half) -> JsResult<Value> {
    let (object, function) = (args.this().to_object(vm)?, args.get(1));
    if !function.is_callable() {
        return Err(vm.type_error(format!("{}: Expecting function", args.path())));
    }
    let descriptor = PropertyDescriptor {
        get: (half == Half::Getter).then_some(function),
        set: (half == Half::Setter).then_some(function),
        enumerable: Some(true),
        configurable: Some(true),
        ..PropertyDescriptor::default()
    };
    let key = args.get(0).to_property_key(vm)?;
    object.define_or_throw(vm, key, &descriptor).map(|()| Value::UNDEFINED)
}

fn look_up_accessor(vm: &mut Vm, args: Args, half: fn(Gc<Accessor>) -> Value) -> JsResult<Value> {
    let mut link = Some(args.this().to_object(vm)?);
    let key = args.get(0).to_property_key(vm)?;
    let mut walk = PrototypeWalk::default();
    while let Some(object) = link {
        if let Some(own) = object.get_own_property(vm, key)? {
            return Ok(own.as_accessor().map_or(Value::UNDEFINED, half));
        }
        link = walk.step(vm, object)?;
        vm.poll_interrupts()?;
    }
    Ok(Value::UNDEFINED)
}

fn is_prototype_of(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let Some(object) = args.get(0).as_object() else { return Ok(Value::FALSE) };
    let prototype = args.this().to_object(vm)?;
    object.inherits_from(vm, prototype).map(Value::from)
}

fn set_proto(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (this, prototype) = (args.this().require_coercible(vm, "set Object.prototype.__proto__")?, args.get(0));
    if let Some(object) = this.as_object().filter(|_| prototype.is_object() || prototype.is_null()) {
        super::set_prototype_or_throw(vm, object, prototype.as_object())?;
    }
    Ok(Value::UNDEFINED)
}

/// What `toString` gives for an object that has no `Symbol.toStringTag`.
fn builtin_text(vm: &mut Vm, object: Gc<Object>) -> JsResult<&'static str> {
    let wrapped = object.value().unwrapped();
    Ok(match (object.kind(), object.payload_class().map(|class| class.name)) {
        _ if object.value().is_array(vm)? => "[object Array]",
        _ if object.is_callable() => "[object Function]",
        (Kind::Arguments | Kind::MappedArguments, _) => "[object Arguments]",
        (Kind::Error, _) => "[object Error]",
        (Kind::StringWrapper, _) => "[object String]",
        (Kind::Wrapper, _) if wrapped.is_boolean() => "[object Boolean]",
        (Kind::Wrapper, _) if wrapped.is_number() => "[object Number]",
        (_, Some("Date")) => "[object Date]",
        (_, Some("RegExp")) => "[object RegExp]",
        _ => "[object Object]",
    })
}

/// The result is interned, since it is nearly always compared with a literal.
fn to_string(vm: &mut Vm, args: Args) -> JsResult<Value> {
    if args.this().is_nullish() {
        return Ok(vm.intern(if args.this().is_null() { "[object Null]" } else { "[object Undefined]" }).into());
    }
    let object = args.this().to_object(vm)?;
    let builtin = builtin_text(vm, object)?;
    let Some(tag) = object.get(vm, vm.symbols.to_string_tag)?.as_string() else { return Ok(vm.intern(builtin).into()) };
    let mut text = StringBuilder::with_capacity(32);
    text.push_str("[object ");
    text.push_string(tag);
    text.push_byte(b']');
    text.check(vm)?;
    Ok(vm.intern_chars(text.chars()).into())
}
