//! Lets a loop variable stay unboxed when only its first value is of unknown type, by checking that one before the loop.

use super::hoisting::add_before_loop;
use crate::compilation::Compilation;
use crate::graph::{Graph, MinusZero, NodeId, Operator, Rep, Types, Uses};

/// How many phis are searched for the values that come around the loop.
const MAX_PHIS: usize = 32;

/// Tells whether any type has narrowed.
pub fn check_loop_entries(graph: &mut Compilation) -> bool {
    let live = graph.live_nodes();
    let is_candidate = |&phi: &NodeId| {
        graph.operator(phi) == Operator::Phi(Rep::Tagged)
            && graph.has_back_edge(phi)
            && !graph.ty(phi).is(Types::NUMBER)
    };
    let mut phis: Vec<NodeId> = live.iter().copied().filter(is_candidate).collect();
    if phis.is_empty() {
        return false;
    }
    // An outer loop was built before those in it.
    phis.sort_by_key(|&phi| graph.control(phi));
    let uses = Uses::new(graph, &live);
    let mut has_narrowed = false;
    for phi in phis {
        let (header, entry) = (graph.control(phi), graph.input(phi, 0));
        let Some((types, web)) = types_around_loop(graph, phi) else { continue };
        let users = web.iter().flat_map(|&phi| uses.of(phi)).map(|&user| graph.operator(user));
        let (mut as_int32, mut as_number) = (false, false);
        for operator in users {
            as_int32 |= matches!(operator, Operator::CheckInt32(_));
            as_number |= matches!(operator, Operator::CheckNumber(false) | Operator::CheckTruncateToInt32(false));
        }
        let (check, wanted) = match (as_int32 && !as_number, types) {
            (true, Types::INT32) => (Operator::CheckInt32(MinusZero::Fails), Types::INT32),
            _ if types != Types::INT32 && (as_int32 || as_number) => (Operator::CheckNumber(false), Types::NUMBER),
            _ => continue,
        };
        let entry_type = graph.ty(entry);
        if !entry_type.is(wanted) {
            if !entry_type.may_be(wanted) || !graph.trusted_loops.contains(&header) {
                continue;
            }
            let checked = add_before_loop(graph, header, check, &[entry]);
            graph.set_input(phi, 0, checked);
        }
        graph.set_type(phi, wanted.into());
        has_narrowed = true;
    }
    has_narrowed
}

/// The types of the values that the loop assigns, if all are numbers, and the phis through which they come.
fn types_around_loop(graph: &Graph, phi: NodeId) -> Option<(Types, Vec<NodeId>)> {
    let mut types = Types::empty();
    let mut web = vec![phi];
    let mut pending = vec![graph.input(phi, 1)];
    while let Some(node) = pending.pop() {
        if web.contains(&node) {
            continue;
        }
        if graph.ty(node).is(Types::NUMBER) {
            types |= graph.ty(node).types;
        } else if matches!(graph.operator(node), Operator::Phi(_)) && web.len() < MAX_PHIS {
            web.push(node);
            pending.extend(graph.inputs(node));
        } else {
            return None;
        }
    }
    (!types.is_empty()).then_some((types, web))
}
