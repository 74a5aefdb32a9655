//! Loads and stores of a property whose name is known.

use minijs_heap::Gc;
use minijs_object::{
    Accessor, Action, FieldType, Intrinsic, Kind, LoadPlan, Object, Primitive, PropertyFeedback, PropertyKey, Receiver,
    Shape, Slot, StorePlan, Value, Watchpoint,
};
use smallvec::{SmallVec, smallvec};

use super::elements::dense_test;
use super::field_types::{admitted_value, narrow_load};
use super::global_object::{Binding, load_cell, store_cell};
use super::receivers::{has_shape, known_shape, predicted_shape};
use crate::assembler::{Arm, Assembler};
use crate::graph::{Class, Helper, Likely, NodeId, Operator, Reason, Role, ShapeSet, Types};
use crate::{fields, lowering};

/// Growing more out-of-line slots than this is left to the slow path.
const MAX_COPIED_SLOTS: u32 = 16;

#[derive(Clone, Copy)]
pub enum NamedAccess {
    /// A getter is called on `receiver`.
    Load {
        receiver: NodeId,
    },
    Store(NodeId),
    Define(NodeId),
    /// `in`.
    Has,
}

#[derive(Clone, Copy)]
enum Plan {
    Load(LoadPlan),
    Store(StorePlan),
    StringLength,
}

/// Plans that do the same, one for each receiver.
type Plans = SmallVec<[Plan; ShapeSet::CAPACITY]>;

/// Receivers for which the access is the same.
enum Guard {
    Shapes(SmallVec<[u32; ShapeSet::CAPACITY]>),
    Class(Class),
}

struct Site {
    object: NodeId,
    key: PropertyKey,
    access: NamedAccess,
}

pub fn access(
    asm: &mut Assembler,
    object: NodeId,
    key: PropertyKey,
    access: NamedAccess,
    feedback: PropertyFeedback,
) -> Option<NodeId> {
    let (site, origin) = (Site { object, key, access }, asm.current_origin);
    if let Some(value) = site.on_constant(asm) {
        return Some(value);
    }
    if asm.ty(object).is(Types::STRING) {
        let plan = site.plan(asm, Receiver::Primitive(Primitive::String))?;
        return site.apply(asm, &[plan]);
    }
    // Only a store that has run shows that an object is not about to change its shape.
    let may_predict = matches!(access, NamedAccess::Load { .. }) || !matches!(feedback, PropertyFeedback::Unreached);
    if may_predict
        && asm.may_guess(origin)
        && let Some(shape) = predicted_shape(asm.editor, object, asm.flow.effect)
        && let Some(plan) = site.plan(asm, Receiver::Shape(shape))
    {
        known_shape(asm, object)?;
        return site.apply(asm, &[plan]);
    }
    match feedback {
        PropertyFeedback::Unreached => asm.may_omit(origin).then(|| asm.deoptimize(Reason::NeverRan)),
        PropertyFeedback::Known(seen)
            if asm.may_speculate(origin) && seen.iter().all(|(_, handler)| handler.action != Action::Generic) =>
        {
            let is_in_use = |receiver: &Receiver| !matches!(receiver, Receiver::Shape(shape) if shape.is_retired());
            site.dispatch(asm, seen.iter().map(|&(receiver, _)| receiver).filter(is_in_use))
        }
        _ => None,
    }
}

/// The value of a constant object's property, if that is constant too. It may add a check of the shape.
pub fn constant_property(asm: &mut Assembler, object: NodeId, key: PropertyKey) -> Option<Value> {
    let value = access(asm, object, key, NamedAccess::Load { receiver: object }, PropertyFeedback::Megamorphic)?;
    asm.value_of(value)
}

impl Site {
    /// The accesses to a constant that need no check.
    fn on_constant(&self, asm: &mut Assembler) -> Option<NodeId> {
        let value = asm.value_of(self.object)?;
        let is_load = matches!(self.access, NamedAccess::Load { .. });
        if let Some(string) = value.as_string().filter(|_| is_load && self.key == asm.vm.names.length) {
            return Some(asm.int32(string.len() as i32));
        }
        let object = value.as_object()?;
        match self.access {
            NamedAccess::Load { .. } => self.load_from_constant(asm, object),
            NamedAccess::Store(value) if object.kind() == Kind::Global => match object.plan_store(asm.vm, self.key)? {
                StorePlan::Cell(cell) => store_cell(asm, cell, Binding::Global, value),
                _ => None,
            },
            _ => None,
        }
    }

