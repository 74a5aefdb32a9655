//! Shortcuts: the usual case of a built-in function, as a plain Rust function that runs no JavaScript.
//!
//! Optimized code calls one directly, with its operands in registers, and afterwards still knows all that it knew about
//! shapes and fields. A shortcut gives the hole when the case is not its own, and the function is then called in full.

use crate::{Args, JsResult, Kind, Property, PropertyKey, TypedArray, Value, Vm};

/// Is given the receiver and two arguments, with `undefined` for any that are missing. It may allocate, but it runs no
/// JavaScript, does not throw, and gives no object another shape.
pub type ShortcutFn = extern "C" fn(&mut Vm, Value, Value, Value) -> Value;

#[derive(Clone, Copy)]
pub enum Shortcut {
    /// Changes nothing, as `Map.prototype.get` does.
    Query(ShortcutFn),
    /// Changes only what Rust code keeps, as `Map.prototype.set` does.
    Command(ShortcutFn),
    /// A command that also sets its receiver's `lastIndex`, as `RegExp.prototype.test` does.
    Search(ShortcutFn),
    /// What `new` gives when it has no arguments, as in `new Map()`. It never gives the hole.
    Construct(ShortcutFn),
}

/// The [`ShortcutFn`] that runs the body of a built-in function whenever `guard` accepts the receiver and the arguments.
///
/// The guard has to rule out all that could run JavaScript. The body must not ask how many arguments it was given.
#[macro_export]
macro_rules! shortcut {
    ($guard:expr, $body:expr) => {{
        use $crate::{Value, Vm};
        extern "C" fn shortcut(vm: &mut Vm, this: Value, first: Value, second: Value) -> Value {
            $crate::shortcut::run(vm, [this, first, second], $guard, $body)
        }
        shortcut
    }};
}

/// A [`method`](crate::definition::method) whose body is also its query, for the operands that `guard` accepts.
#[macro_export]
macro_rules! query_method {
    ($path:literal, $length:literal, $guard:expr, $body:expr) => {
        $crate::definition::method($path, $length, $body).with_query($crate::shortcut!($guard, $body))
    };
}

/// A [`getter`](crate::definition::getter) whose body is also its query.
#[macro_export]
macro_rules! query_getter {
    ($path:literal, $body:expr) => {
        $crate::definition::getter($path, $body).with_query($crate::shortcut!($crate::shortcut::always, $body))
    };
}

/// The body of the function that [`shortcut!`] makes.
#[inline(always)]
pub fn run(
    vm: &mut Vm,
    operands @ [this, first, second]: [Value; 3],
    guard: impl FnOnce([Value; 3]) -> bool,
    body: impl FnOnce(&mut Vm, Args) -> JsResult<Value>,
) -> Value {
    if !guard(operands) {
        return Value::HOLE;
    }
    let no_callee = Value::UNDEFINED;
    let result = vm.contain_panic(|vm| body(vm, Args::new(&[no_callee, this, first, second], Value::UNDEFINED)));
    vm.answer_or_hole(result)
}

/// What [`Object::find_among_ordinary`](crate::Object::find_among_ordinary) gives, for any operands.
#[inline(always)]
fn find_name(target: Value, key: Value) -> Option<Option<Property>> {
    target.as_object()?.find_among_ordinary(PropertyKey::from_known_name(key)?)
}

/// The shortcut of `key in target` and of `Reflect.has`.
pub extern "C" fn has_key(vm: &mut Vm, target: Value, key: Value) -> Value {
    #[inline(never)]
    extern "C" fn has_any_key(vm: &mut Vm, target: Value, key: Value) -> Value {
        let operands = target.as_object().zip(PropertyKey::from_primitive(vm, key));
        operands
            .and_then(|(object, key)| object.find_quietly(vm, key))
            .map_or(Value::HOLE, |found| found.is_some().into())
    }
    match find_name(target, key) {
        Some(found) => answer_and_sample(vm, found.is_some(), target, key),
        None => has_any_key(vm, target, key),
    }
}

