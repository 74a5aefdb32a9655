//! Import and export declarations.

use rustc_hash::FxHashSet;

use super::binding::Declarer;
use super::{Parsed, PreParser};
use crate::Position;
use crate::boa::{Edit, Form};
use crate::lexer::{Kind, Lexer, Token};
use crate::outline::{ModuleName, RequestOutline};

impl PreParser<'_> {
    /// Consumes an import or an export declaration, if one begins here.
    pub(super) fn module_item(&mut self) -> Parsed<bool> {
        let start = self.token.start;
        if self.at(Kind::Import) && matches!(self.peek().kind, Kind::OpenParen | Kind::Dot) {
            return Ok(false);
        }
        if self.eat(Kind::Import) {
            self.import_declaration()?;
        } else {
            self.advance();
            match self.token.kind {
                Kind::Star => self.export_all()?,
                Kind::OpenBrace => self.export_list()?,
                Kind::Default => return self.export_default(start).map(|()| true),
                _ => return self.export_declaration(start).map(|()| true),
            }
        }
        self.edit_from(start, Form::Omitted);
        self.semicolon()?;
        Ok(true)
    }

    fn eat_word(&mut self, word: &str) -> bool {
        self.at_word(word) && self.eat(Kind::Identifier)
    }

    fn expect_word(&mut self, word: &str) -> Parsed {
        if self.eat_word(word) { Ok(()) } else { self.unexpected() }
    }

    fn imported_binding(&mut self) -> Parsed<Position> {
        self.binding_identifier(Declarer::Lexical)?;
        Ok(self.previous.start)
    }

    fn import_declaration(&mut self) -> Parsed {
        let mut request = RequestOutline::default();
        if self.at(Kind::String) {
            return self.specifier(request);
        }
        let has_default = self.token.kind.is_word();
        if has_default {
            request.imports.push((Some(ModuleName::Default), self.imported_binding()?));
        }
        if !has_default || self.eat(Kind::Comma) {
            if self.eat(Kind::Star) {
                self.expect_word("as")?;
                request.imports.push((None, self.imported_binding()?));
            } else {
                self.named_imports(&mut request)?;
            }
        }
        self.expect_word("from")?;
        self.specifier(request)
    }

    fn named_imports(&mut self, request: &mut RequestOutline) -> Parsed {
        self.expect(Kind::OpenBrace)?;
        while !self.at(Kind::CloseBrace) {
            let imported = self.module_export_name()?;
            let local = if self.eat_word("as") {
                self.imported_binding()?
            } else {
                let name = self.check_identifier(imported)?;
                self.declare(name, imported.start, Declarer::Lexical)?;
                imported.start
            };
            request.imports.push((Some(ModuleName::At(imported.start)), local));
            if !self.eat(Kind::Comma) {
                break;
            }
        }
        self.expect(Kind::CloseBrace)
    }

    /// A word, or a string that is well-formed Unicode.
    fn module_export_name(&mut self) -> Parsed<Token> {
        let token = self.token;
        if token.kind == Kind::String && String::from_utf16(&self.units_at(token.start)).is_err() {
            return self.fail("Invalid module export name: contains unpaired surrogate");
        }
        self.word_or_string()?;
        Ok(token)
    }

    fn word_or_string(&mut self) -> Parsed<Position> {
        if !self.token.kind.is_word() {
            return self.string();
        }
        self.advance();
        Ok(self.previous.start)
    }

    fn string(&mut self) -> Parsed<Position> {
        if !self.at(Kind::String) {
            return self.unexpected();
        }
        self.number_or_string()?;
        Ok(self.previous.start)
    }

    /// The specifier and the attributes, which complete `request`.
    fn specifier(&mut self, mut request: RequestOutline) -> Parsed {
        request.specifier = self.string()?;
        if self.eat(Kind::With) {
            let mut keys = FxHashSet::default();
            self.expect(Kind::OpenBrace)?;
            while !self.at(Kind::CloseBrace) {
                let key = self.word_or_string()?;
                if !keys.insert(self.units_at(key)) {
                    return self
                        .fail_at(key, format!("Import attributes have duplicate key '{}'", self.spelling_at(key)));
                }
                self.expect(Kind::Colon)?;
                request.attributes.push((key, self.string()?));
                if !self.eat(Kind::Comma) {
                    break;
                }
            }
            self.expect(Kind::CloseBrace)?;
        }
        self.module.requests.push(request);
        Ok(())
    }

    /// Notes that the module exports `name`, and reports a repeat at `position`.
    fn claim_export_name(&mut self, name: ModuleName, position: Position) -> Parsed {
        let units = match name {
            ModuleName::At(position) => self.units_at(position),
            ModuleName::Default => "default".encode_utf16().collect(),
        };
        match self.exported_names.replace(units) {
            Some(units) => {
                self.fail_at(position, format!("Duplicate export of '{}'", String::from_utf16_lossy(&units)))
            }
            None => Ok(()),
        }
    }

    pub(super) fn export(&mut self, local: ModuleName, exported: ModuleName, position: Position) -> Parsed {
        self.module.exports.push((local, exported));
        self.claim_export_name(exported, position)
    }

    fn export_all(&mut self) -> Parsed {
        let mut request = RequestOutline::default();
        self.advance();
        if self.eat_word("as") {
            let position = self.module_export_name()?.start;
            self.claim_export_name(ModuleName::At(position), position)?;
            request.re_exports.push((None, ModuleName::At(position)));
        } else {
            request.exports_all = true;
        }
        self.expect_word("from")?;
        self.specifier(request)
    }

    fn export_list(&mut self) -> Parsed {
        let mut pairs = Vec::new();
        self.advance();
        while !self.at(Kind::CloseBrace) {
            let local = self.module_export_name()?;
            let exported = if self.eat_word("as") { self.module_export_name()? } else { local };
            self.claim_export_name(ModuleName::At(exported.start), exported.start)?;
            pairs.push((local, ModuleName::At(exported.start)));
            if !self.eat(Kind::Comma) {
                break;
            }
        }
        self.expect(Kind::CloseBrace)?;
        if self.eat_word("from") {
            let re_exports = pairs.iter().map(|&(local, exported)| (Some(ModuleName::At(local.start)), exported));
            return self.specifier(RequestOutline { re_exports: re_exports.collect(), ..RequestOutline::default() });
        }
        for (local, exported) in pairs {
            if local.kind == Kind::String {
                return self.fail_at(local.start, "Invalid module export name without 'from' clause");
            }
            self.check_identifier(local)?;
            self.module.exports.push((ModuleName::At(local.start), exported));
        }
        Ok(())
    }

    fn export_declaration(&mut self, start: Position) -> Parsed {
        self.edit_from(start, Form::Omitted);
        self.context.exports_bindings = true;
        if self.at(Kind::Var) {
            self.variable_statement()?;
        } else if matches!(self.token.kind, Kind::Using | Kind::Await) || !self.declaration()? {
            return self.unexpected();
        }
        self.context.exports_bindings = false;
        Ok(())
    }

    fn export_default(&mut self, start: Position) -> Parsed {
        let keyword = self.token;
        self.advance();
        let mut form = Form::Omitted;
        let name = if self.at(Kind::Function) || self.at_async_function() {
            self.function_declaration(true)?
        } else if self.at(Kind::Class) {
            let name = self.class_declaration(true)?;
            if name.is_none() {
                form = Form::ExportDefault;
                self.insert_semicolon();
            }
            name
        } else {
            form = Form::ExportDefault;
            self.assignment(true)?;
            self.semicolon()?;
            None
        };
        self.outline.edits.push(Edit { start, end: keyword.end, form });
        self.export(name.map_or(ModuleName::Default, ModuleName::At), ModuleName::Default, keyword.start)
    }

    /// At the end of a module, when all its declarations are known.
    pub(super) fn check_exported_bindings(&mut self) -> Parsed {
        for index in 0..self.module.exports.len() {
            let ModuleName::At(position) = self.module.exports[index].0 else { continue };
            let name = self.name_of(Lexer::token_at(self.source, position));
            if !self.scopes.is_declared(name) {
                let message = format!("Export '{}' is not defined in module", self.spelling_at(position));
                return self.fail_at(position, message);
            }
        }
        Ok(())
    }
}
