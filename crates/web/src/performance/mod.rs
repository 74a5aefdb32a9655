//! `performance`: its clock, and the timeline of marks and measures.

mod entry;
mod observer;

use std::cell::RefCell;

use minijs_object::{Args, Boxed, Gc, JsResult, Value, Vm, payload};

pub(crate) use self::entry::{ENTRY, MARK, MEASURE};
use self::entry::{Entry, EntryRef, EntryType, Filter, cloned_detail, name_argument, timestamp};
use self::observer::ObserverRef;
pub(crate) use self::observer::{ENTRY_LIST, OBSERVER};
use crate::dom_exception::dom_error;
use crate::events::{EVENT_TARGET, Target};
use crate::idl::{Dictionary, Interface, operation, read_only};
use crate::realm_state::{RealmState, now};
use crate::support::record;

/// A realm's entries, in the order in which they were made, and those who watch for more.
#[derive(Default)]
struct Timeline {
    entries: RefCell<Vec<EntryRef>>,
    observers: RefCell<Vec<ObserverRef>>,
}
payload!(Timeline, "PerformanceTimeline", { entries, observers });

fn timeline(vm: &mut Vm) -> Gc<Boxed<Timeline>> {
    vm.realm().extension(vm)
}

/// A realm has one timeline, so these ignore their receiver, and `const { now } = performance` works.
pub(crate) static PERFORMANCE: Interface =
    Interface::without_constructor("Performance").extends(&EVENT_TARGET).members(&[
        operation("Performance.prototype.now", 0, |vm, _| Ok(now(vm).into())),
        read_only("Performance.prototype.timeOrigin", |vm, _| Ok(RealmState::of(vm).time_origin.into())),
        operation("Performance.prototype.toJSON", 0, |vm, _| {
            let origin = RealmState::of(vm).time_origin;
            Ok(record(vm, &[("timeOrigin", origin.into())]).into())
        }),
        operation("Performance.prototype.mark", 1, |vm, args| {
            let prototype = MARK.prototype(vm);
            let mark = Entry::mark(vm, args, prototype)?;
            add(vm, mark)
        }),
        operation("Performance.prototype.measure", 1, measure),
        operation("Performance.prototype.clearMarks", 0, |vm, args| clear(vm, args, EntryType::Mark)),
        operation("Performance.prototype.clearMeasures", 0, |vm, args| clear(vm, args, EntryType::Measure)),
        operation("Performance.prototype.getEntries", 0, |vm, args| list(vm, args, Filter::all)),
        operation("Performance.prototype.getEntriesByType", 1, |vm, args| list(vm, args, Filter::by_type)),
        operation("Performance.prototype.getEntriesByName", 1, |vm, args| list(vm, args, Filter::by_name)),
    ]);

pub(crate) fn new(vm: &mut Vm) -> Value {
    let prototype = PERFORMANCE.prototype(vm);
    Target::create(vm, prototype, Value::UNDEFINED).to_value()
}

fn add(vm: &mut Vm, entry: EntryRef) -> JsResult<Value> {
    let timeline = timeline(vm);
    timeline.entries.borrow_mut().push(entry);
    timeline.erase().barrier();
    let observers = vm.root(timeline.observers.borrow().clone());
    for &observer in observers.iter() {
        observer::offer(vm, observer, entry)?;
    }
    Ok(entry.to_value())
}

fn list(vm: &mut Vm, args: Args, filter: fn(&mut Vm, Args) -> JsResult<Filter>) -> JsResult<Value> {
    let filter = filter(vm, args)?;
    let timeline = timeline(vm);
    filter.select(vm, &timeline.entries.borrow())
}

fn clear(vm: &mut Vm, args: Args, kind: EntryType) -> JsResult<Value> {
    let name = if args.get(0).is_undefined() { None } else { Some(name_argument(vm, args)?) };
    let is_cleared = |entry: &Entry| entry.kind == kind && name.is_none_or(|name| entry.name == name);
    timeline(vm).entries.borrow_mut().retain(|entry| !is_cleared(entry));
    Ok(Value::UNDEFINED)
}

/// A time that is given as a number, or as the name of the latest mark to have it.
fn time_of(vm: &mut Vm, mark: Value) -> JsResult<f64> {
    if mark.is_number() {
        return timestamp(vm, mark);
    }
    let name = Value::from(mark.to_js_string(vm)?).to_property_key(vm)?;
    let is_wanted = |entry: &&EntryRef| entry.kind == EntryType::Mark && entry.name == name;
    let time = timeline(vm).entries.borrow().iter().rfind(is_wanted).map(|entry| entry.start);
    time.ok_or_else(|| dom_error(vm, "SyntaxError", &format!("The \"{name}\" performance mark has not been set")))
}

/// `measure(name, start, end)`, or `measure(name, { start, end, duration, detail })`.
fn measure(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let name = name_argument(vm, args)?;
    let has_options = args.get(1).is_object() || args.get(1).is_nullish();
    let options = Dictionary::of(vm, if has_options { args.get(1) } else { Value::UNDEFINED })?;
    let detail = cloned_detail(vm, options)?;
    let duration = options.get(vm, "duration")?;
    let end = options.get(vm, "end")?;
    let start = options.get(vm, "start")?;
    let given = [start, end, duration].iter().flatten().count();
    if given == 3 || given == 1 && duration.is_some() || given > 0 && !args.get(2).is_undefined() {
        return Err(vm.type_error("A measure's options take a start, an end, or two of start, end and duration"));
    }
    let start = if has_options { start } else { Some(args.get(1)) };
    let end = end.or(args.get(2).defined()).map(|end| time_of(vm, end)).transpose()?;
    let start = start.map(|start| time_of(vm, start)).transpose()?;
    let duration = duration.map(|duration| timestamp(vm, duration)).transpose()?;
    let (start, end) = match (start, end, duration) {
        (Some(start), None, Some(duration)) => (start, start + duration),
        (None, Some(end), Some(duration)) => (end - duration, end),
        _ => (start.unwrap_or(0.0), end.unwrap_or_else(|| now(vm))),
    };
    let prototype = MEASURE.prototype(vm);
    let entry =
        vm.new_payload(prototype, Entry { name, kind: EntryType::Measure, start, duration: end - start, detail });
    add(vm, entry)
}
