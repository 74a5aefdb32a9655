//! A test's front matter, and which tests are in scope.

use std::collections::HashSet;

use anyhow::{Context, Result};
use serde::Deserialize;

/// Standard features that minijs leaves out, as V8 leaves out the first, and as only a browser needs the second.
const UNSUPPORTED_FEATURES: [&str; 2] = ["tail-call-optimization", "IsHTMLDDA"];

/// How a test's source is evaluated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// As a script, unchanged.
    Script,
    /// As a script with a `"use strict"` directive in front.
    Strict,
    Module,
}

/// The error that a negative test must end with.
#[derive(Debug, Deserialize)]
pub struct Negative {
    #[serde(rename = "type")]
    pub error_name: String,
}

/// The keys of the front matter that decide how a test is run.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Metadata {
    flags: Vec<String>,
    features: Vec<String>,
    includes: Vec<String>,
    pub negative: Option<Negative>,
}

impl Metadata {
    pub fn parse(source: &str) -> Result<Self> {
        let (_, rest) = source.split_once("/*---").context("no front matter")?;
        let (yaml, _) = rest.split_once("---*/").context("unterminated front matter")?;
        Ok(serde_yaml_ng::from_str(yaml)?)
    }

    pub fn has_flag(&self, flag: &str) -> bool {
        self.flags.iter().any(|own| own == flag)
    }

    /// The modes in which the test has to pass.
    pub fn modes(&self) -> &'static [Mode] {
        if self.has_flag("module") {
            &[Mode::Module]
        } else if self.has_flag("onlyStrict") {
            &[Mode::Strict]
        } else if self.has_flag("noStrict") || self.has_flag("raw") {
            &[Mode::Script]
        } else {
            &[Mode::Script, Mode::Strict]
        }
    }

    /// The files of the `harness` folder to evaluate first, in order.
    pub fn harness_files(&self) -> Vec<&str> {
        if self.has_flag("raw") {
            return Vec::new();
        }
        let mut files = vec!["assert.js", "sta.js"];
        files.extend(self.has_flag("async").then_some("doneprintHandle.js"));
        files.extend(self.includes.iter().map(String::as_str));
        files
    }
}

/// Tells the tests that minijs is held to from those of proposals and of hosts with several agents.
pub struct Scope {
    excluded_features: HashSet<String>,
}

impl Scope {
    /// `features` is the text of the suite's `features.txt`, which lists the proposals first.
    pub fn new(features: &str) -> Self {
        let proposals = features.lines().take_while(|line| !line.starts_with("## Standard"));
        let names = proposals.filter_map(|line| line.split('#').next()).map(str::trim).filter(|name| !name.is_empty());
        Self { excluded_features: names.chain(UNSUPPORTED_FEATURES).map(str::to_owned).collect() }
    }

    pub fn contains(&self, metadata: &Metadata, source: &str) -> bool {
        !source.contains("$262.agent")
            && !metadata.features.iter().any(|feature| self.excluded_features.contains(feature))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn metadata(yaml: &str) -> Metadata {
        Metadata::parse(&format!("/*---\ndescription: x\n{yaml}\n---*/")).unwrap()
    }

    #[test]
    fn flags_choose_the_modes() {
        assert_eq!(metadata("").modes(), [Mode::Script, Mode::Strict]);
        assert_eq!(metadata("flags: [onlyStrict]").modes(), [Mode::Strict]);
        assert_eq!(metadata("flags: [raw]").modes(), [Mode::Script]);
        assert_eq!(metadata("flags:\n  - raw\n  - module").modes(), [Mode::Module]);
    }

    #[test]
    fn includes_follow_the_standard_harness() {
        let test = metadata("flags: [async]\nincludes: [extra.js]");
        assert_eq!(test.harness_files(), ["assert.js", "sta.js", "doneprintHandle.js", "extra.js"]);
        assert!(metadata("flags: [raw]").harness_files().is_empty());
    }

    #[test]
    fn proposals_and_agents_are_out_of_scope() {
        let scope = Scope::new("## Proposed\n# Note\nnovel # remark\n## Standard language features\nsettled\n");
        assert!(scope.contains(&metadata("features: [settled]"), ""));
        assert!(!scope.contains(&metadata("features: [settled, novel]"), ""));
        assert!(!scope.contains(&metadata(""), "$262.agent.start()"));
    }
}
