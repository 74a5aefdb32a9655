//! Field types: what a field has held, in all the objects that have it.
//!
//! A type only ever widens, and it does so before the value that needs it is written. Every write to a field of a tree
//! shape goes through [`Shape::widen_field`], has been checked against the type, or follows [`Shape::forget_field_types`].

use minijs_heap::{Gc, Survivors, Trace, Tracer};

use super::{Flags, Shape};
use crate::{Value, Vm, Watchpoint};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FieldType {
    /// No object has had the field.
    Unset,
    /// Numbers that are boxed as int32s.
    Int32,
    Number,
    Nullish,
    /// Objects that had this shape when they were stored. They still have it if no object has ever left it.
    Object {
        shape: Gc<Shape>,
        may_be_nullish: bool,
    },
    Any,
}

impl FieldType {
    fn of(value: Value) -> Self {
        match value.as_object() {
            Some(object) if object.shape().is_stable() => Self::Object { shape: object.shape(), may_be_nullish: false },
            _ if value.as_int32().is_some() => Self::Int32,
            _ if value.is_number() => Self::Number,
            _ if value.is_nullish() => Self::Nullish,
            _ => Self::Any,
        }
    }

    #[inline(always)]
    pub fn admits(self, value: Value) -> bool {
        if self == Self::Any {
            return true;
        }
        if let Some(object) = value.as_object() {
            return matches!(self, Self::Object { shape, .. } if shape.id() == object.shape_id());
        }
        if value.is_number() {
            return self == Self::Number || self == Self::Int32 && value.as_int32().is_some();
        }
        value.is_nullish() && matches!(self, Self::Nullish | Self::Object { may_be_nullish: true, .. })
    }

    /// The narrowest type that admits all that either does.
    pub fn union(self, other: Self) -> Self {
        match (self, other) {
            _ if self == other => self,
            (Self::Unset, only) | (only, Self::Unset) => only,
            (Self::Int32 | Self::Number, Self::Int32 | Self::Number) => Self::Number,
            (Self::Object { shape, .. }, Self::Nullish) | (Self::Nullish, Self::Object { shape, .. }) => {
                Self::Object { shape, may_be_nullish: true }
            }
            (Self::Object { shape, .. }, Self::Object { shape: other, .. }) if shape == other => {
                Self::Object { shape, may_be_nullish: true }
            }
            _ => Self::Any,
        }
    }
}

/// `self` is the shape that added the field: see [`Shape::field`].
impl Shape {
    #[inline(always)]
    pub fn field_type(&self) -> FieldType {
        self.field_type.get()
    }

    /// Holds while the field's type stays as it is.
    pub fn watch_field_type(&self, vm: &mut Vm) -> Gc<Watchpoint> {
        self.type_watchpoint.get(vm, self)
    }

    /// Makes the field's type admit a value. It neither allocates nor runs JavaScript.
    #[inline(always)]
    pub fn widen_field(&self, vm: &mut Vm, value: Value) {
        if !self.field_type().admits(value) {
            self.widen_field_to(vm, FieldType::of(value));
        }
    }

    #[inline(never)]
    pub fn widen_field_to(&self, vm: &mut Vm, admitted: FieldType) {
        let wider = self.field_type().union(admitted);
        if self.field_type.replace(wider) != wider {
            self.header.barrier();
            self.type_watchpoint.fire(vm);
        }
    }

    /// A field's type does not keep a shape, and with it a prototype, alive.
    pub(super) fn trace_field_type(&self, tracer: &mut Tracer) {
        match self.field_type() {
            FieldType::Object { .. } if tracer.is_full() => tracer.sweep_later(self.gc()),
            FieldType::Object { shape, .. } => shape.trace(tracer),
            _ => {}
        }
    }

    /// Code that relies on the type keeps the shape alive, so there is none to tell.
    pub(super) fn sweep_field_type(&self, survivors: &Survivors) {
        if matches!(self.field_type(), FieldType::Object { shape, .. } if !survivors.contains(shape)) {
            self.field_type.set(FieldType::Any);
        }
    }
}

/// `self` is a tree shape, and these are about all its fields.
impl Shape {
    /// For an object that is about to have this shape, with these values in its slots.
    #[inline]
    pub(crate) fn widen_fields(&self, vm: &mut Vm, values: impl Iterator<Item = Value>) {
        if !self.has(Flags::UNTYPED) {
            for (field, value) in self.entries().iter().filter_map(|entry| entry.field).zip(values) {
                field.widen_field(vm, value);
            }
        }
    }

    /// For those who make objects of this shape too often to look at each value.
    #[inline(always)]
    pub fn forget_field_types(&self, vm: &mut Vm) {
        if !self.has(Flags::UNTYPED) {
            self.widen_fields_to_any(vm);
        }
    }

    #[cold]
    fn widen_fields_to_any(&self, vm: &mut Vm) {
        for field in self.entries().iter().filter_map(|entry| entry.field) {
            field.widen_field_to(vm, FieldType::Any);
        }
        self.mark(Flags::UNTYPED);
    }
}
