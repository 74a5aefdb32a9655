//! How an operation finds its instruction's feedback.

use std::ptr::NonNull;

use minijs_bytecode::{Instruction, Pc};
use minijs_heap::Gc;
use minijs_object::{CallSite, Feedback, Frame, GlobalSite, Hint, KeyedSite, PropertySite, Value, Vm};

/// The instruction being run, as its inlined fast path sees it. Making one costs nothing.
#[derive(Clone, Copy)]
pub(crate) struct Site {
    pub(crate) feedback: Gc<Feedback>,
    instruction: *const Instruction,
    /// An interpreted frame, whose pc is only written down when something else may look at it.
    frame: Option<NonNull<Frame>>,
}

/// The instruction being run, once its frame is fit for a stack trace. Code that can throw or call needs one.
#[derive(Clone, Copy)]
pub(crate) struct Origin {
    pub(crate) feedback: Gc<Feedback>,
    pub(crate) pc: Pc,
}

macro_rules! tables {
    ($($name:ident: $table:ident => $type:ty;)*) => {$(
        /// `index` is an operand of this site's instruction.
        #[inline(always)]
        pub(crate) fn $name(&self, index: u32) -> &$type {
            debug_assert!((index as usize) < self.feedback.$table.len());
            // SAFETY: the generator makes every table as long as its instructions need.
            unsafe { self.feedback.$table.get_unchecked(index as usize) }
        }
    )*};
}

impl Site {
    /// # Safety
    /// `instruction` is one of the feedback's function, and `frame`, if there is one, is running it.
    #[inline(always)]
    pub(crate) unsafe fn new(
        feedback: Gc<Feedback>,
        instruction: *const Instruction,
        frame: Option<NonNull<Frame>>,
    ) -> Self {
        Self { feedback, instruction, frame }
    }

    #[inline(always)]
    fn pc(self) -> Pc {
        // SAFETY: both point into the function's instructions.
        unsafe { self.instruction.offset_from_unsigned(self.feedback.instructions) as Pc }
    }

    #[inline(always)]
    pub(crate) fn publish(self) -> Origin {
        let pc = self.pc();
        if let Some(frame) = self.frame {
            // SAFETY: the frame is live, by the promise made to `new`.
            unsafe { (*frame.as_ptr()).site = pc };
        }
        Origin { feedback: self.feedback, pc }
    }

    /// [`publish`](Self::publish), on the way out of a fast path that did not apply.
    #[inline(always)]
    pub(crate) fn miss(self) -> Origin {
        std::hint::cold_path();
        self.publish()
    }

    /// Runs a rare operation outside the dispatch loop, which it would only crowd.
    #[inline(always)]
    pub(crate) fn outline<T>(self, vm: &mut Vm, operation: impl FnOnce(&mut Vm, Origin) -> T) -> T {
        #[inline(never)]
        fn run<T>(vm: &mut Vm, origin: Origin, operation: impl FnOnce(&mut Vm, Origin) -> T) -> T {
            operation(vm, origin)
        }
        run(vm, self.publish(), operation)
    }

    #[inline(always)]
    pub(crate) fn add_hint(self, hint: Hint) {
        self.hint_at(self.pc()).update(|old| old | hint);
    }

    tables! {
        hint_at: hints => std::cell::Cell<Hint>;
        constant: constants => Value;
        property: properties => PropertySite;
        keyed: keyed => KeyedSite;
        global: globals => GlobalSite;
        call: call_sites => CallSite;
    }
}

impl Origin {
    #[inline]
    pub(crate) fn record_operands(self, left: Value, right: Value) {
        self.feedback.add_hint(self.pc, Hint::of(left) | Hint::of(right));
    }

    /// How the source spells the instruction's callee or iterable, or failing that, the value itself.
    pub(crate) fn subject(self, value: Value) -> String {
        self.feedback.template.info().subject_at(self.pc).unwrap_or_else(|| value.describe())
    }
}
