//! The instruction table. Operands, printing, data flow and control flow all derive from it.
//!
//! What the generator guarantees:
//! - An instruction writes at most one register, `dst`, and only on success. It reads all its operands first, so
//!   `dst` may be one of them. No instruction both writes and branches.
//! - Loops are contiguous and properly nested, and are entered only at their first instruction, which no other loop
//!   shares and which is not the function's first. Each ends with its only backward jump, `JumpLoop`. All other jumps
//!   and all handlers go forward.
//! - Every instruction is reachable, and control never runs off the end.
//! - After a JavaScript call or construction, every register from its `base` up is dead except `dst`, so the callee
//!   may overwrite them.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::operand::{Operand, Pc, Reg, role};

/// What it takes to run an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// Data movement or plain control. It has no slow path.
    Plain,
    /// It has a slow path, which may allocate but neither throws nor runs JavaScript.
    Total,
    /// It has a slow path, which may run JavaScript and may throw.
    Throws,
}

macro_rules! instructions {
    ($($(#[$doc:meta])* $effect:ident $name:ident { $($field:ident: $role:ident),* })*) => {
        /// One instruction. Fields are laid out as declared, so flags come first to share a word with the tag.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        #[repr(u8)]
        pub enum Instruction {
            $($(#[$doc])* $name { $($field: role::$role),* },)*
        }

        /// An instruction without its operands.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[repr(u8)]
        pub enum Opcode {
            $($name,)*
        }

        impl Opcode {
            pub const ALL: &[Opcode] = &[$(Opcode::$name),*];

            pub fn name(self) -> &'static str {
                match self {
                    $(Opcode::$name => stringify!($name),)*
                }
            }

            /// The names of the operands, each with whether it is a register that the instruction reads.
            const fn operands(self) -> &'static [(&'static str, bool)] {
                match self {
                    $(Opcode::$name => &[$((stringify!($field), is_use!($role))),*],)*
                }
            }

            #[inline]
            pub fn effect(self) -> Effect {
                match self {
                    $(Opcode::$name => Effect::$effect,)*
                }
            }
        }

        impl Instruction {
            #[inline]
            pub fn opcode(&self) -> Opcode {
                match self {
                    $(Instruction::$name { .. } => Opcode::$name,)*
                }
            }

            /// Visits the operands in the order of their declaration.
            #[inline]
            pub fn for_each_operand(&self, mut visit: impl FnMut(Operand)) {
                match *self {
                    $(Instruction::$name { $($field),* } => { $(visit(Operand::$role($field));)* })*
                }
            }

            /// Points a jump at `pc`.
            pub(crate) fn set_target(&mut self, pc: Pc) {
                match self {
                    $(Instruction::$name { $($field),* } => { $(patch_operand!($role, $field, pc);)* })*
                }
            }
        }
    };
}

macro_rules! is_use {
    (Use) => {
        true
    };
    ($role:ident) => {
        false
    };
}

macro_rules! patch_operand {
    (Target, $field:ident, $pc:ident) => {
        *$field = $pc
    };
    ($role:ident, $field:ident, $pc:ident) => {
        let _ = $field;
    };
}

instructions! {
    Plain Move { dst: Def, src: Use }
    Plain LoadInt { dst: Def, value: Int }
    Plain LoadConst { dst: Def, constant: Const }
    Plain LoadUndefined { dst: Def }
    Plain LoadNull { dst: Def }
    Plain LoadTrue { dst: Def }
    Plain LoadFalse { dst: Def }
    Plain LoadHole { dst: Def }
    /// Throws a ReferenceError if `src` is the hole. The name `this` means that `super()` has not been called.
    Throws CheckInitialized { src: Use, name: Const }
    /// A sloppy function's receiver: the global `this` for `undefined` and `null`, a wrapper for a primitive.
    Total CoerceThis { dst: Def, src: Use }
    /// Throws a TypeError unless `src` is an object.
    Throws CheckObject { message: Check, src: Use }

    /// The scope says how many leading slots start as `undefined`; the rest start as holes.
    Total CreateContext { dst: Def, parent: Use, scope: Scope }
    /// Copies a context, which has this scope, for the next iteration of a `for (let ...)`.
    Total CloneContext { dst: Def, src: Use, scope: Scope }
    Plain LoadSlot { dst: Def, context: Use, depth: Depth, slot: Slot }
    /// Loads a slot that never changes once it holds something other than `undefined` or the hole.
    Plain LoadImmutableSlot { dst: Def, context: Use, depth: Depth, slot: Slot }
    Plain StoreSlot { value: Use, context: Use, depth: Depth, slot: Slot }
    /// Reads the property cell of a module's import or export, which may hold the hole.
    Plain LoadCell { dst: Def, cell: Use }
    Total StoreCell { cell: Use, value: Use }

    /// Reads a script-level lexical binding or a property of the global object.
    Throws LoadGlobal { dst: Def, site: GlobalSite }
    /// As `LoadGlobal`, for `typeof`: a missing name is no error.
    Throws LoadGlobalOrUndefined { dst: Def, site: GlobalSite }
    Throws StoreGlobal { strict: Strict, value: Use, site: GlobalSite }
    Throws GetNamed { dst: Def, object: Use, site: PropertySite }
    Throws SetNamed { strict: Strict, object: Use, value: Use, site: PropertySite }
    /// CreateDataPropertyOrThrow, for literals and class fields.
    Throws DefineNamed { object: Use, value: Use, site: PropertySite }
    /// `holder.[[Get]](key, receiver)`. A `null` holder is a TypeError.
    Throws GetSuper { dst: Def, holder: Use, receiver: Use, site: PropertySite }
    Throws GetKeyed { dst: Def, object: Use, key: Use, site: KeyedSite }
    Throws SetKeyed { strict: Strict, object: Use, key: Use, value: Use, site: KeyedSite }
    Throws DefineKeyed { object: Use, key: Use, value: Use, site: KeyedSite }
    /// Reads the own data property under a private symbol, and throws if there is none.
    Throws GetPrivate { dst: Def, object: Use, key: Use, site: KeyedSite }
    /// Writes the own data property under a private symbol, and throws if there is none.
    Throws SetPrivate { object: Use, key: Use, value: Use, site: KeyedSite }
    /// Adds a data property under a private symbol, and throws if there is one.
    Throws DefinePrivate { object: Use, key: Use, value: Use, site: KeyedSite }
    Throws In { dst: Def, key: Use, object: Use, site: KeyedSite }
    /// The site's target is the constructor.
    Throws InstanceOf { dst: Def, value: Use, constructor: Use, site: CallSite }
    Throws Delete { strict: Strict, dst: Def, object: Use, key: Use }
    /// The prototype, or `null`, of a home object or class constructor, which is never a proxy.
    Total GetPrototype { dst: Def, src: Use }

    Throws Add { dst: Def, left: Use, right: Use }
    Throws Sub { dst: Def, left: Use, right: Use }
    Throws Mul { dst: Def, left: Use, right: Use }
    Throws Div { dst: Def, left: Use, right: Use }
    Throws Mod { dst: Def, left: Use, right: Use }
    Throws Exp { dst: Def, left: Use, right: Use }
    Throws BitAnd { dst: Def, left: Use, right: Use }
    Throws BitOr { dst: Def, left: Use, right: Use }
    Throws BitXor { dst: Def, left: Use, right: Use }
    Throws Shl { dst: Def, left: Use, right: Use }
    /// `>>`
    Throws Sar { dst: Def, left: Use, right: Use }
    /// `>>>`
    Throws Shr { dst: Def, left: Use, right: Use }
    Throws AddImm { dst: Def, left: Use, imm: Int }
    Throws SubImm { dst: Def, left: Use, imm: Int }
    Throws MulImm { dst: Def, left: Use, imm: Int }
    Throws BitAndImm { dst: Def, left: Use, imm: Int }
    Throws BitOrImm { dst: Def, left: Use, imm: Int }
    /// The immediate of a shift is in `0..32`.
    Throws ShlImm { dst: Def, left: Use, imm: Int }
    Throws SarImm { dst: Def, left: Use, imm: Int }
    Throws ShrImm { dst: Def, left: Use, imm: Int }
    /// ToNumeric, then plus one.
    Throws Inc { dst: Def, src: Use }
    Throws Dec { dst: Def, src: Use }
    Throws Negate { dst: Def, src: Use }
    Throws BitNot { dst: Def, src: Use }
    Throws ToNumber { dst: Def, src: Use }
    Throws ToNumeric { dst: Def, src: Use }
    Throws ToString { dst: Def, src: Use }
    /// Makes a key safe to use twice. A primitive passes unchanged. An object becomes a string or symbol, unless
    /// `object`, which the key is meant for, is `undefined` or `null`: that TypeError comes first.
    Throws ToPropertyKey { dst: Def, src: Use, object: Use }
    Total Not { dst: Def, src: Use }
    Total TypeOf { dst: Def, src: Use }
    Total Test { test: Question, dst: Def, src: Use }
    Throws Equal { dst: Def, left: Use, right: Use }
    Total StrictEqual { dst: Def, left: Use, right: Use }
    Throws Less { dst: Def, left: Use, right: Use }
    Throws LessEqual { dst: Def, left: Use, right: Use }
    Throws Greater { dst: Def, left: Use, right: Use }
    Throws GreaterEqual { dst: Def, left: Use, right: Use }

    Plain Jump { target: Target }
    /// Jumps if ToBoolean is true.
    Total JumpIfTrue { src: Use, target: Target }
    Total JumpIfFalse { src: Use, target: Target }
    Plain JumpIfUndefined { when: When, src: Use, target: Target }
    Plain JumpIfNull { when: When, src: Use, target: Target }
    Plain JumpIfNullish { when: When, src: Use, target: Target }
    Plain JumpIfHole { when: When, src: Use, target: Target }
    Total JumpIfTest { when: When, src: Use, test: Question, target: Target }
    Throws JumpIfEqual { when: When, left: Use, right: Use, target: Target }
    Total JumpIfStrictEqual { when: When, left: Use, right: Use, target: Target }
    Throws JumpIfLess { when: When, left: Use, right: Use, target: Target }
    Throws JumpIfLessEqual { when: When, left: Use, right: Use, target: Target }
    Throws JumpIfGreater { when: When, left: Use, right: Use, target: Target }
    Throws JumpIfGreaterEqual { when: When, left: Use, right: Use, target: Target }
    Total JumpIfStrictEqualImm { when: When, left: Use, imm: Int, target: Target }
    Throws JumpIfLessImm { when: When, left: Use, imm: Int, target: Target }
    Throws JumpIfLessEqualImm { when: When, left: Use, imm: Int, target: Target }
    Throws JumpIfGreaterImm { when: When, left: Use, imm: Int, target: Target }
    Throws JumpIfGreaterEqualImm { when: When, left: Use, imm: Int, target: Target }
    /// A loop's back edge, which counts toward OSR and polls for interrupts.
    Plain JumpLoop { target: Target, loop_index: LoopIndex }
    /// Jumps if `src` is a number, boxed either way, that is equal to a case of the table. Falls through otherwise.
    Plain Switch { src: Use, table: Table }

    /// The window holds the callee, the receiver and `argc` arguments.
    Throws Call { dst: Def, base: Base, argc: Argc, site: CallSite }
    /// The window holds the callee, `new.target` and `argc` arguments.
    Throws Construct { dst: Def, base: Base, argc: Argc, site: CallSite }
    /// As `Call`, where the last of the `argc` arguments is an iterable to spread.
    Throws CallSpread { dst: Def, base: Base, argc: Argc, site: CallSite }
    Throws ConstructSpread { dst: Def, base: Base, argc: Argc, site: CallSite }
    /// Calls a helper. `base` means nothing when `count` is zero.
    Throws CallRuntime { function: Helper, dst: Def, base: Base, count: Count }
    Plain Return { src: Use }
    Throws Throw { src: Use }
    /// Throws a caught exception on, keeping the place where it was first thrown.
    Throws Rethrow { src: Use }

    Total CreateClosure { dst: Def, context: Use, function: Function }
    /// Makes an object from the site's `count` keys and the window's values.
    Total CreateObject { dst: Def, base: Base, count: Count, site: LiteralSite }
    /// Makes an array of the window's values, which may include holes.
    Total CreateArray { dst: Def, base: Base, count: Count, site: LiteralSite }
    /// Appends a value or a hole to an array that is still being built.
    Throws ArrayAppend { array: Use, value: Use }
    /// Appends all that an iterable yields to an array that is still being built.
    Throws ArraySpread { array: Use, iterable: Use }
    Throws CreateRegExp { dst: Def, site: LiteralSite }
    /// Makes an unmapped arguments object. This and the next two come before any write to a parameter's register.
    Total CreateArguments { dst: Def }
    /// Makes an arguments object that aliases the slots of `context` given by `Bytecode::mapped_parameters`.
    Total CreateMappedArguments { dst: Def, context: Use }
    /// Makes an array of the arguments from index `start` on.
    Total CreateRest { dst: Def, start: Slot }

    /// Makes an enumerator for any value; `undefined` and `null` have no keys.
    Throws ForInPrepare { dst: Def, object: Use }
    /// The next key that is still present, or the hole at the end.
    Throws ForInNext { dst: Def, enumerator: Use }
    /// The next value of an iterator whose `next` passed [`NativeStep`](crate::ValueTest::NativeStep), or the hole.
    Throws StepNative { dst: Def, iterator: Use, next: Use, site: KeyedSite }
    /// Saves the point's live registers in the coroutine and returns `value`. Resumption goes on at the next
    /// instruction with the sent value in `dst`, so for analysis this falls through.
    Plain Suspend { dst: Def, coroutine: Use, value: Use, point: Point }
    /// The int32 for the [`ResumeMode`](crate::ResumeMode) of the latest resumption.
    Total ResumeMode { dst: Def, coroutine: Use }
}

const _: () = assert!(size_of::<Instruction>() == 12);

impl Opcode {
    /// Whether these are the names of the registers that the instruction reads, in order. Code that takes those values
    /// by position asserts this when it is compiled.
    pub const fn reads_in_order(self, mut names: &[&str]) -> bool {
        let mut operands = self.operands();
        while let [(operand, is_read), later_operands @ ..] = operands {
            match names {
                _ if !*is_read => {}
                [name, later_names @ ..] if name.eq_ignore_ascii_case(operand) => names = later_names,
                _ => return false,
            }
            operands = later_operands;
        }
        names.is_empty()
    }
}

impl Instruction {
    /// The register that the instruction writes when it succeeds.
    #[inline]
    pub fn definition(&self) -> Option<Reg> {
        let mut definition = None;
        self.for_each_operand(|operand| {
            if let Operand::Def(register) = operand {
                definition = Some(register);
            }
        });
        definition
    }

    /// Visits the registers that the instruction reads, in operand order.
    #[inline]
    pub fn for_each_use(&self, mut visit: impl FnMut(Reg)) {
        let mut window = (Reg(0), 0);
        self.for_each_operand(|operand| match operand {
            Operand::Use(register) => visit(register),
            Operand::Base(base) => window.0 = base,
            Operand::Count(count) => window.1 = count,
            Operand::Argc(argc) => window.1 = argc + 2,
            _ => {}
        });
        (0..window.1).for_each(|index| visit(window.0.offset(index)));
    }

    /// The registers that the instruction reads, in operand order.
    pub fn uses(&self) -> SmallVec<[Reg; 8]> {
        let mut uses = SmallVec::new();
        self.for_each_use(|register| uses.push(register));
        uses
    }

    /// Where the instruction may jump. A `Switch` has its targets in its table instead.
    #[inline]
    pub fn target(&self) -> Option<Pc> {
        let mut target = None;
        self.for_each_operand(|operand| {
            if let Operand::Target(pc) = operand {
                target = Some(pc);
            }
        });
        target
    }

    /// Whether control can go on to the next instruction.
    #[inline]
    pub fn falls_through(&self) -> bool {
        !matches!(self.opcode(), Opcode::Jump | Opcode::JumpLoop | Opcode::Return | Opcode::Throw | Opcode::Rethrow)
    }

    /// Whether the instruction can raise an exception that a handler may catch.
    #[inline]
    pub fn can_throw(&self) -> bool {
        self.opcode().effect() == Effect::Throws
    }
}
