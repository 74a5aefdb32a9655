//! The property keys that the engine itself uses: `vm.names.length`, `vm.symbols.iterator`.

use minijs_heap::{Trace, Tracer};

use crate::{PropertyKey, Symbol, Vm};

macro_rules! key_table {
    ($(#[$doc:meta])* $table:ident { $($field:ident $(= $text:literal)?),* $(,)? }) => {
        $(#[$doc])*
        #[derive(Default)]
        pub struct $table { $(pub $field: PropertyKey,)* }

        impl $table {
            const COUNT: usize = [$(stringify!($field)),*].len();
            const TEXTS: [&str; Self::COUNT] = [$([$($text,)? stringify!($field)][0]),*];

            fn keys(&self) -> [PropertyKey; Self::COUNT] {
                [$(self.$field),*]
            }

            fn from_keys([$($field),*]: [PropertyKey; Self::COUNT]) -> Self {
                Self { $($field),* }
            }

            /// Makes each key from its text.
            fn new(make: impl FnMut(&'static str) -> PropertyKey) -> Self {
                Self::from_keys(Self::TEXTS.map(make))
            }
        }

        impl Trace for $table {
            fn trace(&self, tracer: &mut Tracer) {
                self.keys().iter().for_each(|key| key.trace(tracer));
            }
        }
    };
}

key_table! {
    /// Common string keys. For any other, use [`Vm::key`]; for the string itself, [`PropertyKey::name`].
    Names {
        empty = "", add, anonymous, apply, arguments, bigint, boolean, bound_prefix = "bound ", buffer, byte_length = "byteLength",
        byte_offset = "byteOffset", call, callee, caller, cause, configurable, construct, constructor, default, done,
        dot_all = "dotAll", enumerable, error, errors, exec, r#false = "false", flags, function, get, global, groups,
        has, has_indices = "hasIndices", ignore_case = "ignoreCase", index, indices, input, join, keys,
        last_index = "lastIndex", length, message, minus_one = "-1", multiline, name, next, null, number, object,
        object_array = "[object Array]", object_boolean = "[object Boolean]", object_function = "[object Function]", object_null = "[object Null]", object_number = "[object Number]",
        object_object = "[object Object]", object_string = "[object String]", object_undefined = "[object Undefined]", promise,
        proto = "__proto__", prototype, proxy, raw, reason, reject, resolve, revoke, r#return = "return", set, size, source, stack,
        stack_trace_limit = "stackTraceLimit", status, sticky, string, suppressed, symbol, then, throw,
        to_json = "toJSON", to_locale_string = "toLocaleString", to_string = "toString", r#true = "true", undefined,
        unicode, unicode_sets = "unicodeSets", value, value_of = "valueOf", values, writable,
    }
}

key_table! {
    /// The well-known symbols, which all realms share.
    Symbols {
        async_dispose = "asyncDispose", async_iterator = "asyncIterator", dispose, has_instance = "hasInstance",
        is_concat_spreadable = "isConcatSpreadable", iterator, r#match = "match", match_all = "matchAll", replace,
        search, species, split, to_primitive = "toPrimitive", to_string_tag = "toStringTag", unscopables,
    }
}

key_table! {
    /// Private symbols, under which the engine keeps state on objects that have no field for it.
    PrivateKeys { absent, elements, location, stack, trap }
}

impl Symbols {
    /// Each symbol with its key on `Symbol`.
    pub fn entries(&self) -> impl Iterator<Item = (&'static str, PropertyKey)> + use<> {
        Self::TEXTS.into_iter().zip(self.keys())
    }
}

impl Vm {
    /// Fills the tables. Until each is stored, its keys are held by the stack.
    pub(super) fn create_common_keys(&mut self) {
        self.names = Names::new(|text| self.key(text));
        self.symbols = Symbols::new(|text| {
            let description = self.string(&["Symbol.", text].concat());
            Symbol::new(self, Some(description)).into()
        });
        self.private_keys = PrivateKeys::new(|_| Symbol::new_private(self, None).into());
    }
}
