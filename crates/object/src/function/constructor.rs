//! What `new` needs from a constructor: the prototype and the first shape of its instances.
//!
//! Instances start with generous room for in-object slots. After a few have been made, the whole tree of their shapes
//! is cut down to what they turned out to use.

use std::cell::Cell;

use minijs_heap::{Field, Gc, Header, trace_fields};

use crate::watchpoint::LazyWatchpoint;
use crate::{Closure, Intrinsic, JsResult, Kind, Object, Shape, Value, Vm, Watchpoint, cell_type};

const TRACKED_CONSTRUCTIONS: u8 = 8;
/// The room, beyond what the constructor visibly needs, that the first instances get.
const SLACK: u32 = 24;

#[repr(C)]
pub(crate) struct ConstructorData {
    header: Header,
    initial_shape: Field<Option<Gc<Shape>>>,
    prototype_watchpoint: LazyWatchpoint,
    expected_properties: Cell<u32>,
    constructions_left: Cell<u8>,
}

cell_type!(ConstructorData, Kind::ConstructorData);
trace_fields!(ConstructorData { initial_shape, prototype_watchpoint });

impl ConstructorData {
    fn finish_tracking(&self, shape: Gc<Shape>) {
        if self.constructions_left.replace(0) != 0 {
            shape.trim_slack(self.expected_properties.get());
        }
    }
}

impl Closure {
    fn ensure_constructor_data(&self, vm: &mut Vm) -> Gc<ConstructorData> {
        self.constructor_data.get().unwrap_or_else(|| {
            let data = vm.allocate(ConstructorData {
                header: Kind::ConstructorData.header(),
                initial_shape: Field::new(None),
                prototype_watchpoint: LazyWatchpoint::default(),
                expected_properties: Cell::new(0),
                constructions_left: Cell::new(0),
            });
            self.constructor_data.set(self, Some(data));
            data
        })
    }

    /// The value of its `prototype`, if that is an own data property that cannot be deleted.
    pub fn prototype_property(&self, vm: &mut Vm) -> Option<Value> {
        let own = self.object.find_own(vm, vm.names.prototype).filter(|own| !own.attributes.is_configurable())?;
        self.object.read_own(vm, own).as_data()
    }

    /// Holds while [`Closure::prototype_property`], which must exist, and so the initial shape, stay the same.
    pub fn watch_prototype_property(&self, vm: &mut Vm) -> Gc<Watchpoint> {
        let data = self.ensure_constructor_data(vm);
        data.prototype_watchpoint.get(vm, data)
    }

    /// The shape that instances start with when this is `new.target`, for one more construction.
    #[inline]
    pub fn initial_shape(&self, vm: &mut Vm) -> Option<Gc<Shape>> {
        let known = self.constructor_data.get().filter(|data| data.constructions_left.get() == 0);
        known.and_then(|data| data.initial_shape.get()).or_else(|| self.track_construction(vm))
    }

    /// The first shape of the objects that this generator function gives, if [`Closure::keep_generator_shape`] was told
    /// it, and its `prototype` has not changed since.
    #[inline]
    pub fn generator_shape(&self) -> Option<Gc<Shape>> {
        self.constructor_data.get()?.initial_shape.get()
    }

    /// A generator function is no constructor, so it has no other use for an initial shape.
    pub fn keep_generator_shape(&self, vm: &mut Vm, shape: Gc<Shape>) {
        debug_assert!(!self.object.is_constructor());
        let data = self.ensure_constructor_data(vm);
        data.initial_shape.set(data, Some(shape));
    }

    /// The initial shape with its final size, for code that allocates instances itself.
    pub fn settled_initial_shape(&self, vm: &mut Vm) -> Option<Gc<Shape>> {
        let shape = self.initial_shape(vm)?;
        self.constructor_data.get()?.finish_tracking(shape);
        Some(shape)
    }

    #[inline(never)]
    fn track_construction(&self, vm: &mut Vm) -> Option<Gc<Shape>> {
        let data = self.ensure_constructor_data(vm);
        if let Some(shape) = data.initial_shape.get() {
            match data.constructions_left.get() {
                1 => data.finish_tracking(shape),
                left => data.constructions_left.set(left - 1),
            }
            return Some(shape);
        }
        let prototype = self.prototype_property(vm)?.as_object();
        let prototype = prototype.unwrap_or_else(|| self.template.realm().intrinsic(vm, Intrinsic::ObjectPrototype));
        let constructors = self.object.prototype_chain().map_while(|constructor| constructor.downcast::<Self>());
        let counts = constructors
            .take(Shape::MAX_INLINE_CAPACITY as usize)
            .map(|link| link.template.info().this_property_count());
        let expected = counts.fold(0, u32::saturating_add).min(Shape::MAX_INLINE_CAPACITY);
        let capacity = (expected + SLACK).min(Shape::MAX_INLINE_CAPACITY);
        let shape = Shape::new_root(vm, Some(prototype), Kind::Ordinary, capacity);
        data.initial_shape.set(data, Some(shape));
        data.expected_properties.set(expected);
        data.constructions_left.set(TRACKED_CONSTRUCTIONS);
        Some(shape)
    }
}

impl Object {
    /// Records that a closure's `prototype` is getting a new value.
    pub(crate) fn note_prototype_property_changed(&self, vm: &mut Vm) {
        if let Some(data) = self.downcast::<Closure>().and_then(|closure| closure.constructor_data.get()) {
            if let Some(shape) = data.initial_shape.get() {
                data.finish_tracking(shape);
            }
            data.initial_shape.set(data, None);
            data.prototype_watchpoint.fire(vm);
        }
    }
}

impl Vm {
    /// The `this` of a base constructor that is applied with this `new.target`.
    #[inline]
    pub fn new_instance(&mut self, new_target: Gc<Object>) -> JsResult<Gc<Object>> {
        if let Some(shape) = new_target.downcast::<Closure>().and_then(|closure| closure.initial_shape(self)) {
            return Ok(self.new_empty_object(shape));
        }
        let prototype = self.prototype_from_constructor(new_target, Intrinsic::ObjectPrototype)?;
        Ok(self.new_object_with_prototype(Some(prototype)))
    }

    /// GetPrototypeFromConstructor.
    #[inline]
    pub fn prototype_from_constructor(&mut self, constructor: Gc<Object>, default: Intrinsic) -> JsResult<Gc<Object>> {
        match constructor.get(self, self.names.prototype)?.as_object() {
            Some(prototype) => Ok(prototype),
            None => Ok(constructor.function_realm(self)?.intrinsic(self, default)),
        }
    }
}
