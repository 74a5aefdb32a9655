//! Follows the words of the candidates through the blocks, and then rewrites the graph to do without them.

use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::candidates::{Candidates, Object, access_offset};
use crate::fields;
use crate::fields::WORD;
use crate::graph::{BlockId, Cfg, Field, Graph, NodeId, Operator, Rep, Traits, Width};
use crate::passes::initial_words::{read_word, split_base, write_word};

type Words = Rc<Vec<NodeId>>;
/// The words of the objects that have been allocated on every path to a point.
type State = BTreeMap<Object, Words>;

pub struct Simulation<'a> {
    cfg: &'a Cfg,
    candidates: &'a Candidates,
    first_number: u32,
    state: State,
    /// The objects that turned out to be needed.
    failed: Vec<Object>,
    /// The nodes to take out, with their values.
    removals: Vec<(NodeId, NodeId)>,
    snapshots: Vec<(NodeId, Vec<(Object, Words)>)>,
    /// The loop phis that wait for their back edge: header, object, word and phi.
    open_phis: Vec<(BlockId, Object, usize, NodeId)>,
    /// The candidates that each state node names.
    named: FxHashMap<NodeId, Rc<[Object]>>,
}

impl<'a> Simulation<'a> {
    /// Changes nothing that is reachable. Fails with the objects that have to stay.
    pub fn run(
        graph: &mut Graph,
        cfg: &'a Cfg,
        candidates: &'a Candidates,
        first_number: u32,
    ) -> Result<Self, Vec<Object>> {
        let mut this = Self {
            cfg,
            candidates,
            first_number,
            state: State::new(),
            failed: Vec::new(),
            removals: Vec::new(),
            snapshots: Vec::new(),
            open_phis: Vec::new(),
            named: FxHashMap::default(),
        };
        let mut at_end: Vec<State> = Vec::with_capacity(cfg.blocks.len());
        for id in cfg.ids() {
            this.enter(graph, id, &at_end);
            cfg[id].body().for_each(|node| this.visit(graph, node));
            at_end.push(std::mem::take(&mut this.state));
        }
        for (header, object, word, phi) in std::mem::take(&mut this.open_phis) {
            match at_end[cfg[header].predecessors[1].index()].get(&object).and_then(|words| words.get(word)) {
                Some(&value) => {
                    graph.set_input(phi, 1, value);
                    this.keep_targets(graph, &[graph.input(phi, 0), value]);
                }
                None => this.failed.push(object),
            }
        }
        if this.failed.is_empty() { Ok(this) } else { Err(this.failed) }
    }

    /// A pointer that flows into a phi needs its object.
    fn keep_targets(&mut self, graph: &Graph, values: &[NodeId]) {
        self.failed
            .extend(values.iter().filter_map(|&value| self.candidates.target(graph, value)).map(|(object, _)| object));
    }

    fn enter(&mut self, graph: &mut Graph, id: BlockId, at_end: &[State]) {
        let block = &self.cfg[id];
        let Some(first) = block.predecessors.first() else { return };
        self.state = at_end[first.index()].clone();
        if self.cfg.is_loop_header(id) {
            return self.open_loop(graph, id);
        }
        if block.predecessors.len() == 1 {
            return;
        }
        for object in std::mem::take(&mut self.state).into_keys() {
            let arriving: Option<Vec<&Words>> =
                block.predecessors.iter().map(|from| at_end[from.index()].get(&object)).collect();
            let Some(arriving) = arriving else { continue };
            match self.merge(graph, block.head, &arriving) {
                Some(words) => drop(self.state.insert(object, words)),
                // It fails only if it is used from here on.
                None => continue,
            }
        }
    }

    fn merge(&self, graph: &mut Graph, merge: NodeId, arriving: &[&Words]) -> Option<Words> {
        if arriving.iter().all(|&words| words == arriving[0]) {
            return Some(arriving[0].clone());
        }
        let merge_word = |index: usize| {
            let values: Vec<NodeId> = arriving.iter().map(|words| words.get(index).copied()).collect::<Option<_>>()?;
            if values.iter().all(|&value| value == values[0]) {
                return Some(values[0]);
            }
            let is_plain =
                |&value: &NodeId| graph.rep(value) != Rep::Word && self.candidates.target(graph, value).is_none();
            values.iter().all(is_plain).then(|| graph.pinned(Operator::Phi(Rep::Tagged), &values, merge))
        };
        (0..arriving.iter().map(|words| words.len()).max()?).map(merge_word).collect::<Option<_>>().map(Rc::new)
    }

    /// Makes a phi for each word that the loop stores to.
    fn open_loop(&mut self, graph: &mut Graph, header: BlockId) {
        let mut seen = FxHashSet::default();
        let cfg = self.cfg;
        for &node in cfg.loop_body(header).flat_map(|id| &cfg[id].nodes) {
            if !matches!(graph.operator(node), Operator::StoreField(_) | Operator::StoreElement(_)) {
                continue;
            }
            let Some((object, offset)) = self.accessed(graph, node) else { continue };
            let word = (offset / WORD) as usize;
            let Some(words) = self.state.get_mut(&object).filter(|_| seen.insert((object, word))) else { continue };
            match words.get(word) {
                Some(&value) if graph.rep(value) != Rep::Word => {
                    let phi = graph.pinned(Operator::Phi(Rep::Tagged), &[value, value], cfg[header].head);
                    Rc::make_mut(words)[word] = phi;
                    self.open_phis.push((header, object, word, phi));
                }
                _ => self.failed.push(object),
            }
        }
    }

    fn accessed(&self, graph: &Graph, node: NodeId) -> Option<(Object, i32)> {
        let (object, start) = self.candidates.target(graph, graph.input(node, 0))?;
        Some((object, start + access_offset(graph, node).unwrap_or(0)))
    }

