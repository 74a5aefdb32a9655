//! Reading a named property through an inline cache.

use minijs_heap::{Gc, HeapCell};
use minijs_object::{
    Accessor, Action, Handler, JsResult, Kind, Object, Primitive, PropertyCell, PropertyKey, PropertySite, Slot, Value,
    Vm,
};

use super::{Origin, Site};

/// The result of the commonest handlers, which neither call nor fail.
#[inline(always)]
pub(crate) fn try_cached(site: &PropertySite, holder: Value) -> Option<Value> {
    let cell = holder.as_cell()?;
    let handler = site.find(cell.header().word.get())?.get();
    // SAFETY: only an object has a shape's id for its word, and the handler was made for that shape.
    unsafe { handler.try_load(cell.cast()) }
}

#[inline(always)]
pub(crate) fn get_named(vm: &mut Vm, at: Site, site: u32, object: Value) -> JsResult<Value> {
    let site = at.property(site);
    match try_cached(site, object) {
        Some(value) => Ok(value),
        None => load(vm, at.miss(), site, object, object),
    }
}

/// Reads the site's key from `holder`, for `receiver`. This first step calls nothing, and so saves no registers.
#[inline(never)]
pub(crate) fn load(
    vm: &mut Vm,
    origin: Origin,
    site: &PropertySite,
    holder: Value,
    receiver: Value,
) -> JsResult<Value> {
    let quick = if let Some(object) = holder.as_object() {
        let shared = site.is_megamorphic().then(|| vm.caches.load.find(object.shape_id(), site.key())).flatten();
        // SAFETY: the handler was found under the object's shape.
        shared.and_then(|handler| unsafe { handler.try_load(object) })
    } else {
        holder.as_string().and_then(|string| match site.find(Primitive::String as u32)?.get() {
            Handler { action: Action::StringLength, .. } => Some(Value::int32(string.len() as i32)),
            handler => (handler.action == Action::Constant && handler.is_valid()).then_some(handler.target),
        })
    };
    quick.map_or_else(|| load_slowly(vm, origin, site, holder, receiver), Ok)
}

/// Reads through any handler, and makes one if there is none.
#[inline(never)]
fn load_slowly(vm: &mut Vm, origin: Origin, site: &PropertySite, holder: Value, receiver: Value) -> JsResult<Value> {
    let key = site.key();
    let Some(shape) = cache_shape(holder) else {
        site.give_up();
        return holder.get(vm, key);
    };
    let own = site.find(shape).map(|place| place.get());
    if own.is_none() && site.is_megamorphic() && !holder.is_object() {
        return from_primitive(vm, holder, key);
    }
    let cached = own.or_else(|| site.is_megamorphic().then(|| vm.caches.load.find(shape, key)).flatten());
    if let Some(handler) = cached.filter(Handler::is_valid)
        // SAFETY: the handler was found under the holder's shape.
        && let Some(result) = unsafe { apply(vm, &handler, key, holder, receiver) }
    {
        return result;
    }
    miss(vm, origin, site, holder, receiver)
}

/// A read such as `value.then` at a megamorphic site. The shared cache serves all realms, so it is asked about the prototype.
fn from_primitive(vm: &mut Vm, primitive: Value, key: PropertyKey) -> JsResult<Value> {
    let prototype = primitive.primitive_prototype(vm).filter(|_| key != vm.names.length);
    prototype.and_then(|prototype| peek_shared(vm, prototype, key)).map_or_else(|| primitive.get(vm, key), Ok)
}

/// What a receiver is cached under. `undefined` and `null` are not.
#[inline(always)]
fn cache_shape(value: Value) -> Option<u32> {
    let primitive = match value.as_object() {
        Some(object) => return Some(object.shape_id()),
        None if value.is_string() => Primitive::String,
        None if value.is_number() => Primitive::Number,
        None if value.is_boolean() => Primitive::Boolean,
        None if value.is_symbol() => Primitive::Symbol,
        None if value.is_bigint() => Primitive::BigInt,
        None => return None,
    };
    Some(primitive as u32)
}

