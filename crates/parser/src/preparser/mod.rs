//! The pre-parser: one pass over a whole source, with the full grammar and every early error, that builds no tree.
//!
//! It alone decides whether a source is valid. What it leaves is an [`Outline`]. It never goes back: a parenthesized
//! list or a literal that turns out to be parameters or a pattern is judged by what [`expression::Expr`] kept of it.

mod binding;
mod class;
mod cover;
mod errors;
mod expression;
mod function;
mod literal;
mod loops;
mod module;
mod operators;
mod primary;
mod scopes;
mod statement;

use std::ops::Range;

use rustc_hash::FxHashSet;

use self::expression::Target;
use self::scopes::{ScopeKind, Scopes};
use self::statement::Label;
use crate::ast::FunctionKind;
use crate::boa::{Edit, Form};
use crate::environment::EvalSite;
use crate::error::EarlyError;
use crate::lexer::{Fault, Kind, Lexer, Token};
use crate::outline::{FunctionFlags, ModuleOutline, Outline};
use crate::{Environment, Options, Position, ProgramKind, SourceOrigin, stack};

/// How deeply statements, expressions and patterns may nest, taken together.
const MAX_NESTING: u32 = 12_000;
/// The stack is checked at every level of nesting that is a multiple of this.
const STACK_CHECK_INTERVAL: u32 = 16;

/// The reason is in [`PreParser::error`]. Keeping it out of results makes them fit in registers.
struct Failed;

type Parsed<T = ()> = Result<T, Failed>;

/// What the code at the current place may do. Each function, field initializer and static block has its own.
#[derive(Clone, Copy, Default)]
struct Context {
    strict: bool,
    yield_is_operator: bool,
    await_is_operator: bool,
    await_is_reserved: bool,
    allows_return: bool,
    allows_new_target: bool,
    allows_super_property: bool,
    allows_super_call: bool,
    /// In a field's initializer or a static block.
    forbids_arguments: bool,
    allows_break: bool,
    allows_continue: bool,
    /// The names that are being declared are exported too.
    exports_bindings: bool,
    /// The labels from this one on belong to this function.
    first_label: u32,
    /// The nesting at which the function's own code begins.
    base_depth: u32,
    statement_depth: u32,
    /// The last `yield` or `await` operator, and the last `await` that was a name. Parameters may contain neither,
    /// which for an arrow is known only afterwards.
    last_suspension: Option<Position>,
    last_await_name: Option<Position>,
}

/// What the nearest function that is not an arrow has been asked for, each by the place of the last request.
#[derive(Clone, Copy, Default)]
struct Uses {
    this: Option<Position>,
    new_target: Option<Position>,
    arguments: Option<Position>,
    super_property: Option<Position>,
    super_call: Option<Position>,
    /// Where the parameters of that function are, if it can be a constructor.
    constructor: Option<Position>,
    this_property_count: u32,
}

struct PreParser<'a> {
    source: &'a [u8],
    options: Options<'a>,
    kind: ProgramKind,
    lexer: Lexer<'a>,
    /// The next token, which has not been consumed.
    token: Token,
    previous: Range<Position>,
    error: Option<EarlyError>,

    context: Context,
    uses: Uses,
    last_eval: Option<Position>,
    scopes: Scopes<'a>,
    labels: Vec<Label>,
    depth: u32,
    /// What the open functions add to the depth.
    extra_depth: u32,
    /// Counts the statements and expressions that boa would have to hold at once.
    weight: u32,

    /// Where the current AssignmentExpression begins, which is the only place where an arrow function can.
    arrow_start: Position,
    arrow_allows_in: bool,
    /// The first thing in the current literal that only a pattern may have.
    pattern_only: Option<(Position, &'static str)>,
    /// The parts of the expressions under way that matter if those turn out to be patterns or parameters.
    targets: Vec<Target>,

    outline: Outline,
    module: ModuleOutline,
    exported_names: FxHashSet<Vec<u16>>,
}

/// Checks a whole source, and outlines it.
pub(crate) fn preparse<'a>(
    source: &'a [u8],
    kind: ProgramKind,
    origin: SourceOrigin<'_>,
    options: Options<'a>,
) -> Result<(Outline, ModuleOutline), EarlyError> {
    let mut parser = PreParser::new(source, kind, options);
    match stack::with_stack(|| parser.program(origin)) {
        Ok(Ok(())) => {
            parser.outline.edits.sort_unstable_by_key(Edit::order);
            parser.outline.inspects_calls |= parser.scopes.has_inspected_function();
            Ok((parser.outline, parser.module))
        }
        Ok(Err(Failed)) => Err(parser.error.expect("a failure records its reason")),
        Err(error) => Err(error.into()),
    }
}

impl<'a> PreParser<'a> {
    fn new(source: &'a [u8], kind: ProgramKind, options: Options<'a>) -> Self {
        let is_module = kind == ProgramKind::Module;
        let may_await = is_module || kind == ProgramKind::Repl;
        PreParser {
            source,
            options,
            kind,
            lexer: Lexer::new(source, 0, is_module),
            token: Token { kind: Kind::End, fault: Fault::None, after_newline: false, start: 0, end: 0 },
            previous: 0..0,
            error: None,
            context: Context {
                strict: is_module,
                await_is_operator: may_await,
                await_is_reserved: may_await,
                first_label: 1,
                ..Context::default()
            },
            uses: Uses::default(),
            last_eval: None,
            scopes: Scopes::new(match kind {
                ProgramKind::Module => ScopeKind::Module,
                ProgramKind::Script | ProgramKind::Eval => ScopeKind::Script,
                ProgramKind::Repl => ScopeKind::Function,
            }),
            labels: vec![Label::default()],
            depth: 0,
            extra_depth: 0,
            weight: 0,
            arrow_start: 0,
            arrow_allows_in: true,
            pattern_only: None,
            targets: Vec::new(),
            outline: Outline::default(),
            module: ModuleOutline::default(),
            exported_names: FxHashSet::default(),
        }
    }

