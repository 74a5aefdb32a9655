//! What the deoptimizer knows of a piece of code. Exits share their states, and states their records; an exit adds only
//! two bytes for each value that is in the machine.

use minijs_machine::{ExitMap, ExitSite, Place};

use crate::graph::{FrameState, Origin, Reason, Rep, Sign, SlowPath};

/// Where one value of a record comes from.
#[derive(Clone, Copy, Debug)]
pub enum Source {
    /// The exit's next place.
    Live(Rep),
    /// The BigInt whose 64 bits are in the exit's next place.
    BigInt(Sign),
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

impl Source {
    pub fn has_place(&self) -> bool {
        matches!(self, Self::Live(_) | Self::BigInt(_))
    }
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

/// What the lowering knows of an exit.
#[derive(Clone, Copy, Debug)]
pub struct ExitCause {
    /// An index into [`States::states`].
    pub state: u32,
    pub reason: Reason,
    pub origin: Origin,
}

#[derive(Clone, Copy, Debug)]
pub struct ExitEntry {
    /// Where it is in the code, or will be once that is invalid.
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
    pub fn new(states: States, causes: &[ExitCause], map: ExitMap) -> Self {
        let entry = |&ExitSite { id, offset, places, is_lazy }| {
            let ExitCause { state, reason, origin } = causes[id.index()];
            ExitEntry { offset, state, places, origin, reason, is_lazy }
        };
        Self { states, exits: map.sites.iter().map(entry).collect(), places: map.places }
    }

    pub fn exit_at(&self, offset: usize) -> Option<ExitEntry> {
        let index = self.exits.binary_search_by_key(&offset, |exit| exit.offset as usize).ok()?;
        Some(self.exits[index])
    }

    /// Roughly how much memory it takes.
    pub fn size(&self) -> usize {
        let records = self.states.records.iter().map(|record| size_of::<Record>() + size_of_val(&*record.sources));
        size_of_val(&*self.exits) + size_of_val(&*self.places) + records.sum::<usize>()
    }
}
