//! Cacheable answers to "what does this named access do on objects of this shape?", for caches and the optimizer.
//!
//! A plan is right for any object with the shape's id, for as long as its watchpoint, if it has one, is valid.
//! Making a plan runs no JavaScript, but may allocate.

use minijs_heap::Gc;

use super::table::Writes;
use super::{Shape, ShapeProperty, Slot};
use crate::{Accessor, Attributes, Kind, Object, PropertyCell, PropertyKey, Value, Vm, Watchpoint};

/// How to read a named property.
#[derive(Debug, Clone, Copy)]
pub enum LoadPlan {
    /// An own data property. `field` is there unless the shape is a dictionary: see [`Shape::watch_field`].
    Field {
        slot: Slot,
        field: Option<Gc<Shape>>,
    },
    /// An own accessor: the slot holds the [`Accessor`].
    OwnAccessor {
        slot: Slot,
        field: Option<Gc<Shape>>,
    },
    ArrayLength,
    /// A data property of the global object. The plan is stale if the cell holds the hole.
    Cell(Gc<PropertyCell>),
    /// An inherited data property that has kept its value.
    Constant {
        value: Value,
        watchpoint: Gc<Watchpoint>,
    },
    /// An inherited data property whose value changes.
    HolderField {
        holder: Gc<Object>,
        slot: Slot,
        attributes: Attributes,
        watchpoint: Gc<Watchpoint>,
    },
    /// An inherited accessor.
    Accessor {
        pair: Gc<Accessor>,
        watchpoint: Gc<Watchpoint>,
    },
    /// There is no such property. An object with no prototype needs no watchpoint.
    Absent {
        watchpoint: Option<Gc<Watchpoint>>,
    },
}

/// How to write or define a named property.
#[derive(Debug, Clone, Copy)]
pub enum StorePlan {
    /// Overwrite an own data property. Nothing takes its value to be constant any more. The value has to be of the
    /// [type](Shape::field_type) of `field`, if there is one.
    Field { slot: Slot, field: Option<Gc<Shape>> },
    /// Call the setter, if it has one, of the [`Accessor`] in an own slot.
    OwnAccessor { slot: Slot },
    /// Store in a cell of the global object. The plan is stale if the cell holds the hole.
    Cell(Gc<PropertyCell>),
    /// Add a property: see [`Object::add_by_transition`]. If `grows`, the out-of-line store must be made larger first.
    /// The value has to be of the type of the field that `shape` adds.
    Add { shape: Gc<Shape>, slot: Slot, grows: bool, watchpoint: Option<Gc<Watchpoint>> },
    /// Call an inherited setter.
    Setter { setter: Value, watchpoint: Gc<Watchpoint> },
}

impl Shape {
    /// Whether the shape alone says if its objects have `key`, and how.
    fn decides(&self, vm: &mut Vm, key: PropertyKey) -> bool {
        if key.is_index() || self.is_retired() || (self.is_lazy() && vm.is_lazy_function_key(key)) {
            return false;
        }
        match self.kind {
            Kind::Proxy | Kind::Namespace | Kind::Opaque => key.is_private(),
            Kind::Closure => key != vm.names.arguments && key != vm.names.caller,
            Kind::TypedArray => !key.as_string().is_some_and(|name| may_be_numeric(vm, name)),
            _ => true,
        }
    }

    fn is_array_length(&self, vm: &Vm, key: PropertyKey) -> bool {
        self.kind == Kind::Array && key == vm.names.length
    }

    /// The plan for reading `key`. For the global object and for lazy functions, ask [`Object::plan_load`].
    /// A private key is looked for on the object alone.
    pub fn plan_load(&self, vm: &mut Vm, key: PropertyKey) -> Option<LoadPlan> {
        if !self.decides(vm, key) {
            return None;
        }
        self.observe();
        if self.is_array_length(vm, key) {
            return Some(LoadPlan::ArrayLength);
        }
        let Some(ShapeProperty { index, attributes, .. }) = self.lookup(key) else {
            return match self.prototype.filter(|_| !key.is_private()) {
                Some(prototype) => prototype.plan_inherited_load(vm, key),
                None => Some(LoadPlan::Absent { watchpoint: None }),
            };
        };
        let (slot, field) = (self.slot(index), self.field(index));
        let plan = if attributes.is_accessor() {
            LoadPlan::OwnAccessor { slot, field }
        } else {
            LoadPlan::Field { slot, field }
        };
        (self.kind != Kind::Global).then_some(plan)
    }

