//! The tree of a pattern. Flags and modifiers have been applied, so a node means the same wherever it stands.

use std::ops::Range;

use crate::charset::CharSet;
use crate::input::Direction;
use crate::unicode::Folding;

/// The `max` of a repetition that has none.
pub(crate) const UNBOUNDED: u32 = u32::MAX;

/// A group name, with the groups that bear it. At most one of them takes part in a match.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NamedGroups {
    pub name: String,
    pub groups: Vec<u32>,
}

#[derive(Debug)]
pub(crate) struct Pattern {
    pub root: Node,
    /// Counts group 0, the whole match.
    pub group_count: u32,
    pub names: Vec<NamedGroups>,
    pub has_back_references: bool,
    /// How many terms and ranges of characters the tree has.
    pub size: usize,
}

#[derive(Debug)]
pub(crate) enum Node {
    /// One character of the set.
    Set(CharSet),
    Sequence(Vec<Node>),
    Alternation(Vec<Node>),
    Capture {
        group: u32,
        body: Box<Node>,
    },
    Repeat(Box<Repeat>),
    Look(Box<Look>),
    /// The edge of the input that lies in `side`, or with `multiline` a line terminator there: `^` and `$`.
    Edge {
        side: Direction,
        multiline: bool,
    },
    WordBoundary {
        word: CharSet,
        negated: bool,
    },
    /// Never lies inside its own group.
    BackReference {
        group: u32,
        folding: Folding,
    },
}

#[derive(Debug)]
pub(crate) struct Repeat {
    pub body: Node,
    pub min: u32,
    pub max: u32,
    pub greedy: bool,
    /// The groups inside the body.
    pub groups: Range<u32>,
}

/// A lookahead or lookbehind.
#[derive(Debug)]
pub(crate) struct Look {
    pub body: Node,
    pub direction: Direction,
    pub negated: bool,
    /// The groups inside the body.
    pub groups: Range<u32>,
}

impl Node {
    pub const EMPTY: Node = Node::Sequence(Vec::new());

    /// The terms of a sequence, or else the node alone.
    pub fn terms(&self) -> &[Node] {
        match self {
            Node::Sequence(terms) => terms,
            _ => std::slice::from_ref(self),
        }
    }

    /// The terms one after another, with inner sequences spliced in.
    pub fn sequence(terms: impl IntoIterator<Item = Node>) -> Node {
        let mut flat = Vec::new();
        for term in terms {
            match term {
                Node::Sequence(inner) => flat.extend(inner),
                term => flat.push(term),
            }
        }
        <[Node; 1]>::try_from(flat).map_or_else(Node::Sequence, |[only]| only)
    }

    /// The first alternative that leads to a match. Neighbours of one character each become one set.
    pub fn alternation(alternatives: Vec<Node>) -> Node {
        let mut merged = Vec::new();
        let mut alternatives = alternatives.into_iter().peekable();
        while let Some(alternative) = alternatives.next() {
            let Node::Set(set) = &alternative else {
                merged.push(alternative);
                continue;
            };
            let mut ranges = set.ranges().to_vec();
            while let Some(Node::Set(next)) = alternatives.next_if(|next| matches!(next, Node::Set(_))) {
                ranges.extend_from_slice(next.ranges());
            }
            merged.push(Node::Set(CharSet::new(ranges)));
        }
        <[Node; 1]>::try_from(merged).map_or_else(Node::Alternation, |[only]| only)
    }
}
