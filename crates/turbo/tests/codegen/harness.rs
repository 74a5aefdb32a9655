//! Builds a graph by hand, and makes its code the entry of a closure.
//!
//! The closure's own body is what runs after an exit, from its start, on the registers that the frame state lists.

use minijs_bytecode::{ProgramKind, Reg, Source};
use minijs_heap::{HeapOptions, Rooted};
use minijs_object::{Closure, Gc, JsResult, Value, Vm, Watchpoint};
use minijs_os::CodeArena;
use minijs_turbo::Journal;
use minijs_turbo::codegen::{self, Installation, JsRuntime, Options};
use minijs_turbo::graph::{
    Cfg, Flow, FrameState, FrameStateId, Graph, Likely, MinusZero, NodeId, Operator, Origin, Parameter, Rep, Traits,
    Unit,
};
use minijs_x64::{Features, X64};

/// What the default body returns.
pub const EXITED: Value = Value::NULL;

pub struct Engine {
    pub vm: minijs_object::OwnedVm,
    arena: CodeArena,
    features: Features,
    kept: Rooted<Vec<Value>>,
}

struct Invalidator;

impl minijs_object::Optimizer for Invalidator {
    fn thresholds(
        &self,
        _: minijs_object::Gc<minijs_object::Template>,
        _: &minijs_bytecode::Bytecode,
    ) -> minijs_object::Thresholds {
        minijs_object::Thresholds::NEVER
    }

    fn invalidate(&self, _: &mut Vm, code: Gc<minijs_object::Code>) {
        codegen::invalidate(&code);
    }
}

impl Engine {
    pub fn new() -> Self {
        Self::with_heap(HeapOptions { verify: true, ..HeapOptions::default() })
    }

    pub fn with_heap(options: HeapOptions) -> Self {
        let mut vm = Vm::create(options, minijs_interpreter::layers(&minijs_builtins::StandardLibrary)).unwrap();
        vm.set_optimizer(std::rc::Rc::new(Invalidator));
        let kept = Rooted::new(&vm.heap, Vec::new());
        Self { vm, arena: CodeArena::new(), features: Features::detect().unwrap(), kept }
    }

    /// One engine that uses all that the processor has, and one that uses the least.
    pub fn for_each_processor() -> [Self; 2] {
        [Self::new(), Self { features: Features::OLDEST, ..Self::new() }]
    }

    pub fn eval(&mut self, text: &str) -> Value {
        let program = minijs_runtime::parse(&mut self.vm, Source::new("test.js", text), ProgramKind::Script).unwrap();
        let value = minijs_runtime::run_program(&mut self.vm, program).unwrap();
        self.kept.push(value);
        value
    }

    /// `build` gives the node to return.
    pub fn compile(&mut self, build: impl FnOnce(&mut Builder) -> NodeId) -> Compiled {
        self.compile_for("(function () { return null; })", build)
    }

    pub fn compile_for(&mut self, source: &str, build: impl FnOnce(&mut Builder) -> NodeId) -> Compiled {
        let closure = self.eval(source).downcast::<Closure>().unwrap();
        closure.template.ensure_feedback(&mut self.vm).unwrap();
        let mut builder = Builder { graph: Graph::default(), flow: Flow::START, state: NodeId::NONE };
        let (template, realm) = (closure.template.address() as u64, self.vm.realm().address() as u64);
        builder.graph.units.push(Unit { template, realm, caller: None });
        builder.checkpoint(&[]);
        let result = build(&mut builder);
        builder.finish(result);
        let cfg = minijs_turbo::schedule(&mut builder.graph);
        let mut compiled = Compiled { closure, graph: builder.graph, cfg, listing: String::new() };
        compiled.listing = self.install(&compiled);
        compiled
    }

    fn install(&mut self, compiled: &Compiled) -> String {
        let is_first = compiled.listing.is_empty();
        let backend = std::sync::Arc::new(X64::new::<JsRuntime>(self.features));
        let options = Options {
            backend,
            start: minijs_turbo::Start::Call,
            vectorize: true,
            deopt_every_n_times: None,
            verify: is_first,
            listing: is_first,
        };
        let mut assembly =
            codegen::generate(&compiled.graph, &compiled.cfg, &options, &mut Journal::default()).unwrap();
        let (listing, watchpoint) = (assembly.listing.take(), Watchpoint::new(&mut self.vm));
        let installation = Installation { arena: &self.arena, watchpoint, constants: [].into(), label: Box::new(()) };
        // SAFETY: the graph names only cells that `eval` gave, which are kept.
        let code = unsafe { codegen::install(&mut self.vm, assembly, installation) }.unwrap();
        compiled.closure.install_code(&self.vm, Some(code));
        listing.unwrap_or_default()
    }

    /// Runs the optimized code, which is compiled again if an exit has invalidated it.
    pub fn try_call(&mut self, compiled: &Compiled, arguments: &[Value]) -> JsResult<Value> {
        if !compiled.is_valid() {
            self.install(compiled);
        }
        self.vm.call(compiled.closure.into(), Value::UNDEFINED, arguments)
    }

    pub fn call(&mut self, compiled: &Compiled, arguments: &[Value]) -> Value {
        self.try_call(compiled, arguments).unwrap()
    }
}

pub struct Compiled {
    pub closure: Gc<Closure>,
    graph: Graph,
    cfg: Cfg,
    pub listing: String,
}

