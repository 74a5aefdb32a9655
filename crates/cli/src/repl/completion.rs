//! Tab completion of globals, properties, commands and the files of `.load`. It runs none of the program's code.

use std::sync::mpsc;
use std::time::Duration;

use rustyline::completion::{Completer, FilenameCompleter, Pair};

use super::commands;
use super::editor::Assistant;
use super::reader::Event;
use super::tokens::{CONSTANTS, KEYWORDS, Kind, Token, ends_operand, is_name_part, tokenize};

/// How long to wait for the engine, which may be busy with a timer.
const PATIENCE: Duration = Duration::from_secs(2);

impl Completer for Assistant {
    type Candidate = Pair;

    fn complete(
        &self,
        line: &str,
        cursor: usize,
        context: &rustyline::Context,
    ) -> rustyline::Result<(usize, Vec<Pair>)> {
        let typed = &line[..cursor];
        if typed.starts_with(".load ") {
            return FilenameCompleter::new().complete(line, cursor, context);
        }
        let (start, names) = if typed.rsplit('\n').next().is_some_and(|last| last.trim().is_empty()) {
            (cursor, vec!["  ".to_owned()])
        } else if self.unfinished.is_empty() && typed.starts_with('.') {
            (0, commands::NAMES.map(str::to_owned).into())
        } else {
            let before = typed.trim_end_matches(is_name_part);
            (before.len(), self.names_after(&[&self.unfinished, before].concat()))
        };
        let mut names: Vec<_> = names.into_iter().filter(|name| name.starts_with(&typed[start..])).collect();
        names.sort();
        names.dedup();
        Ok((start, names.into_iter().map(|name| Pair { display: name.clone(), replacement: name }).collect()))
    }
}

impl Assistant {
    fn names_after(&self, source: &str) -> Vec<String> {
        let Some(path) = path_before(source) else { return Vec::new() };
        let words = if path.is_empty() { [KEYWORDS, CONSTANTS].concat() } else { Vec::new() };
        let (reply, answer) = mpsc::channel();
        let names =
            self.events.send(Event::Complete { path, reply }).ok().and_then(|()| answer.recv_timeout(PATIENCE).ok());
        let is_identifier = |name: &String| name.chars().all(is_name_part) && !name.starts_with(char::is_numeric);
        names.into_iter().flatten().filter(is_identifier).chain(words.into_iter().map(str::to_owned)).collect()
    }
}

/// The keys that lead from the globals to the object whose property a name after `source` would be. It is empty where
/// the name would be a variable, and `None` where finding the object would take running code, or no name can stand.
fn path_before(source: &str) -> Option<Vec<String>> {
    // A name is appended to see what it would become part of.
    let source = format!("{source}x");
    let mut tokens = tokenize(&source);
    tokens.pop().filter(|last| last.kind == Kind::Name)?;
    tokens.retain(|token| !matches!(token.kind, Kind::Space | Kind::Comment));
    let Some(mut operand) = before_dot(&tokens) else { return Some(Vec::new()) };
    let mut path = Vec::new();
    loop {
        let (last, rest) = operand.split_last()?;
        match (last.kind, rest) {
            (Kind::Name, _) => {
                path.push(last.text);
                let Some(outer) = before_dot(rest) else { break };
                operand = outer;
            }
            (Kind::Sign, [.., indexed, Token { text: "[", .. }, key]) if last.text == "]" && ends_operand(*indexed) => {
                path.push(matches!(key.kind, Kind::Number | Kind::Text).then(|| key.text.trim_matches(['"', '\'']))?);
                operand = &rest[..rest.len() - 2];
            }
            _ => {
                path.extend(["prototype", literal_class(*last)?]);
                break;
            }
        }
    }
    Some(path.into_iter().rev().map(str::to_owned).collect())
}

/// What stands before a final `.` or `?.`.
fn before_dot<'a>(tokens: &'a [Token<'a>]) -> Option<&'a [Token<'a>]> {
    match tokens {
        [.., Token { text: ".", .. }, Token { text: ".", .. }] => None,
        [rest @ .., Token { text: "?", .. }, Token { text: ".", .. }] | [rest @ .., Token { text: ".", .. }] => {
            Some(rest)
        }
        _ => None,
    }
}

/// The class of the literal that ends with this token.
fn literal_class(last: Token) -> Option<&'static str> {
    match last.kind {
        Kind::Text => Some("String"),
        Kind::Pattern => Some("RegExp"),
        _ => (last.text == "]").then_some("Array"),
    }
}

#[cfg(test)]
mod tests {
    use super::path_before;

    #[test]
    fn the_path_is_what_can_be_followed_without_running_code() {
        for (source, expected) in [
            ("1 + ", Some("")),
            ("f(...", Some("")),
            ("x = a.b?.", Some("a/b")),
            ("a[0]['k']\n  .", Some("a/0/k")),
            ("'text'.", Some("String/prototype")),
            ("return [1].", Some("Array/prototype")),
            ("a[i].", None),
            ("f().a.", None),
            ("'inside a.", None),
        ] {
            assert_eq!(path_before(source).map(|path| path.join("/")).as_deref(), expected, "{source}");
        }
    }
}