    fn visit(&mut self, graph: &mut Graph, node: NodeId) {
        let operator = graph.operator(node);
        if graph.state(node).is_some() {
            return self.take_snapshot(graph, node);
        }
        if let Some((object, _)) = self.candidates.target(graph, node) {
            self.state.insert(object, Rc::new(graph.inputs(node).collect()));
            return;
        }
        if operator == Operator::WriteBarrier && self.candidates.target(graph, graph.input(node, 1)).is_some() {
            return self.removals.push((node, NodeId::NONE));
        }
        if matches!(operator, Operator::Allocate(_)) || graph.input_count(node) == 0 {
            return;
        }
        let Some((object, offset)) = self.accessed(graph, node) else { return };
        match self.simulate(graph, node, object, offset) {
            Some(value) => self.removals.push((node, value)),
            None => self.failed.push(object),
        }
    }

    /// Does to the object's words what the node would do, and gives its value.
    fn simulate(&mut self, graph: &mut Graph, node: NodeId, object: Object, offset: i32) -> Option<NodeId> {
        let operator = graph.operator(node);
        let mut header_part = |field: Field| {
            let part = self.load(graph, object, field.offset, field.width)?;
            graph.as_int32(part)
        };
        match operator {
            Operator::CheckShape(shapes) => {
                shapes.ids().contains(&(header_part(fields::SHAPE)? as u32)).then_some(NodeId::NONE)
            }
            Operator::CheckTag(test) => test.passes(header_part(fields::TAG)? as u8).then_some(NodeId::NONE),
            Operator::LoadField(field) => self.load(graph, object, offset, field.width),
            Operator::LoadElement(_) => self.load(graph, object, offset, Width::Tagged),
            Operator::StoreField(field) => self.store(graph, node, object, offset, field.width),
            Operator::StoreElement(_) => self.store(graph, node, object, offset, Width::Tagged),
            operator => (operator == Operator::WriteBarrier).then_some(NodeId::NONE),
        }
    }

    fn load(&self, graph: &mut Graph, object: Object, offset: i32, width: Width) -> Option<NodeId> {
        let word = *self.state.get(&object)?.get(usize::try_from(offset / WORD).ok()?)?;
        read_word(graph, word, offset, width)
    }

    fn store(&mut self, graph: &mut Graph, node: NodeId, object: Object, offset: i32, width: Width) -> Option<NodeId> {
        let value = graph.inputs(node).next_back()?;
        let index = usize::try_from(offset / WORD)
            .ok()
            .filter(|_| offset < size_of_object(graph, self.candidates, object) as i32)?;
        let words = Rc::make_mut(self.state.get_mut(&object)?);
        if index >= words.len() {
            words.resize(index + 1, graph.undefined());
        }
        words[index] = write_word(graph, words[index], offset, width, value)?;
        Some(NodeId::NONE)
    }

    fn named_by(&mut self, graph: &Graph, state: NodeId) -> Rc<[Object]> {
        if let Some(objects) = self.named.get(&state) {
            return objects.clone();
        }
        let mut objects = Vec::new();
        for used in graph.values_used_by(state) {
            match self.candidates.target(graph, used) {
                Some((object, _)) => objects.push(object),
                None if graph.operator(used).has(Traits::STATE) => objects.extend(self.named_by(graph, used).iter()),
                None => {}
            }
        }
        objects.sort_unstable();
        objects.dedup();
        self.named.entry(state).or_insert(objects.into()).clone()
    }

    fn take_snapshot(&mut self, graph: &Graph, node: NodeId) {
        let mut pending = self.named_by(graph, graph.state(node)).to_vec();
        let mut snapshot: Vec<(Object, Words)> = Vec::new();
        while let Some(object) = pending.pop() {
            match self.state.get(&object) {
                _ if snapshot.iter().any(|&(taken, _)| taken == object) => {}
                Some(words) => {
                    pending.extend(
                        words.iter().filter_map(|&word| self.candidates.target(graph, word)).map(|(object, _)| object),
                    );
                    snapshot.push((object, words.clone()));
                }
                None => self.failed.push(object),
            }
        }
        if !snapshot.is_empty() {
            self.snapshots.push((node, snapshot));
        }
    }

    pub fn commit(self, graph: &mut Graph) {
        let number = |object: Object| self.first_number + object as u32;
        let mut described: FxHashMap<(Object, *const Vec<NodeId>), NodeId> = FxHashMap::default();
        for (node, objects) in &self.snapshots {
            let mut describe = |(object, words): &(Object, Words)| {
                let operator =
                    Operator::VirtualFields(number(*object), size_of_object(graph, self.candidates, *object));
                *described.entry((*object, Rc::as_ptr(words))).or_insert_with(|| graph.pure(operator, words))
            };
            let inputs: Vec<NodeId> = objects.iter().map(&mut describe).collect();
            let snapshot = graph.pure(Operator::Snapshot, &inputs);
            graph.set_state(snapshot, graph.state(*node));
            graph.set_state(*node, snapshot);
        }
        for &(node, value) in &self.removals {
            graph.bypass(node, value);
        }
        for object in self.candidates.objects() {
            for pointer in self.candidates.pointers(object) {
                let name = graph.leaf(Operator::VirtualObject(number(object), split_base(graph, pointer).1));
                graph.bypass(pointer, name);
            }
        }
    }
}

fn size_of_object(graph: &Graph, candidates: &Candidates, object: Object) -> u32 {
    match graph.operator(candidates.allocation(object)) {
        Operator::Allocate(size) => size,
        _ => 0,
    }
}
