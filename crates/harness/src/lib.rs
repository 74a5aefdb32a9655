//! What the suite runners share: `minijs test` and the test262 runner both find files, run each in a child process
//! with a time limit, and judge the outcomes against a list of known failures.
//!
//! This crate knows nothing of JavaScript or of the engine.

mod known_failures;
mod process;
mod suite;

pub use known_failures::KnownFailures;
pub use process::{Ending, Finished, parse_seconds, run_process, shell_command};
pub use suite::{Failure, Outcome, Record, Tally, find_files, run_suite};
