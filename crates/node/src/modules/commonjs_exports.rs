//! Finds the names that a CommonJS file exports, without running it, since an import is linked before anything runs.
//!
//! It knows the forms that node knows, which are the ones that people and compilers write. It looks only at the text
//! around a few words and does not follow strings, so it may find a name too many, whose value is then `undefined`.

use memchr::memmem;

#[derive(Debug, Default, PartialEq)]
pub(super) struct Exports<'a> {
    pub names: Vec<&'a str>,
    /// What is given to `require`, for the files whose exports are handed on.
    pub reexports: Vec<&'a str>,
}

fn is_name_part(character: char) -> bool {
    character.is_alphanumeric() || character == '_' || character == '$'
}

/// The text that is yet to be read. Each method skips blanks and comments first.
#[derive(Clone, Copy)]
struct Cursor<'a>(&'a str);

impl<'a> Cursor<'a> {
    fn skip_blanks(&mut self) {
        loop {
            self.0 = self.0.trim_start();
            let end = match self.0.as_bytes() {
                [b'/', b'/', ..] => "\n",
                [b'/', b'*', ..] => "*/",
                _ => return,
            };
            self.0 = self.0[2..].split_once(end).map_or("", |(_, rest)| rest);
        }
    }

    fn take(&mut self, token: &str) -> Option<()> {
        self.skip_blanks();
        self.0 = self.0.strip_prefix(token)?;
        Some(())
    }

    fn has(&mut self, token: &str) -> bool {
        self.take(token).is_some()
    }

    fn name(&mut self) -> Option<&'a str> {
        self.skip_blanks();
        let (name, rest) = self.0.split_at(self.0.find(|character| !is_name_part(character)).unwrap_or(self.0.len()));
        if name.chars().next()?.is_ascii_digit() {
            return None;
        }
        self.0 = rest;
        Some(name)
    }

    fn string(&mut self) -> Option<&'a str> {
        self.skip_blanks();
        let quote = self.0.chars().next().filter(|&first| first == '"' || first == '\'')?;
        let (text, rest) = self.0[1..].split_once([quote, '\n'])?;
        self.0 = rest;
        Some(text)
    }

    /// `=`, but not `==`.
    fn assignment(&mut self) -> Option<()> {
        self.take("=").filter(|()| !self.0.starts_with('='))
    }

    /// `require("request")`.
    fn require(&mut self) -> Option<&'a str> {
        let mut ahead = *self;
        ahead.take("require")?;
        ahead.take("(")?;
        let request = ahead.string()?;
        ahead.take(")")?;
        *self = ahead;
        Some(request)
    }
}

/// Whether a line that starts so is, by the look of it, part of a comment.
fn is_comment(before: &str) -> bool {
    const LONGEST_COMMENT_LINE: usize = 200;
    let near = &before[before.ceil_char_boundary(before.len().saturating_sub(LONGEST_COMMENT_LINE))..];
    let line = near.rsplit_once('\n').map_or(before, |(_, line)| line);
    let start = line.trim_start();
    line.len() <= LONGEST_COMMENT_LINE && (start.starts_with("//") || start.starts_with("* ") && !line.contains("*/"))
}

/// The text before and after each use of `word` that is not the end of a longer name, and not in a comment.
fn uses<'a>(source: &'a str, word: &'a str) -> impl Iterator<Item = (&'a str, Cursor<'a>)> {
    let places = memmem::find_iter(source.as_bytes(), word.as_bytes());
    let parts = places.map(move |start| (&source[..start], Cursor(&source[start + word.len()..])));
    parts.filter(|(before, _)| !before.ends_with(is_name_part) && !is_comment(before))
}

impl<'a> Exports<'a> {
    /// Reads what is around the word `exports`.
    fn read_use(&mut self, before: &'a str, mut after: Cursor<'a>) -> Option<()> {
        let without_module = before.strip_suffix("module.");
        let before = without_module.unwrap_or(before);
        if before.ends_with(|character| character == '.' || is_name_part(character)) {
            return None;
        }
        let name = if after.has(".") {
            after.name().filter(|_| after.assignment().is_some())?
        } else if after.has("[") {
            after.string().filter(|_| after.has("]") && after.assignment().is_some())?
        } else if before.trim_end().ends_with("Object.defineProperty(") {
            after.take(",")?;
            after.string()?
        } else {
            without_module?;
            after.assignment()?;
            return self.read_whole_value(after);
        };
        self.names.push(name);
        Some(())
    }

