//! What the deoptimizer knows of a piece of code. Exits share their states, and states their records; an exit adds only
//! two bytes for each value that is in the machine.

use minijs_turbo::graph::{FrameState, Origin, Reason, Rep, SlowPath};
use regalloc2::{Allocation, Inst, RegClass};

use crate::frame::FrameLayout;
use crate::lir::{Allocated, ExitTime, Lir};

/// Where one value of a record comes from.
#[derive(Clone, Copy, Debug)]
pub enum Source {
    /// The exit's next place.
    Live(Rep),
    /// An index into [`States::constants`].
    Constant(u32),
    /// This word of the frame's `argv`, or `undefined` if it is shorter.
    Incoming(u32),
    CalleeContext,
    /// An interpreter register, which OSR code leaves as it found it.
    OsrRegister(u16),
    /// A pointer into a removed allocation.
    Virtual {
        object: u32,
        offset: i16,
    },
    /// The object of an earlier record.
    Deferred(u32),
}

#[derive(Debug)]
pub enum Role {
    Frame(FrameState),
    /// The first words of a removed allocation.
    Fields {
        object: u32,
        size: u32,
    },
    /// The operands of a slow path that makes an object.
    Deferred {
        path: SlowPath,
        origin: Origin,
        takes_arguments: bool,
    },
}

#[derive(Debug)]
pub struct Record {
    pub role: Role,
    pub sources: Box<[Source]>,
}

#[derive(Debug, Default)]
pub struct States {
    /// The records of each state. Its frames come innermost first.
    pub states: Vec<Box<[u32]>>,
    pub records: Vec<Record>,
    pub constants: Vec<u64>,
}

/// The general registers, then the floating-point registers, then the words of the frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place(pub u16);

impl Place {
    pub const FIRST_FLOAT: u16 = 16;
    pub const FIRST_IN_FRAME: u16 = 32;

    fn new(allocation: Allocation, frame: FrameLayout) -> Self {
        Self(match allocation.as_reg() {
            Some(register) if register.class() == RegClass::Int => register.hw_enc() as u16,
            Some(register) => Self::FIRST_FLOAT + register.hw_enc() as u16,
            None => Self::FIRST_IN_FRAME + (frame.spill_slot(allocation.index()).offset / 8) as u16,
        })
    }
}

#[derive(Clone, Copy, Debug)]
pub struct ExitEntry {
    /// Where its `call` is in the code, or will be once that is invalid.
    pub offset: u32,
    pub state: u32,
    /// Where its places start in [`Table::places`].
    pub places: u32,
    pub origin: Origin,
    pub reason: Reason,
    pub is_lazy: bool,
}

#[derive(Debug)]
pub struct Table {
    pub states: States,
    /// In the order of their offsets.
    pub exits: Vec<ExitEntry>,
    pub places: Vec<Place>,
}

impl Table {
    pub fn new(states: States, lir: &Lir, allocated: &Allocated, frame: FrameLayout, offsets: &[u32]) -> Self {
        let (mut exits, mut places) = (Vec::with_capacity(lir.exits.len()), Vec::new());
        let mut previous = 0;
        for (index, instruction) in lir.instructions.iter().enumerate() {
            let Some(id) = instruction.exit else { continue };
            let (exit, start) = (&lir.exits[id as usize], places.len());
            let place = |&value| Place::new(allocated.place_at_exit(lir, Inst::new(index), exit.time, value), frame);
            places.extend(lir.state_values[exit.state as usize].iter().map(place));
            if places[previous..start].starts_with(&places[start..]) {
                places.truncate(start);
            } else {
                previous = start;
            }
            exits.push(ExitEntry {
                offset: offsets[id as usize],
                state: exit.state,
                places: previous as u32,
                origin: exit.origin,
                reason: exit.reason,
                is_lazy: exit.time == ExitTime::Lazy,
            });
        }
        exits.sort_unstable_by_key(|exit| exit.offset);
        places.shrink_to_fit();
        Self { states, exits, places }
    }

    pub fn exit_at(&self, offset: usize) -> ExitEntry {
        self.exits[self.exits.binary_search_by_key(&offset, |exit| exit.offset as usize).expect("an exit is there")]
    }

    /// Roughly how much memory it takes.
    pub fn size(&self) -> usize {
        let records = self.states.records.iter().map(|record| size_of::<Record>() + size_of_val(&*record.sources));
        size_of_val(&*self.exits) + size_of_val(&*self.places) + records.sum::<usize>()
    }
}
