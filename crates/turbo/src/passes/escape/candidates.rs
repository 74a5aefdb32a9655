//! Finds the allocations whose every use can do without them.

use rustc_hash::FxHashMap;

use crate::fields::WORD;
use crate::graph::{Element, Graph, NodeId, Operator, Traits, Uses};
use crate::passes::initial_words::split_base;

/// The index of an allocation.
pub type Object = usize;

/// A pointer to `content` is stored in this word of `container`.
struct Containment {
    content: Object,
    container: Object,
    word: i32,
}

pub struct Candidates {
    allocations: Vec<NodeId>,
    indices: FxHashMap<NodeId, Object>,
    escapes: Vec<bool>,
    containments: Vec<Containment>,
    /// The `Interior` nodes of each allocation.
    interiors: Vec<Vec<NodeId>>,
}

/// The offset from its base, if it is constant, of the memory that a load or store touches.
pub fn access_offset(graph: &Graph, node: NodeId) -> Option<i32> {
    match graph.operator(node) {
        Operator::LoadField(field) | Operator::StoreField(field) => Some(field.offset),
        Operator::LoadElement(Element::Tagged(_)) | Operator::StoreElement(Element::Tagged(_)) => {
            graph.as_int32(graph.input(node, 1)).filter(|index| (0..1024).contains(index)).map(|index| index * WORD)
        }
        _ => None,
    }
}

impl Candidates {
    pub fn new(graph: &Graph, uses: &Uses, allocations: Vec<NodeId>) -> Self {
        let is_interior = |&user: &NodeId| matches!(graph.operator(user), Operator::Interior(_));
        let mut candidates = Self {
            indices: allocations.iter().copied().zip(0..).collect(),
            escapes: vec![false; allocations.len()],
            containments: Vec::new(),
            interiors: allocations
                .iter()
                .map(|&node| uses.of(node).iter().copied().filter(is_interior).collect())
                .collect(),
            allocations,
        };
        let mut loaded = Vec::new();
        let mut escaping = Vec::new();
        for object in 0..candidates.total() {
            for pointer in candidates.pointers(object).collect::<Vec<_>>() {
                if !uses.of(pointer).iter().all(|&user| candidates.note_use(graph, object, pointer, user, &mut loaded))
                {
                    escaping.push(object);
                }
            }
        }
        // A pointer that is loaded back has uses that were not looked at.
        let reloaded = candidates.containments.iter().filter(|held| loaded.contains(&(held.container, held.word)));
        escaping.extend(reloaded.map(|held| held.content));
        escaping.into_iter().for_each(|object| candidates.let_escape(object));
        candidates
    }

    /// Tells whether the use needs no real object.
    fn note_use(
        &mut self,
        graph: &Graph,
        object: Object,
        pointer: NodeId,
        user: NodeId,
        loaded: &mut Vec<(Object, i32)>,
    ) -> bool {
        let operator = graph.operator(user);
        let word = || {
            let (cell, start) = split_base(graph, graph.input(user, 0));
            Some((*self.indices.get(&cell)?, (start + access_offset(graph, user)?).div_euclid(WORD)))
        };
        let places: Option<Vec<(Object, i32)>> = match operator {
            Operator::Interior(_) => return pointer == self.allocations[object],
            Operator::CheckShape(_) | Operator::CheckTag(_) | Operator::WriteBarrier => return true,
            Operator::Deferred(..) => return false,
            _ if operator.has(Traits::STATE) => return true,
            Operator::LoadField(_) | Operator::LoadElement(_) => {
                return word().inspect(|&word| loaded.push(word)).is_some();
            }
            Operator::StoreField(_) | Operator::StoreElement(_) if graph.inputs(user).next_back() != Some(pointer) => {
                return word().is_some();
            }
            Operator::StoreField(_) | Operator::StoreElement(_) => word().map(|word| vec![word]),
            Operator::Allocate(_) => {
                let words = graph.inputs(user).zip(0..).filter(|&(input, _)| input == pointer);
                Some(words.map(|(_, word)| (self.indices[&user], word)).collect())
            }
            _ => None,
        };
        let held = places.iter().flatten().map(|&(container, word)| Containment { content: object, container, word });
        self.containments.extend(held);
        places.is_some()
    }

    /// Keeps an allocation, and with it all that are stored in it.
    pub fn let_escape(&mut self, object: Object) {
        let mut pending = vec![object];
        while let Some(object) = pending.pop() {
            if !std::mem::replace(&mut self.escapes[object], true) {
                pending
                    .extend(self.containments.iter().filter(|held| held.container == object).map(|held| held.content));
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.escapes.iter().all(|&escapes| escapes)
    }

    /// The number of allocations, escaping ones included.
    pub fn total(&self) -> usize {
        self.allocations.len()
    }

    pub fn objects(&self) -> impl Iterator<Item = Object> + '_ {
        (0..self.total()).filter(|&object| !self.escapes[object])
    }

    pub fn allocation(&self, object: Object) -> NodeId {
        self.allocations[object]
    }

    /// The nodes that point to or into the object.
    pub fn pointers(&self, object: Object) -> impl Iterator<Item = NodeId> + '_ {
        self.interiors[object].iter().copied().chain([self.allocations[object]])
    }

    /// The candidate that a node points into, and how far.
    pub fn target(&self, graph: &Graph, pointer: NodeId) -> Option<(Object, i32)> {
        let (cell, offset) = split_base(graph, pointer);
        self.indices.get(&cell).filter(|&&object| !self.escapes[object]).map(|&object| (object, offset))
    }
}
