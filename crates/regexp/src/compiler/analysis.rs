//! What can be told about the matches of a node without running it.

use crate::ast::{Look, Node};
use crate::charset::{CharSet, LAST_CODE_POINT};
use crate::input::{Direction, Encoding, FIRST_ASTRAL, FIRST_LEAD, LAST_TRAIL};
use crate::outlook::Outlook;
use crate::{unicode, with_stack};

/// How many leading units of a match are worked out for the search.
const PREFIX_LENGTH: usize = 8;

/// How a node can begin.
#[derive(Clone, Copy)]
pub(super) struct Opening {
    /// What comes next when the node consumes something.
    pub consuming: Outlook,
    /// What comes next when it matches the empty string.
    pub empty: Outlook,
}

impl Opening {
    /// What has to come next for the node to match, and then something that needs `follow`.
    pub fn before(self, follow: Outlook) -> Outlook {
        self.consuming | (self.empty & follow)
    }

    pub fn may_be_empty(self) -> bool {
        self.empty != Outlook::NOTHING
    }
}

/// How the input is read.
#[derive(Clone, Copy)]
pub(super) struct Reading {
    pub encoding: Encoding,
    /// Whether a surrogate pair in the input is one character.
    pub joins_pairs: bool,
    /// Whether the match is known to begin after the start of the input. Only for nodes that are read forward.
    pub is_past_start: bool,
}

impl Reading {
    pub fn anything(self) -> Outlook {
        Outlook::anything(self.encoding)
    }

    pub fn outlook(self, set: &CharSet) -> Outlook {
        Outlook::of(set, self.encoding)
    }

    /// Whether the test of one unit cannot decide membership of `set`.
    pub fn needs_decoding(self, set: &CharSet) -> bool {
        self.joins_pairs && (set.overlaps(FIRST_LEAD, LAST_TRAIL) || set.overlaps(FIRST_ASTRAL, LAST_CODE_POINT))
    }

    pub fn opening(self, node: &Node, direction: Direction) -> Opening {
        let assertion = |empty| Opening { consuming: Outlook::NOTHING, empty };
        let inner = |node| with_stack(|| self.opening(node, direction));
        match node {
            Node::Set(set) => Opening { consuming: self.outlook(set), empty: Outlook::NOTHING },
            Node::Sequence(terms) => self.opening_of_terms(terms, direction),
            Node::Alternation(alternatives) => {
                alternatives.iter().map(inner).fold(assertion(Outlook::NOTHING), |all, one| Opening {
                    consuming: all.consuming | one.consuming,
                    empty: all.empty | one.empty,
                })
            }
            Node::Capture { body, .. } => inner(body),
            Node::Repeat(repeat) if repeat.min == 0 => Opening { empty: self.anything(), ..inner(&repeat.body) },
            Node::Repeat(repeat) => inner(&repeat.body),
            Node::Look(look) if look.direction == direction && !look.negated => {
                assertion(inner(&look.body).before(self.anything()))
            }
            Node::Edge { side, multiline: false } if *side == direction => assertion(Outlook::EDGE),
            Node::Edge { side, multiline: true } if *side == direction => {
                assertion(Outlook::EDGE | self.outlook(&unicode::line_terminators()))
            }
            Node::Edge { multiline: false, .. } if self.is_past_start => assertion(Outlook::NOTHING),
            Node::Look(_) | Node::Edge { .. } | Node::WordBoundary { .. } => assertion(self.anything()),
            Node::BackReference { .. } => Opening { consuming: self.anything(), empty: self.anything() },
        }
    }

    pub fn opening_of_terms(self, terms: &[Node], direction: Direction) -> Opening {
        let inner = |node| with_stack(|| self.opening(node, direction));
        match direction {
            Direction::Forward => self.chain(terms.iter().map(inner)),
            Direction::Backward => self.chain(terms.iter().rev().map(inner)),
        }
    }

    fn chain(self, mut terms: impl Iterator<Item = Opening>) -> Opening {
        let mut all = Opening { consuming: Outlook::NOTHING, empty: self.anything() };
        while all.may_be_empty()
            && let Some(term) = terms.next()
        {
            all = Opening { consuming: all.before(term.consuming), empty: all.empty & term.empty };
        }
        all
    }

    /// The set that a lookaround tests, if it only looks at one unit.
    pub fn single_unit(self, look: &Look) -> Option<&CharSet> {
        match &look.body {
            Node::Set(set) if !self.needs_decoding(set) => Some(set),
            _ => None,
        }
    }

