//! The embedding API, used as a host uses it.

use minijs::{Engine, Error, ErrorKind, FromJs, ModuleLoader, Options, PromiseState, Result, Serde, Value};
use std::backtrace::{Backtrace, BacktraceStatus};
use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;
use std::time::Duration;

fn engine_with(configure: impl FnOnce(&mut Options)) -> Engine {
    let mut options = Options::default();
    configure(&mut options);
    Engine::with_options(options).unwrap()
}

fn failure<T: FromJs + std::fmt::Debug>(engine: &mut Engine, source: &str) -> Error {
    let error = engine.eval::<T>(source).expect_err(source);
    assert_eq!(engine.eval::<i32>("6 * 7").unwrap(), 42, "the engine still works");
    error
}

#[test]
fn scripts_reach_nothing_by_default() -> Result<()> {
    let types: Vec<String> =
        Engine::new().eval("['console', 'print', 'setTimeout', 'read'].map(name => typeof this[name])")?;
    assert_eq!(types, ["undefined"; 4]);
    Ok(())
}

#[test]
fn conversions_are_exact() -> Result<()> {
    let mut engine = Engine::new();
    let describe: Value = engine.eval("(...all) => all.map(value => `${typeof value} ${value}`).join()")?;
    let text: String = describe.call(&mut engine, (1u8, u64::MAX, "é", None::<bool>, vec![0.5]))?;
    assert_eq!(text, "number 1,bigint 18446744073709551615,string é,undefined undefined,object 0.5");
    assert_eq!(engine.eval::<Vec<Option<i64>>>("[2 ** 53, -5n, null]")?, [Some(1 << 53), Some(-5), None]);
    assert_eq!(
        failure::<u8>(&mut engine, "256").to_string(),
        "TypeError: Expected an integer that fits u8, but got number 256"
    );
    for source in ["1.5", "'1'", "Infinity", "1e300"] {
        assert_eq!(failure::<i64>(&mut engine, source).name(), Some("TypeError"));
    }
    Ok(())
}

#[test]
fn serde_ignores_what_scripts_did_to_json() -> Result<()> {
    let mut engine = Engine::new();
    let double: Value = engine.eval("JSON.parse = JSON.stringify = null; map => ({ b: map.a.concat(map.a) })")?;
    let Serde(result): Serde<BTreeMap<String, Vec<u8>>> =
        double.call(&mut engine, (Serde(BTreeMap::from([("a", [1])])),))?;
    assert_eq!(result["b"], [1, 1]);
    assert_eq!(failure::<Serde<bool>>(&mut engine, "1").message(), "invalid type: integer `1`, expected a boolean");
    Ok(())
}

#[test]
fn errors_carry_place_and_stack_to_other_threads() {
    let error =
        Engine::new().eval_script::<()>("app.js", "function f() {\n  throw new RangeError('no');\n}\nf()").unwrap_err();
    let error = std::thread::spawn(move || error).join().unwrap();
    assert_eq!((error.kind(), error.name(), error.message()), (ErrorKind::Exception, Some("RangeError"), "no"));
    assert_eq!(error.location().unwrap().to_string(), "app.js:2:9");
    assert_eq!(error.stack(), Some("RangeError: no\n    at f (app.js:2:9)\n    at app.js:4:1"));
    assert_eq!(failure::<()>(&mut Engine::new(), "a b").kind(), ErrorKind::Syntax);
}

#[test]
fn a_thrown_value_keeps_its_identity_through_the_host() -> Result<()> {
    let mut engine = Engine::new();
    let relay = engine
        .new_variadic_function("relay", |context, call| call.argument::<Value>(context, 0)?.call::<()>(context, ()))?;
    let refuse = engine.new_function("refuse", || Err::<(), _>(Error::range_error("no")))?;
    engine.set_global("relay", relay)?;
    engine.set_global("refuse", refuse)?;
    assert!(engine.eval::<bool>("var token = {}; try { relay(() => { throw token }) } catch (e) { e === token }")?);
    assert!(engine.eval::<bool>("try { refuse() } catch (e) { e instanceof RangeError }")?);
    let (error, token) = (failure::<()>(&mut engine, "throw token"), engine.eval("token")?);
    assert!(engine.thrown_value(&error).unwrap().same_value(&mut engine, &token)?);
    Ok(())
}

