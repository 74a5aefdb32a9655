//! Does many iterations of a counted loop over typed arrays at once.
//!
//! The loop itself is left as it is. Before it runs a *kernel*: a small function of machine IR, which does as many whole
//! groups of iterations as it can prove harmless, and hands back the loop's variables. The scalar loop does the rest. So
//! a kernel never deoptimizes: where a check might fail, it only stops early.
//!
//! `analysis` turns the loop's body into `values`, and finds the `bounds` on how far the kernel may go. `reductions`
//! recognizes sums and their like, `dependences` the accesses that must not meet, and `kernel` makes the code.

mod analysis;
mod bounds;
mod dependences;
mod kernel;
mod lanes;
mod operators;
mod reductions;
mod values;

pub use bounds::{Bound, Linear, Term};
pub use kernel::{evaluate, kernel};
use minijs_machine::Type;
use values::{ValueId, Values};

use crate::graph::{BlockId, Cfg, Element, Graph, NodeId};

/// With fewer iterations to go, calling the kernel costs more than it saves.
pub const MIN_ITERATIONS: i64 = 32;

/// Why a counted loop stays scalar.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    NoTypedArray,
    Short,
    Large,
    Call,
    Operation(&'static str),
    IrregularIndex,
    Stride,
    FloatRecurrence,
    Recurrence,
    Dependence,
}

impl std::fmt::Display for Obstacle {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(match self {
            Self::NoTypedArray => "it walks no typed array",
            Self::Short => "it has too few iterations",
            Self::Large => "its body is too large",
            Self::Call => "it makes a call that was not inlined",
            Self::Operation(name) => return write!(f, "it has an operation with no vector form: {name}"),
            Self::IrregularIndex => "an index does not move by a constant step",
            Self::Stride => "an index moves backwards, or by too large a step",
            Self::FloatRecurrence => "a floating-point value is carried from one iteration to the next",
            Self::Recurrence => "a value is carried along that is no sum, count, minimum, maximum or mask",
            Self::Dependence => "an iteration uses an element that a nearby one writes",
        })
    }
}

/// The accesses to one array whose indices differ only by constants.
struct Stream {
    base: NodeId,
    /// With no constant.
    index: Linear,
    element: Element,
    /// In elements, for each iteration.
    stride: i64,
    /// Where the index moves by several elements, those of one iteration are read as one *word*. This is the offset of
    /// some word's first element.
    phase: i64,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Access {
    stream: usize,
    /// The constant of its index.
    offset: i64,
}

struct Reduction {
    phi: NodeId,
    op: minijs_machine::Vector,
    /// What each iteration adds to it, in the sense of `op`.
    contribution: ValueId,
}

/// All that is needed to make the kernel of a loop.
pub struct Plan {
    /// How many iterations the kernel does at once.
    pub lanes: i64,
    width: Type,
    /// The nodes that the kernel is given, in a word each. It updates the first, which are the loop's phis.
    pub inputs: Vec<NodeId>,
    /// The phis that move by a constant step.
    counters: Vec<(NodeId, i64)>,
    /// The loop's own test, which is also among the bounds.
    pub test: Bound,
    bounds: Vec<Bound>,
    streams: Vec<Stream>,
    overlaps: Vec<dependences::Overlap>,
    values: Values,
    /// If one of these holds in any lane, the kernel stops before it stores anything.
    guards: Vec<ValueId>,
    stores: Vec<(Access, ValueId)>,
    reductions: Vec<Reduction>,
}

/// Gives nothing for a loop that is not counted, or has another within it.
pub fn plan(graph: &Graph, cfg: &Cfg, header: BlockId, width: Type) -> Option<Result<Plan, Obstacle>> {
    analysis::Analysis::of_counted_loop(graph, cfg, header, width).map(analysis::Analysis::finish)
}

fn size_of_element(element: Element) -> i64 {
    type_of_element(element).size() as i64
}

pub fn type_of_element(element: Element) -> Type {
    match element {
        Element::Int8 | Element::Uint8 => Type::I8,
        Element::Int16 | Element::Uint16 => Type::I16,
        Element::Int32 | Element::Uint32 => Type::I32,
        Element::Float32 => Type::F32,
        Element::Float64 => Type::F64,
        Element::Int64 | Element::Tagged(_) | Element::Volatile(_) => Type::I64,
    }
}

impl Stream {
    fn size(&self) -> i64 {
        size_of_element(self.element)
    }

    fn byte_stride(&self) -> i64 {
        self.stride * self.size()
    }

    /// The offset of the first element of the word that has this one, and the element's position in it.
    fn word_of(&self, offset: i64) -> (i64, i64) {
        let position = (offset - self.phase).rem_euclid(self.stride.max(1));
        (offset - position, position)
    }
}