impl Compiled {
    pub fn is_valid(&self) -> bool {
        self.closure.code.get().is_some_and(|code| code.is_valid())
    }

    /// How many instructions have this mnemonic.
    pub fn count(&self, mnemonic: &str) -> usize {
        self.listing.lines().filter(|line| line.split_whitespace().nth(1) == Some(mnemonic)).count()
    }
}

pub struct Builder {
    pub graph: Graph,
    pub flow: Flow,
    pub state: NodeId,
}

impl Builder {
    pub fn add(&mut self, operator: Operator, inputs: &[NodeId]) -> NodeId {
        if !operator.has(Traits::EFFECT | Traits::CONTROL) {
            return self.graph.pure(operator, inputs);
        }
        let node = self.graph.add(operator, inputs, self.flow);
        self.flow.effect = node;
        if operator.has(Traits::CONTROL) {
            self.flow.control = node;
        }
        if operator.has(Traits::CHECKS | Traits::CALLS) {
            self.graph.set_state(node, self.state);
        }
        node
    }

    /// Later exits start the closure's body with these values for its parameters.
    pub fn checkpoint(&mut self, parameters: &[NodeId]) {
        let registers = (Reg::THIS.0 + 1..).take(parameters.len()).collect();
        let id = FrameStateId(self.graph.frame_states.len() as u32);
        let state = FrameState { origin: Origin::default(), has_receiver: false, argument_count: 0, registers };
        self.graph.frame_states.push(state);
        let callee = self.graph.leaf(Operator::Parameter(Parameter::Callee));
        self.state = self.graph.pure(Operator::FrameState(id), &[&[callee], parameters].concat());
    }

    pub fn argument(&mut self, index: u32) -> NodeId {
        self.graph.leaf(Operator::Parameter(Parameter::Argument(index)))
    }

    pub fn int32_argument(&mut self, index: u32) -> NodeId {
        let argument = self.argument(index);
        self.add(Operator::CheckInt32(MinusZero::Fails), &[argument])
    }

    pub fn float_argument(&mut self, index: u32) -> NodeId {
        let argument = self.argument(index);
        self.add(Operator::CheckNumber(false), &[argument])
    }

    pub fn int32(&mut self, value: i32) -> NodeId {
        self.graph.leaf(Operator::Int32Constant(value))
    }

    pub fn float(&mut self, value: f64) -> NodeId {
        self.graph.leaf(Operator::Float64Constant(value.to_bits()))
    }

    pub fn constant(&mut self, value: Value) -> NodeId {
        self.graph.leaf(Operator::Constant(value.bits()))
    }

    /// Ends the block with a branch, and gives the start of each way out, the true one first.
    pub fn branch(&mut self, condition: NodeId) -> [Flow; 2] {
        let branch = self.graph.pinned(Operator::Branch(Likely::Either), &[condition], self.flow.control);
        [Operator::IfTrue, Operator::IfFalse]
            .map(|way| Flow { control: self.graph.pinned(way, &[], branch), ..self.flow })
    }

    /// Returns the value, boxed.
    pub fn finish(&mut self, value: NodeId) {
        let rep = self.graph.rep(value);
        let boxed = if rep == Rep::Tagged { value } else { self.add(Operator::Change(rep, Rep::Tagged), &[value]) };
        self.add(Operator::Return, &[boxed]);
    }
}

/// Numbers are the same however they are boxed, but 0 and -0 differ.
pub fn canonical(value: Value) -> u64 {
    value.as_number().map_or(value, Value::number).bits()
}

/// How to get a `T` into a graph as an argument or as a constant, and how to box one.
type Operands<T> = (fn(&mut Builder, u32) -> NodeId, fn(&mut Builder, T) -> NodeId, fn(T) -> Value);

/// Runs a binary operator on each pair of `edges`: with both operands in registers, with either a constant, and with
/// one value on both sides.
pub fn check_binary<T: Copy + std::fmt::Debug>(
    operator: Operator,
    edges: &[T],
    (argument, constant, boxed): Operands<T>,
    expected: impl Fn(T, T) -> Value,
) {
    for mut engine in Engine::for_each_processor() {
        let mut check = |constants: [Option<T>; 2], indices: [u32; 2], pairs: &mut dyn Iterator<Item = (T, T)>| {
            let compiled = engine.compile(|builder| {
                let mut operand = |side: usize| match constants[side] {
                    Some(value) => constant(builder, value),
                    None => argument(builder, indices[side]),
                };
                let left = operand(0);
                let right = if indices[0] == indices[1] { left } else { operand(1) };
                builder.add(operator, &[left, right])
            });
            for (left, right) in pairs {
                let found = engine.call(&compiled, &[boxed(left), boxed(right)]);
                let listing = &compiled.listing;
                assert_eq!(
                    canonical(found),
                    canonical(expected(left, right)),
                    "{operator:?} {left:?} {right:?}\n{listing}"
                );
            }
        };
        let all = || edges.iter().copied();
        check([None, None], [0, 1], &mut all().flat_map(|left| all().map(move |right| (left, right))));
        check([None, None], [0, 0], &mut all().map(|value| (value, value)));
        for value in all() {
            check([Some(value), None], [0, 1], &mut all().map(|right| (value, right)));
            check([None, Some(value)], [0, 1], &mut all().map(|left| (left, value)));
        }
    }
}
