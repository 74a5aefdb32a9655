//! Moves invariant checks and loads to just before their loop.
//!
//! Only what runs in every iteration moves. A check that fails there, say because the loop would not have run at all,
//! is counted against the loop, whose first turn the graph builder then peels instead.

use rustc_hash::FxHashSet;

use super::effects::loop_clobbers;
use super::invariant_elements::{BoundsChecks, Elements, bounds_checks, note_bounds_check};
use crate::compilation::Compilation;
use crate::fields;
use crate::graph::{
    AliasClass, AliasSet, BlockId, Cfg, Class, Element, Flow, Graph, NodeId, NodeMap, Operator, Reason, Role, Traits,
    Types,
};

/// How deep a pure expression is searched for something that the loop changes.
const MAX_DEPTH: u32 = 8;

pub fn hoist_invariants(graph: &mut Compilation) {
    let mut cfg = Cfg::new(graph);
    let written = loop_clobbers(graph, &cfg);
    let mut bounds = bounds_checks(graph, &cfg);
    // Inner loops come first, so that what leaves one can leave the next.
    for header in cfg.ids().rev() {
        if cfg.is_loop_header(header) && graph.trusted_loops.contains(&cfg[header].head) {
            hoist_from_loop(graph, &mut cfg, header, written[header.index()], &mut bounds);
        }
    }
}

/// Adds a node just before a loop, where it is counted against the loop.
pub fn add_before_loop(graph: &mut Graph, header: NodeId, operator: Operator, inputs: &[NodeId]) -> NodeId {
    let effect_phi = graph.effect_phi(header).expect("a loop has an effect phi");
    graph.current_origin = graph.origin(header);
    let node =
        graph.add(operator, inputs, Flow { effect: graph.input(effect_phi, 0), control: graph.input(header, 0) });
    graph.set_input(effect_phi, 0, node);
    node
}

fn hoist_from_loop(
    graph: &mut Compilation,
    cfg: &mut Cfg,
    header: BlockId,
    written: AliasSet,
    bounds: &mut BoundsChecks,
) {
    let [preheader, back_edge] = cfg[header].predecessors[..] else { return };
    // Values with a test that stays in the loop: what reads them may rely on it.
    let mut guarded = FxHashSet::default();
    let mut variant = NodeMap::new(graph, false);
    let mut elements = Elements::new(graph, cfg, header);
    for id in cfg.loop_body(header) {
        let always_runs = cfg.dominates(id, back_edge);
        for node in cfg[id].body().collect::<Vec<_>>() {
            if graph.is_replaced(node) {
                continue;
            }
            let is_unwritten = match graph.operator(node) {
                Operator::LoadElement(Element::Tagged(_)) => {
                    elements.is_unwritten(node, written) && elements.is_in_bounds(graph, cfg, bounds, node, &guarded)
                }
                operator => reads(operator).is_some_and(|class| written & class.set() == 0),
            };
            let checked_shapes =
                if let Operator::CheckShape(shapes) = graph.operator(node) { Some(shapes) } else { None };
            let movable = always_runs
                && (is_unwritten || checked_shapes.is_some())
                && graph.inputs(node).all(|input| {
                    !guarded.contains(&input) && is_invariant(graph, cfg, header, input, &mut variant, MAX_DEPTH)
                })
                && (is_unwritten || checked_shapes.is_some_and(|shapes| graph.depend_on_stable_shapes(shapes.ids())));
            if movable {
                let inputs: Vec<NodeId> = graph.inputs(node).collect();
                let (operator, ty) = (graph.operator(node), graph.ty(node));
                let mut add = |graph: &mut Compilation, operator, inputs: &[NodeId]| {
                    let added = add_before_loop(graph, cfg[header].head, operator, inputs);
                    cfg.place(added, preheader);
                    cfg.blocks[preheader.index()].nodes.push(added);
                    added
                };
                let moved = add(graph, operator, &inputs);
                graph.set_type(moved, ty);
                graph.bypass(node, moved);
                if matches!(operator, Operator::LoadElement(_)) && written & AliasClass::DENSE_ELEMENTS.set() != 0 {
                    // That shows its array to be none of those that the loop writes.
                    let hole = graph.hole();
                    let is_hole = graph.pure(Operator::Identical, &[moved, hole]);
                    add(graph, Operator::Check(Reason::Hole, false), &[is_hole]);
                    add(graph, Operator::CheckClass(Class::Object), &[moved]);
                }
                if operator == Operator::CheckBounds {
                    note_bounds_check(graph, moved, preheader, bounds);
                }
            } else if always_runs {
                note_guards(graph, node, &mut guarded);
                elements.note_test(graph, node);
            }
        }
    }
}

/// The memory that a movable operator reads.
fn reads(operator: Operator) -> Option<AliasClass> {
    match operator {
        Operator::LoadField(field) => Some(field.class),
        Operator::CheckShape(_) => Some(AliasClass::SHAPE),
        Operator::CheckTag(test) => Some(fields::tag_class(test)),
        Operator::SpendBudget => None,
        _ => (operator.has(Traits::CHECKS) && !operator.is_exit()).then_some(AliasClass::IMMUTABLE),
    }
}

fn note_guards(graph: &Graph, node: NodeId, guarded: &mut FxHashSet<NodeId>) {
    let mut tested = match graph.operator(node) {
        Operator::CheckShape(_) | Operator::CheckTag(_) | Operator::CheckClass(_) => {
            let object = graph.input(node, 0);
            guarded.insert(object);
            // What was loaded from a new cell may have been replaced by a word of its allocation, such as null for its slots.
            if matches!(graph.operator(object), Operator::Allocate(_)) {
                guarded.extend(graph.inputs(object));
            }
            return;
        }
        Operator::Branch(_) | Operator::Check(..) => vec![graph.input(node, 0)],
        _ => return,
    };
    let mut seen = FxHashSet::default();
    while let Some(test) = tested.pop() {
        let operator = graph.operator(test);
        let operands = graph.inputs(test).filter(|&input| !graph.operator(input).is_constant());
        match operator {
            _ if !seen.insert(test) => {}
            Operator::Is(_) | Operator::Identical | Operator::Int64Compare(..) => {
                guarded.extend(operands.inspect(|&operand| tested.push(operand)));
            }
            Operator::LoadField(field) if matches!(field.role, Role::Shape | Role::Tag | Role::Internal) => {
                guarded.insert(graph.input(test, 0));
            }
            Operator::Int32And => tested.extend(operands),
            _ if graph.ty(test).is(Types::BOOLEAN) => tested.extend(operands),
            _ => {}
        }
    }
}

fn is_invariant(
    graph: &Graph,
    cfg: &Cfg,
    header: BlockId,
    node: NodeId,
    variant: &mut NodeMap<bool>,
    depth: u32,
) -> bool {
    if let Some(block) = cfg.block_of(node) {
        return !cfg.loop_contains(header, block);
    }
    let invariant = depth > 0
        && !variant[node]
        && !graph.operator(node).inspects_cell()
        && graph.inputs(node).all(|input| is_invariant(graph, cfg, header, input, variant, depth - 1));
    variant[node] = !invariant;
    invariant
}
