//! Internal to minijs, with no stable API: the bytecode interpreter.
