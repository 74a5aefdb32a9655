//! Internal to minijs, with no stable API: the x86-64 back end.
