//! Lowers boa's tree to ours in one walk, which also feeds the resolver and finds the early errors that boa leaves.

mod class;
mod declaration;
mod eval;
mod expression;
mod function;
mod literal;
mod module;
mod operator;
mod pattern;
mod piece;
mod statement;

pub(crate) use eval::EvalSite;

use crate::ast::{Expr, ExprKind, FunctionKind, Stmt};
use crate::error::EarlyError;
use crate::front::{Body, Input, Tree};
use crate::resolve::Resolver;
use crate::{Binding, ExprId, FunctionId, Name, Names, Position, PrivateId, Program};
use crate::{ProgramKind, RefId, ScopeId, ScopeKind, Source, StmtId, VarId, VariableKind};
use boa_ast::Spanned;
use boa_interner::Sym;
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

type Lowered<T> = Result<T, EarlyError>;

/// What to lower.
#[derive(Clone, Copy)]
pub(crate) struct Request<'a> {
    pub source: &'a Rc<Source>,
    pub input: Input<'a>,
    pub kind: ProgramKind,
    pub origin: Origin<'a>,
}

/// Where a source comes from.
#[derive(Clone, Copy)]
pub(crate) enum Origin<'a> {
    Host,
    /// With the place of the call.
    DirectEval(&'a Program, ScopeId),
    /// `new Function`, with where the function's body must open.
    DynamicFunction {
        body_start: Position,
    },
}

/// The nearest function that is not an arrow: the one whose `this`, `arguments` and `super` are meant.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Receiver {
    scope: ScopeId,
    kind: FunctionKind,
    home: Option<Home>,
    /// False in a derived constructor until `super(...)` has certainly run.
    this_is_initialized: bool,
}

/// The class or object literal that `super` refers to.
#[derive(Clone, Copy, Debug)]
struct Home {
    scope: ScopeId,
    is_static: bool,
}

/// Where lowering stands in one function.
struct Context {
    function: FunctionId,
    scope: ScopeId,
    /// Takes the `var`s. `None` where they go outside the program.
    var_scope: Option<ScopeId>,
    receiver: Receiver,
    strict: bool,
    /// In a parameter's initializer, or at the top level of an eval that one calls.
    in_parameters: bool,
    loop_depth: u32,
    /// Counts the assignments to identifiers so far.
    assignments: u32,
    block_functions: Vec<declaration::BlockFunction>,
}

/// The hidden variables that are found by name.
#[derive(Clone, Copy)]
enum Hidden {
    This,
    NewTarget,
    Callee,
    Home,
    StaticHome,
    Initializer,
    Object,
}

impl Hidden {
    /// No identifier is spelled like these.
    const NAMES: [&str; 7] = ["this", "new.target", ".callee", ".home", ".static_home", ".initializer", ".object"];
}

struct Lowering<'a> {
    tree: Tree<'a>,
    request: Request<'a>,
    pieces_lowered: usize,
    resolver: Resolver,
    names: Names,
    /// Our name for each of boa's, by its number.
    symbols: Vec<Option<Name>>,
    hidden_names: [Name; Hidden::NAMES.len()],
    arguments_name: Name,
    context: Context,
    outer: declaration::OuterNames,
    private_names: FxHashMap<(ScopeId, Name), PrivateId>,
    /// The classes around the current place, outermost first.
    class_scopes: Vec<ScopeId>,
    this_properties: FxHashSet<(ScopeId, Name)>,
    undefined_reads: Vec<(ExprId, RefId)>,
    eval_sites: FxHashMap<ScopeId, EvalSite>,
    module: module::ModuleBuilder,
    /// The place of the last node, for errors about nodes that have none.
    last_position: Position,
}

/// Builds the program of `body`.
pub(crate) fn lower<'a>(body: Body<'_>, tree: Tree<'a>, request: Request<'a>) -> Lowered<Program> {
    let mut lowering = Lowering::new(tree, request);
    lowering.enter_top_level(matches!(body, Body::Statements(_, true) | Body::Module(_)));
    let body = match (body, request.origin) {
        (Body::Statements(items, _), Origin::DynamicFunction { body_start }) => {
            lowering.dynamic_function(items, body_start)?
        }
        (Body::Statements(items, _), _) => lowering.statements(items)?,
        (Body::Module(items), _) => lowering.module_items(items)?,
    };
    if lowering.pieces_lowered != request.input.cuts.pieces.len() {
        return lowering.error("The source was cut in the middle of a statement");
    }
    lowering.finish_function(body, None);
    lowering.into_program()
}

impl<'a> Lowering<'a> {
    fn new(tree: Tree<'a>, request: Request<'a>) -> Self {
        let mut names = Names::new();
        let scope = ScopeId(0);
        let receiver = Receiver { scope, kind: FunctionKind::TopLevel, home: None, this_is_initialized: true };
        Lowering {
            request,
            pieces_lowered: 0,
            resolver: Resolver::default(),
            symbols: vec![None; tree.symbol_bound()],
            tree,
            hidden_names: Hidden::NAMES.map(|name| names.intern_ascii(name)),
            arguments_name: names.intern_ascii("arguments"),
            names,
            context: Context::new(Program::TOP_LEVEL, scope, receiver, false),
            outer: declaration::OuterNames::default(),
            private_names: FxHashMap::default(),
            class_scopes: Vec::new(),
            this_properties: FxHashSet::default(),
            undefined_reads: Vec::new(),
            eval_sites: FxHashMap::default(),
            module: module::ModuleBuilder::default(),
            last_position: 0,
        }
    }

