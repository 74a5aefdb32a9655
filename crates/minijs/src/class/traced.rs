//! Values inside host data that the collector can see through.
//!
//! The host's `trace` is safe code, so memory safety cannot rest on it. A [`Traced`] is therefore a root unless, in a
//! full collection, every copy of it is reported by some instance; then it lives if one of those does. If a wrong
//! report lets its value die, it is emptied. Young collections keep them all, so no write barrier is needed.

use crate::{Context, Error, FromJs, HostClass, IntoJs, Result, Value};
use minijs_heap::{Gc, Owner, Rooted, Survivors, Trace};
use minijs_object::{self as js, Intrinsic, Object, Vm, payload};
use std::cell::{Cell, OnceCell, RefCell};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::{Rc, Weak};

struct Slot {
    /// The hole once it has been collected.
    value: Cell<js::Value>,
    /// How many times it has been reported in this collection.
    reports: Cell<usize>,
    /// Tells which engine it belongs to.
    table: Weak<Table>,
}

/// A value that the data of a [`Class`](crate::Class)'s instance holds. A [`Value`] there would stay alive for as long
/// as the instance, and so keep alive an instance that it leads back to. One of these that [`HostClass::trace`]
/// reports does not; anywhere else it is like a `Value`.
///
/// ```
/// use minijs::{Class, Context, Engine, HostClass, Traced, Tracer};
///
/// struct Button { on_click: Traced }
///
/// impl HostClass for Button {
///     fn trace(&self, tracer: &mut Tracer) {
///         tracer.visit(&self.on_click);
///     }
/// }
///
/// let class = Class::<Button>::new("Button")
///     .constructor(|on_click: Traced| Button { on_click })
///     .method("click", |this: &Button, context: &mut Context| this.on_click.get(context)?.call::<bool>(context, ()));
///
/// let mut engine = Engine::new();
/// engine.set_global("Button", class)?;
/// assert!(engine.eval::<bool>("{ const button = new Button(() => button instanceof Button); button.click() }")?);
/// # Ok::<(), minijs::Error>(())
/// ```
#[derive(Clone)]
pub struct Traced(Rc<Slot>);

impl Traced {
    /// The value. It is a `TypeError` in another engine, or if this was reported by an instance that did not own it,
    /// and was collected with that.
    pub fn get(&self, context: &Context) -> Result<Value> {
        if !self.0.belongs_to(&context.state().traced.table) {
            return Err(crate::value::foreign_value());
        }
        let value = self.0.value.get().present();
        let value = value.ok_or_else(|| Error::type_error("The value was collected with the object that traced it"))?;
        Ok(Value::hold(context.vm(), value))
    }
}

impl Slot {
    fn belongs_to(&self, table: &Table) -> bool {
        std::ptr::eq(self.table.as_ptr(), table)
    }
}

impl FromJs for Traced {
    fn from_js(context: &mut Context, value: &Value) -> Result<Self> {
        let value = value.raw(context.vm())?;
        let state = context.state().clone();
        context.run(|vm| Ok(state.traced.add_value(vm, value)))
    }
}

impl IntoJs for Traced {
    fn into_js(self, context: &mut Context) -> Result<Value> {
        self.get(context)
    }
}

impl IntoJs for &Traced {
    fn into_js(self, context: &mut Context) -> Result<Value> {
        self.get(context)
    }
}

impl std::fmt::Debug for Traced {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Traced").finish_non_exhaustive()
    }
}

/// Takes the reports of [`HostClass::trace`].
pub struct Tracer(Vec<Weak<Slot>>);

impl Tracer {
    /// Reports a value that the instance owns. Report each once.
    pub fn visit(&mut self, value: &Traced) {
        self.0.push(Rc::downgrade(&value.0));
    }
}

impl std::fmt::Debug for Tracer {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Tracer").finish_non_exhaustive()
    }
}

/// An instance, which the table does not keep alive.
struct InstanceEntry {
    object: Gc<Object>,
    data: Weak<RefCell<dyn HostClass>>,
}

/// A list whose entries from `old` on have been added since the last collection.
struct Generations<T> {
    entries: Vec<T>,
    old: usize,
}

impl<T> Default for Generations<T> {
    fn default() -> Self {
        Generations { entries: Vec::new(), old: 0 }
    }
}

impl<T> Generations<T> {
    /// Drops the entries that `keep` refuses, of those that a collection can have affected.
    fn sweep(&mut self, is_full: bool, mut keep: impl FnMut(&T) -> bool) {
        let first = if is_full { 0 } else { self.old };
        self.entries.extract_if(first.., |entry| !keep(entry)).for_each(drop);
        self.old = self.entries.len();
    }
}

