//! The graph as text, block by block, with nodes renumbered and addresses masked so that listings can be compared.

use std::fmt::Write;

use rustc_hash::FxHashMap;

use super::{Cfg, Graph, NodeId, NodeMap, Operator, Rep, Traits};
use crate::journal::{BlockRecord, NodeRecord};

/// Names a cell constant, given its address.
pub type Describe<'a> = &'a dyn Fn(u64) -> String;

/// A listing that is being written.
pub struct Listing<'a> {
    graph: &'a Graph,
    describe: Describe<'a>,
    with_states: bool,
    numbers: NodeMap<Option<u32>>,
    next_number: u32,
    shapes: FxHashMap<u32, usize>,
    written: NodeMap<bool>,
    /// The nodes that have a line in each block so far.
    placed: Vec<Vec<NodeId>>,
    text: String,
}

impl<'a> Listing<'a> {
    pub fn new(graph: &'a Graph, describe: Describe<'a>, with_states: bool) -> Self {
        Self {
            graph,
            describe,
            with_states,
            numbers: NodeMap::new(graph, None),
            next_number: 0,
            shapes: FxHashMap::default(),
            written: NodeMap::new(graph, false),
            placed: Vec::new(),
            text: String::new(),
        }
    }

    /// Lists every block. A floating node stands before its first use.
    pub fn of_blocks(mut self, cfg: &Cfg) -> String {
        self.write_blocks(cfg);
        self.into_text()
    }

    /// Lists every block, and also gives the same blocks and nodes as data.
    pub(crate) fn records(&mut self, cfg: &Cfg) -> Vec<BlockRecord> {
        self.write_blocks(cfg);
        let placed = std::mem::take(&mut self.placed);
        let record = |(block, nodes): (&super::Block, Vec<NodeId>)| BlockRecord {
            head: self.operator(block.head),
            cold: block.cold,
            successors: block.successors.to_vec(),
            nodes: nodes.into_iter().map(|node| self.record(node)).collect(),
        };
        cfg.blocks.iter().zip(placed).map(record).collect()
    }

    fn record(&mut self, id: NodeId) -> NodeRecord {
        let (graph, mut inputs) = (self.graph, self.used(id));
        let is_constant = |node: NodeId| graph.operator(node).is_constant();
        let name = |&used: &NodeId| if is_constant(used) { self.operator(used) } else { format!("n{}", used.index()) };
        let operands = inputs.iter().map(name).collect::<Vec<_>>().join(", ");
        let text = format!("n{} {} {operands}", id.index(), self.operator(id)).trim_end().to_owned();
        let ty = if graph.operator(id).output() == Rep::None { String::new() } else { graph.ty(id).to_string() };
        inputs.retain(|&used| !is_constant(used));
        NodeRecord { id, text, ty, inputs, origin: graph.origin(id) }
    }

    pub(crate) fn into_text(self) -> String {
        self.text
    }

    fn write_blocks(&mut self, cfg: &Cfg) {
        for id in cfg.ids() {
            self.placed.push(Vec::new());
            let block = &cfg[id];
            let head = self.operator(block.head);
            let _ = write!(self.text, "B{} {head}", id.0);
            for (index, predecessor) in block.predecessors.iter().enumerate() {
                let _ = write!(self.text, "{} B{}", if index == 0 { " from" } else { "," }, predecessor.0);
            }
            self.text.push_str(if block.cold { " (cold)\n" } else { "\n" });
            block.phis.iter().for_each(|&phi| self.line(phi));
            let mut body: Vec<NodeId> = block.body().collect();
            body.retain(|&node| self.with_states || self.graph.operator(node) != Operator::Checkpoint);
            if let [successor] = block.successors[..]
                && let Some(edge) = cfg[successor].predecessors.iter().position(|&other| other == id)
            {
                let passed = cfg[successor].phis.iter().map(|&phi| self.graph.input(phi, edge));
                body.extend(passed.filter(|&input| cfg.block_of(input).is_none()));
            }
            body.into_iter().for_each(|node| self.tree(cfg, node));
        }
    }

