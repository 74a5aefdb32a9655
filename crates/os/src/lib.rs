//! Internal to minijs, with no stable API: what the engine needs from the operating system.
//!
//! No other crate of the engine names a system or `libc`, so a port starts and mostly ends here.

mod convention;
mod executable;
mod faults;
mod memory;
mod patient;
mod runs;
mod stack;
mod system;

pub use executable::{CodeArena, ExecutableMemory};
pub use faults::divert_faults;
pub use memory::Mapping;
pub use patient::{Patient, patiently};
pub use runs::Runs;
pub use stack::{saved_registers, stack_pointer, thread_stack};
pub use system::{address_space_limit, page_size};
