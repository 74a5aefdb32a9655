//! Closures, and the beginning and end of a function.

use minijs_parser::ast::{Element, ExprKind, FunctionKind};
use minijs_parser::{Binding, FunctionId, Location, OuterDeclarations, ProgramKind};

use super::Generator;
use super::calls::{Argument, Invocation, Passing};
use super::control::Exit;
use crate::Instruction::*;
use crate::{Constant, FunctionInfo, ObjectCheck, Reg, Runtime, ValueTest};

impl Generator<'_> {
    /// Adds a function to those that this one contains.
    pub(super) fn inner_function(&mut self, id: FunctionId) -> u32 {
        let function = &self.tree[id];
        let environment = &self.tree.environment;
        let info = FunctionInfo::new(self.program, function.header.clone(), environment, function.deferred);
        // What is not deferred has its code in this tree, which is about to be dropped.
        if function.deferred.is_none() {
            match super::generate(self.program, self.tree, id) {
                Ok(bytecode) => _ = info.set_code(bytecode, environment.clone()),
                Err(failure) => self.failure = Some(failure),
            }
        }
        self.tables.function(info.into())
    }

    pub(super) fn closure(&mut self, function: FunctionId, dst: Reg) {
        let (context, function) = (self.context(), self.inner_function(function));
        self.emit(CreateClosure { dst, context, function });
    }

    /// Compiles the whole function.
    pub(super) fn function_body(&mut self) {
        if !self.function.header.is_async || self.function.header.is_generator {
            return self.run_function();
        }
        // From here on, even in the parameters, an exception rejects the promise.
        let coroutine = self.runtime_value(Runtime::CreateAsyncFunction, [Reg::CALLEE.into()]);
        self.coroutine = Some(coroutine);
        self.try_catch(Self::run_function, |this, exception| {
            this.call_runtime(exception, Runtime::AsyncReject, [coroutine.into(), exception.into()]);
            this.emit(Return { src: exception });
        });
    }

    fn run_function(&mut self) {
        let function = self.function;
        self.refuse_call_of_class();
        self.open_scope(function.scope);
        self.bind_implicit_variables();
        if function.header.kind == FunctionKind::BaseConstructor {
            self.initialize_instance(function.initializer, Reg::THIS);
        }
        self.with_temporaries(Self::bind_parameters);
        if function.body_scope != function.scope {
            self.open_scope(function.body_scope);
            for &(from, to) in &function.parameter_copies {
                self.define_variable(to, |this, dst| this.load_variable(from, dst));
            }
        }
        if function.header.kind == FunctionKind::TopLevel {
            self.declare_outside();
        }
        self.hoist_functions(function.body_scope);
        if function.header.is_generator {
            self.start_generator();
        }
        if function.is_default_constructor && function.header.kind == FunctionKind::DerivedConstructor {
            return self.forward_to_super();
        }

        let has_completion = function.header.kind == FunctionKind::TopLevel && self.tree.kind != ProgramKind::Module;
        let completion = has_completion.then(|| self.push(Constant::Undefined.into()));
        self.with_disposal(function.body_scope, |this| match completion {
            Some(completion) => this.statements_with_completion(&function.body, completion),
            None => this.statements(&function.body),
        });
        self.leave(Exit::Return, completion);
    }

    fn refuse_call_of_class(&mut self) {
        if !matches!(self.function.header.kind, FunctionKind::BaseConstructor | FunctionKind::DerivedConstructor) {
            return;
        }
        let message = match self.tree.text(self.function.header.name).to_string() {
            name if name.is_empty() => "Class constructors cannot be invoked without 'new'".into(),
            name => format!("Class constructor {name} cannot be invoked without 'new'"),
        };
        self.unless(
            |target| JumpIfUndefined { when: false, src: Reg::NEW_TARGET, target },
            |this| this.throw_error(Runtime::NewTypeError, message),
        );
    }

    fn bind_implicit_variables(&mut self) {
        let function = self.function;
        if function.this.is_some() && !function.header.strict && function.header.kind != FunctionKind::TopLevel {
            self.emit(CoerceThis { dst: Reg::THIS, src: Reg::THIS });
        }
        self.store_if_used(function.this, Reg::THIS);
        self.store_if_used(function.new_target, Reg::NEW_TARGET);
        self.store_if_used(function.callee, Reg::CALLEE);
        self.store_if_used(function.self_binding, Reg::CALLEE);
        if let Some(arguments) = function.arguments {
            self.define_variable(arguments, |this, dst| match function.mapped_parameters {
                Some(_) => this.emit(CreateMappedArguments { dst, context: this.context() }),
                None => this.emit(CreateArguments { dst }),
            });
        }
    }

    fn bind_parameters(&mut self) {
        let function = self.function;
        // The array is made first, while the registers still hold the arguments as they were passed.
        let rest = function.rest.map(|target| {
            let dst = self.temporary();
            self.emit(CreateRest { dst, start: function.parameters.len() as u32 });
            (target, dst)
        });
        for (index, &Element { target, default }) in (0..).zip(&function.parameters) {
            let argument = Reg::FIRST_PARAMETER.offset(index);
            self.apply_default(argument, default);
            // With two parameters of one name, the variable is the later one's register.
            let is_in_place = matches!(self.tree[target].kind, ExprKind::Identifier(reference)
                if matches!(self.tree[reference].binding, Binding::Variable(variable)
                    if matches!(self.tree[variable].location, Location::Parameter(_))));
            if !is_in_place {
                self.assign_register(target, argument);
            }
        }
        if let Some((target, array)) = rest {
            self.assign_register(target, array);
        }
    }

    /// Creates the bindings that a script or a sloppy eval declares outside itself.
    fn declare_outside(&mut self) {
        let OuterDeclarations { vars, functions, block_functions, lexicals } = &self.tree.declarations;
        if vars.is_empty() && functions.is_empty() && block_functions.is_empty() && lexicals.is_empty() {
            return;
        }
        match self.tree.declaration_object {
            Some(object) => self.define_variable(object, |this, dst| {
                this.call_runtime(dst, Runtime::DeclareEvalVariables, [Argument::Variable(object)]);
            }),
            None => self.run(Runtime::DeclareGlobals, []),
        }
    }

    fn start_generator(&mut self) {
        let create =
            if self.function.header.is_async { Runtime::CreateAsyncGenerator } else { Runtime::CreateGenerator };
        let generator = self.runtime_value(create, [Reg::CALLEE.into()]);
        self.coroutine = Some(generator);
        // Only `next` resumes a generator that has not started, and what it sends is dropped.
        let dst = self.with_temporaries(Self::temporary);
        self.emit(Suspend { dst, coroutine: generator, value: generator, point: 0 });
    }

    /// The body of a derived class's default constructor, which passes its arguments on without iterating them.
    fn forward_to_super(&mut self) {
        let base = self.temporary();
        self.emit(GetPrototype { dst: base, src: Reg::CALLEE });
        self.push(Reg::NEW_TARGET.into());
        let rest = self.temporary();
        self.emit(CreateRest { dst: rest, start: 0 });
        self.either(
            |target| JumpIfTest { when: true, src: rest, test: ValueTest::PristineArray, target },
            |this| this.invoke(Invocation::Construct, base, base, Passing::InArray, None),
            |this| this.invoke(Invocation::Construct, base, base, Passing::SpreadLast(1), None),
        );
        self.initialize_instance(self.function.initializer, base);
        self.emit(Return { src: base });
    }

    /// Returns `value`, or `undefined`, once nothing is left to unwind.
    pub(super) fn return_from_function(&mut self, value: Option<Reg>) {
        if self.function.header.kind == FunctionKind::DerivedConstructor {
            return self.return_from_derived_constructor(value);
        }
        let mut src = self.or_undefined(value);
        if let Some(coroutine) = self.coroutine.filter(|_| !self.function.header.is_generator) {
            src = self.runtime_value(Runtime::AsyncResolve, [coroutine.into(), src.into()]);
        }
        self.emit(Return { src });
    }

    fn return_from_derived_constructor(&mut self, value: Option<Reg>) {
        if let Some(src) = value {
            self.unless(
                |target| JumpIfUndefined { when: true, src, target },
                |this| {
                    this.emit(CheckObject { message: ObjectCheck::ConstructorResult, src });
                    this.emit(Return { src });
                },
            );
        }
        let src = self.variable(self.function.this.expect("a derived constructor has `this`"));
        let name = self.tables.constant("this");
        self.emit(CheckInitialized { src, name });
        self.emit(Return { src });
    }
}
