//! The graph: nodes with value, effect, control and state edges, in an arena.
//!
//! Invariants:
//! - A node on the effect chain belongs to the block of its control input. A pure node floats.
//! - Nodes do not list their uses. Replacing a node leaves a forwarding entry, which every read of an edge follows;
//!   a phase that needs uses counts them with [`Uses`].
//! - A loop has one entry and one back edge, and an `EffectPhi`.
//! - Until representation selection a value may feed an input of another representation, if its type fits.
//! - The graph holds cells as plain addresses and has no way to read them.

mod access;
mod cfg;
mod constants;
mod operator;
mod printer;
mod spare;
mod state;
mod types;
mod uses;
mod verifier;
mod walk;

use std::ops::{Index, IndexMut};

pub use access::{
    AliasClass, AliasSet, Claim, ClaimId, Class, ContextAccess, Element, Field, Role, ShapeSet, TagTest, Width,
};
pub use cfg::{Block, BlockId, Cfg};
pub use operator::{
    Binary, Division, Likely, MinusZero, Operator, Parameter, Presence, Relation, Rep, Rounding, Sign, SlowPath, Traits,
};
pub use printer::Listing;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
pub use state::{FrameState, FrameStateId, Origin, Reason, Unit, UnitId};
pub use types::{Range, Type, Types};
pub use uses::Uses;
pub use verifier::{Stage, verify};
pub use walk::{Expansion, Walk};

pub use crate::helpers::{Helper, HelperKind, Signature};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NodeId(u32);

impl NodeId {
    /// The missing edge.
    pub const NONE: Self = Self(0);
    pub const DEAD: Self = Self(1);
    pub const START: Self = Self(2);

    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }

    #[inline]
    pub fn is_some(self) -> bool {
        self != Self::NONE
    }
}

pub type Inputs = SmallVec<[NodeId; 4]>;

#[derive(Clone, Debug)]
struct Node {
    operator: Operator,
    inputs: Inputs,
    effect: NodeId,
    control: NodeId,
    state: NodeId,
    origin: Origin,
    ty: Type,
    /// When the reducers last found nothing to do to it, or 0 if it or an input has changed since.
    settled_at: u32,
}

/// What a node's users need to know of it, kept apart so that following edges touches little memory.
#[derive(Clone, Copy)]
struct Links {
    /// What its value, effect and control uses are forwarded to.
    forwards: [NodeId; 3],
    /// When its operator, inputs or type last changed.
    changed_at: u32,
}

/// A point on the effect and control chains.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Flow {
    pub effect: NodeId,
    pub control: NodeId,
}

impl Flow {
    pub const NONE: Self = Self { effect: NodeId::NONE, control: NodeId::NONE };
    pub const DEAD: Self = Self { effect: NodeId::DEAD, control: NodeId::DEAD };
    pub const START: Self = Self { effect: NodeId::START, control: NodeId::START };

