//! The text that stands for an error.

use minijs_object::{Gc, Intrinsic, JsResult, KeyList, Kind, Object, Value};

use super::Inspector;
use super::heading::Label;
use crate::dom_exception::name_and_message;
use crate::support::call_original;

impl Inspector<'_> {
    /// Whether `object` is an error, or only inherits from one, as those of classes from before `extends` do.
    pub(super) fn is_error(&self, object: Gc<Object>) -> bool {
        let is_error_prototype = |link: Gc<Object>| self.vm.is_intrinsic(link.into(), Intrinsic::ErrorPrototype);
        object.kind() == Kind::Error
            || object.kind() == Kind::Ordinary && object.prototype_chain().skip(1).any(is_error_prototype)
    }

    /// An error's stack. It also drops the keys that the stack shows, and adds hidden ones that tell the cause.
    pub(super) fn error_text(&mut self, error: Gc<Object>, label: &Label, keys: &mut KeyList) -> JsResult<String> {
        let mut text = self.stack_or_summary(error)?;
        let [name, message] = name_and_message(self.vm, error)
            .map(|part| part.and_then(Value::as_string).map(|part| part.to_rust_string()));
        if !self.options.show_hidden {
            let names = &self.vm.names;
            let is_shown = |part: &Option<String>| part.as_ref().is_some_and(|part| text.contains(part));
            let dropped = [(names.stack, true), (names.name, is_shown(&name)), (names.message, is_shown(&message))];
            keys.edit(&self.vm.heap).retain(|&key| !dropped.contains(&(key, true)));
        }
        if let Some(name) = name.or_else(|| error.prototype().is_none().then(|| "Error".to_owned())) {
            show_class(&mut text, &name, label.prefix("Error", None).trim_end());
        }
        for key in ["cause", "errors", "error", "suppressed"].map(|name| self.vm.key(name)) {
            if !keys.contains(&key) && error.has_own_property(self.vm, key)? {
                keys.push(key);
            }
        }
        let is_bare = text.contains("\n    at ") || (self.open.is_empty() && !self.options.brackets_error);
        Ok(self.indented(&if is_bare { text } else { format!("[{text}]") }))
    }

    fn stack_or_summary(&mut self, error: Gc<Object>) -> JsResult<String> {
        let stack = error.get(self.vm, self.vm.names.stack);
        if let Some(stack) = self.vm.catch(stack)?.ok().and_then(Value::as_string).filter(|stack| !stack.is_empty()) {
            return Ok(stack.to_rust_string());
        }
        let summary = call_original(self.vm, Intrinsic::ErrorPrototype, "toString", error, &[]);
        match self.vm.catch(summary)? {
            Ok(summary) => summary.to_rust_string(self.vm),
            Err(_) => Ok("object Error".to_owned()),
        }
    }
}

/// An error whose `name` is not that of its class is still shown as what it is.
fn show_class(text: &mut String, name: &str, class: &str) {
    let is_heading = text.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with([':', '\n']));
    if is_heading && name.ends_with("Error") {
        let heading = if class.contains(name) { class.to_owned() } else { format!("{class} [{name}]") };
        text.replace_range(..name.len(), &heading);
    }
}
