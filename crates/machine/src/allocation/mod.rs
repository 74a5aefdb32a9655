//! Register allocation, by regalloc2 or for a draft by `quick`. No other module names that crate.
//!
//! The places of a state's values are read from what regalloc2 calls its debugging data, which its own checker does not
//! look at. So its version is pinned, and `check` proves those places right.

mod check;
mod demands;
mod problem;
mod quick;

use std::cell::RefCell;

use regalloc2::checker::Checker;
use regalloc2::{
    Block, Ctx, Edit, Inst, InstOrEdit, MachineEnv, OperandKind, Output, PReg, PRegSet, ProgPoint, RegAllocError,
    RegClass, RegallocOptions,
};

pub use demands::{Demands, ExitTime};
use problem::Problem;

use crate::flow::Flow;
use crate::ir::{BlockId, Function, Register};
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
    /// Where each virtual register's ranges start in the output's sorted list of them.
    first_ranges: Vec<u32>,
    /// For each instruction, how many ranges of floats reach into it. Empty if that is not worked out.
    live_floats: Vec<i32>,
}

impl Allocation {
    pub(crate) fn new(
        function: &Function,
        flow: Option<&Flow>,
        backend: &dyn Backend,
        check: bool,
    ) -> Result<Self, Refusal> {
        thread_local!(static CONTEXT: RefCell<Ctx> = RefCell::default());
        let problem = Problem::new(function, flow, backend);
        let file = backend.register_file();
        let environment = file.environment();
        let options = RegallocOptions { validate_ssa: check, ..RegallocOptions::default() };
        let result = CONTEXT.with_borrow_mut(|context| {
            if function.is_draft {
                return Ok(quick::allocate(&problem, &environment));
            }
            regalloc2::run_with_ctx(&problem, &environment, &options, context)?;
            Ok(std::mem::take(&mut context.output))
        });
        let output = match result {
            Ok(output) => output,
            Err(RegAllocError::TooManyOperands) => return Err(Refusal::TooLarge),
            Err(error) if check => panic!("instruction selection broke a rule of the allocator: {error}\n{function}"),
            Err(_) => return Err(Refusal::RegisterAllocation),
        };
        let mut first_ranges = vec![0; function.register_count() + 1];
        for &(register, ..) in &output.debug_locations {
            first_ranges[register as usize + 1] += 1;
        }
        accumulate(&mut first_ranges);
        let first_spill_slot = function.reserved_bytes;
        let mut allocation = Self { problem, output, first_spill_slot, first_ranges, live_floats: Vec::new() };
        if !function.has_loose_loops {
            allocation.count_live_floats(function);
        }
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
        self.live_floats.get(instruction).is_none_or(|&count| count != 0)
    }

    fn ranges(&self, register: usize) -> &[(u32, ProgPoint, ProgPoint, regalloc2::Allocation)] {
        &self.output.debug_locations[self.first_ranges[register] as usize..self.first_ranges[register + 1] as usize]
    }

    /// Spilled floats count too, since the allocator drops a reload into a register that it believes unchanged.
    fn count_live_floats(&mut self, function: &Function) {
        let mut counts = vec![0; function.instructions.len() + 1];
        for &(register, from, to, _) in &self.output.debug_locations {
            if function.registers[register as usize].ty.is_float() {
                counts[from.inst().index()] += 1;
                counts[to.prev().inst().index() + 1] -= 1;
            }
        }
        accumulate(&mut counts);
        self.live_floats = counts;
    }

    /// Where a register of its state is when an instruction takes its exit.
    pub(crate) fn location_at_exit(&self, instruction: usize, register: Register) -> Location {
        let inst = Inst::new(instruction);
        let point = match self.problem.instructions[instruction].exit_time {
            ExitTime::Early => ProgPoint::before(inst),
            ExitTime::Undone(input) if input == register => {
                let operands = self.problem.demanded_operands(instruction);
                let result = operands.iter().position(|operand| operand.kind() == OperandKind::Def);
                return self.location(self.output.inst_allocs(inst)[result.expect("what is undone has a result")]);
            }
            ExitTime::Late | ExitTime::Undone(_) => ProgPoint::after(inst),
        };
        let ranges = self.ranges(register.index());
        // Ranges overlap where a value is both in its spill slot and, for one use, in a register.
        let started = &ranges[..ranges.partition_point(|range| range.1 <= point)];
        self.location(started.iter().rfind(|range| point < range.2).expect("the values of a state are kept alive").3)
    }
}

/// Turns each number into the sum of all up to it.
fn accumulate<T: Copy + std::ops::AddAssign>(numbers: &mut [T]) {
    for index in 1..numbers.len() {
        let previous = numbers[index - 1];
        numbers[index] += previous;
    }
}
