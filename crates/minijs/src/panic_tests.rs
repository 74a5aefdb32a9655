//! A panic of the engine's own code ends the script and retires that engine. Only a test inside the crate can cause one.

use crate::{Context, Engine, ErrorKind, Options, Result, Value};
use minijs_object::{self as js, Native};
use std::cell::Cell;
use std::rc::Rc;

/// The value of `deoptimize_every` at which the compiler panics in this crate's own tests.
#[cfg(all(feature = "jit", any(target_arch = "x86_64", target_arch = "aarch64")))]
pub(crate) const BREAKS_COMPILER: std::num::NonZeroU32 = std::num::NonZeroU32::MAX;

static FAULTY: Native = Native::function("faulty", 1, |_, args| {
    assert!(!args.get(0).to_boolean(), "sabotage");
    Ok(js::Value::UNDEFINED)
});

/// Runs a script that has the builtin `faulty`, and `relay`, a host function that ignores its callback's failure.
#[track_caller]
fn assert_retires(options: Options, source: &str) -> Result<()> {
    let mut engine = Engine::with_options(options)?;
    let faulty = engine.make(|vm| Ok(vm.new_native(&FAULTY)))?;
    engine.set_global("faulty", faulty)?;
    let relay = |context: &mut Context, callback: Value| callback.call::<()>(context, ()).is_ok();
    let relay = engine.new_function("relay", relay)?;
    engine.set_global("relay", relay)?;
    let went_on = Rc::new(Cell::new(false));
    let witness = went_on.clone();
    let go_on = engine.new_function("goOn", move || witness.set(true))?;
    engine.set_global("goOn", go_on)?;

    let result = engine.eval::<()>(&format!("try {{ {source} }} catch {{ goOn() }}")).and_then(|()| engine.run_jobs());
    for error in [result.unwrap_err(), engine.eval::<()>("goOn()").unwrap_err(), engine.new_object().unwrap_err()] {
        assert_eq!(error.kind(), ErrorKind::Panic, "{source}");
        assert!(error.message().contains("sabotage"));
    }
    engine.collect_garbage();
    drop(engine);
    assert!(!went_on.get() && Rc::strong_count(&went_on) == 1);
    assert_eq!(Engine::new().eval::<i32>("6 * 7")?, 42);
    Ok(())
}

#[test]
fn a_panic_in_a_builtin_retires_the_engine_from_any_tier() -> Result<()> {
    for source in [
        "faulty(true); goOn()",
        "[1].forEach(faulty); goOn()",
        "relay(() => faulty(true)); goOn()",
        "(function* () { try { faulty(true) } finally { goOn() } })().next()",
        "Promise.resolve(true).then(faulty).finally(goOn)",
        "const hot = n => { try { faulty(n > 500) } catch { goOn() } }; for (let i = 0; ; i++) hot(i)",
    ] {
        for always_optimize in [false, true] {
            let mut options = Options::default();
            options.tuning.always_optimize = always_optimize;
            assert_retires(options, source)?;
        }
    }
    Ok(())
}

#[test]
fn a_panic_outside_any_script_retires_the_engine() {
    let mut engine = Engine::new();
    assert_eq!(engine.run::<()>(|_| panic!("sabotage")).unwrap_err().kind(), ErrorKind::Panic);
    assert_eq!(engine.eval::<()>("1").unwrap_err().kind(), ErrorKind::Panic);
}

#[cfg(all(feature = "jit", any(target_arch = "x86_64", target_arch = "aarch64")))]
#[test]
fn a_panic_in_the_compiler_retires_the_engine_from_either_thread() -> Result<()> {
    for concurrent_compilation in [false, true] {
        let mut options = Options::default();
        options.tuning.deoptimize_every = Some(BREAKS_COMPILER);
        options.tuning.concurrent_compilation = concurrent_compilation;
        // Code that folds a frame in is never made in the background.
        options.tuning.frame_specialization = false;
        options.tuning.interrupt_budget = Some(10);
        assert_retires(options, "const hot = n => n + 1; for (let i = 0; ; ) i = hot(i)")?;
    }
    Ok(())
}
