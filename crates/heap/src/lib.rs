//! Internal to minijs, with no stable API: the garbage collector.
//!
//! The collector is generational and never moves a cell. Marks are sticky: a marked cell is old, and a young
//! collection traces only from the roots and from the old cells that the write barrier remembered. A large heap is marked
//! incrementally, with the help of the same barrier. Stacks are scanned conservatively, and all else precisely, through
//! the [`Client`], which knows what the cells are.
//!
//! The rules for a client:
//! - A cell starts with a [`Header`] and can be traced before the next collection.
//! - After a pointer is stored in a cell, its [`Header::barrier`] runs before the next collection, even if the
//!   target is known to be old. [`Field`] and [`Weak`] see to that.
//! - A pointer that lives only in Rust's heap is in a [`Rooted`], or is traced by the cell that owns that memory.

mod block;
mod cell;
mod collect;
mod drain;
mod external;
mod heap;
mod incremental;
mod marks;
mod parallel;
mod policy;
mod prefault;
mod region;
mod release;
mod rooted;
mod size_class;
mod space;
mod trace;
mod tracer;
mod trim;
mod verify;

pub use cell::{Field, Gc, Header, HeapCell, Owner, Weak};
pub use collect::{Client, Collection, CollectionEvent};
pub use drain::prefetch;
pub use external::ExternalBytes;
pub use heap::{Heap, HeapOptions};
pub use rooted::Rooted;
pub use size_class::{MAX_SMALL_SIZE, SizeClass, allocation_size};
pub use trace::Trace;
pub use tracer::{Survivors, Tracer};
