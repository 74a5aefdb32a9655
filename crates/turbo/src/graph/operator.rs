//! The operator table. Each operator is declared once, with the representations that it takes and gives and with
//! what it may do; verification, scheduling and representation selection are derived from that.

use bitflags::bitflags;
use minijs_bytecode::Opcode;
pub use minijs_machine::{Binary, Division, Rounding, Sign};
use minijs_object::CacheProbe;

use super::{Class, ContextAccess, Element, Field, FrameStateId, Helper, Reason, ShapeSet, TagTest};

/// How a value is held in a machine register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rep {
    /// There is no value.
    None,
    /// A NaN-boxed value, or a pointer to an internal cell.
    Tagged,
    /// 32 bits, zero-extended.
    Int32,
    Float64,
    /// 0 or 1, standing for `false` or `true`.
    Bit,
    /// 64 raw bits, such as an interior pointer.
    Word,
    /// As an input: whichever the value has. As an output: whichever the node says.
    Any,
}

bitflags! {
    /// What an operator may do. One with no flag is pure, and floats between its inputs and its uses.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Traits: u8 {
        /// Lies on the effect chain, in the block of its control input.
        const EFFECT = 1;
        /// Gives control.
        const CONTROL = 1 << 1;
        /// May deoptimize eagerly, to the last checkpoint.
        const CHECKS = 1 << 2;
        /// Changes what a script can see, so that no earlier checkpoint can be resumed.
        const WRITES = 1 << 3;
        /// May run any JavaScript, throw, and return into invalidated code.
        const CALLS = 1 << 4;
        /// May start a collection.
        const ALLOCATES = 1 << 5;
        /// May be dropped when its value is not used.
        const REMOVABLE = 1 << 6;
        /// Only describes state to the deoptimizer, and yields no code.
        const STATE = 1 << 7;
    }
}

const PURE: Traits = Traits::empty();
const EFFECT: Traits = Traits::EFFECT;
const CONTROL: Traits = Traits::CONTROL;
const STATE: Traits = Traits::STATE;
const LOAD: Traits = EFFECT.union(Traits::REMOVABLE);
const STORE: Traits = EFFECT.union(Traits::WRITES);
const CHECK: Traits = EFFECT.union(Traits::CHECKS);
const ALLOCATE: Traits = LOAD.union(Traits::ALLOCATES);
const CALL: Traits = STORE.union(CONTROL).union(Traits::CALLS).union(Traits::ALLOCATES);

/// What a function receives from its caller.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Parameter {
    Callee,
    /// The callee's context.
    Context,
    NewTarget,
    This,
    /// An argument, or `undefined` when there are too few.
    Argument(u32),
    /// The address of `[callee, this, arguments...]`.
    Argv,
    /// The number of arguments.
    Argc,
}

/// A relation between two numbers. Each is false for a NaN.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Relation {
    Equal,
    Less,
    LessEqual,
}

/// Whether a result of -0 fails a check, or is taken for 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MinusZero {
    Fails,
    IsZero,
    /// For `CheckInt32` only: either will do. Load elimination reuses an earlier check, or else makes it `Fails`,
    /// which later checks of both kinds can reuse.
    Either,
}

/// Where an object may have a property.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Presence {
    Own,
    OwnOrInherited,
}

/// Which way a branch is expected to go; the other side is laid out of line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Likely {
    Either,
    True,
    False,
}

/// The slow path of a bytecode instruction. It is given the template and pc of its node's origin.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SlowPath {
    pub address: usize,
}

