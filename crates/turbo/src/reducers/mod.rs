//! The reducers that need nothing but the graph and its constants.

mod carry;
mod common;
mod constant_folding;
mod dead_code;
mod strength;
mod value_numbering;

pub use common::{CommonOperators, sole_input};
pub use constant_folding::{ConstantFolding, is_in};
pub use dead_code::DeadCodeElimination;
pub use strength::{StrengthReduction, cheaper_int32, exact_reciprocal};
pub use value_numbering::ValueNumbering;
