//! Simplifies the operators that every graph has: branches, switches, phis and selects.

use minijs_object::Value;

use crate::graph::{Flow, Graph, NodeId, Operator};
use crate::reducer::{Host, Reducer, Reduction};

pub struct CommonOperators;

impl<H: Host> Reducer<H> for CommonOperators {
    fn name(&self) -> &'static str {
        "common operator reducer"
    }

    fn reduce(&mut self, host: &mut H, node: NodeId) -> Reduction {
        let graph: &mut Graph = host;
        match graph.operator(node) {
            Operator::IfTrue => reduce_arm(graph, node, true),
            Operator::IfFalse => reduce_arm(graph, node, false),
            Operator::IfCase(case) => reduce_case(graph, node, case),
            Operator::Phi(_) | Operator::EffectPhi => reduce_phi(graph, node),
            Operator::Select(_) => reduce_select(graph, node),
            Operator::Check(reason, wanted) => {
                let condition = graph.input(node, 0);
                if graph.as_boolean(condition) == Some(wanted) {
                    return Reduction::to(graph, node, NodeId::NONE);
                }
                if graph.operator(condition) != Operator::Not {
                    return Reduction::Unchanged;
                }
                let negated = graph.input(condition, 0);
                graph.set_input(node, 0, negated);
                graph.set_operator(node, Operator::Check(reason, !wanted));
                Reduction::Changed
            }
            _ => Reduction::Unchanged,
        }
    }
}

/// The one value that a phi merges, apart from itself.
pub fn sole_input(graph: &Graph, phi: NodeId) -> Option<NodeId> {
    let mut others = graph.inputs(phi).filter(|&input| input != phi);
    let first = others.next()?;
    let keeps_loop_alive = graph.has_back_edge(phi) && !matches!(graph.operator(phi), Operator::Phi(_));
    (!keeps_loop_alive && others.all(|input| input == first)).then_some(first)
}

fn reduce_phi(graph: &mut Graph, phi: NodeId) -> Reduction {
    let Some(input) = sole_input(graph, phi) else { return Reduction::Unchanged };
    graph.replace(phi, input, Flow { effect: input, control: NodeId::NONE });
    Reduction::Replaced
}

fn reduce_arm(graph: &mut Graph, arm: NodeId, outcome: bool) -> Reduction {
    let condition = graph.input(graph.control(arm), 0);
    let taken = graph.as_boolean(condition).map(|value| value == outcome);
    decide(graph, arm, taken)
}

fn reduce_case(graph: &mut Graph, arm: NodeId, case: u32) -> Reduction {
    let switch = graph.control(arm);
    let Operator::Switch(table) = graph.operator(switch) else { return Reduction::Unchanged };
    let value = graph.as_int32(graph.input(switch, 0));
    let taken = value.map(|value| graph.switch_tables[table as usize].case_of(value) == case);
    decide(graph, arm, taken)
}

fn decide(graph: &mut Graph, arm: NodeId, taken: Option<bool>) -> Reduction {
    let Some(taken) = taken else { return Reduction::Unchanged };
    let control = if taken { graph.control(graph.control(arm)) } else { NodeId::DEAD };
    graph.replace(arm, NodeId::NONE, Flow { effect: NodeId::NONE, control });
    Reduction::Replaced
}

fn reduce_select(graph: &mut Graph, select: NodeId) -> Reduction {
    let [condition, if_true, if_false] = graph.operands(select);
    let value = match graph.as_boolean(condition) {
        Some(outcome) => Some(if outcome { if_true } else { if_false }),
        None if graph.is(if_true, Value::TRUE) && graph.is(if_false, Value::FALSE) => Some(condition),
        None => (if_true == if_false).then_some(if_true),
    };
    Reduction::maybe(graph, select, value)
}
