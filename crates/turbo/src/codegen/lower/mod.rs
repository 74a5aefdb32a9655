//! Lowers the scheduled graph to machine IR, in one forward pass. This is where JavaScript's values and layouts become
//! loads, compares and calls, once for every processor.
//!
//! Every node is lowered for its own sake, and a user that can do better looks through it: a branch compares again, and
//! an address adds again. What is then left without a use is pruned afterwards, when loads are also folded into their
//! users. The blocks are those of the graph, and a few more before each loop that has a kernel.

mod bigint;
mod boxing;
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
mod kernels;
mod memory;
mod operands;
mod prefetch;
mod states;

use std::cell::Cell;

use facts::Facts;
use minijs_machine::{self as machine, Builder, Function, Register};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use states::StateBuilder;

use super::Options;
use crate::deoptimizer::{ExitCause, States};
use crate::graph::{BlockId, Cfg, Graph, NodeId, NodeMap, Operator, Origin, Reason, Rep, Traits};
use crate::journal::LoopDecision;
use crate::vectorizer::{self, Plan};

pub struct Lowered {
    pub function: Function,
    pub states: States,
    /// For each of the function's exits.
    pub exits: Vec<ExitCause>,
    /// What each value of the frame's site stands for.
    pub call_sites: Vec<Origin>,
    pub loops: Vec<LoopDecision>,
    pub budget: Option<Box<Cell<i32>>>,
}

struct Lowering<'a> {
    graph: &'a Graph,
    cfg: &'a Cfg,
    options: &'a Options,
    ir: Builder,
    block: BlockId,
    node: NodeId,
    /// The node's index in its block.
    position: usize,
    registers: NodeMap<Option<Register>>,
    use_counts: NodeMap<u32>,
    /// The last node in this block that may have started a collection.
    last_allocation: NodeId,
    facts: Facts,
    states: StateBuilder,
    exits: Vec<ExitCause>,
    call_sites: Vec<Origin>,
    budget: Option<Box<Cell<i32>>>,
    /// By the headers of the loops that are yet to be entered.
    kernels: FxHashMap<BlockId, Plan>,
    /// The blocks that lead into loops with kernels.
    before_kernels: Vec<BlockId>,
}

pub fn lower(graph: &Graph, cfg: &Cfg, options: &Options) -> Lowered {
    let mut use_counts = NodeMap::new(graph, 0);
    for input in cfg.live.iter().flat_map(|&node| graph.inputs(node)) {
        use_counts[input] += 1;
    }
    let (kernels, loops) = plan_kernels(graph, cfg, options);
    let mut lowering = Lowering {
        before_kernels: kernels.keys().map(|&header| cfg[header].predecessors[0]).collect(),
        kernels,
        graph,
        cfg,
        options,
        ir: Builder::default(),
        block: BlockId::ENTRY,
        node: NodeId::START,
        position: 0,
        registers: NodeMap::new(graph, None),
        use_counts,
        last_allocation: NodeId::NONE,
        facts: Facts::new(graph, cfg),
        states: StateBuilder::default(),
        exits: Vec::new(),
        call_sites: vec![Origin::default()],
        budget: None,
    };
    lowering.ir.reserve(cfg.live.len());
    for id in cfg.ids() {
        lowering.lower_block(id);
    }
    let Lowering { ir, states, exits, call_sites, budget, .. } = lowering;
    Lowered { function: ir.finish(), states: states.finish(), exits, call_sites, loops, budget }
}

/// The plans for the loops that can be vectorized, by their headers, and what became of each counted loop.
fn plan_kernels(graph: &Graph, cfg: &Cfg, options: &Options) -> (FxHashMap<BlockId, Plan>, Vec<LoopDecision>) {
    let (mut kernels, mut decisions) = (FxHashMap::default(), Vec::new());
    for header in cfg.ids().filter(|&id| options.vectorize && cfg.is_loop_header(id)) {
        let Some(plan) = vectorizer::plan(graph, cfg, header, options.backend.widest_vector()) else { continue };
        let outcome = plan.as_ref().map(|plan| plan.lanes as u32).map_err(|&obstacle| obstacle);
        decisions.push(LoopDecision { header: graph.origin(cfg[header].head), outcome });
        kernels.extend(plan.ok().map(|plan| (header, plan)));
    }
    (kernels, decisions)
}

