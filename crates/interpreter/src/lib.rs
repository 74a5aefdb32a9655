//! Internal to minijs, with no stable API: the bytecode interpreter.
//!
//! It runs frames on the engine's value stack, keeps the caches and feedback, and lends its operations to optimized
//! code as [slow paths](slow_path). It reaches the optimizer only through [`minijs_runtime::Tiering`].

mod control;
mod coroutine;
mod deoptimize;
mod dispatch;
mod entry;
mod frame;
mod operations;
mod runtime;
mod slow_path;

pub use deoptimize::{FrameDescription, Resumption, finish_deoptimized, rewrite_osr_frame};
use minijs_object::{Entry, Gc, JsResult, Layers, Library, Object, Value, Vm};
pub use operations::for_in::{EnumeratorLayout, enumerate_record};
pub use operations::load::get_and_cache;
pub use slow_path::{SlowPath, slow_path};

/// The layers of an engine that runs source text with this library.
pub fn layers(library: &'static dyn Library) -> Layers {
    Layers::new(minijs_runtime::State::default(), &Interpreter, library)
}

struct Interpreter;

impl minijs_object::Interpreter for Interpreter {
    fn entry(&self) -> Entry {
        entry::interpret
    }

    fn resume(&self, vm: &mut Vm, coroutine: Gc<Object>, sent: Value) -> JsResult<Value> {
        coroutine::resume(vm, coroutine.downcast().expect("only a coroutine is resumed"), sent)
    }
}
