//! How a function's loops nest, and which registers each one assigns.

use crate::{Bytecode, Pc, RegisterSet};

/// What is known about one loop.
#[derive(Clone, Debug)]
pub struct LoopInfo {
    /// Its first instruction.
    pub header: Pc,
    /// Its `JumpLoop`, which is its last instruction.
    pub back_edge: Pc,
    /// The index of the loop directly around it.
    pub parent: Option<usize>,
    /// How many loops are around it.
    pub depth: u32,
    /// The registers written anywhere inside it, by instructions or by handlers.
    pub assigned: RegisterSet,
}

impl LoopInfo {
    pub fn contains(&self, pc: Pc) -> bool {
        (self.header..=self.back_edge).contains(&pc)
    }
}

/// The loops of one function, under the same indices as `Bytecode::loops`: by header, so outer before inner.
pub struct LoopAnalysis {
    loops: Vec<LoopInfo>,
}

impl LoopAnalysis {
    pub fn new(bytecode: &Bytecode) -> Self {
        let mut analysis = LoopAnalysis { loops: Vec::with_capacity(bytecode.loops.len()) };
        for range in &bytecode.loops {
            let parent = analysis.innermost_at(range.header);
            analysis.loops.push(LoopInfo {
                header: range.header,
                back_edge: range.back_edge,
                parent,
                depth: parent.map_or(0, |parent| analysis.loops[parent].depth + 1),
                assigned: RegisterSet::new(bytecode.register_count as usize),
            });
        }
        analysis.collect_assignments(bytecode);
        analysis
    }

    pub fn loops(&self) -> &[LoopInfo] {
        &self.loops
    }

    /// The index of the loop that starts at `pc`.
    pub fn with_header(&self, pc: Pc) -> Option<usize> {
        self.loops.binary_search_by_key(&pc, |info| info.header).ok()
    }

    /// The index of the innermost loop that holds `pc`.
    pub fn innermost_at(&self, pc: Pc) -> Option<usize> {
        let latest = self.loops.partition_point(|info| info.header <= pc).checked_sub(1);
        std::iter::successors(latest, |&index| self.loops[index].parent).find(|&index| self.loops[index].contains(pc))
    }

    fn collect_assignments(&mut self, bytecode: &Bytecode) {
        let definitions = (0..).zip(&bytecode.instructions).filter_map(|(pc, it)| Some((pc, it.definition()?)));
        let caught = bytecode.handlers.iter().map(|handler| (handler.target, handler.register));
        for (pc, register) in definitions.chain(caught) {
            if let Some(index) = self.innermost_at(pc) {
                self.loops[index].assigned.insert(register);
            }
        }
        for index in (0..self.loops.len()).rev() {
            if let Some(parent) = self.loops[index].parent {
                let (outer, inner) = self.loops.split_at_mut(index);
                outer[parent].assigned.union_with(&inner[0].assigned);
            }
        }
    }
}
