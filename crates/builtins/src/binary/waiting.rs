//! `Atomics.wait`, `Atomics.waitAsync` and `Atomics.notify`, for an agent that is alone.
//!
//! Nothing can notify a blocked agent, so `wait` sleeps until its time is up or the engine is interrupted. The engine
//! has no timers of its own: `waitAsync` times out through the global `setTimeout`, if the host provides one.

use std::cell::RefCell;
use std::time::{Duration, Instant};

use minijs_heap::{Gc, Owner, trace_fields};
use minijs_object::{Args, ArrayBuffer, Boxed, ElementType, JsResult, Native, TypedArray, Value, Vm, payload};
use minijs_runtime::Promise;

use super::atomics::{Location, array_argument};

/// How long `wait` sleeps between polls for an interrupt.
const NAP: Duration = Duration::from_millis(10);

struct Waiter {
    buffer: Gc<ArrayBuffer>,
    offset: usize,
    promise: Gc<Promise>,
}

trace_fields!(Waiter { buffer, promise });

/// A realm's unsettled calls of `waitAsync`, oldest first.
#[derive(Default)]
struct Waiters(RefCell<Vec<Waiter>>);

payload!(Waiters, "Waiters", { 0 });

fn waiters(vm: &mut Vm) -> Gc<Boxed<Waiters>> {
    vm.realm().extension(vm)
}

fn is_waitable(array: &TypedArray) -> bool {
    matches!(array.element_type(), ElementType::Int32 | ElementType::BigInt64)
}

fn byte_offset(location: Location) -> usize {
    location.array.window().offset() + location.index * location.array.element_type().size()
}

/// The location, and the milliseconds to wait unless it does not hold the expected value.
fn wait_arguments(vm: &mut Vm, args: Args) -> JsResult<(Location, Option<f64>)> {
    let accepts =
        |array: &TypedArray| is_waitable(array) && array.existing_buffer().is_some_and(|buffer| buffer.is_shared());
    let array = array_argument(vm, args, "a shared int32 or BigInt64 typed array", accepts)?;
    let location = Location::within(vm, args, array)?;
    let expected = location.encode(vm, args.get(2))?;
    let timeout = args.get(3).to_number(vm)?;
    let timeout = if timeout.is_nan() { f64::INFINITY } else { timeout.max(0.0) };
    Ok((location, (location.read(vm, args)? == expected).then_some(timeout)))
}

fn outcome_without_notice(vm: &mut Vm, timeout: Option<f64>) -> Value {
    vm.intern(if timeout.is_some() { "timed-out" } else { "not-equal" }).into()
}

pub fn wait(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (_, timeout) = wait_arguments(vm, args)?;
    let duration = Duration::try_from_secs_f64(timeout.unwrap_or(0.0) / 1000.0).unwrap_or(Duration::MAX);
    let start = Instant::now();
    while let Some(left) = duration.checked_sub(start.elapsed()) {
        std::thread::sleep(left.min(NAP));
        vm.poll_interrupts()?;
    }
    Ok(outcome_without_notice(vm, timeout))
}

pub fn wait_async(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (location, timeout) = wait_arguments(vm, args)?;
    let value = match timeout {
        Some(timeout) if timeout > 0.0 => add_waiter(vm, location, timeout)?.into(),
        _ => outcome_without_notice(vm, timeout),
    };
    let (result, is_async) = (vm.new_object(), vm.key("async"));
    result.create_data_property(vm, is_async, value.is_object().into())?;
    result.create_data_property(vm, vm.names.value, value)?;
    Ok(result.into())
}

fn add_waiter(vm: &mut Vm, location: Location, timeout: f64) -> JsResult<Gc<Promise>> {
    static TIME_OUT: Native = Native::function("", 0, |vm, args| {
        wake(vm, "timed-out", 1, |waiter| args.captured(0) == waiter.promise.into());
        Ok(Value::UNDEFINED)
    });

    let (buffer, promise, waiters) = (location.array.buffer(vm), Promise::new(vm), waiters(vm));
    waiters.0.borrow_mut().push(Waiter { buffer, offset: byte_offset(location), promise });
    waiters.barrier();
    let key = vm.key("setTimeout");
    if let Some(set_timeout) =
        vm.global_object().peek(vm, key).filter(|timer| timer.is_callable() && timeout.is_finite())
    {
        let time_out = vm.new_native_closure(&TIME_OUT, &[promise.into()]);
        vm.call(set_timeout, Value::UNDEFINED, &[time_out.into(), timeout.into()])?;
    }
    Ok(promise)
}

/// Ends the waits of the oldest waiters that are `wanted`, up to `limit`, and counts them.
fn wake(vm: &mut Vm, outcome: &str, limit: usize, wanted: impl Fn(&Waiter) -> bool) -> usize {
    let (waiters, outcome) = (waiters(vm), vm.intern(outcome));
    let woken: Vec<_> = waiters.0.borrow_mut().extract_if(.., |waiter| wanted(waiter)).take(limit).collect();
    let woken = vm.root(woken);
    woken.iter().for_each(|waiter| waiter.promise.fulfill(vm, outcome.into()));
    woken.len()
}

pub fn notify(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let array = array_argument(vm, args, "an int32 or BigInt64 typed array", is_waitable)?;
    let offset = byte_offset(Location::within(vm, args, array)?);
    let limit = args.get(2).defined().map_or(Ok(f64::INFINITY), |count| count.to_integer(vm))? as usize;
    Ok(wake(vm, "ok", limit, |waiter| Some(waiter.buffer) == array.existing_buffer() && waiter.offset == offset).into())
}
