//! The page of `--trace-turbo`: what it records, and with Chromium installed, what it shows.

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

/// Its comment would retitle the page if source text were ever taken for markup.
const SCRIPT: &str = r#"function square(x) { return x * x; }
function sum(count, step) {
  let total = 0; // </script><script>document.title = "broken"</script><!--
  for (let i = 0; i < count; i++) {
    total += square(i % step);
    if (i === count - 9) total = String(total).length;
  }
  return total;
}
sum(300000, 7);
"#;
const MODULO_LINE: u64 = 5;

/// The page's path and the data in it, or `None` in a build with no optimizer.
fn trace(folder: &Path) -> Option<(PathBuf, Value)> {
    let page = folder.join("trace.html");
    let flag = format!("--trace-turbo={}", page.display());
    let output =
        Command::new(env!("CARGO_BIN_EXE_minijs")).args([&flag, "--trace-opt", "-e", SCRIPT]).output().unwrap();
    assert!(output.status.success() && output.stdout.is_empty(), "{output:?}");
    if output.stderr.is_empty() {
        return None;
    }
    let html = std::fs::read_to_string(&page).unwrap();
    let data = html.split_once(r#"type="application/json">"#).unwrap().1.split_once("</script>").unwrap().0;
    Some((page, serde_json::from_str(data).unwrap()))
}

fn items(list: &Value) -> impl DoubleEndedIterator<Item = &Value> {
    list.as_array().unwrap().iter()
}

fn frame_specialized(data: &Value) -> (usize, &Value) {
    items(&data["compiles"]).enumerate().find(|(_, compile)| compile["kind"] == "frame-specialized").unwrap()
}

#[test]
fn a_compile_is_recorded_with_its_constants_inlining_and_exits() {
    let folder = tempfile::tempdir().unwrap();
    let Some((_, data)) = trace(folder.path()) else { return };
    let (index, compile) = frame_specialized(&data);
    let mut rewrites = items(&compile["phases"]).flat_map(|phase| items(&phase["rewrites"]));
    assert!(rewrites.any(|rewrite| rewrite["reducer"] == "frame specialization" && rewrite["constant"] == "7"));
    assert!(items(&compile["inlining"]).any(|call| call["callee"] == "square" && call["refusal"].is_null()));
    let function = |unit: usize| &data["functions"][compile["units"][unit].as_u64().unwrap() as usize];
    assert!(function(0)["text"].as_str().unwrap().contains("</script><script>"));
    assert_eq!(function(1)["name"], "square");
    assert!(data["deoptimizations"][index][0].as_str().unwrap().contains("never run, at <eval>:6:"));
}

#[test]
fn choosing_a_node_lights_its_source_and_instructions() {
    let folder = tempfile::tempdir().unwrap();
    let Some((page, data)) = trace(folder.path()) else { return };
    let (index, compile) = frame_specialized(&data);
    let machine_ir = items(&compile["phases"]).next_back().unwrap();
    assert_eq!(machine_ir["name"], "lowering to machine IR");
    let has_code = |node: &Value| compile["code"].as_str().unwrap().contains(&format!("; n{} ", node["id"]));
    let mut nodes = items(&machine_ir["blocks"]).flat_map(|block| items(&block["nodes"]));
    let node = &nodes.find(|node| node["place"][1] == MODULO_LINE && has_code(node)).unwrap()["id"];

    let mut browser = Command::new("chromium");
    // Chromium's sandbox does not start as root, which is what containers run as.
    browser.args(["--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking", "--dump-dom"]);
    browser.arg(format!("--user-data-dir={}", folder.path().join("profile").display()));
    let Ok(output) = browser.arg(format!("file://{}#compile={index}&node={node}", page.display())).output() else {
        return eprintln!("skipped: chromium is not installed");
    };
    let dom = String::from_utf8_lossy(&output.stdout);
    assert!(dom.contains("<title>minijs compiles</title>"));
    assert!(dom.contains("&lt;/script&gt;&lt;script&gt;document.title"));
    for lit in [
        format!(r#"node={node}" class="node"#),
        format!(r#"class="lit"><span class="number">{MODULO_LINE}</span>"#),
        format!(r#"data-node="{node}" class="lit""#),
    ] {
        assert!(dom.contains(&lit), "{lit}");
    }
    assert_eq!(dom.matches(r#"class="node lit""#).count() + dom.matches(r#"class="node changed lit""#).count(), 1);
}
