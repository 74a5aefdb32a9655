//! Listing names without running a script, for completion.

use crate::Context;
use minijs_object::{self as js, GlobalBinding, Kind, PropertyKey, Vm};

impl Context {
    /// The names that could follow the variable and properties in `path`, or with an empty path, the names of the
    /// global variables. It runs no getter or proxy trap, and gives nothing if the path leads through one.
    ///
    /// ```
    /// let mut engine = minijs::Engine::new();
    /// engine.eval::<()>("const config = { server: { port: 80 } }")?;
    /// assert!(engine.names_at(&["config", "server"]).contains(&"port".to_owned()));
    /// # Ok::<(), minijs::Error>(())
    /// ```
    pub fn names_at(&mut self, path: &[impl AsRef<str>]) -> Vec<String> {
        let vm = self.vm_mut();
        if vm.termination().is_some() {
            return Vec::new();
        }
        vm.contain_panic(|vm| Ok(names_at(vm, path))).unwrap_or_default()
    }
}

fn names_at(vm: &mut Vm, path: &[impl AsRef<str>]) -> Vec<String> {
    let mut keys = vm.new_list();
    if path.is_empty() {
        keys.extend(vm.realm().lexical_names());
    }
    let start = value_at(vm, path).and_then(|value| value.as_object().or_else(|| value.primitive_prototype(vm)));
    for object in start.iter().flat_map(|start| start.prototype_chain()) {
        if object.kind() == Kind::Namespace {
            keys.extend(object.own_keys(vm).iter().flat_map(|exports| exports.iter().copied()));
        }
        object.materialize(vm);
        keys.extend(object.shape().properties().map(|property| property.key));
    }
    keys.iter().filter_map(|key| key.as_string()).map(|name| name.to_rust_string()).collect()
}

fn value_at(vm: &mut Vm, path: &[impl AsRef<str>]) -> Option<js::Value> {
    let mut value = vm.global_object().into();
    for (depth, name) in path.iter().enumerate() {
        let key = vm.key(name.as_ref());
        value = match (depth == 0).then(|| vm.realm().find_global(vm, key)).flatten() {
            Some(GlobalBinding::Lexical(cell)) => cell.get().present(),
            _ => peek(vm, value, key),
        }?;
    }
    Some(value)
}

fn peek(vm: &mut Vm, value: js::Value, key: PropertyKey) -> Option<js::Value> {
    let object = value.as_object().or_else(|| value.primitive_prototype(vm))?;
    if object.kind() != Kind::Namespace {
        return object.peek(vm, key);
    }
    // Reading an export runs nothing, but throws while it is uninitialized.
    let export = object.get(vm, key);
    vm.catch(export).ok()?.ok()
}
