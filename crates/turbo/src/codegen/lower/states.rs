//! Turns frame states into the deoptimizer's records. A state node is read once, however many exits share it.

use minijs_machine::{ExitId, Register, StateId, Target};
use minijs_object::Value;
use rustc_hash::FxHashMap;

use super::Lowering;
use crate::deoptimizer::{ExitCause, Record, Role, Source, States};
use crate::graph::{NodeId, Operator, Parameter, Reason, Rep};

#[derive(Default)]
pub struct StateBuilder {
    table: States,
    /// For each record, its values that are in the machine.
    live_values: Vec<Vec<Register>>,
    records: FxHashMap<NodeId, u32>,
    /// The table's states are numbered as the machine IR's are.
    states: FxHashMap<NodeId, StateId>,
    constants: FxHashMap<u64, u32>,
}

impl StateBuilder {
    pub fn finish(self) -> States {
        self.table
    }

    fn constant(&mut self, bits: u64) -> Source {
        Source::Constant(*self.constants.entry(bits).or_insert_with(|| {
            self.table.constants.push(bits);
            self.table.constants.len() as u32 - 1
        }))
    }
}

impl Lowering<'_> {
    /// Where one instruction of the current node goes when its check fails.
    pub(super) fn exit(&mut self) -> Target {
        let reason = self.graph.operator(self.node).reason().expect("only a check exits eagerly");
        Target::Exit(self.exit_for(reason))
    }

    /// A new exit to the current node's state.
    pub(super) fn exit_for(&mut self, reason: Reason) -> ExitId {
        let state = self.state(self.graph.state(self.node));
        self.exits.push(ExitCause { state: state.0, reason, origin: self.graph.origin(self.node) });
        self.ir.exit(state)
    }

    fn state(&mut self, node: NodeId) -> StateId {
        assert!(node.is_some(), "{:?} has no frame state", self.node);
        if let Some(&state) = self.states.states.get(&node) {
            return state;
        }
        let graph = self.graph;
        let mut records = Vec::new();
        let mut link = node;
        while link.is_some() {
            if graph.operator(link) == Operator::Snapshot {
                for fields in graph.inputs(link) {
                    self.list_record(fields, &mut records);
                }
            } else {
                self.list_record(link, &mut records);
            }
            link = graph.state(link);
        }
        let live_values = records.iter().flat_map(|&record| &self.states.live_values[record as usize]);
        let state = self.ir.state(live_values.copied());
        self.states.table.states.push(records.into());
        self.states.states.insert(node, state);
        state
    }

    /// Adds the node's record to a state, after those of the deferred objects that it holds.
    fn list_record(&mut self, node: NodeId, records: &mut Vec<u32>) {
        if self.states.records.get(&node).is_some_and(|record| records.contains(record)) {
            return;
        }
        let graph = self.graph;
        for input in graph.inputs(node).filter(|&input| matches!(graph.operator(input), Operator::Deferred(..))) {
            self.list_record(input, records);
        }
        records.push(self.states.records.get(&node).copied().unwrap_or_else(|| self.add_record(node)));
    }

    fn add_record(&mut self, node: NodeId) -> u32 {
        let graph = self.graph;
        let role = match graph.operator(node) {
            Operator::FrameState(id) => Role::Frame(graph.frame_state(id).clone()),
            Operator::VirtualFields(object, size) => Role::Fields { object, size },
            Operator::Deferred(path, takes_arguments) => {
                Role::Deferred { path, origin: graph.origin(node), takes_arguments }
            }
            operator => unreachable!("{} is no part of a state", operator.name()),
        };
        let mut live_values = Vec::new();
        let sources = graph.inputs(node).map(|input| self.source(input, &mut live_values)).collect();
        let record = self.states.live_values.len() as u32;
        self.states.live_values.push(live_values);
        self.states.table.records.push(Record { role, sources });
        self.states.records.insert(node, record);
        record
    }

    /// What came from the caller is read from there again, and takes no register.
    fn source(&mut self, node: NodeId, live_values: &mut Vec<Register>) -> Source {
        match self.graph.operator(node) {
            Operator::Constant(bits) | Operator::WordConstant(bits) => self.states.constant(bits),
            Operator::Int32Constant(value) => self.states.constant(Value::int32(value).bits()),
            Operator::Float64Constant(bits) => self.states.constant(Value::number(f64::from_bits(bits)).bits()),
            Operator::BitConstant(value) => self.states.constant(Value::boolean(value).bits()),
            Operator::Parameter(Parameter::Callee) => Source::Incoming(0),
            Operator::Parameter(Parameter::This) => Source::Incoming(1),
            Operator::Parameter(Parameter::Argument(index)) => Source::Incoming(index + 2),
            Operator::Parameter(Parameter::Context) => Source::CalleeContext,
            Operator::OsrValue(register) => Source::OsrRegister(register),
            Operator::VirtualObject(object, offset) => {
                Source::Virtual { object, offset: offset.try_into().expect("a removed allocation is small") }
            }
            Operator::Deferred(..) => Source::Deferred(self.states.records[&node]),
            Operator::VirtualBigInt(sign) => {
                live_values.push(self.register(self.graph.input(node, 0)));
                Source::BigInt(sign)
            }
            Operator::Change(_, Rep::Tagged) | Operator::BoxCanonical => {
                self.source(self.graph.input(node, 0), live_values)
            }
            _ => {
                live_values.push(self.register(node));
                Source::Live(self.graph.rep(node))
            }
        }
    }
}
