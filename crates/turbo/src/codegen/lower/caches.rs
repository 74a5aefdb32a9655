//! Inline probes of the caches that megamorphic property accesses share. They run the handlers that need no call.

use minijs_machine::Type::{I8, I16, I32, I64};
use minijs_machine::{Address, Binary, Builder, Condition, Operand, Register, Target};
use minijs_object::{Action, CacheProbe, Handler, Value, layout};

use super::Lowering;
use super::boxing::{boxed, is_cell};
use super::memory::write_barrier;
use crate::graph::{NodeId, Presence, Types};

const SCRATCH: Register = Register::SCRATCH;

/// Where a property's slot is.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Slot {
    Inline,
    Outer,
}

/// A probe in progress.
#[derive(Clone, Copy)]
struct Lookup {
    object: Register,
    /// Holds the address of the object's entry, and in the end the probe's result.
    entry: Register,
    miss: Target,
    hit: Target,
}

impl Lookup {
    /// A string, symbol or BigInt has the shape 0, which is in no entry.
    fn find(self, ir: &mut Builder, probe: CacheProbe, key: Operand) {
        const { assert!(layout::CACHE_ENTRY_SIZE.count_ones() == 1) };
        let Self { object, entry, miss, .. } = self;
        ir.load(I32, SCRATCH, object.at(layout::HEADER_WORD));
        if let Operand::Constant(key) = key {
            ir.binary(Binary::Xor, I32, entry, SCRATCH, CacheProbe::key_hash(key as u64) as i32);
        } else {
            ir.binary(Binary::RotateLeft, I32, entry, key, CacheProbe::KEY_ROTATION as i32);
            ir.binary(Binary::Xor, I32, entry, entry, SCRATCH);
        }
        ir.binary(Binary::Mul, I32, entry, entry, CacheProbe::MULTIPLIER as i32);
        ir.binary(Binary::ShiftRight, I32, entry, entry, CacheProbe::SHIFT as i32);
        ir.binary(Binary::ShiftLeft, I32, entry, entry, layout::CACHE_ENTRY_SIZE.ilog2() as i32);
        ir.binary(Binary::Add, I64, entry, entry, Operand::bits(probe.entries));
        ir.jump_if(!Condition::equal(I32, SCRATCH, entry.at(layout::CACHE_SHAPE)), miss);
        let has_key = match key {
            // A cell is named by the low half of its address.
            Operand::Constant(key) => Condition::equal(I32, entry.at(layout::CACHE_KEY), key as i32),
            _ => Condition::equal(I64, entry.at(layout::CACHE_KEY), key),
        };
        ir.jump_if(!has_key, miss);
    }

    fn has_action(self, action: Action) -> Condition {
        Condition::equal(I8, self.entry.at(layout::CACHE_ACTION), action as i32)
    }

    /// Adds one of several handlers, and goes on after it for the others.
    fn handle(self, ir: &mut Builder, action: Action, run: impl FnOnce(&mut Builder)) {
        let other = ir.label();
        ir.jump_if(!self.has_action(action), other);
        run(ir);
        ir.jump(self.hit);
        ir.bind(other);
    }

    fn check_guard(self, ir: &mut Builder) {
        let holds = ir.label();
        ir.load(I64, SCRATCH, self.entry.at(layout::CACHE_GUARD));
        ir.jump_if(Condition::equal(I64, SCRATCH, 0), holds);
        ir.jump_if(Condition::equal(I8, SCRATCH.at(layout::HEADER_TAG), 0), self.miss);
        ir.bind(holds);
    }

    /// The handler's slot. Its address takes the scratch register and the entry's.
    fn slot(self, ir: &mut Builder, slot: Slot) -> Address {
        ir.load(I16, SCRATCH, self.entry.at(layout::CACHE_INDEX));
        if slot == Slot::Inline {
            return self.object.at(layout::OBJECT_SIZE).indexed(SCRATCH, 3);
        }
        ir.load(I64, self.entry, self.object.at(layout::OBJECT_SLOTS));
        self.entry.at(0).indexed(SCRATCH, 3)
    }

    fn load(self, ir: &mut Builder, slot: Slot) {
        let address = self.slot(ir, slot);
        ir.load(I64, self.entry, address);
    }

    fn store(self, ir: &mut Builder, slot: Slot, value: Register) {
        let address = self.slot(ir, slot);
        ir.store(I64, address, value);
    }

    fn add(self, ir: &mut Builder, slot: Slot, value: Register) {
        self.check_guard(ir);
        ir.load(I32, SCRATCH, self.entry.at(layout::CACHE_TARGET));
        ir.store(I32, self.object.at(layout::HEADER_WORD), SCRATCH);
        self.store(ir, slot, value);
    }
}

