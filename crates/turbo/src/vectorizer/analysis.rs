//! Reads a loop's scheduled body. Branches become selects, and checks become bounds or guards.

use minijs_machine::Type;
use rustc_hash::FxHashMap;

use super::bounds::add_bound;
use super::dependences::{self, Touch};
use super::values::{Value, ValueId, Values};
use super::{Access, Bound, Linear, MIN_ITERATIONS, Obstacle, Plan, Stream, Term, reductions};
use crate::graph::{BlockId, Cfg, Element, Graph, NodeId, Operator, Range, Relation, Rep, Role, Traits};

const MAX_NODES: usize = 200;
const MAX_VALUES: usize = 600;
const MAX_STREAMS: usize = 16;

/// What a node within the loop stands for.
#[derive(Clone)]
pub(super) enum Known {
    Linear(Linear),
    Value(ValueId),
}

pub(super) struct Analysis<'a> {
    pub graph: &'a Graph,
    cfg: &'a Cfg,
    header: BlockId,
    width: Type,
    pub block: BlockId,
    pub counters: Vec<(NodeId, i64)>,
    known: FxHashMap<NodeId, Known>,
    /// The condition on which one block is reached from another that dominates it.
    paths: FxHashMap<(BlockId, BlockId), ValueId>,
    pub inputs: Vec<NodeId>,
    pub values: Values,
    pub bounds: Vec<Bound>,
    pub guards: Vec<ValueId>,
    /// The sums with a carried value in them that must not overflow.
    pub checked_sums: Vec<ValueId>,
    /// Some condition looks at an integer that an index may depend on, so a bounds check may have been dropped for it.
    pub has_index_conditions: bool,
    streams: Vec<Stream>,
    /// In the order of the program, each with its array.
    touches: Vec<(Touch, NodeId)>,
    /// The last value that each place is given.
    stores: Vec<(Access, ValueId)>,
}

/// The step of a phi that only ever has a constant added.
fn step_of(graph: &Graph, phi: NodeId) -> Option<i64> {
    let (mut node, mut step) = (graph.input(phi, 1), 0);
    while node != phi {
        let [left, right] = graph.padded_inputs(node);
        step += match graph.operator(node) {
            Operator::Int32Add | Operator::CheckedInt32Add => i64::from(graph.as_int32(right)?),
            Operator::Int32Sub | Operator::CheckedInt32Sub => -i64::from(graph.as_int32(right)?),
            _ => return None,
        };
        node = left;
    }
    (step.abs() <= 1 << 12).then_some(step)
}

impl<'a> Analysis<'a> {
    pub fn of_counted_loop(graph: &'a Graph, cfg: &'a Cfg, header: BlockId, width: Type) -> Option<Self> {
        let block = &cfg[header];
        let is_innermost = cfg.loop_body(header).all(|id| cfg[id].loop_header == Some(header));
        let has_test = matches!(graph.operator(block.end), Operator::Branch(_))
            && block.successors.iter().any(|&id| !cfg.loop_contains(header, id));
        let is_int32 = |phi: &&NodeId| graph.rep(**phi) == Rep::Int32;
        let counters: Vec<_> =
            block.phis.iter().filter(is_int32).filter_map(|&phi| Some((phi, step_of(graph, phi)?))).collect();
        (is_innermost && has_test && !block.cold && !counters.is_empty()).then(|| Self {
            graph,
            cfg,
            header,
            width,
            block: header,
            counters,
            known: FxHashMap::default(),
            paths: FxHashMap::default(),
            inputs: block.phis.clone(),
            values: Values::default(),
            bounds: Vec::new(),
            guards: Vec::new(),
            checked_sums: Vec::new(),
            has_index_conditions: false,
            streams: Vec::new(),
            touches: Vec::new(),
            stores: Vec::new(),
        })
    }

    /// The reasons that take no work to find.
    fn look_over(&self) -> Result<(), Obstacle> {
        let operators =
            || self.cfg.loop_body(self.header).flat_map(|id| self.cfg[id].body()).map(|node| self.graph.operator(node));
        let is_on_bytes = |operator| match operator {
            Operator::LoadElement(element) | Operator::StoreElement(element) => element.rep() != Rep::Tagged,
            _ => false,
        };
        let carried = || self.cfg[self.header].phis.iter().map(|&phi| self.graph.rep(phi));
        match () {
            () if !operators().any(is_on_bytes) => Err(Obstacle::NoTypedArray),
            () if operators().any(|operator| operator.has(Traits::CALLS)) => Err(Obstacle::Call),
            () if operators().count() > MAX_NODES => Err(Obstacle::Large),
            () if carried().any(|rep| rep == Rep::Float64) => Err(Obstacle::FloatRecurrence),
            () if carried().any(|rep| rep != Rep::Int32) => Err(Obstacle::Recurrence),
            () => Ok(()),
        }
    }

