//! Instruction selection: one forward pass over the scheduled graph.
//!
//! Every node is selected for its own sake, and a user that can do better looks through it: a branch compares again, a
//! compare loads again, an address adds again. What is then left without a use is pruned afterwards.

mod caches;
mod calls;
mod checks;
mod classes;
mod conditions;
mod control;
mod conversions;
mod division;
mod equality;
mod facts;
mod float;
mod integer;
mod memory;
mod operands;
mod states;

use minijs_turbo::graph::{BlockId, Cfg, Graph, NodeId, NodeMap, Operator, Origin, Rep, Traits};
use regalloc2::{Block, Operand, PRegSet, VReg};
use smallvec::SmallVec;

use crate::Options;
use crate::asm::Features;
use crate::deopt::States;
use crate::emit::{Emitter, Resolve};
use crate::lir::{Assemble, Effect, Instruction, Lir, LirBlock};
use facts::Facts;
use states::StateBuilder;

pub struct Lowered {
    pub lir: Lir,
    pub states: States,
    /// What each value of the frame's site stands for.
    pub call_sites: Vec<Origin>,
    pub outgoing_words: usize,
    pub makes_calls: bool,
}

/// The parts of the instruction that is being selected.
#[derive(Default)]
struct Pending {
    operands: SmallVec<[Operand; 4]>,
    clobbers: PRegSet,
    exit: Option<u32>,
}

struct Lowering<'a> {
    graph: &'a Graph,
    cfg: &'a Cfg,
    options: &'a Options,
    features: Features,
    lir: Lir,
    pending: Pending,
    block: BlockId,
    node: NodeId,
    /// The node's index in its block.
    position: usize,
    values: NodeMap<Option<VReg>>,
    use_counts: NodeMap<u32>,
    /// Changes at each block, store and possible collection. A load may be repeated within its epoch.
    epoch: u32,
    epochs: NodeMap<u32>,
    /// The allocation that no collection can have followed.
    newest_cell: NodeId,
    /// Constants that were just put in registers, each with the index of the instruction that last used it.
    recent_constants: SmallVec<[(i64, VReg, usize); 4]>,
    facts: Facts,
    states: StateBuilder,
    call_sites: Vec<Origin>,
    outgoing_words: usize,
    makes_calls: bool,
}

pub fn lower(graph: &Graph, cfg: &Cfg, options: &Options, features: Features) -> Lowered {
    let mut use_counts = NodeMap::new(graph, 0);
    cfg.live.iter().flat_map(|&node| graph.inputs(node)).for_each(|input| use_counts[input] += 1);
    let mut lowering = Lowering {
        graph,
        cfg,
        options,
        features,
        lir: Lir::default(),
        pending: Pending::default(),
        block: BlockId::ENTRY,
        node: NodeId::START,
        position: 0,
        values: NodeMap::new(graph, None),
        use_counts,
        epoch: 0,
        epochs: NodeMap::new(graph, 0),
        newest_cell: NodeId::NONE,
        recent_constants: SmallVec::new(),
        facts: Facts::new(graph, cfg),
        states: StateBuilder::default(),
        call_sites: vec![Origin::default()],
        outgoing_words: 0,
        makes_calls: false,
    };
    cfg.ids().for_each(|id| lowering.lower_block(id));
    let Lowering { mut lir, states, call_sites, outgoing_words, makes_calls, .. } = lowering;
    lir.prune(cfg);
    Lowered { lir, states: states.finish(), call_sites, outgoing_words, makes_calls }
}

