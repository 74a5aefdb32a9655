//! Reads fields out of the words that an allocation consists of.

use crate::fields::WORD;
use crate::graph::{Field, Graph, NodeId, Operator, Rep, Width};

/// The cell that a base points into, and how far.
pub fn split_base(graph: &Graph, base: NodeId) -> (NodeId, i32) {
    match graph.operator(base) {
        Operator::Interior(offset) => (graph.input(base, 0), offset),
        _ => (base, 0),
    }
}

/// What the field held when its cell was allocated, if `base` points into an allocation.
pub fn initial_value(graph: &mut Graph, base: NodeId, field: Field) -> Option<NodeId> {
    let (cell, start) = split_base(graph, base);
    let offset = start + field.offset;
    let index = usize::try_from(offset.div_euclid(WORD)).ok().filter(|&index| index < graph.input_count(cell))?;
    let word = matches!(graph.operator(cell), Operator::Allocate(_)).then(|| graph.input(cell, index))?;
    read_word(graph, word, offset, field.width)
}

/// The part of a word that lies at a cell's `offset`. Only a constant can be taken apart.
pub fn read_word(graph: &mut Graph, word: NodeId, offset: i32, width: Width) -> Option<NodeId> {
    match (part_mask(width), graph.operator(word)) {
        (None, _) => ((graph.rep(word) == Rep::Word) == (width == Width::Word)).then_some(word),
        (Some(mask), Operator::WordConstant(bits)) => Some(graph.int32(((bits >> shift(offset)) & mask) as i32)),
        _ => None,
    }
}

/// The word after a store of `value` at a cell's `offset`. Only constants can be put together.
pub fn write_word(graph: &mut Graph, word: NodeId, offset: i32, width: Width, value: NodeId) -> Option<NodeId> {
    match (part_mask(width), graph.operator(word)) {
        (None, _) => Some(value),
        (Some(mask), Operator::WordConstant(bits)) => {
            let part = graph.as_int32(value)? as u64 & mask;
            Some(graph.word(bits & !(mask << shift(offset)) | part << shift(offset)))
        }
        _ => None,
    }
}

fn part_mask(width: Width) -> Option<u64> {
    match width {
        Width::Tagged | Width::Word => None,
        Width::Uint32 => Some(u32::MAX.into()),
        Width::Uint8 => Some(u8::MAX.into()),
    }
}

fn shift(offset: i32) -> i32 {
    offset.rem_euclid(WORD) * 8
}
