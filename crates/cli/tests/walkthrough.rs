//! Keeps the listings in `docs/walkthrough.md` true. With `UPDATE_LISTINGS=1` it rewrites them.
//!
//! The page's script is its first `js` block. A listing is the `text` block after a comment `<!-- listing: END -->`, and
//! is the first part of the shell's output whose heading ends so.

#![cfg(all(feature = "jit", any(target_arch = "x86_64", target_arch = "aarch64")))]

use std::process::Command;

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/walkthrough.md");
const MARK: &str = "<!-- listing: ";
const FENCE: &str = " -->\n```text\n";

/// Each part of the output, with its heading. The traces have the heading `traces`.
fn parts_of_output(script: &str) -> Vec<(String, String)> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("sum.js"), script).unwrap();
    let output = Command::new(env!("CARGO_BIN_EXE_minijs"))
        .args(["--print-bytecode", "--print-graph", "--print-opt-code", "--turbo-filter=sum"])
        .args(["--trace-osr", "--trace-deopt", "--no-concurrent-recompilation", "sum.js"])
        .current_dir(folder.path())
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");
    let traces = String::from_utf8(output.stderr).unwrap();
    let without_times = traces.lines().map(|line| format!("{}\n", line.rsplit_once(", at ").unwrap().0));
    let mut parts = vec![("traces".to_owned(), without_times.collect::<String>())];
    for line in String::from_utf8(output.stdout).unwrap().lines().filter(|line| !line.is_empty()) {
        if line.starts_with("--- ") || line.starts_with("function ") {
            parts.push((line.to_owned(), String::new()));
        } else {
            parts.last_mut().unwrap().1 += &format!("{line}\n");
        }
    }
    parts
}

/// The words of a listing, without what differs from one run or build to the next: addresses, the offsets of the
/// engine's fields, the numbers of nodes, padding, and in machine code all numbers.
fn stable_words(listing: &str) -> Vec<&str> {
    let is_number = |word: &str| word.starts_with(|first: char| first.is_ascii_digit());
    let is_machine_code = listing.contains("rsp");
    let mut words = Vec::new();
    for line in listing.lines().filter(|line| !line.contains(" nop")) {
        let mut previous = "";
        let all = line.split(|letter: char| !letter.is_alphanumeric() && letter != '_').filter(|word| !word.is_empty());
        for word in all.skip(is_machine_code.into()) {
            let is_node = word.strip_prefix('n').is_some_and(is_number);
            let varies = is_number(word) && (is_machine_code || word.starts_with("0x") || previous == "context");
            if !is_node && !varies {
                // An address that happens to be low is loaded into half the register.
                words.push(if word == "r11d" { "r11" } else { word });
            }
            previous = word;
        }
    }
    words
}

#[test]
fn the_listings_are_what_the_shell_prints() {
    let page = std::fs::read_to_string(PAGE).unwrap();
    let script = page.split_once("```js\n").unwrap().1.split_once("```").unwrap().0;
    let parts = parts_of_output(script);
    let mut pieces = page.split(MARK);
    let mut updated = pieces.next().unwrap().to_owned();
    let mut stale = Vec::new();
    for piece in pieces {
        let (name, rest) = piece.split_once(FENCE).unwrap();
        let (shown, after) = rest.split_once("```").unwrap();
        let (_, printed) = parts.iter().find(|(heading, _)| heading.ends_with(name)).expect(name);
        let is_true = stable_words(shown) == stable_words(printed);
        if !is_true {
            stale.push(format!("the listing \"{name}\" is now:\n{printed}"));
        }
        updated += &format!("{MARK}{name}{FENCE}{}```{after}", if is_true { shown } else { printed });
    }
    assert!(page.contains(MARK), "the page has listings");
    if std::env::var_os("UPDATE_LISTINGS").is_some() {
        std::fs::write(PAGE, updated).unwrap();
    } else {
        assert!(stale.is_empty(), "{}\nRun this with UPDATE_LISTINGS=1, and read the page again.", stale.join("\n"));
    }
}