#[derive(Default)]
struct Table {
    slots: RefCell<Generations<Weak<Slot>>>,
    instances: RefCell<Generations<InstanceEntry>>,
}

/// Has the collector trace and sweep the table. Being a cell, it is traced after all the roots, so the host's code
/// can clone and drop `Value`s meanwhile.
struct TableCell(Rc<Table>);

payload!(TableCell, "TracedValues", sweep = TableCell::sweep);

impl Trace for TableCell {
    fn trace(&self, tracer: &mut minijs_heap::Tracer) {
        let reports = if tracer.is_full() { self.gather_reports() } else { Vec::new() };
        let slots = self.0.slots.borrow();
        let first = if tracer.is_full() { 0 } else { slots.old };
        tracer.count_work(slots.entries.len() - first);
        for (object, slot) in reports {
            if let Some(slot) = slot.upgrade().filter(|slot| slot.belongs_to(&self.0)) {
                slot.reports.update(|count| count + 1);
                tracer.mark_ephemeron(object.address() as u64, slot.value.get().bits());
            }
        }
        for entry in &slots.entries[first..] {
            let copies = entry.strong_count();
            if let Some(slot) = entry.upgrade()
                && slot.reports.take() < copies
            {
                slot.value.get().trace(tracer);
            }
        }
    }
}

impl TableCell {
    /// Asks each instance whose data only its object holds.
    fn gather_reports(&self) -> Vec<(Gc<Object>, Weak<Slot>)> {
        let mut reports = Vec::new();
        let mut tracer = Tracer(Vec::new());
        for instance in self.0.instances.borrow().entries.iter().filter(|it| it.data.strong_count() == 1) {
            // The panic hook reports a panic, and what has not been visited stays a root.
            let outcome = catch_unwind(AssertUnwindSafe(|| {
                if let Some(data) = instance.data.upgrade()
                    && let Ok(data) = data.try_borrow()
                {
                    data.trace(&mut tracer);
                }
            }));
            // Dropping a payload could panic again, in the middle of the collection.
            std::mem::forget(outcome);
            reports.extend(tracer.0.drain(..).map(|slot| (instance.object, slot)));
        }
        reports
    }

    fn sweep(&self, survivors: &Survivors) {
        self.0.instances.borrow_mut().sweep(survivors.is_full(), |instance| survivors.contains(instance.object));
        self.0.slots.borrow_mut().sweep(survivors.is_full(), |slot| {
            let Some(slot) = slot.upgrade() else { return false };
            if !survivors.contains_word(slot.value.get().bits()) {
                slot.value.set(js::Value::HOLE);
            }
            true
        });
    }
}

/// The traced values of one engine, and the instances that may own them.
#[derive(Default)]
pub(crate) struct TracedValues {
    table: Rc<Table>,
    /// Made for the first entry.
    cell: OnceCell<Rooted<Gc<js::Instance<TableCell>>>>,
}

impl TracedValues {
    /// Sees to it that the next collection looks at the table.
    fn touch(&self, vm: &mut Vm) {
        let cell = self.cell.get_or_init(|| {
            let prototype = vm.intrinsic(Intrinsic::ObjectPrototype);
            let cell = vm.new_payload(prototype, TableCell(self.table.clone()));
            vm.root(cell)
        });
        cell.barrier();
    }

    fn add_value(&self, vm: &mut Vm, value: js::Value) -> Traced {
        self.touch(vm);
        let slot = Rc::new(Slot { value: Cell::new(value), reports: Cell::new(0), table: Rc::downgrade(&self.table) });
        let mut slots = self.table.slots.borrow_mut();
        // A script can make and drop these without ever causing a collection.
        if slots.entries.len() == slots.entries.capacity() {
            slots.entries.retain(|slot| slot.strong_count() > 0);
            slots.old = 0;
            let live = slots.entries.len();
            slots.entries.reserve(live);
        }
        slots.entries.push(Rc::downgrade(&slot));
        Traced(slot)
    }

    pub(super) fn add_instance<T: HostClass>(&self, vm: &mut Vm, object: Gc<Object>, data: &Rc<RefCell<T>>) {
        self.touch(vm);
        let data: Weak<RefCell<T>> = Rc::downgrade(data);
        self.table.instances.borrow_mut().entries.push(InstanceEntry { object, data });
    }
}
