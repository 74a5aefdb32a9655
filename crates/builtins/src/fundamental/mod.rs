//! The objects that the language itself rests on.

mod boolean;

use minijs_object::Definition;

pub static DEFINITIONS: &[&Definition] = &[&boolean::BOOLEAN];