    pub fn is_dead(self) -> bool {
        self.control == NodeId::DEAD
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Edge {
    Value,
    Effect,
    Control,
}

/// The two ways out of a call that has a handler.
#[derive(Clone, Copy, Debug)]
pub struct Outcomes {
    pub success: NodeId,
    pub exception: NodeId,
}

/// Maps the values from `first` on to cases, which are numbered as the `IfCase` nodes are. Case 0 is the default.
#[derive(Clone, Debug)]
pub struct SwitchTable {
    pub first: i32,
    pub cases: Vec<u32>,
}

impl SwitchTable {
    pub fn case_of(&self, value: i32) -> u32 {
        let index = usize::try_from(i64::from(value) - i64::from(self.first));
        index.ok().and_then(|index| self.cases.get(index)).copied().unwrap_or(0)
    }
}

/// A value for each node.
#[derive(Clone, Debug)]
pub struct NodeMap<T> {
    values: Vec<T>,
    default: T,
}

impl<T: Clone> NodeMap<T> {
    pub fn new(graph: &Graph, default: T) -> Self {
        Self { values: vec![default.clone(); graph.node_count()], default }
    }
}

impl<T> Index<NodeId> for NodeMap<T> {
    type Output = T;

    #[inline]
    fn index(&self, node: NodeId) -> &T {
        self.values.get(node.index()).unwrap_or(&self.default)
    }
}

impl<T: Clone> IndexMut<NodeId> for NodeMap<T> {
    #[inline]
    fn index_mut(&mut self, node: NodeId) -> &mut T {
        if node.index() >= self.values.len() {
            self.values.resize(node.index() + 1, self.default.clone());
        }
        &mut self.values[node.index()]
    }
}

pub struct Graph {
    nodes: Vec<Node>,
    links: Vec<Links>,
    /// Orders the changes to nodes and their settling.
    clock: u32,
    /// The nodes that leave the function, and the effect phis of loops, which may never leave it.
    roots: Vec<NodeId>,
    phis: FxHashMap<NodeId, Vec<NodeId>>,
    outcomes: FxHashMap<NodeId, Outcomes>,
    leaves: FxHashMap<Operator, NodeId>,
    /// The first pure node with each operator and inputs.
    numbered: FxHashMap<(Operator, [NodeId; 3]), NodeId>,
    truths: FxHashMap<NodeId, bool>,
    /// The characters of the constants that are short, interned Latin-1 strings.
    pub spellings: FxHashMap<NodeId, Vec<u8>>,
    /// What the loads of fields may be relied on to give.
    pub claims: Vec<Claim>,
    /// Given to the nodes that are added.
    pub current_origin: Origin,
    pub units: Vec<Unit>,
    pub frame_states: Vec<FrameState>,
    pub switch_tables: Vec<SwitchTable>,
}

impl Default for Graph {
    fn default() -> Self {
        let (nodes, links) = spare::take();
        let mut graph = Self {
            nodes,
            links,
            clock: 1,
            roots: Vec::new(),
            phis: FxHashMap::default(),
            outcomes: FxHashMap::default(),
            leaves: FxHashMap::default(),
            numbered: FxHashMap::default(),
            truths: FxHashMap::default(),
            spellings: FxHashMap::default(),
            claims: Vec::new(),
            current_origin: Origin::default(),
            units: Vec::new(),
            frame_states: Vec::new(),
            switch_tables: Vec::new(),
        };
        for operator in [Operator::Dead, Operator::Dead, Operator::Start] {
            graph.add(operator, &[], Flow::NONE);
        }
        graph
    }
}

impl Drop for Graph {
    fn drop(&mut self) {
        spare::keep(std::mem::take(&mut self.nodes), std::mem::take(&mut self.links));
    }
}

/// Reading.
impl Graph {
    /// One more than the highest node index.
    #[inline]
    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    #[inline]
    pub fn operator(&self, node: NodeId) -> Operator {
        self.nodes[node.index()].operator
    }

    #[inline]
    pub fn rep(&self, node: NodeId) -> Rep {
        self.nodes[node.index()].operator.output()
    }

    #[inline]
    pub fn ty(&self, node: NodeId) -> Type {
        self.nodes[node.index()].ty
    }

    #[inline]
    pub fn origin(&self, node: NodeId) -> Origin {
        self.nodes[node.index()].origin
    }

    pub fn unit(&self, unit: UnitId) -> &Unit {
        &self.units[unit.0 as usize]
    }

    pub fn frame_state(&self, id: FrameStateId) -> &FrameState {
        &self.frame_states[id.0 as usize]
    }

    #[inline]
    pub fn input_count(&self, node: NodeId) -> usize {
        self.nodes[node.index()].inputs.len()
    }

    #[inline]
    pub fn input(&self, node: NodeId, index: usize) -> NodeId {
        let node = &self.nodes[node.index()];
        self.follow(node.inputs[index], Self::input_edge(&node.operator))
    }

    #[inline]
    pub fn inputs(&self, node: NodeId) -> impl DoubleEndedIterator<Item = NodeId> + ExactSizeIterator + '_ {
        let node = &self.nodes[node.index()];
        let edge = Self::input_edge(&node.operator);
        node.inputs.iter().map(move |&input| self.follow(input, edge))
    }

    /// The first `N` inputs.
    pub fn operands<const N: usize>(&self, node: NodeId) -> [NodeId; N] {
        std::array::from_fn(|index| self.input(node, index))
    }

    /// The inputs of a node that has at most `N`, and then [`NodeId::NONE`].
    #[inline]
    pub fn padded_inputs<const N: usize>(&self, node: NodeId) -> [NodeId; N] {
        let mut inputs = self.inputs(node);
        std::array::from_fn(|_| inputs.next().unwrap_or(NodeId::NONE))
    }

    #[inline]
    pub fn effect(&self, node: NodeId) -> NodeId {
        self.follow(self.nodes[node.index()].effect, Edge::Effect)
    }

    #[inline]
    pub fn control(&self, node: NodeId) -> NodeId {
        self.follow(self.nodes[node.index()].control, Edge::Control)
    }

    /// The point just before the node.
    pub fn flow(&self, node: NodeId) -> Flow {
        Flow { effect: self.effect(node), control: self.control(node) }
    }

    /// Its `FrameState` or `Snapshot`, or [`NodeId::NONE`].
    #[inline]
    pub fn state(&self, node: NodeId) -> NodeId {
        self.value(self.nodes[node.index()].state)
    }

    /// What now stands for the value of a node that may have been replaced.
    #[inline]
    pub fn value(&self, node: NodeId) -> NodeId {
        self.follow(node, Edge::Value)
    }

    #[inline]
    pub fn is_replaced(&self, node: NodeId) -> bool {
        self.links[node.index()].forwards[0].is_some()
    }

    pub fn loops(&self) -> impl Iterator<Item = NodeId> + '_ {
        let is_effect_phi = |&&root: &&NodeId| self.operator(root) == Operator::EffectPhi && !self.is_replaced(root);
        self.roots.iter().filter(is_effect_phi).map(|&phi| self.control(phi))
    }