/// Runs a valid handler, unless it turns out to be stale.
///
/// # Safety
/// It was made for the holder's shape.
#[inline(always)]
unsafe fn apply(
    vm: &mut Vm,
    handler: &Handler,
    key: PropertyKey,
    holder: Value,
    receiver: Value,
) -> Option<JsResult<Value>> {
    let index = handler.index.into();
    // SAFETY: the shape lists the slot; that of a holder on the chain does while the handler is valid.
    let read = |object: Value, slot| Some(unsafe { object.as_object()?.load(slot) });
    Some(Ok(match handler.action {
        Action::InlineField => read(holder, Slot::Inline(index))?,
        Action::OuterField => read(holder, Slot::OutOfLine(index))?,
        Action::Constant => handler.target,
        Action::StringLength => holder.as_string()?.len().into(),
        Action::ArrayLength => holder.as_object()?.array_length().into(),
        Action::HolderField => handler.target.as_object()?.slot(index),
        Action::Cell => handler.target.downcast::<PropertyCell>()?.get().present()?,
        Action::Accessor => return Some(vm.call(handler.target, receiver, &[])),
        Action::OwnAccessor => return Some(holder.as_object()?.slot(index).downcast::<Accessor>()?.get(vm, receiver)),
        Action::Generic => return Some(uncached(vm, key, holder, receiver)),
        Action::Stale | Action::AddInlineField | Action::AddOuterField | Action::GrowAndAddField => return None,
    }))
}

fn uncached(vm: &mut Vm, key: PropertyKey, holder: Value, receiver: Value) -> JsResult<Value> {
    match holder.as_object() {
        Some(object) => object.get_with_receiver(vm, key, receiver),
        None => holder.get(vm, key),
    }
}

#[inline(never)]
fn miss(vm: &mut Vm, origin: Origin, site: &PropertySite, holder: Value, receiver: Value) -> JsResult<Value> {
    let key = site.key();
    // Caching would have each of many tables change its shape whenever it grows, to save just one lookup.
    if let Some(table) = holder.as_object().filter(|object| site.is_megamorphic() && object.shape().is_dictionary())
        && let Some(own) = table.shape().lookup(key)
    {
        return table.read_own(vm, own).read(vm, receiver);
    }
    // A site that asks each new function for its `length` would never gain from a handler. One that lives on soon gets one.
    if let Some(function) = holder.as_object().filter(|object| object.shape().is_lazy())
        && !site.is_unreached()
        && !vm.caches.load.samples_miss()
        && let Some(value) = function.peek_standard_property(vm, key)
    {
        return Ok(value);
    }
    let handler = make_handler(vm, key, holder);
    if !site.insert(origin.feedback, handler) && holder.is_object() {
        vm.caches.load.insert(key, handler);
    }
    // SAFETY: the handler was just made for the holder.
    unsafe { apply(vm, &handler, key, holder, receiver) }.unwrap_or_else(|| uncached(vm, key, holder, receiver))
}

fn make_handler(vm: &mut Vm, key: PropertyKey, holder: Value) -> Handler {
    if holder.is_string() && key == vm.names.length {
        return Handler::new(Primitive::String as u32, Action::StringLength);
    }
    let plan = match holder.as_object() {
        Some(object) => object.plan_load(vm, key),
        None => holder.primitive_prototype(vm).and_then(|prototype| prototype.plan_inherited_load(vm, key)),
    };
    // Planning may have changed the shape.
    let shape = cache_shape(holder).expect("the holder is not nullish");
    Handler::for_load(shape, plan, key, holder)
}

/// Remembers an object's shape for the optimizer, at a site that makes no use of handlers.
pub(super) fn note_receiver(origin: Origin, site: &PropertySite, object: Gc<Object>) {
    if !site.is_megamorphic() && site.find(object.shape_id()).is_none() {
        site.insert(origin.feedback, Handler::new(object.shape_id(), Action::Stale));
    }
}

/// Reads a data property through the cache that megamorphic sites share, if that can be done without calling anything.
#[inline(always)]
pub(super) fn peek_shared(vm: &mut Vm, object: Gc<Object>, key: PropertyKey) -> Option<Value> {
    let handler = vm.caches.load.find(object.shape_id(), key).filter(Handler::is_valid).unwrap_or_else(|| {
        let handler = make_handler(vm, key, object.into());
        vm.caches.load.insert(key, handler);
        handler
    });
    // SAFETY: the handler is for the object's shape.
    unsafe { handler.try_load(object) }
}

/// Whether accesses to an object by computed names are worth caching. A dictionary would change its shape for it.
#[inline(always)]
pub(super) fn is_record(object: Gc<Object>) -> bool {
    object.kind() == Kind::Ordinary && !object.shape().is_dictionary()
}

/// [`Object::get_quietly`] for optimized code that has missed the shared cache, and should find the property there next time.
pub fn get_and_cache(vm: &mut Vm, object: Gc<Object>, key: PropertyKey) -> Option<Value> {
    let is_cached = |vm: &Vm| vm.caches.load.find(object.shape_id(), key).is_some_and(|handler| handler.is_valid());
    let uses_cache = !key.is_index() && is_record(object) && (is_cached(vm) || object.may_plan_for_computed(key));
    uses_cache.then(|| peek_shared(vm, object, key)).flatten().or_else(|| object.get_quietly(vm, key))
}
