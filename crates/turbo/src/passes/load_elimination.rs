//! Removes loads, checks and branches whose outcome is known from a dominating one, or from a store.
//!
//! Each alias class has a version at each point, which changes wherever the class may be written. What was learned
//! about memory holds wherever it dominates and the version is the same.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::claims::rely_on_claim;
use super::effects::{clobbers, loop_clobbers};
use super::initial_words::initial_value;
use crate::compilation::Compilation;
use crate::fields;
use crate::graph::{
    AliasClass, AliasSet, BlockId, Cfg, Class, Element, Field, HelperKind, MinusZero, NodeId, Operator, Relation, Role,
    ShapeSet, TagTest, Traits, Types, Width,
};
use crate::reducers::is_in;

type Version = u32;
type Versions = [Version; AliasClass::COUNT];

/// How many earlier facts about one thing are looked at, which keeps the pass linear.
const LOOK_BACK: usize = 12;

/// What a fact is about.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Subject {
    Field(NodeId, i32, Width),
    Element(NodeId, NodeId, Element),
    Computation(Operator, [NodeId; 3]),
    Shape(NodeId),
    Tag(NodeId),
    Class(NodeId),
}

#[derive(Clone, Copy)]
enum Fact {
    Value(NodeId),
    Shapes(ShapeSet),
    Tag(TagTest),
    Types(Types),
}

#[derive(Clone, Copy)]
struct Entry {
    block: BlockId,
    version: Version,
    fact: Fact,
}

struct LoadElimination<'a> {
    graph: &'a mut Compilation,
    cfg: &'a Cfg,
    block: BlockId,
    versions: Versions,
    clock: Version,
    facts: FxHashMap<Subject, SmallVec<[Entry; 1]>>,
    /// When each allocation and each load of a shape was made.
    times: FxHashMap<NodeId, Version>,
    /// For each block, the last object whose shape it has found out, and what it found.
    last_shapes: Vec<Option<(NodeId, Entry)>>,
}

pub fn eliminate_loads(graph: &mut Compilation) {
    let cfg = Cfg::new(graph);
    let written_in_loop = loop_clobbers(graph, &cfg);
    let mut pass = LoadElimination {
        graph,
        cfg: &cfg,
        block: BlockId::ENTRY,
        versions: [0; AliasClass::COUNT],
        clock: 0,
        facts: FxHashMap::default(),
        times: FxHashMap::default(),
        last_shapes: vec![None; cfg.blocks.len()],
    };
    let mut at_end: Vec<Versions> = Vec::with_capacity(cfg.blocks.len());
    for id in cfg.ids() {
        pass.enter(id, &at_end, written_in_loop[id.index()]);
        cfg[id].body().for_each(|node| pass.visit(node));
        at_end.push(pass.versions);
    }
}

