//! Reads the next entry of a `Map` or a `Set` for one of its iterators.

use minijs_object::{OrderedIterator, OrderedTable, Value, Yields};

use crate::assembler::Assembler;
use crate::fields;
use crate::graph::{AliasClass, Element, Flow, Likely, NodeId, Operator, Reason, Relation, Role, Sign, Types, Width};

/// Takes the entry at the iterator's position, and gives its key and what the iterator yields of it, which for a pair is
/// the second half. It also gives the ways that are left to Rust: at the end, at a gap, and after entries have moved.
pub(super) fn take_entry<V>(asm: &mut Assembler, iterator: NodeId, gives_pairs: bool) -> (NodeId, NodeId, [Flow; 3]) {
    let field = |offset, width| fields::raw(Role::Internal, offset, width, AliasClass::POSITION);
    let yields = fields::raw(Role::Internal, OrderedIterator::<V>::YIELDS, Width::Uint8, AliasClass::IMMUTABLE);
    let yields = asm.load(yields, iterator);
    let yields_pairs = asm.binary(Operator::Int32Compare(Relation::Equal), yields, Yields::Entries as i32);
    asm.emit(Operator::Check(Reason::WrongType, gives_pairs), &[yields_pairs]);

    let types = Types::OBJECT | Types::HOLE;
    let table = fields::tagged(Role::Internal, OrderedIterator::<V>::COLLECTION, AliasClass::ITERATED, types);
    let table = asm.load(table, iterator);
    let has_ended = asm.identical(table, Value::HOLE);
    asm.check_not(has_ended, Reason::WrongValue);

    let epochs = [(OrderedIterator::<V>::EPOCH, iterator), (OrderedTable::<V>::EPOCH, table)];
    let [seen, present] = epochs.map(|(offset, cell)| asm.load(field(offset, Width::Word), cell));
    let is_in_place = asm.binary(Operator::Int64Compare(Relation::Equal, Sign::Unsigned), seen, present);
    let moved = asm.branch(is_in_place, Likely::True);

    let position_field = field(OrderedIterator::<V>::POSITION, Width::Uint32);
    let position = asm.load(position_field, iterator);
    let used = asm.load(field(OrderedTable::<V>::USED, Width::Uint32), table);
    let is_inside = asm.binary(Operator::Uint32Compare(Relation::Less), position, used);
    let at_end = asm.branch(is_inside, Likely::True);

    let words = OrderedTable::<V>::ENTRY_WORDS;
    let entries = asm.load(field(OrderedTable::<V>::ENTRIES, Width::Word), table);
    let start = asm.binary(Operator::Int32Mul, position, words);
    let key = asm.emit(Operator::LoadElement(Element::Volatile(Types::VALUE | Types::HOLE)), &[entries, start, table]);
    let is_gap = asm.identical(key, Value::HOLE);
    let is_present = asm.not(is_gap);
    let at_gap = asm.branch(is_present, Likely::True);

    const { assert!(Yields::Keys as i32 == 0 && Yields::Values as i32 == 1) };
    let value_offset = if gives_pairs { asm.int32(1) } else { yields };
    let serial_offset = asm.int32(words - 1);
    let mut read = |element, offset: NodeId| {
        let index = asm.binary(Operator::Int32Add, start, offset);
        asm.emit(Operator::LoadElement(element), &[entries, index, table])
    };

    let value = match size_of::<V>() {
        0 => key,
        _ => read(Element::Volatile(Types::VALUE), value_offset),
    };
    let serial = read(Element::Int64, serial_offset);
    asm.store(field(OrderedIterator::<V>::PASSED, Width::Word), iterator, iterator, serial);
    let following = asm.binary(Operator::Int32Add, position, 1);
    asm.store(position_field, iterator, iterator, following);
    (key, value, [moved, at_end, at_gap])
}
