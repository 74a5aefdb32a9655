//! `PerformanceEntry`, `PerformanceMark` and `PerformanceMeasure`, and choosing among entries.

use minijs_object::{Args, ErrorKind, Gc, Instance, JsResult, Object, PropertyKey, Value, ValueList, Vm, payload};

use crate::clone::clone_and_transfer;
use crate::idl::{Dictionary, Interface, coded_error, operation, read_only, required, required_string};
use crate::realm_state::now;
use crate::support::record;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum EntryType {
    Mark,
    Measure,
}

impl EntryType {
    pub const ALL: [Self; 2] = [Self::Mark, Self::Measure];

    pub fn name(self) -> &'static str {
        match self {
            Self::Mark => "mark",
            Self::Measure => "measure",
        }
    }
}

pub(super) struct Entry {
    pub name: PropertyKey,
    pub kind: EntryType,
    pub start: f64,
    pub duration: f64,
    pub detail: Value,
}
payload!(Entry, "PerformanceEntry", { name, detail });

pub(super) type EntryRef = Gc<Instance<Entry>>;

pub(crate) static ENTRY: Interface = Interface::without_constructor("PerformanceEntry").members(&[
    read_only("PerformanceEntry.prototype.name", |vm, args| Ok(args.this_payload::<Entry>(vm)?.name.to_value(vm))),
    read_only("PerformanceEntry.prototype.entryType", |vm, args| {
        let kind = args.this_payload::<Entry>(vm)?.kind;
        Ok(vm.string(kind.name()).into())
    }),
    read_only("PerformanceEntry.prototype.startTime", |vm, args| Ok(args.this_payload::<Entry>(vm)?.start.into())),
    read_only("PerformanceEntry.prototype.duration", |vm, args| Ok(args.this_payload::<Entry>(vm)?.duration.into())),
    operation("PerformanceEntry.prototype.toJSON", 0, to_json),
]);

pub(crate) static MARK: Interface = Interface::new("PerformanceMark", 1, |vm, args| {
    let prototype = MARK.prototype_for_new(vm, args)?;
    Entry::mark(vm, args, prototype).map(|mark| mark.to_value())
})
.extends(&ENTRY)
.members(&[read_only("PerformanceMark.prototype.detail", detail)]);

pub(crate) static MEASURE: Interface = Interface::without_constructor("PerformanceMeasure")
    .extends(&ENTRY)
    .members(&[read_only("PerformanceMeasure.prototype.detail", detail)]);

impl Entry {
    /// The mark for the arguments `(name, { startTime, detail })`.
    pub fn mark(vm: &mut Vm, args: Args, prototype: Gc<Object>) -> JsResult<EntryRef> {
        let name = name_argument(vm, args)?;
        let options = Dictionary::of(vm, args.get(1))?;
        let detail = cloned_detail(vm, options)?;
        let start = match options.get(vm, "startTime")? {
            Some(time) => timestamp(vm, time)?,
            None => now(vm),
        };
        Ok(vm.new_payload(prototype, Entry { name, kind: EntryType::Mark, start, duration: 0.0, detail }))
    }
}

fn detail(vm: &mut Vm, args: Args) -> JsResult<Value> {
    Ok(args.this_payload::<Entry>(vm)?.detail)
}

fn to_json(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let entry = args.this_payload::<Entry>(vm)?;
    let fields = [
        ("name", entry.name.to_value(vm)),
        ("entryType", vm.string(entry.kind.name()).into()),
        ("startTime", entry.start.into()),
        ("duration", entry.duration.into()),
        ("detail", entry.detail),
    ];
    Ok(record(vm, &fields).into())
}

/// The first argument as an entry's name. A key is interned, and so is quick to compare.
pub(super) fn name_argument(vm: &mut Vm, args: Args) -> JsResult<PropertyKey> {
    let name = required(vm, args, 0, "name")?.to_js_string(vm)?;
    Ok(PropertyKey::from_string(vm, name))
}

pub(super) fn cloned_detail(vm: &mut Vm, options: Dictionary) -> JsResult<Value> {
    let detail = options.get(vm, "detail")?.unwrap_or(Value::NULL);
    clone_and_transfer(vm, detail, &[]).map(|(clone, _)| clone)
}

pub(super) fn timestamp(vm: &mut Vm, value: Value) -> JsResult<f64> {
    let time = value.to_number(vm)?;
    if !time.is_finite() || time < 0.0 {
        let message = format!("{} is not a valid timestamp", value.describe());
        return Err(coded_error(vm, ErrorKind::TypeError, "ERR_PERFORMANCE_INVALID_TIMESTAMP", &message));
    }
    Ok(time)
}

/// What `getEntries`, `getEntriesByType` or `getEntriesByName` asks for.
pub(super) struct Filter {
    name: Option<PropertyKey>,
    kind: Option<String>,
}

impl Filter {
    pub fn all(_: &mut Vm, _: Args) -> JsResult<Self> {
        Ok(Filter { name: None, kind: None })
    }

    pub fn by_type(vm: &mut Vm, args: Args) -> JsResult<Self> {
        Ok(Filter { name: None, kind: Some(required_string(vm, args, 0, "type")?) })
    }

    pub fn by_name(vm: &mut Vm, args: Args) -> JsResult<Self> {
        let name = name_argument(vm, args)?;
        let kind = args.get(1).defined().map(|kind| kind.to_rust_string(vm)).transpose()?;
        Ok(Filter { name: Some(name), kind })
    }

    /// An array of the entries that match, in order of their start.
    pub fn select(&self, vm: &mut Vm, entries: &[EntryRef]) -> JsResult<Value> {
        let mut chosen = entries.to_vec();
        chosen.retain(|entry| self.name.is_none_or(|name| entry.name == name));
        chosen.retain(|entry| self.kind.as_ref().is_none_or(|kind| entry.kind.name() == kind));
        chosen.sort_by(|a, b| a.start.total_cmp(&b.start));
        let values: ValueList = vm.root(chosen.iter().map(|entry| entry.to_value()).collect());
        vm.try_array_from(&values).map(Value::from)
    }
}
