//! Function objects: closures, built-in functions and bound functions.
//!
//! Each has an [`Entry`] at the same offset. Most start with a shared lazy shape, and get their `length`, `name` and
//! `prototype` when one of those is first touched. Other properties can be added meanwhile.

mod bound;
pub(crate) mod builtin_id;
mod call;
mod constructor;
mod context;
mod inspection;
pub(crate) mod native;
pub mod shortcut;
mod template;

use std::cell::Cell;

use minijs_heap::{Field, Gc, Trace, Tracer, trace_fields};

pub use self::bound::BoundFunction;
pub use self::call::MAX_ARGUMENTS;
pub(crate) use self::call::{enter_native, entry_for};
pub(crate) use self::constructor::ConstructorData;
pub use self::context::Context;
pub use self::template::{Origin, Template};
use crate::cell::trailing_values;
use crate::realm::RealmShape;
use crate::{
    Attributes, Code, ElementsKind, Entry, Intrinsic, JsResult, JsString, Kind, Native, NativeRole, Object,
    PropertyKey, Proxy, Realm, Shape, Value, Vm, cell_type,
};

/// The start of everything that is callable.
#[repr(C)]
pub(crate) struct Callable {
    object: Object,
    pub(crate) entry: Cell<Entry>,
}

/// A function written in JavaScript.
#[repr(C)]
pub struct Closure {
    pub object: Object,
    pub entry: Cell<Entry>,
    pub template: Gc<Template>,
    pub context: Gc<Context>,
    /// The optimized code that `entry` belongs to, if it is not the interpreter's.
    pub code: Field<Option<Gc<Code>>>,
    pub(crate) constructor_data: Field<Option<Gc<ConstructorData>>>,
}

cell_type!(Closure, Kind::Closure);
trace_fields!(Closure { object, template, context, code, constructor_data });

impl Closure {
    /// A closure that runs its template's shared optimized code, if that has any.
    #[inline]
    pub fn new(vm: &mut Vm, template: Gc<Template>, context: Gc<Context>) -> Gc<Self> {
        template.count_closure();
        let base = Object::base(template.closure_shape(vm), ElementsKind::HOLEY_ANY, template.closure_flags());
        let (code, entry) = (template.code.get(), template.entry.clone());
        let constructor_data = Field::new(None);
        vm.allocate_object_sized(base, 0, |object| Self {
            object,
            entry,
            template,
            context,
            code: Field::new(code),
            constructor_data,
        })
    }

    /// Makes later calls run `code`, or with `None` the interpreter.
    pub fn install_code(&self, vm: &Vm, code: Option<Gc<Code>>) {
        self.entry.set(code.map_or(vm.interpreter_entry(), |code| code.entry()));
        self.code.set(self, code);
    }

    /// What its `prototype` starts as. A class's is supplied by its definition.
    fn default_prototype(&self, vm: &mut Vm) -> Option<Gc<Object>> {
        let (info, realm) = (self.template.info(), self.template.realm());
        if info.is_generator() {
            let parent =
                if info.is_async() { Intrinsic::AsyncGeneratorPrototype } else { Intrinsic::GeneratorPrototype };
            let parent = realm.intrinsic(vm, parent);
            return Some(vm.new_object_with_prototype(Some(parent)));
        }
        (info.is_constructor() && !info.is_class_constructor()).then(|| {
            let parent = realm.intrinsic(vm, Intrinsic::ObjectPrototype);
            let prototype = vm.new_object_with_prototype(Some(parent));
            prototype.add(vm, vm.names.constructor, self.object.value(), Attributes::HIDDEN);
            prototype
        })
    }
}

/// A function written in Rust. The values that it captures follow it.
#[repr(C)]
pub struct NativeFunction {
    pub object: Object,
    /// A caller may skip it and call `native`, so any other entry has to do the same work.
    pub entry: Cell<Entry>,
    pub native: &'static Native,
    pub realm: Gc<Realm>,
    captured_count: u32,
    /// Whether `native` has a step, where machine code can read it.
    pub(crate) has_step: bool,
}

cell_type!(NativeFunction, Kind::NativeFunction);

impl NativeFunction {
    /// The entry that each starts with.
    pub const ENTRY: Entry = call::native_entry;

    #[inline]
    fn captures(&self) -> &[Field<Value>] {
        // SAFETY: `new_native_closure` wrote this many.
        unsafe { trailing_values(self, self.captured_count as usize) }
    }

    /// The next value of an iterator whose `next` this is, or the hole. This function has a step.
    #[inline]
    pub fn step_in_full(&self, vm: &mut Vm, iterator: Value) -> JsResult<Value> {
        vm.check_stack()?;
        Ok(self.native.step.expect("the bytecode tested it")(vm, iterator)?.unwrap_or(Value::HOLE))
    }

    #[inline]
    pub fn captured(&self, index: usize) -> Value {
        self.captures()[index].get()
    }

    #[inline]
    pub fn set_captured(&self, index: usize, value: Value) {
        self.captures()[index].set(self, value);
    }
}

impl Trace for NativeFunction {
    fn trace(&self, tracer: &mut Tracer) {
        self.object.trace(tracer);
        self.realm.trace(tracer);
        self.captures().trace(tracer);
    }
}

impl Vm {
    /// Whether a call of `closure` goes to the interpreter.
    #[inline(always)]
    pub fn is_interpreted(&self, closure: &Closure) -> bool {
        std::ptr::fn_addr_eq(closure.entry.get(), self.interpreter_entry())
    }

    /// A built-in function of the running realm.
    pub fn new_native(&mut self, native: &'static Native) -> Gc<Object> {
        self.new_native_closure(native, &[])
    }

