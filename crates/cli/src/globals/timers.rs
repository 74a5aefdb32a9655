//! `setTimeout`, `setInterval` and `performance.now`.

use super::{Host, define, namespace};
use minijs::{Call, Context, Error, Result, Type, Value};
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
const BALLAST_BYTES: usize = 1 << 16;

#[derive(Clone)]
struct Timer {
    due: Instant,
    callback: Value,
    arguments: Vec<Value>,
    interval: Option<Duration>,
}

impl Timer {
    fn bytes(&self) -> usize {
        TIMER_BYTES + HANDLE_BYTES * (1 + self.arguments.len())
    }
}

/// The timers that are set.
#[derive(Default)]
pub struct Timers {
    by_id: RefCell<HashMap<u64, Timer>>,
    schedule: RefCell<BTreeSet<(Instant, u64)>>,
    last_id: Cell<u64>,
    bytes: Cell<usize>,
    /// Buffers as large as the timers, which lie outside the engine's heap, so that its limit holds for them too.
    ballast: RefCell<Vec<Value>>,
}

impl Timers {
    pub fn next_due(&self) -> Option<Instant> {
        self.schedule.borrow().first().map(|&(due, _)| due)
    }

    /// Runs the earliest timer, whether or not it is due.
    pub fn run_next(&self, context: &mut Context) -> Result<()> {
        let next = self.schedule.borrow().first().map(|&(_, id)| id);
        let Some((id, timer)) = next.and_then(|id| Some((id, self.remove(id)?))) else { return Ok(()) };
        if let Some(interval) = timer.interval {
            self.insert(id, Timer { due: Instant::now() + interval, ..timer.clone() });
        }
        timer.callback.call(context, timer.arguments)
    }

    fn insert(&self, id: u64, timer: Timer) {
        self.bytes.set(self.bytes.get() + timer.bytes());
        self.schedule.borrow_mut().insert((timer.due, id));
        self.by_id.borrow_mut().insert(id, timer);
    }

    fn remove(&self, id: u64) -> Option<Timer> {
        let timer = self.by_id.borrow_mut().remove(&id)?;
        self.schedule.borrow_mut().remove(&(timer.due, id));
        self.bytes.set(self.bytes.get() - timer.bytes());
        // One spare buffer keeps a count that hovers at a multiple from making a new one each time.
        self.ballast.borrow_mut().truncate(self.bytes.get() / BALLAST_BYTES + 1);
        Some(timer)
    }

    /// Stops the script if the heap's limit leaves no room for `timer`.
    fn make_room(&self, context: &mut Context, timer: &Timer) -> Result<()> {
        while self.ballast.borrow().len() < (self.bytes.get() + timer.bytes()) / BALLAST_BYTES {
            let buffer = context.new_array_buffer(&vec![0; BALLAST_BYTES])?;
            self.ballast.borrow_mut().push(buffer);
        }
        Ok(())
    }

    fn set(&self, context: &mut Context, call: &Call, repeats: bool) -> Result<f64> {
        let callback: Value = call.argument(context, 0)?;
        if callback.type_of() != Type::Function {
            return Err(Error::type_error("The callback of a timer must be a function"));
        }
        let milliseconds = call.argument::<Value>(context, 1)?.coerce_to_number(context)?;
        let is_usable = (0.0..=MAX_DELAY_MILLISECONDS).contains(&milliseconds);
        let delay = if is_usable { Duration::from_secs_f64(milliseconds.abs() / 1000.0) } else { Duration::ZERO };
        let id = self.last_id.get() + 1;
        self.last_id.set(id);
        let (arguments, interval) =
            (call.arguments().iter().skip(2).cloned().collect(), repeats.then_some(delay.max(MIN_INTERVAL)));
        let timer = Timer { due: Instant::now() + delay, callback, arguments, interval };
        self.make_room(context, &timer)?;
        self.insert(id, timer);
        Ok(id as f64)
    }
}

fn clear(context: &mut Context, host: &Rc<Host>, call: &Call) -> Result<()> {
    host.timers.remove(call.argument::<Value>(context, 0)?.coerce_to_number(context)? as u64);
    Ok(())
}

pub fn install(context: &mut Context, host: &Rc<Host>, global: &Value) -> Result<()> {
    define(context, host, global, "setTimeout", |context, host, call| host.timers.set(context, call, false))?;
    define(context, host, global, "setInterval", |context, host, call| host.timers.set(context, call, true))?;
    define(context, host, global, "clearTimeout", clear)?;
    define(context, host, global, "clearInterval", clear)?;
    let performance = namespace(context, global, "performance")?;
    define(context, host, &performance, "now", |_, host, _| Ok(host.started.elapsed().as_secs_f64() * 1000.0))
}
