//! What each instruction means, written once for the dispatch loop and for the slow paths of optimized code.
//!
//! An operation takes values, never a frame. Its common cases are inlined into the dispatch loop, and it records what
//! it sees in the function's feedback.

pub(crate) mod arithmetic;
pub(crate) mod call;
pub(crate) mod compare;
pub(crate) mod create;
pub(crate) mod for_in;
pub(crate) mod global;
pub(crate) mod keyed;
pub(crate) mod load;
pub(crate) mod misc;
pub(crate) mod private;
mod site;
pub(crate) mod store;
mod typed;

pub(crate) use self::site::{Origin, Site};

/// The names that the table's expressions use.
pub(crate) mod prelude {
    pub(crate) use std::cmp::Ordering;

    pub(crate) use minijs_bytecode::Instruction;
    pub(crate) use minijs_object::{JsResult, Value};

    pub(crate) use super::arithmetic::{self as math, binary, unary};
    pub(crate) use super::compare::{equal, is_truthy, order, passes, strict_equal};
    pub(crate) use super::store::Write;
    pub(crate) use super::{call, create, for_in, global, keyed, load, misc, private, store};
}

/// Hands `$consumer` its own tokens and then the table of the instructions that have a fixed number of operands and a
/// slow path. An entry is `Name { immediates } (registers read, in order) => meaning`.
macro_rules! with_operations {
    ($consumer:ident! { $($own:tt)* }) => { $consumer! { { $($own)* } |vm, at|
        // These give the value for `dst`.
        values {
            CoerceThis {} (src) => Ok(misc::coerce_this(vm, src));
            CreateContext { scope } (parent) => Ok(create::context(vm, at.feedback, scope, parent));
            CloneContext {} (src) => Ok(create::context_copy(vm, src));
            LoadGlobal { site } () => global::load(vm, at, site, true);
            LoadGlobalOrUndefined { site } () => global::load(vm, at, site, false);
            GetNamed { site } (object) => load::get_named(vm, at, site, object);
            GetSuper { site } (holder, receiver) => load::load(vm, at.publish(), at.property(site), holder, receiver);
            GetKeyed { site } (object, key) => keyed::get(vm, at, site, object, key);
            GetPrivate { site } (object, key) => private::get(vm, at, site, object, key);
            In { site } (key, object) => keyed::has(vm, at.publish(), at.keyed(site), key, object);
            InstanceOf { site } (value, constructor) => misc::instance_of(vm, at.publish(), at.call(site), value, constructor);
            Delete { strict } (object, key) => at.outline(vm, move |vm, _| misc::delete(vm, object, key, strict));
            GetPrototype {} (src) => Ok(src.as_object().and_then(|object| object.prototype()).into());

            Add {} (left, right) => binary::<math::Add>(vm, at, left, right);
            Sub {} (left, right) => binary::<math::Sub>(vm, at, left, right);
            Mul {} (left, right) => binary::<math::Mul>(vm, at, left, right);
            Div {} (left, right) => binary::<math::Div>(vm, at, left, right);
            Mod {} (left, right) => binary::<math::Mod>(vm, at, left, right);
            Exp {} (left, right) => binary::<math::Exp>(vm, at, left, right);
            BitAnd {} (left, right) => binary::<math::BitAnd>(vm, at, left, right);
            BitOr {} (left, right) => binary::<math::BitOr>(vm, at, left, right);
            BitXor {} (left, right) => binary::<math::BitXor>(vm, at, left, right);
            Shl {} (left, right) => binary::<math::Shl>(vm, at, left, right);
            Sar {} (left, right) => binary::<math::Sar>(vm, at, left, right);
            Shr {} (left, right) => binary::<math::Shr>(vm, at, left, right);
            AddImm { imm } (left) => binary::<math::Add>(vm, at, left, Value::int32(imm));
            SubImm { imm } (left) => binary::<math::Sub>(vm, at, left, Value::int32(imm));
            MulImm { imm } (left) => binary::<math::Mul>(vm, at, left, Value::int32(imm));
            BitAndImm { imm } (left) => binary::<math::BitAnd>(vm, at, left, Value::int32(imm));
            BitOrImm { imm } (left) => binary::<math::BitOr>(vm, at, left, Value::int32(imm));
            ShlImm { imm } (left) => binary::<math::Shl>(vm, at, left, Value::int32(imm));
            SarImm { imm } (left) => binary::<math::Sar>(vm, at, left, Value::int32(imm));
            ShrImm { imm } (left) => binary::<math::Shr>(vm, at, left, Value::int32(imm));
            Inc {} (src) => unary::<math::Inc>(vm, at, src);
            Dec {} (src) => unary::<math::Dec>(vm, at, src);
            Negate {} (src) => unary::<math::Negate>(vm, at, src);
            BitNot {} (src) => unary::<math::BitNot>(vm, at, src);
            ToNumber {} (src) => unary::<math::ToNumber>(vm, at, src);
            ToNumeric {} (src) => unary::<math::ToNumeric>(vm, at, src);
            ToString {} (src) => math::to_string(vm, at.publish(), src);
            ToPropertyKey {} (src, object) => math::to_property_key(vm, at, src, object);
            Not {} (src) => Ok(Value::boolean(!is_truthy(src)));
            TypeOf {} (src) => Ok(misc::type_of(vm, src));
            Test { test } (src) => passes(vm, at, test, src).map(Value::boolean);
            Equal {} (left, right) => equal(vm, at, left, right).map(Value::boolean);
            StrictEqual {} (left, right) => strict_equal(vm, at, left, right).map(Value::boolean);
            Less {} (left, right) => order(vm, at, left, right, Ordering::is_lt).map(Value::boolean);
            LessEqual {} (left, right) => order(vm, at, left, right, Ordering::is_le).map(Value::boolean);
            Greater {} (left, right) => order(vm, at, left, right, Ordering::is_gt).map(Value::boolean);
            GreaterEqual {} (left, right) => order(vm, at, left, right, Ordering::is_ge).map(Value::boolean);

            CreateClosure { function } (context) => Ok(create::closure(vm, at.feedback, function, context));
            CreateRegExp { site } () => create::regexp(vm, at.publish(), site);
            ForInPrepare {} (object) => at.outline(vm, move |vm, _| for_in::prepare(vm, object));
            ForInNext {} (enumerator) => at.outline(vm, move |vm, _| for_in::next(vm, enumerator));
            StepNative { site } (iterator, next) => at.outline(vm, move |vm, origin| call::step_native(vm, origin, site, iterator, next));
            ResumeMode {} (coroutine) => Ok(crate::coroutine::resume_mode(coroutine));
        }
        // These give nothing.
        effects {
            CheckInitialized { name } (src) => misc::check_initialized(vm, at, src, name);
            CheckObject { message } (src) => misc::check_object(vm, at, src, message);
            StoreCell {} (cell, value) => global::store_cell(vm, cell, value);
            StoreGlobal { strict, site } (value) => global::store(vm, at, site, value, strict);
            SetNamed { strict, site } (object, value) => store::set_named(vm, at, site, object, value, Write::assign(strict));
            DefineNamed { site } (object, value) => store::set_named(vm, at, site, object, value, Write::Define);
            SetKeyed { strict, site } (object, key, value) => keyed::set(vm, at, site, [object, key, value], strict);
            DefineKeyed { site } (object, key, value) =>
                keyed::write(vm, at.publish(), at.keyed(site), [object, key, value], Write::Define);
            SetPrivate { site } (object, key, value) => private::set(vm, at, site, [object, key, value], Write::SetPrivate);
            DefinePrivate { site } (object, key, value) =>
                private::set(vm, at, site, [object, key, value], Write::DefinePrivate);
            ArrayAppend {} (array, value) => at.outline(vm, move |vm, _| create::append(vm, array, value));
            ArraySpread {} (array, iterable) => create::spread(vm, at.publish(), array, iterable);
            Throw {} (src) => at.outline(vm, move |vm, origin| Err(vm.throw_at(src, origin.feedback.template, origin.pc)));
            Rethrow {} (src) => Err(vm.throw(src));
        }
        // These give the condition that is compared with `when`.
        branches {
            JumpIfTest { test } (src) => passes(vm, at, test, src);
            JumpIfEqual {} (left, right) => equal(vm, at, left, right);
            JumpIfStrictEqual {} (left, right) => strict_equal(vm, at, left, right);
            JumpIfLess {} (left, right) => order(vm, at, left, right, Ordering::is_lt);
            JumpIfLessEqual {} (left, right) => order(vm, at, left, right, Ordering::is_le);
            JumpIfGreater {} (left, right) => order(vm, at, left, right, Ordering::is_gt);
            JumpIfGreaterEqual {} (left, right) => order(vm, at, left, right, Ordering::is_ge);
            JumpIfStrictEqualImm { imm } (left) => strict_equal(vm, at, left, Value::int32(imm));
            JumpIfLessImm { imm } (left) => order(vm, at, left, Value::int32(imm), Ordering::is_lt);
            JumpIfLessEqualImm { imm } (left) => order(vm, at, left, Value::int32(imm), Ordering::is_le);
            JumpIfGreaterImm { imm } (left) => order(vm, at, left, Value::int32(imm), Ordering::is_gt);
            JumpIfGreaterEqualImm { imm } (left) => order(vm, at, left, Value::int32(imm), Ordering::is_ge);
        }
        // These read a window of registers, and give the value for `dst`.
        windows {
            CreateObject { site } (values: count + 0) => Ok(create::object(vm, at.feedback, site, values));
            CreateArray { site } (values: count + 0) => Ok(create::array(vm, at.feedback, site, values));
            CallRuntime { function } (operands: count + 0) =>
                crate::runtime::call(vm, at.feedback.template, at.publish().pc, function, operands);
            CallSpread { site } (argv: argc + 2) => call::with_spread(vm, at.publish(), at.call(site), argv, call::call);
            ConstructSpread { site } (argv: argc + 2) => call::with_spread(vm, at.publish(), at.call(site), argv, call::construct);
        }
    }};
}

pub(crate) use with_operations;
