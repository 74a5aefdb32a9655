//! The macros in which the classes are written.
//!
//! A function is written like a closure. Its arguments are converted from left to right by their types'
//! [`FromJs`](crate::convert::FromJs), which also decides its `length`, and its result by
//! [`IntoJs`](crate::convert::IntoJs).

/// Declares each of the named arguments, converted from `$args`.
macro_rules! convert_arguments {
    ($vm:ident, $args:ident,) => {
        let _ = $args;
    };
    ($vm:ident, $args:ident, $($name:ident: $type:ty),+) => {
        let mut values = $args.all().iter().copied();
        $(let $name = <$type as $crate::convert::FromJs>::from_js($vm, values.next().unwrap_or_default())?;)+
    };
}

/// How many of the arguments with these types are required.
macro_rules! length {
    ($($type:ty),*) => {
        0 $(+ !<$type as $crate::convert::FromJs>::IS_OPTIONAL as u8)*
    };
}

/// A function that ignores its receiver.
macro_rules! function {
    ($path:expr, |$vm:ident $(, $name:ident: $type:ty)*| $body:expr) => {
        minijs_object::definition::method($path, length!($($type),*), |$vm, args| {
            convert_arguments!($vm, args, $($name: $type),*);
            $crate::convert::IntoJs::into_js($body, $vm)
        })
    };
}

/// A method of `$class`, which first checks its receiver.
macro_rules! method {
    ($class:ident, $key:literal, |$vm:ident, $this:ident $(, $name:ident: $type:ty)*| $body:expr) => {
        minijs_object::definition::method(path!($class, ".prototype.", $key), length!($($type),*), |$vm, args| {
            let $this: $class = $crate::class::receiver($vm, args)?;
            convert_arguments!($vm, args, $($name: $type),*);
            $crate::convert::IntoJs::into_js($body, $vm)
        })
    };
}

macro_rules! getter {
    ($class:ident, $key:literal, |$this:ident| $body:expr) => {
        minijs_object::definition::getter(path!($class, ".prototype.", $key), |vm, args| {
            let $this: $class = $crate::class::receiver(vm, args)?;
            $crate::convert::IntoJs::into_js($body, vm)
        })
    };
}

/// The path of a class, followed by any more parts.
macro_rules! path {
    ($class:ident $(, $part:literal)*) => {
        concat!("Temporal.", stringify!($class) $(, $part)*)
    };
}

