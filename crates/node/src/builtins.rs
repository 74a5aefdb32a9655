//! The built-in modules. Each is a file under `js`, run on first use as the body of a strict function of
//! `(exports, require, module, binding)`. Those under `js/internal` can be required only by the others.

use crate::{Layer, bindings};
use minijs::{Context, Error, Result, Value};
use std::rc::Rc;

struct Builtin {
    name: &'static str,
    #[cfg(not(debug_assertions))]
    source: &'static str,
}

macro_rules! builtin {
    ($name:literal) => {
        Builtin {
            name: $name,
            #[cfg(not(debug_assertions))]
            source: include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/js/", $name, ".js")),
        }
    };
}

/// Sorted by name.
static BUILTINS: &[Builtin] = include!(concat!(env!("OUT_DIR"), "/builtins.rs"));

impl Builtin {
    fn named(name: &str) -> Option<&'static Builtin> {
        BUILTINS.binary_search_by_key(&name, |builtin| builtin.name).ok().map(|index| &BUILTINS[index])
    }

    fn is_public(&self) -> bool {
        !self.name.starts_with("internal/")
    }

    #[cfg(not(debug_assertions))]
    fn source(&self) -> Result<&'static str> {
        Ok(self.source)
    }

    /// A debug build reads the file, so that it can be edited without building again.
    #[cfg(debug_assertions)]
    fn source(&self) -> Result<String> {
        let path = format!("{}/js/{}.js", env!("CARGO_MANIFEST_DIR"), self.name);
        std::fs::read_to_string(&path).map_err(|error| Error::new(format!("cannot read {path}: {error}")))
    }
}

/// The name of the built-in module that a program means by `specifier`, with or without `node:`.
pub(crate) fn public_name(specifier: &str) -> Option<&'static str> {
    let builtin = Builtin::named(specifier.strip_prefix("node:").unwrap_or(specifier));
    builtin.filter(|builtin| builtin.is_public()).map(|builtin| builtin.name)
}

pub(crate) fn public_names() -> Vec<&'static str> {
    BUILTINS.iter().filter(|builtin| builtin.is_public()).map(|builtin| builtin.name).collect()
}

impl Layer {
    pub(crate) fn has_loaded(&self, name: &str) -> bool {
        self.builtins.borrow().contains_key(name)
    }

    /// The exports of a built-in module.
    pub(crate) fn builtin(self: &Rc<Self>, cx: &mut Context, name: &str) -> Result<Value> {
        let known = self.builtins.borrow().get(name).cloned();
        let module = match known {
            Some(module) => module,
            None => self.load_builtin(cx, name)?,
        };
        module.get(cx, "exports")
    }

    fn load_builtin(self: &Rc<Self>, cx: &mut Context, name: &str) -> Result<Value> {
        let builtin = Builtin::named(name).ok_or_else(|| Error::new(format!("No such built-in module: {name}")))?;
        let source = format!("\"use strict\";{}", builtin.source()?);
        let body =
            cx.compile_function(&format!("node:{name}"), &["exports", "require", "module", "binding"], source)?;
        let require = self.lookup_function(cx, "require", Self::builtin)?;
        let binding = self.lookup_function(cx, "binding", Self::binding)?;
        let module = cx.new_object()?;
        let exports = cx.new_object()?;
        module.set(cx, "exports", &exports)?;
        self.builtins.borrow_mut().insert(builtin.name, module.clone());
        if let Err(error) = body.call_on::<()>(cx, &exports, (&exports, require, &module, binding)) {
            self.builtins.borrow_mut().remove(name);
            return Err(error);
        }
        Ok(module)
    }

    fn binding(self: &Rc<Self>, cx: &mut Context, name: &str) -> Result<Value> {
        if let Some(binding) = self.bindings.borrow().get(name) {
            return Ok(binding.clone());
        }
        let binding = bindings::create(self, name, cx)?;
        self.bindings.borrow_mut().insert(name.to_owned(), binding.clone());
        Ok(binding)
    }

    fn lookup_function(
        self: &Rc<Self>,
        cx: &mut Context,
        name: &str,
        look_up: fn(&Rc<Self>, &mut Context, &str) -> Result<Value>,
    ) -> Result<Value> {
        let layer = self.clone();
        cx.new_variadic_function(name, move |cx, call| {
            let name: String = call.argument(cx, 0)?;
            look_up(&layer, cx, &name)
        })
    }
}
