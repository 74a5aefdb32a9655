//! `RegExp`.
//!
//! The methods that strings defer to are each written twice. [`protocols`] follows the specification, step by
//! observable step. [`direct`] serves a *pristine* regular expression, one for which no step can run a program's code,
//! and makes no match objects.

mod construct;
mod direct;
mod escape;
mod exec;
mod iterator;
mod legacy;
mod pattern;
mod protocols;
mod short_list;
mod state;

use minijs_object::definition::{Member, getter, method, species};
use minijs_object::{
    Args, Definition, Field, Gc, Instance, Intrinsic, JsResult, Native, Object, Pristine, PropertyKey, StringBuilder,
    Value, Vm, payload,
};
use minijs_regexp::Flags;

pub(super) use self::construct::create;
pub(crate) use self::construct::{instantiate, pattern_of};
pub(super) use self::direct::Direct;
pub(super) use self::pattern::Pattern;
use self::pattern::PatternCell;
pub(super) use self::short_list::ShortList;
use self::state::{Found, State, StateCell};

pub(crate) static DEFINITIONS: &[&Definition] = &[&REGEXP, &iterator::PROTOTYPE];

static REGEXP: Definition = Definition::class(
    Intrinsic::RegExp,
    Intrinsic::RegExpPrototype,
    &Native::constructor("RegExp", 2, construct::construct),
)
.statics(&[method("RegExp.escape", 1, escape::escape), species("RegExp[Symbol.species]")])
.members(MEMBERS)
.finish(legacy::install);

const MEMBERS: &[Member] = &[
    method("RegExp.prototype.exec", 1, exec::exec).with_search(exec::exec_shortcut),
    getter("RegExp.prototype.dotAll", |vm, args| flag(vm, args, Flags::DOT_ALL)),
    getter("RegExp.prototype.flags", flags),
    getter("RegExp.prototype.global", |vm, args| flag(vm, args, Flags::GLOBAL)),
    getter("RegExp.prototype.hasIndices", |vm, args| flag(vm, args, Flags::HAS_INDICES)),
    getter("RegExp.prototype.ignoreCase", |vm, args| flag(vm, args, Flags::IGNORE_CASE)),
    getter("RegExp.prototype.multiline", |vm, args| flag(vm, args, Flags::MULTILINE)),
    getter("RegExp.prototype.source", source),
    getter("RegExp.prototype.sticky", |vm, args| flag(vm, args, Flags::STICKY)),
    getter("RegExp.prototype.unicode", |vm, args| flag(vm, args, Flags::UNICODE)),
    getter("RegExp.prototype.unicodeSets", |vm, args| flag(vm, args, Flags::UNICODE_SETS)),
    method("RegExp.prototype.compile", 2, construct::compile),
    method("RegExp.prototype.toString", 0, to_string),
    method("RegExp.prototype.test", 1, exec::test).with_search(exec::test_shortcut),
    method("RegExp.prototype[Symbol.match]", 1, protocols::match_),
    method("RegExp.prototype[Symbol.matchAll]", 1, protocols::match_all),
    method("RegExp.prototype[Symbol.replace]", 2, protocols::replace),
    method("RegExp.prototype[Symbol.search]", 1, protocols::search),
    method("RegExp.prototype[Symbol.split]", 2, protocols::split),
];

/// The data of a RegExp object. Its first property is always `lastIndex`.
struct RegExp {
    pattern: Field<PatternCell>,
}

payload!(RegExp, "RegExp", { pattern });

/// A RegExp object in use by a method of the running realm.
#[derive(Clone, Copy)]
struct Receiver {
    regexp: Gc<Instance<RegExp>>,
    state: StateCell,
}

impl Receiver {
    #[inline(always)]
    fn new(vm: &mut Vm, value: Value) -> Option<Self> {
        let regexp = value.payload::<RegExp>()?;
        Some(Self { regexp, state: State::for_pattern(vm, &regexp.pattern.get()) })
    }

    /// `value`, if it is of this realm, and has no property but a writable `lastIndex` that is a small integer, and
    /// inherits the original methods.
    #[inline(always)]
    fn pristine(vm: &mut Vm, value: Value) -> Option<Self> {
        Self::new(vm, value).filter(|this| {
            this.has_initial_shape() && this.object().slot(0).is_int32() && vm.is_pristine(Pristine::RegExp)
        })
    }

