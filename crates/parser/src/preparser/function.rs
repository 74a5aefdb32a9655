//! Functions of every kind, and the outline that each leaves.

use std::ops::Range;

use super::binding::Declarer;
use super::errors::{EVAL_OR_ARGUMENTS, RESERVED, REST_PARAMETER_NOT_LAST, STRICT_RESERVED};
use super::expression::{Expr, Shape, Target, Traits};
use super::literal::MemberHead;
use super::scopes::{NameId, ScopeKind};
use super::{Context, Parsed, PreParser, Uses};
use crate::ast::{FunctionKind, MethodKind};
use crate::boa::Form;
use crate::error::EarlyError;
use crate::lexer::Kind;
use crate::outline::{FunctionFlags, FunctionOutline};
use crate::{Position, ProgramKind};

/// Each parameter takes a register, and register numbers are 16 bits wide.
const MAX_PARAMETERS: u32 = 32_767;
/// A function counts as this many levels of nesting, since its code and scopes are freed by recursion.
const FUNCTION_NESTING: u32 = 4;

/// What is kept of a list of parameters.
pub(super) struct Parameters {
    pub range: Range<Position>,
    pub count: u32,
    /// How many come before the first that has a default or is a rest.
    pub length: u32,
    pub are_simple: bool,
}

impl Parameters {
    pub fn add(&mut self, is_plain_name: bool, is_optional: bool) {
        self.length += u32::from(self.length == self.count && !is_optional);
        self.count += 1;
        self.are_simple &= is_plain_name;
    }
}

pub(super) fn blank_outline(kind: FunctionKind, flags: FunctionFlags, start: Position) -> FunctionOutline {
    FunctionOutline {
        kind,
        method_kind: MethodKind::Method,
        flags,
        range: start..start,
        name: None,
        parameters: start..start,
        body: start..start,
        length: 0,
        this_property_count: 0,
        captures: 0..0,
    }
}

