//! Walks a TypeScript program and blanks what is not JavaScript.
//!
//! Taking a type away can join two statements that a line end kept apart. So a statement or a class member that is
//! erased, or that ends in a type, leaves a semicolon.

use super::blanks::Blanks;
use oxc_ast::ast::*;
use oxc_ast_visit::{Visit, walk};
use oxc_span::{GetSpan, Span};

const MODIFIERS: &[&str] = &["public", "protected", "private", "readonly", "override"];

pub struct Eraser<'a> {
    pub text: Blanks<'a>,
    /// The first construct that would need code to be generated, and where it is.
    pub refusal: Option<(u32, &'static str)>,
}

fn is_type_only_namespace(body: &TSNamespaceDeclarationBody) -> bool {
    match body {
        TSNamespaceDeclarationBody::TSNamespaceDeclaration(inner) => is_type_only_namespace(&inner.body),
        TSNamespaceDeclarationBody::TSModuleBlock(block) => block.body.iter().all(is_type_only),
    }
}

fn is_type_only_declaration(declaration: &Declaration) -> bool {
    match declaration {
        Declaration::TSTypeAliasDeclaration(_) | Declaration::TSInterfaceDeclaration(_) => true,
        Declaration::FunctionDeclaration(function) => function.body.is_none(),
        Declaration::TSNamespaceDeclaration(namespace) => namespace.declare || is_type_only_namespace(&namespace.body),
        Declaration::TSImportEqualsDeclaration(import) => import.import_kind.is_type(),
        _ => declaration.declare(),
    }
}

fn is_type_only(statement: &Statement) -> bool {
    match statement {
        Statement::ImportDeclaration(import) => import.import_kind.is_type(),
        Statement::ExportAllDeclaration(export) => export.export_kind.is_type(),
        Statement::ExportNamedDeclaration(export) => export.export_kind.is_type(),
        Statement::ExportFromDeclaration(export) => export.export_kind.is_type(),
        Statement::ExportDeclaration(export) => is_type_only_declaration(&export.declaration),
        Statement::ExportDefaultDeclaration(export) => match &export.declaration {
            ExportDefaultDeclarationKind::FunctionDeclaration(function) => function.body.is_none(),
            other => matches!(other, ExportDefaultDeclarationKind::TSInterfaceDeclaration(_)),
        },
        Statement::TSNamespaceExportDeclaration(_) => true,
        _ => statement.as_declaration().is_some_and(is_type_only_declaration),
    }
}

impl Eraser<'_> {
    fn refuse(&mut self, span: Span, construct: &'static str) {
        self.refusal.get_or_insert((span.start, construct));
    }

    fn erase(&mut self, span: Span) {
        self.text.blank(span.start..span.end);
    }

    fn erase_list_item(&mut self, span: Span) {
        self.erase(span);
        self.text.blank_next(span.end, &[","]);
    }

    fn erase_whole(&mut self, span: Span) {
        self.erase(span);
        self.text.put(span.start, b';');
    }

    fn keep_apart_from_next(&mut self, span: Span) {
        if !span.is_empty() && self.text.is_blank(span.end - 1) {
            self.text.put(span.end - 1, b';');
        }
    }

    /// Erases the modifiers before a member's key, and the `?` or `!` after it.
    fn erase_around_key(&mut self, member: Span, key: &PropertyKey, is_computed: bool) {
        let key = key.span();
        self.text.blank_tokens(member.start..key.start, MODIFIERS);
        if self.text.is_blank(member.start) {
            self.text.put(member.start, b';');
        }
        let end = if is_computed { self.text.token_at(key.end).0 + 1 } else { key.end };
        self.text.blank_next(end, &["?", "!"]);
    }
}

