//! Async host functions, and awaiting promises.

use crate::{block_on, poll_once, stressed_engine, turns};
use minijs::{AsyncContext, Engine, Error, ErrorKind, Result, Value, fallible};
use std::cell::{Cell, RefCell};
use std::future::pending;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;
use std::task::{Poll, Waker};
use std::time::{Duration, Instant};

/// Has `later(turns, value)`, and `never(value)`, whose unfinished calls the witness counts.
fn engine_with_tasks() -> Result<(Engine, Rc<()>)> {
    let mut engine = stressed_engine();
    let later = engine.new_async_function("later", async |count: u32, value: Value| {
        turns(count).await;
        value
    })?;
    engine.set_global("later", later)?;
    let witness = Rc::new(());
    let weak = Rc::downgrade(&witness);
    let never = engine.new_async_function("never", async move |value: Value| {
        let _held = (weak.upgrade(), value);
        pending::<()>().await;
    })?;
    engine.set_global("never", never)?;
    Ok((engine, witness))
}

fn run<T: minijs::FromJs>(engine: &mut Engine, source: &str) -> Result<T> {
    let promise = engine.eval(source)?;
    block_on(engine.resolve_async(&promise))
}

#[test]
fn tasks_run_side_by_side_and_keep_their_values() -> Result<()> {
    let (mut engine, _) = engine_with_tasks()?;
    let source = "const order = [];
        Promise.all([3, 1, 2].map(n => later(n, { n }).then(({ n }) => order.push(n)))).then(() => order)";
    assert_eq!(run::<Vec<u32>>(&mut engine, source)?, [1, 2, 3]);
    assert!(!engine.has_tasks());
    assert_eq!(run::<String>(&mut engine, "'not a promise'")?, "not a promise");
    assert_eq!(run::<u32>(&mut engine, "({ then: resolve => resolve(later.length) })")?, 2);
    Ok(())
}

#[tokio::test]
async fn tasks_use_the_timers_of_tokio() -> Result<()> {
    let mut engine = stressed_engine();
    let sleep = engine.new_async_function("sleep", |ms: u64| tokio::time::sleep(Duration::from_millis(ms)))?;
    engine.set_global("sleep", sleep)?;
    engine.eval::<()>("var log = ''; sleep(2).then(() => sleep(1)).then(() => log += 'done')")?;
    engine.run_tasks().await?;
    assert_eq!(engine.eval::<String>("log")?, "done");
    Ok(())
}

#[test]
fn errors_and_bad_arguments_reject_the_promise() -> Result<()> {
    let mut engine = stressed_engine();
    let parse = engine
        .new_async_function("parse", fallible(async |text: String| text.parse::<std::net::IpAddr>().map(drop)))?;
    engine.set_global("parse", parse)?;
    assert_eq!(run::<String>(&mut engine, "parse('x').catch(String)")?, "Error: invalid IP address syntax");
    assert_eq!(run::<String>(&mut engine, "parse(1).catch(String)")?, "TypeError: Expected a string, but got number 1");
    assert_eq!(run::<()>(&mut engine, "parse('x')").unwrap_err().message(), "invalid IP address syntax");
    assert!(engine.take_unhandled_rejection()?.is_none());
    Ok(())
}

#[test]
fn a_promise_that_nothing_can_settle_is_an_error_and_not_a_hang() -> Result<()> {
    let (mut engine, _) = engine_with_tasks()?;
    let error = run::<()>(&mut engine, "later(1).then(() => new Promise(() => {}))").unwrap_err();
    assert!(error.message().contains("nothing is left to settle it"));
    let promise = engine.eval("later(0)")?;
    assert!(engine.resolve::<()>(&promise).unwrap_err().message().contains("only while the engine is awaited"));
    Ok(())
}

#[test]
fn a_task_calls_back_and_awaits_other_tasks() -> Result<()> {
    let (mut engine, _) = engine_with_tasks()?;
    let relay = engine.new_async_function("relay", async |engine: AsyncContext, callback: Value| {
        turns(1).await;
        let promise: Value = engine.with(|context| callback.call(context, ()))?;
        engine.resolve::<Value>(&promise).await
    })?;
    engine.set_global("relay", relay)?;
    assert_eq!(run::<u32>(&mut engine, "relay(() => relay(() => later(2, 7)))")?, 7);
    assert!(run::<bool>(&mut engine, "const token = {}; relay(async () => { throw token }).catch(e => e === token)")?);
    Ok(())
}

