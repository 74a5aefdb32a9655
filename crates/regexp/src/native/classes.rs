//! Tests of the character in `Unit`. They may change that and `Spare`.

use super::emitter::Emitter;
use super::operands::Label;
use super::operands::Register::{self, Spare, Unit};
use super::operands::Relation::*;
use crate::charset::{CharSet, LAST_CODE_POINT};
use crate::input::Encoding;
use crate::outlook::Outlook;
use crate::program::{Class, ClassId};

/// The most ranges beyond Latin-1 that are tested one by one.
const MAX_INLINE_RANGES: usize = 12;

impl Emitter<'_> {
    /// Every code unit of the encoding.
    pub fn all_units(&self) -> CharSet {
        CharSet::range(0, if self.encoding == Encoding::Latin1 { 0xFF } else { 0xFFFF })
    }

    /// Jumps if whether the outlook allows the unit equals `when`.
    pub fn branch_on_outlook(&mut self, outlook: Outlook, when: bool, target: Label) {
        if !self.branch_on_range(&outlook.units(), &self.all_units(), when, target) {
            self.branch_on_any_width(outlook, when, target);
        }
    }

    /// Jumps if whether the class has the unit equals `when`.
    pub fn branch_on_unit(&mut self, class: ClassId, when: bool, target: Label) {
        self.branch_on_class(class, &self.all_units(), when, target);
    }

    /// Jumps if whether the class has the code point equals `when`.
    pub fn branch_on_code_point(&mut self, class: ClassId, when: bool, target: Label) {
        self.branch_on_class(class, &CharSet::range(0, LAST_CODE_POINT), when, target);
    }

    fn branch_on_class(&mut self, class: ClassId, possible: &CharSet, when: bool, target: Label) {
        let class = &self.program.classes[class as usize];
        let members = class.set.intersection(possible);
        if self.branch_on_range(&members, possible, when, target) {
            return;
        }
        let latin1 = CharSet::range(0, 0xFF);
        let wide = members.difference(&latin1);
        if wide.ranges().is_empty() || wide == possible.difference(&latin1) {
            return self.branch_on_any_width(Outlook::of(&members, self.encoding), when, target);
        }
        let (narrow, other) = (self.label(), self.label());
        let (member, stranger) = if when { (target, other) } else { (other, target) };
        self.asm.branch_on_constant(Unit, BelowEqual, 0xFF, narrow);
        self.branch_on_wide_member(class, &wide, member);
        self.asm.jump(stranger);
        self.bind(narrow);
        self.branch_on_table(class.outlook, when, target);
        self.bind(other);
    }

    fn branch_on_wide_member(&mut self, class: &Class, wide: &CharSet, member: Label) {
        if wide.ranges().len() <= MAX_INLINE_RANGES {
            return wide.ranges().iter().for_each(|&range| self.compare_range(range, true, member));
        }
        self.asm.call_with_unit(super::class_contains as *const (), std::ptr::from_ref(class).expose_provenance());
        self.asm.branch_on_constant(Unit, NotEqual, 0, member);
    }

    /// Branches by one comparison or none, if the members or the other possible characters are a range. Tells if so.
    fn branch_on_range(&mut self, members: &CharSet, possible: &CharSet, when: bool, target: Label) -> bool {
        match (members.ranges(), possible.difference(members).ranges()) {
            ([], _) if when => {}
            (_, []) if !when => {}
            ([], _) | (_, []) => self.asm.jump(target),
            (&[range], _) => self.compare_range(range, when, target),
            (_, &[range]) => self.compare_range(range, !when, target),
            _ => return false,
        }
        true
    }

    /// Jumps if whether the character lies in the range equals `when`. Keeps `Unit`.
    pub fn compare_range(&mut self, range: (u32, u32), when: bool, target: Label) {
        self.branch_on_register_in(Unit, range, when, target);
    }

    /// For a range of more than one, this leaves the distance from its start in `Spare`.
    pub fn branch_on_register_in(&mut self, value: Register, (first, last): (u32, u32), when: bool, target: Label) {
        if first == last {
            return self.asm.branch_on_constant(value, if when { Equal } else { NotEqual }, first, target);
        }
        self.asm.add(Spare, value, -(first as i32));
        self.asm.branch_on_constant(Spare, if when { BelowEqual } else { Above }, last - first, target);
    }

    fn branch_on_any_width(&mut self, outlook: Outlook, when: bool, target: Label) {
        let other = self.label();
        if self.encoding == Encoding::Utf16 {
            self.asm.branch_on_constant(Unit, Above, 0xFF, if outlook.wide == when { target } else { other });
        }
        self.branch_on_table(outlook, when, target);
        self.bind(other);
    }

    /// The character has to be Latin-1.
    fn branch_on_table(&mut self, outlook: Outlook, when: bool, target: Label) {
        let (table, bit) = self.table(outlook);
        self.asm.branch_on_table(table, bit, when, target);
    }
}