macro_rules! operators {
    ($($(#[$doc:meta])* $name:ident $(($($parameter:ty),*))? : [$($input:ident),*] -> $output:ident, $traits:expr;)*) => {
        /// What a node does. The last input representation stands for all further inputs.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Operator {
            $($(#[$doc])* $name $(($($parameter),*))?,)*
        }

        impl Operator {
            pub fn name(&self) -> &'static str {
                match self { $(Self::$name { .. } => stringify!($name),)* }
            }

            #[inline]
            fn declared_traits(&self) -> Traits {
                match self { $(Self::$name { .. } => $traits,)* }
            }

            #[inline]
            fn declared_inputs(&self) -> &'static [Rep] {
                match self { $(Self::$name { .. } => &[$(Rep::$input),*],)* }
            }

            #[inline]
            fn declared_output(&self) -> Rep {
                match self { $(Self::$name { .. } => Rep::$output,)* }
            }
        }
    };
}

operators! {
    // Control.
    Start: [] -> None, CONTROL.union(EFFECT);
    /// Stands for any value, effect or control that cannot be reached.
    Dead: [] -> None, PURE;
    /// Joins the controls that are its inputs.
    Merge: [None] -> None, CONTROL;
    /// Its inputs are the entry and the back edge.
    Loop: [None] -> None, CONTROL;
    Branch(Likely): [Bit] -> None, CONTROL;
    IfTrue: [] -> None, CONTROL;
    IfFalse: [] -> None, CONTROL;
    /// Goes to the case that the table of this index names for the value.
    Switch(u32): [Int32] -> None, CONTROL;
    IfCase(u32): [] -> None, CONTROL;
    /// Follows a call that has a handler. A call without one returns the exception sentinel when it throws.
    IfSuccess: [] -> None, CONTROL;
    IfException: [] -> None, CONTROL.union(EFFECT);
    /// Takes the pending exception; leaves the function with the sentinel if the engine is terminating.
    Catch: [] -> Tagged, STORE;
    Return: [Tagged] -> None, CONTROL.union(EFFECT);
    Deoptimize(Reason): [] -> None, CONTROL.union(CHECK);
    /// Follows a call that always throws.
    Unreachable: [] -> None, CONTROL.union(EFFECT);
    Phi(Rep): [Any] -> Any, PURE;
    EffectPhi: [None] -> None, EFFECT;
    /// Handles a pending interrupt, which runs no JavaScript but may leave the function with the sentinel.
    Poll: [] -> None, EFFECT.union(Traits::ALLOCATES);

    /// Counts a call that [light](crate::Effort::Light) code has not inlined, and exits if the policy then says so.
    SpendBudget: [] -> None, CHECK.union(Traits::ALLOCATES);

    // State for the deoptimizer.
    /// Where the checks after it resume. Gone before scheduling, when each check has been given its state.
    Checkpoint: [] -> None, EFFECT;
    /// One interpreter frame. Its state edge is the frame into which it was inlined.
    FrameState(FrameStateId): [Any] -> None, STATE;
    /// Adds `VirtualFields` inputs to its state edge, which is a `FrameState` or another `Snapshot`.
    Snapshot: [None] -> None, STATE;
    /// The words of the removed allocation with this number and size, from its header on.
    VirtualFields(u32, u32): [Any] -> None, STATE;
    /// A pointer, this many bytes into the removed allocation with this number.
    VirtualObject(u32, i32): [] -> Tagged, STATE;
    /// An object that the deoptimizer makes, once for each such node, by giving the inputs to the slow path. With
    /// the flag, the callee and arguments of the optimized frame follow them.
    Deferred(SlowPath, bool): [Any] -> Tagged, STATE;
    /// A `BoxBigInt` that is left to the deoptimizer.
    VirtualBigInt(Sign): [Word] -> Tagged, STATE;

    // Leaves.
    Parameter(Parameter): [] -> Any, PURE;
    /// An interpreter register, as it is when OSR enters.
    OsrValue(u16): [] -> Tagged, PURE;
    /// The bits of a value or of a cell pointer, which the code keeps alive.
    Constant(u64): [] -> Tagged, PURE;
    Int32Constant(i32): [] -> Int32, PURE;
    /// The bits of a double.
    Float64Constant(u64): [] -> Float64, PURE;
    BitConstant(bool): [] -> Bit, PURE;
    WordConstant(u64): [] -> Word, PURE;

    // Calls.
    /// The instruction at its origin, on the values of the registers that it uses. Gone before scheduling.
    Generic(Opcode): [Tagged] -> Tagged, CALL;
    CallSlowPath(SlowPath): [Tagged] -> Tagged, CALL;
    /// Calls the entry of a callable: `[callee, this, arguments...]`.
    Call: [Tagged] -> Tagged, CALL;
    /// Calls the entry of a constructor: `[new.target, callee, this, arguments...]`.
    CallConstructor: [Tagged] -> Tagged, CALL;
    /// Calls Rust, as the helper's signature says.
    CallHelper(Helper): [Any] -> Any, EFFECT;

    // Checks. Only those on numbers give a value. None of these is dropped for being unused: its type may have been relied on.
    /// Deoptimizes unless the input is this.
    Check(Reason, bool): [Bit] -> None, CHECK;
    CheckClass(Class): [Tagged] -> None, CHECK;
    /// The input is a cell whose shape is one of these.
    CheckShape(ShapeSet): [Tagged] -> None, CHECK;
    /// The input is nullish, or has this shape or has had it.
    CheckShapeOrNullish(u32): [Tagged] -> None, CHECK;
    /// The input is a cell whose elements tag passes the test.
    CheckTag(TagTest): [Tagged] -> None, CHECK;
    /// `index < length`, without sign.
    CheckBounds: [Int32, Int32] -> None, CHECK;
    /// Takes a Tagged or Float64 number with an int32 value, however it is boxed.
    CheckInt32(MinusZero): [Any] -> Int32, CHECK;
    /// Takes a number; with the flag also `undefined`, `null` or a boolean, which it converts.
    CheckNumber(bool): [Tagged] -> Float64, CHECK;
    /// As `CheckNumber` and then `TruncateToInt32`.
    CheckTruncateToInt32(bool): [Tagged] -> Int32, CHECK;
    CheckedInt32Add: [Int32, Int32] -> Int32, CHECK;
    CheckedInt32Sub: [Int32, Int32] -> Int32, CHECK;
    CheckedInt32Mul(MinusZero): [Int32, Int32] -> Int32, CHECK;
    /// Fails unless JavaScript's quotient is an int32.
    CheckedInt32Div: [Int32, Int32] -> Int32, CHECK;
    /// Fails unless JavaScript's remainder is an int32.
    CheckedInt32Mod: [Int32, Int32] -> Int32, CHECK;
    CheckedUint32ToInt32: [Int32] -> Int32, CHECK;

    // Memory.
    /// `[context]`. This and the next are gone before scheduling.
    LoadContext(ContextAccess): [Tagged] -> Tagged, LOAD;
    /// `[context, value]`.
    StoreContext(ContextAccess): [Tagged, Tagged] -> None, STORE;
    /// A cell of this size. The inputs, Tagged or Word, are its first words, from the header on.
    Allocate(u32): [Any] -> Tagged, ALLOCATE;
    /// The address this many bytes into a cell.
    Interior(i32): [Any] -> Word, PURE;
    LoadField(Field): [Any] -> Any, LOAD;
    /// `[base, value]`.
    StoreField(Field): [Any, Any] -> None, STORE;
    /// `[base, index, owner]`; the owner has to stay alive until then. A NaN from a float element is made canonical.
    LoadElement(Element): [Any, Int32, Any] -> Any, LOAD;
    /// `[base, index, owner, value]`.
    StoreElement(Element): [Any, Int32, Any, Any] -> None, STORE;
    /// `[owner, value]`, after a store.
    WriteBarrier: [Tagged, Tagged] -> None, EFFECT;
    /// Yields no code. It follows a helper that has changed what a script can see, and the check that it could.
    Commit: [] -> None, STORE;
    /// `[object, key]`: the property, if the megamorphic cache knows how to read it without a call; else the hole.
    ProbeLoadCache(CacheProbe): [Tagged] -> Tagged, LOAD;
    /// `[object, key]`: the inherited getter or setter that a megamorphic cache has for the property; else the hole.
    ProbeAccessor(CacheProbe): [Tagged] -> Tagged, LOAD;
    /// `[object, key]`: whether it has the property, if the megamorphic cache says; else the hole.
    ProbePresence(CacheProbe, Presence): [Tagged] -> Tagged, LOAD;
    /// `[object, key, value]`: as `ProbeLoadCache`, for an assignment and its barrier. Tells whether it could.
    ProbeStoreCache(CacheProbe): [Tagged, Tagged] -> Bit, STORE;
    /// The code unit of a string at an index in bounds. Flattens a rope.
    StringCharCode: [Tagged, Int32] -> Int32, ALLOCATE;
    /// `===` on any two values.
    StrictEqual: [Tagged, Tagged] -> Bit, ALLOCATE;

    // Tests.
    Is(Class): [Tagged] -> Bit, PURE;
    /// Compares the bits of two Tagged values.
    Identical: [Tagged, Tagged] -> Bit, PURE;
    /// JavaScript's truthiness, of a Tagged, Int32 or Float64 input.
    ToBoolean: [Any] -> Bit, PURE;
    Not: [Bit] -> Bit, PURE;
    Int32Compare(Relation): [Int32, Int32] -> Bit, PURE;
    Uint32Compare(Relation): [Int32, Int32] -> Bit, PURE;
    Float64Compare(Relation): [Float64, Float64] -> Bit, PURE;
    /// `[condition, if true, if false]`, in any representation but Float64.
    Select(Rep): [Bit, Any] -> Any, PURE;

    // 32-bit arithmetic. It wraps, takes shift counts modulo 32, and gives 0 for a divisor of 0.
    Int32Add: [Int32, Int32] -> Int32, PURE;
    Int32Sub: [Int32, Int32] -> Int32, PURE;
    Int32Mul: [Int32, Int32] -> Int32, PURE;
    Int32Div: [Int32, Int32] -> Int32, PURE;
    Int32Mod: [Int32, Int32] -> Int32, PURE;
    Uint32Div: [Int32, Int32] -> Int32, PURE;
    Uint32Mod: [Int32, Int32] -> Int32, PURE;
    Int32And: [Int32, Int32] -> Int32, PURE;
    Int32Or: [Int32, Int32] -> Int32, PURE;
    Int32Xor: [Int32, Int32] -> Int32, PURE;
    Int32Shl: [Int32, Int32] -> Int32, PURE;
    Int32Sar: [Int32, Int32] -> Int32, PURE;
    Int32Shr: [Int32, Int32] -> Int32, PURE;
    Int32Clz: [Int32] -> Int32, PURE;

    // BigInts, and the 64-bit integers that stand for the small ones.
    /// Takes a BigInt that fits 64 bits. This and the next are gone before scheduling.
    CheckBigInt64(Sign): [Tagged] -> Word, CHECK;
    /// A BigInt modulo 2^64.
    BigIntLowBits: [Tagged] -> Word, LOAD;
    BoxBigInt(Sign): [Word] -> Tagged, ALLOCATE;
    /// Of BigInts of any size. It fails only if the result is too large, which does not matter if nothing needs that.
    BigIntArithmetic(Binary): [Tagged, Tagged] -> Tagged, ALLOCATE.union(CHECK);
    Int64(Binary): [Word, Word] -> Word, PURE;
    Int64Divide(Division): [Word, Word] -> Word, PURE;
    Int64Clz: [Word] -> Word, PURE;
    Int64Compare(Relation, Sign): [Word, Word] -> Bit, PURE;
    Int32ToInt64: [Int32] -> Word, PURE;
    Uint32ToInt64: [Int32] -> Word, PURE;
    /// The low half.
    Int64ToInt32: [Word] -> Int32, PURE;
    Int64ToFloat64: [Word] -> Float64, PURE;

    // Double arithmetic, with JavaScript's results.
    Float64Add: [Float64, Float64] -> Float64, PURE;
    Float64Sub: [Float64, Float64] -> Float64, PURE;
    Float64Mul: [Float64, Float64] -> Float64, PURE;
    Float64Div: [Float64, Float64] -> Float64, PURE;
    Float64Mod: [Float64, Float64] -> Float64, PURE;
    Float64Min: [Float64, Float64] -> Float64, PURE;
    Float64Max: [Float64, Float64] -> Float64, PURE;
    Float64Negate: [Float64] -> Float64, PURE;
    Float64Abs: [Float64] -> Float64, PURE;
    Float64Sqrt: [Float64] -> Float64, PURE;
    Float64Round(Rounding): [Float64] -> Float64, PURE;
    /// `Math.round`.
    Float64RoundHalfUp: [Float64] -> Float64, PURE;
    /// `Math.fround`.
    Float64RoundToFloat32: [Float64] -> Float64, PURE;

    // Conversions.
    /// JavaScript's ToInt32, of a Float64 or of a Tagged number.
    TruncateToInt32: [Any] -> Int32, PURE;
    Uint32ToFloat64: [Int32] -> Float64, PURE;
    /// Changes the representation, from the first to the second, of a value that is known to fit: Tagged to and from
    /// Int32, Float64 and Bit, Int32 to and from Float64, and Bit to Int32.
    Change(Rep, Rep): [Any] -> Any, PURE;
    /// Boxes a double, as an int32 when it is one.
    BoxCanonical: [Float64] -> Tagged, PURE;
}

impl Operator {
    #[inline]
    pub fn traits(&self) -> Traits {
        match self {
            Self::CallHelper(helper) => helper.traits(),
            Self::StoreField(field) if field.is_private() => EFFECT,
            _ => self.declared_traits(),
        }
    }

    #[inline]
    pub fn has(&self, traits: Traits) -> bool {
        self.traits().intersects(traits)
    }

    /// Whether it floats: it has no effect, no control and no place of its own.
    #[inline]
    pub fn is_pure(&self) -> bool {
        self.traits().is_empty() && !matches!(self, Self::Phi(_) | Self::Dead)
    }

    /// Constants get no block and no register: each use makes its own.
    #[inline]
    pub fn is_constant(&self) -> bool {
        matches!(
            self,
            Self::Constant(_)
                | Self::Int32Constant(_)
                | Self::Float64Constant(_)
                | Self::BitConstant(_)
                | Self::WordConstant(_)
        )
    }

    /// Whether it is pure but reads the header of its input, and so must not rise above a test for the hole.
    pub fn inspects_cell(&self) -> bool {
        matches!(self, Self::Is(_) | Self::ToBoolean)
    }

    /// Whether it leaves the function.
    pub fn is_exit(&self) -> bool {
        matches!(self, Self::Return | Self::Deoptimize(_) | Self::Unreachable)
    }

    /// The representation in which input `index` has to come.
    #[inline]
    pub fn input(&self, index: usize) -> Rep {
        match (*self, index) {
            (Self::Phi(rep) | Self::Change(rep, _), _) | (Self::Select(rep), 1..) => rep,
            (Self::StoreField(field), 1) => field.rep(),
            (Self::StoreElement(element), 3) => element.rep(),
            (Self::CallHelper(helper), _) => helper.signature().parameters.get(index).copied().unwrap_or(Rep::None),
            _ => {
                let inputs = self.declared_inputs();
                inputs.get(index).or(inputs.last()).copied().unwrap_or(Rep::None)
            }
        }
    }

    #[inline]
    pub fn output(&self) -> Rep {
        match *self {
            Self::Phi(rep) | Self::Select(rep) | Self::Change(_, rep) => rep,
            Self::LoadField(field) => field.rep(),
            Self::LoadElement(element) => element.rep(),
            Self::CallHelper(helper) => helper.signature().result,
            Self::Parameter(Parameter::Argv) => Rep::Word,
            Self::Parameter(Parameter::Argc) => Rep::Int32,
            Self::Parameter(_) => Rep::Tagged,
            _ => self.declared_output(),
        }
    }

    /// Why this operator deoptimizes, if it can do so eagerly.
    pub fn reason(&self) -> Option<Reason> {
        Some(match *self {
            Self::Deoptimize(reason) | Self::Check(reason, _) => reason,
            Self::CheckClass(_) | Self::CheckBigInt64(_) => Reason::WrongType,
            Self::BigIntArithmetic(_) => Reason::TooLong,
            Self::SpendBudget => Reason::Hot,
            Self::CheckShape(_) | Self::CheckShapeOrNullish(_) => Reason::WrongShape,
            Self::CheckTag(_) => Reason::WrongElements,
            Self::CheckBounds => Reason::OutOfBounds,
            Self::CheckInt32(_) => Reason::NotAnInt32,
            Self::CheckNumber(_) | Self::CheckTruncateToInt32(_) => Reason::NotANumber,
            _ if self.has(Traits::CHECKS) => Reason::Overflow,
            _ => return None,
        })
    }
}
