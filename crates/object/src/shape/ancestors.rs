//! A Bloom filter of a prototype chain, by which most `instanceof` tests fail with no walk.
//!
//! A shape's filter is fixed when it is made. If a prototype gets another prototype later, the shapes beneath it cannot be
//! found, so the new chain goes into [one filter](crate::Vm::late_ancestors) that counts for all shapes.

use std::ops::BitOr;

use minijs_heap::Gc;

use crate::{Kind, Object, Vm};

/// A set that may seem to hold more objects than it does.
#[derive(Clone, Copy, Default)]
#[repr(transparent)]
pub struct Ancestors(u64);

impl Ancestors {
    /// Of an object of this kind and prototype. A proxy may claim any chain.
    #[inline]
    pub(super) fn of(kind: Kind, prototype: Option<Gc<Object>>) -> Self {
        match prototype {
            _ if kind == Kind::Proxy => Self(u64::MAX),
            Some(prototype) => Self(1 << Self::bit_for(prototype)) | prototype.shape().ancestors,
            None => Self::default(),
        }
    }

    /// The number of the bit that stands for an object.
    #[inline]
    pub fn bit_for(prototype: Gc<Object>) -> u32 {
        ((prototype.address() as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 58) as u32
    }
}

impl BitOr for Ancestors {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Object {
    /// False only if `prototype` is not on this object's chain, and neither is a proxy.
    #[inline]
    pub(crate) fn may_inherit_from(&self, vm: &Vm, prototype: Gc<Self>) -> bool {
        (self.shape().ancestors | vm.late_ancestors).0 >> Ancestors::bit_for(prototype) & 1 != 0
    }

    /// Records that this object, from which others may inherit, has just got another prototype.
    pub(crate) fn note_late_ancestors(&self, vm: &mut Vm) {
        vm.late_ancestors = vm.late_ancestors | self.shape().ancestors;
    }
}
