//! Compares strings by the settings of a collator.

use std::cell::{Cell, OnceCell};
use std::cmp::Ordering;

use icu_collator::options::{AlternateHandling, CaseLevel, CollatorOptions, Strength};
use icu_collator::preferences::{CollationCaseFirst, CollationNumericOrdering};
use icu_collator::provider::{Baked, CollationMetadataV1, CollationTailoringV1};
use icu_collator::{CollatorBorrowed, CollatorPreferences};
use icu_locale::extensions::unicode;
use icu_locale::{LanguageIdentifier, Locale};
use icu_provider::prelude::*;
use minijs_object::{Chars, JsResult, Vm};

use super::latin::{self, Weights};
use super::{CaseFirst, Sensitivity, Settings, Usage, tailored};

/// The orders that some locale has besides its usual one.
pub(crate) const COLLATIONS: &[&str] =
    &["compat", "dict", "emoji", "eor", "phonebk", "pinyin", "stroke", "trad", "unihan", "zhuyin"];

/// Longer texts are first checked for being identical, which serves interrupts. ICU4X's comparison serves none.
pub(super) const MAX_AT_ONCE: usize = 1 << 16;

pub(crate) struct Comparer {
    pub(super) settings: Settings,
    collator: CollatorBorrowed<'static>,
    latin_order: LatinOrder,
}

/// How Latin text can be compared without ICU4X.
enum LatinOrder {
    Root(&'static Weights),
    /// Finding the weights takes as long as some thousand comparisons, so that many are made without them.
    Tailored {
        preferences: CollatorPreferences,
        tailoring: Option<Tailoring>,
        comparisons: Cell<u32>,
        weights: OnceCell<Box<Weights>>,
    },
    /// Punctuation is ignored.
    Unknown,
}

type Tailoring = DataPayload<CollationTailoringV1>;

const COMPARISONS_WITHOUT_WEIGHTS: u32 = 2000;

fn load<M: DataMarker>(locale: &LanguageIdentifier, collation: &str) -> Option<DataPayload<M>>
where
    Baked: DataProvider<M>,
{
    let attributes = DataMarkerAttributes::try_from_str(collation).ok()?;
    let locale = DataLocale::from(locale);
    let id = DataIdentifierBorrowed::for_marker_attributes_and_locale(attributes, &locale);
    DataProvider::<M>::load(&Baked, DataRequest { id, ..Default::default() }).ok().map(|response| response.payload)
}

pub(crate) fn has_collation(locale: &LanguageIdentifier, name: &str) -> bool {
    COLLATIONS.contains(&name) && load::<CollationMetadataV1>(locale, name).is_some()
}

impl Comparer {
    pub(super) fn new(settings: Settings) -> Self {
        // ICU4X has no orders for searching. German's is that of its phone books, and most others are close to sorting.
        let collation = match settings.usage {
            Usage::Search if settings.locale.id.language.as_str() == "de" => Some("phonebk"),
            _ => settings.collation.as_deref(),
        };
        let mut locale = Locale::from(settings.locale.id.clone());
        if let Some(value) = collation.and_then(|name| name.parse().ok()) {
            locale.extensions.unicode.keywords.set(unicode::key!("co"), value);
        }
        let mut preferences = CollatorPreferences::from(&locale);
        if settings.is_numeric {
            preferences.numeric_ordering = Some(CollationNumericOrdering::True);
        }
        preferences.case_first = settings.case_first.map(|first| match first {
            CaseFirst::Upper => CollationCaseFirst::Upper,
            CaseFirst::Lower => CollationCaseFirst::Lower,
            CaseFirst::False => CollationCaseFirst::False,
        });
        let mut options = CollatorOptions::default();
        options.strength = Some(match settings.sensitivity {
            Sensitivity::Base | Sensitivity::Case => Strength::Primary,
            Sensitivity::Accent => Strength::Secondary,
            Sensitivity::Variant => Strength::Tertiary,
        });
        if settings.sensitivity == Sensitivity::Case {
            options.case_level = Some(CaseLevel::On);
        }
        options.alternate_handling = settings
            .ignores_punctuation
            .map(|ignores| if ignores { AlternateHandling::Shifted } else { AlternateHandling::NonIgnorable });
        let collator = CollatorBorrowed::try_new(preferences, options).expect("every locale has the root collation");

        let tailoring = collation.and_then(|name| load(&locale.id, name)).or_else(|| load(&locale.id, ""));
        let latin_order = if collator.resolved_options().alternate_handling == AlternateHandling::Shifted {
            LatinOrder::Unknown
        } else if collation.is_some() || tailoring.is_some() {
            LatinOrder::Tailored { preferences, tailoring, comparisons: Cell::new(0), weights: OnceCell::new() }
        } else {
            LatinOrder::Root(latin::root_weights(settings.is_numeric))
        };
        Self { settings, collator, latin_order }
    }

