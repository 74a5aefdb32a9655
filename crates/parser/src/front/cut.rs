//! Cuts a large source into pieces, since boa's tree takes 40 to 100 times the memory of its text.
//!
//! A piece is a run of whole statements at the top level or directly in a function's body. The text around it is
//! parsed with a placeholder in its stead, and lowering parses the piece when it gets there. The cuts are guesses from
//! tokens alone. A wrong one cannot change a program: it makes some piece fail, and then the source is parsed whole.

use super::scanner::{Group, Scanner, Token, TokenKind};
use crate::{Options, Position};
use std::ops::Range;

/// How much text of its own a piece has, roughly.
pub(crate) const PIECE_LENGTH: u32 = 32 << 10;

/// Where a source is cut.
#[derive(Default)]
pub(crate) struct Cuts {
    /// In the order of their starts. A piece may lie inside an earlier one.
    pub pieces: Vec<Range<Position>>,
    /// The closing brace of each `export { … }` of the module's own variables, which other pieces may declare.
    pub export_lists: Vec<Position>,
}

impl Cuts {
    /// Cuts `source`, unless it is only a few pieces long.
    pub fn new(source: &[u8], piece_length: u32, options: Options<'_>) -> Self {
        if source.len() < 4 * piece_length as usize {
            return Cuts::default();
        }
        let mut cutter = Cutter {
            cuts: Cuts::default(),
            piece_length,
            removed: 0,
            body: Body::at_depth(0),
            outer_bodies: Vec::new(),
            class: None,
            export_list: ExportList::Outside,
        };
        cutter.scan(source, options);
        if cutter.cuts.pieces.is_empty() {
            return Cuts::default();
        }
        cutter.cuts.pieces.sort_unstable_by_key(|piece| piece.start);
        cutter.cuts
    }

    /// The piece whose placeholder is at `start`.
    pub fn piece_at(&self, start: Position) -> Option<Range<Position>> {
        let index = self.pieces.binary_search_by_key(&start, |piece| piece.start).ok()?;
        Some(self.pieces[index].clone())
    }

    /// The pieces directly inside `outer`, or inside the whole source.
    pub fn inside(&self, outer: Option<&Range<Position>>) -> Vec<Range<Position>> {
        let (mut from, end) = outer.map_or((0, Position::MAX), |outer| (outer.start + 1, outer.end));
        let next = || {
            let piece = self.pieces.get(self.pieces.partition_point(|piece| piece.start < from))?;
            from = piece.end;
            (piece.start < end).then(|| piece.clone())
        };
        std::iter::from_fn(next).collect()
    }
}

/// The start of the statements that the next piece of a body would have.
#[derive(Clone, Copy)]
struct Run {
    start: Position,
    removed_before: u32,
}

/// The top level, or a function's body.
struct Body {
    depth: usize,
    /// `None` in the directive prologue, which stays with its function.
    run: Option<Run>,
    is_cut: bool,
}

impl Body {
    fn at_depth(depth: usize) -> Self {
        Body { depth, run: None, is_cut: false }
    }
}

#[derive(Clone, Copy)]
enum ExportList {
    Outside,
    Open,
    Closed(Position),
}

struct Cutter {
    cuts: Cuts,
    piece_length: u32,
    /// How many bytes the pieces so far have taken.
    removed: u32,
    body: Body,
    outer_bodies: Vec<Body>,
    /// The depth of the outermost class here. Its code needs its private names, so it is not cut.
    class: Option<usize>,
    export_list: ExportList,
}

impl Cutter {
    fn scan(&mut self, source: &[u8], options: Options<'_>) {
        let mut scanner = Scanner::new(source, 0);
        let (mut previous, mut after_head) = (None, false);
        while let (depth, group, Some(token)) = (scanner.depth(), scanner.group(), scanner.next())
            && !options.should_stop()
        {
            if depth == self.body.depth && self.class.is_none() {
                if depth > 0 && token.kind == TokenKind::Close {
                    self.close_body(token.start);
                } else if self.begins_statement(previous.as_ref(), &token) {
                    self.pass_boundary(token.start);
                }
            }
            if let Some(previous) = &previous {
                self.follow_export_list(previous, &token);
                if token.is("{") && self.class.is_none() && (after_head || previous.is("=>")) {
                    self.outer_bodies.push(std::mem::replace(&mut self.body, Body::at_depth(depth + 1)));
                }
                self.follow_class(previous, &token, depth);
            }
            after_head = token.is(")") && matches!(group, Group::Arguments | Group::Parentheses);
            previous = Some(token);
        }
        if let ExportList::Closed(brace) = self.export_list {
            self.cuts.export_lists.push(brace);
        }
        if self.body.depth == 0 {
            self.close_body(source.len() as Position);
        }
    }

    fn begins_statement(&self, previous: Option<&Token<'_>>, token: &Token<'_>) -> bool {
        let in_prologue = self.body.run.is_none();
        if in_prologue && token.kind == TokenKind::String {
            return false;
        }
        let Some(previous) = previous else { return true };
        if previous.is(";") || previous.is("{") {
            return in_prologue || !token.is_any(&["else", "while"]);
        }
        let may_end = previous.is("}") || token.after_newline && token.after_operand;
        may_end
            && token.is_any(&["var", "let", "const", "function", "class", "import", "export"])
            && !previous.is_any(&["let", "export"])
    }

    fn follow_class(&mut self, previous: &Token<'_>, token: &Token<'_>, depth: usize) {
        match self.class {
            None if previous.is("class") && (token.kind == TokenKind::Word || token.is("{")) => {
                self.class = Some(depth);
            }
            Some(outer) if token.kind == TokenKind::Close && token.is("}") && depth <= outer + 1 => self.class = None,
            _ => {}
        }
    }

    fn follow_export_list(&mut self, previous: &Token<'_>, token: &Token<'_>) {
        let is_no_variable = || token.kind == TokenKind::String || token.is("default");
        self.export_list = match self.export_list {
            ExportList::Outside if token.is("{") && previous.is("export") => ExportList::Open,
            ExportList::Open if token.is("}") => ExportList::Closed(token.start),
            ExportList::Open if previous.is_any(&["{", ","]) && is_no_variable() => ExportList::Outside,
            ExportList::Closed(brace) => {
                self.cuts.export_lists.extend((!token.is("from")).then_some(brace));
                ExportList::Outside
            }
            unchanged => unchanged,
        };
    }

    /// How much of `run` up to `end` is in no piece yet.
    fn own_length(&self, run: Option<Run>, end: Position) -> u32 {
        run.map_or(0, |run| end - run.start - (self.removed - run.removed_before))
    }

    fn cut(&mut self, run: Option<Run>, end: Position) {
        self.removed += self.own_length(run, end);
        self.cuts.pieces.extend(run.map(|run| run.start..end));
    }

    fn pass_boundary(&mut self, start: Position) {
        let is_full = self.own_length(self.body.run, start) >= self.piece_length;
        if is_full {
            self.cut(self.body.run, start);
            self.body.is_cut = true;
        }
        if is_full || self.body.run.is_none() {
            self.body.run = Some(Run { start, removed_before: self.removed });
        }
    }

    fn close_body(&mut self, end: Position) {
        let outer = self.outer_bodies.pop().unwrap_or(Body::at_depth(0));
        let Body { run, is_cut, .. } = std::mem::replace(&mut self.body, outer);
        // A bundle may be one statement, a table of small functions.
        let crowds_outer = self.own_length(self.body.run, end) >= 2 * self.piece_length
            && self.own_length(run, end) > self.piece_length / 256;
        if is_cut || crowds_outer {
            self.cut(run, end);
        }
    }
}
