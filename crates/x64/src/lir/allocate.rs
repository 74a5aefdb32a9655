//! Runs regalloc2, and finds where it left the values of frame states.

use std::cell::RefCell;

use regalloc2::checker::Checker;
use regalloc2::{
    Allocation, Ctx, Inst, MachineEnv, OperandKind, Output, PReg, PRegSet, ProgPoint, RegClass, RegallocOptions, VReg,
};

use super::{ExitTime, Lir};
use crate::Refusal;
use crate::asm::{FLOAT_SCRATCH, Gpr, R8, R9, R10, R12, RAX, RBP, RBX, RCX, RDI, RDX, RSI, SCRATCH, Xmm};

pub const fn preg(register: Gpr) -> PReg {
    PReg::new(register.0 as usize, RegClass::Int)
}

pub const fn float_preg(register: Xmm) -> PReg {
    PReg::new(register.0 as usize, RegClass::Float)
}

const fn with_gprs(set: PRegSet, registers: &[Gpr]) -> PRegSet {
    match registers {
        [] => set,
        [first, rest @ ..] => with_gprs(set.with(preg(*first)), rest),
    }
}

const fn floats_below(end: u8) -> PRegSet {
    if end == 0 { PRegSet::empty() } else { floats_below(end - 1).with(float_preg(Xmm(end - 1))) }
}

const FLOATS: PRegSet = floats_below(FLOAT_SCRATCH.0);
/// What a call to Rust destroys.
pub const CALLER_SAVED: PRegSet = with_gprs(FLOATS, &[RAX, RCX, RDX, RSI, RDI, R8, R9, R10]);
/// What a call to a function's entry destroys.
pub const ALL_REGISTERS: PRegSet = with_gprs(CALLER_SAVED, &[RBX, RBP, R12]);

/// The registers that need no prefix are preferred.
fn machine() -> MachineEnv {
    let gprs = |registers| with_gprs(PRegSet::empty(), registers);
    MachineEnv {
        preferred_regs_by_class: [gprs(&[RAX, RCX, RDX, RBX, RBP, RSI, RDI]), floats_below(8), PRegSet::empty()],
        non_preferred_regs_by_class: [gprs(&[R8, R9, R10, R12]), FLOATS & floats_below(8).invert(), PRegSet::empty()],
        scratch_by_class: [Some(preg(SCRATCH)), Some(float_preg(FLOAT_SCRATCH)), None],
        fixed_stack_slots: Vec::new(),
    }
}

pub struct Allocated {
    pub output: Output,
    /// Where each virtual register's ranges start in the output's sorted list of them.
    first_ranges: Vec<u32>,
    /// For each instruction, how many ranges of doubles reach into it.
    live_floats: Vec<i32>,
}

/// With `check`, a fault in the allocator's input or output is a panic.
pub fn allocate(lir: &Lir, check: bool) -> Result<Allocated, Refusal> {
    thread_local!(static CONTEXT: RefCell<Ctx> = RefCell::default());
    let machine = machine();
    let options = RegallocOptions { validate_ssa: check, ..RegallocOptions::default() };
    let result = CONTEXT.with_borrow_mut(|context| regalloc2::run_with_ctx(lir, &machine, &options, context).cloned());
    let output = match result {
        Ok(output) => output,
        Err(regalloc2::RegAllocError::TooManyOperands) => return Err(Refusal::TooLarge),
        Err(error) if check => panic!("instruction selection broke a rule of the allocator: {error}"),
        Err(_) => return Err(Refusal::RegisterAllocation),
    };
    if check {
        let mut checker = Checker::new(lir, &machine);
        checker.prepare(&output);
        checker.run().expect("the register allocation is sound");
    }
    let mut first_ranges = vec![0; lir.defining_blocks.len() + 1];
    output.debug_locations.iter().for_each(|range| first_ranges[range.0 as usize + 1] += 1);
    (1..first_ranges.len()).for_each(|value| first_ranges[value] += first_ranges[value - 1]);
    let mut allocated = Allocated { output, first_ranges, live_floats: Vec::new() };
    allocated.live_floats = allocated.count_live_floats(lir);
    Ok(allocated)
}

impl Allocated {
    fn ranges(&self, value: VReg) -> &[(u32, ProgPoint, ProgPoint, Allocation)] {
        let [first, end] = [0, 1].map(|next| self.first_ranges[value.vreg() + next] as usize);
        &self.output.debug_locations[first..end]
    }

    /// Spilled doubles count too, since the allocator drops a reload into a register that it believes unchanged.
    fn count_live_floats(&self, lir: &Lir) -> Vec<i32> {
        let mut counts = vec![0; lir.instructions.len() + 1];
        let doubles = lir.tracked.iter().map(|tracked| tracked.0).filter(|value| value.class() == RegClass::Float);
        for &(_, from, to, _) in doubles.flat_map(|value| self.ranges(value)) {
            counts[from.inst().index()] += 1;
            counts[to.prev().inst().index() + 1] -= 1;
        }
        (1..counts.len()).for_each(|index| counts[index] += counts[index - 1]);
        counts
    }

    pub fn has_live_floats(&self, inst: Inst) -> bool {
        self.live_floats[inst.index()] != 0
    }

    /// The place of a value in the state of an instruction's exit.
    pub fn place_at_exit(&self, lir: &Lir, inst: Inst, time: ExitTime, value: VReg) -> Allocation {
        if time == ExitTime::Undone(value) {
            let operands = &lir.instructions[inst.index()].operands;
            let result = operands.iter().position(|operand| operand.kind() == OperandKind::Def);
            return self.output.inst_allocs(inst)[result.expect("what is undone has a result")];
        }
        let point = if time == ExitTime::Early { ProgPoint::before(inst) } else { ProgPoint::after(inst) };
        let ranges = self.ranges(value);
        // Ranges overlap where a value is both in its spill slot and, for one use, in a register.
        let started = &ranges[..ranges.partition_point(|range| range.1 <= point)];
        started.iter().rfind(|range| point < range.2).expect("the values of a state are kept alive").3
    }
}
