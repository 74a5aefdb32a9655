//! `PerformanceObserver`, and the list of entries that its callback is given.

use std::cell::RefCell;

use minijs_object::{Args, Gc, Instance, IntegrityLevel, JsResult, Native, Value, Vm, payload};

use super::entry::{EntryRef, EntryType, Filter};
use super::timeline;
use crate::idl::{Dictionary, Interface, operation, read_only};
use crate::realm_state::queue_task;

pub(super) struct Observer {
    callback: Value,
    kinds: RefCell<Vec<EntryType>>,
    /// The entries that the callback has yet to be given. While there are any, a task is queued for that.
    waiting: RefCell<Vec<EntryRef>>,
}
payload!(Observer, "PerformanceObserver", { callback, waiting });

pub(super) type ObserverRef = Gc<Instance<Observer>>;

pub(crate) static OBSERVER: Interface = Interface::new("PerformanceObserver", 1, |vm, args| {
    let prototype = OBSERVER.prototype_for_new(vm, args)?;
    let callback = args.get(0).require_callable(vm)?.into();
    let observer = Observer { callback, kinds: RefCell::default(), waiting: RefCell::default() };
    Ok(vm.new_payload(prototype, observer).to_value())
})
.statics(&[read_only("PerformanceObserver.supportedEntryTypes", |vm, _| {
    let names = EntryType::ALL.map(|kind| vm.string(kind.name()).into());
    let array = vm.array_from(&names);
    array.set_integrity_level(vm, IntegrityLevel::Frozen).map(|_| array.into())
})])
.members(&[
    operation("PerformanceObserver.prototype.observe", 0, observe),
    operation("PerformanceObserver.prototype.disconnect", 0, |vm, args| {
        let observer = args.this_payload::<Observer>(vm)?;
        timeline(vm).observers.borrow_mut().retain(|&known| known != observer);
        observer.kinds.take();
        observer.waiting.take();
        Ok(Value::UNDEFINED)
    }),
    operation("PerformanceObserver.prototype.takeRecords", 0, |vm, args| {
        let observer = args.this_payload::<Observer>(vm)?;
        let records = Filter::all(vm, args)?.select(vm, &observer.waiting.borrow())?;
        observer.waiting.take();
        Ok(records)
    }),
]);

/// `{ entryTypes }` replaces the types that are observed, and `{ type, buffered }` adds one. As the standard says,
/// a type that is not in `supportedEntryTypes` is passed over.
fn observe(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let observer = args.this_payload::<Observer>(vm)?;
    let options = Dictionary::of(vm, args.get(0))?;
    let is_buffered = options.flag(vm, "buffered")?;
    let names = match (options.get(vm, "entryTypes")?, options.string(vm, "type")?) {
        (Some(list), None) => {
            let names =
                list.iterate_to_list(vm)?.iter().map(|name| name.to_rust_string(vm)).collect::<JsResult<_>>()?;
            observer.kinds.take();
            names
        }
        (None, Some(name)) => vec![name],
        _ => return Err(vm.type_error("observe() takes either \"entryTypes\" or \"type\"")),
    };
    let is_named = |kind: &EntryType| names.iter().any(|name| name == kind.name());
    let kinds = EntryType::ALL.into_iter().filter(|kind| is_named(kind) || observer.kinds.borrow().contains(kind));
    observer.kinds.replace(kinds.collect());
    let timeline = timeline(vm);
    if !timeline.observers.borrow().contains(&observer) {
        timeline.observers.borrow_mut().push(observer);
        timeline.erase().barrier();
    }
    if is_buffered {
        let earlier = vm.root(timeline.entries.borrow().clone());
        for &entry in earlier.iter().filter(|entry| is_named(&entry.kind)) {
            offer(vm, observer, entry)?;
        }
    }
    Ok(Value::UNDEFINED)
}

/// Has the observer told of `entry`, if that is of a type that it observes.
pub(super) fn offer(vm: &mut Vm, observer: ObserverRef, entry: EntryRef) -> JsResult<()> {
    static NOTIFY: Native = Native::function("", 0, notify);

    if !observer.kinds.borrow().contains(&entry.kind) {
        return Ok(());
    }
    observer.waiting.borrow_mut().push(entry);
    observer.erase().barrier();
    if observer.waiting.borrow().len() > 1 {
        return Ok(());
    }
    let task = vm.new_native_closure(&NOTIFY, &[observer.to_value()]);
    queue_task(vm, task.into())
}

fn notify(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let observer = args.captured(0).payload::<Observer>().expect("the task captures its observer");
    if observer.waiting.borrow().is_empty() {
        return Ok(Value::UNDEFINED);
    }
    let prototype = ENTRY_LIST.prototype(vm);
    // The observer keeps the entries alive until the list is in the heap.
    let entries = observer.waiting.borrow().clone();
    let list = vm.new_payload(prototype, EntryList(entries));
    observer.waiting.take();
    vm.call(observer.callback, observer.to_value(), &[list.to_value(), observer.to_value()])
}

struct EntryList(Vec<EntryRef>);
payload!(EntryList, "PerformanceObserverEntryList", { 0 });

pub(crate) static ENTRY_LIST: Interface = Interface::without_constructor("PerformanceObserverEntryList").members(&[
    operation("PerformanceObserverEntryList.prototype.getEntries", 0, |vm, args| list(vm, args, Filter::all)),
    operation("PerformanceObserverEntryList.prototype.getEntriesByType", 1, |vm, args| list(vm, args, Filter::by_type)),
    operation("PerformanceObserverEntryList.prototype.getEntriesByName", 1, |vm, args| list(vm, args, Filter::by_name)),
]);

fn list(vm: &mut Vm, args: Args, filter: fn(&mut Vm, Args) -> JsResult<Filter>) -> JsResult<Value> {
    let list = args.this_payload::<EntryList>(vm)?;
    filter(vm, args)?.select(vm, &list.0)
}
