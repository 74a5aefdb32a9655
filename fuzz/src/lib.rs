//! What the targets share that reach a parser through JavaScript.

use std::cell::RefCell;

use minijs::{Engine, Value};

/// Passes `text` to the function whose source is `check`, and panics if that throws.
///
/// The function and its engine last for the whole run, so a target always passes the same `check`.
pub fn check_in_engine(check: &str, text: &str) {
    thread_local! {
        static CHECKER: RefCell<Option<(Value, Engine)>> = const { RefCell::new(None) };
    }
    CHECKER.with_borrow_mut(|checker| {
        let (function, engine) = checker.get_or_insert_with(|| {
            let mut engine = Engine::new();
            (engine.eval(check).expect("the check is valid source"), engine)
        });
        if let Err(error) = function.call::<Value>(engine, (text,)) {
            panic!("{text:?}: {error}");
        }
    });
}
