//! Writing and defining a named property through an inline cache.

use minijs_heap::{Gc, HeapCell};
use minijs_object::{
    Accessor, Action, Handler, JsResult, Kind, Object, PropertyCell, PropertyKey, PropertySite, Value, Vm,
};

use super::{Origin, Site};

/// Which of the language's ways of writing a property a site uses.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Write {
    Sloppy,
    Strict,
    /// CreateDataPropertyOrThrow.
    Define,
    /// Overwrites a private field.
    SetPrivate,
    /// Adds a private field.
    DefinePrivate,
}

impl Write {
    #[inline(always)]
    pub(crate) fn assign(strict: bool) -> Self {
        if strict { Self::Strict } else { Self::Sloppy }
    }

    #[inline(always)]
    pub(super) fn is_assignment(self) -> bool {
        matches!(self, Self::Sloppy | Self::Strict)
    }

    /// Does the write with no cache.
    pub(super) fn perform(self, vm: &mut Vm, target: Value, key: PropertyKey, value: Value) -> JsResult<()> {
        match self {
            Self::Sloppy | Self::Strict => target.set(vm, key, value, self == Self::Strict),
            Self::Define => target.to_object(vm)?.create_data_property(vm, key, value),
            Self::SetPrivate | Self::DefinePrivate => super::private::write(vm, target, key, value, self),
        }
    }
}

/// Does the store if its handler is one that neither calls nor allocates.
#[inline(always)]
pub(crate) fn try_cached(site: &PropertySite, target: Value, value: Value) -> Option<()> {
    let cell = target.as_cell()?;
    let handler = site.find(cell.header().word.get())?.get();
    // SAFETY: only an object has a shape's id for its word, and the handler was made for that shape.
    unsafe { handler.try_store(cell.cast(), value) }
}

#[inline(always)]
pub(crate) fn set_named(vm: &mut Vm, at: Site, site: u32, target: Value, value: Value, write: Write) -> JsResult<()> {
    let site = at.property(site);
    try_cached(site, target, value).map_or_else(|| store(vm, at.miss(), site, target, value, write), Ok)
}

/// Writes the site's key through any handler, and makes one if there is none.
#[inline(never)]
pub(crate) fn store(
    vm: &mut Vm,
    origin: Origin,
    site: &PropertySite,
    target: Value,
    value: Value,
    write: Write,
) -> JsResult<()> {
    let key = site.key();
    let Some(object) = target.as_object() else {
        site.give_up();
        return write.perform(vm, target, key, value);
    };
    // Definitions stay out of the shared cache, where they would be taken for assignments.
    let shares = write.is_assignment();
    let cached = site
        .find(object.shape_id())
        .map(|place| place.get())
        .or_else(|| (shares && site.is_megamorphic()).then(|| vm.caches.store.find(object.shape_id(), key)).flatten());
    if let Some(handler) = cached.filter(Handler::is_valid)
        // SAFETY: the handler was found under the object's shape.
        && let Some(result) = unsafe { apply(vm, &handler, object, value) }
    {
        return result;
    }
    if cached.is_some() && shares && try_set_length(vm, object, key, value)? {
        return Ok(());
    }
    // A plan for a proxy would come out the same again.
    let needs_plan = cached.is_none() || object.kind() != Kind::Proxy;
    if needs_plan && (!site.is_megamorphic() || (shares && !object.shape().is_dictionary())) {
        let handler = make_handler(vm, object, key, write);
        if !site.insert(origin.feedback, handler) && shares {
            vm.share_store_handler(key, handler);
        }
    }
    write.perform(vm, target, key, value)
}

/// Assigns a small integer to the `length` of a dense array, which no handler does.
fn try_set_length(vm: &mut Vm, object: Gc<Object>, key: PropertyKey, value: Value) -> JsResult<bool> {
    match value.as_int32().and_then(|length| u32::try_from(length).ok()) {
        Some(length) if key == vm.names.length && object.is_array() && object.elements_kind().is_dense() => {
            object.set_array_length(vm, length)
        }
        _ => Ok(false),
    }
}

/// Assigns to a [record](super::load::is_record) by one of many names, through the cache that megamorphic sites share.
pub(super) fn assign_computed(
    vm: &mut Vm,
    object: Gc<Object>,
    key: PropertyKey,
    value: Value,
    strict: bool,
) -> JsResult<()> {
    let write = Write::assign(strict);
    match vm.caches.store.find(object.shape_id(), key).filter(Handler::is_valid) {
        // SAFETY: the handler was found under the object's shape.
        Some(handler) if let Some(result) = unsafe { apply(vm, &handler, object, value) } => return result,
        None if object.may_plan_for_computed(key) => {
            let handler = make_handler(vm, object, key, write);
            vm.share_store_handler(key, handler);
        }
        _ => {}
    }
    if object.assign_plainly(vm, key, value) { Ok(()) } else { write.perform(vm, object.into(), key, value) }
}

/// Runs a valid handler, unless it turns out not to apply.
///
/// # Safety
/// It was made for the object's shape.
#[inline(always)]
unsafe fn apply(vm: &mut Vm, handler: &Handler, object: Gc<Object>, value: Value) -> Option<JsResult<()>> {
    let setter = match handler.action {
        Action::GrowAndAddField => {
            object.add_by_transition(vm, handler.target.downcast()?, value);
            return Some(Ok(()));
        }
        Action::Cell => {
            handler.target.downcast::<PropertyCell>().filter(|cell| !cell.get().is_hole())?.set(vm, value);
            return Some(Ok(()));
        }
        Action::Accessor => handler.target,
        Action::OwnAccessor => object.slot(handler.index.into()).downcast::<Accessor>()?.setter.defined()?,
        // SAFETY: by the caller's promise.
        _ => return unsafe { handler.try_store(object, value) }.map(Ok),
    };
    Some(vm.call(setter, object.into(), &[value]).map(drop))
}

#[inline(never)]
fn make_handler(vm: &mut Vm, object: Gc<Object>, key: PropertyKey, write: Write) -> Handler {
    let plan = match write {
        Write::Sloppy | Write::Strict | Write::SetPrivate => object.plan_store(vm, key),
        Write::Define | Write::DefinePrivate => object.shape().plan_define(vm, key),
    };
    Handler::for_store(object, plan, key)
}
