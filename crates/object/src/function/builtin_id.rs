//! Names for the built-in functions that the engine treats specially, such as those that the optimizer computes itself.
//!
//! A definition gives one with [`Member::known_as`](crate::definition::Member::known_as).

use crate::ElementType;
use crate::number::math::LibraryFunction;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BuiltinId {
    Array,
    ArrayAt,
    ArrayIsArray,
    ArrayPop,
    ArrayPush,
    ArraySlice,
    /// A method that calls back for each element.
    ArrayVisit(VisitMethod),
    BigInt,
    BigIntAsIntN,
    BigIntAsUintN,
    Boolean,
    DataViewGet(ElementType),
    DataViewSet(ElementType),
    /// The function with which the optimizer's own versions of `map` and `filter` fill their results.
    DefineElement,
    FunctionApply,
    FunctionBind,
    FunctionCall,
    FunctionHasInstance,
    GeneratorNext,
    MapIteratorNext,
    MapSet,
    Math(MathFunction),
    Number,
    /// Both the global function and that of `Number`, which agree on numbers.
    NumberTest(NumberTest),
    ObjectCreate,
    ObjectHasOwn,
    ObjectHasOwnProperty,
    ObjectIs,
    ParseInt,
    ReflectApply,
    ReflectConstruct,
    ReflectGet,
    /// A method that only gives its receiver, such as the `[Symbol.iterator]` of an iterator.
    ReturnThis,
    SetAdd,
    SetIteratorNext,
    /// The getter of any `[Symbol.species]`, which gives its receiver.
    Species,
    String,
    StringCharAt,
    StringCharCodeAt,
    StringCodePointAt,
    StringEndsWith,
    StringFromCharCode,
    StringFromCodePoint,
    StringSlice,
    StringStartsWith,
    StringSubstring,
    TypedArrayLength,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum VisitMethod {
    Every,
    Filter,
    Find,
    FindIndex,
    FindLast,
    FindLastIndex,
    ForEach,
    Map,
    Reduce,
    ReduceRight,
    Some,
}

impl VisitMethod {
    pub const COUNT: usize = Self::Some as usize + 1;
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum MathFunction {
    Abs,
    Atan2,
    Ceil,
    Clz32,
    Floor,
    Fround,
    Hypot,
    Imul,
    Library(LibraryFunction),
    Max,
    Min,
    Pow,
    Random,
    Round,
    Sign,
    Sqrt,
    Trunc,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum NumberTest {
    IsFinite,
    IsInteger,
    IsNaN,
    IsSafeInteger,
}

impl BuiltinId {
    /// Whether all that it does is to call another function.
    pub fn forwards_call(self) -> bool {
        matches!(self, Self::FunctionApply | Self::FunctionCall | Self::ReflectApply | Self::ReflectConstruct)
    }
}
