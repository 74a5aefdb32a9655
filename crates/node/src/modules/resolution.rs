//! From what a program names to a file, with `oxc_resolver` for the rules about packages.

use super::folder_of;
use crate::{Layer, builtins};
use minijs::{Error, Result};
use oxc_resolver::{ModuleType, Resolution, ResolveError, ResolveOptions, Resolver};
use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use url::Url;

/// The extensions that `require` tries unless a program adds more, joined by slashes.
const USUAL_EXTENSIONS: &str = ".js/.json/.node";

#[derive(Clone, Copy)]
enum Rules<'a> {
    Import,
    Require { extensions: &'a str },
}

/// A resolver for each of the rules that have been used, by their extensions. They share what they know of the disk.
#[derive(Default)]
pub(super) struct Resolvers(RefCell<Vec<(String, Rc<Resolver>)>>);

/// The URL of a module, or of a script, whose name may be relative to the current folder.
pub(crate) fn url_of(name: &str) -> Result<Url> {
    let is_url = ["file:", "data:", "node:"].iter().any(|scheme| name.starts_with(scheme));
    let url = if is_url {
        Url::parse(name).ok()
    } else {
        std::path::absolute(name).ok().and_then(|path| Url::from_file_path(path).ok())
    };
    url.ok_or_else(|| Error::type_error(format!("Cannot make a URL of '{name}'")).with_code("ERR_INVALID_URL"))
}

pub(crate) fn path_of(url: &Url) -> Result<PathBuf> {
    let refusal = || Error::type_error(format!("'{url}' is not the URL of a local file"));
    url.to_file_path().map_err(|()| refusal().with_code("ERR_INVALID_FILE_URL_HOST"))
}

fn is_path(specifier: &str) -> bool {
    !matches!(Path::new(specifier).components().next(), None | Some(std::path::Component::Normal(_)))
}

/// Whether the nearest `package.json` has the type `module`. The resolver tells that only of files with an extension.
fn is_in_module_package(path: &Path) -> bool {
    let mut folders = path.ancestors().skip(1).take_while(|folder| !folder.ends_with("node_modules"));
    let Some(bytes) = folders.find_map(|folder| std::fs::read(folder.join("package.json")).ok()) else { return false };
    serde_json::from_slice::<serde_json::Value>(&bytes).is_ok_and(|manifest| manifest["type"] == "module")
}

/// A path in the form that the resolver takes, where `#` would otherwise start a fragment.
fn escaped(path: &str) -> String {
    path.replace('#', "\0#")
}

/// Node's error for what the resolver has refused, or `None` if there just is no such file.
fn refusal(error: ResolveError, specifier: &str, importer: &str) -> Option<Error> {
    let (code, message) = match &error {
        ResolveError::PackagePathNotExported { subpath, package_json_path, .. } => {
            let manifest = package_json_path.display();
            let message = match subpath.as_str() {
                "." => format!("No \"exports\" main defined in {manifest}"),
                _ => format!("Package subpath '{subpath}' is not defined by \"exports\" in {manifest}"),
            };
            ("ERR_PACKAGE_PATH_NOT_EXPORTED", message)
        }
        ResolveError::Json(problem) => (
            "ERR_INVALID_PACKAGE_CONFIG",
            format!("Invalid package config {}: {}", problem.path.display(), problem.message),
        ),
        ResolveError::PackageImportNotDefined(..) => ("ERR_PACKAGE_IMPORT_NOT_DEFINED", error.to_string()),
        ResolveError::InvalidPackageTarget(..) => ("ERR_INVALID_PACKAGE_TARGET", error.to_string()),
        ResolveError::InvalidModuleSpecifier(..) => ("ERR_INVALID_MODULE_SPECIFIER", error.to_string()),
        ResolveError::InvalidPackageConfig(_)
        | ResolveError::InvalidPackageConfigDefault(_)
        | ResolveError::InvalidPackageConfigDirectory(_) => ("ERR_INVALID_PACKAGE_CONFIG", error.to_string()),
        _ => return None,
    };
    Some(Error::new(format!("{message}, for '{specifier}' imported from {importer}")).with_code(code))
}

impl Layer {
    fn resolver(&self, rules: Rules) -> Rc<Resolver> {
        let (condition, extensions) = match rules {
            Rules::Import => ("import", ""),
            Rules::Require { extensions } => ("require", extensions),
        };
        let mut resolvers = self.modules.resolvers.0.borrow_mut();
        if let Some((_, resolver)) = resolvers.iter().find(|(known, _)| known == extensions) {
            return resolver.clone();
        }
        let conditions = ["node", condition, "module-sync"].map(str::to_owned);
        // An import has to name its extension, but a package's `main` may still leave it out.
        let tried = if extensions.is_empty() { USUAL_EXTENSIONS } else { extensions };
        let options = ResolveOptions {
            condition_names: conditions.into_iter().chain(self.settings.conditions.iter().cloned()).collect(),
            extensions: tried.split('/').filter(|extension| extension.starts_with('.')).map(str::to_owned).collect(),
            fully_specified: matches!(rules, Rules::Import),
            builtin_modules: true,
            module_type: true,
            ..ResolveOptions::default()
        };
        let resolver = Rc::new(match resolvers.first() {
            Some((_, first)) => first.clone_with_options(options),
            None => Resolver::new(options),
        });
        resolvers.push((extensions.to_owned(), resolver.clone()));
        resolver
    }