impl Lowering<'_> {
    fn machine_block(&self, id: BlockId) -> machine::BlockId {
        let earlier_kernels = self.before_kernels.iter().filter(|&&before| before < id).count();
        machine::BlockId(id.0 + kernels::ADDED_BLOCKS * earlier_kernels as u32)
    }

    fn lower_block(&mut self, id: BlockId) {
        let block = &self.cfg[id];
        self.block = id;
        self.last_allocation = NodeId::NONE;
        if block.cold {
            self.ir.mark_cold();
        }
        for &phi in &block.phis {
            self.registers[phi] = Some(self.ir.block_parameter(self.type_of(phi)));
        }
        if id == BlockId::ENTRY {
            self.lower_entry();
        }
        self.learn_from_branch();
        for (position, node) in block.body().enumerate() {
            self.position = position;
            self.lower_node(node);
        }
        if block.end.is_some() {
            let successors: SmallVec<[_; 2]> = block.successors.iter().map(|&id| self.machine_block(id)).collect();
            self.ir.end_block(successors);
        } else {
            self.lower_jump();
        }
    }

    fn start_node(&mut self, node: NodeId) {
        self.node = node;
        self.ir.source = node.index() as u32;
    }

    fn lower_node(&mut self, node: NodeId) {
        self.start_node(node);
        let operator = self.graph.operator(node);
        if self.is_repeated_by_next_check() {
            return;
        }
        // Unless it has refused, a command has done its work by now, and a forced exit would have that done twice.
        let follows_command = matches!(operator, Operator::Check(Reason::Refused, _));
        if operator.has(Traits::CHECKS) && self.cfg[self.block].end != node && !follows_command {
            self.count_toward_forced_exit();
        }
        self.lower_operator(operator);
        if operator.has(Traits::ALLOCATES) {
            self.last_allocation = node;
        }
    }

    fn lower_operator(&mut self, operator: Operator) {
        use Operator::*;
        match operator {
            Parameter(_) | OsrValue(_) | Commit => {}
            Branch(_) => self.lower_branch(),
            Switch(table) => self.lower_switch(table),
            Catch => self.lower_catch(),
            Return => self.lower_return(),
            Deoptimize(_) => self.lower_deoptimize(),
            Unreachable => self.ir.push(machine::Op::Trap),
            Poll => {
                self.lower_poll();
                self.ir.mark_poll();
            }
            SpendBudget => self.lower_spend_budget(),
            CallSlowPath(path) => self.lower_slow_path(path),
            Call => self.lower_call(false),
            CallConstructor => self.lower_call(true),
            CallHelper(helper) => self.lower_helper(helper),
            Check(_, expected) => self.lower_check(expected),
            CheckClass(class) => self.lower_check_class(class),
            CheckShape(shapes) => self.lower_check_shape(shapes),
            CheckShapeOrNullish(id) => self.lower_check_shape_or_nullish(id),
            CheckTag(test) => self.lower_check_tag(test),
            CheckBounds => self.lower_check_bounds(),
            CheckInt32(minus_zero) => self.lower_check_int32(minus_zero),
            CheckNumber(takes_oddballs) => self.lower_check_number(takes_oddballs),
            CheckTruncateToInt32(takes_oddballs) => self.lower_check_truncate(takes_oddballs),
            TruncateToInt32 => self.lower_truncate(),
            CheckedUint32ToInt32 => self.lower_check_uint32(),
            Allocate(size) => self.lower_allocate(size as usize),
            Interior(offset) => self.lower_interior(offset),
            LoadField(field) => self.lower_load_field(field),
            StoreField(field) => self.lower_store_field(field),
            LoadElement(element) => self.lower_load_element(element),
            StoreElement(element) => self.lower_store_element(element),
            WriteBarrier => self.lower_write_barrier(),
            ProbeLoadCache(probe) => self.lower_load_probe(probe),
            ProbePresence(probe, presence) => self.lower_presence_probe(probe, presence),
            ProbeAccessor(probe) => self.lower_accessor_probe(probe),
            ProbeStoreCache(probe) => self.lower_store_probe(probe),
            StringCharCode => self.lower_char_code(),
            StrictEqual | Is(_) | Identical | ToBoolean | Not | Int32Compare(_) | Uint32Compare(_)
            | Float64Compare(_) | Int64Compare(..) => self.lower_test(),
            Int64(op) => self.lower_binary(op),
            Int64Divide(division) => self.lower_int64_division(division),
            Int64Clz => self.lower_unary(machine::Unary::LeadingZeros, machine::Type::I64),
            Int32ToInt64 => self.lower_unary(machine::Unary::SignExtend, machine::Type::I32),
            Uint32ToInt64 | Int64ToInt32 => self.lower_unary(machine::Unary::ZeroExtend, machine::Type::I32),
            Int64ToFloat64 => self.lower_unary(machine::Unary::IntToFloat, machine::Type::I64),
            BoxBigInt(sign) => self.lower_box_bigint(sign),
            BigIntArithmetic(op) => self.lower_bigint_arithmetic(op),
            Select(_) => self.lower_select(),
            Uint32ToFloat64 => self.lower_unary(machine::Unary::IntToFloat, machine::Type::I64),
            Change(from, to) => self.lower_change(from, to),
            BoxCanonical => self.lower_box_canonical(),
            _ if operator.output() == Rep::Float64 => self.lower_float(operator),
            _ => self.lower_integer(operator),
        }
    }
}
