//! Internal to minijs, with no stable API: the bytecode interpreter.

pub mod runtime;
