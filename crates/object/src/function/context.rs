//! Contexts: the variables that closures share. Each chain ends at a realm's native context.

use minijs_heap::{Field, Gc, Header, Trace, Tracer};

use crate::cell::trailing_values;
use crate::{Kind, Realm, Value, Vm, cell_type};

/// The header's word is the number of slots, which follow. A native context has no parent, and its realm in slot 0.
#[repr(C)]
pub struct Context {
    header: Header,
    pub(crate) parent: Option<Gc<Context>>,
}

cell_type!(Context, Kind::Context);

impl Context {
    #[inline(always)]
    fn from_fn(vm: &mut Vm, parent: Option<Gc<Self>>, count: u32, value: impl FnMut(usize) -> Value) -> Gc<Self> {
        vm.allocate_with_values(
            Self { header: Header::new(count, Kind::Context as u8, 0, 0), parent },
            count as usize,
            value,
        )
    }

    /// A context whose first `undefined_count` slots are `undefined`, and the rest the hole.
    #[inline]
    pub fn new(vm: &mut Vm, parent: Gc<Self>, slot_count: u32, undefined_count: u32) -> Gc<Self> {
        let value = |index| if index < undefined_count as usize { Value::UNDEFINED } else { Value::HOLE };
        Self::from_fn(vm, Some(parent), slot_count, value)
    }

    pub(crate) fn new_native(vm: &mut Vm, realm: Gc<Realm>) -> Gc<Self> {
        Self::from_fn(vm, None, 1, |_| realm.into())
    }

    /// A context with the same parent and values, for the next turn of a loop.
    #[inline]
    pub fn duplicate(&self, vm: &mut Vm) -> Gc<Self> {
        Self::from_fn(vm, self.parent, self.slot_count(), |index| self.slots()[index].get())
    }

    #[inline(always)]
    pub fn parent(&self) -> Option<Gc<Self>> {
        self.parent
    }

    /// The context `depth` parents up, which must exist.
    #[inline(always)]
    pub fn ancestor(&self, depth: u32) -> Gc<Self> {
        (0..depth).fold(self.gc(), |context, _| context.parent.expect("a depth within the chain"))
    }

    /// A slot of the context `depth` parents up, with that context, which is its owner.
    ///
    /// # Safety
    /// The context and the slot exist.
    #[inline(always)]
    pub unsafe fn slot_unchecked(&self, mut depth: u16, slot: u32) -> (&Self, &Field<Value>) {
        let mut context = self;
        // With a second way out, this short loop is not unrolled.
        while depth > 0
            && let Some(parent) = &context.parent
        {
            (context, depth) = (parent, depth - 1);
        }
        // SAFETY: by the caller's promise.
        (context, unsafe { context.slots().get_unchecked(slot as usize) })
    }

    /// The realm whose native context ends this chain.
    pub fn realm(&self) -> Gc<Realm> {
        let native = std::iter::successors(Some(self.gc()), |context| context.parent).last();
        native.and_then(|context| context.get(0).downcast()).expect("a chain ends at a native context")
    }

    #[inline(always)]
    pub fn slot_count(&self) -> u32 {
        self.header.word.get()
    }

    #[inline(always)]
    pub fn slots(&self) -> &[Field<Value>] {
        // SAFETY: `from_fn` wrote this many.
        unsafe { trailing_values(self, self.slot_count() as usize) }
    }

    #[inline(always)]
    pub fn get(&self, slot: u32) -> Value {
        self.slots()[slot as usize].get()
    }

    #[inline(always)]
    pub fn set(&self, slot: u32, value: Value) {
        self.slots()[slot as usize].set(self, value);
    }
}

impl Trace for Context {
    #[inline]
    fn trace(&self, tracer: &mut Tracer) {
        self.parent.trace(tracer);
        self.slots().trace(tracer);
    }
}
