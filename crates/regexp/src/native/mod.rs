//! Machine code for hot programs: when it is made, and how it is called.
//!
//! The code keeps the interpreter's registers and follows its steps. An entry of its backtracking stack holds the
//! address at which to resume. When that stack is full the code returns, and is called again with a larger one.
//!
//! Only `assembler` knows the processor. It has the same few operations on each, which `operands` introduces.

#[cfg_attr(target_arch = "x86_64", path = "x64.rs")]
#[cfg_attr(target_arch = "aarch64", path = "arm64.rs")]
mod assembler;
mod classes;
mod emitter;
mod flow;
mod instructions;
mod operands;
mod scan;
mod switch;

use minijs_os::{CodeArena, ExecutableMemory};
use std::cell::{Cell, OnceCell};
use std::sync::atomic::AtomicBool;

use crate::check::check;
use crate::error::Abort;
use crate::input::Input;
use crate::matcher::{KEPT_STACK_ENTRIES, Limits};
use crate::program::{Class, Instruction, Program};
use crate::regex::Compiled;

/// Larger code gets an arena of its own, so that it cannot use up the shared one.
const MAX_SHARED_CODE_BYTES: usize = 1 << 20;
/// A program has to make one more search for this many of its instructions, since it takes that much longer to translate.
const INSTRUCTIONS_PER_SEARCH: usize = 16;
/// This many units of text count as one more search.
const UNITS_PER_SEARCH: usize = 32;

/// How hot a program is, and its machine code once that has been tried.
#[derive(Default)]
pub(crate) struct Tier {
    searches: Cell<u32>,
    code: OnceCell<Option<ExecutableMemory>>,
}

/// An entry of the backtracking stack.
#[repr(C)]
struct Entry {
    resume: usize,
    values: [u32; 2],
}

/// The arguments of the machine code that do not come in registers.
#[repr(C)]
struct Search<'a> {
    stack: *mut Entry,
    stack_end: *mut Entry,
    stop: &'a AtomicBool,
    /// Where to take up the search again after [`Status::StackFull`].
    attempt: usize,
    program: &'a Program,
    input: Input<'a>,
}

#[repr(u32)]
#[derive(Clone, Copy)]
enum Status {
    NoMatch,
    Match,
    Stopped,
    StackFull,
}

minijs_os::managed! {
    type Function = unsafe fn(text: *const u8, length: usize, start: usize, registers: *mut u32, search: *mut Search) -> Status;
}

/// Makes machine code and runs it.
pub(crate) struct Runner {
    arena: CodeArena,
    threshold: u32,
    /// Only the capacity is used.
    stack: Vec<Entry>,
}

impl Runner {
    pub fn new(arena: CodeArena, threshold: u32) -> Runner {
        Runner { arena, threshold, stack: Vec::new() }
    }

    /// Searches with machine code, or gives `None` if the program has none. It has to be for the input's encoding.
    #[inline(always)]
    pub fn search(
        &mut self,
        compiled: &Compiled,
        input: Input,
        start: usize,
        registers: &mut [u32],
        limits: &Limits,
    ) -> Option<Result<bool, Abort>> {
        let code = match compiled.machine_code.code.get() {
            Some(code) => code.as_ref()?,
            None => self.warm_up(compiled, input, start, limits)?,
        };
        let found = self.call(code, &compiled.program, input, start, registers, limits);
        if self.stack.capacity() > KEPT_STACK_ENTRIES {
            self.stack = Vec::new();
        }
        Some(found)
    }

    #[cold]
    fn warm_up<'a>(
        &self,
        compiled: &'a Compiled,
        input: Input,
        start: usize,
        limits: &Limits,
    ) -> Option<&'a ExecutableMemory> {
        let Compiled { program, machine_code: Tier { searches, code } } = compiled;
        searches.set(searches.get().saturating_add(1 + ((input.len() - start) / UNITS_PER_SEARCH) as u32));
        let surcharge = if self.threshold == 0 { 0 } else { program.instructions.len() / INSTRUCTIONS_PER_SEARCH };
        if searches.get() < self.threshold.saturating_add(surcharge as u32) {
            return None;
        }
        let bytes = emitter::assemble(program, input.encoding(), limits.stop)?;
        code.get_or_init(|| self.install(&bytes?)).as_ref()
    }

    /// Fails only if the system gives no executable memory.
    fn install(&self, bytes: &[u8]) -> Option<ExecutableMemory> {
        let shared = if bytes.len() <= MAX_SHARED_CODE_BYTES { self.arena.allocate(bytes) } else { None };
        shared.or_else(|| CodeArena::with_size(bytes.len()).allocate(bytes))
    }

    #[inline(always)]
    fn call(
        &mut self,
        code: &ExecutableMemory,
        program: &Program,
        input: Input,
        mut start: usize,
        registers: &mut [u32],
        limits: &Limits,
    ) -> Result<bool, Abort> {
        assert!(start <= input.len() && registers.len() >= 2 * program.pair_count as usize);
        let text = match input {
            Input::Latin1(text) => text.as_ptr(),
            Input::Utf16(text) => text.as_ptr().cast(),
        };
        loop {
            let memory = self.stack.spare_capacity_mut().as_mut_ptr_range();
            let (stack, stack_end) = (memory.start.cast(), memory.end.cast());
            let mut search = Search { stack, stack_end, stop: limits.stop, attempt: start, program, input };
            // SAFETY: the code was assembled from this program, for this encoding, as a `Function`. It checks each read
            // against the length and each push against the end of the stack, and the registers are as many as it uses.
            let status = unsafe {
                let function = std::mem::transmute::<*const u8, Function>(code.as_ptr());
                function(text, input.len(), start, registers.as_mut_ptr(), &raw mut search)
            };
            match status {
                Status::NoMatch => return Ok(false),
                Status::Match => return Ok(true),
                Status::Stopped => return Err(Abort::Stopped),
                Status::StackFull => start = search.attempt,
            }
            self.grow_stack(limits)?;
        }
    }

    /// Nothing in the old stack is needed, so it goes before the new one is taken.
    #[cold]
    fn grow_stack(&mut self, limits: &Limits) -> Result<(), Abort> {
        let capacity = limits.grow_stack::<Entry>(std::mem::take(&mut self.stack).capacity())?;
        self.stack.try_reserve_exact(capacity).map_err(|_| Abort::StackFull)
    }
}

minijs_os::managed! {
    /// Called by machine code to run a rare instruction. Gives the new position, or -1.
    ///
    /// # Safety
    /// `registers` are those of the search.
    unsafe fn run_check(
        search: &Search,
        instruction: &Instruction,
        position: usize,
        registers: *const u32,
    ) -> isize {
        let Program { classes, pair_count, .. } = search.program;
        // SAFETY: `Runner::call` checked their number, and the machine code does not write them during this call.
        let registers = unsafe { std::slice::from_raw_parts(registers, 2 * *pair_count as usize) };
        let next = match search.input {
            Input::Latin1(text) => check(instruction, classes, text, registers, position),
            Input::Utf16(text) => check(instruction, classes, text, registers, position),
        };
        next.map_or(-1, |next| next as isize)
    }
}

minijs_os::managed! {
    /// Called by machine code for a class with many ranges beyond Latin-1. Gives 1 or 0.
    unsafe fn class_contains(class: &Class, character: u32) -> isize {
        class.set.contains(character).into()
    }
}