/// Optimized code asks whether an object has a name only when the shared cache does not say. Now and then this tells it.
#[inline(always)]
fn answer_and_sample(vm: &mut Vm, answer: bool, target: Value, key: Value) -> Value {
    #[cold]
    #[inline(never)]
    extern "C" fn cache(vm: &mut Vm, answer: bool, target: Value, key: Value) -> Value {
        if let Some((object, name)) = target.as_object().zip(PropertyKey::from_known_name(key)) {
            object.cache_load(vm, name);
        }
        answer.into()
    }
    if vm.caches.load.samples_miss() { cache(vm, answer, target, key) } else { answer.into() }
}

/// The shortcut of `target[key]` and of `Reflect.get`.
pub extern "C" fn get_key(vm: &mut Vm, target: Value, key: Value) -> Value {
    find_name(target, key).map_or_else(|| get_any_key(vm, target, key), answer_for)
}

/// What reading gives once the lookup has ended, or the hole if that takes a getter.
#[inline(always)]
fn answer_for(found: Option<Property>) -> Value {
    found.map_or(Value::UNDEFINED, |property| property.as_data().unwrap_or(Value::HOLE))
}

#[inline(never)]
extern "C" fn get_any_key(vm: &mut Vm, target: Value, key: Value) -> Value {
    let Some((object, key)) = target.as_object().zip(PropertyKey::from_primitive(vm, key)) else {
        return Value::HOLE;
    };
    if !key.is_index()
        && let Some(found) = object.find_among_ordinary(key)
    {
        return answer_for(found);
    }
    match key.as_index().zip(object.downcast::<TypedArray>()) {
        Some((index, array)) => array.get_element(vm, index as usize).unwrap_or_default(),
        None => object.get_quietly(vm, key).unwrap_or(Value::HOLE),
    }
}

/// The shortcut of `hasOwnProperty` and of `Object.hasOwn`.
#[inline(always)]
pub fn has_own_key(vm: &mut Vm, target: Value, key: Value) -> Value {
    #[inline(never)]
    extern "C" fn has_any_own_key(vm: &mut Vm, target: Value, key: Value) -> Value {
        run(vm, [target, key, Value::UNDEFINED], on_plain_receiver, |vm, _| {
            let key = key.to_property_key(vm)?;
            target.to_object(vm)?.has_own_property(vm, key).map(Value::from)
        })
    }
    match target.as_object().filter(|object| object.kind() == Kind::Ordinary).zip(PropertyKey::from_known_name(key)) {
        Some((object, name)) => answer_and_sample(vm, object.shape().lookup_in_line(name).is_some(), target, key),
        None => has_any_own_key(vm, target, key),
    }
}

/// A guard for a function that does not convert its operands, as the methods of `Map` do not.
#[inline(always)]
pub fn always(_: [Value; 3]) -> bool {
    true
}

/// A guard: no conversion of a primitive runs JavaScript.
#[inline(always)]
pub fn on_primitives(operands: [Value; 3]) -> bool {
    !operands[0].is_object() && on_primitive_arguments(operands)
}

/// A guard for a function that ignores its receiver.
#[inline(always)]
pub fn on_primitive_arguments([_, first, second]: [Value; 3]) -> bool {
    !first.is_object() && !second.is_object()
}

/// A guard for a method that looks at its receiver's own property, whose key is the argument.
#[inline(always)]
pub fn on_plain_receiver([this, key, _]: [Value; 3]) -> bool {
    is_plain(this) && !key.is_object()
}

/// A guard for a function that looks at its first argument's own properties, and takes a key as its second.
#[inline(always)]
pub fn on_plain_argument([_, object, key]: [Value; 3]) -> bool {
    is_plain(object) && !key.is_object()
}

/// Whether a value is an object whose own properties can be listed without running or making anything.
#[inline(always)]
fn is_plain(value: Value) -> bool {
    value.as_object().is_some_and(|it| !it.kind().is_exotic() && it.kind() != Kind::Global && !it.shape().is_lazy())
}

impl Vm {
    /// What a shortcut gives for a result. A failure is forgotten, since the full call that follows will repeat it.
    #[inline(always)]
    pub fn answer_or_hole(&mut self, result: JsResult<Value>) -> Value {
        result.unwrap_or_else(|thrown| self.forget_failure(thrown))
    }

    #[cold]
    fn forget_failure(&mut self, thrown: crate::Throw) -> Value {
        self.postpone_termination::<()>(Err(thrown));
        self.exception = Value::HOLE;
        Value::HOLE
    }
}