impl Lowering<'_> {
    fn lower_block(&mut self, id: BlockId) {
        let block = &self.cfg[id];
        (self.block, self.newest_cell) = (id, NodeId::NONE);
        self.epoch += 1;
        self.recent_constants.clear();
        let start = self.lir.instructions.len();
        let parameters = block.phis.iter().map(|&phi| self.define_value(phi)).collect();
        if id == BlockId::ENTRY {
            self.lower_entry();
        }
        self.learn_from_branch();
        for (position, node) in block.body().enumerate() {
            self.position = position;
            self.lower_node(node);
        }
        let arguments = if block.end.is_some() { Vec::new() } else { self.lower_jump() };
        let numbers = |ids: &[BlockId]| ids.iter().map(|id| Block::new(id.index())).collect();
        self.lir.blocks.push(LirBlock {
            instructions: start..self.lir.instructions.len(),
            parameters,
            arguments,
            predecessors: numbers(&block.predecessors),
            successors: numbers(&block.successors),
            cold: block.cold,
        });
    }

    fn lower_node(&mut self, node: NodeId) {
        self.node = node;
        let operator = self.graph.operator(node);
        if self.is_repeated_by_next_check() {
            return;
        }
        if operator.has(Traits::CHECKS) && self.cfg[self.block].end != node {
            self.count_toward_forced_exit();
        }
        self.select(operator);
        if operator.has(Traits::ALLOCATES) {
            self.newest_cell = if matches!(operator, Operator::Allocate(_)) { node } else { NodeId::NONE };
        }
        if operator.has(Traits::WRITES | Traits::ALLOCATES)
            || matches!(operator, Operator::StoreField(_) | Operator::CallHelper(_))
        {
            self.epoch += 1;
        }
        self.epochs[node] = self.epoch;
    }

    fn select(&mut self, operator: Operator) {
        use Operator::*;
        match operator {
            Parameter(_) | OsrValue(_) => {}
            Branch(_) => self.lower_branch(),
            Switch(table) => self.lower_switch(table),
            Catch => self.lower_catch(),
            Return => self.lower_return(),
            Deoptimize(_) => self.lower_deoptimize(),
            Unreachable => self.lower_unreachable(),
            Poll => self.lower_poll(),
            CallSlowPath(path) => self.lower_slow_path(path),
            Call => self.lower_call(false),
            CallConstructor => self.lower_call(true),
            CallHelper(helper) => self.lower_helper(helper),
            Check(_, expected) => self.lower_check(expected),
            CheckClass(class) => self.lower_check_class(class),
            CheckShape(shapes) => self.lower_check_shape(shapes),
            CheckTag(test) => self.lower_check_tag(test),
            CheckBounds => self.lower_check_bounds(),
            CheckInt32(minus_zero) => self.lower_check_int32(minus_zero),
            CheckNumber(takes_oddballs) => self.lower_check_number(takes_oddballs),
            CheckTruncateToInt32(takes_oddballs) => self.lower_truncate(Some(takes_oddballs)),
            TruncateToInt32 => self.lower_truncate(None),
            CheckedUint32ToInt32 => self.lower_check_uint32(),
            Allocate(size) => self.lower_allocate(size as usize),
            Interior(offset) => self.lower_interior(offset),
            LoadField(field) => self.lower_load_field(field),
            StoreField(field) => self.lower_store_field(field),
            LoadElement(element) => self.lower_load_element(element),
            StoreElement(element) => self.lower_store_element(element),
            WriteBarrier => self.lower_write_barrier(),
            ProbeLoadCache(probe) => self.lower_load_probe(probe),
            ProbeStoreCache(probe) => self.lower_store_probe(probe),
            StringCharCode => self.lower_char_code(),
            StrictEqual | Is(_) | Identical | ToBoolean | Not | Int32Compare(_) | Uint32Compare(_)
            | Float64Compare(_) => self.lower_test(),
            Select(rep) => self.lower_select(rep),
            Uint32ToFloat64 => self.lower_uint32_to_float(),
            Change(from, to) => self.lower_change(from, to),
            BoxCanonical => self.lower_box_canonical(),
            _ if operator.output() == Rep::Float64 => self.select_float(operator),
            _ => self.select_integer(operator),
        }
    }

    /// The inputs of the current node.
    fn inputs<const N: usize>(&self) -> [NodeId; N] {
        self.graph.operands(self.node)
    }

    /// Adds an instruction for the current node, with the operands that were asked for since the last one.
    fn emit<R: Resolve>(&mut self, operands: R, assemble: impl Fn(&mut Emitter, R::Resolved) + 'static) {
        let operator = self.graph.operator(self.node);
        // A checked operation stays, since the type of its result may have been relied on.
        let is_removable = operator.is_pure() || (operator.has(Traits::REMOVABLE) && !operator.has(Traits::CHECKS));
        self.emit_as(if is_removable { Effect::Removable } else { Effect::Required }, operands, assemble);
    }

    fn emit_as<R: Resolve>(
        &mut self,
        effect: Effect,
        operands: R,
        assemble: impl Fn(&mut Emitter, R::Resolved) + 'static,
    ) {
        self.push(effect, Some(Box::new(move |emitter| assemble(emitter, operands.resolve(emitter)))));
    }

    fn push(&mut self, effect: Effect, assemble: Option<Assemble>) {
        let Pending { operands, clobbers, exit } = std::mem::take(&mut self.pending);
        if clobbers != PRegSet::empty() {
            self.recent_constants.clear();
        }
        self.lir.instructions.push(Instruction { node: self.node, effect, operands, clobbers, exit, assemble });
    }
}
