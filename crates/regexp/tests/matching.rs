//! What patterns match, and which are refused.

use std::sync::atomic::AtomicBool;

use minijs_os::CodeArena;
use minijs_regexp::{Abort, Captures, Flags, Input, Limits, Matcher, PatternError, Regex};

fn parse(source: &str, flags: &str) -> Result<Regex, PatternError> {
    Regex::new(&source.encode_utf16().collect::<Vec<_>>(), Flags::parse(flags.encode_utf16()).unwrap())
}

/// Checks the groups of the first match, joined by `,` with `-` for an unset one, in each encoding that fits.
#[track_caller]
fn check(source: &str, flags: &str, text: &str, expected: Option<&str>) {
    let regex = parse(source, flags).unwrap();
    let wide: Vec<u16> = text.encode_utf16().collect();
    let narrow: Option<Vec<u8>> = wide.iter().map(|&unit| unit.try_into().ok()).collect();
    let limits = Limits { stop: &AtomicBool::new(false), stack_bytes: 1 << 20 };
    for input in narrow.as_deref().map(Input::Latin1).into_iter().chain([Input::Utf16(&wide)]) {
        let found = Matcher::default().search(&regex, input, 0, &limits).unwrap().map(|captures| {
            let text = |group| captures.group(group).map_or("-".into(), |range| String::from_utf16_lossy(&wide[range]));
            (0..captures.group_count()).map(text).collect::<Vec<_>>().join(",")
        });
        assert_eq!(found.as_deref(), expected, "/{source}/{flags} on {input:?}");
    }
}

#[test]
fn alternatives_and_quantifiers_are_tried_in_order() {
    check("(x|xy)(z|yzw)(w*)", "", "xyzw", Some("xyzw,x,yzw,"));
    check("<(.+?)>(.*)>", "", "<a><b><c>", Some("<a><b><c>,a,<b><c"));
    check(r"\d{2,3}?(\d{2})$", "", "123456", Some("23456,56"));
    check("(?:ab){2,3}", "", "ab abababab", Some("ababab"));
    check(r"\w+@", "", "aaa bbb@", Some("bbb@"));
}

#[test]
fn alternatives_that_begin_alike_keep_their_order() {
    check("in|is|int|if|do|for|new|var", "", "int", Some("in"));
    check(r"(?:in|is|int|if|do|for|new|var)\b", "", "int", Some("int"));
    check(r"ax|\w|ab|c1|d1|e1|f1", "", "ab", Some("a"));
    check("(?<=(xa|ya|a|zya|b|c1|d2|e3))!", "", "zya!", Some("!,ya"));
    check("甲乙|丙丁|甲丙|戊己|庚辛|壬癸|[^丙]丁", "", "丙丙甲丁", Some("甲丁"));
}

#[test]
fn a_long_list_of_words_finds_each_in_both_tiers() {
    let word = |number: u32| format!("{:x}", number.wrapping_mul(0x9E37_79B9));
    let regex = parse(&format!("^(?:{})$", (0..40_000).map(word).collect::<Vec<_>>().join("|")), "").unwrap();
    let limits = Limits { stop: &AtomicBool::new(false), stack_bytes: 1 << 20 };
    for threshold in [u32::MAX, 0] {
        let mut matcher = Matcher::default();
        matcher.enable_machine_code(CodeArena::new(), threshold);
        for number in (0..80_000).step_by(37) {
            let found = matcher.search(&regex, Input::Latin1(word(number).as_bytes()), 0, &limits).unwrap();
            assert_eq!(found.is_some(), number < 40_000, "{number}");
        }
    }
}

#[test]
fn a_pattern_that_ends_the_input_is_found_from_its_earliest_start() {
    check(r"\.(?:js|json)$", "", "a.js.json", Some(".json"));
    check(".{1,2}$", "u", "a😀😀😀", Some("😀😀"));
    check(r"(?<=b)c?$", "", "abc", Some("c"));
}

#[test]
fn an_alternative_that_needs_the_start_is_tried_only_there() {
    check("(?:^|;)k=(.)", "", "k=1;k=2", Some("k=1,1"));
    check("(?:^|;)k=(.)", "", "xk=1;k=2", Some(";k=2,2"));
    check("(?:^|;)k", "", "k", Some("k"));
    check("(?<=^a)b|c", "", "abc", Some("b"));
}

#[test]
fn each_iteration_forgets_the_groups_of_the_last() {
    check("(?:(p)|(q))+", "", "pq", Some("pq,-,q"));
    check("((p)?q)*r", "", "pqqr", Some("pqqr,q,-"));
}

#[test]
fn optional_iterations_have_to_consume() {
    check("(x*)*", "", "y", Some(",-"));
    check("(x*)+", "", "y", Some(","));
    check("(?:|x){2,3}", "", "xx", Some("x"));
    check("(?=(x))?", "", "x", Some(",-"));
}

