//! Destructuring.

use minijs_parser::ast::{ArrayPattern, Element, ExprKind, ObjectPattern, PropertyKey};
use minijs_parser::{Binding, ExprId};

use super::Generator;
use super::calls::Argument;
use super::iterators::IteratorRecord;
use super::places::Key;
use crate::Instruction::*;
use crate::{Constant, LiteralSite, Reg, Runtime, ValueTest};

impl Generator<'_> {
    pub(super) fn is_pattern(&self, target: ExprId) -> bool {
        matches!(self.tree[target].kind, ExprKind::ArrayPattern(_) | ExprKind::ObjectPattern(_))
    }

    /// Takes apart `source`, which no target may overwrite. Errors name it as `subject`.
    pub(super) fn destructure(&mut self, pattern: ExprId, source: Reg, subject: Option<ExprId>) {
        let tree = self.tree;
        self.visit(pattern, |this| match &tree[pattern].kind {
            ExprKind::ObjectPattern(pattern) => this.destructure_object(pattern, source, subject),
            ExprKind::ArrayPattern(pattern) if this.can_read_ahead(pattern) => {
                this.destructure_by_index(pattern, source, subject);
            }
            ExprKind::ArrayPattern(pattern) => this.destructure_by_iterator(pattern, source, subject),
            other => unreachable!("{other:?} is not a pattern"),
        });
    }

    /// Assigns a value, from a register that no target may overwrite, to any target.
    pub(super) fn assign_register(&mut self, target: ExprId, value: Reg) {
        if self.is_pattern(target) {
            return self.destructure(target, value, None);
        }
        self.visit(target, |this| {
            let place = this.place(target, false);
            this.write(place, value);
        });
    }

    /// Evaluates an element's target, then has `fetch` put its value in a register, and assigns that or the default.
    /// `fetch` may write its register only as its last step.
    fn assign_element(&mut self, Element { target, default }: Element, fetch: impl FnOnce(&mut Self, Reg)) {
        if let (Some(register), None) = (self.target_register(target), default) {
            return self.with_temporaries(|this| fetch(this, register));
        }
        self.with_temporaries(|this| {
            let later_assigns = default.is_some_and(|default| this.tree[default].assigns);
            let place = (!this.is_pattern(target)).then(|| this.place(target, later_assigns));
            let value = this.temporary();
            fetch(this, value);
            this.apply_default(value, default);
            match place {
                Some(place) => this.write(place, value),
                None => this.destructure(target, value, None),
            }
        });
    }

    pub(super) fn apply_default(&mut self, src: Reg, default: Option<ExprId>) {
        if let Some(default) = default {
            self.unless(|target| JumpIfUndefined { when: false, src, target }, |this| this.value_into(default, src));
        }
    }

    fn destructure_object(&mut self, pattern: &ObjectPattern, source: Reg, subject: Option<ExprId>) {
        let first_key = match pattern.properties.first() {
            Some(&(PropertyKey::Named(name), _)) => Constant::String(name),
            _ => Constant::Undefined,
        };
        self.unless(
            |target| JumpIfNullish { when: false, src: source, target },
            |this| this.throw_about(subject, Runtime::NewNotDestructurableError, [source.into(), first_key.into()]),
        );
        let mut seen = Vec::new();
        for &(key, element) in &pattern.properties {
            let mark = self.next_temporary;
            let key = self.property_key(key, source);
            self.assign_element(element, |this, dst| this.get_property(dst, source, key));
            match pattern.rest {
                Some(_) => seen.push(key),
                None => self.next_temporary = mark,
            }
        }
        if let Some(target) = pattern.rest {
            self.assign_element(Element { target, default: None }, |this, dst| {
                let site = this.tables.literal_site(LiteralSite::Object { keys: [].into(), expected_properties: 4 });
                let copy = this.temporary();
                this.emit(CreateObject { dst: copy, base: copy, count: 0, site });
                let arguments = [copy.into(), source.into()].into_iter().chain(seen.into_iter().map(Argument::from));
                this.call_runtime(dst, Runtime::CopyDataProperties, arguments);
            });
        }
    }

    /// Whether no code could tell that all the values were fetched, and the iterator closed, before any was assigned.
    fn can_read_ahead(&self, pattern: &ArrayPattern) -> bool {
        let is_unobserved = |element: &Option<Element>| {
            let Some(Element { target, default }) = *element else { return false };
            let ExprKind::Identifier(reference) = self.tree[target].kind else { return false };
            let Binding::Variable(variable) = self.tree[reference].binding else { return false };
            let is_hidden = match self.tree[reference].initializes {
                true => self.register_of(variable).is_some() || !self.tree[variable].needs_hole,
                false => self.writable_register(reference).is_some() && self.code.catcher.is_none(),
            };
            is_hidden && default.is_none_or(|default| self.fold(default).is_some())
        };
        pattern.rest.is_none() && pattern.elements.iter().all(is_unobserved)
    }

    fn destructure_by_index(&mut self, pattern: &ArrayPattern, source: Reg, subject: Option<ExprId>) {
        let count = pattern.elements.len() as u32;
        let (array, index) = (self.push(source.into()), self.temporary());
        let (take, ready) = (self.code.label(), self.code.label());
        self.emit(JumpIfTest { when: false, src: array, test: ValueTest::PristineArray, target: take });
        self.get_named(index, array, "length");
        self.emit(JumpIfGreaterEqualImm { when: true, left: index, imm: count as i32, target: ready });
        self.code.bind(take);
        self.call_runtime_about(subject, array, Runtime::IteratorTake, [array.into(), count.into()]);
        self.code.bind(ready);
        for (value, &element) in (0..).zip(pattern.elements.iter().flatten()) {
            self.emit(LoadInt { dst: index, value });
            self.assign_element(element, |this, dst| this.get_property(dst, array, Key::Computed(index)));
        }
    }

    fn destructure_by_iterator(&mut self, pattern: &ArrayPattern, source: Reg, subject: Option<ExprId>) {
        let iterable = self.push(source.into());
        let done = self.push(false.into());
        let record = IteratorRecord { done: Some(done), ..self.open_iterator(iterable, subject) };
        self.closing_on_abrupt_exit(record, |this| {
            for element in &pattern.elements {
                match *element {
                    Some(element) => {
                        this.assign_element(element, |this, dst| this.next_or_undefined(record, done, dst))
                    }
                    None => this.with_temporaries(|this| {
                        let end = this.code.label();
                        this.guarded_step(record, done, None, end);
                        this.code.bind(end);
                    }),
                }
            }
            if let Some(target) = pattern.rest {
                this.assign_element(Element { target, default: None }, |this, dst| {
                    this.in_steps(dst, |this, array| this.collect_rest(record, done, array));
                });
            }
        });
        self.close_iterator(record);
    }

    /// Steps an iterator that may have finished already. `done` is also true if the step throws.
    fn guarded_step(&mut self, record: IteratorRecord, done: Reg, dst: Option<Reg>, exhausted: super::Label) {
        self.emit(JumpIfTrue { src: done, target: exhausted });
        self.emit(LoadTrue { dst: done });
        self.step_iterator(record, dst, exhausted);
        self.emit(LoadFalse { dst: done });
    }

    fn next_or_undefined(&mut self, record: IteratorRecord, done: Reg, dst: Reg) {
        self.in_steps(dst, |this, dst| {
            let (exhausted, end) = (this.code.label(), this.code.label());
            this.guarded_step(record, done, Some(dst), exhausted);
            this.code.jump(end);
            this.code.bind(exhausted);
            this.emit(LoadUndefined { dst });
            this.code.bind(end);
        });
    }

    fn collect_rest(&mut self, record: IteratorRecord, done: Reg, array: Reg) {
        self.empty_array(array);
        let (value, end) = (self.temporary(), self.code.label());
        let header = self.code.start_loop();
        self.guarded_step(record, done, Some(value), end);
        self.emit(ArrayAppend { array, value });
        self.code.end_loop(header);
        self.code.bind(end);
    }
}
