//! Finds the shape of a value from what is claimed of the fields that it comes from.

use smallvec::SmallVec;

use crate::compilation::Compilation;
use crate::graph::{Claim, ClaimId, Graph, NodeId, Operator, Types};

/// How many phis are looked through.
const MAX_PHIS: usize = 8;

/// What is claimed of a value, if that is `useful`. The code then relies on it.
pub fn rely_on_claim(graph: &mut Compilation, value: NodeId, useful: impl Fn(Claim) -> bool) -> Option<Claim> {
    let mut sources = Sources::default();
    sources.collect(graph, value)?;
    let shape = graph.claim(*sources.claims.first()?).shape;
    let mut claim = Claim { shape, may_be_nullish: sources.has_nullish };
    for &id in &sources.claims {
        if graph.claim(id).shape != shape {
            return None;
        }
        claim.may_be_nullish |= graph.claim(id).may_be_nullish;
    }
    if !useful(claim) || !graph.depend_on_stable_shapes(&[shape]) {
        return None;
    }
    graph.relied_on.claims.extend(sources.claims);
    let types = if claim.may_be_nullish { Types::OBJECT | Types::NULLISH } else { Types::OBJECT };
    let narrowed = graph.ty(value).intersect(types.into());
    graph.set_type(value, narrowed);
    Some(claim)
}

/// Where a value may come from.
#[derive(Default)]
struct Sources {
    claims: SmallVec<[ClaimId; 4]>,
    has_nullish: bool,
    phis: SmallVec<[NodeId; MAX_PHIS]>,
}

impl Sources {
    /// Fails if nothing is claimed of one of them.
    fn collect(&mut self, graph: &Graph, value: NodeId) -> Option<()> {
        match graph.operator(value) {
            Operator::Phi(_) if self.phis.contains(&value) => {}
            Operator::Phi(_) if self.phis.len() < MAX_PHIS => {
                self.phis.push(value);
                graph.inputs(value).try_for_each(|input| self.collect(graph, input))?;
            }
            Operator::Constant(_) if graph.ty(value).is(Types::NULLISH) => self.has_nullish = true,
            _ => self.claims.push(graph.claim_about(value)?),
        }
        Some(())
    }
}