    fn load_from_constant(&self, asm: &mut Assembler, object: Gc<Object>) -> Option<NodeId> {
        if self.key == asm.vm.names.prototype
            && let Some(closure) = object.downcast::<minijs_object::Closure>()
            && let Some(prototype) = closure.prototype_property(asm.vm)
        {
            let watchpoint = closure.watch_prototype_property(asm.vm);
            return asm.depend_on(watchpoint).then(|| asm.constant(prototype));
        }
        if object.shape().is_dictionary() && object.kind() != Kind::Global && !self.key.is_private() {
            let plan = object.plan_inherited_load(asm.vm, self.key)?;
            let is_function = matches!(plan, LoadPlan::Constant { value, .. } if value.is_callable());
            if !is_function && !asm.options.trusts_dictionaries {
                return None;
            }
            return self.apply(asm, &[Plan::Load(plan)]);
        }
        match object.plan_load(asm.vm, self.key)? {
            LoadPlan::Cell(cell) => load_cell(asm, cell, Binding::Global),
            LoadPlan::Absent { .. } if object.kind() == Kind::Global && !self.key.is_private() => {
                let plan = object.plan_inherited_load(asm.vm, self.key)?;
                self.apply(asm, &[Plan::Load(plan)])
            }
            LoadPlan::Field { field: Some(field), .. } => {
                let watchpoint = field.watch_field(asm.vm)?;
                let value = object.slot(object.shape().lookup(self.key)?.index);
                asm.depend_on(watchpoint).then(|| asm.constant(value))
            }
            _ => None,
        }
    }

    fn plan(&self, asm: &mut Assembler, receiver: Receiver) -> Option<Plan> {
        let plan = match (receiver, self.access) {
            (Receiver::Shape(shape), NamedAccess::Load { .. } | NamedAccess::Has) => {
                Plan::Load(shape.plan_load(asm.vm, self.key)?)
            }
            (Receiver::Shape(shape), NamedAccess::Store(_)) => Plan::Store(shape.plan_store(asm.vm, self.key)?),
            (Receiver::Shape(shape), NamedAccess::Define(_)) => Plan::Store(shape.plan_define(asm.vm, self.key)?),
            (Receiver::Primitive(Primitive::String), NamedAccess::Load { .. }) if self.key == asm.vm.names.length => {
                Plan::StringLength
            }
            (Receiver::Primitive(primitive), NamedAccess::Load { .. }) if !self.key.is_private() => {
                let realm = asm.feedback(asm.current_origin).realm;
                let prototype = realm.intrinsic(asm.vm, describe(primitive).1);
                Plan::Load(prototype.plan_inherited_load(asm.vm, self.key)?)
            }
            (Receiver::Primitive(_), _) => return None,
        };
        // What a plan names is found again by nothing else until the plan is applied.
        plan.new_shape().into_iter().for_each(|shape| asm.keep(shape));
        Some(plan)
    }

    fn dispatch(&self, asm: &mut Assembler, receivers: impl Iterator<Item = Receiver>) -> Option<NodeId> {
        let mut cases: Vec<(Guard, Plans)> = Vec::new();
        for receiver in receivers {
            let plan = self.plan(asm, receiver)?;
            depend_on_plan(asm, plan)?;
            match receiver {
                Receiver::Primitive(primitive) => {
                    cases.insert(0, (Guard::Class(describe(primitive).0), smallvec![plan]))
                }
                Receiver::Shape(shape) => {
                    let id = asm.shape_id(shape);
                    match cases
                        .iter_mut()
                        .find(|(guard, plans)| matches!(guard, Guard::Shapes(_)) && plan.does_the_same_as(plans[0]))
                    {
                        Some((Guard::Shapes(ids), plans)) => {
                            ids.push(id);
                            plans.push(plan);
                        }
                        _ => cases.push((Guard::Shapes(smallvec![id]), smallvec![plan])),
                    }
                }
            }
        }
        let (last_guard, last_plans) = cases.pop()?;
        let mut arms: Vec<Arm> = Vec::new();
        for (guard, plans) in cases {
            let matches = match guard {
                Guard::Class(class) => asm.is_in(class, self.object),
                Guard::Shapes(ids) => {
                    asm.check_class(Class::Cell, self.object);
                    has_shape(asm, self.object, &ids)
                }
            };
            let otherwise = asm.branch(matches, Likely::Either);
            let value = self.apply(asm, &plans)?;
            arms.push((std::mem::replace(&mut asm.flow, otherwise), value));
        }
        match last_guard {
            Guard::Class(class) => asm.check_class(class, self.object),
            Guard::Shapes(ids) => drop(asm.unary(Operator::CheckShape(ShapeSet::new(&ids)), self.object)),
        }
        let value = self.apply(asm, &last_plans)?;
        arms.push((asm.flow, value));
        Some(asm.join(arms))
    }

