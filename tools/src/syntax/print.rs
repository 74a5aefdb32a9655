//! Prints our trees in the form that `oracle.cjs` prints acorn's in, and checks on the way that each function finds the
//! outer variables that it would have found had it been parsed with the functions around it.
//!
//! The form leaves out what our tree does not keep: parentheses, empty statements, and the places of declarations that
//! are hoisted. Chains of one logical operator, and sequences, are flat.

use std::fmt::Write;

use minijs_parser::ast::*;
use minijs_parser::*;

/// A tree, inside the ones around it.
#[derive(Clone, Copy)]
struct Nest<'a> {
    tree: &'a SyntaxTree,
    /// The tree around this one, and the scope in it.
    outer: Option<(&'a Nest<'a>, ScopeId)>,
}

pub struct Printer<'a> {
    unit: Unit<'a>,
    /// The offset in UTF-16 of each byte of the source.
    offsets: &'a [u32],
    nest: Nest<'a>,
    pub text: &'a mut String,
}

pub fn print(unit: Unit<'_>, tree: &SyntaxTree) -> String {
    let mut offsets = vec![0];
    for &byte in unit.source.bytes() {
        let units = u32::from(!(0x80..0xC0).contains(&byte)) + u32::from(byte >= 0xF0);
        offsets.push(offsets[offsets.len() - 1] + units);
    }
    let mut text = String::new();
    let root = &tree[SyntaxTree::ROOT];
    Printer { unit, offsets: &offsets, nest: Nest { tree, outer: None }, text: &mut text }.body(root.scope, &root.body);
    text
}

