//! Inline probes of the caches that megamorphic property accesses share. They run the handlers that need no call.

use minijs_object::{Action, CacheProbe, Value, layout};

use super::Lowering;
use super::classes::jump_unless_cell;
use crate::asm::Size::{Byte, Dword, Qword};
use crate::asm::{Alu, Cond, Extend, Gpr, Label, Mem, Operand, SCRATCH, Shift};
use crate::emit::Emitter;

/// A probe in progress.
#[derive(Clone, Copy)]
struct Lookup {
    object: Gpr,
    /// Holds the address of the object's entry.
    entry: Gpr,
    miss: Label,
    hit: Label,
}

impl Lookup {
    /// A string, symbol or BigInt has the shape 0, which is in no entry.
    fn find(self, asm: &mut Emitter, probe: CacheProbe, is_cell: bool) {
        const { assert!(layout::CACHE_ENTRY_SIZE.count_ones() == 1) };
        let Self { object, entry, miss, .. } = self;
        if !is_cell {
            jump_unless_cell(asm, object, miss);
        }
        asm.mov(Dword, SCRATCH, object.at(layout::HEADER_WORD));
        asm.mov(Dword, entry, SCRATCH);
        asm.alu(Alu::Xor, Dword, entry, CacheProbe::key_hash(probe.key) as i32);
        asm.imul(Dword, entry, entry, CacheProbe::MULTIPLIER as i32);
        asm.shift(Shift::Shr, Dword, entry, CacheProbe::SHIFT);
        asm.shift(Shift::Shl, Dword, entry, layout::CACHE_ENTRY_SIZE.ilog2());
        asm.alu(Alu::Add, Qword, entry, Operand::bits(probe.entries));
        asm.cmp(Dword, SCRATCH, entry.at(layout::CACHE_SHAPE));
        asm.jump_if(Cond::NOT_EQUAL, miss);
        // A cell is named by the low half of its address.
        asm.cmp(Dword, entry.at(layout::CACHE_KEY), probe.key as i32);
        asm.jump_if(Cond::NOT_EQUAL, miss);
    }

    fn jump_unless(self, asm: &mut Emitter, action: Action, otherwise: Label) {
        asm.cmp(Byte, self.entry.at(layout::CACHE_ACTION), action as i32);
        asm.jump_if(Cond::NOT_EQUAL, otherwise);
    }

    /// Assembles one of several handlers, and goes on after it for the others.
    fn handle(self, asm: &mut Emitter, action: Action, run: impl FnOnce(&mut Emitter)) {
        let other = asm.label();
        self.jump_unless(asm, action, other);
        run(asm);
        asm.jump(self.hit);
        asm.bind(other);
    }

    fn check_guard(self, asm: &mut Emitter) {
        let holds = asm.label();
        asm.mov(Qword, SCRATCH, self.entry.at(layout::CACHE_GUARD));
        asm.cmp(Qword, SCRATCH, 0);
        asm.jump_if(Cond::ZERO, holds);
        asm.cmp(Byte, SCRATCH.at(layout::HEADER_TAG), 0);
        asm.jump_if(Cond::ZERO, self.miss);
        asm.bind(holds);
    }

    /// The handler's slot. Its address takes the scratch register and the entry's.
    fn slot(self, asm: &mut Emitter, is_inline: bool) -> Mem {
        asm.extend(Extend::Uint16, SCRATCH, self.entry.at(layout::CACHE_INDEX));
        if is_inline {
            return Mem { offset: layout::OBJECT_SIZE, ..self.object.indexed(SCRATCH, 3) };
        }
        asm.mov(Qword, self.entry, self.object.at(layout::OBJECT_SLOTS));
        self.entry.indexed(SCRATCH, 3)
    }

    fn load(self, asm: &mut Emitter, is_inline: bool) {
        let slot = self.slot(asm, is_inline);
        asm.mov(Qword, self.entry, slot);
    }

    fn store(self, asm: &mut Emitter, is_inline: bool, value: Gpr) {
        let slot = self.slot(asm, is_inline);
        asm.store(Qword, slot, value);
    }

    fn add(self, asm: &mut Emitter, is_inline: bool, value: Gpr) {
        self.check_guard(asm);
        asm.store(Dword, self.object.at(layout::HEADER_WORD), self.entry.at(layout::CACHE_TARGET));
        self.store(asm, is_inline, value);
    }
}

impl Lowering<'_> {
    pub(super) fn lower_load_probe(&mut self, probe: CacheProbe) {
        let [object] = self.inputs();
        let (is_cell, operands) = (self.is_cell(object), (self.gpr(object), self.early_gpr_result()));
        self.emit(operands, move |asm, (object, entry)| {
            let lookup = Lookup { object, entry, miss: asm.label(), hit: asm.label() };
            let other = asm.out_of_line(move |asm| {
                lookup.handle(asm, Action::Constant, |asm| {
                    lookup.check_guard(asm);
                    asm.mov(Qword, entry, entry.at(layout::CACHE_TARGET));
                });
                lookup.handle(asm, Action::OuterField, |asm| lookup.load(asm, false));
                asm.bind(lookup.miss);
                asm.mov(Qword, entry, Value::HOLE);
                asm.jump(lookup.hit);
            });
            lookup.find(asm, probe, is_cell);
            lookup.jump_unless(asm, Action::InlineField, other);
            lookup.load(asm, true);
            asm.bind(lookup.hit);
        });
    }

    pub(super) fn lower_store_probe(&mut self, probe: CacheProbe) {
        let [object, value] = self.inputs();
        let (is_cell, operands) = (self.is_cell(object), (self.gpr(object), self.gpr(value), self.early_gpr_result()));
        self.emit(operands, move |asm, (object, value, entry)| {
            let (lookup, done) = (Lookup { object, entry, miss: asm.label(), hit: asm.label() }, asm.label());
            let other = asm.out_of_line(move |asm| {
                lookup.handle(asm, Action::AddInlineField, |asm| lookup.add(asm, true, value));
                lookup.handle(asm, Action::OuterField, |asm| lookup.store(asm, false, value));
                lookup.handle(asm, Action::AddOuterField, |asm| lookup.add(asm, false, value));
                asm.bind(lookup.miss);
                asm.mov(Dword, entry, 0);
                asm.jump(done);
            });
            lookup.find(asm, probe, is_cell);
            lookup.jump_unless(asm, Action::InlineField, other);
            lookup.store(asm, true, value);
            asm.bind(lookup.hit);
            asm.write_barrier(object);
            asm.mov(Dword, entry, 1);
            asm.bind(done);
        });
    }
}
