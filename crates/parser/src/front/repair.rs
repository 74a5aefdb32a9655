//! Respells the valid programs that boa refuses, and natives syntax, as text that it accepts.
//!
//! An edit only brings in a *mark*, an identifier that lowering takes out again, or is recorded by position. So
//! respelling never changes what a program means, and it costs nothing until boa has refused the text as written.

use super::positions::Anchor;
use super::scanner::{Group, Scanner, Token, TokenKind};
use crate::Position;
use crate::ast::DeclarationKind;
use std::collections::BTreeMap;

/// Starts every mark.
pub(crate) const MARK_START: char = '\u{A66E}';

/// What an identifier that an edit brought in stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mark {
    /// A prefix that stops a contextual keyword from being read as one.
    Identifier,
    /// A prefix in place of the `%` of a native.
    Native,
    /// `x.<mark>` is the assignment target `x`.
    Target,
    /// `= <mark>` in a pattern is no default at all.
    NoDefault,
    /// A pattern that stands in for one that boa's own regular expression parser refuses.
    Pattern,
    /// A variable that stands for a piece, or the module that a list of local exports is said to come from.
    Piece,
    /// `export default <mark> = x` exports `x`.
    Exported,
}

impl Mark {
    pub const ALL: [Mark; 7] =
        [Mark::Identifier, Mark::Native, Mark::Target, Mark::NoDefault, Mark::Pattern, Mark::Piece, Mark::Exported];

    pub fn text(self) -> &'static str {
        match self {
            Mark::Identifier => "\u{A66E}$identifier$",
            Mark::Native => "\u{A66E}$native$",
            Mark::Target => "\u{A66E}$target$",
            Mark::NoDefault => "\u{A66E}$no_default$",
            Mark::Pattern => "\u{A66E}$pattern$",
            Mark::Piece => "\u{A66E}$piece$",
            Mark::Exported => "\u{A66E}$exported$",
        }
    }
}

/// The edits to one source.
#[derive(Default)]
pub(crate) struct Repairs {
    /// For each place, how many bytes go and what comes instead.
    edits: BTreeMap<Position, (u32, String)>,
    /// The `using` declarations that were respelled as `const`, by the position of their first name.
    pub using_declarations: BTreeMap<Position, DeclarationKind>,
}

impl Repairs {
    pub fn is_empty(&self) -> bool {
        self.edits.is_empty()
    }

    /// The edited text, and where each edit lies.
    pub fn apply(&self, original: &[u8]) -> (Vec<u8>, Vec<Anchor>) {
        let (mut text, mut anchors, mut copied) = (Vec::new(), Vec::new(), 0);
        for (&start, (removed, inserted)) in &self.edits {
            text.extend_from_slice(&original[copied.min(start as usize)..start as usize]);
            text.extend_from_slice(inserted.as_bytes());
            copied = copied.max((start + removed) as usize);
            anchors.push(Anchor { original: start..copied as Position, edited_end: text.len() as Position });
        }
        text.extend_from_slice(&original[copied..]);
        (text, anchors)
    }

    /// The first edit at a place stands.
    pub fn replace(&mut self, start: Position, end: Position, text: &str) {
        self.edits.entry(start).or_insert_with(|| (end - start, text.to_owned()));
    }

    fn append(&mut self, token: &Token<'_>, punctuator: &str, mark: Mark) {
        self.replace(token.end(), token.end(), &format!("{punctuator}{} ", mark.text()));
    }

