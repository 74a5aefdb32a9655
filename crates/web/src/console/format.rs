//! Turns the arguments of `console.log` into a message, with node's `%` directives.

use crate::inspect::{InspectOptions, inspect, number_text};
use crate::support::class_of;
use minijs_object::{Intrinsic, JsResult, Value, Vm};

/// How deep `%o` goes.
const DETAILED_DEPTH: f64 = 4.0;

/// The line that `console.log` prints for `arguments`.
pub fn format_message(vm: &mut Vm, mut arguments: &[Value], options: &InspectOptions) -> JsResult<String> {
    let mut parts = Vec::with_capacity(arguments.len());
    if let [first, rest @ ..] = arguments
        && let Some(template) = first.as_string().filter(|_| !rest.is_empty())
    {
        arguments = rest;
        parts.push(substitute(vm, &template.to_rust_string(), &mut arguments, options)?);
    }
    for &argument in arguments {
        parts.push(if argument.is_string() { argument.to_rust_string(vm)? } else { inspect(vm, argument, options)? });
    }
    Ok(parts.join(" "))
}

/// Fills in the directives of `template`, taking their values from the front of `arguments`.
fn substitute(vm: &mut Vm, template: &str, arguments: &mut &[Value], options: &InspectOptions) -> JsResult<String> {
    let (mut text, mut characters) = (String::new(), template.chars().peekable());
    while let Some(character) = characters.next() {
        match (character, characters.peek(), arguments.split_first()) {
            ('%', Some('%'), _) => text.extend(characters.next()),
            ('%', Some(&letter), Some((&value, rest))) if "sdifjoOc".contains(letter) => {
                text += &directive(vm, letter, value, options)?;
                *arguments = rest;
                characters.next();
            }
            _ => text.push(character),
        }
    }
    Ok(text)
}

fn directive(vm: &mut Vm, letter: char, value: Value, options: &InspectOptions) -> JsResult<String> {
    let plain = InspectOptions { colors: false, ..*options };
    let mut parsed_by = |parser| {
        let parser = vm.intrinsic(parser);
        vm.call(parser.into(), Value::UNDEFINED, &[value])?.to_number(vm).map(number_text)
    };
    match letter {
        'd' | 'i' if value.is_bigint() => inspect(vm, value, &plain),
        'd' | 'i' | 'f' if value.is_symbol() => Ok("NaN".to_owned()),
        'i' => parsed_by(Intrinsic::ParseInt),
        'f' => parsed_by(Intrinsic::ParseFloat),
        'd' => value.to_number(vm).map(number_text),
        's' if value.is_string() || value.is_callable() || has_own_to_string(vm, value) => value.to_rust_string(vm),
        's' => inspect(vm, value, &InspectOptions { depth: 0.0, compact: InspectOptions::default().compact, ..plain }),
        'j' => {
            let json = minijs_builtins::stringify_json(vm, value);
            match vm.catch(json)? {
                Ok(json) => json.to_rust_string(vm),
                Err(error) if is_circularity(vm, error) => Ok("[Circular]".to_owned()),
                Err(error) => Err(vm.throw(error)),
            }
        }
        'o' => inspect(
            vm,
            value,
            &InspectOptions { depth: DETAILED_DEPTH, show_hidden: true, show_proxy: true, ..*options },
        ),
        'O' => inspect(vm, value, options),
        // `%c` takes a style sheet, which a terminal has no use for.
        _ => Ok(String::new()),
    }
}

fn is_circularity(vm: &mut Vm, error: Value) -> bool {
    let message = error.as_object().and_then(|error| error.peek(vm, vm.names.message));
    message.is_some_and(|message| message.describe().starts_with("Converting circular structure"))
}

/// Whether a script or a web interface, and not the language, defined how `value` becomes a string.
fn has_own_to_string(vm: &mut Vm, value: Value) -> bool {
    let Some(object) = value.as_object() else { return false };
    if matches!(class_of(object), "URL" | "URLSearchParams") {
        return true;
    }
    [vm.names.to_string, vm.symbols.to_primitive]
        .into_iter()
        .filter_map(|key| object.peek(vm, key)?.as_callable())
        .any(|method| method.native().is_none())
}
