//! A slow, plain matcher that walks the tree, and the seeded test that holds both real ones to its answers.

use minijs_os::CodeArena;
use std::sync::atomic::AtomicBool;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::ast::{Node, Repeat};
use crate::charset::CharSet;
use crate::check::check;
use crate::input::{Direction, splits_pair};
use crate::program::{Instruction, UNSET};
use crate::{Flags, Input, Limits, Matcher, Regex, parser, unicode};

/// Two positions for each group.
type Groups = Vec<u32>;
/// Matches the rest of the pattern.
type Rest<'a> = &'a dyn Fn(usize, Groups) -> Option<Groups>;

struct Model<'a> {
    text: &'a [u16],
    unicode: bool,
    direction: Direction,
    /// Runs out on patterns that take exponential time, which are then skipped.
    fuel: &'a std::cell::Cell<u32>,
}

impl Model<'_> {
    fn node(&self, node: &Node, at: usize, groups: Groups, rest: Rest) -> Option<Groups> {
        self.fuel.set(self.fuel.get().checked_sub(1)?);
        let has = |set: &CharSet, side: Direction| side.unit(self.text, at).is_some_and(|unit| set.contains(unit));
        match node {
            Node::Set(set) => {
                let unit = || self.direction.take(self.text, at, 1).map(|(units, next)| (units[0].into(), next));
                let (character, next) = if self.unicode { self.direction.code_point(self.text, at) } else { unit() }?;
                set.contains(character).then(|| rest(next, groups))?
            }
            Node::Sequence(terms) => self.sequence(terms, at, groups, rest),
            Node::Alternation(choices) => choices.iter().find_map(|choice| self.node(choice, at, groups.clone(), rest)),
            Node::Capture { group, body } => self.node(body, at, groups, &|end, mut groups| {
                groups[2 * *group as usize..][..2].copy_from_slice(&[at.min(end) as u32, at.max(end) as u32]);
                rest(end, groups)
            }),
            Node::Repeat(repeat) => self.repeat(repeat, 0, at, groups, rest),
            Node::Look(look) => {
                let inner = Model { direction: look.direction, ..*self };
                match (inner.node(&look.body, at, groups.clone(), &|_, groups| Some(groups)), look.negated) {
                    (Some(found), false) => rest(at, found),
                    (None, true) => rest(at, groups),
                    _ => None,
                }
            }
            Node::Edge { side, multiline } => {
                let holds =
                    side.unit(self.text, at).is_none() || *multiline && has(&unicode::line_terminators(), *side);
                holds.then(|| rest(at, groups))?
            }
            Node::WordBoundary { word, negated } => {
                (has(word, Direction::Backward) ^ has(word, Direction::Forward) ^ negated).then(|| rest(at, groups))?
            }
            &Node::BackReference { group, folding } => {
                let reference = Instruction::BackReference { group, folding, direction: self.direction };
                rest(check(&reference, &[], self.text, &groups, at).filter(|&next| self.is_boundary(next))?, groups)
            }
        }
    }

    fn sequence(&self, terms: &[Node], at: usize, groups: Groups, rest: Rest) -> Option<Groups> {
        match if self.direction == Direction::Forward { terms.split_first() } else { terms.split_last() } {
            Some((term, others)) => self.node(term, at, groups, &|at, groups| self.sequence(others, at, groups, rest)),
            None => rest(at, groups),
        }
    }

    fn repeat(&self, repeat: &Repeat, count: u32, at: usize, groups: Groups, rest: Rest) -> Option<Groups> {
        let iterate = || {
            let mut cleared = groups.clone();
            cleared[2 * repeat.groups.start as usize..2 * repeat.groups.end as usize].fill(UNSET);
            self.node(&repeat.body, at, cleared, &|end, groups| {
                (end != at || count < repeat.min).then(|| self.repeat(repeat, count + 1, end, groups, rest))?
            })
        };
        let leave = || rest(at, groups.clone());
        match repeat.greedy {
            _ if count < repeat.min => iterate(),
            _ if count == repeat.max => leave(),
            true => iterate().or_else(leave),
            false => leave().or_else(iterate),
        }
    }

    fn is_boundary(&self, at: usize) -> bool {
        !(self.unicode && splits_pair(self.text, at))
    }
}

/// The first match by the model, or `Err` if that takes too long to find.
fn expected(source: &[u16], flags: Flags, text: &[u16], start: usize) -> Result<Option<Groups>, ()> {
    let pattern = parser::parse(source, flags).unwrap();
    let fuel = &std::cell::Cell::new(20_000);
    let model = Model { text, unicode: flags.is_unicode(), direction: Direction::Forward, fuel };
    let start = if model.is_boundary(start) { start } else { start - 1 };
    let last = if flags.contains(Flags::STICKY) { start } else { text.len() };
    let found = (start..=last).filter(|&at| model.is_boundary(at)).find_map(|at| {
        model.node(&pattern.root, at, vec![UNSET; 2 * pattern.group_count as usize], &|end, mut groups| {
            groups[..2].copy_from_slice(&[at as u32, end as u32]);
            Some(groups)
        })
    });
    if fuel.get() > 0 { Ok(found) } else { Err(()) }
}