#[test]
fn a_panic_skips_the_script_and_reaches_the_host() -> Result<()> {
    let mut engine = Engine::new();
    let explode = engine.new_function("explode", |count: u32| assert!(count < 5_000, "boom"))?;
    engine.set_global("explode", explode)?;
    let script = "var ran = false; try { for (let i = 0; ; i++) explode(i) } finally { ran = true }";
    let panic = catch_unwind(AssertUnwindSafe(|| engine.eval::<()>(script))).unwrap_err();
    assert_eq!(panic.downcast_ref(), Some(&"boom"));
    assert!(!engine.eval::<bool>("ran")?);
    Ok(())
}

#[test]
fn a_host_function_can_take_a_backtrace_from_any_tier() -> Result<()> {
    let mut engine = engine_with(|options| options.tuning.interrupt_budget = Some(10));
    let trace = engine.new_function("trace", || Backtrace::force_capture().status() == BacktraceStatus::Captured)?;
    engine.set_global("trace", trace)?;
    assert!(engine.eval::<bool>("let all = true; for (let i = 0; i < 100; i++) all &&= trace(); all")?);
    Ok(())
}

#[test]
fn limits_end_a_script_and_spare_the_engine() -> Result<()> {
    let mut engine = engine_with(|options| options.time_limit = Some(Duration::from_millis(300)));
    let swallow = engine.new_variadic_function("swallow", |context, _| Ok(context.eval::<()>("for (;;);").is_err()))?;
    engine.set_global("swallow", swallow)?;
    assert_eq!(failure::<()>(&mut engine, "for (;;) swallow()").kind(), ErrorKind::TimeLimit);
    engine.eval::<()>("(function again() { Promise.resolve().then(again) })()")?;
    assert_eq!(engine.run_jobs().unwrap_err().kind(), ErrorKind::TimeLimit);
    assert!(!engine.has_jobs());

    let mut engine = engine_with(|options| options.heap_limit = Some(8 << 20));
    for source in ["for (const all = [];;) all.push(Array(999).fill(0))", "new ArrayBuffer(1e8)"] {
        assert_eq!(failure::<()>(&mut engine, source).kind(), ErrorKind::HeapLimit);
    }
    Ok(())
}

#[test]
fn recursion_through_the_host_is_safe_on_a_small_thread() {
    let work = || {
        // Each poll for background code nests the interpreter, whose frame is huge in an unoptimized build.
        let mut engine = engine_with(|options| options.tuning.concurrent_compilation = false);
        let again = engine.new_variadic_function("again", |context, _| context.eval::<()>("again()"))?;
        engine.set_global("again", again)?;
        ["again()", "({ get a() { return this.a } }).a", "eval('['.repeat(1e6))"]
            .map(|source| failure::<()>(&mut engine, source))
            .iter()
            .for_each(|error| assert_eq!(error.name(), Some("RangeError")));
        engine.eval::<i32>("(function down(n) { return n && 1 + down(n - 1) })(10000)")
    };
    assert_eq!(std::thread::Builder::new().stack_size(2 << 20).spawn(work).unwrap().join().unwrap().unwrap(), 10_000);
}

#[test]
fn handles_survive_collections_and_stay_with_their_engine() -> Result<()> {
    let mut first = engine_with(|options| options.tuning.gc_interval = 3.try_into().ok());
    let values: Vec<Value> = first.eval("Array.from({ length: 20 }, (_, id) => ({ name: 'item ' + id }))")?;
    first.collect_garbage();
    assert_eq!(values[19].get::<String>(&mut first, "name")?, "item 19");
    let realm = first.realm();
    drop(first);
    let mut second = Engine::new();
    assert_eq!(second.set_global("stolen", &values[0]).unwrap_err().message(), "The value belongs to another engine");
    assert!(second.in_realm(&realm, |_| Ok(())).is_err());
    Ok(())
}

