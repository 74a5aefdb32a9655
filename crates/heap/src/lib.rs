//! Internal to minijs, with no stable API: the garbage collector and executable memory.
