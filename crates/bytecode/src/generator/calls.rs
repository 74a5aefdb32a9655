//! Calls and constructions, of JavaScript functions and of runtime helpers.

use minijs_parser::ast::{EvalCall, ExprKind, SuperCall};
use minijs_parser::{ExprId, Name, VarId};

use super::Generator;
use super::places::{Key, Place};
use crate::Instruction::*;
use crate::{Constant, Reg, Runtime};

/// A longer argument list is collected in an array, to keep frames small.
const MAX_ARGUMENTS_IN_REGISTERS: usize = 512;

/// Something to put in a register of a call's window.
pub(super) enum Argument {
    Register(Reg),
    Constant(Constant),
    Variable(VarId),
    Expression(ExprId),
}

impl From<Reg> for Argument {
    fn from(register: Reg) -> Self {
        Argument::Register(register)
    }
}

impl From<Constant> for Argument {
    fn from(constant: Constant) -> Self {
        Argument::Constant(constant)
    }
}

impl From<Name> for Argument {
    fn from(name: Name) -> Self {
        Constant::String(name).into()
    }
}

impl From<bool> for Argument {
    fn from(value: bool) -> Self {
        Constant::Boolean(value).into()
    }
}

impl From<u32> for Argument {
    fn from(value: u32) -> Self {
        Constant::Number(value.into()).into()
    }
}

impl From<Key> for Argument {
    fn from(key: Key) -> Self {
        match key {
            Key::Named(name) => name.into(),
            Key::Computed(register) => register.into(),
        }
    }
}

/// How the arguments lie in a window, after its first two registers.
#[derive(Clone, Copy)]
pub(super) enum Passing {
    Plain(u16),
    /// The last is to be spread.
    SpreadLast(u16),
    /// There is one register, with an array of them all.
    InArray,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Invocation {
    Call,
    Construct,
}

impl Generator<'_> {
    /// Puts an argument in the next free register.
    pub(super) fn push(&mut self, argument: Argument) -> Reg {
        let dst = self.temporary();
        match argument {
            Argument::Register(src) => self.copy(dst, src),
            Argument::Constant(constant) => self.load_constant(dst, constant),
            Argument::Variable(variable) => self.load_variable(variable, dst),
            Argument::Expression(expression) => self.value_into(expression, dst),
        }
        dst
    }

    /// Puts arguments in consecutive registers, and gives the first and their number.
    pub(super) fn push_all(&mut self, arguments: impl IntoIterator<Item = Argument>) -> (Reg, u16) {
        let base = self.next_free();
        (base, arguments.into_iter().map(|argument| self.push(argument)).count() as u16)
    }

    pub(super) fn in_register(&mut self, argument: Argument) -> Reg {
        match argument {
            Argument::Register(register) => register,
            other => self.push(other),
        }
    }

    pub(super) fn call_runtime(&mut self, dst: Reg, function: Runtime, arguments: impl IntoIterator<Item = Argument>) {
        self.call_runtime_about(None, dst, function, arguments);
    }

    /// Calls a helper whose errors should name `subject`.
    pub(super) fn call_runtime_about(
        &mut self,
        subject: Option<ExprId>,
        dst: Reg,
        function: Runtime,
        arguments: impl IntoIterator<Item = Argument>,
    ) {
        let mut arguments = arguments.into_iter();
        self.with_temporaries(|this| {
            let (base, count) = match (arguments.next(), arguments.next()) {
                (Some(only), None) => (this.in_register(only), 1),
                (first, second) => this.push_all(first.into_iter().chain(second).chain(arguments)),
            };
            this.emit_about(subject, CallRuntime { function, dst, base, count });
        });
    }

    /// Calls a helper, into a new temporary.
    pub(super) fn runtime_value(&mut self, function: Runtime, arguments: impl IntoIterator<Item = Argument>) -> Reg {
        let dst = self.temporary();
        self.call_runtime(dst, function, arguments);
        dst
    }

    /// Calls a helper for its effect.
    pub(super) fn run(&mut self, function: Runtime, arguments: impl IntoIterator<Item = Argument>) {
        self.with_temporaries(|this| this.runtime_value(function, arguments));
    }

