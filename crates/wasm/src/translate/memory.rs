//! Accesses to memories, and the operators on whole ranges of them.

use minijs_machine::Type::{F32, F64, I8, I16, I32, I64};
use minijs_machine::{Address, Argument, Binary, Condition, Operand, Register, Type, Unary};
use wasmparser::{MemArg, MemArgTarget, Operator};

use super::draft::{INSTANCE, MEMORY, leaf, routine};
use super::{Translator, Unhandled};
use crate::layout::{MEMORY_LENGTH, SEGMENT_LENGTH};
use crate::module::Limits;
use crate::runtime::{Trap, helpers};
use crate::store::memory::{PAGE_SIZE, max_pages};

/// A copy of a constant size up to this is done in line.
const MAX_INLINE_COPY: i64 = 32;
/// An offset up to this is a displacement, with room for the size of an access.
const MAX_DISPLACEMENT: u64 = i32::MAX as u64 - 64;

impl Translator<'_> {
    fn base(&mut self, memory: u32) -> Register {
        if memory == 0 { MEMORY } else { self.draft.load(I64, INSTANCE.at(self.module.layout.memory_bases.at(memory))) }
    }

    /// Pops an address, and gives the place of an access of `size` bytes. If that is outside the memory, either this or
    /// the access traps.
    pub(super) fn pop_address(&mut self, argument: MemArg, size: usize, is_store: bool) -> Address {
        let MemArgTarget::Memory(memory) = argument.target else { unreachable!("validation allows no other target") };
        let index = self.pop_unsigned();
        self.address(memory, index, argument.offset, size as u64, is_store)
    }

    fn address(&mut self, memory: u32, index: Operand, offset: u64, size: u64, is_store: bool) -> Address {
        let limits = self.module.memories[memory as usize];
        let base = self.base(memory);
        let (index, offset) = match index {
            Operand::Constant(index) => (None, offset.saturating_add(index as u64)),
            index => (Some(self.draft.ir.in_register(I64, index)), offset),
        };
        let end = offset.saturating_add(size);
        if end > max_pages(limits.is_64) * PAGE_SIZE {
            self.draft.trap_if(Condition::constant(true), Trap::MemoryBounds);
            return base.at(0);
        }
        let length = base.at(MEMORY_LENGTH);
        if let Some(index) = index.filter(|_| limits.is_64) {
            // After this, no sum can overflow.
            self.draft.trap_if(!Condition::below(I64, index, length), Trap::MemoryBounds);
        }
        let (index, displacement) = match index {
            _ if offset <= MAX_DISPLACEMENT => (index, offset as i32),
            Some(index) => (Some(self.draft.binary(Binary::Add, I64, index, Operand::bits(offset))), 0),
            None => (Some(self.draft.ir.constant(I64, offset as i64)), 0),
        };
        let address = Address { index, ..base.at(displacement) };
        if index.is_none() && end <= limits.minimum.saturating_mul(PAGE_SIZE) {
            return address;
        }
        let may_write_part = is_store && size > 1 && !self.target.backend.faults_before_storing();
        if self.target.has_guard_pages && !limits.is_64 && !may_write_part {
            self.draft.mark_position(0);
            return Address { may_fault: true, ..address };
        }
        let reach = displacement + size as i32;
        let end: Operand = index.map_or(reach.into(), |index| self.draft.address_of(index.at(reach)).into());
        self.draft.trap_if(!Condition::below_equal(I64, end, length), Trap::MemoryBounds);
        address
    }

    /// Extends with zeros what is narrower than `to`.
    pub(super) fn load(&mut self, argument: MemArg, from: Type, to: Type) {
        let address = self.pop_address(argument, from.size(), false);
        let value = self.draft.load(from, address);
        self.push(to, value);
    }

    fn load_signed(&mut self, argument: MemArg, from: Type, to: Type) {
        let address = self.pop_address(argument, from.size(), false);
        let value = self.draft.load_extending(from, from != I32, address);
        self.push(I32, value);
        self.extend_sign(I32, to);
    }

    pub(super) fn store(&mut self, argument: MemArg, ty: Type) {
        let value = self.pop();
        let address = self.pop_address(argument, ty.size(), true);
        self.draft.ir.store(ty, address, value);
    }

    /// Pushes a size, or -1, in the type that a memory or a table counts in.
    pub(super) fn push_size(&mut self, limits: Limits, size: Register) {
        let ty = limits.address_type().machine();
        let size = if ty == I32 { self.draft.unary(Unary::ZeroExtend, I32, I32, size) } else { size };
        self.push(ty, size);
    }

    /// The top three operands as words, the deepest first.
    pub(super) fn pop_three(&mut self) -> [Operand; 3] {
        let [third, second, first] = [(); 3].map(|()| self.pop_unsigned());
        [first, second, third]
    }

    fn copy(&mut self, memory: u32, source_memory: u32) {
        let [start, source_start, count] = self.pop_three();
        let Operand::Constant(count @ 1..=MAX_INLINE_COPY) = count else {
            let [base, source] = [memory, source_memory].map(|memory| self.base(memory).into());
            let arguments = [base, start, source, source_start, count].map(Argument::word);
            self.draft.call_or_trap(leaf(helpers::copy_memory as _, arguments), Trap::MemoryBounds);
            return;
        };
        // All is read before anything is written, and the end is written first, so a trap leaves no trace.
        let count = count as u64;
        let piece = [I8, I16, I32, I64][count.min(8).ilog2() as usize];
        let size = piece.size() as u64;
        let offsets = (0..count.div_ceil(size)).rev().map(|index| (index * size).min(count - size));
        let mut pieces = Vec::new();
        for offset in offsets {
            let address = self.address(source_memory, source_start, offset, size, false);
            pieces.push((offset, self.draft.load(piece, address)));
        }
        for (offset, value) in pieces {
            let address = self.address(memory, start, offset, size, true);
            self.draft.ir.store(piece, address, value);
        }
    }

    pub(super) fn data_segment(&mut self, index: u32) -> Register {
        self.draft.address_of(INSTANCE.at(self.module.layout.data_segments.at(index)))
    }

    #[inline]
    pub(super) fn memory_operator<'a>(&mut self, operator: Operator<'a>) -> Unhandled<'a> {
        use Operator::*;
        match operator {
            I32Load { memarg } => self.load(memarg, I32, I32),
            I64Load { memarg } => self.load(memarg, I64, I64),
            F32Load { memarg } => self.load(memarg, F32, F32),
            F64Load { memarg } => self.load(memarg, F64, F64),
            I32Load8U { memarg } => self.load(memarg, I8, I32),
            I32Load16U { memarg } => self.load(memarg, I16, I32),
            I64Load8U { memarg } => self.load(memarg, I8, I64),
            I64Load16U { memarg } => self.load(memarg, I16, I64),
            I64Load32U { memarg } => self.load(memarg, I32, I64),
            I32Load8S { memarg } => self.load_signed(memarg, I8, I32),
            I32Load16S { memarg } => self.load_signed(memarg, I16, I32),
            I64Load8S { memarg } => self.load_signed(memarg, I8, I64),
            I64Load16S { memarg } => self.load_signed(memarg, I16, I64),
            I64Load32S { memarg } => self.load_signed(memarg, I32, I64),
            I32Store8 { memarg } | I64Store8 { memarg } => self.store(memarg, I8),
            I32Store16 { memarg } | I64Store16 { memarg } => self.store(memarg, I16),
            I32Store { memarg } | I64Store32 { memarg } => self.store(memarg, I32),
            I64Store { memarg } => self.store(memarg, I64),
            F32Store { memarg } => self.store(memarg, F32),
            F64Store { memarg } => self.store(memarg, F64),
            MemorySize { mem } => {
                let base = self.base(mem);
                let length = self.draft.load(I64, base.at(MEMORY_LENGTH));
                let pages = self.draft.binary(Binary::ShiftRight, I64, length, PAGE_SIZE.ilog2() as i32);
                self.push_size(self.module.memories[mem as usize], pages);
            }
            MemoryGrow { mem } => {
                let arguments = [INSTANCE.at(self.module.layout.memories.at(mem)).into(), self.pop_unsigned()];
                let before =
                    self.draft.call_for_word(routine(helpers::grow_memory as _, arguments.map(Argument::word)));
                self.push_size(self.module.memories[mem as usize], before);
            }
            MemoryCopy { dst_mem, src_mem } => self.copy(dst_mem, src_mem),
            MemoryFill { mem } => {
                let [start, value, count] = self.pop_three();
                let arguments = [self.base(mem).into(), start, value, count].map(Argument::word);
                self.draft.call_or_trap(leaf(helpers::fill_memory as _, arguments), Trap::MemoryBounds);
            }
            MemoryInit { data_index, mem } => {
                let [start, from, count] = self.pop_three();
                let arguments = [self.base(mem).into(), start, self.data_segment(data_index).into(), from, count];
                self.draft
                    .call_or_trap(leaf(helpers::init_memory as _, arguments.map(Argument::word)), Trap::MemoryBounds);
            }
            DataDrop { data_index } => {
                self.draft.ir.store(
                    I64,
                    INSTANCE.at(self.module.layout.data_segments.at(data_index) + SEGMENT_LENGTH),
                    0,
                );
            }
            _ => return Some(operator),
        }
        None
    }
}
