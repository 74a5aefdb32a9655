//! What a compile did, for listings and tests. It is kept only when asked for.

use minijs_object::{Closure, Kind, Value};

use crate::graph::{Graph, NodeId, Origin};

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
}

impl Refusal {
    pub fn text(self) -> &'static str {
        match self {
            Self::NeverRan => "it has never run",
            Self::Forbidden => "it is never to be optimized",
            Self::Suspends => "it is a generator or an async function",
            Self::Inspected => "the program reads the `arguments` or `caller` of sloppy functions",
            Self::TooLarge => "it is too large",
            Self::TooDeep => "the calls are nested too deeply",
            Self::Recursive => "it is recursive",
            Self::TooRare => "the call is too rare",
            Self::OverBudget => "the budget is spent",
        }
    }
}

/// The graph as one phase left it.
pub struct Phase {
    pub name: &'static str,
    /// Without frame states and types.
    pub listing: String,
}

/// One rewrite by one reducer.
pub struct Rewrite {
    pub reducer: &'static str,
    /// The index of the phase in which it happened.
    pub phase: usize,
    pub node: NodeId,
    pub origin: Origin,
    /// The indices of the nodes that it added.
    pub added: std::ops::Range<usize>,
}

pub struct InliningDecision {
    pub call: Origin,
    pub callee: String,
    pub outcome: Result<(), Refusal>,
}

#[derive(Default)]
pub struct Journal {
    pub phases: Vec<Phase>,
    pub rewrites: Vec<Rewrite>,
    pub inlining: Vec<InliningDecision>,
}

impl Journal {
    pub(crate) fn note_reduction(&mut self, graph: &Graph, reducer: &'static str, node: NodeId, first_new: usize) {
        let (phase, added) = (self.phases.len(), first_new..graph.node_count());
        self.rewrites.push(Rewrite { reducer, phase, node, origin: graph.origin(node), added });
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
