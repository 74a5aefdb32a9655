//! Making RegExp objects: from literals, by the constructor, and anew by `compile`.

use minijs_object::{Args, Attributes, Field, Gc, Intrinsic, JsResult, JsString, Value, Vm};
use minijs_regexp::Flags;

use super::{Pattern, PatternCell, RegExp, State, is_regexp, set_last_index};

#[inline]
pub(crate) fn instantiate(vm: &mut Vm, pattern: PatternCell) -> Value {
    let shape = State::for_pattern(vm, &pattern).regexp_shape;
    vm.new_payload_of_shape(shape, &[Value::int32(0)], RegExp { pattern: Field::new(pattern) }).to_value()
}

fn text_or_empty(vm: &mut Vm, value: Value) -> JsResult<Gc<JsString>> {
    value.defined().map_or(Ok(vm.empty_string()), |value| value.to_js_string(vm))
}

fn parse_flags(vm: &mut Vm, flags: Value) -> JsResult<Flags> {
    let letters = text_or_empty(vm, flags)?;
    Flags::parse(letters.try_flat(vm)?.chars().iter())
        .ok_or_else(|| vm.syntax_error(format!("Invalid flags supplied to RegExp constructor '{}'", *letters)))
}

/// The part of RegExpInitialize that finds the pattern.
pub(crate) fn pattern_of(vm: &mut Vm, source: Value, flags: Value) -> JsResult<PatternCell> {
    let source = text_or_empty(vm, source)?;
    let flags = parse_flags(vm, flags)?;
    Pattern::get(vm, source, flags)
}

/// RegExpCreate.
pub(crate) fn create(vm: &mut Vm, source: Value, flags: Flags) -> JsResult<Value> {
    let source = text_or_empty(vm, source)?;
    let pattern = Pattern::get(vm, source, flags)?;
    Ok(instantiate(vm, pattern))
}

pub(super) fn construct(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (mut source, mut flags) = (args.get(0), args.get(1));
    let is_regexp_like = is_regexp(vm, source)?;
    if args.new_target().is_none()
        && is_regexp_like
        && flags.is_undefined()
        && source.get(vm, vm.names.constructor)? == args.callee().into()
    {
        return Ok(source);
    }
    let original = source.payload::<RegExp>().map(|original| original.pattern.get());
    if let Some(original) = original {
        source = original.source.into();
    } else if is_regexp_like {
        source = source.get(vm, vm.names.source)?;
        flags = flags.defined().map_or_else(|| args.get(0).get(vm, vm.names.flags), Ok)?;
    }
    let constructor = args.new_target().unwrap_or(args.callee());
    // The `prototype` of the original constructor cannot change.
    let prototype = if vm.is_intrinsic(constructor.into(), Intrinsic::RegExp) {
        vm.intrinsic(Intrinsic::RegExpPrototype)
    } else {
        vm.prototype_from_constructor(constructor, Intrinsic::RegExpPrototype)?
    };
    let pattern = original.filter(|_| flags.is_undefined()).map_or_else(|| pattern_of(vm, source, flags), Ok)?;
    if vm.is_intrinsic(prototype.into(), Intrinsic::RegExpPrototype) {
        return Ok(instantiate(vm, pattern));
    }
    let object = vm.new_payload(prototype, RegExp { pattern: Field::new(pattern) }).object();
    object.add(vm, vm.names.last_index, Value::int32(0), Attributes::WRITABLE);
    Ok(object.into())
}

pub(super) fn compile(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let regexp = args.this_payload::<RegExp>(vm)?;
    let pattern = match args.get(0).payload::<RegExp>() {
        Some(other) if args.get(1).is_undefined() => other.pattern.get(),
        Some(_) => return Err(vm.type_error("Cannot supply flags when constructing one RegExp from another")),
        None => pattern_of(vm, args.get(0), args.get(1))?,
    };
    regexp.pattern.set(regexp, pattern);
    set_last_index(vm, regexp.object(), 0)?;
    Ok(args.this())
}
