//! What a compile did, for listings and tests. It is kept only when asked for.

use minijs_object::{Closure, Kind, Value};

use crate::graph::{BlockId, Cfg, Graph, Listing, NodeId, Origin, Unit};
use crate::vectorizer::Obstacle;

/// Why a call was not inlined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    NeverRan,
    Forbidden,
    Suspends,
    Inspected,
    TooLarge,
    TooDeep,
    Recursive,
    TooRare,
    OverBudget,
    Postponed,
}

impl Refusal {
    pub fn text(self) -> &'static str {
        match self {
            Self::NeverRan => "it has never run",
            Self::Forbidden => "it is never to be optimized",
            Self::Suspends => "it is an async function",
            Self::Inspected => "the program reads the `arguments` or `caller` of sloppy functions",
            Self::TooLarge => "it is too large",
            Self::TooDeep => "the calls are nested too deeply",
            Self::Recursive => "it is recursive",
            Self::TooRare => "the call is too rare",
            Self::OverBudget => "the budget is spent",
            Self::Postponed => "the code is light",
        }
    }
}

/// The graph as one phase left it.
pub struct Phase {
    pub name: &'static str,
    /// Without frame states and types.
    pub listing: String,
    pub blocks: Vec<BlockRecord>,
}

/// A block of a phase, with the nodes that its listing shows.
pub struct BlockRecord {
    pub head: String,
    pub cold: bool,
    pub successors: Vec<BlockId>,
    pub nodes: Vec<NodeRecord>,
}

/// A node of a phase, under the id that it keeps through all phases and in the machine code's listing.
pub struct NodeRecord {
    pub id: NodeId,
    pub text: String,
    /// Empty if it has no value.
    pub ty: String,
    /// The values that it uses, other than constants and frame states.
    pub inputs: Vec<NodeId>,
    pub origin: Origin,
}

/// One rewrite by one reducer.
pub struct Rewrite {
    pub reducer: &'static str,
    /// The index of the phase in which it happened.
    pub phase: usize,
    pub node: NodeId,
    pub origin: Origin,
    /// The name of the operator that the node had.
    pub before: &'static str,
    /// What now stands for its value: itself, another node or none.
    pub result: Option<NodeId>,
    /// The result's text, if it is a constant.
    pub constant: Option<String>,
    /// The indices of the nodes that it added.
    pub added: std::ops::Range<usize>,
}

pub struct InliningDecision {
    pub call: Origin,
    pub callee: String,
    pub outcome: Result<(), Refusal>,
}

/// What the vectorizer made of a counted loop.
pub struct LoopDecision {
    pub header: Origin,
    /// How many iterations are done at once.
    pub outcome: Result<u32, Obstacle>,
}

impl std::fmt::Display for LoopDecision {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self.outcome {
            Ok(lanes) => write!(f, "vectorized, {lanes} iterations at once"),
            Err(obstacle) => write!(f, "stays scalar: {obstacle}"),
        }
    }
}

#[derive(Default)]
pub struct Journal {
    pub phases: Vec<Phase>,
    pub rewrites: Vec<Rewrite>,
    pub inlining: Vec<InliningDecision>,
    pub loops: Vec<LoopDecision>,
    /// The function bodies that origins refer to.
    pub units: Vec<Unit>,
}

impl Journal {
    pub(crate) fn note_reduction(
        &mut self,
        graph: &Graph,
        reducer: &'static str,
        node: NodeId,
        before: &'static str,
        first_new: usize,
    ) {
        let (phase, added) = (self.phases.len(), first_new..graph.node_count());
        let (origin, value) = (graph.origin(node), graph.value(node));
        let result = Some(value).filter(|&value| value != NodeId::DEAD && !graph.is_replaced(value));
        self.rewrites.push(Rewrite { reducer, phase, node, origin, before, result, constant: None, added });
    }

    /// Ends a phase. `describe` names a cell constant, given its address.
    pub(crate) fn note_phase(
        &mut self,
        name: &'static str,
        graph: &Graph,
        cfg: &Cfg,
        describe: &dyn Fn(u64) -> String,
    ) {
        let mut listing = Listing::new(graph, describe, false);
        let blocks = listing.records(cfg);
        let phase = self.phases.len();
        for rewrite in self.rewrites.iter_mut().rev().take_while(|rewrite| rewrite.phase == phase) {
            let constant = rewrite.result.filter(|&result| graph.operator(result).is_constant());
            rewrite.constant = constant.map(|constant| listing.operator(constant));
        }
        self.phases.push(Phase { name, listing: listing.into_text(), blocks });
        self.units.clone_from(&graph.units);
    }

    pub(crate) fn note_inlining(&mut self, call: Origin, callee: String, outcome: Result<(), Refusal>) {
        self.inlining.push(InliningDecision { call, callee, outcome });
    }
}

pub(crate) fn describe_constant(value: Value) -> String {
    let function = value.downcast::<Closure>().map(|closure| closure.template.info().debug_name().to_string());
    match (value.kind(), function.or_else(|| Some(value.as_object()?.native()?.path.into()))) {
        _ if value.is_hole() => "<hole>".into(),
        (_, Some(name)) => format!("<function {name}>"),
        (None | Some(Kind::String), _) => value.describe().to_string(),
        (Some(kind), _) => format!("<{kind:?}>"),
    }
}
