//! The back end for this processor.

use std::sync::Arc;

use minijs_machine::{Backend, Runtime};

/// `None` if the processor is too old. Asking it for its features takes time, so this waits for the first compile.
#[cfg(target_arch = "x86_64")]
pub fn backend<R: Runtime>(limits_features: bool) -> Option<Arc<dyn Backend>> {
    use minijs_x64::{Features, X64};
    let features = Features::detect()?;
    Some(Arc::new(X64::new::<R>(if limits_features { Features::OLDEST } else { features })))
}

/// This one uses no optional feature.
#[cfg(target_arch = "aarch64")]
pub fn backend<R: Runtime>(_limits_features: bool) -> Option<Arc<dyn Backend>> {
    Some(Arc::new(minijs_arm64::Arm64::new::<R>()))
}

/// Whether the processor has what WebAssembly needs beyond that.
#[cfg(feature = "wasm")]
pub fn has_every_operation() -> bool {
    cfg_select! {
        target_arch = "x86_64" => { minijs_x64::Features::has_every_operation() }
        _ => { true }
    }
}