    pub fn finish(mut self) -> Result<Plan, Obstacle> {
        self.look_over()?;
        let (graph, cfg) = (self.graph, self.cfg);
        let phis = &cfg[self.header].phis;
        for &phi in phis {
            let is_counter = self.counters.iter().any(|&(counter, _)| counter == phi);
            let known = if is_counter {
                Known::Linear(Linear::of(Term::Node(phi)))
            } else {
                Known::Value(self.values.add(Value::Carried(phi)))
            };
            self.known.insert(phi, known);
        }
        for id in cfg.loop_body(self.header) {
            self.read_block(id)?;
        }
        let test = self.test()?;
        self.bound_accesses();
        let carried = phis.iter().filter(|phi| matches!(self.known[phi], Known::Value(_))).copied().collect::<Vec<_>>();
        let updates = carried
            .into_iter()
            .map(|phi| Ok((phi, self.value(graph.input(phi, 1))?)))
            .collect::<Result<Vec<_>, _>>()?;
        let reductions = reductions::recognize(&mut self, &updates)?;
        let mut computed = self.guards.iter().chain(self.stores.iter().map(|(_, value)| value));
        if computed.any(|&value| self.values[value].is_recurrent) {
            return Err(Obstacle::Recurrence);
        }
        let narrowest = self.streams.iter().map(Stream::byte_stride).filter(|&stride| stride > 0).min();
        let lanes = self.width.size() as i64 / narrowest.ok_or(Obstacle::NoTypedArray)?.min(4);
        let touches: Vec<Touch> = self.touches.iter().map(|&(touch, _)| touch).collect();
        let overlaps = dependences::overlaps(graph, &self.streams, &touches, lanes)?;
        let Self { width, inputs, counters, bounds, streams, values, guards, stores, .. } = self;
        Ok(Plan { lanes, width, inputs, counters, test, bounds, streams, overlaps, values, guards, stores, reductions })
    }

    /// The bound that the header's branch sets.
    fn test(&mut self) -> Result<Bound, Obstacle> {
        let (graph, header) = (self.graph, &self.cfg[self.header]);
        let mut condition = graph.input(header.end, 0);
        let mut stays_if = self.cfg.loop_contains(self.header, header.successors[0]);
        while graph.operator(condition) == Operator::Not {
            (condition, stays_if) = (graph.input(condition, 0), !stays_if);
        }
        let not_counted = Obstacle::Operation("a test that is not of a counter");
        let [left, right] = graph.padded_inputs(condition);
        let (relation, right) = match graph.operator(condition) {
            Operator::Int32Compare(relation) => (relation, self.linear(right).ok_or(not_counted)?),
            Operator::ToBoolean => {
                stays_if = !stays_if;
                (Relation::Equal, Linear::constant(0))
            }
            _ => return Err(not_counted),
        };
        let gap = right.plus(-1, &self.linear(left).ok_or(not_counted)?);
        let opposite = Linear::default().plus(-1, &gap);
        let room = match (relation, stays_if) {
            (Relation::Less, true) => gap.offset_by(-1),
            (Relation::LessEqual, true) => gap,
            (Relation::Less, false) => opposite,
            (Relation::Equal, false) if gap.step(&self.counters) < 0 => gap.offset_by(-1),
            (Relation::LessEqual | Relation::Equal, false) => opposite.offset_by(-1),
            (Relation::Equal, true) => return Err(not_counted),
        };
        let test = self.bound(room);
        let mut at_entry = Linear::constant(test.room.constant);
        for &(term, factor) in &test.room.terms {
            let first = if header.phis.contains(&term.node()) { graph.input(term.node(), 0) } else { term.node() };
            at_entry = at_entry.plus(
                factor,
                &graph.as_int32(first).map_or(Linear::of(Term::Node(first)), |value| Linear::constant(value.into())),
            );
        }
        match test.fall {
            0 => Err(not_counted),
            fall if at_entry.first_range(graph).1 < (MIN_ITERATIONS - 1) * fall => Err(Obstacle::Short),
            _ => Ok(test),
        }
    }

    /// Has the kernel keep `room` from becoming negative.
    pub fn bound(&mut self, room: Linear) -> Bound {
        let bound = Bound { fall: (-room.step(&self.counters)).max(0), room };
        add_bound(self.graph, &mut self.bounds, bound.clone());
        bound
    }

