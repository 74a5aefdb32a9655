//! Internal to minijs, with no stable API: the standard library.
