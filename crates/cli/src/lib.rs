//! The minijs shell: script runner, REPL and test runner.
