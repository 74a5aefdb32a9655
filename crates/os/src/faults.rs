//! Accesses to guard pages, which machine code makes instead of checking its bounds.

use std::ops::Range;

/// From now on, an instruction within `code` that makes a forbidden access on this thread goes on at `landing`, with
/// its own address in the back end's scratch register. Other faults go to the handler that the process had before.
///
/// It says whether this system can do that.
///
/// # Safety
/// The code at `landing` can take over from any instruction in the range.
pub unsafe fn divert_faults(code: Range<usize>, landing: usize) -> bool {
    system::divert(code, landing)
}

#[cfg(not(all(any(target_os = "linux", target_os = "macos"), any(target_arch = "x86_64", target_arch = "aarch64"))))]
mod system {
    pub fn divert(_code: std::ops::Range<usize>, _landing: usize) -> bool {
        false
    }
}

#[cfg(all(any(target_os = "linux", target_os = "macos"), any(target_arch = "x86_64", target_arch = "aarch64")))]
mod system {
    use std::cell::Cell;
    use std::ffi::{c_int, c_void};
    use std::ops::Range;
    use std::sync::OnceLock;

    /// What a page that allows no access raises.
    const SIGNAL: c_int = if cfg!(target_os = "macos") { libc::SIGBUS } else { libc::SIGSEGV };

    static PREVIOUS: OnceLock<Option<libc::sigaction>> = OnceLock::new();

    thread_local! {
        /// The start and end of the code, and the landing. With no destructor, it may be read in a handler.
        static DIVERSION: Cell<[usize; 3]> = const { Cell::new([0; 3]) };
    }

    pub fn divert(code: Range<usize>, landing: usize) -> bool {
        DIVERSION.set([code.start, code.end, landing]);
        PREVIOUS.get_or_init(install).is_some()
    }

    fn install() -> Option<libc::sigaction> {
        // SAFETY: all zeros is an action with an empty mask, and the handler has the signature that its flags say.
        unsafe {
            let [mut action, mut previous]: [libc::sigaction; 2] = std::mem::zeroed();
            action.sa_sigaction = on_fault as *const () as usize;
            action.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK;
            (libc::sigaction(SIGNAL, &action, &mut previous) == 0).then_some(previous)
        }
    }

    unsafe extern "C" fn on_fault(signal: c_int, info: *mut libc::siginfo_t, context: *mut c_void) {
        let [start, end, landing] = DIVERSION.get();
        // SAFETY: the system passes the interrupted thread's state, and takes it up again with our changes. An earlier
        // handler is called as its flags ask.
        unsafe {
            let (pc, scratch) = registers(context.cast());
            // A signal that a process has sent has no code above 0.
            if (start..end).contains(&*pc) && (*info).si_code > 0 {
                *scratch = *pc;
                *pc = landing;
                return;
            }
            match PREVIOUS.get().copied().flatten().filter(|previous| previous.sa_sigaction > libc::SIG_IGN) {
                Some(previous) if previous.sa_flags & libc::SA_SIGINFO != 0 => {
                    type Handler = unsafe extern "C" fn(c_int, *mut libc::siginfo_t, *mut c_void);
                    std::mem::transmute::<usize, Handler>(previous.sa_sigaction)(signal, info, context);
                }
                Some(previous) => std::mem::transmute::<usize, extern "C" fn(c_int)>(previous.sa_sigaction)(signal),
                None => {
                    libc::signal(signal, libc::SIG_DFL);
                    libc::raise(signal);
                }
            }
        }
    }

    /// Where the program counter and the scratch register are kept.
    ///
    /// # Safety
    /// The context is the one that a handler was given.
    unsafe fn registers(context: *mut libc::ucontext_t) -> (*mut usize, *mut usize) {
        // SAFETY: by the caller's promise.
        let (pc, scratch) = unsafe {
            let state = &mut (*context).uc_mcontext;
            cfg_select! {
                all(target_os = "linux", target_arch = "x86_64") => {
                    (&raw mut state.gregs[libc::REG_RIP as usize], &raw mut state.gregs[libc::REG_R11 as usize])
                }
                target_os = "linux" => { (&raw mut state.pc, &raw mut state.regs[16]) }
                target_arch = "x86_64" => { (&raw mut (**state).__ss.__rip, &raw mut (**state).__ss.__r11) }
                _ => { (&raw mut (**state).__ss.__pc, &raw mut (**state).__ss.__x[16]) }
            }
        };
        (pc.cast(), scratch.cast())
    }
}
