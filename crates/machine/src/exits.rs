//! Where the values of a state are when code takes an exit.

use crate::allocation::{Allocation, Location};
use crate::ir::{ExitId, Function};

/// The most registers of one kind that a processor has.
const MAX_REGISTERS: u16 = 32;

/// The machine registers at an exit, by their numbers. Only those that the allocator gives out are filled in.
#[repr(C)]
pub struct SavedRegisters {
    pub general: [u64; MAX_REGISTERS as usize],
    pub float: [u64; MAX_REGISTERS as usize],
    /// At a lazy exit, what the call has returned.
    pub call_result: u64,
    /// It starts out empty. If the runtime fills it in, the code goes on there, and the function does not return.
    pub resumption: Resumption,
}

/// Where code goes on after the runtime has had its say.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Resumption {
    /// The frame of a caller to unwind to, or 0.
    pub frame: usize,
    /// With a frame, the address to which the `Managed` call that it is waiting for returns.
    pub address: usize,
}

/// A [`Location`] in two bytes: the general registers, then those for floats, then the words of the frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place(u16);

impl Place {
    const FIRST_FLOAT: u16 = MAX_REGISTERS;
    const FIRST_IN_FRAME: u16 = 2 * MAX_REGISTERS;

    fn new(location: Location) -> Self {
        Self(match location {
            Location::General(number) => number.into(),
            Location::Float(number) => Self::FIRST_FLOAT + u16::from(number),
            Location::Frame(offset) => Self::FIRST_IN_FRAME + (offset / 8) as u16,
        })
    }

    /// The bits of the value.
    ///
    /// # Safety
    /// The registers and the frame are those of code that has stopped at the exit to which this place belongs.
    pub unsafe fn read(self, registers: &SavedRegisters, frame: *const u8) -> u64 {
        match self.0 {
            ..Self::FIRST_FLOAT => registers.general[usize::from(self.0)],
            Self::FIRST_FLOAT..Self::FIRST_IN_FRAME => registers.float[usize::from(self.0 - Self::FIRST_FLOAT)],
            // SAFETY: the place is one of the frame's spill slots, and holds a live value.
            _ => unsafe { frame.cast::<u64>().add(usize::from(self.0 - Self::FIRST_IN_FRAME)).read() },
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct ExitSite {
    pub id: ExitId,
    /// Where it is in the code, or for a lazy exit where it will be once the code is invalid.
    pub offset: u32,
    /// Where in [`ExitMap::places`] the places of its state's registers start.
    pub places: u32,
    pub is_lazy: bool,
}

#[derive(Debug)]
pub struct ExitMap {
    /// In the order of their offsets.
    pub sites: Vec<ExitSite>,
    pub places: Vec<Place>,
}

impl ExitMap {
    pub(crate) fn new(function: &Function, allocation: &Allocation, offsets: &[u32]) -> Self {
        let mut sites = Vec::with_capacity(function.exits.len());
        let mut places = Vec::new();
        let mut previous = 0;
        for instruction in &function.instructions {
            let Some(id) = instruction.exit else { continue };
            let start = places.len();
            let place = |position| Place::new(allocation.location_at_exit(id, position));
            places.extend((0..function.state_at(id).len()).map(place));
            // Exits that follow each other mostly find their values in the same places, and then share the list.
            if places[previous..start].starts_with(&places[start..]) {
                places.truncate(start);
            } else {
                previous = start;
            }
            let is_lazy = function.exits[id.index()].is_lazy;
            sites.push(ExitSite { id, offset: offsets[id.index()], places: previous as u32, is_lazy });
        }
        sites.sort_unstable_by_key(|site| site.offset);
        places.shrink_to_fit();
        Self { sites, places }
    }
}
