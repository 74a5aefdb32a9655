//! The committed lists of tests that are expected to fail.
//!
//! A list is made of groups that blank lines separate. A group starts with `#` lines that give the cause, followed by
//! one test name to a line.

use std::collections::HashSet;
use std::path::Path;

/// The names of the tests that are expected to fail.
#[derive(Debug, Default)]
pub struct KnownFailures {
    names: HashSet<String>,
}

impl KnownFailures {
    /// Reads the list at `path`. The error is a message that names the file.
    pub fn load(path: &Path) -> Result<Self, String> {
        let text = std::fs::read_to_string(path).map_err(|error| format!("cannot read {}: {error}", path.display()))?;
        Self::parse(&text).map_err(|message| format!("{}:{message}", path.display()))
    }

    pub(crate) fn parse(text: &str) -> Result<Self, String> {
        let mut names = HashSet::new();
        let mut has_cause = false;
        for (number, line) in (1..).zip(text.lines().map(str::trim)) {
            if line.is_empty() || line.starts_with('#') {
                has_cause = !line.is_empty();
            } else if !has_cause {
                return Err(format!("{number}: {line} is in a group with no `# cause` line"));
            } else if !names.insert(line.to_owned()) {
                return Err(format!("{number}: {line} is listed twice"));
            }
        }
        Ok(Self { names })
    }

    /// Whether `name` is listed. An entry with no ` [variant]` suffix covers every variant of its test, and a name with
    /// none is of the default variant.
    pub fn contains(&self, name: &str) -> bool {
        let other_entry =
            name.rsplit_once(" [").map_or_else(|| format!("{name} [default]"), |(test, _)| test.to_owned());
        self.names.contains(name) || self.names.contains(&other_entry)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entry_for_the_default_variant_covers_no_other() {
        let list = KnownFailures::parse("# cause\na.js [default]").unwrap();
        assert!(list.contains("a.js") && !list.contains("a.js [stress]"));
    }

    #[test]
    fn an_entry_covers_all_variants_unless_it_names_one() {
        let known = KnownFailures::parse("# cause\na.js\n\n# another\nb.js [stress]\n").unwrap();
        assert!(known.contains("a.js") && known.contains("a.js [no-opt]") && known.contains("b.js [stress]"));
        assert!(!known.contains("b.js") && !known.contains("b.js [no-opt]"));
    }

    #[test]
    fn every_entry_needs_a_cause() {
        let error = KnownFailures::parse("# cause\na.js\n\nb.js\n").unwrap_err();
        assert_eq!(error, "4: b.js is in a group with no `# cause` line");
    }

    #[test]
    fn a_repeated_entry_is_refused() {
        assert_eq!(KnownFailures::parse("# cause\na.js\na.js\n").unwrap_err(), "3: a.js is listed twice");
    }
}
