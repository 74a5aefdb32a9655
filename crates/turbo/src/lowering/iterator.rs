//! Advances a built-in iterator, such as that of a `Map`, without a slow path.

use minijs_object::{ElementsKind, Hint, Kind, Value, Vm, layout};

use super::allocate_array;
use crate::assembler::Assembler;
use crate::fields;
use crate::graph::{AliasClass, Class, Field, Helper, NodeId, Operator, Reason, Relation, Role, Types, Width};

const REALM: Field = fields::tagged(Role::Internal, layout::NATIVE_REALM, AliasClass::IMMUTABLE, Types::INTERNAL);
const HAS_STEP: Field = fields::raw(Role::Internal, layout::NATIVE_HAS_STEP, Width::Uint8, AliasClass::IMMUTABLE);
const STEPPED_KEY: Field = fields::tagged(Role::Internal, layout::VM_STEPPED_KEY, AliasClass::POSITION, Types::VALUE);

/// Checks that `next` is a built-in function of the running realm that has a step.
pub fn check_native_step(asm: &mut Assembler, next: NodeId) {
    asm.check_class(Class::Object, next);
    let kind = asm.load(fields::KIND, next);
    let is_native = asm.binary(Operator::Int32Compare(Relation::Equal), kind, Kind::NativeFunction as i32);
    asm.check(is_native, Reason::WrongTarget);
    let (realm, has_step) = (asm.load(REALM, next), asm.load(HAS_STEP, next));
    let running_realm = asm.feedback(asm.current_origin).realm;
    asm.check_identical(realm, Value::from(running_realm), Reason::WrongTarget);
    let has_step = asm.unary(Operator::ToBoolean, has_step);
    asm.check(has_step, Reason::WrongTarget);
}

/// What a quick step has given. Its value is the hole at the end.
pub struct Step {
    pub value: NodeId,
    is_half_of_pair: bool,
}

impl Step {
    /// Advances the iterator, if the site has seen only steps that are quick.
    pub fn take(asm: &mut Assembler, iterator: NodeId, next: NodeId) -> Option<Self> {
        let (origin, hint) = (asm.current_origin, asm.hint(asm.current_origin));
        if hint.is_empty() || hint.contains(Hint::STEPPED_SLOWLY) || !asm.may_guess(origin) {
            return None;
        }
        let is_half_of_pair = hint == Hint::STEPPED_PAIR && asm.has_never_failed(origin);
        let value = asm.call_helper(if is_half_of_pair { Helper::StepPair } else { Helper::Step }, &[iterator, next]);
        let realm = asm.feedback(origin).realm;
        asm.commit_unless(value, realm.into());
        Some(Self { value, is_half_of_pair })
    }

    /// The item, once it is known that there is one. A pair is allocated here, so that escape analysis can remove it.
    pub fn item(self, asm: &mut Assembler) -> NodeId {
        if !self.is_half_of_pair {
            return self.value;
        }
        let address = std::ptr::from_ref::<Vm>(asm.vm) as u64;
        let vm = asm.word(address);
        let key = asm.load(STEPPED_KEY, vm);
        allocate_array(asm, ElementsKind::ANY, &[key, self.value])
    }
}
