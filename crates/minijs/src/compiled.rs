//! Compiling once: scripts and modules that any engine can run, checks of syntax, and a cache between processes.

use std::sync::Arc;

use minijs_bytecode::FunctionInfo;
use minijs_parser::{Options, ProgramKind, Source, SourceOrigin};
use minijs_runtime::{CachedPrograms, CodeCache, State, run_program};

use crate::{Context, Error, FromJs, Result, Value};

/// A script that runs in any realm, of any engine, on any thread, without being parsed again. Clones share its code.
///
/// ```
/// let script = minijs::CompiledScript::new("square.js", "const square = x => x * x; square(input)")?;
/// let workers = [3, 4].map(|input| {
///     let script = script.clone();
///     std::thread::spawn(move || {
///         let mut engine = minijs::Engine::new();
///         engine.set_global("input", input).unwrap();
///         engine.run_script::<i32>(&script).unwrap()
///     })
/// });
/// assert_eq!(workers.map(|worker| worker.join().unwrap()), [9, 16]);
/// # Ok::<(), minijs::Error>(())
/// ```
#[derive(Clone)]
pub struct CompiledScript(Arc<FunctionInfo>);

/// A module that runs in any realm, of any engine, on any thread, without being parsed again. Clones share its code.
///
/// Run it with [`Context::run_module`], or give it to an import as a [`ModuleSource`](crate::ModuleSource).
#[derive(Clone)]
pub struct CompiledModule(pub(crate) Arc<FunctionInfo>);

fn compile_whole(name: &str, source: String, kind: ProgramKind) -> Result<Arc<FunctionInfo>> {
    let source = Arc::new(Source::new(name, source));
    let options = Options::default();
    let top_level =
        minijs_bytecode::compile(&source, kind, SourceOrigin::Host, options).map_err(Error::from_parse_error)?;
    top_level.compile_all(options).map_err(Error::from_parse_error)?;
    Ok(top_level)
}

impl CompiledScript {
    /// Compiles a script with all its functions. Errors show `name`, and `import()` resolves against it.
    pub fn new(name: &str, source: impl Into<String>) -> Result<Self> {
        compile_whole(name, source.into(), ProgramKind::Script).map(Self)
    }
}

impl CompiledModule {
    /// Compiles a module with all its functions. Errors show `name`, and its imports resolve against it.
    pub fn new(name: &str, source: impl Into<String>) -> Result<Self> {
        compile_whole(name, source.into(), ProgramKind::Module).map(Self)
    }
}

impl std::fmt::Debug for CompiledScript {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_tuple("CompiledScript").field(&self.0.source().name()).finish()
    }
}

impl std::fmt::Debug for CompiledModule {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_tuple("CompiledModule").field(&self.0.source().name()).finish()
    }
}

impl Context {
    /// Like [`Context::eval_script`], for a script that is compiled already.
    pub fn run_script<T: FromJs>(&mut self, script: &CompiledScript) -> Result<T> {
        self.make(|vm| run_program(vm, script.0.clone()))?.to_rust(self)
    }

    /// Like [`Context::eval_module`], for a module that is compiled already.
    ///
    /// ```
    /// let module = minijs::CompiledModule::new("main", "export const answer = 6 * 7")?;
    /// let mut engine = minijs::Engine::new();
    /// let evaluation = engine.run_module(&module)?;
    /// let exports: minijs::Value = engine.resolve(&evaluation)?;
    /// assert_eq!(exports.get::<i32>(&mut engine, "answer")?, 42);
    /// # Ok::<(), minijs::Error>(())
    /// ```
    pub fn run_module(&mut self, module: &CompiledModule) -> Result<Value> {
        self.start_module(module.0.clone())
    }

    /// Finds the first syntax error of a script, and runs nothing. Without [`Tuning::lazy`](crate::Tuning::lazy) it
    /// also compiles every function.
    pub fn check_script(&mut self, name: &str, source: impl Into<String>) -> Result<()> {
        self.check(Source::new(name, source), ProgramKind::Script)
    }

    /// Like [`Context::check_script`], for a module. Its imports are not loaded.
    pub fn check_module(&mut self, name: &str, source: impl Into<String>) -> Result<()> {
        self.check(Source::new(name, source), ProgramKind::Module)
    }

    fn check(&mut self, source: Source, kind: ProgramKind) -> Result<()> {
        self.parse_with(|vm| minijs_runtime::check(vm, source, kind))
    }

    /// Looks in `cache` for the bytecode of each large script, module or function body from now on.
    /// [`Context::save_code`] fills it.
    pub fn set_code_cache(&mut self, cache: impl CodeCache + 'static) {
        State::of(self.vm()).compiler.cache.replace(Some(CachedPrograms::new(Box::new(cache))));
    }

    /// Gives the [code cache](Context::set_code_cache) the functions that have been compiled so far. Call it once the
    /// program has run, since functions are compiled at their first call.
    pub fn save_code(&mut self) {
        if let Some(programs) = State::of(self.vm()).compiler.cache.borrow_mut().as_mut() {
            programs.save();
        }
    }
}
