//! The reducers that fold what is known about a frame, a closure and a realm into the graph.

mod context;
mod elements;
mod field_types;
mod for_in;
mod frame;
mod global_object;
pub mod inherited;
mod instance_of;
mod named;
mod native_context;
pub(crate) mod queries;
mod receivers;

pub use context::ContextSpecialization;
pub use elements::{DenseStore, Widening, dense_test, load_typed, string_element, typed_array_storage};
pub use field_types::admitted_value;
pub use for_in::has_own_enumerated;
pub use frame::FrameSpecialization;
pub use global_object::GlobalObjectSpecialization;
pub use native_context::NativeContextSpecialization;
pub use receivers::predicted_shape;