    /// A built-in function that carries values, which it reads with [`Args::captured`](crate::Args::captured).
    pub fn new_native_closure(&mut self, native: &'static Native, captured: &[Value]) -> Gc<Object> {
        let shape = self.realm_shape(RealmShape::NativeFunction);
        self.new_native_of_shape(shape, native, captured)
    }

    pub(crate) fn new_native_of_shape(
        &mut self,
        shape: Gc<Shape>,
        native: &'static Native,
        captured: &[Value],
    ) -> Gc<Object> {
        let flags = Object::CALLABLE | if native.role == NativeRole::Constructor { Object::CONSTRUCTOR } else { 0 };
        let (base, realm) = (Object::base(shape, ElementsKind::HOLEY_ANY, flags), self.realm());
        let build = |object| NativeFunction {
            object,
            entry: Cell::new(call::native_entry),
            native,
            realm,
            captured_count: captured.len() as u32,
            has_step: native.step.is_some(),
        };
        let function = self.allocate_object_sized(base, size_of_val(captured), build);
        function.captures().iter().zip(captured).for_each(|(field, &value)| field.set_unbarriered(value));
        function.object.gc()
    }

    /// Whether a lazy function may be hiding a property with this key.
    #[inline]
    pub(crate) fn is_lazy_function_key(&self, key: PropertyKey) -> bool {
        key == self.names.length || key == self.names.name || key == self.names.prototype
    }
}

impl Object {
    /// The descriptor, if this is a built-in function.
    #[inline]
    pub fn native(&self) -> Option<&'static Native> {
        self.downcast::<NativeFunction>().map(|function| function.native)
    }

    /// The name by which the engine knows it, if this is such a built-in function.
    #[inline]
    pub fn builtin_id(&self) -> Option<crate::BuiltinId> {
        self.native()?.id
    }

    /// The code that a call runs, if this is callable.
    #[inline(always)]
    pub fn entry(&self) -> Option<Entry> {
        // SAFETY: everything with the flag starts as a `Callable` does.
        self.is_callable().then(|| unsafe { self.gc().cast::<Callable>() }.entry.get())
    }

    /// Gives a lazy function its standard properties. It does nothing to any other object.
    #[inline(always)]
    pub fn materialize(&self, vm: &mut Vm) {
        if self.shape().is_lazy() {
            self.add_standard_properties(vm);
        }
    }

    /// The `length` and `name` that a function of a kind that can be lazy starts with.
    fn first_length_and_name(&self, vm: &mut Vm) -> (u32, Gc<JsString>) {
        if let Some(closure) = self.downcast::<Closure>() {
            let info = closure.template.info();
            return (info.length(), vm.intern_text(info.name()));
        }
        if let Some(native) = self.native() {
            return (native.length.into(), vm.intern(&native.name()));
        }
        let bound = self.downcast::<BoundFunction>().expect("only functions are lazy");
        let (length, name) = bound.target.first_length_and_name(vm);
        let text = [vm.names.bound_prefix.name().to_utf16(), name.to_utf16()].concat();
        (length.saturating_sub(bound.arguments.len() as u32), vm.string_from_utf16(&text))
    }

    /// A lazy function's `length` or `name`, without giving it its properties.
    pub fn peek_standard_property(&self, vm: &mut Vm, key: PropertyKey) -> Option<Value> {
        let closure = self.downcast::<Closure>().filter(|_| self.shape().is_lazy())?;
        let info = closure.template.info();
        if key == vm.names.length {
            return Some(info.length().into());
        }
        (key == vm.names.name).then(|| vm.intern_text(info.name()).into())
    }

    /// The standard properties come first, so any others move behind them.
    #[inline(never)]
    fn add_standard_properties(&self, vm: &mut Vm) {
        let (length, name) = self.first_length_and_name(vm);
        let prototype = self.downcast::<Closure>().and_then(|closure| closure.default_prototype(vm));
        let lazy_shape = self.shape();
        let others = (lazy_shape.count() > 0).then(|| {
            lazy_shape.note_left_tree(vm);
            vm.root(lazy_shape.properties().map(|own| self.slot(own.index)).collect::<Vec<Value>>())
        });
        self.set_shape(Shape::root(vm, self.prototype(), self.kind(), 0));
        self.add(vm, vm.names.length, length.into(), Attributes::CONFIGURABLE);
        self.add(vm, vm.names.name, name.into(), Attributes::CONFIGURABLE);
        if let Some(prototype) = prototype {
            self.add(vm, vm.names.prototype, prototype.into(), Attributes::WRITABLE);
        }
        for (own, &value) in lazy_shape.properties().zip(others.iter().flat_map(|values| values.iter())) {
            self.add(vm, own.key, value, own.attributes);
        }
    }

    /// GetFunctionRealm.
    pub fn function_realm(&self, vm: &mut Vm) -> JsResult<Gc<Realm>> {
        let mut function = self.gc();
        loop {
            if let Some(closure) = function.downcast::<Closure>() {
                return Ok(closure.template.realm());
            } else if let Some(native) = function.downcast::<NativeFunction>() {
                return Ok(native.realm);
            } else if let Some(bound) = function.downcast::<BoundFunction>() {
                function = bound.target;
            } else if let Some(proxy) = function.downcast::<Proxy>() {
                function = proxy.live_target(vm, "getPrototypeOf")?;
            } else {
                return Ok(vm.realm());
            }
        }
    }

    /// The name that a function was given where it was written, whatever its `name` property now says.
    pub fn declared_name(&self) -> Option<String> {
        match self.downcast::<Closure>() {
            Some(closure) => Some(closure.template.info().name().to_string()),
            None => self.native().map(Native::name),
        }
    }
}
