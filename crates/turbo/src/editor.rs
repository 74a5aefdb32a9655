//! The graph of a running compile, together with what the main thread knows about it: the cells behind its constants,
//! the feedback of its function bodies, and the facts that it depends on.

use std::ops::{Deref, DerefMut};

use minijs_bytecode::Instruction;
use minijs_heap::{Gc, Rooted};
use minijs_object::{
    CallTarget, CellType, Feedback, Hint, Kind, Object, Pristine, Protector, Shape, Value, Vm, Watchpoint,
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::builder::reads_arguments;
use crate::compilation::Compilation;
use crate::graph::{Claim, ClaimId, Graph, NodeId, Operator, Origin, Types, Unit, UnitId};
use crate::journal::{Journal, describe_constant};
use crate::options::{Options, Request, Speculation};
use crate::pipeline::{Assumptions, Watchpoints};
use crate::reducer::Host;

/// How often a site may fail before its feedback is no longer trusted. Each new shape can cost one failure.
const MAX_FAILURES: u8 = 5;
/// How often a site may fail before bets that no feedback corrects are given up.
const MAX_WRONG_GUESSES: u8 = 2;

const ODDBALLS: [Value; 5] = [Value::UNDEFINED, Value::NULL, Value::TRUE, Value::FALSE, Value::HOLE];

/// A function body in the graph.
#[derive(Clone, Copy)]
pub struct Body {
    pub feedback: Gc<Feedback>,
    pub callee: NodeId,
    /// How often it runs for each run of the outermost function.
    pub frequency: f64,
    pub depth: u32,
}

pub struct Editor<'vm> {
    pub graph: Graph,
    pub vm: &'vm mut Vm,
    pub options: Options,
    pub request: Request<'vm>,
    pub journal: Journal,
    bodies: Vec<Body>,
    /// Whom the feedback expects each call with an unknown callee to reach. A single one has been checked.
    targets: FxHashMap<NodeId, Vec<CallTarget>>,
    /// The nodes that are not to be reduced: arguments objects that have to be made, and calls that are a last resort.
    kept: FxHashSet<NodeId>,
    /// The enumerator that each key of a `for...in` loop comes from.
    enumerators: FxHashMap<NodeId, NodeId>,
    /// Keeps alive every cell that the compile has looked at.
    cells: Rooted<Vec<Value>>,
    values: FxHashMap<u64, Value>,
    shapes: FxHashMap<u32, Gc<Shape>>,
    dependencies: Rooted<Vec<Gc<Watchpoint>>>,
    /// What each of the graph's claims rests on.
    claim_watchpoints: Vec<Watchpoints>,
}

impl Deref for Editor<'_> {
    type Target = Graph;

    #[inline]
    fn deref(&self) -> &Graph {
        &self.graph
    }
}

impl DerefMut for Editor<'_> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Graph {
        &mut self.graph
    }
}

impl<'vm> Editor<'vm> {
    pub fn new(vm: &'vm mut Vm, request: Request<'vm>, options: Options) -> Self {
        Self {
            graph: Graph::default(),
            options,
            request,
            journal: Journal::default(),
            bodies: Vec::new(),
            targets: FxHashMap::default(),
            kept: FxHashSet::default(),
            enumerators: FxHashMap::default(),
            cells: Rooted::new(&vm.heap, Vec::new()),
            values: FxHashMap::default(),
            shapes: FxHashMap::default(),
            dependencies: Rooted::new(&vm.heap, Vec::new()),
            claim_watchpoints: Vec::new(),
            vm,
        }
    }

    /// Ends the work on the main thread.
    pub fn detach(mut self, name: String) -> (Compilation, Assumptions) {
        let ids: Vec<u32> = self.shapes.keys().copied().filter(|_| self.may_depend()).collect();
        let stability: FxHashMap<_, _> = ids.into_iter().filter_map(|id| Some((id, self.watch_stable(id)?))).collect();
        let trusted_loops = self.loops().filter(|&header| self.may_guess(self.origin(header))).collect();
        let (descriptions, stable_shapes) = (self.descriptions(), stability.keys().copied().collect());
        let Self { graph, options, journal, cells, dependencies, claim_watchpoints, .. } = self;
        let relied_on = Default::default();
        let compilation =
            Compilation { graph, options, journal, name, stable_shapes, relied_on, trusted_loops, descriptions };
        (compilation, Assumptions { cells, dependencies, stability, claim_watchpoints })
    }

    /// What listings call each constant that is no number, if there are to be any.
    pub fn descriptions(&self) -> FxHashMap<u64, String> {
        let values = self.values.values().chain(&ODDBALLS).take_while(|_| self.options.record);
        values.map(|&value| (value.bits(), describe_constant(value))).collect()
    }
}

impl Host for Editor<'_> {
    fn journal(&mut self) -> Option<(&mut Journal, &Graph)> {
        self.options.record.then_some((&mut self.journal, &self.graph))
    }
}