impl Lowering<'_> {
    /// Opens a sequence, and finds the entry for a value.
    fn start_lookup(&mut self, [value, key]: [NodeId; 2], probe: CacheProbe) -> Lookup {
        // A constant that is no cell could share its low half with one.
        let key = if self.is(key, Types::CELL) { self.operand(key) } else { self.register(key).into() };
        let lookup = Lookup {
            object: self.register(value),
            entry: self.early_result(),
            miss: self.ir.label(),
            hit: self.ir.label(),
        };
        self.ir.open_sequence();
        if !self.is_known_cell(value) {
            self.ir.jump_if(!is_cell(lookup.object), lookup.miss);
        }
        lookup.find(&mut self.ir, probe, key);
        lookup
    }

    pub(super) fn lower_load_probe(&mut self, probe: CacheProbe) {
        let lookup = self.start_lookup(self.inputs(), probe);
        let result = lookup.entry;
        let ir = &mut self.ir;
        let other = ir.out_of_line(|ir| {
            lookup.handle(ir, Action::Constant, |ir| {
                lookup.check_guard(ir);
                ir.load(I64, result, lookup.entry.at(layout::CACHE_TARGET));
            });
            lookup.handle(ir, Action::OuterField, |ir| lookup.load(ir, Slot::Outer));
            ir.bind(lookup.miss);
            ir.mov(I64, result, boxed(Value::HOLE));
            ir.jump(lookup.hit);
        });
        ir.jump_if(!lookup.has_action(Action::InlineField), other);
        lookup.load(ir, Slot::Inline);
        ir.bind(lookup.hit);
        ir.close_sequence();
    }

    pub(super) fn lower_presence_probe(&mut self, probe: CacheProbe, presence: Presence) {
        let lookup = self.start_lookup(self.inputs(), probe);
        let (ir, result) = (&mut self.ir, lookup.entry);
        let present = ir.label();
        ir.jump_if(lookup.has_action(Action::InlineField), present);
        ir.jump_if(lookup.has_action(Action::OuterField), present);
        ir.jump_if(!lookup.has_action(Action::Constant), lookup.miss);
        // The shape alone shows that the property is not the object's own.
        if presence == Presence::OwnOrInherited {
            lookup.check_guard(ir);
            ir.jump_if(
                !Condition::equal(I8, lookup.entry.at(layout::CACHE_INDEX), i32::from(Handler::ABSENT)),
                present,
            );
        }
        ir.mov(I64, result, boxed(Value::FALSE));
        ir.jump(lookup.hit);
        ir.bind(lookup.miss);
        ir.mov(I64, result, boxed(Value::HOLE));
        ir.jump(lookup.hit);
        ir.bind(present);
        ir.mov(I64, result, boxed(Value::TRUE));
        ir.bind(lookup.hit);
        ir.close_sequence();
    }

    pub(super) fn lower_accessor_probe(&mut self, probe: CacheProbe) {
        let lookup = self.start_lookup(self.inputs(), probe);
        let (ir, result) = (&mut self.ir, lookup.entry);
        lookup.handle(ir, Action::Accessor, |ir| {
            lookup.check_guard(ir);
            ir.load(I64, result, lookup.entry.at(layout::CACHE_TARGET));
        });
        ir.bind(lookup.miss);
        ir.mov(I64, result, boxed(Value::HOLE));
        ir.bind(lookup.hit);
        ir.close_sequence();
    }

    pub(super) fn lower_store_probe(&mut self, probe: CacheProbe) {
        let [object, key, value] = self.inputs();
        let value = self.register(value);
        let lookup = self.start_lookup([object, key], probe);
        let result = lookup.entry;
        let ir = &mut self.ir;
        let done = ir.label();
        let other = ir.out_of_line(|ir| {
            lookup.handle(ir, Action::AddInlineField, |ir| lookup.add(ir, Slot::Inline, value));
            lookup.handle(ir, Action::OuterField, |ir| lookup.store(ir, Slot::Outer, value));
            lookup.handle(ir, Action::AddOuterField, |ir| lookup.add(ir, Slot::Outer, value));
            ir.bind(lookup.miss);
            ir.mov(I32, result, 0);
            ir.jump(done);
        });
        ir.jump_if(!lookup.has_action(Action::InlineField), other);
        lookup.store(ir, Slot::Inline, value);
        ir.bind(lookup.hit);
        write_barrier(ir, lookup.object);
        ir.mov(I32, result, 1);
        ir.bind(done);
        ir.close_sequence();
    }
}
