//! The phases that work on blocks, or on the whole graph at once.

mod checkpoints;
mod claims;
mod effects;
mod escape;
mod hoisting;
mod initial_words;
mod invariant_elements;
mod load_elimination;
mod loop_phis;
mod ranges;
mod representation;
mod scheduler;
mod stores;

pub use checkpoints::assign_frame_states;
pub use escape::remove_allocations;
pub use hoisting::hoist_invariants;
pub use load_elimination::eliminate_loads;
pub use loop_phis::check_loop_entries;
pub use ranges::remove_checks_by_range;
pub use representation::select_representations;
pub use scheduler::schedule;
pub use stores::remove_redundant_stores;
