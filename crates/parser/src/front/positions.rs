//! Turns boa's two kinds of position, in the text that it was given, into offsets in the original source.

use crate::source::{decode, utf16_units};
use crate::{Position, Source};

/// Where an edit lies in the original, and where it ends in the edited text.
#[derive(Clone)]
pub(crate) struct Anchor {
    pub original: std::ops::Range<Position>,
    pub edited_end: Position,
}

/// The place just after a non-ASCII character, in each unit.
#[derive(Clone, Copy, Default)]
struct Checkpoint {
    bytes: u32,
    code_points: u32,
    utf16: u32,
}

pub(crate) struct Positions {
    line_starts: Vec<Position>,
    checkpoints: Vec<Checkpoint>,
    anchors: Vec<Anchor>,
    original_length: Position,
}

impl Positions {
    pub fn new(parsed: &Source, anchors: &[Anchor], original: &Source) -> Self {
        let (text, mut checkpoints, mut last) = (parsed.bytes(), Vec::new(), Checkpoint::default());
        if !text.is_ascii() {
            while let Some(gap) = text[last.bytes as usize..].iter().position(|byte| !byte.is_ascii()) {
                let rest = &text[last.bytes as usize + gap..];
                let (gap, width) = (gap as u32, decode(rest).map_or(1, |(_, width)| width as u32));
                last = Checkpoint {
                    bytes: last.bytes + gap + width,
                    code_points: last.code_points + gap + 1,
                    utf16: last.utf16 + gap + utf16_units(rest[0]),
                };
                checkpoints.push(last);
            }
        }
        let original_length = original.bytes().len() as Position;
        Positions {
            line_starts: parsed.line_starts().to_vec(),
            checkpoints,
            anchors: anchors.to_vec(),
            original_length,
        }
    }

    /// Converts an offset from one unit to another.
    fn convert(&self, offset: u32, from: fn(&Checkpoint) -> u32, to: fn(&Checkpoint) -> u32) -> u32 {
        let count = self.checkpoints.partition_point(|checkpoint| from(checkpoint) <= offset);
        self.checkpoints[..count].last().map_or(offset, |checkpoint| to(checkpoint) + offset - from(checkpoint))
    }

    /// A place inside an edit is the place of the edit.
    fn original(&self, parsed: Position) -> Position {
        let count = self.anchors.partition_point(|anchor| anchor.edited_end <= parsed);
        let offset = self.anchors[..count].last().map_or(parsed, |edit| edit.original.end + parsed - edit.edited_end);
        offset.min(self.anchors.get(count).map_or(self.original_length, |edit| edit.original.start))
    }

    pub fn of(&self, position: boa_ast::Position) -> Position {
        let Some(&line_start) = self.line_starts.get(position.line_number() as usize - 1) else {
            return self.original_length;
        };
        let column = position.column_number() - 1;
        let code_points = self.convert(line_start, |at| at.bytes, |at| at.code_points) + column;
        self.original(self.convert(code_points, |at| at.code_points, |at| at.bytes))
    }

    pub fn of_linear(&self, position: boa_ast::LinearPosition) -> Position {
        self.original(self.convert(position.pos() as u32, |at| at.utf16, |at| at.bytes))
    }
}
