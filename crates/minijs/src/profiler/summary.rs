//! The profile as a table of the functions that took the most time.

use super::{Callee, Identity, Node, ROOT, Sample};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

const MAX_ROWS: usize = 20;

/// The microseconds that one function took, by all its callers.
struct Row<'a> {
    callee: &'a Callee,
    interpreted: u64,
    optimized: u64,
    /// With what it called.
    total: u64,
}

impl Row<'_> {
    fn own(&self) -> u64 {
        self.interpreted + self.optimized
    }

    fn tier(&self) -> String {
        match self.callee {
            Callee::Named(name) if *name == super::PROGRAM => String::new(),
            Callee::Named(_) => "built-in".to_owned(),
            Callee::Script(_) if self.optimized == 0 => "interpreted".to_owned(),
            Callee::Foreign(..) if self.optimized == 0 => "baseline".to_owned(),
            _ if self.interpreted == 0 => "optimized".to_owned(),
            _ => format!("{}% optimized", (100 * self.optimized / self.own()).max(1)),
        }
    }

    fn function(&self) -> String {
        match self.callee {
            Callee::Named(name) => name.to_string(),
            Callee::Foreign(module, index) => format!("{}  {}", super::foreign_name(&**module, *index), module.url()),
            Callee::Script(function) => {
                let name = function.debug_name().to_string();
                let start = function.source().line_column(function.source_range().start);
                let name = if name.is_empty() { "(anonymous)" } else { &name };
                format!("{name}  {}:{}:{}", function.source().display_name(), start.line, start.column)
            }
        }
    }
}

fn rows<'a>(nodes: &'a [Node], samples: &[Sample]) -> Vec<Row<'a>> {
    let mut rows = BTreeMap::<Identity, Row>::new();
    let mut previous_time = 0;
    for sample in samples {
        let duration = sample.time - previous_time;
        previous_time = sample.time;
        // A function that recurses is counted once.
        let mut seen = BTreeSet::new();
        let mut index = sample.node;
        while index != ROOT {
            let callee = &nodes[index].callee;
            let row = rows.entry(callee.identity()).or_insert(Row { callee, interpreted: 0, optimized: 0, total: 0 });
            if seen.insert(callee.identity()) {
                row.total += duration;
            }
            if index == sample.node {
                *if sample.is_optimized { &mut row.optimized } else { &mut row.interpreted } += duration;
            }
            index = nodes[index].parent;
        }
    }
    rows.into_values().filter(|row| row.own() > 0).collect()
}

pub(super) fn table(nodes: &[Node], samples: &[Sample]) -> String {
    let Some(end) = samples.last().map(|sample| sample.time) else {
        return "The run was too short to profile: a sample is taken each millisecond.\n".to_owned();
    };
    let mut rows = rows(nodes, samples);
    rows.sort_by_key(|row| std::cmp::Reverse(row.own()));
    let percent = |time: u64| 100.0 * time as f64 / end as f64;
    let mut text = format!("Profile of {} ms, in {} samples\n", end / 1000, samples.len());
    text += "  self ms    self   total  tier           function\n";
    for row in rows.iter().take(MAX_ROWS) {
        // Writing to a string cannot fail.
        _ = writeln!(
            text,
            "{:9.1} {:6.1}% {:6.1}%  {:<13}  {}",
            row.own() as f64 / 1000.0,
            percent(row.own()),
            percent(row.total),
            row.tier(),
            row.function()
        );
    }
    if let Some(rest) = rows.get(MAX_ROWS..).filter(|rest| !rest.is_empty()) {
        _ = writeln!(text, "... {} more, with {:.1}%", rest.len(), percent(rest.iter().map(Row::own).sum()));
    }
    text
}