impl LoadElimination<'_> {
    fn enter(&mut self, id: BlockId, at_end: &[Versions], written_in_loop: AliasSet) {
        self.block = id;
        let mut arriving = self.cfg[id].predecessors.iter().filter_map(|predecessor| at_end.get(predecessor.index()));
        let Some(&first) = arriving.next() else { return };
        self.versions = first;
        let differing = |other: &Versions| {
            (0..AliasClass::COUNT).map(|class| u64::from(other[class] != first[class]) << class).sum::<u64>()
        };
        self.clobber(arriving.map(differing).fold(written_in_loop, |all, classes| all | classes));
        let head = self.cfg[id].head;
        if let arm @ (Operator::IfTrue | Operator::IfFalse) = self.graph.operator(head) {
            self.learn_condition(self.graph.input(self.graph.control(head), 0), arm == Operator::IfTrue);
        }
    }

    fn clobber(&mut self, mut classes: AliasSet) {
        self.clock += 1;
        while classes != 0 {
            self.versions[classes.trailing_zeros() as usize] = self.clock;
            classes &= classes - 1;
        }
    }

    fn learn(&mut self, subject: Subject, class: AliasClass, fact: Fact) {
        let entry = Entry { block: self.block, version: self.versions[class.index()], fact };
        self.facts.entry(subject).or_default().push(entry);
    }

    fn dominating(&self, subject: Subject) -> impl Iterator<Item = Entry> + '_ {
        let entries = self.facts.get(&subject).into_iter().flatten().rev().take(LOOK_BACK);
        entries.filter(|entry| self.cfg.dominates(entry.block, self.block)).copied()
    }

    fn current(&self, subject: Subject, class: AliasClass) -> impl Iterator<Item = Fact> + '_ {
        self.dominating(subject)
            .filter(move |entry| entry.version == self.versions[class.index()])
            .map(|entry| entry.fact)
    }

    fn value(&self, subject: Subject, class: AliasClass) -> Option<NodeId> {
        self.current(subject, class).find_map(|fact| match fact {
            Fact::Value(value) => Some(self.graph.value(value)),
            _ => None,
        })
    }

    fn unwritten_since(&self, node: NodeId, class: AliasClass) -> bool {
        self.times.get(&node).is_some_and(|&time| self.versions[class.index()] <= time)
    }

    fn visit(&mut self, node: NodeId) {
        let operator = self.graph.operator(node);
        self.clobber(clobbers(operator));
        let [first, second, _, fourth] = self.graph.padded_inputs(node);
        let replacement = match operator {
            Operator::Allocate(_) => return self.visit_allocation(node),
            Operator::LoadField(field) => self.visit_load(node, first, field),
            Operator::StoreField(field) => return self.visit_store(first, field, second),
            Operator::LoadElement(Element::Volatile(_)) | Operator::SpendBudget => None,
            Operator::LoadElement(element) => {
                let known = self.value(element_subject(first, second, element), element.class());
                let known = known.filter(|&value| self.graph.ty(value).is(self.graph.ty(node).types));
                self.or_learn(known, element_subject(first, second, element), element.class(), node)
            }
            Operator::StoreElement(element @ (Element::Tagged(_) | Element::Int32 | Element::Float64)) => {
                return self.learn(element_subject(first, second, element), element.class(), Fact::Value(fourth));
            }
            Operator::CheckShape(shapes) => self.visit_shape_check(node, first, shapes).then_some(NodeId::NONE),
            Operator::CheckShapeOrNullish(shape) if self.is_nullish_or_has_had(first, shape) => Some(NodeId::NONE),
            Operator::CheckTag(test) => self.visit_tag_check(first, test).then_some(NodeId::NONE),
            Operator::CheckClass(class) => self.visit_class_check(first, class).then_some(NodeId::NONE),
            Operator::Check(_, wanted) => {
                let passes = self.outcome(first) == Some(wanted);
                self.learn_condition(first, wanted);
                passes.then_some(NodeId::NONE)
            }
            Operator::Branch(_) => return self.visit_branch(node, first),
            Operator::CallHelper(helper) if helper.signature().kind != HelperKind::Math => None,
            Operator::CallHelper(_) | Operator::StringCharCode => self.visit_computation(node),
            _ if operator.has(Traits::CHECKS) && !operator.is_exit() => self.visit_computation(node),
            _ => None,
        };
        if let Some(value) = replacement {
            self.graph.bypass(node, value);
        }
    }

    fn or_learn(&mut self, known: Option<NodeId>, subject: Subject, class: AliasClass, node: NodeId) -> Option<NodeId> {
        if known.is_none() {
            self.learn(subject, class, Fact::Value(node));
        }
        known
    }

    fn visit_allocation(&mut self, node: NodeId) {
        self.times.insert(node, self.clock);
        for field in [fields::SHAPE, fields::TAG] {
            if let Some(value) = initial_value(self.graph, node, field) {
                self.visit_store(node, field, value);
            }
        }
    }

    fn visit_load(&mut self, node: NodeId, base: NodeId, field: Field) -> Option<NodeId> {
        let subject = Subject::Field(base, field.offset, field.width);
        let mut known = self.value(subject, field.class);
        let cell = if let Operator::Interior(_) = self.graph.operator(base) { self.graph.input(base, 0) } else { base };
        if known.is_none() && self.unwritten_since(cell, field.class) {
            known = initial_value(self.graph, base, field);
        }
        if field.role == Role::Shape {
            self.times.insert(node, self.clock);
            if let Some(&[shape]) =
                self.known_shapes(base, |shapes| shapes.ids().len() == 1).as_ref().map(ShapeSet::ids)
            {
                return Some(self.graph.int32(shape as i32));
            }
        }
        self.or_learn(known, subject, field.class, node)
    }

    fn visit_store(&mut self, base: NodeId, field: Field, value: NodeId) {
        self.learn(Subject::Field(base, field.offset, field.width), field.class, Fact::Value(value));
        match (field.role, self.graph.as_int32(value)) {
            (Role::Shape, Some(shape)) if shape != 0 => self.learn_shapes(base, ShapeSet::new(&[shape as u32])),
            (Role::Tag, Some(tag)) => {
                self.learn(Subject::Tag(base), AliasClass::TAG, Fact::Tag(TagTest::exactly(tag as u8)))
            }
            _ => {}
        }
    }

    fn learn_shapes(&mut self, object: NodeId, shapes: ShapeSet) {
        let entry =
            Entry { block: self.block, version: self.versions[AliasClass::SHAPE.index()], fact: Fact::Shapes(shapes) };
        self.last_shapes[self.block.index()] = Some((object, entry));
        self.learn_shape_entry(object, entry);
    }

    fn learn_shape_entry(&mut self, object: NodeId, entry: Entry) {
        self.facts.entry(Subject::Shape(object)).or_default().push(entry);
        self.learn_types(object, Types::OBJECT);
    }

    /// A polymorphic load gives one of several methods. Which one it gave tells which shape it had found.
    fn learn_from_path(&mut self, phi: NodeId, constant: NodeId) {
        let graph = &*self.graph;
        let is_constant = |node| matches!(graph.operator(node), Operator::Constant(_));
        if !matches!(graph.operator(phi), Operator::Phi(_))
            || graph.has_back_edge(phi)
            || !graph.inputs(phi).all(is_constant)
        {
            return;
        }
        let Some(merge) = self.cfg.block_of(phi) else { return };
        let paths: SmallVec<[_; 2]> =
            graph.inputs(phi).zip(&self.cfg[merge].predecessors).filter(|&(input, _)| input == constant).collect();
        if let [(_, path)] = paths[..]
            && let Some((object, entry)) = self.last_shapes[path.index()]
        {
            self.learn_shape_entry(object, Entry { block: self.block, ..entry });
        }
    }

    fn learn_types(&mut self, value: NodeId, types: Types) {
        self.learn(Subject::Class(value), AliasClass::IMMUTABLE, Fact::Types(types));
    }

    /// A useful set of shapes that holds the object's. One from before a call still does if no object can leave it.
    fn known_shapes(&mut self, object: NodeId, useful: impl Fn(&ShapeSet) -> bool) -> Option<ShapeSet> {
        let (shapes, version) = self.dominating(Subject::Shape(object)).find_map(|entry| match entry.fact {
            Fact::Shapes(shapes) if useful(&shapes) => Some((shapes, entry.version)),
            _ => None,
        })?;
        let is_current = version == self.versions[AliasClass::SHAPE.index()];
        (is_current || self.graph.depend_on_stable_shapes(shapes.ids())).then_some(shapes)
    }

    fn visit_shape_check(&mut self, check: NodeId, object: NodeId, allowed: ShapeSet) -> bool {
        if self.known_shapes(object, |shapes| allowed.contains_all(shapes)).is_some() {
            return true;
        }
        let Some(claim) = rely_on_claim(self.graph, object, |claim| allowed.ids().contains(&claim.shape)) else {
            self.learn_shapes(object, allowed);
            return false;
        };
        self.learn_shapes(object, ShapeSet::new(&[claim.shape]));
        // This check stays even after a test for null, since it is what keeps loads from being hoisted above that.
        if claim.may_be_nullish {
            self.graph.set_operator(check, Operator::CheckClass(Class::Cell));
        }
        !claim.may_be_nullish
    }

    fn is_nullish_or_has_had(&mut self, value: NodeId, shape: u32) -> bool {
        let is_that_shape = |entry: Entry| matches!(entry.fact, Fact::Shapes(shapes) if shapes.ids() == [shape]);
        self.graph.ty(value).is(Types::NULLISH)
            || self.dominating(Subject::Shape(value)).any(is_that_shape)
            || rely_on_claim(self.graph, value, |claim| claim.shape == shape).is_some()
    }

    fn visit_tag_check(&mut self, object: NodeId, test: TagTest) -> bool {
        let class = fields::tag_class(test);
        let passes = self
            .current(Subject::Tag(object), class)
            .any(|fact| matches!(fact, Fact::Tag(known) if known.implies(test)));
        if !passes {
            self.learn(Subject::Tag(object), class, Fact::Tag(test));
            self.learn_types(object, Types::OBJECT);
        }
        passes
    }

    fn is_in_class(&self, value: NodeId, class: Class) -> Option<bool> {
        let narrow = |types, entry: Entry| if let Fact::Types(known) = entry.fact { types & known } else { types };
        is_in(self.dominating(Subject::Class(value)).fold(self.graph.ty(value).types, narrow).into(), class)
    }

    fn visit_class_check(&mut self, value: NodeId, class: Class) -> bool {
        let subject = Subject::Computation(Operator::CheckClass(class), [value; 3]);
        if self.is_in_class(value, class) == Some(true) || self.value(subject, AliasClass::IMMUTABLE).is_some() {
            return true;
        }
        self.learn(subject, AliasClass::IMMUTABLE, Fact::Value(value));
        self.learn_types(value, class.types().1);
        false
    }

    fn visit_computation(&mut self, node: NodeId) -> Option<NodeId> {
        let (operator, inputs) = (self.graph.operator(node), self.graph.padded_inputs(node));
        let made_by = |operator| self.value(Subject::Computation(operator, inputs), AliasClass::IMMUTABLE);
        if operator == Operator::CheckInt32(MinusZero::Either) {
            return made_by(Operator::CheckInt32(MinusZero::IsZero)).or_else(|| {
                self.graph.set_operator(node, Operator::CheckInt32(MinusZero::Fails));
                self.visit_computation(node)
            });
        }
        let converts =
            matches!(operator, Operator::CheckInt32(_) | Operator::CheckNumber(_) | Operator::CheckTruncateToInt32(_));
        let known = made_by(operator).or_else(|| made_by(Operator::CheckInt32(MinusZero::Fails)).filter(|_| converts));
        self.or_learn(known, Subject::Computation(operator, inputs), AliasClass::IMMUTABLE, node)
    }

    fn visit_branch(&mut self, branch: NodeId, condition: NodeId) {
        if let Some(outcome) = self.outcome(condition) {
            let outcome = self.graph.boolean(outcome);
            self.graph.set_input(branch, 0, outcome);
        }
    }

    fn condition_subject(&self, condition: NodeId) -> Subject {
        match self.graph.operator(condition) {
            operator if operator.is_pure() => Subject::Computation(operator, self.graph.padded_inputs(condition)),
            _ => Subject::Computation(Operator::ToBoolean, [condition; 3]),
        }
    }

    fn outcome(&self, condition: NodeId) -> Option<bool> {
        let known = self.value(self.condition_subject(condition), AliasClass::IMMUTABLE);
        known.and_then(|value| self.graph.as_boolean(value)).or_else(|| match self.graph.operator(condition) {
            Operator::Is(class) => self.is_in_class(self.graph.input(condition, 0), class),
            _ => None,
        })
    }

    fn learn_condition(&mut self, condition: NodeId, outcome: bool) {
        let value = self.graph.boolean(outcome);
        self.learn(self.condition_subject(condition), AliasClass::IMMUTABLE, Fact::Value(value));
        let [left, right] = self.graph.padded_inputs(condition);
        match self.graph.operator(condition) {
            Operator::Not => self.learn_condition(left, !outcome),
            Operator::Is(class) if outcome => self.learn_types(left, class.types().1),
            Operator::Identical if outcome => self.learn_from_path(left, right),
            Operator::Int32Compare(Relation::Equal) if outcome && self.unwritten_since(left, AliasClass::SHAPE) => {
                if let Some(shape) = self.graph.as_int32(right) {
                    self.learn_shapes(self.graph.input(left, 0), ShapeSet::new(&[shape as u32]));
                }
            }
            _ => {}
        }
    }
}

fn element_subject(base: NodeId, index: NodeId, element: Element) -> Subject {
    Subject::Element(base, index, if let Element::Tagged(_) = element { Element::Tagged(Types::ANY) } else { element })
}
