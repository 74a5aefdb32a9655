//! Spreads unreachability, and takes unreachable edges out of merges.

use crate::graph::{Flow, Graph, NodeId, Operator};
use crate::reducer::{Host, Reducer, Reduction};

pub struct DeadCodeElimination;

impl<H: Host> Reducer<H> for DeadCodeElimination {
    fn name(&self) -> &'static str {
        "dead code elimination"
    }

    fn reduce(&mut self, host: &mut H, node: NodeId) -> Reduction {
        let graph: &mut Graph = host;
        let is_dead = match graph.operator(node) {
            Operator::Merge | Operator::Loop => return reduce_merge(graph, node),
            _ if graph.control(node).is_some() => graph.control(node) == NodeId::DEAD,
            _ => graph.values_used_by(node).any(|used| used == NodeId::DEAD),
        };
        if !is_dead {
            return Reduction::Unchanged;
        }
        graph.kill(node);
        Reduction::Replaced
    }
}

fn reduce_merge(graph: &mut Graph, merge: NodeId) -> Reduction {
    if graph.input_count(merge) > 1 && graph.inputs(merge).all(|control| control != NodeId::DEAD) {
        return Reduction::Unchanged;
    }
    let mut live: Vec<usize> =
        (0..graph.input_count(merge)).filter(|&edge| graph.input(merge, edge) != NodeId::DEAD).collect();
    if graph.operator(merge) == Operator::Loop && live == [1] {
        live.clear();
    }
    let nodes: Vec<NodeId> = graph.phis(merge).chain([merge]).collect();
    for node in nodes {
        match live[..] {
            [] => graph.kill(node),
            [edge] => match graph.input(node, edge) {
                input if input == node => graph.kill(node),
                input => graph.replace(node, input, Flow { effect: input, control: input }),
            },
            _ => *graph.inputs_mut(node) = live.iter().map(|&edge| graph.input(node, edge)).collect(),
        }
    }
    if live.len() > 1 { Reduction::Changed } else { Reduction::Replaced }
}