#[test]
fn host_data_is_dropped_with_its_object_or_its_engine() -> Result<()> {
    let (mut engine, witness) = (Engine::new(), Rc::new(()));
    let captured = witness.clone();
    let class = engine.new_class("Holder", move |_, _| Ok(captured.clone()))?;
    engine.set_global("Holder", class)?;
    let kept: Value = engine.eval("for (let i = 0; i < 1000; i++) new Holder(); new (class extends Holder {})()")?;
    engine.collect_garbage();
    // The stack is scanned conservatively, so a few dead ones may linger.
    assert!(Rc::strong_count(&witness) < 50);
    assert!(Rc::ptr_eq(&*kept.host_data::<Rc<()>>(&engine)?, &witness) && kept.host_data::<u8>(&engine).is_err());
    drop(engine);
    assert_eq!(Rc::strong_count(&witness), 1);
    Ok(())
}

#[test]
fn bytes_are_shared_with_scripts() -> Result<()> {
    let mut engine = Engine::new();
    let buffer = engine.new_array_buffer(&[1, 2, 3])?;
    engine.set_global("buffer", &buffer)?;
    let view: Value = engine.eval("new Uint8Array(buffer, 1)")?;
    view.bytes(&mut engine)?[0] = 9;
    assert_eq!(buffer.bytes(&mut engine)?, [1, 9, 3]);
    buffer.detach(&mut engine)?;
    assert!(view.bytes(&mut engine)?.is_empty());
    Ok(())
}

#[test]
fn the_host_settles_promises() -> Result<()> {
    let mut engine = Engine::new();
    let (promise, resolver) = engine.new_promise()?;
    let recover: Value = engine.eval("promise => promise.catch(error => error.message)")?;
    let recovered: Value = recover.call(&mut engine, (promise,))?;
    assert!(matches!(recovered.promise_state(&mut engine)?, PromiseState::Pending));
    resolver.settle(&mut engine, Err::<(), _>(Error::new("offline")))?;
    assert_eq!(engine.resolve::<String>(&recovered)?, "offline");
    assert!(engine.take_unhandled_rejection()?.is_none());
    Ok(())
}

#[test]
fn modules_come_from_the_loader() -> Result<()> {
    struct Library;
    impl ModuleLoader for Library {
        fn load(&self, name: &str) -> Result<String> {
            if name == "math" { Ok("export const two = 2".into()) } else { Err(Error::new(format!("no {name}"))) }
        }
    }
    let mut engine = Engine::new();
    engine.set_module_loader(Library);
    let evaluation = engine.eval_module("main", "import { two } from 'math'; export default two * two")?;
    assert_eq!(engine.resolve::<Value>(&evaluation)?.get::<i32>(&mut engine, "default")?, 4);
    let missing = engine.eval("import('art')")?;
    assert!(engine.resolve::<()>(&missing).unwrap_err().message().contains("no art"));
    Ok(())
}

#[test]
fn realms_have_their_own_globals() -> Result<()> {
    let mut engine = Engine::new();
    let realm = engine.new_realm()?;
    let array: Value = engine.in_realm(&realm, |context| context.eval("var secret = 1; []"))?;
    engine.set_global("array", &array)?;
    assert!(engine.eval::<bool>("typeof secret == 'undefined' && Array.isArray(array) && !(array instanceof Array)")?);
    assert_eq!(array.realm(&mut engine)?, realm);
    Ok(())
}

#[test]
fn engines_on_different_threads_do_not_disturb_each_other() {
    let sum = |step: u32| {
        Engine::new().eval::<u32>(&format!("let sum = 0; for (let i = 0; i < 20000; i++) sum += [{step}][0]; sum"))
    };
    let threads: Vec<_> = (1..=4).map(|step| std::thread::spawn(move || sum(step))).collect();
    let sums: Vec<_> = threads.into_iter().map(|thread| thread.join().unwrap().unwrap()).collect();
    assert_eq!(sums, [20_000, 40_000, 60_000, 80_000]);
}
