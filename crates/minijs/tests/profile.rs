//! The profile that an engine writes.

use minijs::{Engine, Options};
use serde_json::Value as Json;
use std::path::Path;

/// It runs for long enough to be sampled on any machine, and nearly all of that in `spin`.
const SCRIPT: &str = "
function spin(n) { let sum = 0; for (let i = 0; i < n; i++) sum = sum * 31 + i | 0; return sum; }
function outer() { return spin(200000); }
for (const end = Date.now() + 500; Date.now() < end;) outer();";

#[test]
fn samples_go_to_the_running_function_under_its_callers() {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{}.cpuprofile", std::process::id()));
    let mut options = Options::default();
    options.tuning.cpu_profile = Some(path.clone());
    Engine::with_options(options).unwrap().eval_script::<()>("spin.js", SCRIPT).unwrap();
    let profile: Json = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
    std::fs::remove_file(path).unwrap();

    let list = |key: &str| profile[key].as_array().unwrap();
    let hottest = list("nodes").iter().max_by_key(|node| node["hitCount"].as_u64()).unwrap();
    let frame = &hottest["callFrame"];
    assert!(frame["functionName"] == "spin" && frame["url"] == "spin.js" && frame["lineNumber"] == 1, "{frame}");
    assert_eq!([&list("nodes")[0]["callFrame"]["scriptId"], &frame["scriptId"]], ["0", "1"]);
    assert_eq!(hottest["positionTicks"][0]["line"], 2);
    let caller = list("nodes").iter().find(|node| node["children"].as_array().unwrap().contains(&hottest["id"]));
    assert_eq!(caller.unwrap()["callFrame"]["functionName"], "outer");
    assert_eq!(list("samples").len(), list("timeDeltas").len());
}

#[test]
fn a_file_that_cannot_be_written_is_reported_at_once() {
    let mut options = Options::default();
    options.tuning.cpu_profile = Some(Path::new(env!("CARGO_TARGET_TMPDIR")).join("missing/run.cpuprofile"));
    assert!(Engine::with_options(options).unwrap_err().message().contains("run.cpuprofile"));
}
