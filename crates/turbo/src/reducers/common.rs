//! Simplifies the operators that every graph has: branches, switches, phis and selects.

use minijs_object::Value;

use crate::editor::Editor;
use crate::graph::{Flow, Graph, NodeId, Operator};
use crate::reducer::{Reducer, Reduction};

pub struct CommonOperators;

impl Reducer for CommonOperators {
    fn name(&self) -> &'static str {
        "common operator reducer"
    }

    fn reduce(&mut self, editor: &mut Editor, node: NodeId) -> Reduction {
        match editor.operator(node) {
            Operator::IfTrue => reduce_arm(editor, node, true),
            Operator::IfFalse => reduce_arm(editor, node, false),
            Operator::IfCase(case) => reduce_case(editor, node, case),
            Operator::Phi(_) | Operator::EffectPhi => reduce_phi(editor, node),
            Operator::Select(_) => reduce_select(editor, node),
            Operator::Check(reason, wanted) => {
                let condition = editor.input(node, 0);
                if editor.as_boolean(condition) == Some(wanted) {
                    return Reduction::to(editor, node, NodeId::NONE);
                }
                if editor.operator(condition) != Operator::Not {
                    return Reduction::Unchanged;
                }
                let negated = editor.input(condition, 0);
                editor.set_input(node, 0, negated);
                editor.set_operator(node, Operator::Check(reason, !wanted));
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

fn reduce_phi(editor: &mut Editor, phi: NodeId) -> Reduction {
    let Some(input) = sole_input(editor, phi) else { return Reduction::Unchanged };
    editor.replace(phi, input, Flow { effect: input, control: NodeId::NONE });
    Reduction::Replaced
}

fn reduce_arm(editor: &mut Editor, arm: NodeId, outcome: bool) -> Reduction {
    let condition = editor.input(editor.control(arm), 0);
    let taken = editor.as_boolean(condition).map(|value| value == outcome);
    decide(editor, arm, taken)
}

fn reduce_case(editor: &mut Editor, arm: NodeId, case: u32) -> Reduction {
    let switch = editor.control(arm);
    let Operator::Switch(table) = editor.operator(switch) else { return Reduction::Unchanged };
    let value = editor.as_int32(editor.input(switch, 0));
    let taken = value.map(|value| editor.switch_tables[table as usize].case_of(value) == case);
    decide(editor, arm, taken)
}

fn decide(editor: &mut Editor, arm: NodeId, taken: Option<bool>) -> Reduction {
    let Some(taken) = taken else { return Reduction::Unchanged };
    let control = if taken { editor.control(editor.control(arm)) } else { NodeId::DEAD };
    editor.replace(arm, NodeId::NONE, Flow { effect: NodeId::NONE, control });
    Reduction::Replaced
}

fn reduce_select(editor: &mut Editor, select: NodeId) -> Reduction {
    let [condition, if_true, if_false] = editor.operands(select);
    let value = match editor.as_boolean(condition) {
        Some(outcome) => Some(if outcome { if_true } else { if_false }),
        None if editor.is(if_true, Value::TRUE) && editor.is(if_false, Value::FALSE) => Some(condition),
        None => (if_true == if_false).then_some(if_true),
    };
    Reduction::maybe(editor, select, value)
}
