//! Register allocation: by `greedy`, or for a draft by `quick`.
//!
//! Both speak in the terms of regalloc2, whose checker proves their work. It does not know of exits, so `check` proves
//! the places of their values. No other module names that crate.

mod check;
mod demands;
mod greedy;
mod masks;
mod problem;
mod quick;

use regalloc2::checker::Checker;
use regalloc2::{Block, Edit, Inst, InstOrEdit, MachineEnv, Output, PReg, PRegSet, RegClass, VReg};

pub use demands::{Demands, ExitTime};
use greedy::Details;
use problem::Problem;

use crate::flow::Flow;
use crate::ir::{BlockId, ExitId, Function, Register};
use crate::{Backend, Refusal};

/// Where a value is. Registers have the numbers that the back end gives them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Location {
    General(u8),
    Float(u8),
    /// A spill slot, this many bytes into the frame.
    Frame(i32),
}

impl Location {
    fn preg(self) -> PReg {
        match self {
            Self::General(number) => PReg::new(number.into(), RegClass::Int),
            Self::Float(number) => PReg::new(number.into(), RegClass::Float),
            Self::Frame(_) => unreachable!("a spill slot is no register"),
        }
    }
}

/// Machine registers, with one bit for each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RegisterSet {
    pub general: u32,
    pub float: u32,
}

impl RegisterSet {
    fn pregs(self) -> PRegSet {
        let mut set = PRegSet::empty();
        for (mut bits, class) in [(self.general, RegClass::Int), (self.float, RegClass::Float)] {
            while bits != 0 {
                set.add(PReg::new(bits.trailing_zeros() as usize, class));
                bits &= bits - 1;
            }
        }
        set
    }
}

/// The registers that the allocator may use.
#[derive(Clone, Copy, Debug)]
pub struct RegisterFile {
    pub preferred: RegisterSet,
    pub others: RegisterSet,
    /// The numbers of the two scratch registers, through which it may move values between instructions.
    pub scratch: u8,
    pub float_scratch: u8,
}

impl RegisterFile {
    fn environment(self) -> MachineEnv {
        let by_class = |set: RegisterSet| {
            [RegisterSet { float: 0, ..set }.pregs(), RegisterSet { general: 0, ..set }.pregs(), PRegSet::empty()]
        };
        let scratch = Location::General(self.scratch).preg();
        let float_scratch = Location::Float(self.float_scratch).preg();
        MachineEnv {
            preferred_regs_by_class: by_class(self.preferred),
            non_preferred_regs_by_class: by_class(self.others),
            scratch_by_class: [Some(scratch), Some(float_scratch), None],
            fixed_stack_slots: Vec::new(),
        }
    }
}

/// What comes next in a block.
#[derive(Clone, Copy, Debug)]
pub enum Step {
    /// The instruction with this index.
    Instruction(usize),
    /// A copy between two registers, or between a register and the frame: of 64 bits, or with a register for floats
    /// of the function's [widest vector](Function::widest_vector).
    Move { from: Location, to: Location },
}

/// The places of a function's virtual registers, and the moves between those places.
pub struct Allocation {
    problem: Problem,
    output: Output,
    first_spill_slot: usize,
    /// Empty for a draft.
    details: Details,
}

impl Allocation {
    pub(crate) fn new(
        function: &Function,
        flow: Option<&Flow>,
        backend: &dyn Backend,
        check: bool,
    ) -> Result<Self, Refusal> {
        if function.register_count() > VReg::MAX {
            return Err(Refusal::TooLarge);
        }
        let problem = Problem::new(function, flow, backend);
        let file = backend.register_file();
        let environment = file.environment();
        let (output, details) = match flow {
            Some(flow) => greedy::allocate(function, flow, &problem, &environment),
            None => (quick::allocate(&problem, &environment), Details::default()),
        };
        let allocation = Self { problem, output, first_spill_slot: function.reserved_bytes, details };
        if check {
            let mut checker = Checker::new(&allocation.problem, &environment);
            checker.prepare(&allocation.output);
            checker.run().expect("the register allocation is sound");
            if !function.state_registers.is_empty()
                && let Err(fault) = check::check_exits(function, &allocation, file)
            {
                panic!("{fault}\n{function}");
            }
        }
        Ok(allocation)
    }

    /// The bytes that the front end has reserved, and the spill slots.
    pub fn frame_size(&self) -> usize {
        self.first_spill_slot + 8 * self.output.num_spillslots
    }

    #[inline]
    fn location(&self, allocation: regalloc2::Allocation) -> Location {
        match allocation.as_reg() {
            Some(register) if register.class() == RegClass::Int => Location::General(register.hw_enc() as u8),
            Some(register) => Location::Float(register.hw_enc() as u8),
            None => Location::Frame((self.first_spill_slot + 8 * allocation.index()) as i32),
        }
    }

    #[inline]
    pub fn steps(&self, block: BlockId) -> impl Iterator<Item = Step> {
        self.output.block_insts_and_edits(&self.problem, Block::new(block.index())).map(|step| match step {
            InstOrEdit::Inst(inst) => Step::Instruction(inst.index()),
            InstOrEdit::Edit(&Edit::Move { from, to }) => {
                Step::Move { from: self.location(from), to: self.location(to) }
            }
        })
    }

    /// Where each register that the back end made a demand for is during an instruction.
    #[inline]
    pub fn locations(&self, instruction: usize) -> impl Iterator<Item = (Register, Location)> {
        let operands = self.problem.demanded_operands(instruction);
        let allocations = self.output.inst_allocs(Inst::new(instruction));
        operands.iter().zip(allocations).map(|(operand, &at)| (Register::new(operand.vreg().vreg()), self.location(at)))
    }

    /// Whether a register for floats may hold anything that matters during an instruction.
    pub fn has_live_floats(&self, instruction: usize) -> bool {
        self.details.has_live_floats.get(instruction).copied().unwrap_or(true)
    }

    /// Whether a block, or what follows it before any back edge, uses a register that is defined earlier.
    pub(crate) fn is_used_from(&self, block: BlockId, register: Register) -> bool {
        self.details.liveness.entering(block).iter().any(|value| value.vreg() == register.index())
    }

    /// Where the register with this position in an exit's state is when the exit is taken.
    pub(crate) fn location_at_exit(&self, exit: ExitId, position: usize) -> Location {
        self.location(self.details.exit_places[self.details.first_places[exit.index()] as usize + position])
    }
}

/// Turns each number into the sum of all up to it.
fn accumulate<T: Copy + std::ops::AddAssign>(numbers: &mut [T]) {
    for index in 1..numbers.len() {
        let previous = numbers[index - 1];
        numbers[index] += previous;
    }
}
