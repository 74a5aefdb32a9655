//! `join`, `toString` and `toLocaleString`.

use minijs_heap::Gc;
use minijs_object::{Args, Intrinsic, JsResult, JsString, StringBuilder, Value, Vm, number};

use super::{ArrayLike, Direction};

/// How elements become text.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Conversion {
    Plain,
    /// By each one's `toLocaleString`, with the locales and the options.
    Locale([Value; 2]),
}

impl Conversion {
    pub fn locale(args: Args) -> Self {
        Self::Locale([args.get(0), args.get(1)])
    }
}

pub extern "C" fn join_query(vm: &mut Vm, array: Value, separator: Value, _: Value) -> Value {
    let separator = if separator.is_undefined() { Some(vm.char_string(b','.into())) } else { separator.as_string() };
    let Some((array, separator)) = array.as_array().zip(separator) else { return Value::HOLE };
    match array.flat_elements(vm) {
        _ if vm.builtins.joining.contains(&array) => Value::HOLE,
        Some([]) => vm.empty_string().into(),
        Some(&[only]) if only.is_string() => only,
        _ => vm.join_plain_elements(array, separator).map_or(Value::HOLE, Value::from),
    }
}

pub fn join(vm: &mut Vm, args: Args) -> JsResult<Value> {
    if let Some(text) = join_query(vm, args.this(), args.get(0), Value::UNDEFINED).present() {
        return Ok(text);
    }
    let array = ArrayLike::of(vm, args.this())?;
    join_elements(vm, array, args.get(0), Conversion::Plain)
}

pub fn to_locale_string(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let array = ArrayLike::of(vm, args.this())?;
    join_elements(vm, array, Value::UNDEFINED, Conversion::locale(args))
}

pub fn to_string(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let object = args.this().to_object(vm)?;
    let join = object.get(vm, vm.names.join)?;
    let method = if join.is_callable() { join } else { vm.intrinsic(Intrinsic::ObjectPrototypeToString).into() };
    vm.call(method, object.into(), &[])
}

/// As in every engine, an array that is met again while it is being joined gives the empty string.
pub fn join_elements(vm: &mut Vm, array: ArrayLike, separator: Value, conversion: Conversion) -> JsResult<Value> {
    let separator = match separator.defined() {
        Some(separator) => separator.to_js_string(vm)?,
        None => vm.char_string(b','.into()),
    };
    if array.length == 0 || vm.builtins.joining.contains(&array.object) {
        return Ok(vm.empty_string().into());
    }
    if let (Some(&[only]), Conversion::Plain) = (array.flat(vm), conversion)
        && only.is_string()
    {
        return Ok(only);
    }
    let separators_length = separator.len().saturating_mul(usize::try_from(array.length - 1).unwrap_or(usize::MAX));
    vm.check_string_length(separators_length)?;
    vm.builtins.joining.push(array.object);
    let text = build(vm, array, separator, conversion);
    vm.builtins.joining.pop();
    text?.finish(vm).map(Value::from)
}

fn build(vm: &mut Vm, array: ArrayLike, separator: Gc<JsString>, conversion: Conversion) -> JsResult<StringBuilder> {
    /// How many elements are added between checks on the length of the text.
    const CHECK_INTERVAL: u64 = 16;

    let mut text = StringBuilder::with_capacity(64);
    let separator = separator.try_flat(vm)?;
    let add_separators = |vm: &mut Vm, text: &mut StringBuilder, count: u64| {
        if separator.chars().is_empty() {
            return vm.poll_interrupts();
        }
        (0..count).try_for_each(|_| {
            text.append(vm, separator.chars())?;
            vm.poll_interrupts()
        })
    };
    let (mut indices, mut previous) = (0..array.length, 0);
    while let Some(index) = array.next_index(&mut indices, Direction::Forward) {
        add_separators(vm, &mut text, index - previous)?;
        previous = index;
        let element = array.get(vm, index)?;
        add_element(vm, &mut text, element, conversion)?;
        if index % CHECK_INTERVAL == 0 {
            text.check(vm)?;
        }
    }
    add_separators(vm, &mut text, array.length - 1 - previous)?;
    Ok(text)
}

#[inline]
fn add_element(vm: &mut Vm, text: &mut StringBuilder, mut element: Value, conversion: Conversion) -> JsResult<()> {
    if element.is_nullish() {
        return Ok(());
    }
    if let Conversion::Locale(arguments) = &conversion {
        let arguments = if cfg!(feature = "intl") { &arguments[..] } else { &[] };
        element = vm.invoke(element, vm.names.to_locale_string, arguments)?;
    }
    match element.as_number() {
        Some(number) => number::with_text(number, |digits| text.push_str(digits)),
        None => {
            let string = element.to_js_string(vm)?;
            text.append_string(vm, string)?;
        }
    }
    Ok(())
}