    pub fn has_loops(&self) -> bool {
        self.loops().next().is_some()
    }

    pub fn outcomes(&self, node: NodeId) -> Option<Outcomes> {
        self.outcomes.get(&node).copied()
    }

    /// The phis of a merge or loop, its effect phi among them. Some may be unused.
    pub fn phis(&self, merge: NodeId) -> impl Iterator<Item = NodeId> + '_ {
        self.phis.get(&merge).into_iter().flatten().copied().filter(|&phi| !self.is_replaced(phi))
    }

    pub fn effect_phi(&self, merge: NodeId) -> Option<NodeId> {
        self.phis(merge).find(|&phi| self.operator(phi) == Operator::EffectPhi)
    }

    #[inline]
    fn input_edge(operator: &Operator) -> Edge {
        match operator {
            Operator::Merge | Operator::Loop => Edge::Control,
            Operator::EffectPhi => Edge::Effect,
            _ => Edge::Value,
        }
    }

    #[inline]
    fn follow(&self, mut node: NodeId, edge: Edge) -> NodeId {
        loop {
            let next = self.links[node.index()].forwards[edge as usize];
            if !next.is_some() {
                return node;
            }
            node = next;
        }
    }
}

/// Editing.
impl Graph {
    /// Adds a node, with the type that follows from its inputs.
    pub fn add(&mut self, operator: Operator, inputs: &[NodeId], flow: Flow) -> NodeId {
        let id = NodeId(self.nodes.len() as u32);
        self.nodes.push(Node {
            operator,
            inputs: Inputs::from_slice(inputs),
            effect: flow.effect,
            control: flow.control,
            state: NodeId::NONE,
            origin: self.current_origin,
            ty: Type::NONE,
            settled_at: 0,
        });
        self.links.push(Links { forwards: [NodeId::NONE; 3], changed_at: 0 });
        self.nodes[id.index()].ty = crate::typer::initial_type(self, id);
        if matches!(operator, Operator::Phi(_) | Operator::EffectPhi) {
            self.phis.entry(flow.control).or_default().push(id);
        }
        if operator.is_exit() || (operator == Operator::EffectPhi && self.operator(flow.control) == Operator::Loop) {
            self.roots.push(id);
        }
        id
    }

    pub fn pure(&mut self, operator: Operator, inputs: &[NodeId]) -> NodeId {
        self.add(operator, inputs, Flow::NONE)
    }

    /// Adds a node that has a control input and no effect input.
    pub fn pinned(&mut self, operator: Operator, inputs: &[NodeId], control: NodeId) -> NodeId {
        self.add(operator, inputs, Flow { effect: NodeId::NONE, control })
    }

    /// The one node of an operator that has no inputs.
    pub fn leaf(&mut self, operator: Operator) -> NodeId {
        if let Some(&node) = self.leaves.get(&operator) {
            return self.value(node);
        }
        let node = self.pure(operator, &[]);
        self.leaves.insert(operator, node);
        node
    }