    fn enter_top_level(&mut self, strict: bool) {
        let parent = match self.request.origin {
            Origin::DirectEval(caller, scope) => Some(self.import_caller(caller, scope)),
            _ => None,
        };
        let kind = match self.request.kind {
            ProgramKind::Script | ProgramKind::Repl => ScopeKind::Script,
            ProgramKind::Eval => ScopeKind::Eval,
            ProgramKind::Module => ScopeKind::Module,
        };
        let scope = self.resolver.add_scope(kind, parent, Some(Program::TOP_LEVEL));
        self.add_function(FunctionKind::TopLevel, scope, strict, 0..self.tree.source.len() as Position);
        self.context.scope = scope;
        self.context.strict = strict;
        self.context.var_scope = (strict && kind != ScopeKind::Script).then_some(scope);
    }

    fn into_program(mut self) -> Lowered<Program> {
        let declarations = self.outer_declarations();
        let exports = self.exported_variables()?;
        let mut arenas = self.resolver.finish(self.names.count());
        for (expression, reference) in self.undefined_reads {
            if arenas[reference].binding == Binding::Global && arenas[reference].dynamic.is_none() {
                arenas[expression].kind = ExprKind::Undefined;
            }
        }
        Ok(Program {
            kind: self.request.kind,
            source: self.request.source.clone(),
            names: self.names,
            declarations,
            module: self.module.finish(&exports, &arenas),
            companion: Default::default(),
            arenas,
            eval_sites: self.eval_sites,
        })
    }

    fn name(&mut self, symbol: Sym) -> Name {
        if let Some(name) = self.symbols[symbol.get()] {
            return name;
        }
        let name = self.names.intern_utf16(self.tree.spelling(symbol));
        self.symbols[symbol.get()] = Some(name);
        name
    }

    fn is_spelled(&mut self, symbol: Sym, ascii: &str) -> bool {
        let name = self.name(symbol);
        self.names.text(name).is(ascii)
    }

    fn prefixed(&mut self, prefix: &str, name: Name) -> Name {
        let units: Vec<u16> = prefix.encode_utf16().chain(self.names.text(name).to_utf16()).collect();
        self.names.intern_utf16(&units)
    }

    /// Where `node` starts. Not for operators, whose spans boa computes by walking their operands.
    fn start(&mut self, node: &impl Spanned) -> Position {
        self.last_position = self.tree.positions.of(node.span().start());
        self.last_position
    }

    fn error<T>(&self, message: impl Into<String>) -> Lowered<T> {
        Err(EarlyError::syntax(message, self.last_position))
    }

    fn add_expression(&mut self, kind: ExprKind, position: Position, assigns: bool) -> ExprId {
        self.resolver.arenas.add(Expr { kind, position, assigns })
    }

    /// Adds the node that `build` makes, noting whether anything in it assigns to an identifier.
    fn node(&mut self, build: impl FnOnce(&mut Self) -> Lowered<(ExprKind, Position)>) -> Lowered<ExprId> {
        let before = self.context.assignments;
        if self.request.input.options.should_stop() {
            return Err(EarlyError::stopped());
        }
        let (kind, position) = crate::with_stack(|| build(self))?;
        Ok(self.add_expression(kind, position, self.context.assignments != before))
    }

    fn position_of(&self, expression: ExprId) -> Position {
        self.resolver.arenas[expression].position
    }

    fn add_statement(&mut self, statement: Stmt) -> StmtId {
        self.resolver.arenas.add(statement)
    }

    /// Lowers each of `items`, in order.
    fn each<I, T>(
        &mut self,
        items: impl IntoIterator<Item = I>,
        mut lower: impl FnMut(&mut Self, I) -> Lowered<T>,
    ) -> Lowered<Box<[T]>> {
        let items = items.into_iter();
        let mut lowered = Vec::with_capacity(items.size_hint().0);
        for item in items {
            lowered.push(lower(self, item)?);
        }
        Ok(lowered.into())
    }

    /// Runs `lower` inside a new scope.
    fn scoped<T>(&mut self, kind: ScopeKind, lower: impl FnOnce(&mut Self, ScopeId) -> Lowered<T>) -> Lowered<T> {
        let outer = self.context.scope;
        let scope = self.resolver.add_scope(kind, Some(outer), Some(self.context.function));
        self.context.scope = scope;
        let result = lower(self, scope);
        self.context.scope = outer;
        result
    }

    /// The hidden variable of `scope`, for use by the current function. It is declared on its first use.
    fn use_hidden(&mut self, scope: ScopeId, hidden: Hidden) -> VarId {
        let variable = self.resolver.declare(scope, self.hidden_names[hidden as usize], VariableKind::Hidden);
        self.resolver.mark_used(variable, Some(self.context.function));
        variable
    }

    fn find_hidden(&self, scope: ScopeId, hidden: Hidden) -> Option<VarId> {
        self.resolver.declared(scope, self.hidden_names[hidden as usize])
    }

    /// Notes an `await`, which makes a top level asynchronous.
    fn note_await(&mut self) -> Lowered<()> {
        let function = &mut self.resolver.arenas[self.context.function];
        let may_await = matches!(self.request.kind, ProgramKind::Module | ProgramKind::Repl);
        function.is_async |= function.kind == FunctionKind::TopLevel && may_await;
        if function.is_async {
            return Ok(());
        }
        self.error("await is only valid in async functions and the top level bodies of modules")
    }
}

impl Context {
    fn new(function: FunctionId, scope: ScopeId, receiver: Receiver, strict: bool) -> Self {
        let block_functions = Vec::new();
        Context {
            function,
            scope,
            var_scope: Some(scope),
            receiver,
            strict,
            in_parameters: false,
            loop_depth: 0,
            assignments: 0,
            block_functions,
        }
    }
}
