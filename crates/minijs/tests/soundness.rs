//! Unusual things that a host can do in safe Rust, none of which may corrupt the heap.

use minijs::{Engine, ErrorKind, Options, Result, Value};
use std::os::unix::process::ExitStatusExt;
use std::panic::{AssertUnwindSafe, catch_unwind, panic_any};
use std::process::Command;

const STACK_SIZE: usize = 1 << 20;

#[test]
fn another_stack_is_refused_and_loses_nothing() -> Result<()> {
    let mut engine = Engine::new();
    let elsewhere = engine.new_variadic_function("elsewhere", |context, _| {
        stacker::grow(STACK_SIZE, || {
            context.collect_garbage();
            context.eval::<()>("Array(1e5).fill(0).map(Object)")
        })
    })?;
    engine.set_global("elsewhere", elsewhere)?;
    let script = "(local => { try { elsewhere() } catch (e) { return local.text + e.message } })({ text: 'kept: ' })";
    assert_eq!(engine.eval::<String>(script)?, "kept: An engine runs only on its thread's own stack");
    Ok(())
}

#[test]
fn a_buffer_that_cannot_be_resized_keeps_its_bytes() -> Result<()> {
    let mut options = Options::default();
    options.heap_limit = Some(35 << 20);
    let mut engine = Engine::with_options(options)?;
    engine.eval::<()>("var bytes = new Uint8Array(new ArrayBuffer(32 << 20, { maxByteLength: 32 << 20 }))")?;
    engine.eval::<()>("bytes[20 << 20] = 7")?;
    assert_eq!(engine.eval::<()>("bytes.buffer.resize(7 << 20)").unwrap_err().kind(), ErrorKind::HeapLimit);
    assert_eq!(engine.eval::<i32>("bytes[20 << 20]")?, 7);
    assert_eq!(engine.eval::<i32>("bytes.buffer.resize(16 << 20); bytes.buffer.resize(32 << 20); bytes[20 << 20]")?, 0);
    Ok(())
}

#[test]
fn a_panic_that_escapes_a_destructor_never_leaves_the_collector() {
    /// Its panic carries another of its kind, so dropping what was caught panics again.
    struct Stubborn;

    impl Drop for Stubborn {
        fn drop(&mut self) {
            panic_any(Stubborn);
        }
    }

    const IS_CHILD: &str = "MINIJS_TEST_CHILD";
    const SIGABRT: i32 = 6;
    if std::env::var_os(IS_CHILD).is_some() {
        let mut engine = Engine::new();
        (0..100).for_each(|_| drop(engine.new_host_object(&Value::NULL, Stubborn)));
        std::mem::forget(catch_unwind(AssertUnwindSafe(|| engine.collect_garbage())));
        std::process::exit(0);
    }
    let folder = std::env::temp_dir();
    let mut child = Command::new(std::env::current_exe().unwrap());
    let output = child.arg("a_panic_that_escapes").env(IS_CHILD, "1").current_dir(folder).output().unwrap();
    assert_eq!(output.status.signal(), Some(SIGABRT));
}

/// Collections are so frequent here that most interrupts come in the middle of one.
#[test]
fn an_interrupt_in_a_collection_or_a_long_copy_leaves_the_heap_whole() {
    let mut options = minijs::Options::default();
    (options.tuning.gc_interval, options.tuning.verify_heap) = (std::num::NonZeroU32::new(500), true);
    let mut engine = Engine::with_options(options).unwrap();
    let setup = "const nodes = Array.from({ length: 2000 }, (_, i) => ({ i, text: 'n' + i })), marks = new WeakMap();
        const long = Array(70000).fill(nodes[0]);
        function churn() {
            for (let i = 0; ; i = (i + 7) % nodes.length) {
                const node = { i, text: 'n' + i };
                marks.set(node, [i]);
                nodes[i] = node;
                if (i < 7) long.unshift(long.pop());
            }
        }";
    engine.eval::<()>(setup).unwrap();
    for round in 0..20 {
        let handle = engine.interrupt_handle();
        let interrupter = std::thread::spawn(move || {
            std::thread::sleep(std::time::Duration::from_micros(3000 + 700 * round));
            handle.interrupt();
        });
        assert_eq!(engine.eval::<()>("churn()").unwrap_err().kind(), minijs::ErrorKind::Interrupted);
        interrupter.join().unwrap();
    }
    engine.collect_garbage();
    let is_whole = "nodes.every((node, i) => node.text === 'n' + i && (marks.get(node) ?? [i])[0] === i)";
    assert!(engine.eval::<bool>(is_whole).unwrap());
}
