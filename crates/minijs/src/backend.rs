//! The back end for this processor.

use std::sync::Arc;

use minijs_machine::{Backend, Runtime};
use minijs_x64::{Features, X64};

/// `None` if the processor is too old. Asking it for its features takes time, so this waits for the first compile.
pub fn backend<R: Runtime>(limits_features: bool) -> Option<Arc<dyn Backend>> {
    let features = Features::detect()?;
    Some(Arc::new(X64::new::<R>(if limits_features { Features::OLDEST } else { features })))
}

/// Whether the processor has what WebAssembly needs beyond that.
#[cfg(feature = "wasm")]
pub fn has_every_operation() -> bool {
    Features::has_every_operation()
}
