//! Builds the tree of one function from boa's, in one walk that also feeds the resolver.
//!
//! The pre-parser has found the source valid. The only early error left is a clash between a direct eval's `var` and a
//! variable around the call.

mod class;
mod data;
mod declaration;
mod deferred;
mod expression;
mod function;
mod literal;
mod module;
mod operator;
mod pattern;
mod plain;
mod statement;
mod text;

use std::sync::Arc;

use boa_interner::Interner;
use rustc_hash::FxHashMap;

use crate::ast::{Expr, ExprKind, FunctionHeader, FunctionKind, ModuleEntries, Stmt};
use crate::boa::Respelled;
use crate::environment::Place;
use crate::error::EarlyError;
use crate::outline::{Capture, FunctionFlags, FunctionOutline, ModuleOutline};
use crate::resolve::Resolver;
use crate::{Binding, Deferred, Environment, ExprId, FunctionId, Name, Position, PrivateId, ProgramKind, SourceOrigin};
use crate::{RefId, ScopeId, ScopeKind, StmtId, SyntaxTree, Unit, VarId, VariableKind};

type Lowered<T> = Result<T, EarlyError>;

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

impl Home {
    fn variable(self) -> Hidden {
        if self.is_static { Hidden::StaticHome } else { Hidden::Home }
    }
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
    fn spelling(self) -> &'static str {
        match self {
            Hidden::This => "this",
            Hidden::NewTarget => "new.target",
            Hidden::Callee => ".callee",
            Hidden::Home => ".home",
            Hidden::StaticHome => ".static_home",
            Hidden::Initializer => ".initializer",
            Hidden::Object => ".object",
        }
    }
}

struct Lowering<'a> {
    unit: Unit<'a>,
    source: &'a [u8],
    /// What the inner functions use of this one's variables.
    captures: &'a [Capture],
    outer_environment: Option<(Arc<Environment>, Place)>,
    /// The text whose tree is being walked.
    text: Respelled,
    interner: Interner,
    /// The start of a chain, lowered ahead of the part that it stands in, with the index of its edit.
    lowered_prefix: Option<(usize, ExprId)>,
    resolver: Resolver<'a>,
    context: Context,
    outer: declaration::OuterNames,
    pending: deferred::Pending,
    /// By class. Those of the classes around the function are under `None`.
    private_names: FxHashMap<(Option<ScopeId>, Name), PrivateId>,
    /// The function's classes around the current place, outermost first.
    class_scopes: Vec<ScopeId>,
    undefined_reads: Vec<(ExprId, RefId)>,
    module: module::ModuleBuilder,
    /// The place of the last node, for nodes that have none.
    last_position: Position,
}

/// Builds the tree of a source's top level.
pub(crate) fn top_level<'a>(unit: Unit<'a>, origin: SourceOrigin<'a>, module: &ModuleOutline) -> Lowered<SyntaxTree> {
    let outline = unit.outline.functions.last().expect("the top level has an outline");
    let mut lowering = Lowering::new(unit, outline);
    lowering.enter_top_level(outline, origin);
    lowering.module_requests(module);
    let body = lowering.body(outline)?;
    lowering.module_exports(module);
    lowering.finish_function(body, None);
    Ok(lowering.into_tree())
}

/// Builds the tree of a deferred function.
pub(crate) fn function<'a>(
    unit: Unit<'a>,
    outer: &'a Arc<Environment>,
    deferred: &Deferred,
    header: &FunctionHeader,
) -> Lowered<SyntaxTree> {
    let outline = &unit.outline.functions[deferred.outline as usize];
    let mut lowering = Lowering::new(unit, outline);
    let parent = lowering.enter_surroundings(outer, &deferred.surroundings);
    let name = lowering.resolver.names.intern(outer.names.text(header.name));
    lowering.own_function(outline, parent, FunctionHeader { name, debug_name: name, ..header.clone() })?;
    Ok(lowering.into_tree())
}

impl<'a> Lowering<'a> {
    fn new(unit: Unit<'a>, function: &FunctionOutline) -> Self {
        let scope = ScopeId(0);
        let receiver = Receiver { scope, kind: FunctionKind::TopLevel, home: None, this_is_initialized: true };
        let strict = function.flags.contains(FunctionFlags::STRICT);
        Lowering {
            unit,
            source: unit.source.bytes(),
            captures: &unit.outline.captures[function.captures.start as usize..function.captures.end as usize],
            outer_environment: None,
            text: Respelled::default(),
            interner: Interner::new(),
            lowered_prefix: None,
            resolver: Resolver::new(),
            context: Context::new(SyntaxTree::ROOT, scope, receiver, strict),
            outer: declaration::OuterNames::default(),
            pending: deferred::Pending::default(),
            private_names: FxHashMap::default(),
            class_scopes: Vec::new(),
            undefined_reads: Vec::new(),
            module: module::ModuleBuilder::default(),
            last_position: function.range.start,
        }
    }