    /// What stands for the first node that had this pure node's operator and inputs, so that each is reduced only once.
    pub fn first_with_same_inputs(&mut self, node: NodeId) -> NodeId {
        let key = (self.operator(node), self.padded_inputs(node));
        let first = *self.numbered.entry(key).or_insert(node);
        self.value(first)
    }

    /// Gives a call its two ways out.
    pub fn add_outcomes(&mut self, call: NodeId) -> Outcomes {
        let success = self.pinned(Operator::IfSuccess, &[], call);
        let exception = self.add(Operator::IfException, &[], Flow { effect: call, control: call });
        self.outcomes.insert(call, Outcomes { success, exception });
        Outcomes { success, exception }
    }

    /// Unsettles a node, and with it its users.
    fn change(&mut self, node: NodeId) -> &mut Node {
        self.clock += 1;
        self.links[node.index()].changed_at = self.clock;
        let node = &mut self.nodes[node.index()];
        node.settled_at = 0;
        node
    }

    /// Has the node and its users offered to the reducers again.
    pub fn unsettle(&mut self, node: NodeId) {
        self.change(node);
    }

    /// Records that the reducers have nothing to do to a node for as long as it and its inputs stay as they are.
    pub fn settle(&mut self, node: NodeId) {
        // The ways out of a branch look through it, at its condition.
        if matches!(self.operator(node), Operator::Branch(_) | Operator::Switch(_)) {
            self.change(node);
        }
        self.nodes[node.index()].settled_at = self.clock;
    }

    pub fn unsettle_all(&mut self) {
        self.nodes.iter_mut().for_each(|node| node.settled_at = 0);
    }

    /// Whether the node is still settled, as of the last walk that passed it.
    #[inline]
    pub fn is_settled(&self, node: NodeId) -> bool {
        self.nodes[node.index()].settled_at != 0
    }

    pub fn set_operator(&mut self, node: NodeId, operator: Operator) {
        self.change(node).operator = operator;
    }

    pub fn set_type(&mut self, node: NodeId, ty: Type) {
        if self.ty(node) != ty {
            self.change(node).ty = ty;
        }
    }

    pub fn set_origin(&mut self, node: NodeId, origin: Origin) {
        self.nodes[node.index()].origin = origin;
    }

    pub fn set_input(&mut self, node: NodeId, index: usize, input: NodeId) {
        self.change(node).inputs[index] = input;
    }

    pub fn inputs_mut(&mut self, node: NodeId) -> &mut Inputs {
        &mut self.change(node).inputs
    }

    pub fn set_state(&mut self, node: NodeId, state: NodeId) {
        self.nodes[node.index()].state = state;
    }

    /// Sends the node's value uses to `value`, its other uses to `flow`, and its handler to `thrown`.
    pub fn replace_throwing(&mut self, node: NodeId, value: NodeId, flow: Flow, thrown: Flow) {
        debug_assert!(value != node && flow.effect != node && flow.control != node);
        let or_dead = |target: NodeId| if target.is_some() { target } else { NodeId::DEAD };
        self.links[node.index()].forwards = [value, flow.effect, flow.control].map(or_dead);
        if self.operator(node).has(Traits::CALLS)
            && let Some(outcomes) = self.outcomes.remove(&node)
        {
            self.replace(outcomes.success, NodeId::NONE, flow);
            self.replace(outcomes.exception, NodeId::NONE, thrown);
        }
    }

    pub fn replace(&mut self, node: NodeId, value: NodeId, flow: Flow) {
        self.replace_throwing(node, value, flow, Flow::DEAD);
    }

    /// Takes a node out of its chains, and sends its value uses to `value`.
    pub fn bypass(&mut self, node: NodeId, value: NodeId) {
        self.replace(node, value, self.flow(node));
    }

    pub fn kill(&mut self, node: NodeId) {
        self.replace(node, NodeId::DEAD, Flow::DEAD);
    }
}

/// Claims about fields.
impl Graph {
    pub fn claim(&self, id: ClaimId) -> Claim {
        self.claims[usize::from(id.0)]
    }

    pub fn claim_about(&self, node: NodeId) -> Option<ClaimId> {
        if let Operator::LoadField(field) = self.operator(node) { field.claim } else { None }
    }
}