    /// Respells each `%Name(` that stands where an operand may begin.
    pub fn mark_natives<'a>(&mut self, source: &[u8], tokens: impl Iterator<Item = Token<'a>>) {
        for token in tokens.filter(|token| token.is("%") && !token.after_operand) {
            let mut following = Scanner::new(source, token.end());
            let name = following.next().filter(|name| name.kind == TokenKind::Word && name.start == token.end());
            if name.is_some() && following.next().is_some_and(|next| next.is("(")) {
                self.replace(token.start, token.end(), &format!(" {}", Mark::Native.text()));
            }
        }
    }

    /// Adds the edits that may mend an error at `position`, and tells whether any is new. `is_invalid` tells that
    /// boa found a target or a regular expression invalid there.
    pub fn mend(&mut self, tokens: &Tokens<'_>, position: Position, is_invalid: bool) -> bool {
        let before = self.edits.len();
        self.respell_words(tokens);
        self.end_last_statement(tokens);
        if is_invalid && let Ok(index) = tokens.list.binary_search_by_key(&position, |token| token.start) {
            match tokens.list[index].pattern_range() {
                Some(pattern) => self.replace(pattern.start, pattern.end, Mark::Pattern.text()),
                None => self.respell_target_at(tokens, index),
            }
        }
        self.edits.len() > before
    }

    /// boa wants one more token after an `export { … }`, or a variable named `let`.
    fn end_last_statement(&mut self, tokens: &Tokens<'_>) {
        let (Some(last), Some(&open)) = (tokens.list.last(), tokens.partners.last()) else { return };
        if last.is("let") || last.is("}") && open > 0 && tokens.is(open - 1, "export") {
            self.replace(last.end(), last.end(), ";");
        }
    }

    fn respell_words(&mut self, tokens: &Tokens<'_>) {
        if tokens.is(0, "--")
            && tokens.is(1, ">")
            && tokens.list[0].end() == tokens.list[1].start
            && tokens.begins_script
        {
            self.replace(tokens.list[0].start, tokens.list[0].end(), "//");
        }
        for (index, token) in tokens.list.iter().enumerate().filter(|(_, token)| token.kind == TokenKind::Word) {
            let is_identifier = match token.text {
                b"of" => token.group != Group::ForHead || !token.after_operand,
                b"async" => !tokens.is_async_keyword(index),
                b"using" => !self.respell_using(tokens, index),
                _ => false,
            };
            if is_identifier {
                self.replace(token.start, token.start, Mark::Identifier.text());
            } else if token.is("async") && index > 0 && tokens.is(index - 1, "default") && tokens.is_async_arrow(index)
            {
                self.replace(token.start, token.start, &format!("{}=", Mark::Exported.text()));
            }
        }
    }

    /// Respells the `using` at `index` as `const` if it begins a declaration.
    fn respell_using(&mut self, tokens: &Tokens<'_>, index: usize) -> bool {
        let using = &tokens.list[index];
        let Some(name) = tokens.on_same_line(index + 1).filter(|name| name.kind == TokenKind::Word) else {
            return false;
        };
        let is_await = index > 0 && tokens.is(index - 1, "await") && !using.after_newline;
        let first = index - usize::from(is_await);
        let heads_loop = using.group == Group::ForHead && tokens.is(index + 2, "of") && (is_await || !name.is("of"));
        if !(heads_loop || tokens.is(index + 2, "=")) || first > 0 && tokens.is(first - 1, "export") {
            return false;
        }
        self.replace(tokens.list[first].start, using.end(), "const");
        let kind = if is_await { DeclarationKind::AwaitUsing } else { DeclarationKind::Using };
        self.using_declarations.insert(name.start, kind);
        true
    }

    /// Respells the target of the operator at `index`, or the arrow parameters that open there.
    fn respell_target_at(&mut self, tokens: &Tokens<'_>, index: usize) {
        let token = &tokens.list[index];
        if token.is("(") && tokens.is(tokens.after(index), "=>") {
            return self.respell_pattern(tokens, index);
        }
        let is_update = token.is_any(&["++", "--"]);
        let last = if is_update && (!token.after_operand || token.after_newline) {
            tokens.operand_end(index + 1) - 1
        } else if token.after_operand || token.is_any(&["=", "of", "in"]) {
            index.saturating_sub(1)
        } else {
            tokens.operand_end(index) - 1
        };
        if tokens.is(last, ")") {
            self.append(&tokens.list[last], ".", Mark::Target);
        } else if tokens.list[last].is_any(&["]", "}"]) {
            self.respell_pattern(tokens, tokens.partners[last]);
        }
    }

    /// Respells the elements that boa cannot turn from a literal into a pattern: parenthesized targets, and
    /// defaults and nested patterns under a computed or numeric key.
    fn respell_pattern(&mut self, tokens: &Tokens<'_>, outermost: usize) {
        let mut pending = vec![outermost];
        while let Some(open) = pending.pop() {
            let (close, mut start) = (tokens.partners[open], open + 1);
            while start < close {
                let end = tokens.find(start, close, ",");
                let has_key = tokens.is(open, "{") && tokens.is(tokens.after(start), ":");
                let odd_key = has_key && (tokens.is(start, "[") || tokens.list[start].kind == TokenKind::Number);
                let target =
                    if has_key { tokens.after(start) + 1 } else { start + usize::from(tokens.is(start, "...")) };
                let target_end = tokens.find(target, end, "=");
                if target < target_end && tokens.after(target) == target_end {
                    let (first, last, has_default) =
                        (&tokens.list[target], &tokens.list[target_end - 1], target_end < end);
                    if first.is_any(&["[", "{"]) {
                        pending.push(target);
                        if odd_key && !has_default {
                            self.append(last, "=", Mark::NoDefault);
                        }
                    } else if first.is("(") || odd_key && has_default {
                        self.append(last, ".", Mark::Target);
                    }
                }
                start = end + 1;
            }
        }
    }
}

