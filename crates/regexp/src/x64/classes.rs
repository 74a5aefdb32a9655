//! Tests of the character in `eax`. They may change `rax` and `rcx`.

use dynasmrt::{DynamicLabel, DynasmApi, DynasmLabelApi};

use super::emitter::Emitter;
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
    pub fn branch_on_outlook(&mut self, outlook: Outlook, when: bool, target: DynamicLabel) {
        if !self.branch_on_range(&outlook.units(), &self.all_units(), when, target) {
            self.branch_on_any_width(outlook, when, target);
        }
    }

    /// Jumps if whether the class has the unit equals `when`.
    pub fn branch_on_unit(&mut self, class: ClassId, when: bool, target: DynamicLabel) {
        self.branch_on_class(class, &self.all_units(), when, target);
    }

    /// Jumps if whether the class has the code point equals `when`.
    pub fn branch_on_code_point(&mut self, class: ClassId, when: bool, target: DynamicLabel) {
        self.branch_on_class(class, &CharSet::range(0, LAST_CODE_POINT), when, target);
    }

    fn branch_on_class(&mut self, class: ClassId, possible: &CharSet, when: bool, target: DynamicLabel) {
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
        emit!(self; cmp eax, 0xFF; jbe =>narrow);
        self.branch_on_wide_member(class, &wide, member);
        emit!(self; jmp =>stranger; =>narrow);
        self.branch_on_table(class.outlook, when, target);
        emit!(self; =>other);
    }

    fn branch_on_wide_member(&mut self, class: &Class, wide: &CharSet, member: DynamicLabel) {
        if wide.ranges().len() <= MAX_INLINE_RANGES {
            return wide.ranges().iter().for_each(|&range| self.compare_range(range, true, member));
        }
        emit!(self; mov ecx, eax; mov rax, QWORD std::ptr::from_ref(class) as i64);
        self.call_rust(super::class_contains as *const ());
        emit!(self; test al, al; jnz =>member);
    }

    /// Branches by one comparison or none, if the members or the other possible characters are a range. Tells if so.
    fn branch_on_range(&mut self, members: &CharSet, possible: &CharSet, when: bool, target: DynamicLabel) -> bool {
        match (members.ranges(), possible.difference(members).ranges()) {
            ([], _) if when => {}
            (_, []) if !when => {}
            ([], _) | (_, []) => emit!(self; jmp =>target),
            (&[range], _) => self.compare_range(range, when, target),
            (_, &[range]) => self.compare_range(range, !when, target),
            _ => return false,
        }
        true
    }

    /// Jumps if whether the character lies in the range equals `when`. Keeps `eax`.
    pub fn compare_range(&mut self, (first, last): (u32, u32), when: bool, target: DynamicLabel) {
        if first == last {
            emit!(self; cmp eax, first as i32);
        } else {
            emit!(self; lea ecx, [rax - first as i32]; cmp ecx, (last - first) as i32);
        }
        match (first == last, when) {
            (true, true) => emit!(self; je =>target),
            (true, false) => emit!(self; jne =>target),
            (false, true) => emit!(self; jbe =>target),
            (false, false) => emit!(self; ja =>target),
        }
    }

    fn branch_on_any_width(&mut self, outlook: Outlook, when: bool, target: DynamicLabel) {
        let other = self.label();
        if self.encoding == Encoding::Utf16 {
            emit!(self; cmp eax, 0xFF; ja =>if outlook.wide == when { target } else { other });
        }
        self.branch_on_table(outlook, when, target);
        emit!(self; =>other);
    }

    /// The character has to be Latin-1.
    fn branch_on_table(&mut self, outlook: Outlook, when: bool, target: DynamicLabel) {
        let (table, bit) = self.table(outlook);
        emit!(self; test BYTE [constants + rax + table], bit as i8);
        if when { emit!(self; jnz =>target) } else { emit!(self; jz =>target) }
    }
}
