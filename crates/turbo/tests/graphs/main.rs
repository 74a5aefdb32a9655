//! Graph-level tests: JavaScript in, the listing of a phase out. Beside each rewrite stands a case where it must not fire.

mod calls;
mod check;
mod inlining;
mod lowering;
mod optimization;
mod specialization;