/// The members of a prototype. An entry is `key => accessor` for a getter, `key: closure` for a method, or `..group`
/// for the members that several classes share.
macro_rules! members {
    ($class:ident [$($done:expr,)*]) => {
        &[
            $($done,)*
            method!($class, "toJSON", |vm, this| $crate::class::Class::text(&this, vm, Default::default())?),
            minijs_object::definition::method(
                path!($class, ".prototype.toLocaleString"),
                0,
                $crate::class::to_locale_string::<$class>,
            ),
            method!($class, "toString", |vm, this, options: $crate::options::Options| {
                $crate::class::Class::text(&this, vm, options)?
            }),
            minijs_object::definition::method(path!($class, ".prototype.valueOf"), 0, |vm, _| {
                Err($crate::class::refuse_value_of(vm, path!($class)))
            }),
            minijs_object::definition::to_string_tag(path!($class)),
        ]
    };
    ($class:ident [$($done:tt)*] $($key:literal => $($accessor:ident).+),+; $($rest:tt)*) => {
        members!($class [$($done)* $(getter!($class, $key, |this| this$(.$accessor())+),)+] $($rest)*)
    };
    (
        $class:ident [$($done:tt)*]
        $key:literal: |$vm:ident, $this:ident $(, $name:ident: $type:ty)*| $body:expr; $($rest:tt)*
    ) => {
        members!($class [$($done)* method!($class, $key, |$vm, $this $(, $name: $type)*| $body),] $($rest)*)
    };
    ($class:ident $done:tt ..month_getters; $($rest:tt)*) => {
        members!($class $done
            "calendarId" => calendar.identifier, "era" => era, "eraYear" => era_year, "year" => year,
            "month" => month, "monthCode" => month_code, "daysInMonth" => days_in_month,
            "daysInYear" => days_in_year, "monthsInYear" => months_in_year, "inLeapYear" => in_leap_year;
            $($rest)*)
    };
    ($class:ident $done:tt ..date_members; $($rest:tt)*) => {
        members!($class $done
            ..month_getters;
            "day" => day, "dayOfWeek" => day_of_week, "dayOfYear" => day_of_year, "weekOfYear" => week_of_year,
            "yearOfWeek" => year_of_week, "daysInWeek" => days_in_week;
            "withCalendar": |vm, this, calendar: temporal_rs::Calendar| this.with_calendar(calendar);
            $($rest)*)
    };
    ($class:ident $done:tt ..time_getters; $($rest:tt)*) => {
        members!($class $done
            "hour" => hour, "minute" => minute, "second" => second, "millisecond" => millisecond,
            "microsecond" => microsecond, "nanosecond" => nanosecond;
            $($rest)*)
    };
    ($class:ident $done:tt ..epoch_getters; $($rest:tt)*) => {
        members!($class $done
            "epochMilliseconds" => epoch_milliseconds, "epochNanoseconds" => epoch_nanoseconds;
            $($rest)*)
    };
    ($class:ident $done:tt ..exact_arithmetic; $($rest:tt)*) => {
        members!($class $done
            "add": |vm, this, duration: temporal_rs::Duration| this.add(&duration);
            "subtract": |vm, this, duration: temporal_rs::Duration| this.subtract(&duration);
            $($rest)*)
    };
    ($class:ident $done:tt ..calendar_arithmetic; $($rest:tt)*) => {
        members!($class $done
            "add": |vm, this, duration: temporal_rs::Duration, overflow: temporal_rs::options::Overflow| {
                this.add(&duration, overflow.into())
            };
            "subtract": |vm, this, duration: temporal_rs::Duration, overflow: temporal_rs::options::Overflow| {
                this.subtract(&duration, overflow.into())
            };
            $($rest)*)
    };
    ($class:ident $done:tt ..differences; $($rest:tt)*) => {
        members!($class $done
            "until": |vm, this, other: $class, settings: temporal_rs::options::DifferenceSettings| {
                this.until(&other, settings)
            };
            "since": |vm, this, other: $class, settings: temporal_rs::options::DifferenceSettings| {
                this.since(&other, settings)
            };
            $($rest)*)
    };
    ($class:ident $done:tt ..round; $($rest:tt)*) => {
        members!($class $done
            "round": |vm, this, options: temporal_rs::options::RoundingOptions| this.round(options);
            $($rest)*)
    };
    ($class:ident $done:tt ..equals; $($rest:tt)*) => {
        members!($class $done "equals": |vm, this, other: $class| this == other; $($rest)*)
    };
}

/// Declares `DEFINITION`: a constructor, its `from` and other static functions, and its prototype.
macro_rules! class {
    (
        $class:ident as $constructor:ident;
        new |$vm:ident $(, $name:ident: $type:ty)*| $new:expr;
        statics { $($key:literal: |$static_vm:ident $(, $static_name:ident: $static_type:ty)*| $body:expr;)* }
        prototype { $($members:tt)* }
    ) => {
        pub(crate) static DEFINITION: minijs_object::Definition = minijs_object::Definition::class(
            minijs_object::Intrinsic::$constructor,
            <$class as $crate::class::Wrapped>::PROTOTYPE,
            &minijs_object::Native::constructor(path!($class), length!($($type),*), |vm, args| {
                $crate::class::construct::<$class>(vm, args, |$vm| {
                    convert_arguments!($vm, args, $($name: $type),*);
                    $crate::convert::OrThrow::or_throw($new, $vm)
                })
            }),
        )
        .statics(&[
            minijs_object::definition::method(path!($class, ".from"), 1, $crate::class::from::<$class>),
            $(function!(
                path!($class, ".", $key),
                |$static_vm $(, $static_name: $static_type)*| $body
            ),)*
        ])
        .members(members!($class [] $($members)*));
    };
}
