//! Integers that move by a constant step, and the limits that they set to how many iterations a kernel may do.

use smallvec::SmallVec;

use crate::graph::{Graph, NodeId, Range, Types};

/// Sums with factors up to this cannot overflow 64 bits.
const MAX_FACTOR: i64 = 1 << 16;
const MAX_TERMS: usize = 6;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Term {
    /// An Int32 from outside the loop, or one of its phis.
    Node(NodeId),
    /// The length of a typed array. For any other object the kernel does nothing.
    Length(NodeId),
}

impl Term {
    pub fn node(self) -> NodeId {
        let (Self::Node(node) | Self::Length(node)) = self;
        node
    }
}

/// A sum of multiples of terms, and a constant. It is exact: nothing in it wraps.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Linear {
    /// In the order of their nodes.
    pub terms: SmallVec<[(Term, i64); 2]>,
    pub constant: i64,
}

/// The values that the 32 bits of an Int32 can have, read with a sign.
pub fn int32_range(graph: &Graph, node: NodeId) -> Range {
    let ty = graph.ty(node);
    if ty.types == Types::INT32 && ty.range.within(Range::INT32) && !ty.range.is_empty() {
        ty.range
    } else {
        Range::INT32
    }
}

impl Linear {
    pub fn constant(constant: i64) -> Self {
        Self { terms: SmallVec::new(), constant }
    }

    pub fn of(term: Term) -> Self {
        Self { terms: [(term, 1)].into_iter().collect(), constant: 0 }
    }

    pub fn as_constant(&self) -> Option<i64> {
        self.terms.is_empty().then_some(self.constant)
    }

    pub fn offset_by(&self, offset: i64) -> Self {
        Self { terms: self.terms.clone(), constant: self.constant + offset }
    }

    /// `self + factor * other`.
    pub fn plus(&self, factor: i64, other: &Self) -> Self {
        let mut sum = self.offset_by(factor * other.constant);
        for &(term, multiple) in &other.terms {
            match sum.terms.iter_mut().find(|(own, _)| *own == term) {
                Some((_, own)) => *own += factor * multiple,
                None => sum.terms.push((term, factor * multiple)),
            }
        }
        sum.terms.retain(|(_, multiple)| *multiple != 0);
        sum.terms.sort_by_key(|(term, _)| (term.node().index(), matches!(term, Term::Length(_))));
        sum
    }

    pub fn is_small(&self) -> bool {
        let has_small_factors = self.terms.iter().all(|(_, factor)| factor.abs() <= MAX_FACTOR);
        has_small_factors && self.terms.len() <= MAX_TERMS && Range::INT32.contains(self.constant)
    }

    /// How much it grows in each iteration.
    pub fn step(&self, counters: &[(NodeId, i64)]) -> i64 {
        let step_of = |term| counters.iter().find(|&&(phi, _)| term == Term::Node(phi)).map_or(0, |&(_, step)| step);
        self.terms.iter().map(|&(term, factor)| factor * step_of(term)).sum()
    }

    /// What it can be as the kernel starts.
    pub fn first_range(&self, graph: &Graph) -> (i64, i64) {
        self.terms.iter().fold((self.constant, self.constant), |(min, max), &(term, factor)| {
            let range = if let Term::Node(node) = term { int32_range(graph, node) } else { Range::NATURAL };
            let (first, second) = (factor * range.min, factor * range.max);
            (min + first.min(second), max + first.max(second))
        })
    }
}

/// Something that must not be negative in any iteration that the kernel does.
#[derive(Clone)]
pub struct Bound {
    /// As the kernel starts.
    pub room: Linear,
    /// The most by which it falls in each iteration.
    pub fall: i64,
}

impl Bound {
    fn follows_from(&self, graph: &Graph, other: &Self) -> bool {
        self.fall <= other.fall && self.room.plus(-1, &other.room).first_range(graph).0 >= 0
    }
}

/// Adds a bound to a list, in which none follows from another.
pub fn add_bound(graph: &Graph, bounds: &mut Vec<Bound>, bound: Bound) {
    let always = Bound { room: Linear::constant(0), fall: 0 };
    if !bounds.iter().chain([&always]).any(|other| bound.follows_from(graph, other)) {
        bounds.retain(|other| !other.follows_from(graph, &bound));
        bounds.push(bound);
    }
}
