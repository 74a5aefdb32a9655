//! The buffer for the arguments and results that get no register. Whoever is handed them there takes them out at once.

use std::cell::Cell;

use crate::store::values::Bits;
use crate::types::ValType;

/// The most parameters or results that a function may have.
const SLOTS: usize = 1000;

/// A value lies in the slot of its position, so some slots go unused.
pub struct Transfer(Box<[Cell<Bits>]>);

impl Default for Transfer {
    fn default() -> Self {
        Self(vec![Cell::default(); SLOTS].into())
    }
}

impl Transfer {
    pub fn address(&self) -> usize {
        self.0.as_ptr().expose_provenance()
    }

    pub fn write(&self, values: &[Bits]) {
        self.0.iter().zip(values).for_each(|(slot, &value)| slot.set(value));
    }

    pub fn read(&self, types: &[ValType]) -> Vec<Bits> {
        // Code writes only the bytes that a type has.
        let value = |(slot, ty): (&Cell<Bits>, &ValType)| Bits(slot.get().0 & u128::MAX >> (128 - 8 * ty.size()));
        self.0.iter().zip(types).map(value).collect()
    }
}
