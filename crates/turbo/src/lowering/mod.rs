//! Expands what an instruction does into simple operators, for the graph builder and the reducers.

mod allocation;
mod arithmetic;
pub mod bigint;
mod collection;
mod coroutine;
mod equality;
mod generic;
mod iterator;
mod typed;

pub use allocation::{
    allocate_array, allocate_bound_function, allocate_object, allocated_bound_function, allocated_closure,
    allocated_context_parent, allocated_elements, allocated_header, creation, elements_bits, grow_slots,
};
pub use arithmetic::{Demand, Operation, arithmetic, power};
pub use equality::{type_test, typeof_test};
pub use generic::{GenericLowering, slow_path_of};
pub use iterator::{Step, call_next, check_native_step};
pub use typed::{TypedLowering, string_of_unit};
