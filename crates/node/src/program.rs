//! Runs a program as `node` does: what is to be loaded first, then its main file, then the event loop.

use crate::globals::{self, Origin};
use crate::modules::{self, Code};
use crate::{Layer, Node};
use minijs::{Context, Error, PromiseState, Result, Value};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Instant;

const COMMONJS: &str = "internal/modules/commonjs";
/// Node's status for a top-level `await` that never finishes.
const UNSETTLED_AWAIT: i32 = 13;

/// What to run.
#[derive(Debug)]
pub enum Program {
    /// A file, as [`Node::find_main`] has found it.
    File(PathBuf),
    /// Text from the command line or standard input. `name` is what errors call it.
    Text { name: String, source: String, prints_result: bool },
}

/// Something to load before the program.
#[derive(Debug)]
pub enum Preload {
    EnvironmentFile(String),
    Require(String),
    Import(String),
}

impl Node {
    /// The file that an absolute path means. As for `require`, it may lack its extension, or be a folder.
    pub fn find_main(&self, path: &Path) -> Option<PathBuf> {
        self.0.find_file(path)
    }

    /// Runs a program to its end. The loop does not wait past `deadline`, at which the host interrupts the engine.
    pub fn run(
        &self,
        cx: &mut Context,
        preloads: &[Preload],
        program: &Program,
        deadline: Option<Instant>,
    ) -> Result<()> {
        cx.set_module_host(self.clone());
        self.install(cx)?;
        globals::define_lazily(&self.0, cx, "console", Origin::Module("console"))?;
        let layer = self.0.clone();
        let scheduler = cx.new_variadic_function("", move |cx, call| {
            layer.builtin(cx, "internal/web_tasks")?.call::<()>(cx, call.arguments().to_vec())
        })?;
        cx.set_task_scheduler(&scheduler)?;
        let outcome = self.run_until_idle(cx, preloads, program, deadline);
        self.finish(cx, outcome)
    }

    fn run_until_idle(
        &self,
        cx: &mut Context,
        preloads: &[Preload],
        program: &Program,
        deadline: Option<Instant>,
    ) -> Result<()> {
        let layer = &self.0;
        // The channel to a parent is opened with `process`.
        if std::env::var_os("NODE_CHANNEL_FD").is_some() {
            layer.builtin(cx, "process")?;
        }
        for preload in preloads {
            preload.load(layer, cx)?;
            while self.is_evaluating(cx)? && self.is_alive(cx)? {
                self.turn(cx, deadline)?;
            }
        }
        let started = match program {
            Program::File(path) => run_file(layer, cx, path),
            Program::Text { name, source, prints_result } => run_text(layer, cx, name, source, *prints_result),
        };
        started.or_else(|error| self.offer(cx, error))?;
        self.is_evaluating(cx)?;
        self.run_jobs(cx)?;
        loop {
            self.is_evaluating(cx)?;
            if !self.is_alive(cx)? {
                self.announce_idleness(cx)?;
                if !self.is_alive(cx)? {
                    break;
                }
            }
            self.turn(cx, deadline)?;
        }
        if self.is_evaluating(cx)? {
            let process = layer.builtin(cx, "process")?;
            if process.get::<Option<f64>>(cx, "exitCode")?.is_none() {
                process.set(cx, "exitCode", UNSETTLED_AWAIT)?;
                let message = "minijs: a top-level await never finished\n";
                layer.builtin(cx, "internal/stdio")?.call_method::<()>(cx, "write", (2, message))?;
            }
        }
        Ok(())
    }

    /// Whether the ES module that was started last has yet to finish. If it has failed, that is an uncaught exception.
    fn is_evaluating(&self, cx: &mut Context) -> Result<bool> {
        let Some(evaluation) = self.0.evaluation.take() else { return Ok(false) };
        // Asking marks a rejection as handled. In node a module runs as a job, so the jobs it makes come before its ticks.
        evaluation.promise_state(cx)?;
        cx.run_jobs().or_else(|error| self.offer(cx, error))?;
        if matches!(evaluation.promise_state(cx)?, PromiseState::Pending) {
            self.run_jobs(cx)?;
        }
        match evaluation.promise_state(cx)? {
            PromiseState::Pending => {
                self.0.evaluation.replace(Some(evaluation));
                return Ok(true);
            }
            PromiseState::Rejected(error) => self.offer(cx, error)?,
            PromiseState::Fulfilled(_) => {}
        }
        self.run_jobs(cx).map(|()| false)
    }
}

/// The name of a file that need not exist, in the current folder, for what is not in a file to resolve against.
fn in_current_folder(name: &str) -> Result<String> {
    let path =
        std::path::absolute(name).map_err(|error| Error::new(format!("cannot find the current folder: {error}")))?;
    Ok(path.display().to_string())
}

impl Preload {
    fn load(&self, layer: &Rc<Layer>, cx: &mut Context) -> Result<()> {
        let referrer = in_current_folder("[preload]")?;
        match self {
            Preload::EnvironmentFile(path) => layer.builtin(cx, "process")?.call_method(cx, "loadEnvFile", (&**path,)),
            Preload::Require(request) => {
                let module: Value = layer.builtin(cx, COMMONJS)?.call_method(cx, "standIn", (referrer,))?;
                module.call_method(cx, "require", (&**request,))
            }
            Preload::Import(specifier) => {
                layer.evaluation.replace(Some(cx.import_module(specifier, &referrer)?));
                Ok(())
            }
        }
    }
}

/// Whether CommonJS code could tell that it has been given no `require` and no `module`.
fn could_use_loader(source: &str) -> bool {
    ["require", "module", "arguments", "eval", "import", "Module", "\\u"].iter().any(|word| source.contains(word))
}

fn run_file(layer: &Rc<Layer>, cx: &mut Context, path: &Path) -> Result<()> {
    let name = path.display().to_string();
    layer.modules.set_main(&name);
    // What has been preloaded may have changed how files are loaded, and then the loader has the first word.
    let is_customized = layer.has_loaded(COMMONJS) && !layer.is_declared_module(path);
    if !is_customized && !name.ends_with(".json") {
        match layer.prepare(cx, &name)? {
            Code::Module(_) => return layer.start_main_module(cx, &name),
            Code::CommonJs { body, source } if !could_use_loader(&source) => {
                let exports = cx.new_object()?;
                let folder = modules::folder_of(path).display().to_string();
                return body.call_on(cx, &exports, (&exports, (), (), name, folder));
            }
            Code::CommonJs { .. } => {}
        }
    }
    layer.builtin(cx, COMMONJS)?.call_method(cx, "load", (name, true))
}

fn run_text(layer: &Rc<Layer>, cx: &mut Context, name: &str, source: &str, prints_result: bool) -> Result<()> {
    let filename = in_current_folder(name)?;
    if !prints_result && matches!(modules::classify(cx, name, source.to_owned())?, Code::Module(_)) {
        layer.evaluation.replace(Some(cx.eval_module(&filename, source)?));
        return Ok(());
    }
    layer.builtin(cx, COMMONJS)?.call_method::<()>(cx, "defineGlobals", (filename,))?;
    for module in crate::builtins::public_names() {
        if !module.contains('/') && !["console", "crypto", "module", "process"].contains(&module) {
            globals::define_lazily(layer, cx, module, Origin::Module(module))?;
        }
    }
    let result: Value = cx.eval_script(name, source)?;
    if prints_result {
        layer.builtin(cx, "console")?.call_method::<()>(cx, "log", (result,))?;
    }
    Ok(())
}
