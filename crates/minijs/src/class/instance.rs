//! The objects of a host's class, and borrowing their data.

use crate::host_object::Contained;
use crate::{Context, Error, FromJs, IntoJs, Result, Tracer, Value};
use minijs_heap::{Gc, Owner, Trace};
use minijs_object::{Object, payload};
use std::any::TypeId;
use std::cell::{Ref, RefCell, RefMut};
use std::collections::HashMap;
use std::rc::Rc;

/// A type that the instances of a [`Class`](crate::Class) can own. It is [`IntoJs`]: it becomes a new instance.
pub trait HostClass: 'static {
    /// Shows the collector the [`Traced`](crate::Traced) values inside, so that a cycle through them can be freed.
    fn trace(&self, _tracer: &mut Tracer) {}
}

/// The prototypes of the classes that have been made in a realm.
#[derive(Default)]
struct Prototypes(RefCell<HashMap<TypeId, Gc<Object>>>);

payload!(Prototypes, "Prototypes");

impl Trace for Prototypes {
    fn trace(&self, tracer: &mut minijs_heap::Tracer) {
        self.0.borrow().values().for_each(|prototype| prototype.trace(tracer));
    }
}

pub(super) fn set_prototype<T: HostClass>(context: &mut Context, prototype: &Value) -> Result<()> {
    let prototype = prototype.object(context)?;
    context.run(|vm| {
        let prototypes = vm.realm().extension::<Prototypes>(vm);
        prototypes.0.borrow_mut().insert(TypeId::of::<T>(), prototype);
        prototypes.barrier();
        Ok(())
    })
}

/// The name of a type, without the modules that it is in.
fn short_name<T>() -> &'static str {
    let name = std::any::type_name::<T>();
    let path = name.split('<').next().unwrap_or(name);
    path.rsplit("::").next().unwrap_or(path)
}

#[diagnostic::do_not_recommend]
impl<T: HostClass> IntoJs for T {
    fn into_js(self, context: &mut Context) -> Result<Value> {
        let data = Contained::new(Rc::new(RefCell::new(self)));
        let state = context.state().clone();
        context.make(|vm| {
            let prototype = vm.realm().extension::<Prototypes>(vm).0.borrow().get(&TypeId::of::<T>()).copied();
            let Some(prototype) = prototype else {
                return Err(vm.type_error(format!("No class has been made for {} in this realm", short_name::<T>())));
            };
            let object = crate::host_object::new(vm, prototype, Rc::<RefCell<T>>::clone(&data));
            state.traced.add_instance(vm, object, &data);
            Ok(object)
        })
    }
}

/// An instance of a [`Class`](crate::Class), which it keeps alive. It is [`FromJs`] and [`IntoJs`], so this is how a
/// function takes an instance, and how a method gives back its own.
pub struct Instance<T> {
    object: Value,
    data: Rc<RefCell<T>>,
}

impl<T> Instance<T> {
    /// Its data. That is a `TypeError` while it is borrowed mutably.
    pub fn borrow(&self) -> Result<Ref<'_, T>> {
        borrow(&self.data)
    }

    /// Its data, to change. That is a `TypeError` while it is borrowed.
    pub fn borrow_mut(&self) -> Result<RefMut<'_, T>> {
        borrow_mut(&self.data)
    }

    /// The JavaScript object.
    pub fn value(&self) -> &Value {
        &self.object
    }
}

pub(super) fn data_of<T: HostClass>(context: &Context, value: &Value) -> Result<Rc<RefCell<T>>> {
    let value = value.raw(context.vm())?;
    crate::host_object::data(value)
        .ok_or_else(|| crate::value::mismatch(&format!("an instance of {}", short_name::<T>()), value))
}

pub(super) fn borrow<T>(data: &RefCell<T>) -> Result<Ref<'_, T>> {
    data.try_borrow().map_err(|_| in_use::<T>())
}

pub(super) fn borrow_mut<T>(data: &RefCell<T>) -> Result<RefMut<'_, T>> {
    data.try_borrow_mut().map_err(|_| in_use::<T>())
}

fn in_use<T>() -> Error {
    Error::type_error(format!("This {} is in use by a call that has not returned", short_name::<T>()))
}

impl<T: HostClass> FromJs for Instance<T> {
    fn from_js(context: &mut Context, value: &Value) -> Result<Self> {
        Ok(Instance { object: value.clone(), data: data_of(context, value)? })
    }
}

impl<T> IntoJs for Instance<T> {
    fn into_js(self, _: &mut Context) -> Result<Value> {
        Ok(self.object)
    }
}

impl<T> Clone for Instance<T> {
    fn clone(&self) -> Self {
        Instance { object: self.object.clone(), data: self.data.clone() }
    }
}

impl<T> std::fmt::Debug for Instance<T> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct(short_name::<T>()).finish_non_exhaustive()
    }
}