    fn look_up(&self, rules: Rules, folder: &Path, specifier: &str) -> Result<Resolution, ResolveError> {
        let resolver = self.resolver(rules);
        match resolver.resolve(folder, specifier) {
            // The program may have written the file since the resolver last looked.
            Err(ResolveError::NotFound(_)) => {
                resolver.clear_cache();
                resolver.resolve(folder, specifier)
            }
            found => found,
        }
    }

    fn look_up_path(&self, rules: Rules, path: &Path) -> Option<Resolution> {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        self.look_up(rules, folder_of(path), &format!("./{}", escaped(&name))).ok()
    }

    /// The name of the module that a specifier means in a folder, if there is one.
    fn find(&self, rules: Rules, folder: &Path, specifier: &str, importer: &str) -> Result<Option<String>> {
        match self.look_up(rules, folder, specifier) {
            Ok(found) => Ok(Some(found.path().display().to_string())),
            Err(ResolveError::Builtin { resolved, .. }) => Ok(builtins::public_name(&resolved).and(Some(resolved))),
            Err(error) => refusal(error, specifier, importer).map_or(Ok(None), Err),
        }
    }

    /// The real path of what `require` would load for an absolute path.
    pub(crate) fn find_file(&self, path: &Path) -> Option<PathBuf> {
        self.look_up_path(Rules::Require { extensions: USUAL_EXTENSIONS }, path).map(Resolution::into_path_buf)
    }

    pub(crate) fn resolve_require(&self, request: &str, folder: &str, extensions: &str) -> Result<Option<String>> {
        let Ok(absolute) = std::path::absolute(folder) else { return Ok(None) };
        let request = if request.starts_with('#') { request.to_owned() } else { escaped(request) };
        self.find(Rules::Require { extensions }, &absolute, &request, folder)
    }

    /// What a file's extension, or else the `type` of its package, says that it is.
    pub(super) fn declared_type(&self, path: &Path) -> Option<ModuleType> {
        if path.extension().is_none() {
            return is_in_module_package(path).then_some(ModuleType::Module);
        }
        self.look_up_path(Rules::Require { extensions: USUAL_EXTENSIONS }, path)?.module_type()
    }

    /// The URL that an import means. If the specifier is a path or a URL, the file need not exist.
    pub(super) fn locate_import(&self, specifier: &str, referrer: &str) -> Result<Url> {
        if let Some(name) = builtins::public_name(specifier) {
            return url_of(&format!("node:{name}"));
        }
        if let Ok(url) = Url::parse(specifier) {
            return Ok(url);
        }
        let base = url_of(referrer)?;
        if base.cannot_be_a_base() {
            let message = format!("Cannot resolve '{specifier}' in a module that is not a file");
            return Err(Error::type_error(message).with_code("ERR_UNSUPPORTED_RESOLVE_REQUEST"));
        }
        if is_path(specifier) {
            return base
                .join(specifier)
                .map_err(|error| Error::type_error(format!("Cannot resolve '{specifier}': {error}")));
        }
        match self.find(Rules::Import, folder_of(&path_of(&base)?), specifier, referrer)? {
            Some(name) => url_of(&name),
            None => {
                let is_package = specifier.matches('/').count() == usize::from(specifier.starts_with('@'));
                Err(not_found(if is_package { "package" } else { "module" }, specifier, referrer))
            }
        }
    }

    /// The name of the module that an import means.
    pub(super) fn resolve_import(&self, specifier: &str, referrer: &str) -> Result<String> {
        let url = self.locate_import(specifier, referrer)?;
        match url.scheme() {
            "file" => {}
            "data" => return Ok(url.into()),
            "node" if builtins::public_name(url.as_str()).is_some() => return Ok(url.into()),
            "node" => {
                return Err(
                    Error::new(format!("No such built-in module: {url}")).with_code("ERR_UNKNOWN_BUILTIN_MODULE")
                );
            }
            _ => {
                let message = format!("Cannot import '{url}': only file, data and node URLs are supported");
                return Err(Error::new(message).with_code("ERR_UNSUPPORTED_ESM_URL_SCHEME"));
            }
        }
        let path = path_of(&url)?;
        let shown = path.display().to_string();
        // The resolver would take a folder's `main`, which an import does not.
        if path.is_dir() {
            let message = format!("Directory import '{shown}' is not supported, imported from {referrer}");
            return Err(Error::new(message).with_code("ERR_UNSUPPORTED_DIR_IMPORT"));
        }
        let found = self.look_up_path(Rules::Import, &path).ok_or_else(|| not_found("module", &shown, referrer))?;
        let name = found.path().display().to_string();
        match &url[url::Position::AfterPath..] {
            "" => Ok(name),
            query_and_fragment => Ok(format!("{}{query_and_fragment}", url_of(&name)?)),
        }
    }
}

fn not_found(kind: &str, name: &str, referrer: &str) -> Error {
    Error::new(format!("Cannot find {kind} '{name}' imported from {referrer}")).with_code("ERR_MODULE_NOT_FOUND")
}
