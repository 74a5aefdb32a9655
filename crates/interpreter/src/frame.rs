//! Interpreted frames, which lie one after another on the engine's value stack.
//!
//! A frame is a [`Header`] and then the registers. The stack's top is the end of the topmost frame's registers.

use std::ptr::NonNull;

use minijs_bytecode::{Instruction, Pc, Reg};
use minijs_heap::Gc;
use minijs_object::{Closure, Feedback, Frame, Value, Vm};

#[repr(C)]
struct Header {
    head: Frame,
    feedback: Gc<Feedback>,
    /// The instruction of the interpreted caller that awaits the result. Null if the dispatch loop returns it instead.
    return_to: *const Instruction,
}

const HEADER_WORDS: usize = size_of::<Header>() / size_of::<Value>();

/// A frame that is on the stack. It must not be used once it has been popped.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct InterpretedFrame(NonNull<Header>);

impl InterpretedFrame {
    /// # Safety
    /// The innermost frame is an interpreted one.
    #[inline(always)]
    pub(crate) unsafe fn top(vm: &Vm) -> Self {
        // SAFETY: by the caller's promise.
        Self(unsafe { NonNull::new_unchecked(vm.top_frame.cast_mut()) }.cast())
    }

    /// # Safety
    /// These are the registers of a frame on the stack.
    #[inline(always)]
    pub(crate) unsafe fn around(registers: *mut Value) -> Self {
        // SAFETY: by the caller's promise.
        Self(unsafe { NonNull::new_unchecked(registers.sub(HEADER_WORDS)) }.cast())
    }

    /// How many words of the stack a frame takes.
    #[inline(always)]
    pub(crate) fn words(feedback: Gc<Feedback>) -> usize {
        HEADER_WORDS + usize::from(feedback.register_count)
    }

    /// Pushes a frame, with uninitialized registers, and makes it the running one.
    ///
    /// # Safety
    /// The stack has room for it. `argv` outlives it. If `return_to` is not null, `caller` is an interpreted frame.
    #[inline(always)]
    pub(crate) unsafe fn push(
        vm: &mut Vm,
        feedback: Gc<Feedback>,
        argv: &[Value],
        caller: *const Frame,
        return_to: *const Instruction,
    ) -> Self {
        let (argc, code) = (argv.len() as u32 - 2, Some(feedback.template.erase()));
        let head = Frame { caller, argv: argv.as_ptr(), argc, site: 0, code };
        // SAFETY: by the caller's promise.
        let frame = unsafe {
            let frame = Self(NonNull::new_unchecked(vm.stack.top).cast());
            frame.0.write(Header { head, feedback, return_to });
            frame
        };
        frame.activate(vm, feedback);
        frame
    }

    #[inline(always)]
    fn activate(self, vm: &mut Vm, feedback: Gc<Feedback>) {
        vm.stack.top = self.registers().wrapping_add(feedback.register_count.into());
        vm.top_frame = self.head().as_ptr();
        vm.set_realm(feedback.realm);
    }

    /// Drops the frames above this one, and makes it the running one again.
    #[inline(always)]
    pub(crate) fn reactivate(self, vm: &mut Vm) {
        self.activate(vm, self.feedback());
    }

    /// Pops a frame that is not an [entry](Self::is_entry), and gives its caller.
    #[inline(always)]
    pub(crate) fn pop(self, vm: &mut Vm) -> Self {
        debug_assert!(!self.is_entry());
        // SAFETY: a frame with an instruction to return to has an interpreted caller.
        let caller = Self(unsafe { NonNull::new_unchecked(self.caller().cast_mut()) }.cast());
        caller.reactivate(vm);
        caller
    }

