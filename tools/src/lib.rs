//! Development programs for minijs.