    /// Throws the error that `constructor` makes from a message.
    pub(super) fn throw_error(&mut self, constructor: Runtime, message: impl Into<Constant>) {
        self.throw_about(None, constructor, [message.into().into()]);
    }

    /// Throws the error that `constructor` makes about `subject`.
    pub(super) fn throw_about(
        &mut self,
        subject: Option<ExprId>,
        constructor: Runtime,
        arguments: impl IntoIterator<Item = Argument>,
    ) {
        self.with_temporaries(|this| {
            let src = this.temporary();
            this.call_runtime_about(subject, src, constructor, arguments);
            this.emit(Throw { src });
        });
    }

    /// Calls a function; `window` is the callee, the receiver and the arguments.
    pub(super) fn call(&mut self, dst: Reg, window: impl IntoIterator<Item = Argument>) {
        self.with_temporaries(|this| {
            let (base, count) = this.push_all(window);
            this.invoke(Invocation::Call, dst, base, Passing::Plain(count - 2), None);
        });
    }

    pub(super) fn call_for_effect(&mut self, window: impl IntoIterator<Item = Argument>) {
        self.call(self.next_free(), window);
    }

    pub(super) fn invoke(&mut self, how: Invocation, dst: Reg, base: Reg, passing: Passing, callee: Option<ExprId>) {
        let site = self.tables.call_site();
        let with_array = |function| CallRuntime { function, dst, base, count: 3 };
        let instruction = match (how, passing) {
            (Invocation::Call, Passing::Plain(argc)) => Call { dst, base, argc, site },
            (Invocation::Call, Passing::SpreadLast(argc)) => CallSpread { dst, base, argc, site },
            (Invocation::Call, Passing::InArray) => with_array(Runtime::CallWithArray),
            (Invocation::Construct, Passing::Plain(argc)) => Construct { dst, base, argc, site },
            (Invocation::Construct, Passing::SpreadLast(argc)) => ConstructSpread { dst, base, argc, site },
            (Invocation::Construct, Passing::InArray) => with_array(Runtime::ConstructWithArray),
        };
        self.emit_about(callee, instruction);
    }

    fn first_spread(&self, arguments: &[ExprId]) -> Option<usize> {
        arguments.iter().position(|&argument| matches!(self.tree[argument].kind, ExprKind::Spread(_)))
    }

    fn push_arguments(&mut self, arguments: &[ExprId]) -> Passing {
        let first_spread = self.first_spread(arguments);
        if arguments.len() > MAX_ARGUMENTS_IN_REGISTERS || first_spread.is_some_and(|at| at + 1 < arguments.len()) {
            return self.push_argument_array(arguments);
        }
        let tree = self.tree;
        let (_, count) = self.push_all(arguments.iter().map(|&argument| match tree[argument].kind {
            ExprKind::Spread(iterable) => Argument::Expression(iterable),
            _ => Argument::Expression(argument),
        }));
        if first_spread.is_some() { Passing::SpreadLast(count) } else { Passing::Plain(count) }
    }

    fn push_argument_array(&mut self, arguments: &[ExprId]) -> Passing {
        let array = self.temporary();
        self.with_temporaries(|this| this.array(arguments, array));
        Passing::InArray
    }

    /// Evaluates a callee into `base`, and its receiver into the register after that.
    fn load_callee(&mut self, callee: ExprId, base: Reg) {
        let receiver = base.offset(1);
        self.visit(callee, |this| match this.tree[callee].kind {
            ExprKind::Member { .. }
            | ExprKind::Index { .. }
            | ExprKind::PrivateMember { .. }
            | ExprKind::SuperMember { .. }
            | ExprKind::SuperIndex { .. } => {
                let place = this.place_using(callee, false, Some(receiver));
                if let Place::Property { object, .. }
                | Place::Private { object, .. }
                | Place::Super { receiver: object, .. } = place
                {
                    this.copy(receiver, object);
                }
                this.read(place, base);
            }
            ExprKind::Identifier(reference) if this.is_dynamic(reference) => {
                let holder = this.resolve_dynamically(reference, Some(receiver));
                this.read(Place::Dynamic { reference, holder }, base);
            }
            ExprKind::Optional(operand) => {
                this.load_callee(operand, base);
                this.leave_chain_if_nullish(base);
            }
            ExprKind::Chain(chain) => this.optional_chain(
                |this| this.load_callee(chain, base),
                |this| [base, receiver].into_iter().for_each(|dst| this.emit(LoadUndefined { dst })),
            ),
            _ => {
                this.value_into(callee, base);
                this.emit(LoadUndefined { dst: receiver });
            }
        });
    }

