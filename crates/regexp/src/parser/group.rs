//! Everything in parentheses, and the names of groups.

use super::{Parsed, Parser};
use crate::ast::{Look, NamedGroups, Node};
use crate::error::PatternError;
use crate::flags::Flags;
use crate::input::Direction;
use crate::unicode;

const MAX_GROUPS: u32 = 1 << 15;

impl Parser<'_> {
    pub(super) fn group(&mut self) -> Parsed<Node> {
        let looks = [
            ("(?=", Direction::Forward, false),
            ("(?!", Direction::Forward, true),
            ("(?<=", Direction::Backward, false),
            ("(?<!", Direction::Backward, true),
        ];
        if let Some((_, direction, negated)) = looks.into_iter().find(|look| self.eat(look.0)) {
            let first_group = self.group_count;
            let body = self.group_body()?;
            self.charge((self.group_count - first_group) as usize)?;
            return Ok(Node::Look(Box::new(Look { body, direction, negated, groups: first_group..self.group_count })));
        }
        if self.eat("(?<") {
            let name = self.group_name()?;
            self.declare_name(name)?;
        } else if self.eat("(?") {
            return self.modifier_group();
        } else {
            self.position += 1;
        }
        self.capture()
    }

    fn group_body(&mut self) -> Parsed<Node> {
        let body = self.disjunction()?;
        if self.eat(")") { Ok(body) } else { Err(PatternError::UnterminatedGroup) }
    }

    fn capture(&mut self) -> Parsed<Node> {
        let group = self.group_count;
        if group == MAX_GROUPS {
            return Err(PatternError::TooManyGroups);
        }
        self.group_count += 1;
        self.open_groups.push(group);
        let body = Box::new(self.group_body()?);
        self.open_groups.pop();
        Ok(Node::Capture { group, body })
    }

    /// What follows the `(?` of `(?:…)` or `(?ims-ims:…)`.
    fn modifier_group(&mut self) -> Parsed<Node> {
        let added = self.modifiers(Flags::empty())?;
        let has_minus = self.eat("-");
        let removed = self.modifiers(added)?;
        if !self.eat(":") {
            return Err(PatternError::InvalidGroup);
        }
        if has_minus && (added | removed).is_empty() {
            return Err(PatternError::InvalidModifiers);
        }
        let outer = self.flags;
        self.flags = (outer | added) - removed;
        let body = self.group_body();
        self.flags = outer;
        body
    }

    fn modifiers(&mut self, already_named: Flags) -> Parsed<Flags> {
        let mut flags = Flags::empty();
        while let Some(letter @ (b'i' | b'm' | b's')) = self.peek() {
            let flag = Flags::from_letter(letter.into()).expect("each modifier is a flag");
            if (flags | already_named).contains(flag) {
                return Err(PatternError::RepeatedModifier);
            }
            flags |= flag;
            self.position += 1;
        }
        Ok(flags)
    }

    /// A name and its closing `>`. It is read as code points whatever the flags.
    pub(super) fn group_name(&mut self) -> Parsed<String> {
        let mut name = String::new();
        while name.is_empty() || !self.eat(">") {
            let code_point = if self.eat("\\u") {
                Some(self.code_point_escape().ok_or(PatternError::InvalidUnicodeEscape)?)
            } else {
                self.next_code_point()
            };
            let is_allowed = if name.is_empty() { unicode::is_name_start } else { unicode::is_name_part };
            let character = code_point.and_then(char::from_u32).filter(|&character| is_allowed(character));
            name.push(character.ok_or(PatternError::InvalidGroupName)?);
        }
        Ok(name)
    }

    /// Gives `name` to the group that opens next.
    fn declare_name(&mut self, name: String) -> Parsed<()> {
        let group = self.group_count;
        let Some(&index) = self.name_indices.get(&name) else {
            self.name_indices.insert(name.clone(), self.names.len());
            self.names.push(NamedGroups { name, groups: vec![group] });
            return Ok(());
        };
        // The earlier bearers exclude each other, so one that excludes the latest of them excludes them all.
        let groups = &mut self.names[index].groups;
        let latest = groups[groups.len() - 1];
        if !self.disjunctions.iter().any(|&(first, current)| (first..current).contains(&latest)) {
            return Err(PatternError::DuplicateGroupName);
        }
        groups.push(group);
        Ok(())
    }
}
