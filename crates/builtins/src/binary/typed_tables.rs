//! The properties of `%TypedArray%` and of the class for each element type.

use minijs_object::definition::{alias, constant, getter, intrinsic, method, species};
use minijs_object::shortcut::always;
use minijs_object::{
    BuiltinId, Definition, ElementType, Intrinsic, Native, TypedArray, Value, query_getter, query_method,
};

use super::typed_construct::{self as construct, this_array};
use super::{text_codec, typed_methods as methods, typed_sort};
use crate::array::Direction::{Backward, Forward};
use crate::array::{Conversion, Yields};

/// The definition of one class, with any properties that it alone has.
macro_rules! class {
    ($type:ident $(, statics: [$($static:expr),* $(,)?], members: [$($member:expr),* $(,)?])?) => {{
        const TYPE: ElementType = ElementType::$type;
        &Definition::class(
            TYPE.constructor(),
            TYPE.prototype(),
            const { &Native::constructor(TYPE.array_name(), 3, |vm, args| construct::construct(vm, args, TYPE)) },
        )
        .extends(Intrinsic::TypedArray, Intrinsic::TypedArrayPrototype)
        .statics(const { &[constant("BYTES_PER_ELEMENT", TYPE.size() as f64), $($($static),*)?] })
        .members(const { &[constant("BYTES_PER_ELEMENT", TYPE.size() as f64), $($($member),*)?] })
    }};
}

pub static DEFINITIONS: &[&Definition] = &[
    &TYPED_ARRAY,
    class!(Int8),
    class!(
        Uint8,
        statics: [
            method("Uint8Array.fromBase64", 1, text_codec::from_base64),
            method("Uint8Array.fromHex", 1, text_codec::from_hex),
        ],
        members: [
            method("Uint8Array.prototype.toBase64", 0, text_codec::to_base64),
            method("Uint8Array.prototype.setFromBase64", 1, text_codec::set_from_base64),
            method("Uint8Array.prototype.toHex", 0, text_codec::to_hex),
            method("Uint8Array.prototype.setFromHex", 1, text_codec::set_from_hex),
        ]
    ),
    class!(Uint8Clamped),
    class!(Int16),
    class!(Uint16),
    class!(Int32),
    class!(Uint32),
    class!(Float16),
    class!(Float32),
    class!(Float64),
    class!(BigInt64),
    class!(BigUint64),
];

static TYPED_ARRAY: Definition = Definition::class(
    Intrinsic::TypedArray,
    Intrinsic::TypedArrayPrototype,
    &Native::constructor("TypedArray", 0, |vm, _| {
        Err(vm.type_error("Abstract class TypedArray not directly constructable"))
    }),
)
.statics(&[
    method("TypedArray.of", 0, construct::of),
    method("TypedArray.from", 1, construct::from),
    species("TypedArray[Symbol.species]"),
])
.members(&[
    getter("TypedArray.prototype.buffer", |vm, args| Ok(this_array(vm, args)?.buffer(vm).into())),
    getter("TypedArray.prototype.byteLength", |vm, args| Ok(this_array(vm, args)?.byte_length().into()))
        .with_query(methods::byte_length_query),
    query_getter!("TypedArray.prototype.byteOffset", methods::byte_offset),
    getter("TypedArray.prototype.length", |vm, args| Ok(this_array(vm, args)?.len().into()))
        .known_as(BuiltinId::TypedArrayLength),
    query_method!("TypedArray.prototype.entries", 0, always, |vm, args| methods::iterate(vm, args, Yields::Entries)),
    query_method!("TypedArray.prototype.keys", 0, always, |vm, args| methods::iterate(vm, args, Yields::Keys)),
    query_method!("TypedArray.prototype.values", 0, always, |vm, args| methods::iterate(vm, args, Yields::Values)),
    method("TypedArray.prototype.at", 1, methods::at),
    method("TypedArray.prototype.copyWithin", 2, methods::copy_within),
    method("TypedArray.prototype.every", 1, |vm, args| Ok((!methods::any_gives(vm, args, false)?).into())),
    method("TypedArray.prototype.fill", 1, methods::fill),
    method("TypedArray.prototype.find", 1, |vm, args| Ok(methods::find(vm, args, Forward, true)?.1)),
    method("TypedArray.prototype.findIndex", 1, |vm, args| Ok(methods::find(vm, args, Forward, true)?.0)),
    method("TypedArray.prototype.findLast", 1, |vm, args| Ok(methods::find(vm, args, Backward, true)?.1)),
    method("TypedArray.prototype.findLastIndex", 1, |vm, args| Ok(methods::find(vm, args, Backward, true)?.0)),
    method("TypedArray.prototype.includes", 1, methods::includes),
    method("TypedArray.prototype.indexOf", 1, |vm, args| methods::index_of(vm, args, Forward)),
    method("TypedArray.prototype.join", 1, |vm, args| methods::join(vm, args, args.get(0), Conversion::Plain)),
    method("TypedArray.prototype.lastIndexOf", 1, |vm, args| methods::index_of(vm, args, Backward)),
    method("TypedArray.prototype.reverse", 0, typed_sort::reverse),
    method("TypedArray.prototype.set", 1, construct::set),
    method("TypedArray.prototype.slice", 2, methods::slice),
    method("TypedArray.prototype.some", 1, |vm, args| Ok(methods::any_gives(vm, args, true)?.into())),
    method("TypedArray.prototype.sort", 1, |vm, args| typed_sort::sort(vm, args, true)),
    method("TypedArray.prototype.subarray", 2, methods::subarray),
    method("TypedArray.prototype.toReversed", 0, typed_sort::to_reversed),
    method("TypedArray.prototype.toSorted", 1, |vm, args| typed_sort::sort(vm, args, false)),
    method("TypedArray.prototype.with", 2, methods::with),
    method("TypedArray.prototype.filter", 1, methods::filter),
    method("TypedArray.prototype.forEach", 1, methods::for_each),
    method("TypedArray.prototype.map", 1, methods::map),
    method("TypedArray.prototype.reduce", 1, |vm, args| methods::reduce(vm, args, Forward)),
    method("TypedArray.prototype.reduceRight", 1, |vm, args| methods::reduce(vm, args, Backward)),
    method("TypedArray.prototype.toLocaleString", 0, |vm, args| {
        methods::join(vm, args, Value::UNDEFINED, Conversion::locale(args))
    }),
    intrinsic("toString", Intrinsic::ArrayPrototypeToString),
    getter("TypedArray.prototype[Symbol.toStringTag]", |vm, args| {
        let array = args.this().downcast::<TypedArray>();
        Ok(array.map_or(Value::UNDEFINED, |array| vm.intern(array.element_type().array_name()).into()))
    }),
    alias("[Symbol.iterator]", "values"),
]);
