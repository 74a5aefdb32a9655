//! What `import` loads: ES modules, JSON, CommonJS files, built-in modules and `data:` URLs.

use super::commonjs_exports::{self, Exports};
use super::resolution::{path_of, url_of};
use super::{Code, folder_of, read_source};
use crate::{Layer, Node, builtins};
use minijs::{Context, Error, ModuleHost, ModuleRequest, ModuleSource, NativeModule, Result, Value};
use std::collections::{BTreeSet, HashSet};
use std::path::Path;
use std::rc::Rc;

const SCRIPT_EXTENSIONS: [&str; 6] = ["js", "mjs", "cjs", "ts", "mts", "cts"];

impl ModuleHost for Node {
    fn resolve(&self, _: &mut Context, request: &ModuleRequest) -> Result<String> {
        self.0.resolve_import(&request.specifier, &request.referrer)
    }

    fn load(&self, cx: &mut Context, name: &str, request: &ModuleRequest) -> Result<ModuleSource> {
        let wants_json = request.attribute("type").is_some();
        if let Some(other) = request.attribute("type").filter(|&kind| kind != "json") {
            let message = format!("Module type \"{other}\" is not supported");
            return Err(Error::type_error(message).with_code("ERR_IMPORT_ATTRIBUTE_UNSUPPORTED"));
        }
        if let Some(builtin) = builtins::public_name(name) {
            check_type(name, false, wants_json)?;
            return load_builtin(&self.0, cx, builtin);
        }
        if name.starts_with("data:") {
            return load_data(name, wants_json);
        }
        let filename = filename_of(name)?;
        let extension = Path::new(&filename).extension().map(|extension| extension.to_string_lossy());
        check_type(name, extension.as_deref() == Some("json"), wants_json)?;
        if wants_json {
            return read_source(&filename).map(ModuleSource::Json);
        }
        let is_main = self.0.modules.main.get() == Some(&filename);
        if let Some(extension) = extension.filter(|extension| !SCRIPT_EXTENSIONS.contains(&&**extension) && !is_main) {
            let message = format!("Unknown file extension \".{extension}\" for {filename}");
            return Err(Error::type_error(message).with_code("ERR_UNKNOWN_FILE_EXTENSION"));
        }
        match self.0.take_code(cx, &filename)? {
            Code::Module(source) => Ok(ModuleSource::JavaScript(Rc::unwrap_or_clone(source))),
            Code::CommonJs { body, source } => {
                let names = export_names(&self.0, &filename, &source);
                self.0.keep_code(&filename, Code::CommonJs { body, source });
                Ok(load_commonjs(self.0.clone(), filename, names))
            }
        }
    }

    fn init_meta(&self, cx: &mut Context, name: &str, meta: &Value) -> Result<()> {
        if !name.starts_with("data:") {
            let filename = filename_of(name)?;
            meta.set(cx, "dirname", folder_of(Path::new(&filename)).display().to_string())?;
            meta.set(cx, "filename", filename)?;
        }
        meta.set(cx, "main", self.0.modules.main.get().is_some_and(|main| main == name))?;
        let layer = self.0.clone();
        let referrer = name.to_owned();
        let resolve = cx.new_function("resolve", move |specifier: String| -> Result<String> {
            let found = layer.resolve_import(&specifier, &referrer).and_then(|name| url_of(&name));
            found.or_else(|_| layer.locate_import(&specifier, &referrer)).map(String::from)
        })?;
        meta.set(cx, "resolve", resolve)?;
        meta.set(cx, "url", url_of(name)?.as_str())
    }
}

fn filename_of(name: &str) -> Result<String> {
    if name.starts_with("file:") { Ok(path_of(&url_of(name)?)?.display().to_string()) } else { Ok(name.to_owned()) }
}