    pub fn keep_within_int32(&mut self, value: &Linear) {
        self.bound(value.offset_by(-Range::INT32.min));
        self.bound(Linear::constant(Range::INT32.max).plus(-1, value));
    }

    pub fn keep_in_bounds(&mut self, index: &Linear, length: &Linear) {
        self.bound(index.clone());
        self.bound(length.plus(-1, index).offset_by(-1));
    }

    /// The kernel touches whole words, and elements that a branch would have skipped. The loop's own checks keep the
    /// latter in bounds, unless one was dropped because of a branch.
    fn bound_accesses(&mut self) {
        for (Touch { access, .. }, array) in self.touches.clone() {
            let stream = &self.streams[access.stream];
            if self.has_index_conditions || stream.stride > 1 {
                let first = stream.index.offset_by(stream.word_of(access.offset).0);
                let length = Linear::of(Term::Length(array)).offset_by(1 - stream.stride.max(1));
                self.pass(array);
                self.keep_in_bounds(&first, &length);
            }
        }
    }

    fn read_block(&mut self, id: BlockId) -> Result<(), Obstacle> {
        let block = &self.cfg[id];
        let is_header = id == self.header;
        self.block = id;
        for &phi in block.phis.iter().filter(|_| !is_header) {
            let mut merged = self.value(self.graph.input(phi, 0))?;
            for (position, &predecessor) in block.predecessors.iter().enumerate().skip(1) {
                let (is_taken, value) =
                    (self.path(block.dominator, predecessor)?, self.value(self.graph.input(phi, position))?);
                merged = self.values.select(is_taken, value, merged);
            }
            self.known.insert(phi, Known::Value(merged));
        }
        let test = self.graph.input(self.cfg[self.header].end, 0);
        for &node in &block.nodes {
            let had_index_conditions = self.has_index_conditions;
            let known = self.read_node(node)?;
            self.known.extend(known.map(|known| (node, known)));
            if node == test {
                self.has_index_conditions = had_index_conditions;
            }
        }
        match self.graph.operator(block.end) {
            _ if block.end == NodeId::NONE || id == self.header => {}
            Operator::Branch(_) => {
                for (&successor, is_taken) in block.successors.iter().zip([true, false]) {
                    if !self.cfg.loop_contains(self.header, successor) {
                        self.stop_if(self.graph.input(block.end, 0), is_taken)?;
                    }
                }
            }
            other => return Err(Obstacle::Operation(other.name())),
        }
        if self.values.len() > MAX_VALUES || self.streams.len() > MAX_STREAMS { Err(Obstacle::Large) } else { Ok(()) }
    }

    /// The condition on which `block` is reached from `start`, in an iteration that stays in the loop.
    fn path(&mut self, start: BlockId, block: BlockId) -> Result<ValueId, Obstacle> {
        let cfg = self.cfg;
        if block == start || cfg.dominates(block, cfg[self.header].predecessors[1]) {
            return Ok(self.values.truth(true));
        }
        if let Some(&known) = self.paths.get(&(start, block)) {
            return Ok(known);
        }
        let dominator = cfg[block].dominator;
        let last_step = match *cfg[block].predecessors {
            [only] if cfg[only].successors.len() == 2 => {
                let condition = self.value(self.graph.input(cfg[only].end, 0))?;
                if cfg[only].successors[0] == block { condition } else { self.values.not(condition) }
            }
            ref predecessors => predecessors.iter().try_fold(self.values.truth(false), |any, &predecessor| {
                let path = self.path(dominator, predecessor)?;
                Ok(self.values.either(any, path))
            })?,
        };
        let before = self.path(start, dominator)?;
        let path = self.values.both(before, last_step);
        self.paths.insert((start, block), path);
        Ok(path)
    }

    /// The kernel leaves an iteration to the scalar loop if that gets here and finds the condition true.
    pub fn guard(&mut self, fails: ValueId) -> Result<(), Obstacle> {
        let is_reached = self.path(self.header, self.block)?;
        let fails = self.values.both(is_reached, fails);
        if self.values[fails].value != Value::Truth(false) {
            self.guards.push(fails);
        }
        Ok(())
    }

    pub fn stop_if(&mut self, condition: NodeId, outcome: bool) -> Result<(), Obstacle> {
        let holds = self.value(condition)?;
        let fails = if outcome { holds } else { self.values.not(holds) };
        self.guard(fails)
    }

    fn is_inside(&self, node: NodeId) -> bool {
        self.cfg.block_of(node).is_some_and(|block| self.cfg.loop_contains(self.header, block))
    }

    /// Makes a node from outside the loop an input of the kernel.
    fn pass(&mut self, node: NodeId) {
        if !self.graph.operator(node).is_constant() && !self.inputs.contains(&node) {
            self.inputs.push(node);
        }
    }

