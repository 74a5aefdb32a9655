//! The node layer in the plain shell, where it sleeps until a module imports a package or a `node:` module.

pub mod command;

use crate::files::FileLoader;
use minijs::{Context, Error, ModuleHost, ModuleLoader, ModuleRequest, ModuleSource, Result, Value};
use minijs_node::{Node, Settings};
use std::path::{Component, Path, PathBuf};
use std::time::Instant;

/// What scripts that were written for node name first.
const NODE_GLOBALS: [&str; 9] =
    ["require", "process", "module", "exports", "__dirname", "__filename", "Buffer", "global", "setImmediate"];

pub struct Layer {
    node: Node,
    /// When the node layer's loop next has something to do, as of the last time that jobs were run.
    due: Option<Instant>,
}

fn own_name() -> String {
    std::env::args_os().next().unwrap_or_default().to_string_lossy().into_owned()
}

/// As node's `path.resolve` does it, without following links.
fn absolute(path: &Path) -> String {
    let mut resolved = PathBuf::new();
    for component in std::path::absolute(path).as_deref().unwrap_or(path).components() {
        match component {
            Component::ParentDir => _ = resolved.pop(),
            other => resolved.push(other),
        }
    }
    resolved.display().to_string()
}

impl Layer {
    /// `file` and `arguments` are for `process.argv`.
    pub fn new(file: Option<&Path>, arguments: &[String]) -> Self {
        let arguments = file.map(absolute).into_iter().chain(arguments.iter().cloned()).collect();
        let node = Node::new(Settings { argv0: own_name(), arguments, ..Settings::default() });
        Layer { node, due: None }
    }

    /// Takes over the loading of modules.
    pub fn attach(&self, context: &mut Context) {
        context.set_module_host(Modules(self.node.clone()));
    }

    /// Names the module whose `import.meta.main` is true.
    pub fn set_main(&self, name: &str) {
        self.node.set_main(name);
    }

    pub fn is_awake(&self) -> bool {
        self.node.is_installed()
    }

    pub fn next_due(&self) -> Option<Instant> {
        self.due
    }

    /// Runs the promise jobs. Once the layer is awake, also the ticks, and the listeners for unhandled rejections.
    pub fn run_jobs(&mut self, context: &mut Context) -> Result<()> {
        // Ticks would come first, but not after a module, which is what the shell has mostly just run.
        context.run_jobs().or_else(|error| self.offer(context, error))?;
        if !self.is_awake() {
            return Ok(());
        }
        let outcome = self.node.run_jobs(context);
        self.due = self.node.next_due(context)?;
        outcome
    }

    pub fn turn(&mut self, context: &mut Context, limit: Instant) -> Result<()> {
        let outcome = self.node.turn(context, Some(limit));
        self.due = self.node.next_due(context)?;
        outcome
    }

    /// Gives an error back unless the program listens for uncaught exceptions.
    pub fn offer(&self, context: &mut Context, error: Error) -> Result<()> {
        self.node.offer(context, error)
    }

    pub fn announce_idleness(&mut self, context: &mut Context) -> Result<()> {
        self.node.announce_idleness(context)?;
        self.due = self.node.next_due(context)?;
        Ok(())
    }

    pub fn finish(&self, context: &mut Context, outcome: Result<()>) -> Result<()> {
        self.node.finish(context, outcome)
    }

    /// Advice for a script that has failed because it was written for node.
    pub fn hint(&self, error: &Error) -> Option<String> {
        let name = error.message().strip_suffix(" is not defined")?;
        if self.is_awake() || error.name() != Some("ReferenceError") || !NODE_GLOBALS.contains(&name) {
            return None;
        }
        Some(format!("hint: `{name}` is part of node. To run a file by node's rules, use `minijs run FILE`\n"))
    }
}

/// The JavaScript in a file's text: all of it, unless the name says that it is TypeScript.
pub fn to_javascript(name: &str, source: String) -> Result<String> {
    Node::to_javascript(name, source)
}

/// Loads by the shell's rules until the node layer is awake, and by node's from then on.
struct Modules(Node);

/// Whether the shell's own rules cover a specifier: a path or a `file:` URL, of something that is not CommonJS.
fn is_plain(specifier: &str) -> bool {
    let is_path = ["./", "../", "/", "file:"].iter().any(|start| specifier.starts_with(start));
    is_path && !specifier.ends_with(".cjs") && !specifier.ends_with(".cts")
}

/// In the plain shell, the message of a failed import ends with the place of that import.
fn placed(error: Error, request: &ModuleRequest) -> Error {
    let Some(place) = request.location() else { return error };
    let message = match error.message().strip_suffix(&request.referrer) {
        Some(start) => format!("{start}{place}"),
        None => format!("{} (imported from {place})", error.message()),
    };
    let placed = match error.name() {
        Some("Error") => Error::new(message),
        Some("TypeError") => Error::type_error(message),
        _ => return error,
    };
    match error.code() {
        Some(code) => placed.with_code(code),
        None => placed,
    }
}

impl ModuleHost for Modules {
    fn resolve(&self, context: &mut Context, request: &ModuleRequest) -> Result<String> {
        if !self.0.is_installed() && is_plain(&request.specifier) {
            return FileLoader.resolve(&request.specifier, &request.referrer).map_err(|error| placed(error, request));
        }
        let name = self.0.resolve(context, request).map_err(|error| placed(error, request))?;
        self.0.install(context).map(|()| name)
    }

    fn load(&self, context: &mut Context, name: &str, request: &ModuleRequest) -> Result<ModuleSource> {
        if self.0.is_installed() {
            return self.0.load(context, name, request);
        }
        let source = match request.attribute("type") {
            Some("json") => FileLoader.load(name).map(ModuleSource::Json),
            Some(other) => Err(Error::type_error(format!("Module type \"{other}\" is not supported"))),
            None if name.ends_with(".json") => Err(Error::type_error(format!(
                "Module '{}' needs the attribute `with {{ type: \"json\" }}`",
                request.specifier
            ))),
            None => to_javascript(name, FileLoader.load(name)?).map(ModuleSource::JavaScript),
        };
        source.map_err(|error| placed(error, request))
    }

    fn init_meta(&self, context: &mut Context, name: &str, meta: &Value) -> Result<()> {
        self.0.init_meta(context, name, meta)
    }
}
