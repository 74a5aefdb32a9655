//! Making the handler for an access, and running those that neither call nor fail.

use minijs_heap::Gc;

use super::{Action, Handler};
use crate::{FieldType, LoadPlan, Object, PropertyKey, Shape, Slot, StorePlan, Value, Vm};

impl Handler {
    /// The handler that carries out a plan for reading from `holder`, which is cached under `shape`.
    pub fn for_load(shape: u32, plan: Option<LoadPlan>, key: PropertyKey, holder: Value) -> Self {
        plan.and_then(|plan| load_handler(shape, plan, key, holder)).unwrap_or(Self::new(shape, Action::Generic))
    }

    /// The handler that carries out a plan for writing to `object`.
    pub fn for_store(object: Gc<Object>, plan: Option<StorePlan>, key: PropertyKey) -> Self {
        plan.and_then(|plan| store_handler(object, plan, key)).unwrap_or(Self::new(object.shape_id(), Action::Generic))
    }

    /// The result of the commonest loads.
    ///
    /// # Safety
    /// The handler was made for the object's shape.
    #[inline(always)]
    pub unsafe fn try_load(&self, object: Gc<Object>) -> Option<Value> {
        match self.action {
            // SAFETY: by the caller's promise.
            Action::InlineField => Some(unsafe { object.load(Slot::Inline(self.index.into())) }),
            Action::Constant => self.is_valid().then_some(self.target),
            // SAFETY: by the caller's promise.
            Action::OuterField => Some(unsafe { object.load(Slot::OutOfLine(self.index.into())) }),
            Action::ArrayLength => object.dense_length().map(|length| Value::int32(length as i32)),
            _ => None,
        }
    }

    /// Does the store if that allocates nothing, and widens no field's type.
    ///
    /// # Safety
    /// The handler was made for the object's shape.
    #[inline(always)]
    pub unsafe fn try_store(&self, object: Gc<Object>, value: Value) -> Option<()> {
        let index = self.index.into();
        // SAFETY: the shape lists the slot, or has room for it and has the target as the transition that lists it. The
        // target of a handler that overwrites is the field or the hole.
        unsafe {
            let field = || Gc::<Shape>::from_address(self.target.bits() as usize);
            let may_overwrite = || self.target.is_hole() || field().field_type().admits(value);
            let may_add = || self.is_valid() && field().field_type().admits(value);
            match self.action {
                Action::InlineField if may_overwrite() => object.store(Slot::Inline(index), value),
                Action::OuterField if may_overwrite() => object.store(Slot::OutOfLine(index), value),
                Action::AddInlineField if may_add() => object.store_and_transition(Slot::Inline(index), value, field()),
                Action::AddOuterField if may_add() => {
                    object.store_and_transition(Slot::OutOfLine(index), value, field())
                }
                _ => return None,
            }
        }
        Some(())
    }
}

impl Vm {
    /// Puts a handler for a store in the cache that megamorphic sites share. Machine code runs those without a look at
    /// the value, so the field has to admit any.
    pub fn share_store_handler(&mut self, key: PropertyKey, mut handler: Handler) {
        if let Some(field) = handler.target.downcast::<Shape>() {
            field.widen_field_to(self, FieldType::Any);
        }
        if matches!(handler.action, Action::InlineField | Action::OuterField) {
            handler.target = Value::HOLE;
        }
        self.caches.store.insert(key, handler);
    }
}

fn load_handler(shape: u32, plan: LoadPlan, key: PropertyKey, holder: Value) -> Option<Handler> {
    let with = |action, target, guard| Handler { target, guard, ..Handler::new(shape, action) };
    Some(match plan {
        LoadPlan::Field { slot, .. } => field_handler(shape, slot, Action::InlineField, Action::OuterField)?,
        LoadPlan::OwnAccessor { .. } => own_accessor_handler(holder.as_object()?, key)?,
        LoadPlan::ArrayLength => Handler::new(shape, Action::ArrayLength),
        LoadPlan::Cell(cell) => with(Action::Cell, cell.into(), None),
        LoadPlan::Constant { value, watchpoint } => with(Action::Constant, value, Some(watchpoint)),
        LoadPlan::Absent { watchpoint } => {
            Handler { index: Handler::ABSENT, ..with(Action::Constant, Value::UNDEFINED, watchpoint) }
        }
        LoadPlan::Accessor { pair, watchpoint } => match pair.getter.defined() {
            Some(getter) => with(Action::Accessor, getter, Some(watchpoint)),
            None => with(Action::Constant, Value::UNDEFINED, Some(watchpoint)),
        },
        LoadPlan::HolderField { holder, watchpoint, .. } => {
            let index = holder.shape().lookup(key)?.index.try_into().ok()?;
            Handler { index, ..with(Action::HolderField, holder.into(), Some(watchpoint)) }
        }
    })
}

fn store_handler(object: Gc<Object>, plan: StorePlan, key: PropertyKey) -> Option<Handler> {
    let id = object.shape_id();
    Some(match plan {
        StorePlan::Field { slot, field } => Handler {
            target: field.filter(|field| field.field_type() != FieldType::Any).map_or(Value::HOLE, Value::from),
            ..field_handler(id, slot, Action::InlineField, Action::OuterField)?
        },
        StorePlan::OwnAccessor { .. } => own_accessor_handler(object, key)?,
        StorePlan::Cell(cell) => Handler { target: cell.into(), ..Handler::new(id, Action::Cell) },
        StorePlan::Setter { setter, watchpoint } => {
            Handler { target: setter, guard: Some(watchpoint), ..Handler::new(id, Action::Accessor) }
        }
        StorePlan::Add { shape, slot, grows, watchpoint } => {
            let outer = if grows { Action::GrowAndAddField } else { Action::AddOuterField };
            Handler {
                target: shape.into(),
                guard: watchpoint,
                ..field_handler(id, slot, Action::AddInlineField, outer)?
            }
        }
    })
}

/// A handler for a slot, with the action that suits where that is.
fn field_handler(shape: u32, slot: Slot, inline: Action, outer: Action) -> Option<Handler> {
    let (action, index) = match slot {
        Slot::Inline(index) => (inline, index),
        Slot::OutOfLine(index) => (outer, index),
    };
    Some(Handler { index: index.try_into().ok()?, ..Handler::new(shape, action) })
}

fn own_accessor_handler(object: Gc<Object>, key: PropertyKey) -> Option<Handler> {
    let index = object.shape().lookup(key)?.index.try_into().ok()?;
    Some(Handler { index, ..Handler::new(object.shape_id(), Action::OwnAccessor) })
}
