//! Named properties against ordered lists, and every plan that is still valid against the lookup that it stands for.

use minijs_object::{
    Attributes, Gc, IntegrityLevel, LoadPlan, Object, PropertyDescriptor, PropertyKey, Shape, Value, Vm,
};
use minijs_object::{Trace, Tracer, Watchpoint};
use proptest::prelude::*;

const OBJECTS: usize = 4;
const KEYS: usize = 14;

#[derive(Debug, Clone, Copy)]
enum Change {
    Set(i32),
    Define(i32, Attributes),
    Delete,
    /// Inherits from an earlier object, so that there is no cycle.
    Inherit(usize),
    Freeze,
    /// Adds and deletes many other keys, which makes a dictionary and then compacts it.
    Churn,
    Plan,
}

fn step() -> impl Strategy<Value = (usize, usize, Change)> {
    let change = prop_oneof![
        30 => (0..9).prop_map(Change::Set),
        4 => (0..9, 0..4u8).prop_map(|(value, bits)| Change::Define(value, Attributes::from_bits_retain(bits | 4))),
        6 => Just(Change::Delete),
        3 => (0..OBJECTS).prop_map(Change::Inherit),
        1 => Just(Change::Freeze),
        1 => Just(Change::Churn),
        20 => Just(Change::Plan),
    ];
    (0..OBJECTS, prop_oneof![0..3usize, 0..KEYS], change)
}

#[derive(Default, Clone)]
struct Model {
    properties: Vec<(usize, i32, Attributes)>,
    prototype: Option<usize>,
    is_frozen: bool,
}

fn look_up(models: &[Model], object: usize, key: usize) -> Option<(i32, Attributes)> {
    let own = models[object].properties.iter().find(|own| own.0 == key).map(|own| (own.1, own.2));
    own.or_else(|| look_up(models, models[object].prototype?, key))
}

/// Applies a change to the models, and tells whether it succeeds.
fn change_model(models: &mut [Model], object: usize, key: usize, change: Change) -> bool {
    let is_writable = look_up(models, object, key).is_none_or(|(_, attributes)| attributes.is_writable());
    let model = &mut models[object];
    let position = model.properties.iter().position(|own| own.0 == key);
    match (change, position) {
        (Change::Delete, None) | (Change::Churn | Change::Plan, _) => {}
        _ if model.is_frozen => return false,
        (Change::Set(_), _) if !is_writable => return false,
        (Change::Set(value), Some(position)) => model.properties[position].1 = value,
        (Change::Set(value), None) => model.properties.push((key, value, Attributes::DEFAULT)),
        (Change::Define(value, attributes), Some(position)) => model.properties[position] = (key, value, attributes),
        (Change::Define(value, attributes), None) => model.properties.push((key, value, attributes)),
        (Change::Delete, Some(position)) => drop(model.properties.remove(position)),
        (Change::Inherit(parent), _) => model.prototype = (parent < object).then_some(parent),
        (Change::Freeze, _) => {
            model.is_frozen = true;
            model.properties.iter_mut().for_each(|own| own.2 -= Attributes::HIDDEN);
        }
    }
    true
}

/// A plan, with the value that the optimizer would fold if the field is constant.
struct Cached {
    object: usize,
    key: usize,
    shape: Gc<Shape>,
    plan: LoadPlan,
    watchpoint: Option<Gc<Watchpoint>>,
    value: Value,
}

impl Trace for Cached {
    fn trace(&self, tracer: &mut Tracer) {
        (self.shape, self.watchpoint).trace(tracer);
    }
}

