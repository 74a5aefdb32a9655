//! Native modules, module hosts, and the host's own imports.

use crate::{block_on, poll_once, stressed_engine, thrown, turns};
use minijs::{Context, Engine, Error, ErrorKind, ModuleHost, ModuleRequest, ModuleSource, NativeModule, Result, Value};
use std::cell::RefCell;
use std::rc::Rc;
use std::time::Instant;

/// Serves texts by name, and logs its loads. A name that starts with `slow` and a digit takes that many turns. One that
/// ends in `.cjs` is a script whose value has the exports `a` and `default`.
struct Files(&'static [(&'static str, &'static str)], Rc<RefCell<Vec<String>>>);

impl ModuleHost for Files {
    fn resolve(&self, _: &mut Context, request: &ModuleRequest) -> Result<String> {
        Ok(request.specifier.trim_start_matches("./").to_owned())
    }

    fn load(&self, _: &mut Context, name: &str, request: &ModuleRequest) -> Result<ModuleSource> {
        self.1.borrow_mut().push(name.to_owned());
        let source = match self.0.iter().find(|(known, _)| *known == name) {
            None => Err(Error::new(format!("no {name} for {}", request.referrer)).with_code("NOT_FOUND")),
            Some(&(_, text)) if name.ends_with(".json") => Ok(ModuleSource::Json(text.into())),
            Some(&(_, text)) if name.ends_with(".cjs") => {
                Ok(ModuleSource::Native(NativeModule::from_object(["a", "default"], |context| context.eval(text))))
            }
            Some(&(_, text)) => Ok(ModuleSource::JavaScript(text.into())),
        };
        let Some(count) = name.strip_prefix("slow").and_then(|rest| rest[..1].parse().ok()) else { return source };
        Ok(ModuleSource::Pending(Box::pin(async move {
            turns(count).await;
            source
        })))
    }

    fn init_meta(&self, context: &mut Context, name: &str, meta: &Value) -> Result<()> {
        meta.set(context, "parts", (name, 1))
    }
}

/// Has the globals `log`, and `require`, which imports synchronously.
fn engine_with(files: &'static [(&'static str, &'static str)]) -> Result<(Engine, Rc<RefCell<Vec<String>>>)> {
    let mut engine = stressed_engine();
    let loads = Rc::<RefCell<Vec<String>>>::default();
    engine.set_module_host(Files(files, loads.clone()));
    let require = engine.new_function("require", |context: &mut Context, name: String| {
        context.import_module_sync(&name, "require").map_err(|error| match error.kind() {
            ErrorKind::Exception => error,
            kind => Error::new(format!("{kind:?}")),
        })
    })?;
    engine.set_global("require", require)?;
    engine.set_global("log", "")?;
    Ok((engine, loads))
}

fn default_of(engine: &mut Engine, source: &str) -> Result<String> {
    let evaluation = engine.eval_module("main", source)?;
    let exports: Value = block_on(engine.resolve_async(&evaluation))?;
    exports.get::<Value>(engine, "default")?.coerce_to_string(engine)
}

#[test]
fn a_native_module_needs_no_loader() -> Result<()> {
    let mut engine = stressed_engine();
    let module = NativeModule::new().value("default", 2).function("add", |a: i32, b: i32| a + b);
    engine.define_module("math", module.async_function("later", async |n: i32| n).value("__proto__", 0))?;
    let source = "import two, { add, later } from 'math'; import * as all from 'math';
        export default [add(two, await later(3)), add.name, Object.keys(all), all === await import('math')]";
    assert_eq!(default_of(&mut engine, source)?, "5,add,__proto__,add,default,later,true");
    let error = default_of(&mut engine, "import { sub } from 'math'").unwrap_err();
    assert!(error.message().contains("does not provide an export named 'sub'"));
    assert!(default_of(&mut engine, "import 'art'").unwrap_err().message().contains("no module loader"));
    Ok(())
}

#[test]
fn a_native_module_is_evaluated_once_and_in_its_turn() -> Result<()> {
    let (mut engine, _) = engine_with(&[
        ("first", "log += 1"),
        ("second.cjs", "log += 2; ({ a: 'A', default: 'D' })"),
        ("third", "export * from 'second.cjs'; log += 3"),
        ("broken.cjs", "log += '!'; throw 7"),
    ])?;
    let source = "import 'first'; import d from './second.cjs'; import { a } from 'third'; export default log + a + d";
    assert_eq!(default_of(&mut engine, source)?, "123AD");
    let source =
        "const load = () => import('broken.cjs').catch(e => e); export default [await load(), await load(), log]";
    assert_eq!(default_of(&mut engine, source)?, "7,7,123!");
    Ok(())
}

#[test]
fn a_host_throws_its_own_errors_at_the_place_of_the_import() -> Result<()> {
    let (mut engine, _) = engine_with(&[])?;
    for name in ["missing", "slow1-missing"] {
        let error = default_of(&mut engine, &format!("\n  import '{name}'")).unwrap_err();
        assert_eq!((error.message(), error.code()), (&*format!("no {name} for main"), Some("NOT_FOUND")));
        assert_eq!(error.location().map(|place| place.line), Some(2));
    }
    let promise = engine.eval_script("app.js", "import('gone').catch(error => [error.code, error.message])")?;
    assert_eq!(engine.resolve::<Vec<String>>(&promise)?, ["NOT_FOUND", "no gone for app.js"]);
    assert!(engine.take_unhandled_rejection()?.is_none());
    Ok(())
}

#[test]
fn attributes_and_import_meta_reach_the_host() -> Result<()> {
    let (mut engine, _) = engine_with(&[("data.json", "[1, 2]"), ("code", "log += 'ran'")])?;
    let source = "import data from 'data.json' with { type: 'json' }; export default [data, import.meta.parts]";
    assert_eq!(default_of(&mut engine, source)?, "1,2,main,1");
    assert_eq!(default_of(&mut engine, "import 'code' with { type: 'json' }").unwrap_err().name(), Some("TypeError"));
    assert_eq!(default_of(&mut engine, "import 'code' with { lazy: '' }").unwrap_err().name(), Some("SyntaxError"));
    assert_eq!(engine.eval::<String>("log")?, "");
    Ok(())
}

#[test]
fn slow_modules_load_side_by_side_once_each_and_run_in_order() -> Result<()> {
    let (mut engine, loads) = engine_with(&[
        ("slow9", "import 'slow2'; log += 'a'"),
        ("slow1", "import 'slow2'; import 'slow9'; log += 'b'"),
        ("slow2", "import 'slow0'; log += 'c'"),
        ("slow0", "import 'slow2'; log += 'd'"),
    ])?;
    let other = engine.import_module("slow2", "host")?;
    assert_eq!(default_of(&mut engine, "import 'slow9'; import 'slow1'; export default log")?, "dcab");
    assert_eq!(*loads.borrow(), ["slow9", "slow1", "slow2", "slow0"]);
    assert_eq!(engine.resolve::<Value>(&other)?.builtin_class(&engine)?, Some("Module"));
    Ok(())
}

#[test]
fn a_load_that_failed_or_was_cancelled_is_tried_again() -> Result<()> {
    let (mut engine, loads) = engine_with(&[("slow5", "export default 'loaded'")])?;
    for _ in 0..2 {
        assert!(default_of(&mut engine, "import 'slow1-missing'; import 'slow2-missing'").is_err());
        block_on(engine.run_tasks())?;
    }
    assert_eq!(loads.take().len(), 4);
    assert!(engine.take_unhandled_rejection()?.is_none());

    engine.import_module("slow5", "host")?;
    assert!(poll_once(engine.run_tasks()).is_pending());
    engine.set_deadline(Some(Instant::now()))?;
    assert_eq!(block_on(engine.run_tasks()).unwrap_err().kind(), ErrorKind::TimeLimit);
    engine.set_deadline(None)?;
    assert_eq!(default_of(&mut engine, "export { default } from 'slow5'")?, "loaded");
    Ok(())
}

#[test]
fn a_synchronous_import_gives_the_namespace_or_says_why_not() -> Result<()> {
    let (mut engine, _) = engine_with(&[
        ("plain", "import { a } from 'nested.cjs'; export const value = a + 1"),
        ("nested.cjs", "({ a: require('leaf').default })"),
        ("leaf", "export default 1"),
        ("waits", "import 'early'; await 0; export default 'waited'"),
        ("early", "log += 'early'"),
        ("circle", "import 'back.cjs'"),
        ("back.cjs", "require('circle')"),
        ("throws", "throw new RangeError('no')"),
        ("needs-slow", "import 'slow1'"),
        ("slow1", ""),
    ])?;
    assert_eq!(engine.eval::<i32>("require('plain').value")?, 2);
    for name in ["waits", "slow1", "needs-slow"] {
        assert_eq!(thrown(&mut engine, &format!("require('{name}')")), "Error: ModuleAwaits");
    }
    assert_eq!(thrown(&mut engine, "require('circle')"), "Error: ModuleCycle");
    assert_eq!(thrown(&mut engine, "require('throws')"), "RangeError: no");
    assert_eq!(engine.eval::<String>("log")?, "");
    assert_eq!(default_of(&mut engine, "import 'needs-slow'; export { default } from 'waits'")?, "waited");
    assert!(engine.take_unhandled_rejection()?.is_none());
    Ok(())
}

#[test]
fn a_compiled_function_has_the_positions_and_the_name_of_its_file() -> Result<()> {
    let (mut engine, _) = engine_with(&[])?;
    let function = engine.compile_function("a.js", &["x", "y"], "throw new Error(x + y) // end")?;
    let error = function.call::<()>(&mut engine, (1, 2)).unwrap_err();
    assert_eq!(error.stack(), Some("Error: 3\n    at a.js:1:7"));
    assert_eq!(error.location().unwrap().source_line, "throw new Error(x + y) // end");

    let function = engine.compile_function("b.js", &[], "#!/bin/tool\nreturn import('gone')")?;
    let promise = function.call(&mut engine, ())?;
    assert_eq!(engine.resolve::<()>(&promise).unwrap_err().message(), "no gone for b.js");

    let error = engine.compile_function("c.js", &["x"], "let y = ;").unwrap_err();
    assert_eq!((error.kind(), error.location().unwrap().to_string()), (ErrorKind::Syntax, "c.js:1:9".into()));
    assert!(engine.compile_function("d.js", &[], "}); (function () {").is_err());
    assert!(engine.compile_function("d.js", &["/*"], "*/) {").is_err());
    Ok(())
}

#[test]
fn a_source_mapper_changes_the_text_of_stacks() -> Result<()> {
    let mut engine = stressed_engine();
    engine.set_source_mapper(|file, line, column| (line == 1).then(|| (file.replace(".js", ".ts"), 10, column + 1)));
    let stack: String = engine.eval_script("a.js", "function f() { return Error('x') }\nf().stack")?;
    assert_eq!(stack, "Error: x\n    at f (a.ts:10:24)\n    at a.js:2:1");
    Ok(())
}
