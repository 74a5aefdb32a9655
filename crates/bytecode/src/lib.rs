//! Internal to minijs, with no stable API: register bytecode and its analyses.