    /// Sets the registers that a function expects at its start.
    ///
    /// # Safety
    /// The frame was pushed with this `feedback` and this `argv`.
    #[inline(always)]
    pub(crate) unsafe fn initialize_registers(
        self,
        feedback: Gc<Feedback>,
        closure: Gc<Closure>,
        argv: &[Value],
        new_target: Value,
    ) {
        let first = Reg::FIRST_PARAMETER.index();
        let (passed, end) = ((argv.len() - 2).min(feedback.parameter_count.into()), usize::from(feedback.locals_end));
        // SAFETY: the fixed registers, parameters and locals are within the frame, and `argv` has what is read. The
        // writes are volatile because these loops are too short to gain by becoming vector code or library calls.
        unsafe {
            let registers = self.registers();
            registers.cast::<[Value; 4]>().write([
                closure.context.into(),
                new_target,
                closure.into(),
                *argv.get_unchecked(1),
            ]);
            for index in 0..passed {
                registers.add(first + index).write_volatile(*argv.get_unchecked(2 + index));
            }
            for index in first + passed..end {
                registers.add(index).write_volatile(Value::UNDEFINED);
            }
        }
    }

    #[inline(always)]
    fn header<'a>(self) -> &'a Header {
        // SAFETY: the frame is on the stack, and the reference is used at once.
        unsafe { self.0.as_ref() }
    }

    #[inline(always)]
    pub(crate) fn head(self) -> NonNull<Frame> {
        self.0.cast()
    }

    #[inline(always)]
    pub(crate) fn caller(self) -> *const Frame {
        self.header().head.caller
    }

    #[inline(always)]
    pub(crate) fn feedback(self) -> Gc<Feedback> {
        self.header().feedback
    }

    #[inline(always)]
    pub(crate) fn registers(self) -> *mut Value {
        self.0.as_ptr().wrapping_add(1).cast()
    }

    /// All the registers, dead ones too.
    #[inline]
    pub(crate) fn register_file<'a>(self) -> &'a [std::cell::Cell<Value>] {
        // SAFETY: the frame has this many, and the stack's memory is initialized.
        unsafe { std::slice::from_raw_parts(self.registers().cast(), self.feedback().register_count.into()) }
    }

    /// The callee, `this` as it was passed, then the actual arguments.
    #[inline(always)]
    pub(crate) fn argv<'a>(self) -> &'a [Value] {
        self.header().head.arguments()
    }

    /// What `new` gives when this frame's function returns `result`.
    #[inline(always)]
    pub(crate) fn result_or_receiver(self, result: Value) -> Value {
        if result.is_object() { result } else { self.argv()[1] }
    }

    /// The pc as it was last written down.
    #[inline(always)]
    pub(crate) fn pc(self) -> Pc {
        self.header().head.site
    }

    #[inline(always)]
    pub(crate) fn set_pc(self, pc: Pc) {
        debug_assert!((pc as usize) < self.feedback().hints.len());
        // SAFETY: the frame is on the stack.
        unsafe { (*self.0.as_ptr()).head.site = pc };
    }

    #[inline(always)]
    pub(crate) fn instruction(self) -> *const Instruction {
        self.feedback().instructions.wrapping_add(self.pc() as usize)
    }

    #[inline(always)]
    pub(crate) fn return_to(self) -> *const Instruction {
        self.header().return_to
    }

    /// Whether the dispatch loop was started for this frame, and so ends with it.
    #[inline(always)]
    pub(crate) fn is_entry(self) -> bool {
        self.return_to().is_null()
    }
}

/// Copies a callee, a receiver and arguments to the top of the stack, for a frame that has no caller to hold them.
///
/// # Safety
/// The stack has room for them.
#[inline]
pub(crate) unsafe fn push_argv<'a>(vm: &mut Vm, argv: &[Value]) -> &'a [Value] {
    let start = vm.stack.top;
    // SAFETY: by the caller's promise.
    unsafe {
        std::ptr::copy(argv.as_ptr(), start, argv.len());
        vm.stack.top = start.add(argv.len());
        std::slice::from_raw_parts(start, argv.len())
    }
}