    pub(super) fn ignores_punctuation(&self) -> bool {
        self.collator.resolved_options().alternate_handling == AlternateHandling::Shifted
    }

    pub(super) fn case_first(&self) -> CaseFirst {
        match self.collator.resolved_options().case_first {
            CollationCaseFirst::Upper => CaseFirst::Upper,
            CollationCaseFirst::Lower => CaseFirst::Lower,
            _ => CaseFirst::False,
        }
    }

    #[inline]
    pub(super) fn compare(&self, vm: &mut Vm, left: Chars, right: Chars) -> JsResult<Ordering> {
        if left.len().min(right.len()) > MAX_AT_ONCE && are_identical(vm, left, right)? {
            return Ok(Ordering::Equal);
        }
        Ok(self.compare_at_once(left, right))
    }

    #[inline]
    pub(super) fn compare_at_once(&self, left: Chars, right: Chars) -> Ordering {
        let quick = match &self.latin_order {
            LatinOrder::Root(weights) => compare_latin::<false>(weights, left, right),
            _ => self.tailored_weights().and_then(|weights| compare_latin::<true>(weights, left, right)),
        };
        quick.unwrap_or_else(|| self.compare_fully(left, right))
    }

    fn tailored_weights(&self) -> Option<&Weights> {
        let LatinOrder::Tailored { preferences, tailoring, comparisons, weights } = &self.latin_order else {
            return None;
        };
        if comparisons.get() < COMPARISONS_WITHOUT_WEIGHTS {
            comparisons.update(|count| count + 1);
            return None;
        }
        Some(weights.get_or_init(|| {
            let mut options = CollatorOptions::default();
            options.strength = Some(Strength::Primary);
            options.alternate_handling = Some(AlternateHandling::NonIgnorable);
            let primary =
                CollatorBorrowed::try_new(*preferences, options).expect("every locale has the root collation");
            let root = latin::root_weights(self.settings.is_numeric);
            Box::new(tailored::weights(&primary, tailoring.as_ref().map(DataPayload::get), root))
        }))
    }

    #[inline(never)]
    fn compare_fully(&self, left: Chars, right: Chars) -> Ordering {
        match (left, right) {
            (Chars::Latin1(left), Chars::Latin1(right)) => self.collator.compare_latin1(left, right),
            (Chars::Latin1(left), Chars::Utf16(right)) => self.collator.compare_latin1_utf16(left, right),
            (Chars::Utf16(left), Chars::Latin1(right)) => self.collator.compare_latin1_utf16(right, left).reverse(),
            (Chars::Utf16(left), Chars::Utf16(right)) => self.collator.compare_utf16(left, right),
        }
    }
}

#[inline(always)]
fn compare_latin<const IS_TAILORED: bool>(weights: &Weights, left: Chars, right: Chars) -> Option<Ordering> {
    match (left, right) {
        (Chars::Latin1(left), Chars::Latin1(right)) => latin::compare::<IS_TAILORED, _, _>(weights, left, right),
        (Chars::Latin1(left), Chars::Utf16(right)) => latin::compare::<IS_TAILORED, _, _>(weights, left, right),
        (Chars::Utf16(left), Chars::Latin1(right)) => latin::compare::<IS_TAILORED, _, _>(weights, left, right),
        (Chars::Utf16(left), Chars::Utf16(right)) => latin::compare::<IS_TAILORED, _, _>(weights, left, right),
    }
}

#[cold]
fn are_identical(vm: &mut Vm, left: Chars, right: Chars) -> JsResult<bool> {
    for (left_unit, right_unit) in left.iter().zip(right.iter()) {
        if left_unit != right_unit {
            return Ok(false);
        }
        vm.poll_interrupts()?;
    }
    Ok(left.len() == right.len())
}