/// A string of up to this length is compared in line, four characters at a time.
const MAX_SPELLING: usize = 12;

/// Constants.
impl Editor<'_> {
    pub fn constant(&mut self, value: impl Into<Value>) -> NodeId {
        let value = value.into();
        let Some(types) = cell_types(value) else { return self.graph.immediate(value) };
        self.keep(value);
        let node = self.graph.leaf(Operator::Constant(value.bits()));
        self.graph.set_type(node, types.into());
        if types.intersects(Types::STRING | Types::BIGINT) {
            self.graph.set_truth(node, value.to_boolean());
        }
        if let Some(string) = value.as_string().filter(|string| string.is_interned() && string.len() <= MAX_SPELLING)
            && let Some(flat) = string.as_flat()
            && let minijs_object::Chars::Latin1(bytes) = flat.chars()
        {
            self.graph.spellings.entry(node).or_insert_with(|| bytes.to_vec());
        }
        node
    }

    /// Keeps a cell alive for as long as the code is.
    pub fn keep(&mut self, cell: impl Into<Value>) {
        let cell = cell.into();
        if self.values.insert(cell.bits(), cell).is_none() {
            self.cells.push(cell);
        }
    }

    /// The value of a constant node.
    pub fn value_of(&self, node: NodeId) -> Option<Value> {
        let Operator::Constant(bits) = self.operator(node) else { return None };
        self.as_number(node).map(Value::number).or_else(|| self.value_with_bits(bits))
    }

    fn value_with_bits(&self, bits: u64) -> Option<Value> {
        self.values.get(&bits).copied().or_else(|| ODDBALLS.into_iter().find(|value| value.bits() == bits))
    }

    /// The cell of a constant node, if it is a `T`.
    pub fn cell_of<T: CellType>(&self, node: NodeId) -> Option<Gc<T>> {
        self.value_of(node)?.downcast()
    }

    /// The id by which the graph names a shape.
    pub fn shape_id(&mut self, shape: Gc<Shape>) -> u32 {
        self.keep(shape);
        self.shapes.insert(shape.id(), shape);
        shape.id()
    }

    pub fn shape_with_id(&self, id: u32) -> Option<Gc<Shape>> {
        self.shapes.get(&id).copied()
    }
}

/// The types of a cell; `None` for any other value.
fn cell_types(value: Value) -> Option<Types> {
    Some(match value.kind()? {
        Kind::String if value.as_string().is_some_and(|string| string.is_interned()) => Types::INTERNED_STRING,
        Kind::String => Types::OTHER_STRING,
        _ if value.is_callable() && !value.is::<minijs_object::Closure>() => Types::OTHER_CALLABLE,
        kind => types_of_kind(kind),
    })
}

/// The types that cells of a kind can have.
pub fn types_of_kind(kind: Kind) -> Types {
    match kind {
        Kind::String => Types::STRING,
        Kind::Symbol => Types::SYMBOL,
        Kind::BigInt => Types::BIGINT,
        Kind::Array => Types::ARRAY,
        Kind::Closure => Types::CLOSURE,
        _ if kind >= Kind::FIRST_FUNCTION => Types::OTHER_CALLABLE,
        _ if kind >= Kind::FIRST_OBJECT => Types::OTHER_OBJECT,
        _ => Types::INTERNAL,
    }
}

/// Function bodies and their feedback.
impl Editor<'_> {
    pub fn add_body(&mut self, body: Body, caller: Option<Origin>) -> UnitId {
        let (template, realm) = (body.feedback.template, body.feedback.realm);
        self.keep(body.feedback);
        self.bodies.push(body);
        self.graph.units.push(Unit { template: template.address() as u64, realm: realm.address() as u64, caller });
        UnitId(self.bodies.len() as u32 - 1)
    }

    pub fn body(&self, unit: UnitId) -> Body {
        self.bodies[unit.0 as usize]
    }

    pub fn feedback(&self, origin: Origin) -> Gc<Feedback> {
        self.body(origin.unit).feedback
    }

    pub fn instruction(&self, origin: Origin) -> Instruction {
        self.feedback(origin).bytecode().instructions[origin.pc as usize]
    }

    /// The instruction of a `Generic` node.
    #[inline]
    pub fn generic(&self, node: NodeId) -> Option<Instruction> {
        matches!(self.operator(node), Operator::Generic(_)).then(|| self.instruction(self.origin(node)))
    }

    pub fn hint(&self, origin: Origin) -> Hint {
        self.feedback(origin).hint(origin.pc)
    }

    /// Whether an empty hint means int32s, and not only that the function has hardly run.
    pub fn has_run(&self, origin: Origin) -> bool {
        let feedback = self.feedback(origin);
        self.options.speculation == Speculation::Full || feedback.calls.count() + feedback.back_edges.count() > 2
    }

    pub fn has_never_failed(&self, origin: Origin) -> bool {
        self.may_depend() && self.feedback(origin).deoptimizations(origin.pc) == 0
    }

    /// Whether checks may be made on the strength of this site's feedback.
    pub fn may_speculate(&self, origin: Origin) -> bool {
        self.may_depend() && self.feedback(origin).deoptimizations(origin.pc) < MAX_FAILURES
    }

    /// Whether this site may make a check that its feedback would not talk it out of.
    pub fn may_guess(&self, origin: Origin) -> bool {
        self.may_depend() && self.feedback(origin).deoptimizations(origin.pc) < MAX_WRONG_GUESSES
    }

    /// Whether this site, which never ran, may be left out of the code.
    pub fn may_omit(&self, origin: Origin) -> bool {
        self.options.speculation == Speculation::Full && self.may_speculate(origin)
    }
}

