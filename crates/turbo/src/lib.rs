//! Internal to minijs, with no stable API: the optimizing compiler.
