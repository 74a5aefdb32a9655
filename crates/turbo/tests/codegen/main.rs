//! Small graphs, compiled and run.

#![cfg(target_arch = "x86_64")]

mod floats;
mod frames;
mod harness;
mod integers;
mod values;
