//! Text made safe to stand in a pattern, and a pattern made safe to stand between slashes.

use minijs_object::number::is_space;
use minijs_object::{Args, Gc, JsResult, JsString, StringBuilder, Value, Vm};

/// `RegExp.escape`.
pub(super) fn escape(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let string =
        args.get(0).as_string().ok_or_else(|| vm.type_error("RegExp.escape requires a string"))?.try_flat(vm)?;
    let mut text = StringBuilder::new();
    for decoded in char::decode_utf16(string.chars().iter()) {
        match decoded {
            Ok(control @ '\t'..='\r') => text.push_str(["\\t", "\\n", "\\v", "\\f", "\\r"][control as usize - 9]),
            Ok(syntax) if "^$\\.*+?()[]{}|/".contains(syntax) => text.push_str(&format!("\\{syntax}")),
            // A leading letter or digit could continue an escape that comes before the text.
            Ok(first) if text.is_empty() && first.is_ascii_alphanumeric() => push_numeric(&mut text, first as u16),
            Ok(sign) if ",-=<>#&!%:;@~'`\"".contains(sign) || is_space(sign) => push_numeric(&mut text, sign as u16),
            Ok(plain) => text.push_char(plain),
            Err(lone) => push_numeric(&mut text, lone.unpaired_surrogate()),
        }
        text.check(vm)?;
        vm.poll_interrupts()?;
    }
    Ok(text.finish(vm)?.into())
}

fn push_numeric(text: &mut StringBuilder, unit: u16) {
    text.push_str(&if unit < 256 { format!("\\x{unit:02x}") } else { format!("\\u{unit:04x}") });
}

/// EscapeRegExpPattern.
pub(super) fn literal_source(vm: &mut Vm, source: Gc<JsString>) -> JsResult<Gc<JsString>> {
    if source.is_empty() {
        return Ok(vm.intern("(?:)"));
    }
    let flat = source.try_flat(vm)?;
    if vm.end_of_run(flat.chars(), 0, |next| !matches!(next, '/' | '\n' | '\r' | '\u{2028}' | '\u{2029}'))?
        == source.len()
    {
        return Ok(source);
    }
    let mut text = StringBuilder::with_capacity(source.len());
    let (mut in_class, mut is_escaped) = (false, false);
    for unit in flat.chars().iter() {
        let character = char::from_u32(unit.into()).unwrap_or_default();
        let escape = match character {
            '/' if !in_class => Some("/"),
            '\n' => Some("n"),
            '\r' => Some("r"),
            '\u{2028}' => Some("u2028"),
            '\u{2029}' => Some("u2029"),
            _ => None,
        };
        match escape {
            Some(escape) => text.push_str(&[if is_escaped { "" } else { "\\" }, escape].concat()),
            None => text.push_unit(unit),
        }
        if !is_escaped && matches!(character, '[' | ']') {
            in_class = character == '[';
        }
        is_escaped = !is_escaped && character == '\\';
    }
    if text.chars() == source.try_flat(vm)?.chars() { Ok(source) } else { text.finish(vm) }
}
