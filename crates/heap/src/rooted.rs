//! Roots for pointers that live in Rust's heap.

use std::cell::{Cell, UnsafeCell};
use std::ops::Deref;
use std::ptr::NonNull;
use std::rc::Rc;

use crate::{Heap, Trace, Tracer};

/// A place in the doubly linked list of a heap's roots.
struct Link {
    previous: Cell<Option<NonNull<Link>>>,
    next: Cell<Option<NonNull<Link>>>,
    trace: unsafe fn(NonNull<Link>, &mut Tracer),
}

#[repr(C)]
struct Node<T> {
    link: Link,
    value: UnsafeCell<T>,
}

/// Shared by a heap and its roots, so that either may be dropped first.
#[derive(Default)]
pub(crate) struct RootList {
    first: Cell<Option<NonNull<Link>>>,
}

impl RootList {
    pub(crate) fn trace(&self, tracer: &mut Tracer) {
        let mut next = self.first.get();
        while let Some(link) = next {
            tracer.count_work(size_of::<Link>() / 8);
            // SAFETY: a node is unlinked before it is freed, and its `trace` was made for its type.
            unsafe {
                (link.as_ref().trace)(link, tracer);
                next = link.as_ref().next.get();
            }
        }
    }
}

/// # Safety
/// `link` heads a live `Node<T>`.
unsafe fn trace_node<T: Trace>(link: NonNull<Link>, tracer: &mut Tracer) {
    // SAFETY: tracing only reads, and the contents are never mutably borrowed while the collector runs: see `edit`.
    unsafe { &*link.cast::<Node<T>>().as_ref().value.get() }.trace(tracer);
}

/// A box whose contents are a root: `Rooted<Vec<_>>` is a rooted list, and `Rooted<Gc<_>>` a handle.
///
/// The collector reads the contents, so they cannot be mutably borrowed across an allocation.
pub struct Rooted<T: Trace> {
    node: NonNull<Node<T>>,
    list: Rc<RootList>,
}

impl<T: Trace> Rooted<T> {
    pub fn new(heap: &Heap, value: T) -> Self {
        Self::link(heap.roots.clone(), value)
    }

    fn link(list: Rc<RootList>, value: T) -> Self {
        let link = Link { previous: Cell::new(None), next: list.first.clone(), trace: trace_node::<T> };
        let node = NonNull::from(Box::leak(Box::new(Node { link, value: UnsafeCell::new(value) })));
        if let Some(next) = list.first.replace(Some(node.cast())) {
            // SAFETY: linked nodes are live.
            unsafe { next.as_ref() }.previous.set(Some(node.cast()));
        }
        Self { node, list }
    }

    /// The contents, to change. An engine allocates only when it is borrowed exclusively, so not meanwhile.
    #[inline]
    pub fn edit<'a>(&'a mut self, heap: &'a Heap) -> &'a mut T {
        debug_assert!(self.belongs_to(heap));
        self.contents_mut()
    }

    #[inline]
    fn contents_mut(&mut self) -> &mut T {
        // SAFETY: `self` owns the node and is borrowed exclusively, and no caller collects while it has the result.
        unsafe { &mut *self.node.as_ref().value.get() }
    }

    /// Whether this is a root of `heap`. The cells of a root that outlives its heap are gone.
    pub fn belongs_to(&self, heap: &Heap) -> bool {
        Rc::ptr_eq(&self.list, &heap.roots)
    }
}

impl<T: Trace + Clone> Clone for Rooted<T> {
    fn clone(&self) -> Self {
        Self::link(self.list.clone(), T::clone(self))
    }
}

impl<T: Trace> Deref for Rooted<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        // SAFETY: `self` owns the node.
        unsafe { &*self.node.as_ref().value.get() }
    }
}

/// The usual changes to a list. None holds its borrow while other code runs.
impl<T: Trace> Rooted<Vec<T>> {
    #[inline]
    pub fn push(&mut self, item: T) {
        self.contents_mut().push(item);
    }

    #[inline]
    pub fn pop(&mut self) -> Option<T> {
        self.contents_mut().pop()
    }

    #[inline]
    pub fn set(&mut self, index: usize, item: T) {
        self.contents_mut()[index] = item;
    }

    #[inline]
    pub fn extend(&mut self, items: impl IntoIterator<Item = T>) {
        let items = items.into_iter();
        self.contents_mut().reserve(items.size_hint().0);
        items.for_each(|item| self.push(item));
    }

    #[inline]
    pub fn truncate(&mut self, length: usize) {
        self.contents_mut().truncate(length);
    }

    #[inline]
    pub fn clear(&mut self) {
        self.truncate(0);
    }
}

impl<T: Trace> Drop for Rooted<T> {
    fn drop(&mut self) {
        // SAFETY: the node came from a box that `self` owns, and its neighbours are linked and so live.
        let node = unsafe {
            let link = &self.node.as_ref().link;
            let (previous, next) = (link.previous.get(), link.next.get());
            previous.map_or(&self.list.first, |previous| &previous.as_ref().next).set(next);
            if let Some(next) = next {
                next.as_ref().previous.set(previous);
            }
            Box::from_raw(self.node.as_ptr())
        };
        node.value.into_inner().release();
    }
}
