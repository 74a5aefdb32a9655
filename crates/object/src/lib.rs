//! Internal to minijs, with no stable API: values, objects and abstract operations.
//!
//! Every operation takes the [`Vm`], and one that can throw gives a [`JsResult`]. The stack is scanned for pointers,
//! so a `Value` or a `Gc` in a local variable needs no care; one in a `Vec` needs [`Vm::root`].
//!
//! This crate does not know how a function's body is run: it calls entries, and one trait for each of the [`Layers`]
//! above it.

mod array_buffer;
mod bigint;
mod cell;
mod code;
mod collection;
mod error;
mod feedback;
mod foreign;
mod frame;
mod function;
mod index;
mod key;
pub mod layout;
pub mod number;
mod object;
pub mod operators;
mod ops;
mod property;
mod property_cell;
mod proxy;
mod realm;
mod shape;
mod string;
mod symbol;
mod tier_state;
mod typed_array;
mod value;
mod vm;
mod watchpoint;

pub use array_buffer::*;
pub use bigint::BigInt;
pub(crate) use cell::cell_type;
pub use cell::{CellType, Kind, ValueArray, trailing_values};
pub use code::*;
pub use collection::{CollectionKey, Cursor, OrderedIterator, OrderedTable};
pub use error::{CapturedStack, ErrorKind};
pub use feedback::*;
pub use foreign::{ForeignModule, ForeignPlace, ForeignSource};
pub use frame::*;
pub use function::builtin_id::{BuiltinId, MathFunction, NumberTest, VisitMethod};
pub use function::native::{Args, Native, NativeFn, NativeRole, QuickStep, QuickStepFn, StepFn, Stepped};
pub use function::shortcut::{self, Shortcut, ShortcutFn};
pub use function::{BoundFunction, Closure, Context, MAX_ARGUMENTS, NativeFunction, Origin, Template};
pub use key::PropertyKey;
pub use minijs_bytecode::ResumeMode;
pub use minijs_heap::{Field, Gc, Rooted, Trace, Tracer, trace_fields};
pub use object::*;
pub use ops::*;
pub use property::{Accessor, Attributes, Property, PropertyDescriptor};
pub use property_cell::{CellState, PropertyCell};
pub use proxy::Proxy;
pub use realm::definition::{self, Definition, Definitions};
pub use realm::{GlobalBinding, Intrinsic, Pristine, Realm, RealmShape};
pub use shape::{Ancestors, FieldType, LoadPlan, Shape, ShapeProperty, Slot, StorePlan};
pub use string::{Chars, Flat, JsString, Split, StringBuilder, Unit};
pub use symbol::Symbol;
pub use tier_state::{CountsAtCall, Factor, FrameCompile, TierState};
pub use typed_array::*;
pub use value::{JsResult, Throw, Unpacked, Value};
pub use vm::*;
pub use watchpoint::{Protector, Watchpoint};
