//! Calls that do not stay in the dispatch loop.

use minijs_heap::{Gc, HeapCell};
use minijs_object::{
    ArrayIterator, CallSite, Closure, Hint, JsResult, KeyedSite, MAX_ARGUMENTS, NativeFunction, Object,
    OrderedIterator, Stepped, StringIterator, Value, Vm, Yields,
};

use super::Origin;

#[inline(always)]
pub(crate) fn record(origin: Origin, site: &CallSite, callee: Value) {
    let family = callee.downcast::<Closure>().map_or(callee, |closure| closure.template.into());
    site.record(origin.feedback, callee, family);
}

#[inline(always)]
fn checked_callee(
    vm: &mut Vm,
    origin: Origin,
    site: &CallSite,
    callee: Value,
    constructs: bool,
) -> JsResult<Gc<Object>> {
    #[cold]
    fn refuse(vm: &mut Vm, origin: Origin, site: &CallSite, callee: Value, role: &str) -> minijs_object::Throw {
        site.give_up();
        vm.type_error(format!("{} is not a {role}", origin.subject(callee)))
    }
    let (flag, role) = if constructs { (Object::CONSTRUCTOR, "constructor") } else { (Object::CALLABLE, "function") };
    let object = callee.as_object().filter(|object| object.has_flag(flag));
    let object = object.ok_or_else(|| refuse(vm, origin, site, callee, role))?;
    record(origin, site, callee);
    Ok(object)
}

/// `argv` is the callee, the receiver and the arguments.
#[inline(never)]
pub(crate) fn call(vm: &mut Vm, origin: Origin, site: &CallSite, argv: &[Value]) -> JsResult<Value> {
    checked_callee(vm, origin, site, argv[0], false)?;
    // The optimizer computes `Math.min` and the like in integers, unless they have been given doubles.
    if argv[2..].iter().any(|argument| argument.is_double()) {
        origin.feedback.add_hint(origin.pc, Hint::NUMBER);
    }
    // And it takes the list of an `apply` for an array without holes, unless that has been another object.
    if let [_, _, _, list] = *argv
        && list.as_object().is_some_and(|list| !is_packed_array(list))
    {
        origin.feedback.add_hint(origin.pc, Hint::OBJECT);
    }
    vm.call_argv(argv)
}

fn is_packed_array(object: Gc<Object>) -> bool {
    object.is_array() && object.elements_kind().is_dense() && !object.elements_kind().is_holey()
}

/// `window` is the callee, `new.target` and the arguments.
#[inline(never)]
pub(crate) fn construct(vm: &mut Vm, origin: Origin, site: &CallSite, window: &[Value]) -> JsResult<Value> {
    let callee = checked_callee(vm, origin, site, window[0], true)?;
    vm.construct_with_target(callee, &window[2..], window[1].as_object().unwrap_or(callee)).map(Value::from)
}

/// The `this` that a constructor starts with: a new object, or the hole if it is derived.
#[inline(never)]
pub(crate) fn allocate_receiver(vm: &mut Vm, callee: Gc<Closure>, new_target: Value) -> JsResult<Value> {
    match new_target.as_object() {
        Some(new_target) if callee.object.has_flag(Object::BASE_CONSTRUCTOR) => {
            vm.new_instance(new_target).map(Value::from)
        }
        _ => Ok(Value::HOLE),
    }
}

/// Gives `finish` the window with its last item replaced by what that yields.
#[inline(never)]
pub(crate) fn with_spread(
    vm: &mut Vm,
    origin: Origin,
    site: &CallSite,
    window: &[Value],
    finish: fn(&mut Vm, Origin, &CallSite, &[Value]) -> JsResult<Value>,
) -> JsResult<Value> {
    let (&iterable, leading) = window.split_last().expect("a spread call has an argument");
    // The optimizer passes the elements of plain arrays without holes as they lie, unless there has been anything else.
    if !iterable.as_object().is_some_and(|list| is_packed_array(list) && list.is_pristine_array(vm)) {
        origin.feedback.add_hint(origin.pc, Hint::OBJECT);
    }
    // The stack keeps a short list alive. A longer one must be a root.
    let mut argv = [Value::UNDEFINED; 48];
    if let Some(values) = pristine_elements(vm, iterable)
        && let Some(argv) = argv.get_mut(..leading.len() + values.len())
    {
        for (place, value) in argv.iter_mut().zip(leading.iter().chain(values)) {
            *place = value.or_undefined();
        }
        return finish(vm, origin, site, argv);
    }
    let mut list = iterable.iterate_to_list(vm)?;
    if list.len() > MAX_ARGUMENTS {
        return Err(vm.stack_overflow());
    }
    list.edit(&vm.heap).splice(..0, leading.iter().copied());
    finish(vm, origin, site, &list)
}

/// The elements of an array that iterating would just read, where a hole is `undefined`.
#[inline]
pub(super) fn pristine_elements(vm: &mut Vm, iterable: Value) -> Option<&[Value]> {
    iterable.as_indexable_array(vm)?.flat_elements(vm)
}

/// The iterator's next value, or the hole.
pub(crate) fn step_native(vm: &mut Vm, origin: Origin, site: u32, iterator: Value, next: Value) -> JsResult<Value> {
    let next = next.downcast::<NativeFunction>().expect("the bytecode tested it");
    let (hint, value) = match next.native.quick_step.map_or(Stepped::Refused, |step| (step.run)(vm, iterator, false)) {
        Stepped::Value(value) => (Hint::STEPPED_VALUE, value),
        Stepped::Pair(key, value) => (Hint::STEPPED_PAIR, vm.array_from(&[key, value]).into()),
        Stepped::End => (Hint::empty(), Value::HOLE),
        Stepped::Refused => {
            origin.feedback.add_hint(origin.pc, Hint::STEPPED_SLOWLY);
            return next.step_in_full(vm, iterator);
        }
    };
    origin.feedback.add_hint(origin.pc, hint | record_iterator(&origin.feedback.keyed[site as usize], iterator));
    Ok(value)
}

/// The hint for the kind of an iterator. The site is told what an array's iterator goes over.
fn record_iterator(site: &KeyedSite, iterator: Value) -> Hint {
    match iterator.payload::<ArrayIterator>() {
        Some(iterator) if iterator.yields != Yields::Keys => {
            iterator.target.get().inspect(|target| site.record_receiver(target.header()));
            Hint::STEPPED_ARRAY
        }
        _ if iterator.payload::<StringIterator>().is_some() => Hint::STEPPED_STRING,
        _ if iterator.payload::<OrderedIterator<Value>>().is_some() => Hint::STEPPED_MAP,
        _ if iterator.payload::<OrderedIterator<()>>().is_some() => Hint::STEPPED_SET,
        _ => Hint::STEPPED_OTHER,
    }
}
