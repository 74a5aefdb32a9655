//! The two interfaces around compiled code: the back end that makes it, and the runtime that it runs in.

use smallvec::SmallVec;

use crate::allocation::{Allocation, Demands, RegisterFile};
use crate::exits::{Resumption, SavedRegisters};
use crate::ir::{Binary, Function, Op, Type};
use crate::order::BlockOrder;

/// What a back end has to know of the system that its code runs in.
pub trait Runtime {
    /// Wide constants that are so common that they are worth a register each. The IR names them as any other constant.
    const PINNED_CONSTANTS: [u64; 2];
    /// The trampoline loads the constants all the same, but the code uses their registers as it likes.
    const OWNS_PINNED: bool = false;
    /// The offset in the context of the lowest address that a frame may have.
    const STACK_LIMIT: i32;
    /// The offset in the context at which a `Preserving` call stores the address of its frame.
    const FRAME_LINK: i32;
    /// The offset in the context of eight words that the back end uses as it likes.
    const ARGUMENT_AREA: i32;
    /// If set, the trampoline's second and third arguments are an array and its length less two, and it passes the array's words
    /// from the second on as the [`ARRAY_WORDS`] further arguments. This is the word for those that the array lacks.
    const ABSENT_WORD: Option<u16> = None;

    /// Finishes the work of a function that has taken the exit at `address`, and gives the function's result.
    ///
    /// # Safety
    /// Only compiled code calls it, with its own context, registers and frame.
    unsafe extern "C" fn on_exit(
        context: *mut u8,
        registers: &mut SavedRegisters,
        address: usize,
        frame: *const u8,
    ) -> u64;

    /// Decides where a call goes that has reached [`Routines::detour`] through the pointer `callee`. On entry
    /// `resumption` has the caller's frame and the return address. With the frame set to 0, the call goes on at the
    /// address, with its arguments.
    ///
    /// # Safety
    /// Only that routine calls it.
    unsafe extern "C" fn on_detour(_context: *mut u8, _callee: *mut u8, _resumption: &mut Resumption) {
        unreachable!("this runtime's code takes no detour")
    }
}

/// Instruction selection and assembly for one kind of processor, in one [`Runtime`].
pub trait Backend: Send + Sync {
    fn register_file(&self) -> RegisterFile;

    /// Says where the registers of an instruction with these operations have to be.
    fn select(&self, ops: &[Op], demands: &mut Demands);

    fn assemble(&self, plan: &Plan) -> Assembled;

    /// What to write into installed code so that its entry goes to its fallback, and so that the calls that return to
    /// these offsets take their lazy exits.
    fn invalidate(&self, landmarks: &Landmarks, lazy_exits: &[u32]) -> Vec<Patch>;

    /// The offset and text of each machine instruction.
    fn disassemble(&self, code: &[u8], landmarks: &Landmarks) -> Vec<(usize, String)>;

    fn routines(&self) -> Routines;

    fn widest_vector(&self) -> Type;

    /// How many registers a short loop may spend on the constants that its instructions cannot hold.
    fn registers_for_constants(&self) -> usize {
        0
    }

    /// Whether one instruction can do an operation with this constant on its right.
    fn takes_constant(&self, _op: Binary, _ty: Type, _bits: i64) -> bool {
        true
    }

    /// Whether a store that reaches into a guard page writes nothing at all.
    fn faults_before_storing(&self) -> bool {
        true
    }
}

/// The addresses of the routines that a back end has for its runtime.
#[derive(Clone, Copy, Debug)]
pub struct Routines {
    /// The C function by which other code calls a `Managed` one. It takes the context, four more integer arguments,
    /// and the function to call with those five.
    pub trampoline: usize,
    /// Stands in for a `Managed` function, or serves as its fallback, and asks [`Runtime::on_detour`] what to do.
    pub detour: usize,
    /// Where code that has hit a guard page is sent, with the address of the access in the scratch register. That
    /// counts as an exit at this address, from which the runtime must unwind.
    pub fault: usize,
}

/// How many words of an array a `Managed` call can pass in registers too, after five other integer arguments.
pub const ARRAY_WORDS: usize = 4;

/// The most arguments that a `Managed` call may have in general registers, and in those for floats. A detour keeps these.
pub const MANAGED_ARGUMENTS: (usize, usize) = (6, 8);

/// All that is needed to assemble a function.
pub struct Plan<'a> {
    pub function: &'a Function,
    pub allocation: &'a Allocation,
    pub order: BlockOrder,
    /// The prologue has to check the stack, if there is a fallback to go to.
    pub checks_stack: bool,
    /// The code of each attachment.
    pub attachments: &'a [Vec<u8>],
}

/// What a back end makes of a [`Plan`].
pub struct Assembled {
    pub code: Vec<u8>,
    pub landmarks: Landmarks,
    /// For each exit that an instruction has, the offset by which [`Runtime::on_exit`] will know it.
    pub exit_offsets: Vec<u32>,
    /// See [`Compiled::sources`](crate::Compiled).
    pub sources: Vec<(usize, u32)>,
    /// The offset of each attachment.
    pub attachments: Vec<usize>,
}

/// The offsets in a function's code that matter once it has been assembled.
#[derive(Clone, Copy, Debug, Default)]
pub struct Landmarks {
    /// The word that `Op::Identity` reads, which whoever installs the code fills in.
    pub identity: Option<usize>,
    /// The code that all exits share.
    pub exit_handler: usize,
    /// The jump to the function's fallback.
    pub fallback: Option<usize>,
    /// The end of the instructions, and the start of the data.
    pub data: usize,
    /// Not an offset in the code: how far the caller's frame is above the function's. The return address lies in the
    /// word below that.
    pub frame_size: usize,
}

pub struct Patch {
    pub offset: usize,
    pub bytes: SmallVec<[u8; 8]>,
}
