//! Arranges an object's entries: on one line, in columns, or one to a line.

use unicode_width::UnicodeWidthStr;

use super::options::{Compact, InspectOptions};

/// A list with more entries than this is set in columns, if they are short.
const MAX_UNGROUPED: usize = 6;
const MAX_COLUMNS: usize = 15;
/// For each level that may share a line.
const COLUMNS_PER_LEVEL: usize = 4;
/// How much taller than wide a character is taken to be, when aiming at a square block.
const CHARACTER_ASPECT: f64 = 2.5;
/// The room that is left on a line for a key in front of the object.
const KEY_ALLOWANCE: usize = 10;
const SEPARATOR: &str = ", ";

/// An object in pieces, as in `base open entries close`.
#[derive(Default)]
pub(super) struct Listing {
    /// What stands for the object if it has no entries, such as a date's text or `[Function: f]`.
    pub base: String,
    /// With any class name in front.
    pub open: String,
    pub entries: Vec<String>,
    /// Set for arrays and the like, whose entries may be set in columns.
    pub columns: Option<Alignment>,
    /// The last entry says how many more there are.
    pub is_cut_short: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Alignment {
    Left,
    Right,
}

fn without_colors(text: &str) -> impl Iterator<Item = &str> {
    let mut pieces = text.split("\x1b[");
    pieces.next().into_iter().chain(pieces.map(|piece| piece.split_once('m').map_or(piece, |(_, rest)| rest)))
}

/// How many cells of a terminal a text takes.
pub(crate) fn visible_width(text: &str) -> usize {
    without_colors(text).map(UnicodeWidthStr::width).sum()
}

/// How many code units the texts have, without their colours.
fn length<'a>(texts: impl Iterator<Item = &'a String>) -> usize {
    texts.flat_map(|text| without_colors(text)).map(|text| text.encode_utf16().count()).sum()
}

impl Listing {
    fn close(&self) -> char {
        if self.open.ends_with('[') { ']' } else { '}' }
    }

    pub fn empty(self) -> String {
        if self.base.is_empty() { format!("{}{}", self.open, self.close()) } else { self.base }
    }

    /// Puts a note, such as `<ref *1>`, in front.
    pub fn mark(&mut self, note: &str, options: &InspectOptions) {
        let front = if options.compact == Compact::Always { &mut self.open } else { &mut self.base };
        *front = if front.is_empty() { note.to_owned() } else { format!("{note} {front}") };
    }

    /// `levels` is how many levels of objects lie inside this one's last entries.
    pub fn arrange(self, indent: usize, options: &InspectOptions, levels: usize) -> String {
        let Compact::Levels(max_levels) = options.compact else { return self.pack(indent, options.line_width) };
        let room = options.line_width.saturating_sub(indent);
        let max_columns = max_levels.saturating_mul(COLUMNS_PER_LEVEL).min(MAX_COLUMNS);
        let rows = self.columns.and_then(|alignment| self.in_columns(alignment, room, max_columns));
        let open = if self.base.is_empty() { self.open.clone() } else { format!("{} {}", self.base, self.open) };
        let close = self.close();
        let pieces = || self.entries.iter().chain([&self.base, &self.open]);
        let fits = || length(pieces()) + SEPARATOR.len() * self.entries.len() + KEY_ALLOWANCE <= room;
        if rows.is_none() && levels < max_levels && fits() && !pieces().any(|piece| piece.contains('\n')) {
            return format!("{open} {} {close}", self.entries.join(SEPARATOR));
        }
        let margin = " ".repeat(indent);
        let body = rows.as_ref().unwrap_or(&self.entries).join(&format!(",\n{margin}  "));
        format!("{open}\n{margin}  {body}\n{margin}{close}")
    }

    /// The older layout, in which the braces share lines with the entries and the base goes inside them.
    fn pack(self, indent: usize, line_width: usize) -> String {
        let open = if self.base.is_empty() { self.open.clone() } else { format!("{} {}", self.open, self.base) };
        let close = self.close();
        if length(self.entries.iter()) + self.entries.len() <= line_width && !self.base.contains('\n') {
            return format!("{open} {} {close}", self.entries.join(SEPARATOR));
        }
        let new_line = format!("\n{}  ", " ".repeat(indent));
        let gap = if open.len() == 1 { " " } else { &new_line };
        format!("{open}{gap}{} {close}", self.entries.join(&format!(",{new_line}")))
    }

    /// The rows of a roughly square block of the entries, if they are many and of similar, short length.
    fn in_columns(&self, alignment: Alignment, room: usize, max_columns: usize) -> Option<Vec<String>> {
        if self.entries.len() <= MAX_UNGROUPED {
            return None;
        }
        let (items, note) = self.entries.split_at(self.entries.len() - usize::from(self.is_cut_short));
        let widths: Vec<_> = items.iter().map(|item| visible_width(item) + SEPARATOR.len()).collect();
        let (widest, total) = (*widths.iter().max()?, widths.iter().sum::<usize>());
        if 3 * widest >= room || total <= 5 * widest && widest > 8 {
            return None;
        }
        let unevenness = (widest as f64 - total as f64 / self.entries.len() as f64).sqrt();
        let typical = (widest as f64 - 3.0 - unevenness).max(1.0);
        let square = ((CHARACTER_ASPECT * typical * items.len() as f64).sqrt() / typical).round() as usize;
        let count = Some(square.min(room / widest).min(max_columns)).filter(|&count| count > 1)?;
        let column_width = |column: usize| widths.iter().skip(column).step_by(count).max().copied().unwrap_or(0);
        let column_widths: Vec<_> = (0..count).map(column_width).collect();
        let rows = items.chunks(count).zip(widths.chunks(count)).map(|(row, widths)| {
            let cells = row.iter().enumerate().map(|(column, item)| {
                let padding = " ".repeat(column_widths[column] - widths[column]);
                match (alignment, column + 1 == row.len()) {
                    (Alignment::Right, true) => format!("{padding}{item}"),
                    (Alignment::Right, false) => format!("{padding}{item}{SEPARATOR}"),
                    (Alignment::Left, true) => item.clone(),
                    (Alignment::Left, false) => format!("{item}{SEPARATOR}{padding}"),
                }
            });
            cells.collect()
        });
        Some(rows.chain(note.iter().cloned()).collect())
    }
}
