//! The ids of the built-in objects that every realm has.

macro_rules! intrinsics {
    (globals { $($global:ident $(= $name:literal)?),* $(,)? } others { $($other:ident),* $(,)? }) => {
        /// Names one built-in object of a realm.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        #[repr(u8)]
        pub enum Intrinsic { $($global,)* $($other,)* }

        impl Intrinsic {
            /// How many ids there are.
            pub const COUNT: usize = [$(Self::$global,)* $(Self::$other,)*].len();

            /// Those that are properties of the global object, with their keys, in the order of its keys.
            pub const GLOBALS: &[(Self, &str)] = &[$((Self::$global, [$($name,)? stringify!($global)][0])),*];
        }
    };
}

intrinsics! {
    globals {
        Object, Function, Array, Number, ParseFloat = "parseFloat", ParseInt = "parseInt", Boolean, String, Symbol,
        Date, Promise, RegExp, Error, AggregateError, EvalError, RangeError, ReferenceError, SyntaxError, TypeError,
        UriError = "URIError", SuppressedError, Json = "JSON", Math, ArrayBuffer, SharedArrayBuffer, Atomics,
        Uint8Array, Int8Array, Uint16Array, Int16Array, Uint32Array, Int32Array, BigUint64Array, BigInt64Array,
        Uint8ClampedArray, Float16Array, Float32Array, Float64Array, DataView, Map, BigInt, Set, Iterator, WeakMap,
        WeakSet, Proxy, Reflect, FinalizationRegistry, WeakRef, DisposableStack, AsyncDisposableStack, Temporal,
        DecodeUri = "decodeURI", DecodeUriComponent = "decodeURIComponent", EncodeUri = "encodeURI",
        EncodeUriComponent = "encodeURIComponent", Escape = "escape", Unescape = "unescape", Eval = "eval",
        IsFinite = "isFinite", IsNaN = "isNaN", Intl, WebAssembly,
    }
    others {
        ObjectPrototype, FunctionPrototype, ArrayPrototype, NumberPrototype, BooleanPrototype, StringPrototype,
        SymbolPrototype, BigIntPrototype, DatePrototype, PromisePrototype, RegExpPrototype,
        ErrorPrototype, AggregateErrorPrototype, EvalErrorPrototype, RangeErrorPrototype, ReferenceErrorPrototype,
        SyntaxErrorPrototype, TypeErrorPrototype, UriErrorPrototype, SuppressedErrorPrototype, CallSitePrototype,
        ArrayBufferPrototype, SharedArrayBufferPrototype, DataViewPrototype, TypedArray, TypedArrayPrototype,
        Uint8ArrayPrototype, Int8ArrayPrototype, Uint16ArrayPrototype, Int16ArrayPrototype, Uint32ArrayPrototype,
        Int32ArrayPrototype, BigUint64ArrayPrototype, BigInt64ArrayPrototype, Uint8ClampedArrayPrototype,
        Float16ArrayPrototype, Float32ArrayPrototype, Float64ArrayPrototype,
        MapPrototype, SetPrototype, WeakMapPrototype, WeakSetPrototype, WeakRefPrototype,
        FinalizationRegistryPrototype, DisposableStackPrototype, AsyncDisposableStackPrototype,
        IteratorPrototype, IteratorHelperPrototype, WrapForValidIteratorPrototype, ArrayIteratorPrototype,
        MapIteratorPrototype, SetIteratorPrototype, StringIteratorPrototype, RegExpStringIteratorPrototype,
        AsyncIteratorPrototype, AsyncFromSyncIteratorPrototype,
        GeneratorFunction, GeneratorFunctionPrototype, GeneratorPrototype, AsyncFunction, AsyncFunctionPrototype,
        AsyncGeneratorFunction, AsyncGeneratorFunctionPrototype, AsyncGeneratorPrototype,
        TemporalNow, TemporalDuration, TemporalDurationPrototype, TemporalInstant, TemporalInstantPrototype,
        TemporalPlainDate, TemporalPlainDatePrototype, TemporalPlainDateTime, TemporalPlainDateTimePrototype,
        TemporalPlainMonthDay, TemporalPlainMonthDayPrototype, TemporalPlainTime, TemporalPlainTimePrototype,
        TemporalPlainYearMonth, TemporalPlainYearMonthPrototype, TemporalZonedDateTime, TemporalZonedDateTimePrototype,
        TemporalToLocaleString, IntlCollator, IntlCollatorPrototype, IntlDateTimeFormat, IntlDateTimeFormatPrototype,
        IntlDisplayNames, IntlDisplayNamesPrototype, IntlDurationFormat, IntlDurationFormatPrototype, IntlListFormat,
        IntlListFormatPrototype, IntlLocale, IntlLocalePrototype, IntlNumberFormat, IntlNumberFormatPrototype,
        IntlPluralRules, IntlPluralRulesPrototype, IntlRelativeTimeFormat, IntlRelativeTimeFormatPrototype,
        IntlSegmenter, IntlSegmenterPrototype, IntlSegmentsPrototype, IntlSegmentIteratorPrototype,
        WasmModule, WasmModulePrototype, WasmInstance, WasmInstancePrototype, WasmMemory, WasmMemoryPrototype,
        WasmTable, WasmTablePrototype, WasmGlobal, WasmGlobalPrototype, WasmTag, WasmTagPrototype, WasmException,
        WasmExceptionPrototype, WasmCompileError, WasmCompileErrorPrototype, WasmLinkError, WasmLinkErrorPrototype,
        WasmRuntimeError, WasmRuntimeErrorPrototype,
        ThrowTypeError, ArrayPrototypeValues, ArrayPrototypeToString, ObjectPrototypeToString,
        ErrorStackGetter, ErrorStackSetter, FunctionHasInstance, JsonParse,
    }
}