    fn apply(&self, asm: &mut Assembler, plans: &[Plan]) -> Option<NodeId> {
        let plan = plans[0];
        depend_on_plan(asm, plan)?;
        match (plan, self.access) {
            (Plan::Load(plan), NamedAccess::Has) => Some(asm.boolean(!matches!(plan, LoadPlan::Absent { .. }))),
            (Plan::StringLength, _) => Some(asm.load(fields::STRING_LENGTH, self.object)),
            (Plan::Load(LoadPlan::Field { slot, .. }), NamedAccess::Load { .. }) => {
                let mut load = fields::property(self.key, slot, Role::Property, Types::VALUE);
                if let Some(fields) = plans.iter().map(|plan| plan.field()).collect::<Option<SmallVec<[_; 4]>>>() {
                    load = narrow_load(asm, load, &fields);
                }
                let base = slot_base(asm, self.object, slot);
                Some(asm.load(load, base))
            }
            (Plan::Load(plan), NamedAccess::Load { receiver }) => self.load(asm, plan, receiver),
            (Plan::Store(plan), NamedAccess::Store(value) | NamedAccess::Define(value)) => {
                let fields = plans.iter().filter_map(|plan| plan.field());
                let admitted = fields.fold(value, |value, field| admitted_value(asm, field, value));
                self.store(asm, plan, admitted).map(|()| value)
            }
            _ => None,
        }
    }

    fn load(&self, asm: &mut Assembler, plan: LoadPlan, receiver: NodeId) -> Option<NodeId> {
        Some(match plan {
            LoadPlan::HolderField { holder, slot, .. } => {
                let holder = asm.constant(holder);
                self.load_slot(asm, holder, slot, Types::VALUE)
            }
            LoadPlan::Constant { value, .. } => asm.constant(value),
            LoadPlan::Absent { .. } if !self.key.is_private() => asm.undefined(),
            LoadPlan::ArrayLength if asm.may_guess(asm.current_origin) => {
                asm.unary(Operator::CheckTag(dense_test(0, 0)), self.object);
                let elements = asm.load(fields::ELEMENTS, self.object);
                asm.load(fields::LENGTH, elements)
            }
            LoadPlan::ArrayLength => asm.call_helper(Helper::ArrayLength, &[self.object]),
            LoadPlan::Accessor { pair, .. } if pair.getter.is_undefined() => asm.undefined(),
            LoadPlan::Accessor { pair, .. } => asm.binary(Operator::Call, pair.getter, receiver),
            LoadPlan::OwnAccessor { slot, .. } => {
                let getter = self.own_accessor(asm, slot, |pair| pair.getter, fields::GETTER)?;
                asm.binary(Operator::Call, getter, receiver)
            }
            LoadPlan::Field { .. } | LoadPlan::Absent { .. } | LoadPlan::Cell(_) => return None,
        })
    }

    fn own_accessor(
        &self,
        asm: &mut Assembler,
        slot: Slot,
        pick: fn(&Accessor) -> Value,
        field: crate::graph::Field,
    ) -> Option<NodeId> {
        if !asm.may_guess(asm.current_origin) {
            return None;
        }
        let pair = self.load_slot(asm, self.object, slot, Types::INTERNAL);
        let present = asm
            .value_of(self.object)
            .and_then(Value::as_object)
            .and_then(|object| object.slot(object.shape().lookup(self.key)?.index).downcast::<Accessor>());
        let function = match present {
            Some(present) => {
                asm.check_identical(pair, Value::from(present), Reason::WrongValue);
                asm.constant(pick(&present))
            }
            None => asm.load(field, pair),
        };
        asm.check_class(Class::Callable, function);
        Some(function)
    }

    fn load_slot(&self, asm: &mut Assembler, holder: NodeId, slot: Slot, types: Types) -> NodeId {
        let base = slot_base(asm, holder, slot);
        asm.load(fields::property(self.key, slot, Role::Property, types), base)
    }

