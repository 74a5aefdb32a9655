//! Traps. Each is a `RuntimeError` that JavaScript can catch, and WebAssembly cannot.

use minijs_object::{Intrinsic, Throw, Value, Vm};

use crate::store::values::NO_JS_VALUE;

/// Why code takes an exit.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Trap {
    /// Not a trap: something has been thrown already.
    Pending,
    /// Not a trap either, but a `TypeError`.
    NoJsValue,
    Unreachable,
    MemoryBounds,
    TableBounds,
    ArrayBounds,
    StringBounds,
    DataSegmentBounds,
    ElementSegmentBounds,
    DivisionByZero,
    RemainderByZero,
    DivisionOverflow,
    Unrepresentable,
    SignatureMismatch,
    NullReference,
    NullRethrow,
    IllegalCast,
    ArrayTooLarge,
    InvalidCodePoint,
}

impl Trap {
    pub fn throw(self, vm: &mut Vm) -> Throw {
        let message = match self {
            Self::Pending => return Throw,
            Self::NoJsValue => return vm.type_error(NO_JS_VALUE),
            Self::Unreachable => "unreachable",
            Self::MemoryBounds => "memory access out of bounds",
            Self::TableBounds => "table index is out of bounds",
            Self::ArrayBounds => "array element access out of bounds",
            Self::StringBounds => "string offset out of bounds",
            Self::DataSegmentBounds => "data segment out of bounds",
            Self::ElementSegmentBounds => "element segment out of bounds",
            Self::DivisionByZero => "divide by zero",
            Self::RemainderByZero => "remainder by zero",
            Self::DivisionOverflow => "divide result unrepresentable",
            Self::Unrepresentable => "float unrepresentable in integer range",
            Self::SignatureMismatch => "null function or function signature mismatch",
            Self::NullReference => "dereferencing a null pointer",
            Self::NullRethrow => "rethrowing null value",
            Self::IllegalCast => "illegal cast",
            Self::ArrayTooLarge => "requested new array is too large",
            Self::InvalidCodePoint => "invalid code point",
        };
        let error = vm.new_error_of(Intrinsic::WasmRuntimeErrorPrototype, message);
        throw_uncatchable(vm, error.into())
    }
}

/// The mark stays on the error, even if JavaScript catches it and throws it again.
fn throw_uncatchable(vm: &mut Vm, error: Value) -> Throw {
    if let Some(error) = error.as_object() {
        error.set_private(vm, vm.private_keys.trap, Value::TRUE);
    }
    vm.throw(error)
}

pub fn stack_overflow(vm: &mut Vm) -> Throw {
    vm.stack_overflow();
    vm.take_exception().map_or_else(|termination| termination, |error| throw_uncatchable(vm, error))
}

/// Whether WebAssembly may catch what is being thrown.
pub fn is_catchable(vm: &mut Vm) -> bool {
    let Ok(thrown) = vm.take_exception() else { return false };
    let is_trap = thrown.as_object().is_some_and(|error| error.get_private(vm, vm.private_keys.trap).is_some());
    vm.throw(thrown);
    !is_trap
}
