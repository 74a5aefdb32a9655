//! The crates depend on each other as `docs/architecture.md` says.

use std::collections::{BTreeMap, BTreeSet};
use std::process::Command;

use serde::Deserialize;

const ARCHITECTURE: &str = include_str!("../../docs/architecture.md");

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Package>,
}

#[derive(Deserialize)]
struct Package {
    name: String,
    dependencies: Vec<Dependency>,
}

#[derive(Deserialize)]
struct Dependency {
    name: String,
    /// `dev` or `build`, for one that is not linked in.
    kind: Option<String>,
}

/// What each crate under `crates` links directly, by the short names that the table uses.
fn dependencies() -> BTreeMap<String, BTreeSet<String>> {
    let output = Command::new(env!("CARGO"))
        .args(["metadata", "--no-deps", "--offline", "--format-version=1"])
        .output()
        .unwrap();
    let metadata: Metadata = serde_json::from_slice(&output.stdout).unwrap();
    let short = |name: &str| name.trim_start_matches("minijs-").to_owned();
    let linked = |package: &Package| {
        package.dependencies.iter().filter(|dependency| dependency.kind.is_none()).map(|it| short(&it.name)).collect()
    };
    let packages =
        metadata.packages.iter().filter(|package| !["minijs-tools", "minijs-benches"].contains(&&*package.name));
    packages.map(|package| (short(&package.name), linked(package))).collect()
}

fn rows() -> Vec<&'static str> {
    ARCHITECTURE.lines().filter_map(|line| Some(line.strip_prefix("| `")?.split_once('`')?.0)).collect()
}

/// The project's crates that one depends on, directly or not.
fn reach(all: &BTreeMap<String, BTreeSet<String>>, name: &str) -> BTreeSet<String> {
    let own = all[name].iter().filter(|dependency| all.contains_key(*dependency));
    own.flat_map(|dependency| reach(all, dependency).into_iter().chain([dependency.clone()])).collect()
}

#[test]
fn each_crate_has_a_row_and_uses_only_earlier_ones() {
    let (all, rows) = (dependencies(), rows());
    assert_eq!(rows.iter().copied().collect::<BTreeSet<_>>(), all.keys().map(String::as_str).collect());
    for (position, name) in rows.iter().enumerate() {
        for used in reach(&all, name) {
            assert!(rows[..position].contains(&&*used), "{name} depends on {used}, which comes later");
        }
    }
}

#[test]
fn crates_do_not_reach_what_they_must_not_know() {
    let all = dependencies();
    let javascript = ["parser", "bytecode", "object", "runtime", "interpreter", "turbo"];
    let tiers = ["interpreter", "turbo"];
    let rules: [(&[&str], &[&str]); 5] = [
        (&["os", "zone", "heap", "machine", "x64", "arm64", "regexp", "harness"], &javascript),
        (&["parser", "bytecode"], &["heap", "object"]),
        (&["runtime", "temporal", "intl", "builtins", "web", "wasm"], &tiers),
        (&["interpreter"], &["turbo", "builtins"]),
        (&["machine", "turbo", "wasm"], &["x64", "arm64"]),
    ];
    for (names, forbidden) in rules {
        for name in names {
            let reached = reach(&all, name);
            assert!(!forbidden.iter().any(|other| reached.contains(*other)), "{name} reaches {reached:?}");
        }
    }
}

#[test]
fn hosts_use_the_engine_only_through_its_api() {
    let all = dependencies();
    for host in ["node", "cli"] {
        for used in all[host].iter().filter(|used| all.contains_key(*used)) {
            assert!(["minijs", "node", "harness", "os"].contains(&&**used), "{host} uses {used}");
        }
    }
}

#[test]
fn outside_packages_stay_in_their_crates() {
    let all = dependencies();
    let users =
        |package| all.iter().filter(|(_, used)| used.contains(package)).map(|(name, _)| &**name).collect::<Vec<_>>();
    assert_eq!(users("boa_parser"), ["parser"]);
    assert_eq!(users("regalloc2"), ["machine"]);
    // The two hosts are not part of the engine.
    assert!(users("libc").iter().all(|name| ["os", "node", "cli"].contains(name)), "{:?}", users("libc"));
}
