//! Walking and unwinding the stack.
//!
//! A function's frame has no header. The word below it is the address to which its pending call returns, and that tells
//! which code it runs and so how large the frame is. The frame that entered WebAssembly stands for them all in the
//! engine's chain, and stays the top of that chain while they run.

use std::rc::Rc;

use minijs_machine::Resumption;
use minijs_object::{JsResult, Vm};

use super::trap::is_catchable;
use crate::code::{Code, Engine, Role};
use crate::layout::{CAUGHT, ENTRY_CAUGHT, ENTRY_INNERMOST};

/// What is known of an instruction that calls or may trap. It is the instruction's `source` in the machine IR.
#[derive(Clone, Copy, Default)]
pub struct Position(pub u32);

impl Position {
    /// The call is in a `try`.
    pub const CATCHES: u32 = 1;
    /// The callee carries the same activation on, in better code.
    pub const HANDS_OVER: u32 = 2;

    pub fn new(offset: u32, flags: u32) -> Self {
        Self(offset << 2 | flags)
    }

    pub fn offset(self) -> u32 {
        self.0 >> 2
    }

    pub fn has(self, flag: u32) -> bool {
        self.0 & flag != 0
    }
}

pub struct NativeFrame {
    pub start: usize,
    pub return_address: usize,
    pub code: Rc<Code>,
}

impl NativeFrame {
    pub fn position(&self) -> Position {
        self.code.position_at(self.return_address - 1)
    }
}

/// The frames from `innermost` to the one that entered WebAssembly.
///
/// # Safety
/// `innermost` is the frame of code that has called or taken an exit, and the frames stay while they are walked.
pub unsafe fn frames(engine: &Engine, innermost: usize) -> impl Iterator<Item = NativeFrame> {
    let frame_at = |start: usize| {
        // SAFETY: by the caller's promise.
        let return_address = unsafe { *(start as *const usize).sub(1) };
        NativeFrame { start, return_address, code: engine.code_at(return_address - 1) }
    };
    let caller = move |frame: &NativeFrame| {
        (!matches!(frame.code.role, Role::Entry)).then(|| frame_at(frame.start + frame.code.frame_size))
    };
    std::iter::successors(Some(frame_at(innermost)), caller)
}

/// Does `work` so that its stack traces and samples see WebAssembly's frames, and so that its panic goes no further.
///
/// # Safety
/// As for [`frames`], and `innermost` is the frame that has called Rust.
pub unsafe fn walkable<T>(vm: &mut Vm, innermost: usize, work: impl FnOnce(&mut Vm) -> JsResult<T>) -> JsResult<T> {
    // After a panic there is no chain.
    let Some(entry) = std::ptr::NonNull::new(vm.top_frame.cast_mut()) else { return Err(minijs_object::Throw) };
    // SAFETY: while WebAssembly runs, the top of the chain is the frame that entered it.
    unsafe {
        let link = entry.byte_offset(ENTRY_INNERMOST as isize).cast::<usize>();
        link.write(innermost);
        let result = vm.contain_panic(work);
        link.write(0);
        result
    }
}

/// Tells the first of the frames that catches what is being thrown, and gives the place to resume it.
///
/// # Safety
/// The frames are live, and those before the catcher may be dropped.
pub unsafe fn find_catcher(vm: &mut Vm, mut frames: impl Iterator<Item = NativeFrame>) -> Resumption {
    let is_catchable = is_catchable(vm);
    let flag_of = |frame: &NativeFrame| match frame.code.role {
        Role::Entry => Some(ENTRY_CAUGHT),
        _ => (is_catchable && frame.position().has(Position::CATCHES)).then_some(CAUGHT),
    };
    let (flag, frame) = frames.find_map(|frame| Some((flag_of(&frame)?, frame))).expect("an entry catches everything");
    // SAFETY: each kind of frame has a word there for this.
    unsafe { *((frame.start + flag as usize) as *mut usize) = 1 };
    Resumption { frame: frame.start, address: frame.return_address }
}