    /// The plan for assigning to `key`, if the assignment succeeds. Ask before doing it, with the shape as it was.
    pub fn plan_store(&self, vm: &mut Vm, key: PropertyKey) -> Option<StorePlan> {
        if !self.can_plan_store(vm, key) {
            return None;
        }
        if let Some(own) = self.lookup(key) {
            return self.plan_overwrite(vm, own);
        }
        if key.is_private() {
            return None;
        }
        let Some(prototype) = self.prototype else { return self.plan_add(vm, key, None) };
        let (found, watchpoint) = prototype.watch_lookup(vm, key)?;
        match found {
            Some((holder, property)) if property.attributes.is_accessor() => {
                self.observe();
                let setter = holder.slot(property.index).downcast::<Accessor>()?.setter.defined()?;
                Some(StorePlan::Setter { setter, watchpoint })
            }
            Some((_, property)) if !property.attributes.is_writable() => None,
            _ => self.plan_add(vm, key, Some(watchpoint)),
        }
    }

    /// The plan for defining `key` as a plain data property, as literals and class fields do.
    pub fn plan_define(&self, vm: &mut Vm, key: PropertyKey) -> Option<StorePlan> {
        if !self.can_plan_store(vm, key) {
            return None;
        }
        match self.lookup(key) {
            Some(own) if own.attributes == Attributes::DEFAULT && !key.is_private() => self.plan_overwrite(vm, own),
            Some(_) => None,
            None => self.plan_add(vm, key, None),
        }
    }

    /// A closure's `prototype` is watched by its constructor data, so stores to it take the slow path.
    fn can_plan_store(&self, vm: &mut Vm, key: PropertyKey) -> bool {
        let is_special = self.is_array_length(vm, key) || (self.kind == Kind::Closure && key == vm.names.prototype);
        !is_special && self.kind != Kind::Global && self.decides(vm, key)
    }

    fn plan_overwrite(&self, vm: &mut Vm, own: ShapeProperty) -> Option<StorePlan> {
        let slot = self.slot(own.index);
        if own.attributes.is_accessor() {
            self.observe();
            return Some(StorePlan::OwnAccessor { slot });
        }
        match self.field(own.index) {
            _ if !own.attributes.is_writable() => return None,
            Some(field) => field.note_field_changed(vm),
            // The first overwrite is left to the slow path, so that patching a method once keeps it constant.
            None if self.writes(own.index) == Writes::Never => return None,
            None => self.note_entry_written(vm, own.index),
        }
        self.observe();
        Some(StorePlan::Field { slot, field: self.field(own.index) })
    }

    fn plan_add(&self, vm: &mut Vm, key: PropertyKey, watchpoint: Option<Gc<Watchpoint>>) -> Option<StorePlan> {
        if !self.is_extensible() {
            return None;
        }
        let shape = self.try_with_property(vm, key, Attributes::DEFAULT)?;
        let grows = shape.out_of_line_capacity() > self.out_of_line_capacity();
        Some(StorePlan::Add { shape, slot: shape.slot(self.count()), grows, watchpoint })
    }
}

/// Whether a name might be the text of a number, which a typed array never looks up as a named property.
fn may_be_numeric(vm: &mut Vm, name: Gc<crate::JsString>) -> bool {
    let first = name.flat(vm).chars().get(0).and_then(|unit| u8::try_from(unit).ok());
    matches!(first, Some(b'0'..=b'9' | b'-' | b'I' | b'N'))
}

/// Where a lookup along a prototype chain ends.
pub type Holder = Option<(Gc<Object>, ShapeProperty)>;

impl Object {
    /// Like [`Shape::plan_load`], for an object at hand, whose shape this may change: read the shape afterwards.
    pub fn plan_load(&self, vm: &mut Vm, key: PropertyKey) -> Option<LoadPlan> {
        match self.find_own(vm, key) {
            Some(own) if self.kind() == Kind::Global => {
                (!own.attributes.is_accessor()).then(|| LoadPlan::Cell(self.global_cell(vm, own.index)))
            }
            _ => self.shape().plan_load(vm, key),
        }
    }

