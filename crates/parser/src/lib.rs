//! Internal to minijs, with no stable API: source text to a resolved syntax tree.