    fn store(&self, asm: &mut Assembler, plan: StorePlan, value: NodeId) -> Option<()> {
        let setter = match plan {
            StorePlan::Field { slot, .. } => {
                let base = slot_base(asm, self.object, slot);
                asm.store(fields::property(self.key, slot, Role::Property, Types::VALUE), self.object, base, value);
                return Some(());
            }
            StorePlan::Add { shape, grows: true, .. } if shape.out_of_line_count() > MAX_COPIED_SLOTS => return None,
            StorePlan::Add { shape, slot, grows, .. } => {
                self.add(asm, shape, slot, grows, value);
                return Some(());
            }
            StorePlan::Setter { setter, .. } => asm.constant(setter),
            StorePlan::OwnAccessor { slot } => self.own_accessor(asm, slot, |pair| pair.setter, fields::SETTER)?,
            StorePlan::Cell(_) => return None,
        };
        asm.emit(Operator::Call, &[setter, self.object, value]);
        Some(())
    }

    fn add(&self, asm: &mut Assembler, shape: Gc<Shape>, slot: Slot, grows: bool, value: NodeId) {
        let base =
            if grows { lowering::grow_slots(asm, self.object, shape) } else { slot_base(asm, self.object, slot) };
        asm.store(fields::property(self.key, slot, Role::NewProperty, Types::VALUE), self.object, base, value);
        let id = asm.shape_id(shape);
        asm.store(fields::SHAPE, self.object, self.object, id as i32);
        // The code keeps the shape alive, so an object that the code has made cannot grow old before the shape does.
        if !matches!(asm.operator(self.object), Operator::Allocate(_)) {
            let shape = asm.constant(shape);
            asm.write_barrier(self.object, shape);
        }
    }
}

fn slot_base(asm: &mut Assembler, holder: NodeId, slot: Slot) -> NodeId {
    match slot {
        Slot::Inline(_) => holder,
        Slot::OutOfLine(_) => asm.load(fields::SLOTS, holder),
    }
}

fn depend_on_plan(asm: &mut Assembler, plan: Plan) -> Option<()> {
    plan.watchpoint().is_none_or(|watchpoint| asm.depend_on(watchpoint)).then_some(())
}

fn describe(primitive: Primitive) -> (Class, Intrinsic) {
    match primitive {
        Primitive::String => (Class::String, Intrinsic::StringPrototype),
        Primitive::Number => (Class::Number, Intrinsic::NumberPrototype),
        Primitive::Boolean => (Class::Boolean, Intrinsic::BooleanPrototype),
        Primitive::Symbol => (Class::Symbol, Intrinsic::SymbolPrototype),
        Primitive::BigInt => (Class::BigInt, Intrinsic::BigIntPrototype),
    }
}

impl Plan {
    fn watchpoint(self) -> Option<Gc<Watchpoint>> {
        match self {
            Self::Load(
                LoadPlan::Constant { watchpoint, .. }
                | LoadPlan::HolderField { watchpoint, .. }
                | LoadPlan::Accessor { watchpoint, .. },
            )
            | Self::Store(StorePlan::Setter { watchpoint, .. }) => Some(watchpoint),
            Self::Load(LoadPlan::Absent { watchpoint }) | Self::Store(StorePlan::Add { watchpoint, .. }) => watchpoint,
            _ => None,
        }
    }

    /// The shape that it moves an object to, which nothing else may be keeping alive.
    fn new_shape(self) -> Option<Gc<Shape>> {
        if let Self::Store(StorePlan::Add { shape, .. }) = self { Some(shape) } else { None }
    }

    /// The field that it reads or writes, if that is one of a tree shape.
    fn field(self) -> Option<Gc<Shape>> {
        match self {
            Self::Load(LoadPlan::Field { field, .. }) | Self::Store(StorePlan::Field { field, .. }) => field,
            _ => self.new_shape(),
        }
    }

    fn does_the_same_as(self, other: Self) -> bool {
        match (self, other) {
            (Self::Load(LoadPlan::Field { slot, .. }), Self::Load(LoadPlan::Field { slot: other, .. })) => {
                slot == other
            }
            (Self::Store(StorePlan::Field { slot, .. }), Self::Store(StorePlan::Field { slot: other_slot, .. })) => {
                let field_type = |plan: Self| plan.field().map_or(FieldType::Any, |field| field.field_type());
                slot == other_slot && field_type(self) == field_type(other)
            }
            (Self::Load(LoadPlan::Constant { value, .. }), Self::Load(LoadPlan::Constant { value: other, .. })) => {
                value == other
            }
            (Self::Load(LoadPlan::Accessor { pair, .. }), Self::Load(LoadPlan::Accessor { pair: other, .. })) => {
                pair == other
            }
            (Self::Load(LoadPlan::Absent { .. }), Self::Load(LoadPlan::Absent { .. }))
            | (Self::Load(LoadPlan::ArrayLength), Self::Load(LoadPlan::ArrayLength)) => true,
            _ => false,
        }
    }
}
