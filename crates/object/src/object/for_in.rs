//! The keys of `for...in`, for objects whose shapes alone decide them.

use minijs_heap::Gc;
use rustc_hash::FxHashSet;

use super::Object;
use crate::{Boxed, Value, ValueArray, Vm, payload};

/// The keys of an object that has no elements and inherits none.
#[derive(Clone, Copy)]
pub struct ListedKeys {
    pub keys: Gc<ValueArray>,
    /// How many of them, which come first, are its own.
    pub own_count: u32,
}

/// The keys of a shape's objects when some of those are inherited.
pub(crate) struct InheritedKeys {
    keys: Gc<ValueArray>,
    /// The shapes that the prototypes had. A dictionary that has been listed is replaced when its keys change.
    chain: Gc<ValueArray>,
}

payload!(InheritedKeys, "InheritedKeys", { keys, chain });

impl Object {
    /// The keys that `for...in` visits, from lists that shapes keep. `None` if there may be any others.
    #[inline]
    pub fn listed_for_in_keys(&self, vm: &mut Vm) -> Option<ListedKeys> {
        let own = self.cached_enumerable_names(vm)?;
        let mut inherits_keys = false;
        for link in self.prototype_chain().skip(1) {
            inherits_keys |= !link.cached_enumerable_names(vm)?.is_empty();
        }
        let keys = if inherits_keys { self.keys_with_inherited(vm) } else { own };
        Some(ListedKeys { keys, own_count: own.len() as u32 })
    }

    fn keys_with_inherited(&self, vm: &mut Vm) -> Gc<ValueArray> {
        // A function's standard properties hide inherited ones.
        self.materialize(vm);
        let shape = self.shape();
        shape.observe();
        let chain = || self.prototype_chain().skip(1).map(|link| Value::from(link.shape()));
        if let Some(known) = shape.inherited_keys.get().filter(|known| known.chain.iter().eq(chain())) {
            return known.keys;
        }
        let mut seen = FxHashSet::default();
        let mut names = Vec::new();
        for link in self.prototype_chain() {
            if link.is_array() {
                seen.insert(vm.names.length);
            }
            for property in link.shape().properties() {
                if seen.insert(property.key) && property.attributes.is_enumerable() {
                    names.extend(property.key.as_string().map(Value::from));
                }
            }
        }
        // The objects keep the names and the shapes alive.
        let keys = ValueArray::new(vm, &names);
        let chain = ValueArray::new(vm, &chain().collect::<Vec<_>>());
        shape.inherited_keys.set(shape, Some(Boxed::new(vm, InheritedKeys { keys, chain })));
        keys
    }
}
