//! Finding and loading code by node's rules. The CommonJS loader's own steps are in `js/internal/modules/commonjs.js`.
//!
//! A module's name is its real path, or its URL if it has a query or is not a file.

mod commonjs_exports;
mod host;
mod resolution;
#[cfg(feature = "typescript")]
mod typescript;

pub(crate) use resolution::{path_of, url_of};
#[cfg(feature = "typescript")]
pub(crate) use typescript::strip_types;

use crate::Layer;
use minijs::{Context, Error, ErrorKind, Result, Value};
use oxc_resolver::ModuleType;
use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::path::Path;
use std::rc::Rc;

const WRAPPER_PARAMETERS: &[&str] = &["exports", "require", "module", "__filename", "__dirname"];

#[derive(Default)]
pub(crate) struct State {
    resolvers: resolution::Resolvers,
    /// Code that has been read to find out its kind, or generated, and has yet to be run. By its name.
    prepared: RefCell<HashMap<String, Code>>,
    main: OnceCell<String>,
}

impl State {
    pub fn set_main(&self, name: &str) {
        self.main.get_or_init(|| name.to_owned());
    }
}

#[derive(Clone)]
pub(crate) enum Code {
    CommonJs { body: Value, source: Rc<String> },
    Module(Rc<String>),
}

pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

/// Reads a source file as node does: what is not UTF-8 is replaced, and a byte-order mark is dropped.
pub(crate) fn read_source(name: &str) -> Result<String> {
    let mut bytes = std::fs::read(name).map_err(|error| {
        let code = crate::system::error_name(&error);
        Error::new(format!("{code}: cannot read '{name}'")).with_code(code)
    })?;
    if bytes.starts_with("\u{FEFF}".as_bytes()) {
        bytes.drain(.."\u{FEFF}".len());
    }
    Ok(String::from_utf8(bytes).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned()))
}

fn compile_commonjs(cx: &mut Context, name: &str, source: &Rc<String>) -> Result<Code> {
    Ok(Code::CommonJs { body: cx.compile_function(name, WRAPPER_PARAMETERS, source.as_str())?, source: source.clone() })
}

/// Code of no declared kind is CommonJS, unless it is valid only as a module.
pub(crate) fn classify(cx: &mut Context, name: &str, source: String) -> Result<Code> {
    let source = Rc::new(source);
    match compile_commonjs(cx, name, &source) {
        Err(error) if matches!(error.kind(), ErrorKind::Syntax | ErrorKind::IncompleteInput) => {
            let Err(module_error) = cx.check_module(name, source.as_str()) else { return Ok(Code::Module(source)) };
            // The reading that gets further is the one that was meant.
            let place = |error: &Error| error.location().map(|location| (location.line, location.column));
            Err(if place(&module_error) > place(&error) { module_error } else { error })
        }
        compiled => compiled,
    }
}

#[cfg(not(feature = "typescript"))]
pub(crate) fn strip_types(name: &str, _source: &str) -> Result<String> {
    Err(Error::new(format!("Cannot run {name}: this minijs has no TypeScript")).with_code("ERR_NO_TYPESCRIPT"))
}

impl crate::Node {
    /// The JavaScript in a file's text: all of it, unless the name says that it is TypeScript.
    pub fn to_javascript(name: &str, source: String) -> Result<String> {
        let is_typescript = [".ts", ".mts", ".cts"].iter().any(|extension| name.ends_with(extension));
        if is_typescript { strip_types(name, &source) } else { Ok(source) }
    }
}

impl Layer {
    pub(crate) fn is_declared_module(&self, path: &Path) -> bool {
        self.declared_type(path) == Some(ModuleType::Module)
    }

    /// Compiles the text of a file as what its name and its package say that it is.
    pub(crate) fn compile(&self, cx: &mut Context, name: &str, source: String) -> Result<Code> {
        let source = crate::Node::to_javascript(name, source)?;
        match self.declared_type(Path::new(name)) {
            Some(ModuleType::Module) => Ok(Code::Module(Rc::new(source))),
            Some(ModuleType::CommonJs) => compile_commonjs(cx, name, &Rc::new(source)),
            _ => classify(cx, name, source),
        }
    }

    /// Reads and compiles a file, and keeps it for whichever loader is to run it.
    pub(crate) fn prepare(&self, cx: &mut Context, name: &str) -> Result<Code> {
        let code = self.take_code(cx, name)?;
        self.keep_code(name, code.clone());
        Ok(code)
    }

    pub(crate) fn keep_code(&self, name: &str, code: Code) {
        self.modules.prepared.borrow_mut().insert(name.to_owned(), code);
    }

    pub(crate) fn take_code(&self, cx: &mut Context, name: &str) -> Result<Code> {
        let prepared = self.modules.prepared.borrow_mut().remove(name);
        match prepared {
            Some(code) => Ok(code),
            None => self.compile(cx, name, read_source(name)?),
        }
    }

    pub(crate) fn start_main_module(&self, cx: &mut Context, name: &str) -> Result<()> {
        let evaluation = cx.import_module(resolution::url_of(name)?.as_str(), name)?;
        self.evaluation.replace(Some(evaluation));
        Ok(())
    }

    /// What `require` gives for an ES module.
    pub(crate) fn require_module(&self, cx: &mut Context, name: &str) -> Result<Value> {
        let url = resolution::url_of(name)?;
        let namespace = cx.import_module_sync(url.as_str(), name).map_err(|error| {
            let refusal = |code, reason| Error::new(format!("Cannot require() {name}: {reason}")).with_code(code);
            match error.kind() {
                ErrorKind::ModuleAwaits => {
                    refusal("ERR_REQUIRE_ASYNC_MODULE", "it needs a top-level await. Use import()")
                }
                ErrorKind::ModuleCycle => refusal("ERR_REQUIRE_CYCLE_MODULE", "it is an ES module in a cycle"),
                _ => error,
            }
        })?;
        let names = namespace.own_keys(cx)?;
        let exports = |wanted| names.iter().any(|name| name == wanted);
        if exports("module.exports") {
            return namespace.get(cx, "module.exports");
        }
        if !exports("default") || exports("__esModule") {
            return Ok(namespace);
        }
        // Code that was compiled from `import` to `require` looks for this mark before it takes the default export.
        let url = serde_json::Value::from(url.as_str());
        let facade = format!("export * from {url}; export {{ default }} from {url}; export const __esModule = true;");
        let encoded = facade.replace('%', "%25").replace('#', "%23");
        cx.import_module_sync(&format!("data:text/javascript,{encoded}"), name)
    }
}
