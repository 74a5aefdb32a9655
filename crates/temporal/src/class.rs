//! The objects that hold `temporal_rs` values, and the functions that every class has.

use minijs_object::{Args, Intrinsic, JsResult, Throw, Value, Vm};
use temporal_rs::{
    Calendar, Duration, Instant, PlainDate, PlainDateTime, PlainMonthDay, PlainTime, PlainYearMonth, ZonedDateTime,
};

use crate::convert::{FromJs, IntoJs};
use crate::options::Options;

/// A type whose values are the objects of one class.
pub(crate) trait Wrapped: Sized {
    const PROTOTYPE: Intrinsic;

    fn wrap(self) -> Temporal;

    fn unwrap(temporal: Temporal) -> Option<Self>;

    /// The value of `object`, if it is of this class.
    fn of(object: Value) -> Option<Self> {
        Temporal::of(object).and_then(Self::unwrap)
    }
}

/// What differs from class to class in the functions that all have.
pub(crate) trait Class: Wrapped {
    /// The spec's ToTemporalDate and its kin. `options` is checked only after `item` has been read.
    fn convert(vm: &mut Vm, item: Value, options: Value) -> JsResult<Self>;

    /// What `toString` gives.
    fn text(&self, vm: &mut Vm, options: Options) -> JsResult<String>;
}

macro_rules! classes {
    ($($class:ident: $prototype:ident,)*) => {
        /// The internal slots of any Temporal object.
        #[derive(Clone)]
        pub enum Temporal {
            $($class($class),)*
        }

        $(
            impl Wrapped for $class {
                const PROTOTYPE: Intrinsic = Intrinsic::$prototype;

                fn wrap(self) -> Temporal {
                    Temporal::$class(self)
                }

                fn unwrap(temporal: Temporal) -> Option<Self> {
                    if let Temporal::$class(value) = temporal { Some(value) } else { None }
                }
            }

            impl FromJs for $class {
                fn from_js(vm: &mut Vm, value: Value) -> JsResult<Self> {
                    Self::convert(vm, value, Value::UNDEFINED)
                }
            }

            impl IntoJs for $class {
                fn into_js(self, vm: &mut Vm) -> JsResult<Value> {
                    let prototype = vm.intrinsic(Self::PROTOTYPE);
                    Ok(vm.new_payload(prototype, Slots(Box::new(self.wrap()))).to_value())
                }
            }
        )*
    };
}

classes! {
    Duration: TemporalDurationPrototype,
    Instant: TemporalInstantPrototype,
    PlainDate: TemporalPlainDatePrototype,
    PlainDateTime: TemporalPlainDateTimePrototype,
    PlainMonthDay: TemporalPlainMonthDayPrototype,
    PlainTime: TemporalPlainTimePrototype,
    PlainYearMonth: TemporalPlainYearMonthPrototype,
    ZonedDateTime: TemporalZonedDateTimePrototype,
}

/// Boxed, because the 128-bit integers inside need more alignment than a cell has.
struct Slots(Box<Temporal>);

minijs_object::payload!(Slots, "Temporal", {});

impl Temporal {
    pub fn of(object: Value) -> Option<Self> {
        object.payload::<Slots>().map(|slots| (*slots.0).clone())
    }

    pub fn calendar(&self) -> Option<Calendar> {
        match self {
            Self::PlainDate(value) => Some(value.calendar().clone()),
            Self::PlainDateTime(value) => Some(value.calendar().clone()),
            Self::PlainMonthDay(value) => Some(value.calendar().clone()),
            Self::PlainYearMonth(value) => Some(value.calendar().clone()),
            Self::ZonedDateTime(value) => Some(value.calendar().clone()),
            Self::Duration(_) | Self::Instant(_) | Self::PlainTime(_) => None,
        }
    }
}

/// The value of `this` in a method or getter.
pub(crate) fn receiver<T: Wrapped>(vm: &mut Vm, args: Args) -> JsResult<T> {
    T::of(args.this()).ok_or_else(|| args.incompatible_receiver(vm))
}

/// The body of a constructor, whose arguments `make` reads.
pub(crate) fn construct<T: Wrapped>(
    vm: &mut Vm,
    args: Args,
    make: impl FnOnce(&mut Vm) -> JsResult<T>,
) -> JsResult<Value> {
    let new_target = args.require_new(vm)?;
    let slots = Slots(Box::new(make(vm)?.wrap()));
    let prototype = vm.prototype_from_constructor(new_target, T::PROTOTYPE)?;
    Ok(vm.new_payload(prototype, slots).to_value())
}

pub(crate) fn from<T: Class + IntoJs>(vm: &mut Vm, args: Args) -> JsResult<Value> {
    T::convert(vm, args.get(0), args.get(1))?.into_js(vm)
}

pub(crate) fn to_locale_string<T: Class>(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let this: T = receiver(vm, args)?;
    if cfg!(feature = "intl") {
        let function = vm.intrinsic(Intrinsic::TemporalToLocaleString);
        return vm.call(function.into(), args.this(), args.all());
    }
    this.text(vm, Options::default())?.into_js(vm)
}

pub(crate) fn refuse_value_of(vm: &mut Vm, class: &str) -> Throw {
    vm.type_error(format!("A {class} has no primitive value: use its methods to compare, or toString()"))
}