    /// Starts a call's window with its callee and receiver.
    fn push_callee(&mut self, callee: ExprId) -> Reg {
        let base = self.temporary();
        self.temporary();
        self.load_callee(callee, base);
        base
    }

    pub(super) fn call_expression(&mut self, callee: ExprId, arguments: &[ExprId], dst: Reg) {
        self.start_window_at(dst);
        let base = self.push_callee(callee);
        let passing = self.push_arguments(arguments);
        self.invoke(Invocation::Call, dst, base, passing, Some(callee));
    }

    pub(super) fn new_expression(&mut self, callee: ExprId, arguments: &[ExprId], dst: Reg) {
        self.start_window_at(dst);
        let base = self.push(Argument::Expression(callee));
        self.push(base.into());
        let passing = self.push_arguments(arguments);
        self.invoke(Invocation::Construct, dst, base, passing, Some(callee));
    }

    pub(super) fn eval_call(&mut self, call: &EvalCall, dst: Reg) {
        let base = self.push_callee(call.callee);
        let first_argument = self.next_free();
        let passing = match self.first_spread(&call.arguments) {
            Some(_) => self.push_argument_array(&call.arguments),
            None => self.push_arguments(&call.arguments),
        };
        let is_eval = self.with_temporaries(|this| this.runtime_value(Runtime::IsEval, [base.into()]));
        self.either(
            |target| JumpIfTrue { src: is_eval, target },
            |this| this.invoke(Invocation::Call, dst, base, passing, Some(call.callee)),
            |this| {
                if let Passing::InArray = passing {
                    let first = this.push(0.into());
                    this.get_property(first_argument, first_argument, Key::Computed(first));
                }
                let source = if call.arguments.is_empty() { Constant::Undefined.into() } else { first_argument.into() };
                let scope = this.tables.eval_site(this.tree.eval_sites[call.site as usize]);
                this.call_runtime(dst, Runtime::DirectEval, [this.context().into(), scope.into(), source]);
            },
        );
    }

    pub(super) fn super_call(&mut self, call: &SuperCall, dst: Reg) {
        self.with_temporaries(|this| {
            let base = this.start_window_at(dst);
            this.push_all([Argument::Variable(call.constructor), Argument::Variable(call.new_target)]);
            this.emit(GetPrototype { dst: base, src: base });
            let passing = this.push_arguments(&call.arguments);
            this.invoke(Invocation::Construct, dst, base, passing, None);
        });
        let current = self.variable(call.this);
        self.unless(
            |target| JumpIfHole { when: true, src: current, target },
            |this| this.throw_error(Runtime::NewReferenceError, "Super constructor may only be called once"),
        );
        self.store_variable(call.this, dst);
        self.initialize_instance(call.initializer, dst);
    }

    /// Gives a new instance its class's fields and private methods.
    pub(super) fn initialize_instance(&mut self, initializer: Option<VarId>, instance: Reg) {
        if let Some(initializer) = initializer {
            self.call_for_effect([Argument::Variable(initializer), instance.into()]);
        }
    }

    pub(super) fn native_call(&mut self, name: Name, arguments: &[ExprId], dst: Reg) {
        match Runtime::native_named(&self.tree.text(name).to_string()) {
            Some(function) if self.first_spread(arguments).is_none() => {
                self.call_runtime(dst, function, arguments.iter().copied().map(Argument::Expression));
            }
            _ => self.throw_error(Runtime::NewTypeError, format!("Invalid call of %{}", self.tree.text(name))),
        }
    }
}
