//! The modes in which a test can run, and when a test's own flags rule one out.

use clap::ValueEnum;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum Variant {
    /// No extra flags
    Default,
    /// The interpreter only
    NoOpt,
    /// Optimize every function and loop at once
    AlwaysOpt,
    /// Optimize early, force deoptimizations, collect often, and verify graphs and the heap
    Stress,
}

impl Variant {
    pub(super) fn flags(self) -> &'static [&'static str] {
        match self {
            Self::Default => &[],
            Self::NoOpt => &["--no-opt"],
            Self::AlwaysOpt => &["--always-opt"],
            Self::Stress => &[
                "--interrupt-budget=10",
                "--deopt-every-n-times=97",
                "--gc-interval=2000",
                "--verify-heap",
                "--turbo-verify",
            ],
        }
    }

    /// The name of the run of `test` in this mode.
    pub(super) fn label(self, test: &str) -> String {
        match self.to_possible_value().filter(|_| self != Self::Default) {
            Some(variant) => format!("{test} [{}]", variant.get_name()),
            None => test.to_owned(),
        }
    }

    /// Whether a test's `own` flags set anything otherwise than `mode`, which is this variant's flags and the user's.
    pub(super) fn contradicts(self, own: &[String], mode: &[&str]) -> bool {
        // V8's tests opt out of stress with `--no-stress-opt`.
        let stress = (self == Self::Stress).then_some("--stress-opt");
        let required: Vec<_> = mode.iter().copied().chain(stress).flat_map(settings).collect();
        let mut own = own.iter().flat_map(|flag| settings(flag));
        own.any(|(name, value)| required.iter().any(|(other, required)| *other == name && *required != value))
    }
}

/// What a flag sets, and what that implies: pairs of a name, with no dashes or underscores, and a value.
fn settings(flag: &str) -> Vec<(String, &str)> {
    let (name, value) = flag.split_once('=').unwrap_or((flag, "true"));
    let name = name.replace(['-', '_'], "");
    match (name.as_str(), name.strip_prefix("no")) {
        ("jitless", _) => settings("--no-opt"),
        ("alwaysopt", _) => vec![(name, value), ("opt".to_owned(), "true")],
        (_, Some(negated)) => vec![(negated.to_owned(), "false")],
        _ => vec![(name, value)],
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The variants in which a test with this flag is skipped.
    fn skipped_in(flag: &str) -> Vec<String> {
        let variants = Variant::value_variants().iter();
        let skipped = variants.filter(|variant| variant.contradicts(&[flag.to_owned()], variant.flags()));
        skipped.map(|variant| variant.label("test")).collect()
    }

    #[test]
    fn opposite_flags_contradict_in_any_spelling() {
        assert_eq!(skipped_in("--opt"), ["test [no-opt]"]);
        assert_eq!(skipped_in("--noalways_opt"), ["test [always-opt]"]);
        assert_eq!(skipped_in("--nostress-opt"), ["test [stress]"]);
        assert_eq!(skipped_in("--gc-interval=1"), ["test [stress]"]);
    }

    #[test]
    fn implied_flags_contradict_too() {
        assert_eq!(skipped_in("--always-opt"), ["test [no-opt]"]);
        assert_eq!(skipped_in("--jitless"), ["test [always-opt]"]);
    }

    #[test]
    fn unrelated_and_agreeing_flags_do_not() {
        assert!(skipped_in("--expose-gc").is_empty());
        assert!(skipped_in("--verify-heap").is_empty());
    }
}
