//! `setTimeout` and `setInterval`, and the tasks of the web globals.

use super::Host;
use minijs::{Call, Context, Error, IntoJs, MemoryReservation, Result, Type, Value};
use std::cell::{Cell, RefCell};
use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;
use std::time::{Duration, Instant};

/// As in browsers and node, a longer delay counts as none.
const MAX_DELAY_MILLISECONDS: f64 = i32::MAX as f64;
/// An interval leaves at least this much time between its runs.
const MIN_INTERVAL: Duration = Duration::from_millis(1);
/// About what a timer takes in the two tables, with their spare room, and what the handle of each of its values does.
const TIMER_BYTES: usize = 192;
const HANDLE_BYTES: usize = 80;

#[derive(Clone)]
struct Timer {
    due: Instant,
    callback: Value,
    arguments: Vec<Value>,
    interval: Option<Duration>,
    /// The global object of the realm that set it, which is the callback's `this`.
    global: Value,
    /// Whether the run waits for it, when there is nothing else to wait for.
    keeps_alive: bool,
}

impl Timer {
    fn once(context: &Context, callback: Value, delay: Duration) -> Self {
        let due = Instant::now() + delay;
        Timer { due, callback, arguments: Vec::new(), interval: None, global: context.global(), keeps_alive: true }
    }

    fn bytes(&self) -> usize {
        TIMER_BYTES + HANDLE_BYTES * (2 + self.arguments.len())
    }
}

/// The timers that are set.
#[derive(Default)]
pub struct Timers {
    /// They lie outside the engine's heap, so each has a reservation that counts toward its limit.
    by_id: RefCell<HashMap<u64, (Timer, MemoryReservation)>>,
    schedule: RefCell<BTreeSet<(Instant, u64)>>,
    last_id: Cell<u64>,
    /// How many of them keep the run alive.
    awaited: Cell<usize>,
}

impl Timers {
    pub fn next_due(&self) -> Option<Instant> {
        self.schedule.borrow().first().map(|&(due, _)| due)
    }

    /// Whether any is one that the run waits for.
    pub fn keep_alive(&self) -> bool {
        self.awaited.get() > 0
    }

    /// Runs the earliest timer, whether or not it is due.
    pub fn run_next(&self, context: &mut Context) -> Result<()> {
        let next = self.schedule.borrow().first().map(|&(_, id)| id);
        let Some((id, (timer, memory))) = next.and_then(|id| Some((id, self.remove(id)?))) else { return Ok(()) };
        if let Some(interval) = timer.interval {
            self.insert(id, Timer { due: Instant::now() + interval, ..timer.clone() }, memory);
        }
        timer.callback.call_on(context, &timer.global, timer.arguments)
    }

    fn insert(&self, id: u64, timer: Timer, memory: MemoryReservation) {
        self.awaited.update(|count| count + usize::from(timer.keeps_alive));
        self.schedule.borrow_mut().insert((timer.due, id));
        self.by_id.borrow_mut().insert(id, (timer, memory));
    }

    fn remove(&self, id: u64) -> Option<(Timer, MemoryReservation)> {
        let (timer, memory) = self.by_id.borrow_mut().remove(&id)?;
        self.schedule.borrow_mut().remove(&(timer.due, id));
        self.awaited.update(|count| count - usize::from(timer.keeps_alive));
        Some((timer, memory))
    }

    fn add(&self, context: &mut Context, timer: Timer) -> Result<f64> {
        let memory = context.reserve_memory(timer.bytes())?;
        self.last_id.update(|id| id + 1);
        self.insert(self.last_id.get(), timer, memory);
        Ok(self.last_id.get() as f64)
    }
}

fn set(context: &mut Context, timers: &Timers, call: &Call, repeats: bool) -> Result<f64> {
    let callback: Value = call.argument(context, 0)?;
    if callback.type_of() != Type::Function {
        return Err(Error::type_error("The callback of a timer must be a function"));
    }
    let milliseconds = call.argument::<Value>(context, 1)?.coerce_to_number(context)?;
    let is_usable = (0.0..=MAX_DELAY_MILLISECONDS).contains(&milliseconds);
    let delay = if is_usable { Duration::from_secs_f64(milliseconds.abs() / 1000.0) } else { Duration::ZERO };
    let timer = Timer {
        arguments: call.arguments().iter().skip(2).cloned().collect(),
        interval: repeats.then_some(delay.max(MIN_INTERVAL)),
        ..Timer::once(context, callback, delay)
    };
    timers.add(context, timer)
}

fn clear(context: &mut Context, timers: &Timers, call: &Call) -> Result<Value> {
    timers.remove(call.argument::<Value>(context, 0)?.coerce_to_number(context)? as u64);
    Ok(Value::UNDEFINED)
}

/// What [`Context::set_task_scheduler`] is given.
fn schedule_task(context: &mut Context, timers: &Timers, call: &Call) -> Result<f64> {
    let task = call.argument(context, 0)?;
    let delay = Duration::from_secs_f64(call.argument::<f64>(context, 1)? / 1000.0);
    let timer = Timer { keeps_alive: call.argument(context, 2)?, ..Timer::once(context, task, delay) };
    timers.add(context, timer)
}

fn function<T: IntoJs + 'static>(
    context: &mut Context,
    host: &Rc<Host>,
    name: &str,
    body: fn(&mut Context, &Timers, &Call) -> Result<T>,
) -> Result<Value> {
    let host = host.clone();
    context.new_variadic_function(name, move |context, call| body(context, &host.timers, call))
}

/// Unlike the shell's own globals, these are enumerable, as Web IDL has them.
pub fn install(context: &mut Context, host: &Rc<Host>, global: &Value) -> Result<()> {
    let set_timeout = function(context, host, "setTimeout", |context, timers, call| set(context, timers, call, false))?;
    global.set(context, "setTimeout", set_timeout)?;
    let set_interval =
        function(context, host, "setInterval", |context, timers, call| set(context, timers, call, true))?;
    global.set(context, "setInterval", set_interval)?;
    for name in ["clearTimeout", "clearInterval"] {
        let clear = function(context, host, name, clear)?;
        global.set(context, name, clear)?;
    }
    let scheduler = function(context, host, "", schedule_task)?;
    context.set_task_scheduler(&scheduler)
}