    /// Some of the characters that `node`, going forward, is sure to match alone and in no other way.
    pub fn plain_characters(self, node: &Node) -> Option<CharSet> {
        let outlook = |node| self.opening(node, Direction::Forward).before(self.anything());
        match node {
            Node::Set(set) => Some(set.clone()),
            Node::Sequence(terms) => match &terms[..] {
                [Node::Look(look), Node::Set(set)] if look.negated && look.direction == Direction::Forward => {
                    Some(outlook(&look.body).removed_from(set))
                }
                _ => None,
            },
            Node::Alternation(alternatives) => {
                let plain = |(index, node)| Some((index, with_stack(|| self.plain_characters(node))?));
                let (chosen, set) = alternatives.iter().enumerate().find_map(plain)?;
                let others = alternatives.iter().enumerate().filter(|&(index, _)| index != chosen);
                Some(others.fold(Outlook::NOTHING, |all, (_, other)| all | outlook(other)).removed_from(&set))
            }
            _ => None,
        }
    }

    /// The most units that a match of `node` can have, which saturates.
    pub fn longest(self, node: &Node) -> usize {
        with_stack(|| match node {
            Node::Set(set) => 1 + usize::from(self.needs_decoding(set)),
            Node::Sequence(terms) => terms.iter().map(|term| self.longest(term)).fold(0, usize::saturating_add),
            Node::Alternation(alternatives) => alternatives.iter().map(|node| self.longest(node)).fold(0, usize::max),
            Node::Capture { body, .. } => self.longest(body),
            Node::Repeat(repeat) => self.longest(&repeat.body).saturating_mul(repeat.max as usize),
            Node::Look(_) | Node::Edge { .. } | Node::WordBoundary { .. } => 0,
            Node::BackReference { .. } => usize::MAX,
        })
    }

    /// What every match of `root` has at each of its first units.
    pub fn prefix(self, root: &Node) -> Vec<Outlook> {
        let mut prefix = Vec::new();
        self.extend_prefix(root, &mut prefix);
        prefix
    }

    /// Appends the units that `node` is sure to consume. Tells whether it consumes no others, so that more may follow.
    fn extend_prefix(self, node: &Node, prefix: &mut Vec<Outlook>) -> bool {
        if prefix.len() >= PREFIX_LENGTH {
            return false;
        }
        with_stack(|| match node {
            Node::Set(set) => {
                prefix.push(self.outlook(set));
                !self.needs_decoding(set)
            }
            Node::Sequence(terms) => terms.iter().all(|term| self.extend_prefix(term, prefix)),
            Node::Alternation(alternatives) => self.extend_prefix_by_any(alternatives, prefix),
            Node::Capture { body, .. } => self.extend_prefix(body, prefix),
            Node::Repeat(repeat) if repeat.min == 0 => false,
            Node::Repeat(repeat) => {
                let start = prefix.len();
                if !self.extend_prefix(&repeat.body, prefix) {
                    return false;
                }
                let body = start..prefix.len();
                let copies = (repeat.min as usize).min(PREFIX_LENGTH);
                (1..copies).for_each(|_| prefix.extend_from_within(body.clone()));
                let complete = repeat.max as usize == copies && prefix.len() <= PREFIX_LENGTH;
                prefix.truncate(PREFIX_LENGTH);
                complete
            }
            Node::Look(_) | Node::Edge { .. } | Node::WordBoundary { .. } => true,
            Node::BackReference { .. } => false,
        })
    }

    fn extend_prefix_by_any(self, alternatives: &[Node], prefix: &mut Vec<Outlook>) -> bool {
        let can_match =
            |node: &&Node| self.opening(node, Direction::Forward).before(self.anything()) != Outlook::NOTHING;
        let mut alternatives = alternatives.iter().filter(can_match);
        let Some(first) = alternatives.next() else { return false };
        let mut common = prefix.clone();
        let mut complete = self.extend_prefix(first, &mut common);
        for alternative in alternatives {
            let mut own = prefix.clone();
            complete &= self.extend_prefix(alternative, &mut own) && own.len() == common.len();
            common = common.into_iter().zip(own).map(|(left, right)| left | right).collect();
        }
        *prefix = common;
        complete
    }
}

/// Whether every match of `node` touches the edge of the input on this side.
pub(super) fn is_anchored(node: &Node, edge: Direction) -> bool {
    let inner = |node| is_anchored(node, edge);
    with_stack(|| match node {
        Node::Edge { side, multiline: false } => *side == edge,
        Node::Sequence(terms) if edge == Direction::Backward => terms.first().is_some_and(inner),
        Node::Sequence(terms) => terms.last().is_some_and(inner),
        Node::Alternation(alternatives) => alternatives.iter().all(inner),
        Node::Capture { body, .. } => inner(body),
        _ => false,
    })
}
