//! `console`, which formats as node's does and hands each message to its host.

mod format;
mod sink;
mod table;

pub use self::format::format_message;
pub use self::sink::ConsoleSink;
use self::sink::Sink;

use crate::inspect::{InspectOptions, inspect};
use crate::realm_state::RealmState;
use minijs_object::{Args, Attributes, Boxed, Gc, JsResult, Native, Value, Vm, payload};
use minijs_runtime::CapturedFrame;
use rustc_hash::FxHashMap;
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::{Duration, Instant};

struct Console {
    sink: Sink,
    group_depth: Cell<usize>,
    counts: RefCell<FxHashMap<String, u64>>,
    timers: RefCell<FxHashMap<String, Instant>>,
}
payload!(Console, "Console", { sink });

static METHODS: [Native; 19] = [
    Native::function("console.log", 0, log),
    Native::function("console.info", 0, log),
    Native::function("console.debug", 0, log),
    Native::function("console.dirxml", 0, log),
    Native::function("console.error", 0, log_error),
    Native::function("console.warn", 0, log_error),
    Native::function("console.trace", 0, trace),
    Native::function("console.assert", 0, assert),
    Native::function("console.clear", 0, clear),
    Native::function("console.dir", 0, dir),
    Native::function("console.table", 0, table),
    Native::function("console.group", 0, group),
    Native::function("console.groupCollapsed", 0, group),
    Native::function("console.groupEnd", 0, group_end),
    Native::function("console.count", 0, count),
    Native::function("console.countReset", 0, count_reset),
    Native::function("console.time", 0, time),
    Native::function("console.timeLog", 0, |vm, args| report_time(vm, args, false)),
    Native::function("console.timeEnd", 0, |vm, args| report_time(vm, args, true)),
];

/// Defines `console` in the running realm.
pub fn install_console(vm: &mut Vm, sink: Rc<dyn ConsoleSink>) -> JsResult<()> {
    RealmState::of(vm).console.replace(Some(sink));
    vm.define_lazy_global("console", Attributes::HIDDEN, |vm| {
        let sink = RealmState::of(vm).console.borrow().clone().expect("the console is installed with its sink");
        console_with(vm, Sink::Host(sink))
    })
}

/// A console that calls `write(text, isError)`, and formats with the options that `options(isError)` gives.
pub fn new_console(vm: &mut Vm, write: Value, options: Value) -> JsResult<Value> {
    let sink = Sink::Script { write: write.require_callable(vm)?, options: options.require_callable(vm)? };
    Ok(console_with(vm, sink))
}

/// A namespace of Web IDL has enumerable methods that ignore their receiver. This one also has an empty prototype.
fn console_with(vm: &mut Vm, sink: Sink) -> Value {
    let state = Boxed::new(
        vm,
        Console { sink, group_depth: Cell::new(0), counts: RefCell::default(), timers: RefCell::default() },
    );
    let prototype = vm.new_object();
    let console = vm.new_dictionary_object(Some(prototype), METHODS.len() + 1);
    for native in &METHODS {
        let key = vm.key(native.path.trim_start_matches("console."));
        let method = vm.new_native_closure(native, &[state.to_value()]);
        console.add(vm, key, method.into(), Attributes::DEFAULT);
    }
    let tag = vm.string("console");
    console.add(vm, vm.symbols.to_string_tag, tag.into(), Attributes::CONFIGURABLE);
    console.into()
}

impl Console {
    fn of(args: Args) -> Gc<Boxed<Console>> {
        args.captured(0).boxed().expect("a method of the console captures it")
    }

    fn format(&self, vm: &mut Vm, is_error: bool, arguments: &[Value]) -> JsResult<String> {
        let options = self.sink.options(vm, is_error)?;
        format_message(vm, arguments, &options)
    }

    /// Writes a message, indented to the open groups.
    fn write(&self, vm: &mut Vm, is_error: bool, message: &str) -> JsResult<Value> {
        let depth = self.group_depth.get();
        let width = if depth == 0 { 0 } else { depth.saturating_mul(self.sink.group_indentation(vm, is_error)?) };
        vm.check_string_length(width.saturating_mul(message.split('\n').count()))?;
        let margin = " ".repeat(width);
        let text: String = message.split('\n').flat_map(|line| [&margin, line, "\n"]).collect();
        self.sink.write(vm, is_error, &text).map(|()| Value::UNDEFINED)
    }

    fn log(&self, vm: &mut Vm, is_error: bool, arguments: &[Value]) -> JsResult<Value> {
        let message = self.format(vm, is_error, arguments)?;
        self.write(vm, is_error, &message)
    }

