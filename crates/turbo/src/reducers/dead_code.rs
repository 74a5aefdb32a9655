//! Spreads unreachability, and takes unreachable edges out of merges.

use crate::editor::Editor;
use crate::graph::{Flow, NodeId, Operator};
use crate::reducer::{Reducer, Reduction};

pub struct DeadCodeElimination;

impl Reducer for DeadCodeElimination {
    fn name(&self) -> &'static str {
        "dead code elimination"
    }

    fn reduce(&mut self, editor: &mut Editor, node: NodeId) -> Reduction {
        let is_dead = match editor.operator(node) {
            Operator::Merge | Operator::Loop => return reduce_merge(editor, node),
            _ if editor.control(node).is_some() => editor.control(node) == NodeId::DEAD,
            _ => editor.values_used_by(node).any(|used| used == NodeId::DEAD),
        };
        if !is_dead {
            return Reduction::Unchanged;
        }
        editor.kill(node);
        Reduction::Replaced
    }
}

fn reduce_merge(editor: &mut Editor, merge: NodeId) -> Reduction {
    if editor.input_count(merge) > 1 && editor.inputs(merge).all(|control| control != NodeId::DEAD) {
        return Reduction::Unchanged;
    }
    let mut live: Vec<usize> =
        (0..editor.input_count(merge)).filter(|&edge| editor.input(merge, edge) != NodeId::DEAD).collect();
    if editor.operator(merge) == Operator::Loop && live == [1] {
        live.clear();
    }
    let nodes: Vec<NodeId> = editor.phis(merge).chain([merge]).collect();
    for node in nodes {
        match live[..] {
            [] => editor.kill(node),
            [edge] => match editor.input(node, edge) {
                input if input == node => editor.kill(node),
                input => editor.replace(node, input, Flow { effect: input, control: input }),
            },
            _ => *editor.inputs_mut(node) = live.iter().map(|&edge| editor.input(node, edge)).collect(),
        }
    }
    if live.len() > 1 { Reduction::Changed } else { Reduction::Replaced }
}
