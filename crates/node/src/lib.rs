//! Node's rules for finding and loading code, its built-in modules and its event loop, on the embedding API of `minijs`.
//!
//! This crate is internal to the minijs shell, and its interface may change in any release.
//!
//! System calls are Rust, in `system` and `bindings`. What is mostly logic is JavaScript, in the `js` folder, and is
//! loaded when a program first needs it. So a program that uses none of it runs none of it.

mod bindings;
mod builtins;
mod event_loop;
mod globals;
mod library;
mod modules;
mod program;
mod source_maps;
mod system;

pub use program::{Preload, Program};

use minijs::{Context, Result, Value};
use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;
use std::time::Instant;

/// What the command line tells a program.
#[derive(Clone, Debug, Default, serde::Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Settings {
    /// The name that the shell was started by.
    pub argv0: String,
    /// `process.execArgv`.
    pub flags: Vec<String>,
    /// `process.argv`, without the shell's own path.
    pub arguments: Vec<String>,
    /// More conditions for the `exports` and `imports` of packages.
    pub conditions: Vec<String>,
    pub hides_warnings: bool,
    pub hides_deprecations: bool,
}

/// The node layer of one engine. As a [`minijs::ModuleHost`], it finds and loads modules by node's rules.
#[derive(Clone)]
pub struct Node(Rc<Layer>);

/// What the parts of the layer share.
struct Layer {
    settings: Settings,
    started: Instant,
    is_installed: Cell<bool>,
    /// The `module` object of each built-in module that has been loaded.
    builtins: RefCell<HashMap<&'static str, Value>>,
    bindings: RefCell<HashMap<String, Value>>,
    /// The host's globals that the layer's own have replaced.
    replaced_globals: RefCell<HashMap<&'static str, Value>>,
    modules: modules::State,
    source_maps: source_maps::SourceMaps,
    /// The promise of the program's evaluation, if it is an ES module, until that settles.
    evaluation: RefCell<Option<Value>>,
}

impl Node {
    /// A layer that has done nothing to any engine yet.
    pub fn new(settings: Settings) -> Self {
        Node(Rc::new(Layer {
            settings,
            started: Instant::now(),
            is_installed: Cell::new(false),
            builtins: RefCell::default(),
            bindings: RefCell::default(),
            replaced_globals: RefCell::default(),
            modules: modules::State::default(),
            source_maps: source_maps::SourceMaps::default(),
            evaluation: RefCell::default(),
        }))
    }

    /// Gives the current realm node's globals, unless that has been done.
    pub fn install(&self, cx: &mut Context) -> Result<()> {
        if self.0.is_installed.replace(true) {
            return Ok(());
        }
        source_maps::install(&self.0, cx);
        globals::install(&self.0, cx)
    }

    /// Names the module that is the program, unless one has been named.
    pub fn set_main(&self, name: &str) {
        self.0.modules.set_main(name);
    }

    pub fn is_installed(&self) -> bool {
        self.0.is_installed.get()
    }
}
