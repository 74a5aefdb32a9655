//! Panics of the engine's own code, which must unwind neither into machine code nor into the host.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::{JsResult, Termination, Throw, Vm};

impl Vm {
    /// Does `work`, and turns its panic into a termination that never ends, since the panic may have left anything
    /// half done. No script runs again, and no garbage is collected. It costs nothing until there is a panic.
    #[inline(always)]
    pub fn contain_panic<T>(&mut self, work: impl FnOnce(&mut Self) -> JsResult<T>) -> JsResult<T> {
        catch_unwind(AssertUnwindSafe(|| work(self))).unwrap_or_else(|panic| Err(self.fail(panic)))
    }

    #[cold]
    #[inline(never)]
    fn fail(&mut self, panic: Box<dyn Any + Send>) -> Throw {
        let text = panic.downcast_ref::<&str>().copied().or_else(|| panic.downcast_ref::<String>().map(String::as_str));
        self.unwinding.panic_message.get_or_insert_with(|| text.unwrap_or("a panic with no message").to_owned());
        self.unwinding.termination = Some(Termination::Panic);
        // The innermost frames are gone. Each of the others makes itself the top again as it is returned to.
        self.top_frame = std::ptr::null();
        // For a caller that cannot throw.
        self.interrupt_handle().request_termination();
        self.terminate(Termination::Panic)
    }

    /// What the first panic said.
    pub fn panic_message(&self) -> &str {
        self.unwinding.panic_message.as_deref().unwrap_or_default()
    }
}
