//! What the deoptimizer and stack traces are told: where a node comes from, how to read a frame state, and why a
//! check fails.

/// One function body in a compile: the outermost function, or one inlined call.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct UnitId(pub u32);

impl UnitId {
    pub const OUTERMOST: Self = Self(0);
}

#[derive(Clone, Copy, Debug)]
pub struct Unit {
    /// The address of its template, which the code keeps alive.
    pub template: u64,
    /// The address of its native context.
    pub realm: u64,
    /// The instruction into which it was inlined.
    pub caller: Option<Origin>,
}

/// The instruction that a node stands for. A failed check is counted against it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Origin {
    pub unit: UnitId,
    pub pc: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FrameStateId(pub u32);

/// How to read a `FrameState` node. Its inputs are the callee, the receiver if there is one, the actual arguments, and
/// the registers.
///
/// The state of a check resumes by running the instruction at `origin`. The state of a call, and any outer state, is
/// in the middle of that instruction, which is given the result or the exception.
#[derive(Clone, Debug)]
pub struct FrameState {
    pub origin: Origin,
    /// The call in progress is to a base constructor, whose result counts only if it is an object; else the receiver does.
    pub has_receiver: bool,
    /// Only an inlined function that reads `arguments` or a rest parameter lists any. The outermost has its own.
    pub argument_count: u32,
    /// The registers that are live; the others may hold anything.
    pub registers: smallvec::SmallVec<[u16; 12]>,
}

macro_rules! reasons {
    ($($name:ident: $text:literal,)*) => {
        /// Why optimized code is left.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Reason {
            $(#[doc = $text] $name,)*
        }

        impl Reason {
            pub fn text(self) -> &'static str {
                match self { $(Self::$name => $text,)* }
            }
        }
    };
}

reasons! {
    NeverRan: "the site had never run",
    WrongType: "wrong type",
    WrongShape: "wrong shape",
    WrongElements: "wrong elements kind",
    WrongKey: "wrong key",
    WrongTarget: "wrong call target",
    WrongValue: "wrong value",
    OutOfBounds: "out of bounds",
    Hole: "hole",
    NotAnInt32: "not an int32",
    NotANumber: "not a number",
    Overflow: "the result does not fit",
    TooLong: "too long",
    Refused: "a builtin needs a full call",
    Hot: "light code has spent its budget",
    OuterLoop: "an outer loop begins its next turn",
    Invalidated: "an assumption was broken",
    Forced: "forced by --deopt-every-n-times",
}

impl Reason {
    /// A soft exit says nothing against the speculation at its site.
    pub fn is_soft(self) -> bool {
        matches!(self, Self::NeverRan | Self::OuterLoop | Self::Invalidated | Self::Forced)
    }
}
