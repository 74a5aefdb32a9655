//! The `minijs` shell. It uses nothing but the embedding API of the `minijs` crate.

#[cfg(target_os = "linux")]
mod address_space;
mod allocator;
mod cache;
mod files;
mod flags;
mod globals;
mod hashbang;
mod input;
mod locale;
#[cfg_attr(not(feature = "node"), path = "without_node.rs")]
mod node;
mod output;
mod repl;
mod report;
mod shell;
mod syntax;
#[cfg_attr(unix, path = "system/unix.rs")]
#[cfg_attr(windows, path = "system/windows.rs")]
mod system;
mod test_runner;

use flags::{Flags, Invocation};
use report::Failure;
use shell::Shell;
use std::process::ExitCode;

/// A stack limit up to this is left to the main thread.
const MAIN_THREAD_STACK: usize = 4 << 20;

fn main() -> ExitCode {
    allocator::use_huge_pages_when_large();
    if std::env::args_os().nth(1).is_some_and(|command| command == "test") {
        return test_runner::main(std::env::args_os().skip(2));
    }
    if let Some(status) = node::command::main_if_asked() {
        return status;
    }
    let invocation = Invocation::parse(std::env::args_os());
    with_stack_for(&invocation.flags.clone(), move || run(&invocation))
}

/// Does `work` on a thread whose stack is as large as the flags ask for.
fn with_stack_for(flags: &Flags, work: impl FnOnce() -> ExitCode + Send + 'static) -> ExitCode {
    match flags.engine_options().stack_limit.filter(|&limit| limit > MAIN_THREAD_STACK) {
        None => work(),
        Some(limit) => {
            let thread = std::thread::Builder::new().stack_size(limit.saturating_add(MAIN_THREAD_STACK));
            match thread.spawn(work) {
                Ok(thread) => thread.join().unwrap_or(ExitCode::FAILURE),
                Err(error) => Failure::Usage(format!("cannot make a stack of that size: {error}")).report(),
            }
        }
    }
}

fn run(invocation: &Invocation) -> ExitCode {
    let mut shell = match Shell::new(invocation) {
        Ok(shell) => shell,
        Err(error) => return Failure::from(error).report(),
    };
    let outcome = match invocation.inputs.as_slice() {
        inputs if invocation.checks_only => syntax::check(&mut shell.engine, inputs),
        [] => repl::run(&mut shell),
        inputs if invocation.is_interactive => repl::run_after(&mut shell, inputs),
        inputs => shell.run(inputs),
    };
    let outcome = shell.finish(outcome);
    conclude(shell, outcome)
}

/// Reports how a run has ended, and gives its status.
fn conclude(shell: Shell, outcome: Result<(), Failure>) -> ExitCode {
    let hint = match &outcome {
        Err(Failure::Script(error)) => shell.node.hint(error),
        _ => None,
    };
    let mut status = outcome.map_or_else(Failure::report, |()| ExitCode::SUCCESS);
    if let Some(hint) = hint {
        output::write_error(&hint);
    }
    if status == ExitCode::SUCCESS
        && let Err(error) = output::finish()
    {
        status = Failure::from(error).report();
    }
    shell.close();
    if status == ExitCode::SUCCESS {
        // SAFETY: all output is written. What this skips is the allocator handing back its pages one by one.
        unsafe { libc::_exit(0) }
    }
    status
}