    /// Reads what is assigned to `module.exports`. Of an object, only as much as is made of plain names.
    fn read_whole_value(&mut self, mut value: Cursor<'a>) -> Option<()> {
        self.reexports.clear();
        if !value.has("{") {
            self.reexports.push(value.require()?);
            return Some(());
        }
        loop {
            if value.has("...") {
                match value.require() {
                    Some(request) => self.reexports.push(request),
                    None => _ = value.name()?,
                }
            } else {
                let key = value.name().or_else(|| value.string())?;
                if value.has(":") {
                    value.name()?;
                }
                self.names.push(key);
            }
            value.take(",")?;
        }
    }
}

/// TypeScript's `export *`: `__exportStar(require("request"), exports)`, or in old versions `__export(...)`.
fn typescript_reexport(mut after: Cursor<'_>) -> Option<&str> {
    after.has("Star");
    after.take("(")?;
    after.require()
}

/// Babel's `export *`: `var _name = require("request"); Object.keys(_name).forEach(function (key) {`.
fn babel_reexport<'a>(source: &'a str, mut after: Cursor<'a>) -> Option<&'a str> {
    let variable = after.name()?;
    for token in [")", ".", "forEach", "(", "function", "("] {
        after.take(token)?;
    }
    let key = after.name()?;
    for token in [")", "{", "if", "(", key] {
        after.take(token)?;
    }
    uses(source, variable).find_map(|(_, mut value)| {
        value.assignment()?;
        value.has("_interopRequireWildcard(");
        value.require()
    })
}

pub(super) fn scan(source: &str) -> Exports<'_> {
    let mut exports = Exports::default();
    for (before, after) in uses(source, "exports") {
        exports.read_use(before, after);
    }
    exports.reexports.extend(uses(source, "__export").filter_map(|(_, after)| typescript_reexport(after)));
    exports.reexports.extend(uses(source, "Object.keys(").filter_map(|(_, after)| babel_reexport(source, after)));
    exports
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(source: &str, names: &[&str], reexports: &[&str]) {
        assert_eq!(scan(source), Exports { names: names.to_vec(), reexports: reexports.to_vec() });
    }

    #[test]
    fn finds_assigned_and_defined_properties() {
        check("exports.a = module.exports.é = exports['b c'] = 1", &["a", "é", "b c"], &[]);
        check("Object.defineProperty(exports, \"__esModule\", { value: true })", &["__esModule"], &[]);
    }

    #[test]
    fn ignores_reads_other_objects_and_comments() {
        check("exports.a === 1; f(exports.b); other.exports.c = 1; myexports.d = 1; exports2.e = 1", &[], &[]);
        check("// exports.a = 1\n/*\n * exports.b = 1\n */ exports.c = 1", &["c"], &[]);
    }

    #[test]
    fn reads_an_object_for_as_long_as_it_is_plain() {
        check("module.exports = { a, /* b */ c: d, 'e': f, ...g, ...require('h'), i: 1, j }", &["a", "c", "e"], &["h"]);
    }

    #[test]
    fn follows_what_is_handed_on() {
        check("if (x) module.exports = require('a'); else module.exports = require('b')", &[], &["b"]);
        check("tslib.__exportStar(require('a'), exports); __export(require('b'))", &[], &["a", "b"]);
        check("var _a = require('a');\nObject.keys(_a).forEach(function (key) {\nif (key === 'default')", &[], &["a"]);
    }

    #[test]
    fn survives_text_that_stops_anywhere() {
        let source = "é module.exports = { /* é */ a, 'é': b, ...require('é') }; exports['é'] = 1 // é";
        let counts: Vec<_> = source.char_indices().map(|(end, _)| scan(&source[..end]).names.len()).collect();
        assert_eq!(counts.last(), Some(&3));
    }
}
