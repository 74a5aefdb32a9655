//! Limits that span calls or change, and the host's own memory.

use minijs::{Context, Engine, Error, ErrorKind, Options, Result, Value};
use std::time::{Duration, Instant};

const SHORT: Duration = Duration::from_millis(20);
const LONG: Duration = Duration::from_secs(600);

fn failure(engine: &mut Engine, source: &str) -> ErrorKind {
    engine.eval::<()>(source).expect_err(source).kind()
}

#[test]
fn a_deadline_spans_calls_and_holds_until_it_is_moved() -> Result<()> {
    let mut engine = Engine::new();
    let step: Value = engine.eval("() => {}")?;
    engine.set_deadline(Some(Instant::now() + LONG))?;
    engine.set_deadline(Some(Instant::now() + SHORT))?;
    while step.call::<()>(&mut engine, ()).is_ok() {}
    assert_eq!([failure(&mut engine, "1"), failure(&mut engine, "2")], [ErrorKind::TimeLimit; 2]);
    engine.set_deadline(Some(Instant::now() + LONG))?;
    assert_eq!(engine.eval::<i32>("6 * 7")?, 42);
    engine.set_deadline(Some(Instant::now() + SHORT))?;
    assert_eq!(failure(&mut engine, "for (;;);"), ErrorKind::TimeLimit);
    Ok(())
}

#[test]
fn every_limit_can_be_set_and_lifted_later() -> Result<()> {
    let mut options = Options::default();
    // Waiting for background code takes much of the native stack in an unoptimized build.
    options.tuning.concurrent_compilation = false;
    let mut engine = Engine::with_options(options)?;
    engine.set_time_limit(Some(SHORT))?;
    assert_eq!(failure(&mut engine, "for (;;);"), ErrorKind::TimeLimit);
    engine.set_time_limit(None)?;
    engine.eval::<()>("for (const end = Date.now() + 50; Date.now() < end;);")?;

    engine.set_heap_limit(Some(4 << 20));
    assert_eq!(failure(&mut engine, "for (const all = [];;) all.push(Array(999).fill(0))"), ErrorKind::HeapLimit);
    engine.set_heap_limit(None);
    assert_eq!(engine.eval::<usize>("(globalThis.big = 'x'.repeat(5 << 20) + 'y'.repeat(5 << 20)).length")?, 10 << 20);
    engine.eval::<()>("var buffer = new ArrayBuffer(8 << 20)")?;
    engine.set_heap_limit(Some(4 << 20));
    assert_eq!(failure(&mut engine, "1"), ErrorKind::HeapLimit);
    engine.set_heap_limit(None);

    let recurse = "(function down(n) { return n && 1 + down(n - 1) })(5000)";
    engine.set_stack_limit(Some(200 << 10))?;
    assert_eq!(engine.eval::<i32>(recurse).unwrap_err().name(), Some("RangeError"));
    engine.set_stack_limit(None)?;
    assert_eq!(engine.eval::<i32>(recurse)?, 5000);
    let change = engine.new_function("change", |context: &mut Context| context.set_stack_limit(None))?;
    assert!(change.call::<()>(&mut engine, ()).is_err());
    Ok(())
}

#[test]
fn an_inner_time_limit_spares_the_script_outside_it() -> Result<()> {
    let mut engine = Engine::new();
    let bounded = engine.new_function("bounded", |context: &mut Context, ms: u64, work: Value| {
        let result = context.with_time_limit(Duration::from_millis(ms), |context| work.call::<Value>(context, ()));
        result.map_err(|error| Error::new(format!("{:?}", error.kind())))
    })?;
    engine.set_global("bounded", bounded)?;
    let source = "try { bounded(10, () => { try { for (;;); } catch {} }) } catch (error) { error.message }";
    assert_eq!(engine.eval::<String>(source)?, "TimeLimit");
    assert_eq!(engine.eval::<i32>("bounded(600000, () => 1)")?, 1);
    engine.set_time_limit(Some(SHORT))?;
    assert_eq!(failure(&mut engine, "try { bounded(600000, () => { for (;;); }) } catch {}"), ErrorKind::TimeLimit);
    Ok(())
}

#[test]
fn reserved_memory_counts_until_its_holder_is_collected() -> Result<()> {
    let mut engine = Engine::new();
    engine.set_heap_limit(Some(32 << 20));
    let class = engine.new_class("Image", |context, _| context.reserve_memory(1 << 20))?;
    engine.set_global("Image", class)?;
    engine.eval::<()>("for (let i = 0; i < 200; i++) new Image()")?;
    engine.eval::<()>("var kept = Array.from({ length: 10 }, () => new Image())")?;
    engine.collect_garbage();
    let statistics = engine.heap_statistics();
    assert!((10 << 20..20 << 20).contains(&statistics.external_bytes));
    assert!(statistics.used_bytes > statistics.external_bytes && statistics.collections > 1);
    assert_eq!(statistics.limit, Some(32 << 20));
    assert_eq!(failure(&mut engine, "for (;;) kept.push(new Image())"), ErrorKind::HeapLimit);
    assert!(Engine::new().reserve_memory(usize::MAX).is_err());
    Ok(())
}