    /// `title`, followed by the message of `arguments` if there are any.
    fn titled(&self, vm: &mut Vm, title: &str, arguments: &[Value]) -> JsResult<String> {
        if arguments.is_empty() {
            Ok(title.to_owned())
        } else {
            Ok(format!("{title}: {}", self.format(vm, true, arguments)?))
        }
    }
}

fn log(vm: &mut Vm, args: Args) -> JsResult<Value> {
    Console::of(args).log(vm, false, args.all())
}

fn log_error(vm: &mut Vm, args: Args) -> JsResult<Value> {
    Console::of(args).log(vm, true, args.all())
}

fn trace(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (console, holder) = (Console::of(args), vm.new_object());
    let mut message = console.titled(vm, "Trace", args.all())?;
    vm.capture_stack_trace(holder, args.callee())?;
    if let Some(stack) = holder.captured_stack(vm) {
        message.extend(CapturedFrame::all_of(&stack).map(|frame| format!("\n    at {frame}")));
    }
    console.write(vm, true, &message)
}

fn assert(vm: &mut Vm, args: Args) -> JsResult<Value> {
    if args.get(0).to_boolean() {
        return Ok(Value::UNDEFINED);
    }
    let message = Console::of(args).titled(vm, "Assertion failed", args.rest(1))?;
    Console::of(args).write(vm, true, &message)
}

/// Only a terminal can be cleared, and it is one that takes colours.
fn clear(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let console = Console::of(args);
    console.group_depth.set(0);
    if console.sink.options(vm, false)?.colors {
        console.sink.write(vm, false, "\x1b[1;1H\x1b[0J")?;
    }
    Ok(Value::UNDEFINED)
}

fn dir(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let options = InspectOptions { custom: false, ..Console::of(args).sink.options(vm, false)? };
    let options = options.changed_by(vm, args.get(1))?;
    let message = inspect(vm, args.get(0), &options)?;
    Console::of(args).write(vm, false, &message)
}

fn table(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let console = Console::of(args);
    let Some(data) = args.get(0).as_object() else { return console.log(vm, false, &[args.get(0)]) };
    let colors = console.sink.options(vm, false)?.colors;
    let message = table::table(vm, data, args.get(1), colors)?;
    console.write(vm, false, &message)
}

fn group(vm: &mut Vm, args: Args) -> JsResult<Value> {
    if !args.is_empty() {
        log(vm, args)?;
    }
    Console::of(args).group_depth.update(|depth| depth + 1);
    Ok(Value::UNDEFINED)
}

fn group_end(_: &mut Vm, args: Args) -> JsResult<Value> {
    Console::of(args).group_depth.update(|depth| depth.saturating_sub(1));
    Ok(Value::UNDEFINED)
}

fn label(vm: &mut Vm, args: Args) -> JsResult<String> {
    args.get(0).defined().map_or(Ok("default".to_owned()), |label| label.to_rust_string(vm))
}

fn count(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (console, label) = (Console::of(args), label(vm, args)?);
    let count = *console.counts.borrow_mut().entry(label.clone()).and_modify(|count| *count += 1).or_insert(1);
    console.write(vm, false, &format!("{label}: {count}"))
}

fn count_reset(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let label = label(vm, args)?;
    Console::of(args).counts.borrow_mut().remove(&label);
    Ok(Value::UNDEFINED)
}

fn time(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (console, label) = (Console::of(args), label(vm, args)?);
    if console.timers.borrow().contains_key(&label) {
        return console.write(vm, true, &format!("Warning: Label '{label}' already exists for console.time()"));
    }
    console.timers.borrow_mut().insert(label, Instant::now());
    Ok(Value::UNDEFINED)
}

fn report_time(vm: &mut Vm, args: Args, ends: bool) -> JsResult<Value> {
    let (console, label) = (Console::of(args), label(vm, args)?);
    let start =
        if ends { console.timers.borrow_mut().remove(&label) } else { console.timers.borrow().get(&label).copied() };
    let mut message = match start.map(|start| start.elapsed()) {
        None => return console.write(vm, true, &format!("Warning: No such label '{label}'")),
        Some(elapsed) if elapsed < Duration::from_secs(1) => format!("{label}: {:.3}ms", elapsed.as_secs_f64() * 1e3),
        Some(elapsed) => format!("{label}: {:.3}s", elapsed.as_secs_f64()),
    };
    if !ends && args.len() > 1 {
        message = format!("{message} {}", console.format(vm, false, args.rest(1))?);
    }
    console.write(vm, false, &message)
}
