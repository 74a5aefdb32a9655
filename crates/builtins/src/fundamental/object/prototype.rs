//! `Object.prototype`.

use minijs_object::definition::{Member, accessor, intrinsic, method};
use minijs_object::shortcut::on_plain_receiver;
use minijs_object::{
    Accessor, Args, BuiltinId, Definition, Gc, Intrinsic, JsResult, JsString, Kind, Native, PropertyDescriptor,
    PrototypeWalk, StringBuilder, Value, Vm, query_method,
};

pub static TO_STRING: Definition = Definition::function(
    Intrinsic::ObjectPrototypeToString,
    &Native::function("Object.prototype.toString", 0, to_string).with_query(to_string_query),
);

pub(super) static MEMBERS: &[Member] = &[
    method("Object.prototype.__defineGetter__", 2, |vm, args| define_accessor(vm, args, Half::Getter)),
    method("Object.prototype.__defineSetter__", 2, |vm, args| define_accessor(vm, args, Half::Setter)),
    method("Object.prototype.hasOwnProperty", 1, |vm, args| {
        let key = args.get(0).to_property_key(vm)?;
        args.this().to_object(vm)?.has_own_property(vm, key).map(Value::from)
    })
    .with_query(has_own_property_query)
    .known_as(BuiltinId::ObjectHasOwnProperty),
    method("Object.prototype.__lookupGetter__", 1, |vm, args| look_up_accessor(vm, args, |pair| pair.getter)),
    method("Object.prototype.__lookupSetter__", 1, |vm, args| look_up_accessor(vm, args, |pair| pair.setter)),
    method("Object.prototype.isPrototypeOf", 1, is_prototype_of),
    query_method!("Object.prototype.propertyIsEnumerable", 1, on_plain_receiver, |vm, args| {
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

/// What `toString` gives for a value that has no `Symbol.toStringTag`. Like all its results this is interned, since it
/// is nearly always compared with a literal.
#[inline(always)]
fn builtin_text(vm: &mut Vm, value: Value) -> JsResult<Gc<JsString>> {
    match value.kind() {
        Some(Kind::Ordinary) => Ok(vm.names.object_object.name()),
        Some(Kind::Array) => Ok(vm.names.object_array.name()),
        Some(Kind::String) => Ok(vm.names.object_string.name()),
        _ => rarer_builtin_text(vm, value),
    }
}

fn rarer_builtin_text(vm: &mut Vm, value: Value) -> JsResult<Gc<JsString>> {
    let primitive = value.unwrapped();
    let class = value.as_object().and_then(|object| object.payload_class()).map(|class| class.name);
    let key = match (value.kind(), class) {
        _ if value.is_array(vm)? => vm.names.object_array,
        _ if value.is_callable() => vm.names.object_function,

        (Some(Kind::Arguments | Kind::MappedArguments), _) => vm.key("[object Arguments]"),
        (Some(Kind::Error), _) => vm.key("[object Error]"),
        (_, Some("Date")) => vm.key("[object Date]"),
        (_, Some("RegExp")) => vm.key("[object RegExp]"),
        _ if primitive.is_string() => vm.names.object_string,
        _ if primitive.is_boolean() => vm.names.object_boolean,
        _ if primitive.is_number() => vm.names.object_number,
        _ if value.is_null() => vm.names.object_null,
        _ if value.is_undefined() => vm.names.object_undefined,
        _ => vm.names.object_object,
    };
    Ok(key.name())
}

fn tagged_text(vm: &mut Vm, tag: Gc<JsString>) -> JsResult<Gc<JsString>> {
    let mut text = StringBuilder::with_capacity(32);
    text.push_str("[object ");
    text.push_string(tag);
    text.push_byte(b']');
    text.check(vm)?;
    Ok(vm.intern_chars(text.chars()))
}

fn to_string(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let builtin = builtin_text(vm, args.this())?;
    if args.this().is_nullish() {
        return Ok(builtin.into());
    }
    let tag = args.this().to_object(vm)?.get(vm, vm.symbols.to_string_tag)?;
    tag.as_string().map_or(Ok(builtin), |tag| tagged_text(vm, tag)).map(Value::from)
}

extern "C" fn has_own_property_query(vm: &mut Vm, this: Value, key: Value, _: Value) -> Value {
    minijs_object::shortcut::has_own_key(vm, this, key)
}

extern "C" fn to_string_query(vm: &mut Vm, this: Value, _: Value, _: Value) -> Value {
    let holder = this.as_object().or_else(|| this.primitive_prototype(vm));
    let key = vm.symbols.to_string_tag;
    let tag = holder.map_or(Some(Value::UNDEFINED), |holder| {
        holder.get_from_cache(vm, key).or_else(|| holder.get_quietly(vm, key))
    });
    let text = match tag.map(Value::as_string) {
        None => return Value::HOLE,
        Some(None) => builtin_text(vm, this),
        Some(Some(tag)) => tagged_text(vm, tag),
    };
    vm.answer_or_hole(text.map(Value::from))
}
