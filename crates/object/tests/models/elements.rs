//! An array's elements, through all their kinds, against an ordered map and a length.

use std::collections::BTreeMap;

use minijs_object::{Gc, Object, PropertyKey, Value, Vm};
use proptest::prelude::*;

/// A value by its type, which decides the elements kind.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Item {
    Int(i32),
    Fraction(i32),
    Text(i32),
}

impl Item {
    fn make(self, vm: &mut Vm) -> Value {
        match self {
            Self::Int(int) => int.into(),
            Self::Fraction(int) => (f64::from(int) + 0.5).into(),
            Self::Text(int) => vm.string(&format!("text {int}")).into(),
        }
    }
}

#[derive(Debug, Clone)]
enum Step {
    Set(u32, Item),
    Push(Item),
    Delete(u32),
    SetLength(u32),
    Pop,
    Shift,
    Splice(u32, u32, Vec<Item>),
}

fn step() -> impl Strategy<Value = Step> {
    let item = || prop_oneof![6 => (0..99).prop_map(Item::Int), 1 => (0..99).prop_map(Item::Fraction), 2 => (0..99).prop_map(Item::Text)];
    let index = || prop_oneof![30 => 0..24u32, 2 => 0..3000u32, 1 => 4_000_000_000..4_000_000_009u32];
    prop_oneof![
        3 => (index(), item()).prop_map(|(index, item)| Step::Set(index, item)),
        4 => item().prop_map(Step::Push),
        1 => index().prop_map(Step::Delete),
        1 => index().prop_map(Step::SetLength),
        1 => Just(Step::Pop),
        2 => Just(Step::Shift),
        2 => (0..8u32, 0..4u32, prop::collection::vec(item(), 0..4)).prop_map(|(start, count, items)| Step::Splice(start, count, items)),
    ]
}

#[derive(Default)]
struct Model {
    items: BTreeMap<u32, Item>,
    length: u32,
}

impl Model {
    fn splice(&mut self, start: u32, count: u32, items: &[Item]) {
        let tail = self.items.split_off(&start).split_off(&(start + count));
        self.items.extend((start..).zip(items.iter().copied()));
        self.items.extend(tail.into_iter().map(|(index, item)| (index - count + items.len() as u32, item)));
        self.length = self.length - count + items.len() as u32;
    }

    fn apply(&mut self, vm: &mut Vm, array: Gc<Object>, step: Step) {
        match step {
            Step::Push(item) => self.apply(vm, array, Step::Set(self.length, item)),
            Step::Set(index, item) => {
                let value = item.make(vm);
                array.set(vm, PropertyKey::index(index), value).unwrap();
                self.items.insert(index, item);
                self.length = self.length.max(index + 1);
            }
            Step::Delete(index) => {
                assert!(array.delete(vm, PropertyKey::index(index)).unwrap());
                self.items.remove(&index);
            }
            Step::SetLength(length) => {
                array.set(vm, vm.names.length, length.into()).unwrap();
                self.items.split_off(&length);
                self.length = length;
            }
            Step::Pop => array.pop_dense(vm).into_iter().for_each(|_| self.splice(self.length - 1, 1, &[])),
            Step::Shift => array.shift_dense(vm).into_iter().for_each(|_| self.splice(0, 1, &[])),
            Step::Splice(start, count, items) => {
                let mut values = vm.new_list();
                items.iter().map(|item| item.make(vm)).for_each(|value| values.push(value));
                if array.splice_dense(vm, start as usize, count as usize, &values).unwrap() {
                    self.splice(start, count, &items);
                }
            }
        }
    }

    fn assert_matches(&self, vm: &mut Vm, array: Gc<Object>) {
        assert_eq!(array.array_length(), self.length);
        let indices: Vec<u32> = array.own_keys(vm).unwrap().iter().filter_map(|key| key.as_index()).collect();
        assert_eq!(indices, self.items.keys().copied().collect::<Vec<_>>());
        let kind = array.elements_kind();
        assert!(!kind.is_dense() || kind.is_holey() || self.items.len() == self.length as usize);
        for (&index, item) in &self.items {
            let (found, expected) = (array.get_index(vm, index.into()).unwrap(), item.make(vm));
            assert!(found.same_value(vm, expected), "{found:?} at {index}");
            assert!(!kind.is_dense() || kind.with(found) == kind, "{found:?} in {kind:?}");
        }
    }
}

#[test]
fn arrays_agree_with_an_ordered_map() {
    crate::check_steps(step(), 60, |vm, steps| {
        let (array, mut model) = (vm.new_array(), Model::default());
        for step in steps {
            model.apply(vm, array, step);
            model.assert_matches(vm, array);
        }
    });
}