/// What the reducers tell each other.
impl Editor<'_> {
    pub fn expect_targets(&mut self, call: NodeId, targets: &[CallTarget]) {
        for &target in targets {
            match target {
                CallTarget::Function(function) => self.keep(function),
                CallTarget::Template(template) => self.keep(template),
            }
            self.targets.entry(call).or_default().push(target);
        }
    }

    pub fn expected_targets(&self, call: NodeId) -> &[CallTarget] {
        self.targets.get(&call).map_or(&[], Vec::as_slice)
    }

    /// Whether the node makes an arguments object or a rest array that may yet be done without.
    pub fn is_undecided_arguments(&self, node: NodeId) -> bool {
        self.options.call_reducer && self.generic(node).as_ref().is_some_and(reads_arguments) && !self.is_kept(node)
    }

    pub fn note_enumerated_key(&mut self, key: NodeId, enumerator: NodeId) {
        self.enumerators.insert(key, enumerator);
    }

    pub fn enumerator_of(&self, key: NodeId) -> Option<NodeId> {
        self.enumerators.get(&key).map(|&enumerator| self.value(enumerator))
    }

    pub fn keep_as_it_is(&mut self, node: NodeId) {
        self.kept.insert(node);
    }

    pub fn is_kept(&self, node: NodeId) -> bool {
        self.kept.contains(&node)
    }
}

/// Dependencies. Each method tells whether the fact may be relied on.
impl Editor<'_> {
    pub fn may_depend(&self) -> bool {
        self.options.speculation != Speculation::None
    }

    #[must_use]
    pub fn depend_on(&mut self, watchpoint: Gc<Watchpoint>) -> bool {
        let holds = self.may_depend() && watchpoint.is_valid();
        if holds && !self.values.contains_key(&Value::from(watchpoint).bits()) {
            self.keep(watchpoint);
            self.dependencies.push(watchpoint);
        }
        holds
    }

    #[must_use]
    pub fn depend_on_protector(&mut self, protector: Protector) -> bool {
        self.depend_on(self.vm.protector(protector))
    }

    /// That a fact holds in the realm of the code that is being reduced.
    #[must_use]
    pub fn depend_on_pristine(&mut self, fact: Pristine) -> bool {
        let realm = self.feedback(self.current_origin).realm;
        realm.watch_pristine(self.vm, fact).is_some_and(|watchpoint| self.depend_on(watchpoint))
    }

    /// That objects with this prototype inherit no elements.
    #[must_use]
    pub fn depend_on_no_elements(&mut self, prototype: Gc<Object>) -> bool {
        prototype.watch_no_elements(self.vm).is_some_and(|watchpoint| self.depend_on(watchpoint))
    }

    /// That no object ever leaves the shape.
    #[must_use]
    pub fn depend_on_stable_shape(&mut self, id: u32) -> bool {
        self.watch_stable(id).is_some_and(|watchpoint| self.depend_on(watchpoint))
    }

    /// Lets the later phases rely on a claim about these fields, unless the graph has too many.
    pub fn offer_claim(&mut self, claim: Claim, fields: &[Gc<Shape>]) -> Option<ClaimId> {
        let watchpoints: Watchpoints = fields.iter().map(|field| field.watch_field_type(self.vm)).collect();
        if let Some(known) = self.claim_watchpoints.iter().position(|known| *known == watchpoints) {
            return Some(ClaimId(known as u16));
        }
        let id = ClaimId(self.graph.claims.len().try_into().ok()?);
        self.cells.extend(watchpoints.iter().map(|&watchpoint| Value::from(watchpoint)));
        self.claim_watchpoints.push(watchpoints);
        self.graph.claims.push(claim);
        Some(id)
    }

    fn watch_stable(&mut self, id: u32) -> Option<Gc<Watchpoint>> {
        let watchpoint = self.shapes.get(&id).filter(|shape| !shape.is_dictionary())?.watch_stable(self.vm)?;
        self.cells.push(watchpoint.into());
        Some(watchpoint)
    }
}
