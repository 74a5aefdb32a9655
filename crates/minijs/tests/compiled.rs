//! Compiled scripts and modules, and the code cache, as an embedder uses them.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use minijs::{CodeCache, CompiledModule, CompiledScript, Context, Engine, ErrorKind, Value};
use minijs::{ModuleHost, ModuleRequest, ModuleSource, Result};

#[test]
fn each_realm_gets_its_own_state_from_one_script() {
    let source = "var runs = (runs ?? 0) + 1; var strings = (s => s)`a`; [runs, strings instanceof Array]";
    let script = CompiledScript::new("count.js", source).unwrap();
    let mut engine = Engine::new();
    assert_eq!(engine.run_script::<(i32, bool)>(&script).unwrap(), (1, true));
    assert_eq!(engine.run_script::<(i32, bool)>(&script).unwrap(), (2, true));
    let realm = engine.new_realm().unwrap();
    assert_eq!(engine.in_realm(&realm, |context| context.run_script::<(i32, bool)>(&script)).unwrap(), (1, true));
}

#[test]
fn threads_share_a_script_that_gets_hot() {
    let source =
        "function add(a, b) { return eval('a + b') } let sum = 0; for (let i = 0; i < n; i++) sum = add(sum, i); sum";
    let script = CompiledScript::new("sum.js", source).unwrap();
    std::thread::scope(|scope| {
        for n in [1000, 2000, 3000] {
            let script = &script;
            scope.spawn(move || {
                let mut engine = Engine::new();
                engine.set_global("n", n).unwrap();
                assert_eq!(engine.run_script::<i32>(script).unwrap(), n * (n - 1) / 2);
            });
        }
    });
}

#[test]
fn errors_name_the_compiled_source() {
    let error = CompiledScript::new("bad.js", "function f() {\n  let a, a }").unwrap_err();
    let location = error.location().unwrap();
    assert_eq!((error.kind(), location.to_string()), (ErrorKind::Syntax, "bad.js:2:10".to_owned()));
    let script = CompiledScript::new("throws.js", "const user = {};\nuser.save()").unwrap();
    let error = Engine::new().run_script::<()>(&script).unwrap_err();
    assert_eq!((error.message(), error.location().unwrap().line), ("user.save is not a function", 2));
}

struct Library(CompiledModule);

impl ModuleHost for Library {
    fn load(&self, _: &mut Context, _: &str, _: &ModuleRequest) -> Result<ModuleSource> {
        Ok(ModuleSource::Compiled(self.0.clone()))
    }
}

#[test]
fn a_compiled_module_can_be_run_and_imported_in_each_engine_afresh() {
    let library = CompiledModule::new("library", "let count = 0; export function next() { return ++count }").unwrap();
    let main = CompiledModule::new("main", "import { next } from 'library'; next(); export default next()").unwrap();
    for _ in 0..2 {
        let mut engine = Engine::new();
        engine.set_module_host(Library(library.clone()));
        let evaluation = engine.run_module(&main).unwrap();
        let exports: Value = engine.resolve(&evaluation).unwrap();
        assert_eq!(exports.get::<i32>(&mut engine, "default").unwrap(), 2);
    }
}

#[derive(Clone, Default)]
struct MemoryCache {
    entries: Rc<RefCell<HashMap<u128, Vec<u8>>>>,
    stores: Rc<Cell<u32>>,
}

// SAFETY: it lives in this process only.
unsafe impl CodeCache for MemoryCache {
    fn load(&self, key: u128) -> Option<Vec<u8>> {
        self.entries.borrow().get(&key).cloned()
    }

    fn store(&self, key: u128, bytes: &[u8]) {
        self.entries.borrow_mut().insert(key, bytes.to_vec());
        self.stores.update(|count| count + 1);
    }

    fn minimum_source_length(&self) -> usize {
        100
    }
}

#[test]
fn an_entry_is_stored_again_only_once_many_more_functions_have_run() {
    let functions: String = (0..100).map(|index| format!("() => base + {index},")).collect();
    let body = format!("const base = 1; return [{functions}].slice(0, count).reduce((sum, f) => sum + f(), 0)");
    let cache = MemoryCache::default();
    for (count, stores) in [(10, 1), (10, 1), (20, 1), (80, 2), (100, 2), (5, 2)] {
        let mut engine = Engine::new();
        engine.set_code_cache(cache.clone());
        let function = engine.compile_function("sum.js", &["count"], body.as_str()).unwrap();
        assert_eq!(function.call::<i32>(&mut engine, (count,)).unwrap(), count * (count + 1) / 2);
        engine.save_code();
        assert_eq!(cache.stores.get(), stores, "after {count} functions");
    }
}
