//! Showing stack traces in terms of the sources that scripts were generated from.

use crate::Context;
use std::rc::Rc;

impl Context {
    /// Has each place in the text of an error's `stack` looked up by `map`. That takes a file, a line and a column,
    /// both counted from 1, and gives those to show instead, if it has any. [`Error::location`](crate::Error::location)
    /// and what `Error.prepareStackTrace` sees stay as they are.
    pub fn set_source_mapper(&mut self, map: impl Fn(&str, u32, u32) -> Option<(String, u32, u32)> + 'static) {
        let state = self.state().clone();
        minijs_runtime::State::of_mut(self.vm_mut()).source_mapper =
            Some(Rc::new(move |vm, file, place| state.call_host(vm, |_| Ok(map(file, place.line, place.column)))));
    }
}