    /// Like [`Shape::plan_store`], for an object at hand, whose shape this may change: read the shape afterwards.
    pub fn plan_store(&self, vm: &mut Vm, key: PropertyKey) -> Option<StorePlan> {
        match self.find_own(vm, key) {
            Some(own) if self.kind() == Kind::Global => {
                own.attributes.is_writable().then(|| StorePlan::Cell(self.global_cell(vm, own.index)))
            }
            _ => self.shape().plan_store(vm, key),
        }
    }

    /// The plan for a read that reaches this object, as one on a primitive reaches its prototype. It needs no shape
    /// check of this object, so it also folds reads from a constant dictionary such as `Math`.
    pub fn plan_inherited_load(&self, vm: &mut Vm, key: PropertyKey) -> Option<LoadPlan> {
        let (found, watchpoint) = self.watch_lookup(vm, key)?;
        let Some((holder, ShapeProperty { index, attributes, .. })) = found else {
            return Some(LoadPlan::Absent { watchpoint: Some(watchpoint) });
        };
        let (shape, value) = (holder.shape(), holder.slot(index));
        Some(if attributes.is_accessor() {
            LoadPlan::Accessor { pair: value.downcast()?, watchpoint }
        } else if shape.writes(index) == Writes::Often {
            LoadPlan::HolderField { holder, slot: shape.slot(index), attributes, watchpoint }
        } else {
            LoadPlan::Constant { value, watchpoint }
        })
    }

    /// Looks `key` up from this dictionary along its chain. The watchpoint holds while that finds the same holder, slot
    /// and attributes, and the same value unless the property is one that is often overwritten.
    pub fn watch_lookup(&self, vm: &mut Vm, key: PropertyKey) -> Option<(Holder, Gc<Watchpoint>)> {
        let mut found = None;
        let mut length = 0;
        for object in self.prototype_chain() {
            let shape = object.shape();
            let is_in_cell = shape.kind == Kind::Global && shape.lookup(key).is_some();
            let is_plain = shape.is_dictionary() && !is_in_cell && !shape.is_array_length(vm, key);
            if !is_plain || !shape.decides(vm, key) {
                return None;
            }
            length += 1;
            if let Some(property) = shape.lookup(key) {
                found = Some((object, property));
                break;
            }
        }
        // Each object's watchpoint depends on the next one's, and one that is valid has its chain in place.
        let mut dependent = None;
        for object in self.prototype_chain().take(length) {
            let known = object.shape().lookup_watchpoint(key);
            let watchpoint = known.unwrap_or_else(|| Watchpoint::new(vm));
            if let Some(dependent) = dependent.replace(watchpoint) {
                watchpoint.add_dependent(dependent);
            }
            if known.is_some() {
                break;
            }
            object.shape().add_lookup_watchpoint(key, watchpoint);
        }
        Some((found, self.shape().lookup_watchpoint(key)?))
    }

    /// Whether a plan for a computed key may be made. One that looks at the prototypes leaves a watchpoint in each, and
    /// a program can compute any number of keys.
    pub fn may_plan_for_computed(&self, key: PropertyKey) -> bool {
        self.shape().lookup(key).is_some()
            || self.prototype().is_none_or(|prototype| prototype.has_room_for_watchpoints())
    }

    pub(super) fn has_room_for_watchpoints(&self) -> bool {
        const MAX_WATCHED_KEYS: usize = 8192;
        self.prototype_chain().all(|prototype| prototype.shape().watched_count() < MAX_WATCHED_KEYS)
    }

    /// Holds while no object from this prototype to the end of its chain gets another prototype.
    pub fn watch_prototype_chain(&self, vm: &mut Vm) -> Option<Gc<Watchpoint>> {
        let is_plain = self.prototype_chain().all(|object| object.kind() != Kind::Proxy);
        // No object ever has this key, so only a change to the chain ends the lookup's validity.
        is_plain.then(|| self.watch_lookup(vm, vm.private_keys.absent)).flatten().map(|(_, watchpoint)| watchpoint)
    }
}
