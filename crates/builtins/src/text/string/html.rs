//! The Annex B methods that wrap a string in an HTML element.

use minijs_object::{Args, JsResult, StringBuilder, Value, Vm};

use super::receiver;

/// CreateHTML. The attribute's value is the first argument.
pub(super) fn wrap(vm: &mut Vm, args: Args, tag: &str, attribute: Option<&str>) -> JsResult<Value> {
    let content = receiver(vm, args)?;
    let mut html = StringBuilder::new();
    html.push_str(&format!("<{tag}"));
    if let Some(attribute) = attribute {
        html.push_str(&format!(" {attribute}=\""));
        for unit in args.get(0).to_flat_string(vm)?.chars().iter() {
            if unit == u16::from(b'"') {
                html.push_str("&quot;")
            } else {
                html.push_unit(unit)
            }
            html.check(vm)?;
            vm.poll_interrupts()?;
        }
        html.push_byte(b'"');
    }
    html.push_byte(b'>');
    html.append_string(vm, content)?;
    html.push_str(&format!("</{tag}>"));
    Ok(html.finish(vm)?.into())
}