    pub fn linear(&mut self, node: NodeId) -> Option<Linear> {
        match (self.known.get(&node), self.graph.operator(node)) {
            (Some(Known::Linear(linear)), _) => Some(linear.clone()),
            (_, Operator::Int32Constant(value)) => Some(Linear::constant(value.into())),
            _ if self.is_inside(node) || self.graph.rep(node) != Rep::Int32 => None,
            _ => {
                self.pass(node);
                Some(Linear::of(Term::Node(node)))
            }
        }
    }

    pub fn value(&mut self, node: NodeId) -> Result<ValueId, Obstacle> {
        if let Some(linear) = self.linear(node) {
            return Ok(self.spread(linear));
        }
        match (self.known.get(&node), self.graph.operator(node), self.graph.rep(node)) {
            (Some(&Known::Value(value)), ..) => Ok(value),
            (_, Operator::Float64Constant(bits), _) => Ok(self.values.add(Value::Float(bits))),
            (_, Operator::BitConstant(holds), _) => Ok(self.values.truth(holds)),
            (.., Rep::Float64) => {
                self.pass(node);
                Ok(self.values.add(Value::Outside(node)))
            }
            (.., Rep::Bit) => {
                self.pass(node);
                self.has_index_conditions = true;
                let (bit, one) = (self.spread(Linear::of(Term::Node(node))), self.values.int(1));
                Ok(self.values.equal(bit, one))
            }
            _ => Err(Obstacle::Operation("a value that is not known to be a number")),
        }
    }

    fn spread(&mut self, linear: Linear) -> ValueId {
        if let Some(constant) = linear.as_constant() {
            return self.values.int(constant as i32);
        }
        let step = linear.step(&self.counters);
        let (min, max) = linear.first_range(self.graph);
        let is_steady = step == 0 && Range::INT32.contains(min) && Range::INT32.contains(max);
        self.values.add_within(Value::Linear(linear, step), if is_steady { Range::new(min, max) } else { Range::INT32 })
    }

    fn access(&mut self, node: NodeId, element: Element) -> Result<(Access, NodeId), Obstacle> {
        let [base, index, array] = self.graph.padded_inputs(node);
        let is_typed_array = match self.graph.operator(base) {
            Operator::LoadField(field) => field.role == Role::Elements,
            other => other.is_constant(),
        };
        if element.rep() == Rep::Tagged || !is_typed_array || self.is_inside(base) || self.is_inside(array) {
            return Err(Obstacle::Operation("an access to something other than a fixed typed array"));
        }
        if element == Element::Int64 {
            return Err(Obstacle::Operation("an access to an array of BigInts"));
        }
        let index = self.linear(index).ok_or(Obstacle::IrregularIndex)?;
        let (offset, stride) = (index.constant, index.step(&self.counters));
        let stream = Stream { base, index: index.offset_by(-offset), element, stride, phase: offset };
        if !matches!((stride, stream.byte_stride()), (0 | 1, _) | (2 | 4, 2 | 4)) || offset.abs() > 1 << 24 {
            return Err(Obstacle::Stride);
        }
        self.pass(base);
        let is_same = |other: &Stream| (other.base, &other.index, other.element) == (base, &stream.index, element);
        let position = self.streams.iter().position(is_same).unwrap_or(self.streams.len());
        match self.streams.get_mut(position) {
            Some(known) => known.phase = known.phase.min(offset),
            None => self.streams.push(stream),
        }
        Ok((Access { stream: position, offset }, array))
    }

    pub fn load(&mut self, node: NodeId, element: Element) -> Result<ValueId, Obstacle> {
        let (access, array) = self.access(node, element)?;
        self.touches.push((Touch { access, is_store: false }, array));
        Ok(match self.stores.iter().find(|(place, _)| *place == access) {
            Some(&(_, stored)) => self.values.as_stored(element, stored),
            None => self.values.add(Value::Load(access, element)),
        })
    }

    pub fn store(&mut self, node: NodeId, element: Element) -> Result<(), Obstacle> {
        let (access, array) = self.access(node, element)?;
        if self.streams[access.stream].stride == 0 {
            return Err(Obstacle::Dependence);
        }
        let mut value = self.value(self.graph.input(node, 3))?;
        let is_reached = self.path(self.header, self.block)?;
        if self.values[is_reached].value != Value::Truth(true) {
            let old = self.load(node, element)?;
            value = self.values.select(is_reached, value, old);
        }
        self.stores.retain(|(place, _)| *place != access);
        self.stores.push((access, value));
        self.touches.push((Touch { access, is_store: true }, array));
        Ok(())
    }
}
