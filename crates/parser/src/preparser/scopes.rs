//! Finds clashing declarations, and the variables that inner functions use, in constant time for each name.
//!
//! Every name heads three linked lists, latest first: its references that are still unresolved, its lexical bindings
//! and its `var`s. When a scope ends, each name that it declares takes the references that lie after the scope's
//! start. Nothing is handed from scope to scope, so the depth of nesting costs nothing.
//!
//! Entry 0 of each table is unused, and ends the lists.

use std::borrow::Cow;
use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::Position;
use crate::lexer::Kind;
use crate::outline::Capture;

/// A name, as an index in [`Scopes::names`].
pub(super) type NameId = u32;
/// An unresolved reference.
pub(super) type ReferenceId = u32;

#[derive(Clone, Copy)]
pub(super) struct NameState {
    /// What the word would be as a token.
    pub word: Kind,
    /// Its innermost label.
    pub label: u32,
    /// The last constructor that stores a property of this name in `this`.
    pub stored_by: Option<Position>,
    pub names_sloppy_function: bool,
    /// The source reads `arguments` or `caller` of it.
    pub is_inspected: bool,
    reference: ReferenceId,
    lexical: u32,
    var: u32,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Reference {
    pub name: NameId,
    pub position: Position,
    pub is_write: bool,
    previous: ReferenceId,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum LexicalKind {
    Plain,
    Parameter,
    /// A plain function in a block of sloppy code, which may be declared again.
    SloppyFunction,
    /// A `catch` parameter that is a plain name, which a `var` may pass.
    CatchParameter,
    /// A private accessor whose other half has not been seen.
    HalfAccessor {
        is_getter: bool,
        is_static: bool,
    },
}

#[derive(Clone, Copy)]
pub(super) struct Lexical {
    pub name: NameId,
    pub position: Position,
    kind: LexicalKind,
    previous: u32,
}

#[derive(Clone, Copy, Default)]
struct Var {
    name: NameId,
    /// Its last declaration. `None` if there is only a block's function, which may or may not be hoisted.
    declared_at: Option<Position>,
    previous: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ScopeKind {
    /// The top level of a script or an eval.
    Script,
    Module,
    /// A function's parameters or its body, or a static block.
    Function,
    Block,
    Switch,
    /// The private names of a class.
    Private,
}

#[derive(Clone, Copy)]
pub(super) struct Scope {
    pub kind: ScopeKind,
    start: Position,
    first_lexical: u32,
    /// The first lexical binding that a new one would clash with. In a body, the parameters count.
    first_rival: u32,
    /// The first `var` and the first lexical binding of the function.
    first_var: u32,
    first_in_function: u32,
}

pub(super) struct Scopes<'a> {
    pub current: Scope,
    pub names: Vec<NameState>,
    pub references: Vec<Reference>,
    ids: FxHashMap<Cow<'a, [u8]>, NameId>,
    /// The ids of one-letter names, which minified code is made of.
    letter_ids: [NameId; 128],
    free_reference: ReferenceId,
    lexicals: Vec<Lexical>,
    vars: Vec<Var>,
    /// The functions that have ended and are directly inside one that has not, in order.
    closed_functions: Vec<Range<Position>>,
    /// The captures of the functions that have not ended.
    captures: Vec<Capture>,
    private_names: Vec<NameId>,
}

impl<'a> Scopes<'a> {
    pub fn new(kind: ScopeKind) -> Self {
        let mut scopes = Scopes {
            current: Scope { kind, start: 0, first_lexical: 1, first_rival: 1, first_var: 1, first_in_function: 1 },
            names: Vec::new(),
            references: vec![Reference::default()],
            ids: FxHashMap::default(),
            letter_ids: [0; 128],
            free_reference: 0,
            lexicals: vec![Lexical { name: 0, position: 0, kind: LexicalKind::Plain, previous: 0 }],
            vars: vec![Var::default()],
            closed_functions: Vec::new(),
            captures: Vec::new(),
            private_names: Vec::new(),
        };
        scopes.add_name(Cow::Borrowed(&[]));
        scopes
    }

    /// The name that is spelled `text`, which has no escapes.
    #[inline]
    pub fn intern(&mut self, text: &'a [u8]) -> NameId {
        let known = match *text {
            [letter] => self.letter_ids[usize::from(letter & 0x7F)],
            _ => self.ids.get(text).copied().unwrap_or(0),
        };
        if known != 0 { known } else { self.add_name(Cow::Borrowed(text)) }
    }

    pub fn intern_owned(&mut self, text: String) -> NameId {
        self.ids.get(text.as_bytes()).copied().unwrap_or_else(|| self.add_name(Cow::Owned(text.into_bytes())))
    }

    fn add_name(&mut self, text: Cow<'a, [u8]>) -> NameId {
        let id = self.names.len() as NameId;
        self.names.push(NameState {
            word: Kind::of_word(&text),
            label: 0,
            stored_by: None,
            names_sloppy_function: false,
            is_inspected: false,
            reference: 0,
            lexical: 0,
            var: 0,
        });
        match *text {
            [letter] => self.letter_ids[usize::from(letter & 0x7F)] = id,
            [b'#', ..] => self.private_names.push(id),
            _ => {}
        }
        self.ids.insert(text, id);
        id
    }

    #[inline(always)]
    pub fn name(&mut self, name: NameId) -> &mut NameState {
        &mut self.names[name as usize]
    }

    #[inline(always)]
    pub fn reference(&mut self, reference: ReferenceId) -> &mut Reference {
        &mut self.references[reference as usize]
    }

    #[inline]
    pub fn refer(&mut self, name: NameId, position: Position) -> ReferenceId {
        let mut id = self.free_reference;
        if id == 0 {
            id = self.references.len() as ReferenceId;
            self.references.push(Reference::default());
        }
        self.free_reference = self.reference(id).previous;
        let previous = std::mem::replace(&mut self.name(name).reference, id);
        *self.reference(id) = Reference { name, position, is_write: false, previous };
        id
    }

    /// Takes back the latest reference to `name`.
    pub fn retract(&mut self, name: NameId) {
        let id = self.name(name).reference;
        let free = std::mem::replace(&mut self.free_reference, id);
        self.name(name).reference = std::mem::replace(&mut self.reference(id).previous, free);
    }

    /// Opens a scope that began at `start`, and gives the one to go back to.
    #[inline]
    pub fn open(&mut self, kind: ScopeKind, start: Position) -> Scope {
        let first_lexical = self.lexicals.len() as u32;
        let mut scope = Scope { kind, start, first_lexical, first_rival: first_lexical, ..self.current };
        if kind == ScopeKind::Function {
            scope.first_var = self.vars.len() as u32;
            scope.first_in_function = first_lexical;
        }
        std::mem::replace(&mut self.current, scope)
    }

    /// Opens the body of a function or a `catch`, whose parameters are in the current scope.
    pub fn open_body(&mut self, kind: ScopeKind, start: Position) -> Scope {
        let parameters = self.open(kind, start);
        self.current.first_rival = parameters.first_lexical;
        parameters
    }

    #[inline]
    pub fn close(&mut self, outer: Scope) {
        let scope = std::mem::replace(&mut self.current, outer);
        while self.lexicals.len() > scope.first_lexical as usize
            && let Some(lexical) = self.lexicals.pop()
        {
            self.name(lexical.name).lexical = lexical.previous;
            if scope.kind == ScopeKind::Private {
                self.drop_references(lexical.name, scope.start);
            } else {
                self.resolve(lexical.name, scope.start);
            }
        }
        if matches!(scope.kind, ScopeKind::Script | ScopeKind::Module | ScopeKind::Function) {
            self.close_vars(scope);
        }
    }

    pub fn close_top_level(&mut self) {
        self.close(self.current);
    }

    fn close_vars(&mut self, scope: Scope) {
        while self.vars.len() > scope.first_var as usize
            && let Some(var) = self.vars.pop()
        {
            self.name(var.name).var = var.previous;
            self.note_capture(var.name, scope.start);
            // If a block's function is not hoisted after all, the references belong to a scope further out.
            if var.declared_at.is_some() {
                self.drop_references(var.name, scope.start);
            }
        }
    }

    /// Gives the references to `name` from `start` on to one variable.
    pub fn resolve(&mut self, name: NameId, start: Position) {
        self.note_capture(name, start);
        self.drop_references(name, start);
    }

    /// The subject of a `for`-`in` or `for`-`of` sees a copy of the variables of the loop's head.
    pub fn resolve_subject(&mut self, start: Position) {
        for index in self.current.first_lexical as usize..self.lexicals.len() {
            self.resolve(self.lexicals[index].name, start);
        }
    }

    #[inline]
    fn drop_references(&mut self, name: NameId, start: Position) {
        loop {
            let id = self.name(name).reference;
            if id == 0 || self.reference(id).position < start {
                return;
            }
            self.retract(name);
        }
    }

    #[inline]
    fn note_capture(&mut self, name: NameId, start: Position) {
        if self.closed_functions.last().is_none_or(|function| function.end <= start) {
            return;
        }
        let mut capture = None;
        let mut id = self.name(name).reference;
        while id != 0 && self.reference(id).position >= start {
            let Reference { position, is_write, previous, .. } = *self.reference(id);
            if (capture.is_none() || is_write) && self.is_in_closed_function(position) {
                capture = Some(Capture { position, is_write });
                if is_write {
                    break;
                }
            }
            id = previous;
        }
        self.captures.extend(capture);
    }

    fn is_in_closed_function(&self, position: Position) -> bool {
        let index = self.closed_functions.partition_point(|function| function.end <= position);
        self.closed_functions.get(index).is_some_and(|function| function.start <= position)
    }

    /// Ends the function whose parameters and body are `range`. Appends its captures to `all`, and says where they are.
    pub fn close_function(&mut self, range: Range<Position>, all: &mut Vec<Capture>) -> Range<u32> {
        let own = self.captures.iter().rev().take_while(|capture| capture.position >= range.start).count();
        let first = all.len();
        all.extend(self.captures.drain(self.captures.len() - own..));
        all[first..].sort_unstable_by_key(|capture| capture.position);
        while self.closed_functions.pop_if(|inner| inner.start >= range.start).is_some() {}
        self.closed_functions.push(range);
        first as u32..all.len() as u32
    }

    /// Adds a lexical binding to the current scope, and tells whether it is free of clashes.
    pub fn declare_lexical(&mut self, name: NameId, position: Position, kind: LexicalKind) -> bool {
        let scope = self.current;
        let state = *self.name(name);
        if state.lexical >= scope.first_rival && kind != LexicalKind::Parameter {
            let earlier = &mut self.lexicals[state.lexical as usize].kind;
            return match kind {
                LexicalKind::SloppyFunction => *earlier == kind,
                LexicalKind::HalfAccessor { is_getter, is_static } => {
                    let other_half = LexicalKind::HalfAccessor { is_getter: !is_getter, is_static };
                    std::mem::replace(earlier, LexicalKind::Plain) == other_half
                }
                _ => false,
            };
        }
        self.name(name).lexical = self.lexicals.len() as u32;
        self.lexicals.push(Lexical { name, position, kind, previous: state.lexical });
        state.var < scope.first_var || self.vars[state.var as usize].declared_at < Some(scope.start)
    }

    /// Adds a `var` to the current function, and tells whether it is free of clashes.
    pub fn declare_var(&mut self, name: NameId, position: Position) -> bool {
        let mut index = self.name(name).lexical;
        while index >= self.current.first_in_function {
            let lexical = self.lexicals[index as usize];
            if lexical.kind != LexicalKind::CatchParameter {
                return false;
            }
            index = lexical.previous;
        }
        self.var_of(name).declared_at = Some(position);
        true
    }

    /// Notes that a block's function may give the current function a `var`.
    pub fn hoist(&mut self, name: NameId) {
        self.var_of(name);
    }

    fn var_of(&mut self, name: NameId) -> &mut Var {
        let previous = self.name(name).var;
        if previous < self.current.first_var {
            self.name(name).var = self.vars.len() as u32;
            self.vars.push(Var { name, declared_at: None, previous });
        }
        let index = self.name(name).var;
        &mut self.vars[index as usize]
    }

    /// The lexical bindings of the current scope, each with whether it repeats an earlier one.
    pub fn own_bindings(&self) -> impl Iterator<Item = (Lexical, bool)> {
        let first = self.current.first_lexical;
        self.lexicals[first as usize..].iter().map(move |&lexical| (lexical, lexical.previous >= first))
    }

    /// Whether the top level, which must be the current scope, declares `name`.
    pub fn is_declared(&mut self, name: NameId) -> bool {
        self.name(name).lexical != 0 || self.name(name).var != 0
    }

    /// A use of each private name that no class has declared, in order.
    pub fn undeclared_private_names(&self) -> Vec<Position> {
        let ids = self.private_names.iter().map(|&name| self.names[name as usize].reference).filter(|&id| id != 0);
        let mut positions: Vec<_> = ids.map(|id| self.references[id as usize].position).collect();
        positions.sort_unstable();
        positions
    }

    pub fn has_inspected_function(&self) -> bool {
        self.names.iter().any(|name| name.is_inspected && name.names_sloppy_function)
    }
}