    /// Writes the floating nodes that `root` needs, and then `root`.
    fn tree(&mut self, cfg: &Cfg, root: NodeId) {
        let mut stack = vec![root];
        while let Some(&node) = stack.last() {
            let mut unwritten = self.used(node).into_iter().filter(|&used| self.needs_line(used));
            match unwritten.find(|&used| cfg.block_of(used).is_none()) {
                Some(used) => stack.push(used),
                None => {
                    if self.needs_line(node) {
                        self.line(node);
                    }
                    stack.pop();
                }
            }
        }
    }

    fn needs_line(&self, node: NodeId) -> bool {
        !self.written[node] && !self.graph.operator(node).is_constant()
    }

    fn used(&self, node: NodeId) -> Vec<NodeId> {
        let shown = |&used: &NodeId| self.with_states || !self.graph.operator(used).has(Traits::STATE);
        self.graph.values_used_by(node).filter(shown).collect()
    }

    fn line(&mut self, node: NodeId) {
        self.written[node] = true;
        self.placed.last_mut().expect("a line is in a block").push(node);
        let operator = self.graph.operator(node);
        let mut line = self.operator(node);
        for (index, used) in self.used(node).into_iter().enumerate() {
            let _ = write!(line, "{} {}", if index == 0 { "" } else { "," }, self.name(used));
        }
        if operator.output() != Rep::None || operator.has(Traits::STATE) {
            line = format!("{} = {line}", self.name(node));
        }
        if self.with_states && operator.output() != Rep::None {
            let _ = write!(line, " : {}", self.graph.ty(node));
        }
        let _ = writeln!(self.text, "  {line}");
    }

    fn name(&mut self, node: NodeId) -> String {
        if self.graph.operator(node).is_constant() {
            return self.operator(node);
        }
        let number = *self.numbers[node].get_or_insert(self.next_number);
        self.next_number = self.next_number.max(number + 1);
        format!("v{number}")
    }

    /// The node's operator with its parameters.
    pub fn operator(&mut self, node: NodeId) -> String {
        let operator = self.graph.operator(node);
        if let Some(number) = self.graph.as_number(node) {
            return format!("{number}");
        }
        let parameters = match operator {
            Operator::Constant(bits) => return (self.describe)(bits),
            Operator::BitConstant(value) => return value.to_string(),
            Operator::ProbeLoadCache(_) | Operator::ProbeAccessor(_) | Operator::ProbeStoreCache(_) => {
                return operator.name().into();
            }
            Operator::ProbePresence(_, presence) => format!("{presence:?}"),
            Operator::WordConstant(_) => return "<word>".into(),
            Operator::LoadField(field) | Operator::StoreField(field) => format!("{:?} {:+}", field.role, field.offset),
            Operator::LoadElement(element) | Operator::StoreElement(element) if element.rep() == Rep::Tagged => {
                "Tagged".into()
            }
            Operator::CheckShapeOrNullish(id) => self.shape(id),
            Operator::CheckShape(shapes) => shapes.ids().iter().map(|&id| self.shape(id)).collect::<Vec<_>>().join(" "),
            Operator::CheckTag(test) => format!("{:#x} = {:#x}", test.mask, test.value),
            Operator::CallSlowPath(_) | Operator::Deferred(..) => format!("pc {}", self.graph.origin(node).pc),
            Operator::FrameState(id) => {
                let state = self.graph.frame_state(id);
                format!("unit {} pc {} {:?}", state.origin.unit.0, state.origin.pc, state.registers)
            }
            _ => return format!("{operator:?}"),
        };
        format!("{}({parameters})", operator.name())
    }

    fn shape(&mut self, id: u32) -> String {
        let next = self.shapes.len();
        format!("S{}", self.shapes.entry(id).or_insert(next))
    }
}