impl<'a> Visit<'a> for Eraser<'_> {
    fn visit_statement(&mut self, statement: &Statement<'a>) {
        if is_type_only(statement) {
            return self.erase_whole(statement.span());
        }
        walk::walk_statement(self, statement);
        self.keep_apart_from_next(statement.span());
    }

    fn visit_class_element(&mut self, element: &ClassElement<'a>) {
        let is_declared = matches!(element, ClassElement::PropertyDefinition(property) if property.declare);
        if is_declared || element.is_typescript_syntax() {
            return self.erase_whole(element.span());
        }
        if let Some(key) = element.property_key() {
            self.erase_around_key(element.span(), key, element.computed());
        }
        walk::walk_class_element(self, element);
        self.keep_apart_from_next(element.span());
    }

    fn visit_class(&mut self, class: &Class<'a>) {
        walk::walk_class(self, class);
        if class.r#abstract {
            self.text.blank_next(class.span.start, &["abstract"]);
        }
        if let Some(first) = class.implements.first() {
            let before = [
                class.id.as_ref().map(GetSpan::span),
                class.type_parameters.as_ref().map(|parameters| parameters.span),
                class.heritage.as_ref().map(GetSpan::span),
            ];
            let start = before.iter().flatten().map(|span| span.end).max().unwrap_or(class.span.start);
            self.text.blank_tokens(start..first.span.start, &["implements"]);
            self.text.blank(first.span.start..class.body.span.start);
        }
    }

    /// No line may end before an arrow, nor after `async` or `return`, so the parentheses take the types' outer ends.
    fn visit_arrow_function_expression(&mut self, arrow: &ArrowFunctionExpression<'a>) {
        walk::walk_arrow_function_expression(self, arrow);
        let Span { start, end, .. } = arrow.params.span;
        if let Some(types) = &arrow.type_parameters
            && self.text.spans_lines(types.span.start..start)
        {
            self.text.blank(start..start + 1);
            self.text.put(types.span.start, b'(');
        }
        if let Some(result) = &arrow.return_type
            && self.text.spans_lines(end..result.span.end)
        {
            self.text.blank(end - 1..end);
            self.text.put(result.span.end - 1, b')');
        }
    }

    fn visit_formal_parameter(&mut self, parameter: &FormalParameter<'a>) {
        if parameter.accessibility.is_some() || parameter.readonly || parameter.r#override {
            self.refuse(parameter.span, "a parameter property");
        }
        self.text.blank_next(parameter.pattern.span().end, &["?"]);
        walk::walk_formal_parameter(self, parameter);
    }

    fn visit_variable_declarator(&mut self, declarator: &VariableDeclarator<'a>) {
        if declarator.definite {
            self.text.blank_next(declarator.id.span().end, &["!"]);
        }
        walk::walk_variable_declarator(self, declarator);
    }

    fn visit_import_specifier(&mut self, specifier: &ImportSpecifier<'a>) {
        if specifier.import_kind.is_type() {
            self.erase_list_item(specifier.span);
        }
    }

    fn visit_export_specifier(&mut self, specifier: &ExportSpecifier<'a>) {
        if specifier.export_kind.is_type() {
            self.erase_list_item(specifier.span);
        }
    }

    fn visit_ts_this_parameter(&mut self, parameter: &TSThisParameter<'a>) {
        self.erase_list_item(parameter.span);
    }

    fn visit_ts_type_annotation(&mut self, annotation: &TSTypeAnnotation<'a>) {
        self.erase(annotation.span);
    }

    fn visit_ts_type_parameter_declaration(&mut self, parameters: &TSTypeParameterDeclaration<'a>) {
        self.erase(parameters.span);
    }

    fn visit_ts_type_parameter_instantiation(&mut self, arguments: &TSTypeParameterInstantiation<'a>) {
        self.erase(arguments.span);
    }

    fn visit_ts_as_expression(&mut self, cast: &TSAsExpression<'a>) {
        self.visit_expression(&cast.expression);
        self.text.blank(cast.expression.span().end..cast.span.end);
    }

    fn visit_ts_satisfies_expression(&mut self, check: &TSSatisfiesExpression<'a>) {
        self.visit_expression(&check.expression);
        self.text.blank(check.expression.span().end..check.span.end);
    }

    fn visit_ts_non_null_expression(&mut self, assertion: &TSNonNullExpression<'a>) {
        self.visit_expression(&assertion.expression);
        self.text.blank(assertion.span.end - 1..assertion.span.end);
    }

    fn visit_ts_type_assertion(&mut self, assertion: &TSTypeAssertion<'a>) {
        self.refuse(assertion.span, "a cast in angle brackets");
    }

    fn visit_ts_enum_declaration(&mut self, declaration: &TSEnumDeclaration<'a>) {
        self.refuse(declaration.span, "an enum");
    }

    fn visit_ts_namespace_declaration(&mut self, declaration: &TSNamespaceDeclaration<'a>) {
        self.refuse(declaration.span, "a namespace with values");
    }

    fn visit_ts_import_equals_declaration(&mut self, declaration: &TSImportEqualsDeclaration<'a>) {
        self.refuse(declaration.span, "`import =`");
    }

    fn visit_ts_export_assignment(&mut self, assignment: &TSExportAssignment<'a>) {
        self.refuse(assignment.span, "`export =`");
    }
}