impl Cached {
    fn new(vm: &mut Vm, holder: Gc<Object>, name: PropertyKey, (object, key): (usize, usize)) -> Self {
        let plan = holder.plan_load(vm, name).expect("ordinary objects can be planned for");
        let watchpoint = match plan {
            LoadPlan::Field { field, .. } => field.and_then(|field| field.watch_field(vm)),
            LoadPlan::Constant { watchpoint, .. } | LoadPlan::HolderField { watchpoint, .. } => Some(watchpoint),
            LoadPlan::Absent { watchpoint } => watchpoint,
            _ => panic!("{plan:?} for a data property"),
        };
        Self { object, key, shape: holder.shape(), plan, watchpoint, value: holder.get(vm, name).unwrap() }
    }

    /// What code that relies on this would read from `object`, unless it would be thrown away or fail its check.
    fn prediction(&self, object: Gc<Object>, is_original: bool) -> Option<Value> {
        let is_valid = self.watchpoint.is_none_or(|watchpoint| watchpoint.is_valid());
        let has_shape = object.shape() == self.shape;
        match self.plan {
            LoadPlan::Field { .. } if is_original && is_valid && self.watchpoint.is_some() => Some(self.value),
            // SAFETY: the object has the shape that the plan was made for.
            LoadPlan::Field { slot, .. } if has_shape => Some(unsafe { object.load(slot) }),
            _ if !has_shape || !is_valid => None,
            // SAFETY: the holder keeps the slot while the watchpoint is valid.
            LoadPlan::HolderField { holder, slot, .. } => Some(unsafe { holder.load(slot) }),
            _ => Some(self.value),
        }
    }
}

fn change_object(vm: &mut Vm, objects: &[Gc<Object>], index: usize, name: PropertyKey, change: Change) -> bool {
    let object = objects[index];
    let outcome = match change {
        Change::Set(value) => object.set_with_receiver(vm, name, value.into(), object.into()),
        Change::Define(value, attributes) => {
            object.define_own_property(vm, name, &PropertyDescriptor::data(value.into(), attributes))
        }
        Change::Delete => object.delete(vm, name),
        Change::Inherit(_) | Change::Freeze if !object.shape().is_extensible() => Ok(false),
        Change::Inherit(parent) => object.set_prototype_of(vm, objects[..index].get(parent).copied()),
        Change::Freeze => object.set_integrity_level(vm, IntegrityLevel::Frozen),
        Change::Churn => (0..40).try_fold(true, |_, step| {
            let other = vm.key(&format!("other{}", step % 20));
            if step < 20 { object.try_create_data_property(vm, other, Value::NULL) } else { object.delete(vm, other) }
        }),
        Change::Plan => Ok(true),
    };
    outcome.unwrap()
}

#[test]
fn properties_and_plans_agree_with_ordered_lists() {
    crate::check_steps(step(), 120, |vm, steps| {
        let names: [PropertyKey; KEYS] = std::array::from_fn(|key| vm.key(&format!("key{key}")));
        let objects: [Gc<Object>; OBJECTS] = std::array::from_fn(|_| vm.new_object_with_prototype(None));
        let mut models = vec![Model::default(); OBJECTS];
        let mut caches = vm.new_list();
        for (object, key, change) in steps {
            let succeeded = change_object(vm, &objects, object, names[key], change);
            assert_eq!(succeeded, change_model(&mut models, object, key, change), "{change:?}");
            if let Change::Plan = change {
                let cached = Cached::new(vm, objects[object], names[key], (object, key));
                caches.push(cached);
            }
            let expected = |object, key| look_up(&models, object, key).map_or(Value::UNDEFINED, |found| found.0.into());
            for (index, &object) in objects.iter().enumerate() {
                let keys: Vec<_> = models[index].properties.iter().map(|own| names[own.0]).collect();
                assert_eq!(*object.own_keys(vm).unwrap(), keys);
                assert_eq!(object.get(vm, names[key]).unwrap(), expected(index, key));
                for cached in caches.iter() {
                    let predicted = cached.prediction(object, index == cached.object);
                    assert!(predicted.is_none_or(|value| value == expected(index, cached.key)), "{:?}", cached.plan);
                }
            }
        }
    });
}