impl<'a> Printer<'a> {
    pub fn tree(&self) -> &'a SyntaxTree {
        self.nest.tree
    }

    pub fn word(&mut self, word: impl std::fmt::Display) {
        write!(self.text, "{word} ").expect("a string takes any text");
    }

    /// `( head ... )`.
    pub fn list(&mut self, head: impl std::fmt::Display, items: impl FnOnce(&mut Self)) {
        self.word(format_args!("( {head}"));
        items(self);
        self.word(")");
    }

    pub fn string(&mut self, name: Name) {
        self.text.push('"');
        for unit in self.tree().text(name).to_utf16() {
            match u8::try_from(unit) {
                Ok(byte) if byte.is_ascii_alphanumeric() => self.text.push(byte.into()),
                _ => write!(self.text, "%{unit:x};").expect("a string takes any text"),
            }
        }
        self.text.push(' ');
    }

    pub fn identifier(&mut self, id: RefId) {
        let tree = self.tree();
        self.list("name", |this| this.string(tree[id].name));
        let is_global = match tree[id].binding {
            Binding::Variable(variable) if tree[tree[variable].scope].function.is_some() => return,
            binding => binding == Binding::Global,
        };
        match self.outer_variable(tree.text(tree[id].name)).map(|variable| variable.location) {
            None if is_global => {}
            Some(Location::Slot(_) | Location::Cell(_)) if !is_global => {}
            _ => self.word("IS-RESOLVED-WRONGLY"),
        }
    }

    fn outer_variable(&self, name: Text<'_>) -> Option<Variable> {
        let mut outer = self.nest.outer;
        while let Some((Nest { tree, outer: next }, innermost)) = outer {
            let scopes = std::iter::successors(Some(innermost), |&scope| tree[scope].parent);
            let mut variables = scopes.flat_map(|scope| &tree[scope].variables).map(|&variable| tree[variable]);
            let found =
                variables.find(|variable| variable.kind != VariableKind::Hidden && tree.text(variable.name) == name);
            if found.is_some() {
                return found;
            }
            outer = *next;
        }
        None
    }

    pub fn function(&mut self, id: FunctionId) {
        let function = &self.tree()[id];
        let header = &function.header;
        let deferred = function.deferred.as_ref().expect("only a class's own functions are not deferred");
        let inner = match parse_function(self.unit, &self.tree().environment, deferred, header) {
            Ok(inner) => inner,
            Err(error) => return self.word(error),
        };
        let kind = if header.kind == FunctionKind::Arrow { "arrow" } else { "function" };
        self.list(kind, |this| {
            this.word(format_args!("{} {} {}", header.is_async, header.is_generator, header.length));
            // acorn's node for a method starts after its key, and a constructor's text is its class's.
            if matches!(header.kind, FunctionKind::Normal | FunctionKind::Arrow) {
                this.range(&header.source_range);
            }
            let around = this.nest;
            let nest = Nest { tree: &inner, outer: Some((&around, function.scope)) };
            let mut printer = Printer { unit: this.unit, offsets: this.offsets, nest, text: this.text };
            let root = &inner[SyntaxTree::ROOT];
            root.parameters.iter().for_each(|&parameter| printer.element(parameter));
            printer.rest(root.rest);
            printer.body(root.body_scope, &root.body);
        });
    }

    fn range(&mut self, range: &std::ops::Range<Position>) {
        self.word(format_args!("{}:{}", self.offsets[range.start as usize], self.offsets[range.end as usize]));
    }

    pub fn class(&mut self, class: &Class) {
        let tree = self.tree();
        let constructor = &tree[class.constructor];
        self.list("class", |this| {
            this.range(&constructor.header.source_range);
            this.optional(class.heritage);
            if !constructor.is_default_constructor {
                this.function(class.constructor);
            }
            for &member in &class.members {
                match member {
                    ClassMember::Method { key, kind, is_static, function } => {
                        this.word(is_static);
                        this.method(key, kind, function);
                    }
                    ClassMember::PrivateMethod { variable, function } => {
                        this.string(tree[variable].name);
                        this.function(function);
                    }
                    ClassMember::FieldKey { key, .. } => this.expression(key),
                }
            }
            for initializer in [class.instance_initializer.map(|(_, function)| function), class.static_initializer] {
                this.list("fields", |this| this.statements(initializer.map_or(&[], |function| &tree[function].body)));
            }
        });
    }

    pub fn method(&mut self, key: PropertyKey, kind: MethodKind, function: FunctionId) {
        self.list(format_args!("{kind:?}"), |this| {
            this.key(key);
            this.function(function);
        });
    }

    fn hoisted(&mut self, scope: ScopeId) {
        for &(reference, function) in &self.tree()[scope].functions {
            self.string(self.tree()[reference].name);
            self.function(function);
        }
    }

    fn body(&mut self, scope: ScopeId, statements: &[StmtId]) {
        self.list("block", |this| {
            this.hoisted(scope);
            this.statements(statements);
        });
    }

    fn statements(&mut self, statements: &[StmtId]) {
        statements.iter().for_each(|&statement| self.statement(statement));
    }

    /// A statement that is part of another.
    fn branch(&mut self, statement: StmtId) {
        self.list("do", |this| this.statement(statement));
    }

    fn statement(&mut self, id: StmtId) {
        let tree = self.tree();
        match tree[id] {
            Stmt::Empty | Stmt::HoistBlockFunction { .. } | Stmt::Brand(_) => {}
            Stmt::Expression(expression) => self.list("effect", |this| this.expression(expression)),
            Stmt::Declaration { kind, ref declarators } => self.list(format_args!("{kind:?}"), |this| {
                for declarator in declarators {
                    this.expression(declarator.target);
                    this.optional(declarator.value);
                }
            }),
            Stmt::Block(ref block) => self.body(block.scope, &block.body),
            Stmt::If { test, consequent, alternate } => self.list("if", |this| {
                this.expression(test);
                std::iter::once(consequent).chain(alternate).for_each(|branch| this.branch(branch));
            }),
            Stmt::While { test, body } => self.headed("while", test, body),
            Stmt::DoWhile { body, test } => self.headed("do-while", test, body),
            Stmt::With { object, body, .. } => self.headed("with", object, body),
            Stmt::For(ref node) => self.list("for", |this| {
                this.statements(node.init.as_slice());
                this.optional(node.test);
                this.optional(node.update);
                this.branch(node.body);
            }),
            Stmt::ForEach(ref node) => self.list(format_args!("{:?}", node.kind), |this| {
                if let Some(kind) = node.declaration {
                    this.word(format_args!("{kind:?}"));
                }
                this.expressions(&[node.target, node.subject]);
                this.branch(node.body);
            }),
            Stmt::Switch(ref node) => self.list("switch", |this| {
                this.expression(node.discriminant);
                this.hoisted(node.scope);
                for case in &node.cases {
                    this.optional(case.test);
                    this.statements(&case.body);
                }
            }),
            Stmt::Labelled { label, body } => self.labelled(label, body),
            Stmt::Break(label) => self.list("break", |this| label.into_iter().for_each(|label| this.string(label))),
            Stmt::Continue(label) => {
                self.list("continue", |this| label.into_iter().for_each(|label| this.string(label)))
            }
            Stmt::Return(value) => self.list("return", |this| this.optional(value)),
            Stmt::Throw(value) => self.list("throw", |this| this.expression(value)),
            Stmt::Try(ref node) => self.list("try", |this| {
                this.body(node.block.scope, &node.block.body);
                if let Some(handler) = &node.handler {
                    this.optional(handler.parameter);
                    this.body(handler.body.scope, &handler.body.body);
                }
                node.finalizer.iter().for_each(|block| this.body(block.scope, &block.body));
            }),
            Stmt::Field { key, value } => self.list("field", |this| {
                match key {
                    FieldKey::Named(name) => this.string(name),
                    FieldKey::Private(name) => this.string(tree[name].name),
                    FieldKey::Computed(_) => {}
                }
                this.optional(value);
            }),
            Stmt::StaticBlock(function) => self.body(tree[function].body_scope, &tree[function].body),
        }
    }

    fn headed(&mut self, keyword: &str, head: ExprId, body: StmtId) {
        self.list(keyword, |this| {
            this.expression(head);
            this.branch(body);
        });
    }

    /// A label before nothing leaves nothing.
    fn labelled(&mut self, label: Name, body: StmtId) {
        let before = self.text.len();
        self.statement(body);
        if self.text.len() > before {
            self.list("label", |this| this.string(label));
        }
    }
}
