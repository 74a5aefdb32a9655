//! Internal to minijs, with no stable API: regular expressions.
