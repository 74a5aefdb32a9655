//! From machine IR to code that can run, with the tables that unwinding needs.

use std::fmt::Write;
use std::ops::Range;

use minijs_heap::Gc;
use minijs_machine::{self as machine, Compiled, Refusal};
use minijs_object::{Boxed, ForeignSource};
use minijs_os::{CodeArena, ExecutableMemory};

use crate::runtime::{Position, Trap};
use crate::translate::{Target, Translation};

/// Machine code that is not yet installed. Any thread can make it.
pub struct Assembly {
    compiled: Compiled,
    /// By the numbers of the exits.
    traps: Vec<(Trap, Position)>,
    pub listing: Option<String>,
}

impl Assembly {
    pub fn new(target: &Target, translation: Translation, optimize: bool) -> Result<Self, Refusal> {
        let Translation { mut function, traps } = translation;
        if optimize {
            machine::promote(&mut function)?;
            machine::prune(&mut function);
        }
        if target.verify
            && let Err(fault) = machine::verify(&function)
        {
            panic!("after translating WebAssembly: {fault}");
        }
        let compiled = machine::compile(&function, &*target.backend, target.verify)?;
        let listing = (target.listing && optimize).then(|| listing(target, &compiled));
        Ok(Self { compiled, traps, listing })
    }
}

fn listing(target: &Target, compiled: &Compiled) -> String {
    let mut text = String::new();
    let mut sources = compiled.sources.iter().peekable();
    for (offset, instruction) in target.backend.disassemble(&compiled.code, &compiled.landmarks) {
        while let Some(&(_, source)) = sources.next_if(|&&(start, _)| start <= offset) {
            if source != 0 {
                _ = writeln!(text, "        ; from byte {:#x}", Position(source).offset());
            }
        }
        _ = writeln!(text, "{offset:6x}  {instruction}");
    }
    text
}

#[derive(Clone, Copy)]
pub enum Role {
    /// Whoever owns the code keeps the source alive.
    Function { source: Gc<Boxed<ForeignSource>>, index: u32, is_optimized: bool },
    /// It enters WebAssembly.
    Entry,
    /// It calls JavaScript.
    Import,
}

pub struct Code {
    memory: ExecutableMemory,
    pub role: Role,
    pub frame_size: usize,
    /// Each list is in the order of its offsets in the code.
    positions: Box<[(u32, Position)]>,
    exits: Box<[(u32, Trap, Position)]>,
}

impl Code {
    pub fn new(arena: &CodeArena, Assembly { compiled, traps, .. }: &Assembly, role: Role) -> Result<Self, Refusal> {
        let exit = |site: &machine::ExitSite| (site.offset, traps[site.id.index()].0, traps[site.id.index()].1);
        Ok(Self {
            memory: arena.allocate(&compiled.code).ok_or(Refusal::NoExecutableMemory)?,
            role,
            frame_size: compiled.landmarks.frame_size,
            positions: compiled.sources.iter().map(|&(offset, source)| (offset as u32, Position(source))).collect(),
            exits: compiled.exits.sites.iter().map(exit).collect(),
        })
    }

    pub fn addresses(&self) -> Range<usize> {
        self.memory.addresses()
    }

    fn offset_of(&self, address: usize) -> u32 {
        (address - self.addresses().start) as u32
    }

    pub fn position_at(&self, address: usize) -> Position {
        let started = self.positions.partition_point(|&(start, _)| start <= self.offset_of(address));
        self.positions[..started].last().map_or(Position::default(), |&(_, position)| position)
    }

    /// An address that is no exit's is that of an access to a guard page.
    pub fn exit_at(&self, address: usize) -> (Trap, Position) {
        match self.exits.binary_search_by_key(&self.offset_of(address), |&(offset, ..)| offset) {
            Ok(index) => (self.exits[index].1, self.exits[index].2),
            Err(_) => (Trap::MemoryBounds, self.position_at(address)),
        }
    }
}
