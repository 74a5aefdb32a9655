//! Unicode properties by name, for `\p{…}`, and the characters of group names.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use icu_properties::props::{EmojiModifier, GeneralCategory, GeneralCategoryGroup, IdContinue, IdStart, Script};
use icu_properties::script::ScriptWithExtensions;
use icu_properties::{CodePointMapData, CodePointSetData, PropertyParser};

use crate::charset::{CharSet, LAST_CODE_POINT};

const ZERO_WIDTH_NON_JOINER: char = '\u{200C}';
const ZERO_WIDTH_JOINER: char = '\u{200D}';

/// The code points of `\p{expression}`, where the expression is a lone name or `name=value`.
pub(crate) fn code_point_property(expression: &str) -> Option<CharSet> {
    match expression.split_once('=') {
        Some(("General_Category" | "gc", value)) => general_category(value),
        Some(("Script" | "sc", value)) => {
            Some(CodePointMapData::<Script>::new().iter_ranges_for_value(script(value)?).collect())
        }
        Some(("Script_Extensions" | "scx", value)) => {
            Some(ScriptWithExtensions::new().get_script_extensions_ranges(script(value)?).collect())
        }
        Some(_) => None,
        None => binary_property(expression).or_else(|| general_category(expression)),
    }
}

fn general_category(name: &str) -> Option<CharSet> {
    // Walking the trie takes about a millisecond, so it is done once for all categories.
    static RANGES: LazyLock<Vec<(RangeInclusive<u32>, GeneralCategory)>> = LazyLock::new(|| {
        CodePointMapData::<GeneralCategory>::new().iter_ranges().map(|span| (span.range, span.value)).collect()
    });
    let group = PropertyParser::<GeneralCategoryGroup>::new().get_strict(name)?;
    Some(RANGES.iter().filter(|(_, category)| group.contains(*category)).map(|(range, _)| range.clone()).collect())
}

/// The icu crates also know the ISO 15924 codes that Unicode gives no character to, and those are not script values.
fn script(name: &str) -> Option<Script> {
    let script = PropertyParser::<Script>::new().get_strict(name)?;
    CodePointMapData::<Script>::new().iter_ranges_for_value(script).next().map(|_| script)
}

fn binary_property(name: &str) -> Option<CharSet> {
    match name {
        "Any" => Some(CharSet::range(0, LAST_CODE_POINT)),
        "ASCII" => Some(CharSet::range(0, 0x7F)),
        "Assigned" => Some(general_category("Unassigned")?.complement()),
        "space" => binary_property("White_Space"),
        _ => Some(CodePointSetData::new_for_ecma262(name.as_bytes())?.iter_ranges().collect()),
    }
}

/// The members of a property of strings, such as `RGI_Emoji`.
pub(crate) fn string_property(name: &str) -> Option<Vec<Vec<u32>>> {
    if !name.contains("Emoji") {
        return None;
    }
    // The skin tones and hair styles count as basic emoji, though no list of emoji to pick from shows them.
    let components = ('\u{1F3FB}'..='\u{1F3FF}').chain('\u{1F9B0}'..='\u{1F9B3}').map(|component| vec![component]);
    let listed = include_str!(concat!(env!("OUT_DIR"), "/emoji.txt")).lines().map(|line| line.chars().collect());
    let members: Vec<Vec<u32>> = components
        .chain(listed)
        .filter(|emoji| name == "RGI_Emoji" || name == emoji_property(emoji))
        .map(|emoji| emoji.into_iter().map(u32::from).collect())
        .collect();
    (!members.is_empty()).then_some(members)
}

/// Which of the properties that make up `RGI_Emoji` holds `emoji`.
fn emoji_property(emoji: &[char]) -> &'static str {
    match *emoji {
        _ if emoji.contains(&ZERO_WIDTH_JOINER) => "RGI_Emoji_ZWJ_Sequence",
        [.., '\u{20E3}'] => "Emoji_Keycap_Sequence",
        [.., '\u{E007F}'] => "RGI_Emoji_Tag_Sequence",
        [_, '\u{1F1E6}'..='\u{1F1FF}'] => "RGI_Emoji_Flag_Sequence",
        [_, tone] if CodePointSetData::new::<EmojiModifier>().contains(tone) => "RGI_Emoji_Modifier_Sequence",
        _ => "Basic_Emoji",
    }
}

pub(crate) fn is_name_start(character: char) -> bool {
    matches!(character, '$' | '_') || CodePointSetData::new::<IdStart>().contains(character)
}

pub(crate) fn is_name_part(character: char) -> bool {
    matches!(character, '$' | ZERO_WIDTH_JOINER | ZERO_WIDTH_NON_JOINER)
        || CodePointSetData::new::<IdContinue>().contains(character)
}
