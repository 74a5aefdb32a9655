//! Colours for the line that is being typed.

use super::tokens::{Kind, tokenize};

/// `line` with escape sequences, where it follows the text `before`.
pub(super) fn highlight(before: &str, line: &str) -> String {
    let source = [before, line].concat();
    let mut coloured = String::new();
    let mut unshown = before.len();
    for token in tokenize(&source) {
        let text = token.text.get(unshown..).unwrap_or_default();
        unshown = unshown.saturating_sub(token.text.len());
        match colour(token.kind).filter(|_| !text.is_empty()) {
            Some(colour) => coloured.push_str(&format!("\x1b[{colour}m{text}\x1b[39m")),
            None => coloured.push_str(text),
        }
    }
    coloured
}

/// Literals have the colours that their values are shown in.
fn colour(kind: Kind) -> Option<u8> {
    match kind {
        Kind::Pattern => Some(31),
        Kind::Text => Some(32),
        Kind::Number | Kind::Constant => Some(33),
        Kind::Keyword => Some(35),
        Kind::Comment => Some(90),
        Kind::Space | Kind::Name | Kind::Sign => None,
    }
}
