//! The value that follows asynchronous work.

use crate::{Context, Result, Value};

impl Context {
    /// The value that [`Context::set_continuation_data`] set, or `undefined`.
    pub fn continuation_data(&mut self) -> Result<Value> {
        self.make(|vm| Ok(minijs_runtime::continuation_data(vm)))
    }

    /// Sets a value that follows asynchronous work. Code after an `await`, and any other job, runs with the value
    /// that it had when they were scheduled. Node's `AsyncLocalStorage` is built on it.
    ///
    /// ```
    /// let mut engine = minijs::Engine::new();
    /// let request = engine.new_variadic_function("request", |context, _| context.continuation_data())?;
    /// engine.set_global("request", request)?;
    /// let id = engine.new_value(7)?;
    /// engine.set_continuation_data(&id)?;
    /// let promise = engine.eval("(async () => { await null; return request(); })()")?;
    /// engine.set_continuation_data(&minijs::Value::UNDEFINED)?;
    /// assert_eq!(engine.resolve::<i32>(&promise)?, 7);
    /// # Ok::<(), minijs::Error>(())
    /// ```
    pub fn set_continuation_data(&mut self, value: &Value) -> Result<()> {
        let value = value.raw(self.vm())?;
        minijs_runtime::set_continuation_data(self.vm_mut(), value);
        Ok(())
    }
}