fn check_type(name: &str, is_json: bool, wants_json: bool) -> Result<()> {
    let refusal = |code, problem| Err(Error::type_error(format!("Module \"{name}\" {problem}")).with_code(code));
    match (is_json, wants_json) {
        (true, false) => refusal("ERR_IMPORT_ATTRIBUTE_MISSING", "needs an import attribute of \"type: json\""),
        (false, true) => refusal("ERR_IMPORT_ATTRIBUTE_TYPE_INCOMPATIBLE", "is not of type \"json\""),
        _ => Ok(()),
    }
}

fn load_data(name: &str, wants_json: bool) -> Result<ModuleSource> {
    let invalid = || Error::type_error(format!("Invalid URL: {name}")).with_code("ERR_INVALID_URL");
    let url = data_url::DataUrl::process(name).map_err(|_| invalid())?;
    let (bytes, _) = url.decode_to_vec().map_err(|_| invalid())?;
    let text = String::from_utf8_lossy(&bytes).into_owned();
    let kind = url.mime_type();
    check_type(name, kind.subtype == "json", wants_json)?;
    match kind.subtype.as_str() {
        "json" => Ok(ModuleSource::Json(text)),
        "javascript" => Ok(ModuleSource::JavaScript(text)),
        _ => Err(Error::range_error(format!("Unknown module format: {kind}")).with_code("ERR_UNKNOWN_MODULE_FORMAT")),
    }
}

/// A module whose default export is what `load` gives, and whose other exports are properties of that.
fn wrap(mut names: BTreeSet<String>, load: impl Fn(&mut Context) -> Result<Value> + 'static) -> ModuleSource {
    names.insert("default".to_owned());
    ModuleSource::Native(NativeModule::from_object(names.clone(), move |cx| {
        let exports = load(cx)?;
        let values = cx.new_object()?;
        for name in &names {
            let value = match name.as_str() {
                "default" | "module.exports" => exports.clone(),
                // A getter that throws leaves its export undefined, as in node.
                name => exports.get(cx, name).unwrap_or(Value::UNDEFINED),
            };
            values.define(cx, name.as_str(), value)?;
        }
        Ok(values)
    }))
}

fn load_builtin(layer: &Rc<Layer>, cx: &mut Context, name: &str) -> Result<ModuleSource> {
    let exports = layer.builtin(cx, name)?;
    let names: Vec<String> = cx.global().get::<Value>(cx, "Object")?.call_method(cx, "keys", (&exports,))?;
    Ok(wrap(names.into_iter().collect(), move |_| Ok(exports.clone())))
}

fn load_commonjs(layer: Rc<Layer>, filename: String, names: BTreeSet<String>) -> ModuleSource {
    wrap(names, move |cx| {
        let exports = layer.builtin(cx, "internal/modules/commonjs")?.call_method(cx, "load", (&*filename, false));
        // If `require` had loaded the file before, the code was not needed.
        layer.modules.prepared.borrow_mut().remove(&filename);
        exports
    })
}

/// The names that a CommonJS file exports, itself or by handing on the exports of other files.
fn export_names(layer: &Layer, filename: &str, source: &str) -> BTreeSet<String> {
    let mut names = BTreeSet::from(["module.exports".to_owned()]);
    let mut seen = HashSet::from([filename.to_owned()]);
    let mut pending = Vec::new();
    let mut scan = |filename: &str, source: &str, pending: &mut Vec<String>| {
        let Exports { names: own, reexports } = commonjs_exports::scan(source);
        names.extend(own.into_iter().map(str::to_owned));
        let folder = folder_of(Path::new(filename)).to_string_lossy();
        let files = reexports.iter().filter_map(|request| layer.resolve_require(request, &folder, ".js/.json").ok()?);
        pending.extend(files.filter(|file| !file.ends_with(".json") && seen.insert(file.clone())));
    };
    scan(filename, source, &mut pending);
    while let Some(filename) = pending.pop() {
        // What cannot be read exports nothing, and `require` reports it if the program gets that far.
        scan(&filename, &read_source(&filename).unwrap_or_default(), &mut pending);
    }
    names
}