    #[inline]
    fn object(self) -> Gc<Object> {
        self.regexp.object()
    }

    #[inline]
    fn pattern(self) -> PatternCell {
        self.regexp.pattern.get()
    }

    #[inline]
    fn has_initial_shape(self) -> bool {
        self.object().shape_id() == self.state.regexp_shape.id()
    }

    #[inline]
    fn last_index(self, vm: &mut Vm) -> JsResult<usize> {
        match self.object().slot(0).as_int32() {
            Some(index) => Ok(index.max(0) as usize),
            None => last_index(vm, self.object()),
        }
    }

    #[inline]
    fn set_last_index(self, vm: &mut Vm, index: usize) -> JsResult<()> {
        if !self.has_initial_shape() {
            return set_last_index(vm, self.object(), index);
        }
        // In this shape nothing takes the field to be constant.
        self.object().set_unwatched_slot(vm, 0, super::string::position_value(index));
        Ok(())
    }
}

fn last_index(vm: &mut Vm, object: Gc<Object>) -> JsResult<usize> {
    Ok(object.get(vm, vm.names.last_index)?.to_length(vm)? as usize)
}

fn set_last_index(vm: &mut Vm, object: Gc<Object>, index: usize) -> JsResult<()> {
    object.set(vm, vm.names.last_index, Value::number(index as f64))
}

/// Whether `value` is known to be a global regular expression, with nothing that could observe the question.
#[inline]
pub(super) fn is_pristine_global(vm: &mut Vm, value: Value) -> bool {
    Receiver::pristine(vm, value).is_some_and(|this| this.pattern().flags().contains(Flags::GLOBAL))
}

/// IsRegExp.
#[inline]
pub(super) fn is_regexp(vm: &mut Vm, value: Value) -> JsResult<bool> {
    let Some(object) = value.as_object() else { return Ok(false) };
    let matcher = object.get(vm, vm.symbols.r#match)?.defined();
    Ok(matcher.map_or(value.payload::<RegExp>().is_some(), Value::to_boolean))
}

#[inline]
fn receiver_object(vm: &mut Vm, args: Args) -> JsResult<Gc<Object>> {
    args.this().as_object().ok_or_else(|| args.incompatible_receiver(vm))
}

/// The pattern that a getter tells of, or `None` for `RegExp.prototype` itself.
fn getter_pattern(vm: &mut Vm, args: Args) -> JsResult<Option<PatternCell>> {
    if vm.is_intrinsic(args.this(), Intrinsic::RegExpPrototype) {
        return Ok(None);
    }
    Ok(Some(args.this_payload::<RegExp>(vm)?.pattern.get()))
}

fn flag(vm: &mut Vm, args: Args, flag: Flags) -> JsResult<Value> {
    Ok(getter_pattern(vm, args)?.map_or(Value::UNDEFINED, |pattern| pattern.flags().contains(flag).into()))
}

fn source(vm: &mut Vm, args: Args) -> JsResult<Value> {
    match getter_pattern(vm, args)? {
        Some(pattern) => Pattern::literal_source(pattern, vm),
        None => escape::literal_source(vm, vm.empty_string()),
    }
    .map(Value::from)
}

fn flags(vm: &mut Vm, args: Args) -> JsResult<Value> {
    if let Some(this) = Receiver::pristine(vm, args.this()) {
        return Ok(Pattern::flags_text(this.pattern(), vm).into());
    }
    let (object, names) = (receiver_object(vm, args)?, &vm.names);
    let keys: [PropertyKey; 8] = [
        names.has_indices,
        names.global,
        names.ignore_case,
        names.multiline,
        names.dot_all,
        names.unicode,
        names.unicode_sets,
        names.sticky,
    ];
    let mut flags = Flags::empty();
    for (flag, key) in Flags::all().iter().zip(keys) {
        flags.set(flag, object.get(vm, key)?.to_boolean());
    }
    Ok(vm.string(&flags.to_string()).into())
}

fn to_string(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let object = receiver_object(vm, args)?;
    let mut text = StringBuilder::new();
    for key in [vm.names.source, vm.names.flags] {
        text.push_byte(b'/');
        text.push_string(object.get(vm, key)?.to_js_string(vm)?);
    }
    Ok(text.finish(vm)?.into())
}
