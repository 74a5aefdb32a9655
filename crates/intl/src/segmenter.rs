//! `Intl.Segmenter`, its collections of segments, and their iterators.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use icu_locale::Locale;
use icu_segmenter::options::{SentenceBreakOptions, WordBreakInvariantOptions};
use icu_segmenter::{GraphemeClusterSegmenter, SentenceSegmenter, WordSegmenter, WordSegmenterBorrowed};
use minijs_object::definition::{method, next_method, to_string_tag};
use minijs_object::{Args, Chars, Definition, Gc, Instance, Intrinsic, JsResult, JsString, Native, Value, Vm};

use crate::class::Record;
use crate::locale::{resolve_plainly, supported_locales_of};

choices! {
    enum Granularity { Grapheme = "grapheme", Word = "word", Sentence = "sentence" }
}

/// Boundaries are found as they are needed, at least and at most so many at a time.
const BATCH_SIZES: std::ops::Range<usize> = 16..1 << 16;

enum Rules {
    Grapheme,
    Word(Box<WordSegmenterBorrowed<'static>>),
    Sentence(Box<SentenceSegmenter>),
}

struct Segmenter {
    locale: Box<Locale>,
    granularity: Granularity,
    rules: Rc<Rules>,
}

/// Where a segment ends. A string has fewer than 2^32 code units.
#[derive(Clone, Copy)]
struct Boundary {
    end: u32,
    is_word_like: bool,
}

struct Segments {
    rules: Rc<Rules>,
    string: Gc<JsString>,
    boundaries: RefCell<Vec<Boundary>>,
}

struct SegmentIterator {
    segments: Gc<Instance<Segments>>,
    position: Cell<usize>,
}

minijs_object::payload!(Segmenter, "Intl.Segmenter", {});
minijs_object::payload!(Segments, "Segments", { string });
minijs_object::payload!(SegmentIterator, "Segmenter String Iterator", { segments });

pub(crate) static DEFINITION: Definition = Definition::class(
    Intrinsic::IntlSegmenter,
    Intrinsic::IntlSegmenterPrototype,
    &Native::constructor("Intl.Segmenter", 0, construct),
)
.statics(&[method("Intl.Segmenter.supportedLocalesOf", 1, supported_locales_of)])
.members(&[
    method("Intl.Segmenter.prototype.resolvedOptions", 0, resolved_options),
    method("Intl.Segmenter.prototype.segment", 1, segment),
    to_string_tag("Intl.Segmenter"),
]);

pub(crate) static SEGMENTS: Definition = Definition::object(Intrinsic::IntlSegmentsPrototype).members(&[
    method("Segments.prototype.containing", 1, containing),
    method("Segments.prototype[Symbol.iterator]", 0, |vm, args| {
        let segments = args.this_payload(vm)?;
        let prototype = vm.intrinsic(Intrinsic::IntlSegmentIteratorPrototype);
        Ok(vm.new_payload(prototype, SegmentIterator { segments, position: Cell::new(0) }).to_value())
    }),
]);

const NEXT: &str = "SegmentIterator.prototype.next";

pub(crate) static SEGMENT_ITERATOR: Definition =
    Definition::object(Intrinsic::IntlSegmentIteratorPrototype).inherits(Intrinsic::IteratorPrototype).members(&[
        next_method(NEXT, |vm, args| step(vm, args.this()).map(|segment| vm.step_result(segment)), step),
        to_string_tag("Segmenter String Iterator"),
    ]);

fn construct(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let prototype = args.prototype_for_new(vm, Intrinsic::IntlSegmenterPrototype)?;
    let (locale, options) = resolve_plainly(vm, args)?;
    let granularity = options.choice(vm, "granularity")?.unwrap_or(Granularity::Grapheme);
    let rules = match granularity {
        Granularity::Grapheme => Rules::Grapheme,
        Granularity::Word => Rules::Word(Box::new(WordSegmenter::new_auto(WordBreakInvariantOptions::default()))),
        Granularity::Sentence => {
            let mut options = SentenceBreakOptions::default();
            options.content_locale = Some(&locale.id);
            Rules::Sentence(Box::new(SentenceSegmenter::try_new(options).expect("the root locale has rules")))
        }
    };
    let segmenter = Segmenter { locale: Box::new(locale), granularity, rules: Rc::new(rules) };
    Ok(vm.new_payload(prototype, segmenter).to_value())
}

fn resolved_options(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let segmenter = args.this_payload::<Segmenter>(vm)?;
    let mut options = Record::new(vm);
    options.text("locale", &segmenter.locale.to_string())?;
    options.choice("granularity", segmenter.granularity)?;
    Ok(options.finish())
}

fn segment(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let rules = Rc::clone(&args.this_payload::<Segmenter>(vm)?.rules);
    let string = args.get(0).to_js_string(vm)?;
    let prototype = vm.intrinsic(Intrinsic::IntlSegmentsPrototype);
    Ok(vm.new_payload(prototype, Segments { rules, string, boundaries: RefCell::default() }).to_value())
}

fn containing(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let segments = args.this_payload::<Segments>(vm)?;
    let index = args.get(0).to_integer(vm)?;
    if index < 0.0 || index >= segments.string.len() as f64 {
        return Ok(Value::UNDEFINED);
    }
    segments.segment_at(vm, index as usize).map(|(segment, _)| segment)
}

fn step(vm: &mut Vm, iterator: Value) -> JsResult<Option<Value>> {
    let iterator = iterator.this_payload::<SegmentIterator>(vm, NEXT)?;
    if iterator.position.get() >= iterator.segments.string.len() {
        return Ok(None);
    }
    let (segment, end) = iterator.segments.segment_at(vm, iterator.position.get())?;
    iterator.position.set(end);
    Ok(Some(segment))
}

impl Rules {
    /// The ends of the first `count` segments, each with whether it is like a word.
    fn first_ends(&self, text: Chars, count: usize) -> Vec<(usize, bool)> {
        // ICU4X gives the start of the text as a boundary too.
        let take = |ends: &mut dyn Iterator<Item = (usize, bool)>| ends.skip(1).take(count).collect();
        let plain = |end| (end, false);
        let typed = |(end, kind): (usize, icu_segmenter::options::WordType)| (end, kind.is_word_like());
        match (self, text) {
            (Self::Grapheme, Chars::Latin1(text)) => {
                take(&mut GraphemeClusterSegmenter::new().segment_latin1(text).map(plain))
            }
            (Self::Grapheme, Chars::Utf16(text)) => {
                take(&mut GraphemeClusterSegmenter::new().segment_utf16(text).map(plain))
            }
            (Self::Word(rules), Chars::Latin1(text)) => {
                take(&mut rules.segment_latin1(text).iter_with_word_type().map(typed))
            }
            (Self::Word(rules), Chars::Utf16(text)) => {
                take(&mut rules.segment_utf16(text).iter_with_word_type().map(typed))
            }
            (Self::Sentence(rules), Chars::Latin1(text)) => {
                take(&mut rules.as_borrowed().segment_latin1(text).map(plain))
            }
            (Self::Sentence(rules), Chars::Utf16(text)) => {
                take(&mut rules.as_borrowed().segment_utf16(text).map(plain))
            }
        }
    }
}

impl Segments {
    /// The start and the boundary of the segment that has the code unit at `index`.
    fn find(&self, vm: &mut Vm, index: usize) -> JsResult<(usize, Boundary)> {
        loop {
            let text = self.string.try_flat(vm)?;
            let mut boundaries = self.boundaries.borrow_mut();
            let found = boundaries.partition_point(|boundary| boundary.end as usize <= index);
            let start = found.checked_sub(1).map_or(0, |before| boundaries[before].end as usize);
            if let Some(&boundary) = boundaries.get(found) {
                return Ok((start, boundary));
            }
            let count = boundaries.len().clamp(BATCH_SIZES.start, BATCH_SIZES.end);
            let ends = self.rules.first_ends(text.chars().slice(start..), count).into_iter();
            boundaries.extend(ends.map(|(end, is_word_like)| Boundary { end: (start + end) as u32, is_word_like }));
            let size = size_of_val(boundaries.as_slice());
            drop(boundaries);
            vm.check_allocation(size)?;
            vm.poll_interrupts()?;
        }
    }

    /// CreateSegmentDataObject for the segment that has the code unit at `index`, and where that segment ends.
    fn segment_at(&self, vm: &mut Vm, index: usize) -> JsResult<(Value, usize)> {
        let (start, boundary) = self.find(vm, index)?;
        let text = self.string.substring(vm, start, boundary.end as usize);
        let mut segment = Record::new(vm);
        segment.value("segment", text)?;
        segment.value("index", Value::number(start as f64))?;
        segment.value("input", self.string)?;
        if matches!(*self.rules, Rules::Word(_)) {
            segment.value("isWordLike", boundary.is_word_like)?;
        }
        Ok((segment.finish(), boundary.end as usize))
    }
}