#[test]
fn lookarounds_keep_only_successful_groups() {
    check(r"(?=(\w+))\1:", "", "key:", Some("key:,key"));
    check(r"(?!(a)b)\w", "", "ab", Some("b,-"));
    check(r"(?<=(\d+)(\d+))$", "", "2468", Some(",2,468"));
    check(r"(?<=\1-(\w))!", "", "a-b! c-c!", Some("!,c"));
    check(r"(?<!\$)\b\d+", "", "$10 20", Some("20"));
}

#[test]
fn case_is_ignored_by_the_rule_of_the_mode() {
    check("k", "i", "\u{212A}", None);
    check("k", "iu", "\u{212A}", Some("\u{212A}"));
    check("\u{178}", "i", "\u{FF}", Some("\u{FF}"));
    check(r"\P{Ll}", "iu", "a", Some("a"));
    check(r"\P{Ll}", "iv", "a", None);
    check(r"(\u{10400})\1", "iu", "\u{10400}\u{10428}", Some("\u{10400}\u{10428},\u{10400}"));
    check("(?i:a)b", "", "AB Ab", Some("Ab"));
}

#[test]
fn unicode_modes_never_split_a_pair() {
    check("^.$", "u", "😀", Some("😀"));
    check("^.$", "", "😀", None);
    check(r"\uDE00", "u", "😀", None);
    check("^(.+)(.)$", "u", "a😀😀", Some("a😀😀,a😀,😀"));
}

#[test]
fn set_classes_hold_strings() {
    check(r"[\q{ab|abc|}x]", "v", "abcd", Some("abc"));
    check(r"[[a-z]--[aeiou]]+", "v", "aest", Some("st"));
    check(r"[\p{sc=Greek}&&\p{Lu}]", "v", "AαΩ", Some("Ω"));
    check(r"\p{RGI_Emoji}", "v", "a👍🏽", Some("👍🏽"));
}

#[test]
fn annex_b_gives_meaning_to_stray_syntax() {
    check(r"\8\101\c{]\k", "", r"8A\c{]k", Some(r"8A\c{]k"));
    check(r"[\d-x]+", "", "a1-x", Some("1-x"));
    check(r"(?:(?<n>a)|(?<n>b))\k<n>", "", "abb", Some("bb,-,b"));
}

#[test]
fn malformed_patterns_are_refused() {
    for (source, flags, error) in [
        ("a**", "", PatternError::NothingToRepeat),
        ("(?<=a)*", "", PatternError::NothingToRepeat),
        ("a{2,1}", "", PatternError::QuantifierOutOfOrder),
        ("(?<n>a)(?<n>b)", "", PatternError::DuplicateGroupName),
        ("(?:(?<n>a)|b)(?:c|(?<n>d))", "", PatternError::DuplicateGroupName),
        (r"\k<m>(?<n>a)", "", PatternError::UnknownGroupName),
        ("(?i-i:a)", "", PatternError::RepeatedModifier),
        (r"\2(a)", "u", PatternError::InvalidEscape),
        (r"\p{Script=Nope}", "u", PatternError::InvalidPropertyName),
        (r"[^\q{ab}]", "v", PatternError::NegatedStrings),
        ("[a-z&&b]", "v", PatternError::InvalidSetOperation),
        (&"(".repeat(100_000), "", PatternError::TooDeep),
        (&["(?:".repeat(900), "(a)".repeat(9000), ")*".repeat(900)].concat(), "", PatternError::TooLarge),
        (&"[".repeat(100_000), "v", PatternError::TooDeep),
    ] {
        assert_eq!(parse(source, flags).err(), Some(error), "{source:.40}");
    }
}

#[test]
fn deep_nesting_within_the_limit_runs() {
    check(&format!("{}a{}.", "(?=".repeat(1000), ")".repeat(1000)), "", "ba", Some("a"));
}

#[test]
fn limits_end_a_search_in_both_tiers() {
    let text = "a".repeat(100_000);
    for threshold in [0, u32::MAX] {
        let mut matcher = Matcher::default();
        matcher.enable_machine_code(CodeArena::new(), threshold);
        let mut search = |source, stop, stack_bytes| {
            let limits = Limits { stop: &AtomicBool::new(stop), stack_bytes };
            let found = matcher.search(&parse(source, "").unwrap(), Input::Latin1(text.as_bytes()), 0, &limits)?;
            Ok(found.map(Captures::whole))
        };
        assert_eq!(search("(a*)*b", true, 1 << 16), Err(Abort::Stopped));
        assert_eq!(search("(a|aa)*$", false, 1 << 16), Err(Abort::StackFull));
        assert_eq!(search("(a|aa)*$", false, 1 << 24), Ok(Some(0..text.len())));
    }
}