#[test]
fn a_task_has_the_engine_only_while_it_is_polled_and_only_once() -> Result<()> {
    let mut engine = stressed_engine();
    let handle = engine.async_context();
    assert!(handle.with(|_| Ok(())).is_err());
    let inner = handle.clone();
    let promise = engine.spawn(async move { inner.with(|_| Ok(inner.with(|_| Ok(())).is_err())) })?;
    assert!(block_on(engine.resolve_async::<bool>(&promise))?);
    let inner = handle.clone();
    let promise = engine.spawn(async move { stacker::grow(1 << 20, || inner.with(|_| Ok(())).is_err()) })?;
    assert!(block_on(engine.resolve_async::<bool>(&promise))?);
    assert!(handle.with(|_| Ok(())).is_err());
    drop(engine);
    assert!(handle.with(|_| Ok(())).is_err());
    Ok(())
}

#[test]
fn a_wait_that_is_dropped_half_way_loses_nothing() -> Result<()> {
    let (mut engine, _) = engine_with_tasks()?;
    let promise = engine.eval("Promise.all([2, 3].map(n => later(n, ['item ' + n]))).then(String)")?;
    for _ in 0..3 {
        assert!(poll_once(engine.resolve_async::<String>(&promise)).is_pending());
        engine.collect_garbage();
    }
    assert_eq!(block_on(engine.resolve_async::<String>(&promise))?, "item 2,item 3");
    Ok(())
}

#[test]
fn tasks_are_dropped_with_their_engine_and_their_wakers_outlive_it() -> Result<()> {
    let (mut engine, witness) = engine_with_tasks()?;
    let kept = Rc::new(Cell::new(None::<Waker>));
    let slot = kept.clone();
    engine.spawn(std::future::poll_fn(move |task| {
        slot.set(Some(task.waker().clone()));
        Poll::<()>::Pending
    }))?;
    engine.eval::<()>("never({}); never([])")?;
    assert!(poll_once(engine.run_tasks()).is_pending());
    assert_eq!(Rc::strong_count(&witness), 3);
    drop(engine);
    assert_eq!(Rc::strong_count(&witness), 1);
    kept.take().unwrap().wake();
    Ok(())
}

#[test]
fn the_deadline_ends_a_wait_and_cancels_the_tasks() -> Result<()> {
    let (mut engine, witness) = engine_with_tasks()?;
    for source in ["never()", "(async () => { for (;;) await later(0) })()"] {
        let promise = engine.eval(source)?;
        engine.set_deadline(Some(Instant::now() + Duration::from_millis(30)))?;
        assert_eq!(block_on(engine.resolve_async::<()>(&promise)).unwrap_err().kind(), ErrorKind::TimeLimit);
        assert!(!engine.has_tasks() && Rc::strong_count(&witness) == 1);
        engine.set_deadline(None)?;
        assert_eq!(block_on(engine.resolve_async::<()>(&promise)).unwrap_err().kind(), ErrorKind::Exception);
    }
    assert_eq!(run::<u32>(&mut engine, "later(1, 5)")?, 5);
    Ok(())
}

#[test]
fn an_interrupt_ends_a_wait() -> Result<()> {
    let (mut engine, _) = engine_with_tasks()?;
    let handle = RefCell::new(Some(engine.interrupt_handle()));
    let promise = engine.eval("never()")?;
    engine.spawn(async move {
        let handle = handle.take().unwrap();
        std::thread::spawn(move || {
            std::thread::sleep(Duration::from_millis(20));
            handle.interrupt();
        });
    })?;
    assert_eq!(block_on(engine.resolve_async::<()>(&promise)).unwrap_err().kind(), ErrorKind::Interrupted);
    Ok(())
}

#[test]
fn tasks_count_toward_the_heap_limit() -> Result<()> {
    let mut engine = Engine::new();
    engine.set_heap_limit(Some(4 << 20));
    let hold = engine.new_async_function("hold", async || {
        let buffer = [0u8; 16 << 10];
        pending::<()>().await;
        buffer[0]
    })?;
    engine.set_global("hold", hold)?;
    assert_eq!(engine.eval::<()>("for (let i = 0; i < 1000; i++) hold()").unwrap_err().kind(), ErrorKind::HeapLimit);
    assert_eq!(engine.eval::<u32>("new ArrayBuffer(2 << 20).byteLength")?, 2 << 20);
    Ok(())
}

#[test]
fn a_task_can_exit_or_panic_and_spares_the_engine() -> Result<()> {
    let (mut engine, _) = engine_with_tasks()?;
    let promise = engine.spawn(async { Err::<(), _>(Error::exit(3)) })?;
    assert_eq!(block_on(engine.resolve_async::<()>(&promise)).unwrap_err().kind(), ErrorKind::Exit(3));
    let promise = engine.spawn(async { assert!(std::hint::black_box(false), "boom") })?;
    let panic = catch_unwind(AssertUnwindSafe(|| block_on(engine.resolve_async::<()>(&promise)))).unwrap_err();
    assert_eq!(panic.downcast_ref(), Some(&"boom"));
    assert_eq!(run::<u32>(&mut engine, "later(1, 5)")?, 5);
    Ok(())
}