/// The tokens of a source or piece, with their brackets paired.
pub(crate) struct Tokens<'a> {
    list: Vec<Token<'a>>,
    /// For a bracket, the index of the other one of its pair; for any other token, its own.
    partners: Vec<usize>,
    begins_script: bool,
}

impl<'a> Tokens<'a> {
    pub fn new(list: Vec<Token<'a>>, begins_script: bool) -> Self {
        let (mut partners, mut open): (Vec<_>, _) = ((0..list.len()).collect(), Vec::new());
        for (index, token) in list.iter().enumerate() {
            if token.kind == TokenKind::Open {
                open.push(index);
            } else if token.kind == TokenKind::Close
                && let Some(partner) = open.pop()
            {
                partners.swap(index, partner);
            }
        }
        Tokens { list, partners, begins_script }
    }

    fn is(&self, index: usize, text: &str) -> bool {
        self.list.get(index).is_some_and(|token| token.is(text))
    }

    fn on_same_line(&self, index: usize) -> Option<&Token<'a>> {
        self.list.get(index).filter(|token| !token.after_newline)
    }

    /// The index after the token at `index`, or after the whole group if it opens one.
    fn after(&self, index: usize) -> usize {
        self.partners[index].max(index) + 1
    }

    /// The first `text` in `start..end` outside any inner group, or else `end`.
    fn find(&self, start: usize, end: usize, text: &str) -> usize {
        let mut index = start;
        while index < end && !self.is(index, text) {
            index = self.after(index);
        }
        index.min(end)
    }

    /// The index after the run of names, dots, indexes and arguments that begins at `start`.
    fn operand_end(&self, start: usize) -> usize {
        let continues = |token: &Token<'_>| token.kind == TokenKind::Property || token.is_any(&[".", "(", "["]);
        let mut index = start;
        while self.list.get(index).is_some_and(|token| index == start || continues(token)) {
            index = self.after(index);
        }
        index
    }

    fn is_async_arrow(&self, index: usize) -> bool {
        index + 1 < self.list.len() && self.is(self.after(index + 1), "=>")
    }

    fn is_async_keyword(&self, index: usize) -> bool {
        let Some(next) = self.on_same_line(index + 1) else { return false };
        match next.kind {
            TokenKind::Open if next.is("(") => self.is(self.after(index + 1), "=>"),
            TokenKind::Open => next.is("[") && self.is(self.after(index + 1), "("),
            TokenKind::Punctuator => next.is("*"),
            TokenKind::Close | TokenKind::OtherLiteral => false,
            TokenKind::Word => !next.is("extends") || self.is(index + 2, "("),
            TokenKind::Property | TokenKind::Number | TokenKind::String => true,
        }
    }
}