impl PreParser<'_> {
    /// Consumes `function` and any star.
    fn function_keyword(&mut self, start: Position, mut flags: FunctionFlags) -> FunctionOutline {
        self.advance();
        flags.set(FunctionFlags::GENERATOR, self.eat(Kind::Star));
        blank_outline(FunctionKind::Normal, flags, start)
    }

    /// The rest of a function expression from `function` on.
    pub(super) fn function_expression(&mut self, start: Position, flags: FunctionFlags) -> Parsed<Expr> {
        let mut function = self.function_keyword(start, flags);
        let mut name = None;
        if !self.at(Kind::OpenParen) {
            // The name is read by the rules of the function's own body.
            let inner = self.context_of(&function);
            let outer = std::mem::replace(&mut self.context, inner);
            name = Some(self.identifier()?);
            self.context = outer;
            function.name = Some(self.previous.start);
            function.flags |= FunctionFlags::BINDS_NAME;
        }
        let index = self.parameters_and_body(function, name)?;
        self.edit_from(start, Form::Function(index));
        Ok(Expr::with(Shape::Function, Traits::DATA))
    }

    /// A declaration, from `async` or `function` on. Gives the place of its name, which only a default export may lack.
    pub(super) fn function_declaration(&mut self, is_default_export: bool) -> Parsed<Option<Position>> {
        let start = self.token.start;
        let flags = if self.eat(Kind::Async) { FunctionFlags::ASYNC } else { FunctionFlags::empty() };
        let mut function = self.function_keyword(start, flags);
        let mut name = None;
        if !self.at(Kind::OpenParen) {
            let declarer = match self.scopes.current.kind {
                ScopeKind::Script | ScopeKind::Function => Declarer::Var,
                _ if self.context.strict || !function.flags.is_empty() => Declarer::Lexical,
                _ => Declarer::SloppyFunction,
            };
            let declared = self.binding_identifier(declarer)?;
            if declarer == Declarer::SloppyFunction {
                self.scopes.hoist(declared);
            }
            name = Some(declared);
            function.name = Some(self.previous.start);
        } else if !is_default_export {
            return self.fail_at(start, "Function statements require a function name");
        }
        let position = function.name;
        let index = self.parameters_and_body(function, name)?;
        self.edit_from(start, Form::FunctionDeclaration(index));
        Ok(position)
    }

    /// A method, an accessor or a constructor, from its parameters on.
    pub(super) fn method(&mut self, head: MemberHead, kind: FunctionKind) -> Parsed {
        let start = self.token.start;
        let function = FunctionOutline { method_kind: head.method_kind, ..blank_outline(kind, head.flags, head.start) };
        let index = self.parameters_and_body(function, None)?;
        self.edit_from(start, Form::Method(index));
        Ok(())
    }

    /// The text that `new Function` assembled. It must still be one function whose body opens at `body_start`, or else
    /// the parameters or the body were not valid on their own.
    pub(super) fn dynamic_function(&mut self, body_start: Position) -> Parsed {
        self.expect(Kind::OpenParen)?;
        let start = self.token.start;
        let flags = if self.eat(Kind::Async) { FunctionFlags::ASYNC } else { FunctionFlags::empty() };
        let mut function = self.function_keyword(start, flags);
        if self.eat(Kind::Identifier) {
            function.name = Some(self.previous.start);
        }
        let index = self.parameters_and_body(function, None)?;
        self.edit_from(start, Form::Function(index));
        if self.outline.functions[index as usize].body.start != body_start + 1 {
            return self.fail_at(body_start, "Arg string terminates parameters early");
        }
        if self.previous.end as usize != self.source.len() - 1 {
            return self.fail_at(self.previous.start, "Unexpected token '}'");
        }
        self.advance();
        self.insert_semicolon();
        Ok(())
    }

    fn context_of(&self, function: &FunctionOutline) -> Context {
        let is_async = function.flags.contains(FunctionFlags::ASYNC);
        let own = Context {
            strict: self.context.strict,
            yield_is_operator: function.flags.contains(FunctionFlags::GENERATOR),
            await_is_operator: is_async,
            await_is_reserved: is_async || self.kind == ProgramKind::Module,
            allows_return: true,
            allows_new_target: true,
            allows_super_property: function.kind != FunctionKind::Normal,
            allows_super_call: function.kind == FunctionKind::DerivedConstructor,
            forbids_arguments: function.kind == FunctionKind::Initializer,
            first_label: self.labels.len() as u32,
            base_depth: self.depth,
            ..Context::default()
        };
        if function.kind != FunctionKind::Arrow {
            return own;
        }
        let Context { allows_new_target, allows_super_property, allows_super_call, forbids_arguments, .. } =
            self.context;
        Context { allows_new_target, allows_super_property, allows_super_call, forbids_arguments, ..own }
    }

    /// Runs `parse` on a field's initializer or a static block. Those are parsed with the code around their class.
    pub(super) fn in_initializer(&mut self, is_block: bool, parse: impl FnOnce(&mut Self) -> Parsed) -> Parsed {
        let own = self.context_of(&blank_outline(FunctionKind::Initializer, FunctionFlags::empty(), 0));
        let context = Context {
            await_is_reserved: own.await_is_reserved || is_block,
            allows_return: false,
            base_depth: self.context.base_depth,
            statement_depth: self.context.statement_depth,
            ..own
        };
        let outer = std::mem::replace(&mut self.context, context);
        let outer_uses = std::mem::take(&mut self.uses);
        parse(self)?;
        self.context = outer;
        self.uses = outer_uses;
        Ok(())
    }

    /// Gives the index of the function's outline.
    fn parameters_and_body(&mut self, mut function: FunctionOutline, name: Option<NameId>) -> Parsed<u32> {
        let start = self.token.start;
        let context = self.context_of(&function);
        let outer = std::mem::replace(&mut self.context, context);
        let constructor = (function.kind != FunctionKind::Method).then_some(start);
        let outer_uses = std::mem::replace(&mut self.uses, Uses { constructor, ..Uses::default() });
        let outer_scope = self.scopes.open(ScopeKind::Function, start);
        let weight = self.weight;

        let parameters = self.parameters(function.method_kind)?;
        self.check_no_suspension(start)?;
        self.function_body(&mut function, &parameters)?;
        self.check_parameters(&parameters, function.kind != FunctionKind::Normal)?;
        self.scopes.close(outer_scope);
        if let (Some(name), Some(position)) = (name, function.name) {
            self.check_strict_binding(name, position)?;
            self.scopes.name(name).names_sloppy_function |= !self.context.strict;
            if function.flags.contains(FunctionFlags::BINDS_NAME) {
                self.scopes.resolve(name, start);
            }
        }
        function.this_property_count = self.uses.this_property_count;
        let index = self.finish_function(function, parameters);

        self.context = outer;
        self.uses = outer_uses;
        self.weight = weight;
        Ok(index)
    }

    /// The rest of an arrow function from `=>` on. The names of its parameters are the targets from `first_target` on.
    pub(super) fn arrow(
        &mut self,
        start: Position,
        flags: FunctionFlags,
        parameters: Parameters,
        first_target: usize,
        allows_in: bool,
    ) -> Parsed<Expr> {
        self.check_no_suspension(start)?;
        if let Some(position) = self.context.last_await_name
            && position >= start
            && flags.contains(FunctionFlags::ASYNC)
        {
            return self.fail_at(position, RESERVED);
        }
        let mut function = blank_outline(FunctionKind::Arrow, flags, start);
        let context = self.context_of(&function);
        let outer = std::mem::replace(&mut self.context, context);
        let outer_scope = self.scopes.open(ScopeKind::Function, parameters.range.start);
        let weight = self.weight;
        for index in first_target..self.targets.len() {
            if let Target::Name(reference) = self.targets[index] {
                let reference = *self.scopes.reference(reference);
                self.declare(reference.name, reference.position, Declarer::Parameter)?;
            }
        }
        self.targets.truncate(first_target);

        self.advance();
        if self.at(Kind::OpenBrace) {
            self.function_body(&mut function, &parameters)?;
        } else {
            function.flags |= FunctionFlags::EXPRESSION_BODY;
            function.body.start = self.token.start;
            self.as_function_nesting(|this| this.assignment(allows_in))?;
            function.body.end = self.previous.end;
        }
        self.check_parameters(&parameters, true)?;
        self.scopes.close(outer_scope);
        let index = self.finish_function(function, parameters);
        self.edit_from(start, Form::Function(index));

        self.context = outer;
        self.weight = weight;
        Ok(Expr::with(Shape::Arrow, Traits::DATA))
    }

    fn as_function_nesting<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.extra_depth += FUNCTION_NESTING;
        let result = parse(self);
        self.extra_depth -= FUNCTION_NESTING;
        result
    }

    fn parameters(&mut self, method_kind: MethodKind) -> Parsed<Parameters> {
        let start = self.token.start;
        self.expect(Kind::OpenParen)?;
        let mut parameters = Parameters { range: start + 1..start + 1, count: 0, length: 0, are_simple: true };
        let mut has_rest = false;
        let mut has_last_comma = false;
        while !self.at(Kind::CloseParen) {
            has_rest = self.eat(Kind::Ellipsis);
            let name = self.binding(Declarer::Parameter)?;
            if has_rest && self.at(Kind::Assign) {
                return self.fail("Rest parameter may not have a default initializer");
            }
            let is_optional = self.initializer()? || has_rest;
            parameters.add(name.is_some() && !is_optional, is_optional);
            if has_rest && self.at(Kind::Comma) {
                return self.fail(REST_PARAMETER_NOT_LAST);
            }
            has_last_comma = self.eat(Kind::Comma);
            if !has_last_comma {
                break;
            }
        }
        parameters.range.end = self.token.start;
        self.expect(Kind::CloseParen)?;
        let message = match method_kind {
            MethodKind::Getter if parameters.count > 0 => "Getter must not have any formal parameters.",
            MethodKind::Setter if parameters.count != 1 || has_last_comma => {
                "Setter must have exactly one formal parameter."
            }
            MethodKind::Setter if has_rest => "Setter function argument must not be a rest parameter",
            _ => return Ok(parameters),
        };
        self.fail_at(start, message)
    }

    /// Parameters, which began at `start`, may neither yield nor await.
    fn check_no_suspension(&mut self, start: Position) -> Parsed {
        match self.context.last_suspension.filter(|&position| position >= start) {
            None => Ok(()),
            Some(position) if self.source[position as usize] == b'y' => {
                self.fail_at(position, "Yield expression not allowed in formal parameter")
            }
            Some(position) => {
                self.fail_at(position, "Illegal await-expression in formal parameters of an async function")
            }
        }
    }

    fn function_body(&mut self, function: &mut FunctionOutline, parameters: &Parameters) -> Parsed {
        let parameter_scope = self.scopes.open_body(ScopeKind::Function, self.token.start);
        self.expect(Kind::OpenBrace)?;
        function.body.start = self.previous.end;
        let directive = self.as_function_nesting(|this| this.body(Kind::CloseBrace))?;
        if let Some(position) = directive.filter(|_| !parameters.are_simple) {
            return self.fail_at(position, "Illegal 'use strict' directive in function with non-simple parameter list");
        }
        function.body.end = self.token.start;
        self.advance();
        self.scopes.close(parameter_scope);
        Ok(())
    }

    /// Makes the checks that had to wait for the body, which may have made the function strict.
    fn check_parameters(&mut self, parameters: &Parameters, must_differ: bool) -> Parsed {
        if parameters.count > MAX_PARAMETERS {
            let message = format!("Too many parameters in function definition (only {MAX_PARAMETERS} allowed)");
            return self.give_up(EarlyError::syntax(message, parameters.range.start));
        }
        let strict = self.context.strict;
        if !strict && !must_differ && parameters.are_simple {
            return Ok(());
        }
        let is_special = |name: NameId| strict && is_unfit_for_strict_binding(self.scopes.names[name as usize].word);
        let faulty = self.scopes.own_bindings().find(|&(parameter, repeats)| repeats || is_special(parameter.name));
        match faulty {
            None => Ok(()),
            Some((parameter, true)) => {
                self.fail_at(parameter.position, "Duplicate parameter name not allowed in this context")
            }
            Some((parameter, false)) => self.check_strict_binding(parameter.name, parameter.position),
        }
    }

    pub(super) fn check_strict_binding(&mut self, name: NameId, position: Position) -> Parsed {
        let word = self.scopes.name(name).word;
        if !self.context.strict || !is_unfit_for_strict_binding(word) {
            return Ok(());
        }
        self.fail_at(position, if word.is_reserved_in_strict_code() { STRICT_RESERVED } else { EVAL_OR_ARGUMENTS })
    }

    fn finish_function(&mut self, mut function: FunctionOutline, parameters: Parameters) -> u32 {
        let inside = Some(parameters.range.start);
        let flags = &mut function.flags;
        flags.set(FunctionFlags::STRICT, self.context.strict);
        flags.set(FunctionFlags::SIMPLE_PARAMETERS, parameters.are_simple);
        flags.set(FunctionFlags::CONTAINS_EVAL, self.last_eval >= inside);
        flags.set(FunctionFlags::USES_THIS, self.uses.this >= inside);
        flags.set(FunctionFlags::USES_NEW_TARGET, self.uses.new_target >= inside);
        flags.set(FunctionFlags::USES_ARGUMENTS, self.uses.arguments >= inside);
        flags.set(FunctionFlags::USES_SUPER_PROPERTY, self.uses.super_property >= inside);
        flags.set(FunctionFlags::USES_SUPER_CALL, self.uses.super_call >= inside);
        function.range.end = self.previous.end;
        function.parameters = parameters.range;
        function.length = parameters.length;
        self.record_function(function)
    }

    pub(super) fn record_function(&mut self, mut function: FunctionOutline) -> u32 {
        let code = function.parameters.start..function.range.end;
        function.captures = self.scopes.close_function(code, &mut self.outline.captures);
        self.outline.functions.push(function);
        self.outline.functions.len() as u32 - 1
    }
}

fn is_unfit_for_strict_binding(word: Kind) -> bool {
    word.is_reserved_in_strict_code() || matches!(word, Kind::Eval | Kind::Arguments)
}