/// Loops that take some of their iterations as a run.
const PLAIN_LOOPS: &[&str] =
    &["(?:[^ab]|a.)*", "(?:ab|[^c])+?", "(?:(?!ab).)*", "(?:(?!Ω|😀a)[^])+", r"(?:\W|\uD83D.)*?", "[^]*?"];

/// Alternatives that often begin or end alike.
fn words() -> impl Strategy<Value = String> {
    let letters = r"a a a b b c A 1 - é \n Ω ω \u2028 😀 \uD83D \uDE00 [ab] [bΩ] . \b ^ $";
    prop::collection::vec(select(letters.split(' ').collect::<Vec<_>>()), 0..4).prop_map(|letters| letters.concat())
}

fn patterns() -> impl Strategy<Value = String> {
    let atoms =
        r"a b c ab abca aaaab A \n é Ω 😀 \uD83D . [ab] [^a] [^ab\n] [b-é] [] [^] \w \W \s \S \d \p{L} \P{Ll} \1 \2";
    let assertions = r"^ $ \b \B (?:)";
    let quantifiers = || select("* + ? *? +? ?? {2} {0} {1,3} {2,} {0,2}? {2,3}? {9}".split(' ').collect::<Vec<_>>());
    let atoms = || select(atoms.split(' ').collect::<Vec<_>>());
    let leaves = prop_oneof![
        3 => atoms().prop_map(String::from),
        3 => (atoms(), quantifiers()).prop_map(|(atom, quantifier)| format!("{atom}{quantifier}")),
        1 => select(PLAIN_LOOPS).prop_map(String::from),
        1 => select(assertions.split(' ').collect::<Vec<_>>()).prop_map(String::from),
    ];
    leaves.prop_recursive(4, 24, 3, move |inner| {
        let list = || prop::collection::vec(inner.clone(), 2..4);
        let openers = select(vec!["(", "(", "(?:", "(?=", "(?!", "(?<=", "(?<!", "(?i:"]);
        prop_oneof![
            2 => list().prop_map(|terms| terms.concat()),
            1 => list().prop_map(|alternatives| alternatives.join("|")),
            1 => prop::collection::vec(prop_oneof![3 => words(), 1 => inner.clone()], 2..14)
                .prop_map(|alternatives| format!("(?:{})", alternatives.join("|"))),
            2 => (openers, inner.clone()).prop_map(|(opener, body)| format!("{opener}{body})")),
            2 => (select(vec!["(", "(?:"]), inner.clone(), quantifiers())
                .prop_map(|(opener, body, quantifier)| format!("{opener}{body}){quantifier}")),
        ]
    })
}

fn texts() -> impl Strategy<Value = Vec<u16>> {
    let narrow = ["a", "a", "b", "c", "ab", "A", " ", "\n", "1", "é", "aaaaaaaaa", "------------------"];
    let narrow: Vec<Vec<u16>> = narrow.iter().map(|piece| piece.encode_utf16().collect()).collect();
    let wide = [vec![0x3A9], vec![0x3C9], vec![0x2028], vec![0xD83D, 0xDE00], vec![0xD83D], vec![0xDE00]];
    let from = |pieces: Vec<Vec<u16>>| prop::collection::vec(select(pieces), 0..12).prop_map(|pieces| pieces.concat());
    prop_oneof![from([&narrow[..], &wide].concat()), from(narrow)]
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(262), failure_persistence: None, ..Default::default() })]

    #[test]
    fn interpreter_and_machine_code_agree_with_the_model(
        pattern in patterns(),
        flags in select(vec!["", "", "u", "u", "i", "iv", "ms", "y", "uy"]),
        searches in prop::collection::vec((texts(), 0..3usize), 8),
    ) {
        let source: Vec<u16> = pattern.encode_utf16().collect();
        let flags = Flags::parse(flags.encode_utf16()).unwrap();
        let Ok(regex) = Regex::new(&source, flags) else { return Ok(()) };
        let mut matchers = [Matcher::default(), Matcher::default()];
        matchers[1].enable_machine_code(CodeArena::new(), 0);
        let limits = Limits { stop: &AtomicBool::new(false), stack_bytes: 1 << 20 };
        for (text, start) in searches {
            let start = start.min(text.len());
            let Ok(expected) = expected(&source, flags, &text, start) else { continue };
            let narrow: Option<Vec<u8>> = text.iter().map(|&unit| unit.try_into().ok()).collect();
            for input in narrow.as_deref().map(Input::Latin1).into_iter().chain([Input::Utf16(&text)]) {
                for (tier, matcher) in matchers.iter_mut().enumerate() {
                    let found = matcher.search(&regex, input, start, &limits).unwrap();
                    prop_assert_eq!(found.map(|found| found.positions()), expected.as_deref(), "tier {} on {:?}", tier, input);
                }
            }
        }
    }
}
