//! Internal to minijs, with no stable API: values, objects and abstract operations.
