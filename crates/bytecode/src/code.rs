//! A compiled function: its instructions and the tables that they index.

use std::borrow::Cow;
use std::sync::Arc;

use minijs_parser::{EvalSite, Name, Position};
use num_bigint::BigInt;
use serde::{Deserialize, Serialize};

use crate::{FunctionInfo, Instruction, Pc, Reg};

/// A value that is known at compile time.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Constant {
    Undefined,
    Null,
    Boolean(bool),
    /// Only as an element of a `List`.
    Hole,
    Number(f64),
    BigInt(#[serde(with = "crate::saved::big_integer")] Box<BigInt>),
    /// A string of the source, whose characters [`FunctionInfo::text`] gives.
    String(Name),
    /// A string that the generator supplies: a message, or a key such as `next`.
    Text(Cow<'static, str>),
    /// `Symbol.iterator`.
    SymbolIterator,
    /// `Symbol.asyncIterator`.
    SymbolAsyncIterator,
    /// An array, made once for each realm. Only runtime helpers are handed it.
    List(Box<[Constant]>),
}

/// What a literal's instruction makes. Keys and strings are indices of constants.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum LiteralSite {
    /// `keys` are distinct and are not array indices. `expected_properties` also counts those defined afterwards.
    Object {
        keys: Box<[u32]>,
        expected_properties: u32,
    },
    Array,
    RegExp {
        pattern: u32,
        flags: u32,
    },
}

/// The layout of a context.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ScopeInfo {
    pub slot_count: u32,
    /// How many leading slots start as `undefined`. The rest start as the hole.
    pub undefined_slot_count: u32,
}

/// An exception thrown in `start..end` goes to `target`, in `register`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Handler {
    pub start: Pc,
    pub end: Pc,
    pub target: Pc,
    pub register: Reg,
}

/// The targets of a `Switch`, for the integers from `first` up. A missing case has the next instruction.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SwitchTable {
    pub first: i32,
    pub targets: Box<[Pc]>,
}

impl SwitchTable {
    /// Where `value` goes, if it is in the table's range.
    #[inline]
    pub fn target(&self, value: i32) -> Option<Pc> {
        self.targets.get(value.wrapping_sub(self.first) as u32 as usize).copied()
    }
}

/// A loop's first instruction and its `JumpLoop`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LoopRange {
    pub header: Pc,
    pub back_edge: Pc,
}

/// A `Suspend`, and the registers to keep across it: the four fixed ones and those that are live, `dst` aside.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SuspendPoint {
    pub pc: Pc,
    pub live: Box<[Reg]>,
}

/// The bytecode of one function.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Bytecode {
    pub instructions: Box<[Instruction]>,
    /// How many registers from [`Reg::FIRST_PARAMETER`] on hold an argument, or `undefined`, at entry.
    pub parameter_count: u16,
    /// The registers after the parameters and below this index are `undefined` at entry.
    pub locals_end: u16,
    /// The size of a frame, the fixed registers included.
    pub register_count: u16,

    pub constants: Box<[Constant]>,
    /// For each named property site, the index of its key among the constants. No key is an array index.
    pub property_sites: Box<[u32]>,
    /// For each global site, the index of its name among the constants. Several loads, or several stores, of a name
    /// may share a site.
    pub global_sites: Box<[u32]>,
    pub keyed_site_count: u32,
    pub call_site_count: u32,
    pub literal_sites: Box<[LiteralSite]>,
    pub scopes: Box<[ScopeInfo]>,
    /// The functions directly inside this one. A module lists its hoisted functions first, in their order.
    #[serde(skip)]
    pub functions: Box<[Arc<FunctionInfo>]>,
    /// The surroundings of each direct eval.
    pub eval_sites: Box<[EvalSite]>,
    /// For `CreateMappedArguments`: each parameter's context slot, or `None` if a later one has the same name.
    pub mapped_parameters: Box<[Option<u32>]>,
    /// Whether those may change by their names, and not only through the arguments object.
    pub assigns_mapped_parameters: bool,

    /// Disjoint and in order: each range names only its innermost handler.
    pub handlers: Box<[Handler]>,
    pub switch_tables: Box<[SwitchTable]>,
    /// In order of their headers.
    pub loops: Box<[LoopRange]>,
    pub suspend_points: Box<[SuspendPoint]>,

    /// Each entry holds from its instruction up to the next entry's.
    pub(crate) positions: Box<[(Pc, Position)]>,
    /// The expressions that errors raised by these instructions should name, each as its start in `subject_text`.
    pub(crate) subjects: Box<[(Pc, u32)]>,
    pub(crate) subject_text: Box<str>,
}

impl Bytecode {
    /// The handler for an exception at `pc`.
    pub fn handler_at(&self, pc: Pc) -> Option<&Handler> {
        let index = self.handlers.partition_point(|handler| handler.end <= pc);
        self.handlers.get(index).filter(|handler| handler.start <= pc)
    }

    /// The place in the source that the instruction at `pc` comes from.
    pub fn position_at(&self, pc: Pc) -> Position {
        let following = self.positions.partition_point(|&(start, _)| start <= pc);
        self.positions[following.saturating_sub(1)].1
    }

    /// How the source spells the callee or iterable of the instruction at `pc`, such as `user.save`.
    pub(crate) fn subject_at(&self, pc: Pc) -> Option<&str> {
        let index = self.subjects.binary_search_by_key(&pc, |&(pc, _)| pc).ok()?;
        let end = self.subjects.get(index + 1).map_or(self.subject_text.len(), |next| next.1 as usize);
        Some(&self.subject_text[self.subjects[index].1 as usize..end])
    }

    /// Visits the instructions that can follow the one at `pc` when it does not throw. Some may repeat.
    #[inline]
    pub fn for_each_successor(&self, pc: Pc, mut visit: impl FnMut(Pc)) {
        let instruction = &self.instructions[pc as usize];
        if instruction.falls_through() {
            visit(pc + 1);
        }
        if let Instruction::Switch { table, .. } = *instruction {
            self.switch_tables[table as usize].targets.iter().copied().for_each(visit);
        } else if let Some(target) = instruction.target() {
            visit(target);
        }
    }

    /// For each instruction, whether a basic block starts there. Instructions that may throw do not end blocks.
    pub fn block_leaders(&self) -> Vec<bool> {
        let mut is_leader = vec![false; self.instructions.len()];
        is_leader[0] = true;
        for (pc, instruction) in (0..).zip(&self.instructions) {
            if instruction.target().is_some() || matches!(instruction, Instruction::Switch { .. }) {
                self.for_each_successor(pc, |successor| is_leader[successor as usize] = true);
            }
        }
        // Whatever follows a `Return` or a `Throw` is reachable, so it is the target of a jump or of a handler.
        for handler in &self.handlers {
            is_leader[handler.target as usize] = true;
        }
        is_leader
    }
}
