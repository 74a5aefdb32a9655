//! Rust functions that optimized code calls with its operands in registers.

mod shortcuts;

use minijs_heap::Gc;
use minijs_object::number::math::LibraryFunction;
use minijs_object::{JsString, Kind, NativeFunction, Object, Realm, Template, Value, Vm, number, shortcut};
use minijs_runtime::Coroutine;
use smallvec::SmallVec;

use crate::graph::{AliasClass, AliasSet, Binary, Rep, Traits, Types};

/// What a helper may do, and so how it is called.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HelperKind {
    /// A function of its operands alone, such as `sin`. It is not given the engine.
    Math,
    /// Is given the engine first, and may allocate, but runs no JavaScript, does not throw and invalidates no code.
    Leaf,
    /// A leaf on a rare path: the call preserves every register, so that the usual path spills nothing.
    Cold,
    /// Is given the engine first and may do anything; called as a slow path is, with the frame linked.
    Runtime,
}

#[derive(Clone, Copy, Debug)]
pub struct Signature {
    pub kind: HelperKind,
    /// At most five. An Int32 or a Bit is passed and returned as a `u32`.
    pub parameters: &'static [Rep],
    pub result: Rep,
}

macro_rules! helpers {
    ($($(#[$doc:meta])* $name:ident: $kind:ident [$($parameter:ident),*] -> $result:ident $types:ident = $function:expr;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Helper {
            Unary(LibraryFunction),
            /// The [`Shortcut::Query`](minijs_object::Shortcut::Query) at this address.
            Query(usize),
            /// The [`Shortcut::Command`](minijs_object::Shortcut::Command) at this address.
            Command(usize),
            /// The [`Shortcut::Search`](minijs_object::Shortcut::Search) at this address, and the class of `lastIndex`.
            Search(usize, AliasClass),
            $($(#[$doc])* $name,)*
        }

        impl Helper {
            pub fn signature(self) -> Signature {
                match self {
                    Self::Unary(_) => Signature { kind: HelperKind::Math, parameters: &[Rep::Float64], result: Rep::Float64 },
                    Self::Query(_) | Self::Command(_) | Self::Search(..) => {
                        Signature { kind: HelperKind::Leaf, parameters: &[Rep::Tagged; 3], result: Rep::Tagged }
                    }
                    $(Self::$name => Signature { kind: HelperKind::$kind, parameters: &[$(Rep::$parameter),*], result: Rep::$result },)*
                }
            }

            pub fn address(self) -> usize {
                match self {
                    Self::Unary(function) => function.code() as usize,
                    Self::Query(address) | Self::Command(address) | Self::Search(address, _) => address,
                    $(Self::$name => $function as *const () as usize,)*
                }
            }

            pub fn result_types(self) -> Types {
                match self {
                    Self::Unary(_) => Types::NUMBER,
                    Self::Query(_) | Self::Command(_) | Self::Search(..) => Types::ANSWER,
                    $(Self::$name => Types::$types,)*
                }
            }
        }
    };
}

helpers! {
    Pow: Math [Float64, Float64] -> Float64 NUMBER = power;
    Atan2: Math [Float64, Float64] -> Float64 NUMBER = number::math::atan2;
    Hypot: Math [Float64, Float64] -> Float64 NUMBER = number::math::hypot;
    Random: Leaf [] -> Float64 NUMBER = random;
    Float32Bits: Math [Float64] -> Int32 INT32 = float32_bits;
    Float64LowBits: Math [Float64] -> Int32 INT32 = float64_bits::<0>;
    Float64HighBits: Math [Float64] -> Int32 INT32 = float64_bits::<32>;
    Float32FromBits: Math [Int32] -> Float64 NUMBER = float32_from_bits;
    /// `[low half, high half]`.
    Float64FromBits: Math [Int32, Int32] -> Float64 NUMBER = float64_from_bits;
    /// The value if it is an int32, however it is boxed, and else the second operand.
    Int32Or: Math [Tagged, Int32] -> Int32 INT32 = int32_or;
    /// Of two strings that are not too long together.
    Concatenate: Leaf [Tagged, Tagged] -> Tagged STRING = concatenate;
    /// As that, for a sum that is used as a key. It gives the interned string.
    ConcatenateName: Leaf [Tagged, Tagged] -> Tagged INTERNED_STRING = concatenate_name;
    /// `[string, start, end]`, which are in order and in bounds.
    Substring: Leaf [Tagged, Int32, Int32] -> Tagged STRING = substring;
    /// -1, 0 or 1.
    CompareStrings: Leaf [Tagged, Tagged] -> Int32 INT32 = compare_strings;
    StringOfUnit: Cold [Int32] -> Tagged STRING = string_of_unit;
    TypeOf: Leaf [Tagged] -> Tagged INTERNED_STRING = shortcuts::type_of;
    // These give the hole where the general path is needed.
    ToString: Leaf [Tagged] -> Tagged ANSWER = shortcuts::to_string;
    ToNumber: Leaf [Tagged] -> Tagged ANSWER = shortcuts::to_number;
    Add: Leaf [Tagged, Tagged] -> Tagged ANSWER = shortcuts::add;
    Sub: Leaf [Tagged, Tagged] -> Tagged ANSWER = shortcuts::sub;
    Mul: Leaf [Tagged, Tagged] -> Tagged ANSWER = shortcuts::mul;
    Div: Leaf [Tagged, Tagged] -> Tagged ANSWER = shortcuts::div;
    Mod: Leaf [Tagged, Tagged] -> Tagged ANSWER = shortcuts::rem;
    BitAnd: Leaf [Tagged, Tagged] -> Tagged ANSWER = shortcuts::bit_and;
    BitOr: Leaf [Tagged, Tagged] -> Tagged ANSWER = shortcuts::bit_or;
    BitXor: Leaf [Tagged, Tagged] -> Tagged ANSWER = shortcuts::bit_xor;
    Shl: Leaf [Tagged, Tagged] -> Tagged ANSWER = shortcuts::shl;
    Sar: Leaf [Tagged, Tagged] -> Tagged ANSWER = shortcuts::sar;
    Less: Leaf [Tagged, Tagged] -> Tagged ANSWER = shortcuts::less;
    LessEqual: Leaf [Tagged, Tagged] -> Tagged ANSWER = shortcuts::less_equal;
    LooseEqual: Leaf [Tagged, Tagged] -> Tagged ANSWER = shortcuts::loose_equals;
    /// `object[key]`.
    GetKeyed: Leaf [Tagged, Tagged] -> Tagged ANSWER = shortcut::get_key;
    /// As that, and it tells the megamorphic cache.
    GetKeyedAndCache: Leaf [Tagged, Tagged] -> Tagged ANSWER = shortcuts::get_keyed_and_cache;
    /// `[object, key]`: `key in object`.
    HasKeyed: Leaf [Tagged, Tagged] -> Tagged ANSWER = shortcut::has_key;
    /// The enumerator for a `for...in` loop.
    Enumerate: Leaf [Tagged] -> Tagged ANY = minijs_interpreter::enumerate_record;
    /// `[iterator, next]`: the next value, the hole at the end, or the running realm if the step is not a quick one.
    Step: Leaf [Tagged, Tagged] -> Tagged ANY = shortcuts::step;
    /// As that, but gives the second half of a pair, and leaves the first in [`Vm::stepped_key`].
    StepPair: Leaf [Tagged, Tagged] -> Tagged ANY = shortcuts::step_pair;
    /// As `Step`, for any step at all, such as a generator's.
    StepInFull: Runtime [Tagged, Tagged] -> Tagged ANSWER = step_in_full;
    /// `[coroutine, value]`, as the runtime functions of these names take them.
    Await: Runtime [Tagged, Tagged] -> Tagged VALUE = await_value;
    AsyncResolve: Runtime [Tagged, Tagged] -> Tagged VALUE = async_resolve;
    ArrayLength: Leaf [Tagged] -> Float64 INTEGER = array_length;
    /// Whether the second object is on the first's prototype chain, as 0 or 1; 2 if that takes a proxy's trap.
    InheritsFrom: Leaf [Tagged, Tagged] -> Int32 INT32 = inherits_from;
    InheritsNoElements: Leaf [Tagged] -> Bit BOOLEAN = inherits_no_elements;
    IteratesAsArray: Leaf [Tagged] -> Bit BOOLEAN = iterates_as_array;
    /// `[object, integer]`: see [`Object::lacks_key`].
    LacksKey: Cold [Tagged, Int32] -> Bit BOOLEAN = lacks_key;
    /// Makes room for four more dense elements, or for as many as there may be, and tells whether it could.
    GrowElements: Cold [Tagged] -> Bit BOOLEAN = grow_elements;
    /// `[object, count]`: makes room for that many dense elements, or for [`MAX_NEW_ARRAY_LENGTH`] if that is less.
    ReserveElements: Leaf [Tagged, Int32] -> Bit BOOLEAN = reserve_elements;
    /// `[object, index, value]`: stores beyond the end, unless the object would not stay dense.
    PutDense: Cold [Tagged, Int32, Tagged] -> Bit BOOLEAN = put_dense;
    /// `[realm, length]`: an array of holes, whose length is at most [`MAX_NEW_ARRAY_LENGTH`].
    NewArray: Leaf [Tagged, Int32] -> Tagged ARRAY = new_array;
    /// `[address, count]`: an array of the values at the address.
    ArrayOf: Leaf [Word, Int32] -> Tagged ARRAY = array_of;
    /// `[callee, this, address, count]`: calls with the values at the address.
    CallWithArguments: Runtime [Tagged, Tagged, Word, Int32] -> Tagged VALUE = call_with_arguments;
    /// `[template, pc, context or hole, argv, argc]`: runs an instruction that takes the frame's arguments.
    CollectArguments: Runtime [Tagged, Int32, Tagged, Word, Int32] -> Tagged OBJECT = collect_arguments;
}

/// An array this short is allocated without asking whether the heap has room.
pub const MAX_NEW_ARRAY_LENGTH: i32 = 1 << 12;

impl Helper {
    /// The helper behind [`Operator::BigIntArithmetic`](crate::graph::Operator::BigIntArithmetic).
    pub fn for_bigints(op: Binary) -> Self {
        match op {
            Binary::Add => Self::Add,
            Binary::Sub => Self::Sub,
            Binary::Mul => Self::Mul,
            Binary::And => Self::BitAnd,
            Binary::Or => Self::BitOr,
            Binary::Xor => Self::BitXor,
            Binary::ShiftLeft => Self::Shl,
            _ => unreachable!("the low bits of {op:?} depend on the high ones"),
        }
    }

    pub fn traits(self) -> Traits {
        match self.signature().kind {
            HelperKind::Math => Traits::EFFECT | Traits::REMOVABLE,
            HelperKind::Runtime => crate::graph::Operator::Call.traits(),
            _ if self.clobbers() != 0 => Traits::EFFECT | Traits::ALLOCATES,
            _ => Traits::EFFECT | Traits::ALLOCATES | Traits::REMOVABLE,
        }
    }

    /// What a helper that runs no JavaScript writes.
    pub fn clobbers(self) -> AliasSet {
        match self {
            Self::GrowElements | Self::ReserveElements => AliasClass::STORE.set(),
            Self::PutDense => {
                AliasClass::STORE.set() | crate::fields::TAG.clobbers() | AliasClass::DENSE_ELEMENTS.set()
            }
            Self::Command(_) => AliasClass::POSITION.set(),
            Self::Search(_, last_index) => last_index.set(),
            Self::Step | Self::StepPair => AliasClass::POSITION.set() | AliasClass::ITERATED.set(),
            _ => 0,
        }
    }
}

extern "C" fn power(base: f64, exponent: f64) -> f64 {
    number::power(base, exponent)
}

extern "C" fn random(_: &mut Vm) -> f64 {
    number::math::random()
}

extern "C" fn float32_bits(number: f64) -> u32 {
    (canonical(number) as f32).to_bits()
}

extern "C" fn float64_bits<const SHIFT: u32>(number: f64) -> u32 {
    (canonical(number).to_bits() >> SHIFT) as u32
}

extern "C" fn float32_from_bits(bits: u32) -> f64 {
    canonical(f32::from_bits(bits).into())
}

extern "C" fn float64_from_bits(low: u32, high: u32) -> f64 {
    canonical(f64::from_bits(u64::from(high) << 32 | u64::from(low)))
}

/// Any other NaN could not be boxed.
fn canonical(number: f64) -> f64 {
    if number.is_nan() { f64::NAN } else { number }
}

extern "C" fn int32_or(value: Value, otherwise: i32) -> i32 {
    value.as_number().filter(|&number| f64::from(number as i32) == number).map_or(otherwise, |number| number as i32)
}

extern "C" fn concatenate(vm: &mut Vm, left: Gc<JsString>, right: Gc<JsString>) -> Gc<JsString> {
    vm.concat(left, right).expect("the length was checked")
}

extern "C" fn concatenate_name(vm: &mut Vm, left: Gc<JsString>, right: Gc<JsString>) -> Gc<JsString> {
    vm.intern_sum(left, right).expect("the length was checked")
}

extern "C" fn substring(vm: &mut Vm, string: Gc<JsString>, start: u32, end: u32) -> Gc<JsString> {
    if start == end { vm.empty_string() } else { string.substring(vm, start as usize, end as usize) }
}

extern "C" fn compare_strings(vm: &mut Vm, left: Gc<JsString>, right: Gc<JsString>) -> i32 {
    let (left, right) = (left.flat(vm), right.flat(vm));
    let (left, right) = (left.chars(), right.chars());
    left.cmp(&right) as i32
}

extern "C" fn string_of_unit(vm: &mut Vm, unit: u32) -> Gc<JsString> {
    vm.char_string(unit as u16)
}

extern "C" fn step_in_full(vm: &mut Vm, iterator: Value, next: Gc<NativeFunction>) -> Value {
    Value::from_result(vm.contain_panic(|vm| next.step_in_full(vm, iterator)))
}

extern "C" fn await_value(vm: &mut Vm, coroutine: Gc<Coroutine>, value: Value) -> Value {
    Value::from_result(vm.contain_panic(|vm| coroutine.await_value(vm, value)))
}

extern "C" fn async_resolve(vm: &mut Vm, coroutine: Gc<Coroutine>, value: Value) -> Value {
    Value::from_result(vm.contain_panic(|vm| coroutine.resolve_promise(vm, value)))
}

extern "C" fn array_length(_: &mut Vm, array: Gc<Object>) -> f64 {
    array.array_length().into()
}

extern "C" fn inherits_from(_: &mut Vm, object: Gc<Object>, prototype: Gc<Object>) -> u32 {
    let mut last = object;
    for ancestor in object.prototype_chain().skip(1) {
        if ancestor == prototype {
            return 1;
        }
        last = ancestor;
    }
    if last.kind() == Kind::Proxy { 2 } else { 0 }
}

extern "C" fn inherits_no_elements(vm: &mut Vm, object: Gc<Object>) -> u32 {
    object.inherits_no_elements(vm).into()
}

extern "C" fn iterates_as_array(vm: &mut Vm, object: Gc<Object>) -> u32 {
    object.iterates_as_array(vm).into()
}

extern "C" fn lacks_key(vm: &mut Vm, object: Gc<Object>, key: i32) -> u32 {
    object.lacks_key(vm, Value::int32(key)).into()
}

extern "C" fn grow_elements(vm: &mut Vm, object: Gc<Object>) -> u32 {
    object.grow_for_append(vm).into()
}

extern "C" fn reserve_elements(vm: &mut Vm, object: Gc<Object>, count: i32) -> u32 {
    let reserved = object.reserve_elements(vm, count.min(MAX_NEW_ARRAY_LENGTH) as usize);
    vm.postpone_termination(reserved).is_some().into()
}

extern "C" fn put_dense(vm: &mut Vm, object: Gc<Object>, index: i32, value: Value) -> u32 {
    let stored = u32::try_from(index).map_or(Ok(false), |index| object.put_dense(vm, index, value));
    (vm.postpone_termination(stored) == Some(true)).into()
}

extern "C" fn new_array(vm: &mut Vm, realm: Gc<Realm>, length: u32) -> Gc<Object> {
    vm.set_realm(realm);
    vm.new_small_array(length)
}

/// # Safety
/// `count` values lie at `values`, in a frame that outlives the call.
unsafe extern "C" fn array_of(vm: &mut Vm, values: *const Value, count: u32) -> Gc<Object> {
    // SAFETY: by the caller's promise.
    vm.array_from(unsafe { std::slice::from_raw_parts(values, count as usize) })
}

/// # Safety
/// `count` values lie at `arguments`, in a frame or in an array's elements. They are copied before anything runs.
unsafe extern "C" fn call_with_arguments(
    vm: &mut Vm,
    callee: Value,
    this: Value,
    arguments: *const Value,
    count: u32,
) -> Value {
    // SAFETY: by the caller's promise.
    let arguments = unsafe { std::slice::from_raw_parts(arguments, count as usize) };
    Value::from_result(vm.call(callee, this, arguments))
}

/// # Safety
/// `argv` and `argc` are those of a running frame of the template.
unsafe extern "C" fn collect_arguments(
    vm: &mut Vm,
    template: Gc<Template>,
    pc: u32,
    context: Value,
    argv: *const Value,
    argc: u32,
) -> Value {
    // SAFETY: a frame's `argv` holds the callee and the receiver, and then `argc` values.
    let frame = unsafe { std::slice::from_raw_parts(argv, argc as usize + 2) };
    let operands: SmallVec<[Value; 12]> =
        context.present().iter().chain(&frame[..1]).chain(&frame[2..]).copied().collect();
    let instruction = template.feedback.get().expect("it is running").bytecode().instructions[pc as usize];
    let slow_path = minijs_interpreter::slow_path(&instruction).expect("it allocates");
    // SAFETY: the operands are the instruction's uses, the callee and the arguments, which the frame keeps alive.
    unsafe { slow_path(vm, template, pc, operands.as_ptr(), operands.len()) }
}