    fn program(&mut self, origin: SourceOrigin<'_>) -> Parsed {
        let mut caller = None;
        self.advance();
        match origin {
            SourceOrigin::DynamicFunction { body_start } => self.dynamic_function(body_start)?,
            SourceOrigin::Host => _ = self.body(Kind::End)?,
            SourceOrigin::DirectEval(environment, site) => {
                caller = Some((&**environment, site));
                self.inherit(site);
                self.body(Kind::End)?;
            }
        }
        self.check_private_names(caller)?;
        self.check_exported_bindings()?;
        if matches!(self.kind, ProgramKind::Module | ProgramKind::Eval) {
            self.scopes.close_top_level();
        }
        let whole = 0..self.source.len() as Position;
        let mut top_level = function::blank_outline(FunctionKind::TopLevel, FunctionFlags::SIMPLE_PARAMETERS, 0);
        top_level.range = whole.clone();
        top_level.body = whole;
        top_level.flags.set(FunctionFlags::STRICT, self.context.strict);
        self.record_function(top_level);
        Ok(())
    }

    /// Gives the code of a direct eval the rights of the place of the call.
    fn inherit(&mut self, site: &EvalSite) {
        let surroundings = &site.surroundings;
        self.context.strict = site.strict;
        self.context.allows_new_target = surroundings.receiver_kind != FunctionKind::TopLevel;
        self.context.allows_super_property = surroundings.home.is_some();
        self.context.allows_super_call = surroundings.receiver_kind == FunctionKind::DerivedConstructor;
        self.context.forbids_arguments = surroundings.receiver_kind == FunctionKind::Initializer;
    }

    /// Each `#name` that no class of the source declares must belong to a class around the direct eval.
    fn check_private_names(&mut self, caller: Option<(&Environment, &EvalSite)>) -> Parsed {
        for position in self.scopes.undeclared_private_names() {
            let name = self.spelling_at(position);
            if !caller.is_some_and(|(environment, site)| environment.has_private_name(site, &name)) {
                return self
                    .fail_at(position, format!("Private field '{name}' must be declared in an enclosing class"));
            }
        }
        Ok(())
    }

    fn advance(&mut self) {
        self.previous = self.token.start..self.token.end;
        self.token = self.lexer.next();
    }

    /// The token after the next one.
    fn peek(&self) -> Token {
        self.lexer.peek()
    }

    #[inline(always)]
    fn at(&self, kind: Kind) -> bool {
        self.token.kind == kind
    }

    /// Whether the next token is a word that is special in only one place, such as `from`.
    fn at_word(&self, word: &str) -> bool {
        self.at(Kind::Identifier) && self.lexer.text(self.token) == word.as_bytes()
    }

    #[inline(always)]
    fn eat(&mut self, kind: Kind) -> bool {
        let is_there = self.at(kind);
        if is_there {
            self.advance();
        }
        is_there
    }

    #[inline(always)]
    fn expect(&mut self, kind: Kind) -> Parsed {
        if self.eat(kind) { Ok(()) } else { self.unexpected() }
    }

    /// Whether a statement can end here.
    #[inline]
    fn at_statement_end(&self) -> bool {
        self.token.after_newline || matches!(self.token.kind, Kind::Semicolon | Kind::CloseBrace | Kind::End)
    }

    #[inline]
    fn semicolon(&mut self) -> Parsed {
        if self.eat(Kind::Semicolon) {
            return Ok(());
        }
        if !self.at_statement_end() {
            return self.missing_semicolon();
        }
        self.insert_semicolon();
        Ok(())
    }

    fn insert_semicolon(&mut self) {
        self.edit_from(self.previous.end, Form::Semicolon);
    }

    /// Records an edit of the text from `start` to the end of the last token.
    fn edit_from(&mut self, start: Position, form: Form) {
        self.outline.edits.push(Edit { start, end: self.previous.end, form });
    }

    /// Consumes a token, and records an edit of it.
    fn advance_as(&mut self, form: Form) {
        self.advance();
        self.edit_from(self.previous.start, form);
    }

    /// Runs `parse` one level of nesting further in.
    #[inline(always)]
    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.depth += 1;
        let result = if self.depth.is_multiple_of(STACK_CHECK_INTERVAL) { self.guarded(parse) } else { parse(self) };
        self.depth -= 1;
        result
    }

    #[cold]
    #[inline(never)]
    fn guarded<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth + self.extra_depth > MAX_NESTING {
            return self.give_up(EarlyError::too_deep());
        }
        stack::with_stack(|| parse(self)).unwrap_or_else(|error| self.give_up(error.into()))
    }

    /// Counts one more statement or expression, and stops if the host has asked for that.
    #[inline(always)]
    fn count_node(&mut self) -> Parsed {
        self.weight += 1;
        if self.options.should_stop() { self.give_up(EarlyError::stopped()) } else { Ok(()) }
    }
}