    fn enter_top_level(&mut self, outline: &FunctionOutline, origin: SourceOrigin<'a>) {
        let mut parent = None;
        if let SourceOrigin::DirectEval(caller, site) = origin {
            parent = Some(self.enter_surroundings(caller, &site.surroundings));
            self.context.in_parameters = site.in_parameters && !site.strict;
            self.outer.var_scope = Some(ScopeId(site.var_depth));
        }
        let kind = match self.unit.kind {
            ProgramKind::Script | ProgramKind::Repl => ScopeKind::Script,
            ProgramKind::Eval => ScopeKind::Eval,
            ProgramKind::Module => ScopeKind::Module,
        };
        let scope = self.resolver.add_scope(kind, parent, Some(SyntaxTree::ROOT));
        self.add_outlined_function(outline, scope);
        self.context.scope = scope;
        self.context.var_scope = (self.context.strict && kind != ScopeKind::Script).then_some(scope);
    }

    fn into_tree(mut self) -> SyntaxTree {
        let (declarations, declaration_object) = self.outer_declarations();
        self.resolver.finish();
        let mut scopes = Box::default();
        let mut eval_sites = Box::default();
        if !self.pending.is_empty() {
            let (contexts, exits) = self.resolver.export_scopes();
            scopes = contexts;
            eval_sites = self.settle_deferred_code(&exits);
        }
        let mut arenas = self.resolver.arenas;
        for (expression, reference) in self.undefined_reads {
            if arenas[reference].binding == Binding::Global && arenas[reference].dynamic.is_none() {
                arenas[expression].kind = ExprKind::Undefined;
            }
        }
        let scope = arenas[SyntaxTree::ROOT].scope;
        let module = match arenas[scope].kind {
            ScopeKind::Module => self.module.finish(scope, &arenas),
            _ => ModuleEntries::default(),
        };
        let environment =
            Environment { names: self.resolver.names.into_names(), scopes, outer: self.outer_environment };
        SyntaxTree {
            kind: self.unit.kind,
            environment: Arc::new(environment),
            eval_sites,
            declarations,
            declaration_object,
            module,
            arenas,
        }
    }

    fn is_spelled(&self, name: Name, ascii: &str) -> bool {
        self.resolver.names.text(name).is(ascii)
    }

    /// Runs one level of the recursion over boa's tree.
    fn deeper<T>(&mut self, lower: impl FnOnce(&mut Self) -> Lowered<T>) -> Lowered<T> {
        crate::with_stack(|| lower(self))?
    }

    fn add_expression(&mut self, kind: ExprKind, position: Position, assigns: bool) -> ExprId {
        self.resolver.arenas.add(Expr { kind, position, assigns })
    }

    /// Adds the node that `build` makes, noting whether anything in it assigns to an identifier.
    fn node(&mut self, build: impl FnOnce(&mut Self) -> Lowered<(ExprKind, Position)>) -> Lowered<ExprId> {
        let before = self.context.assignments;
        if self.unit.options.should_stop() {
            return Err(EarlyError::stopped());
        }
        let (kind, position) = self.deeper(build)?;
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
        let variable = match self.find_hidden(scope, hidden) {
            Some(variable) => variable,
            None => {
                assert!(!self.resolver.is_outer(scope), "the pre-parser has seen every use");
                let name = self.resolver.names.intern_ascii(hidden.spelling());
                self.resolver.declare(scope, name, VariableKind::Hidden)
            }
        };
        self.resolver.mark_used(variable, Some(self.context.function));
        variable
    }

    fn find_hidden(&mut self, scope: ScopeId, hidden: Hidden) -> Option<VarId> {
        let text = crate::Text::Latin1(hidden.spelling().as_bytes());
        let name = match self.resolver.names.find(text) {
            None if self.resolver.is_outer(scope) => self.resolver.names.intern(text),
            known => known?,
        };
        self.resolver.find(scope, name)
    }

    /// Notes an `await`, which makes a top level asynchronous.
    fn note_await(&mut self) {
        self.resolver.arenas[self.context.function].header.is_async = true;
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
