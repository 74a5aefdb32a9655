//! Realms: a global object, a native context, and built-in objects that are made when first needed.

pub mod definition;
mod global;
mod instantiate;
mod intrinsic;
mod pristine;
mod shapes;

use minijs_heap::{Field, Gc, Header, trace_fields};

pub use self::global::GlobalBinding;
pub use self::intrinsic::Intrinsic;
pub use self::pristine::Pristine;
pub use self::shapes::RealmShape;
use crate::{Accessor, Context, Kind, Object, Shape, Value, Vm, cell_type};

#[repr(C)]
pub struct Realm {
    header: Header,
    context: Field<Option<Gc<Context>>>,
    global_object: Field<Option<Gc<Object>>>,
    /// A dictionary of cells: the `let`s, `const`s and classes at the top of scripts.
    lexicals: Field<Option<Gc<Object>>>,
    intrinsics: [Field<Option<Gc<Object>>>; Intrinsic::COUNT],
    shapes: [Field<Option<Gc<Shape>>>; RealmShape::COUNT],
    facts: pristine::Facts,
    throwing_accessor: Field<Option<Gc<Accessor>>>,
    stack_accessor: Field<Option<Gc<Accessor>>>,
    /// State that the layers above keep for each realm, each at most one of its type.
    extensions: std::cell::RefCell<Vec<Value>>,
}

cell_type!(Realm, Kind::Realm);
trace_fields!(Realm {
    context,
    global_object,
    lexicals,
    intrinsics,
    shapes,
    facts,
    throwing_accessor,
    stack_accessor,
    extensions
});

impl Realm {
    /// A new realm. The running realm stays what it was.
    pub fn new(vm: &mut Vm) -> Gc<Self> {
        let realm = vm.allocate(Self {
            header: Kind::Realm.header(),
            context: Field::default(),
            global_object: Field::default(),
            lexicals: Field::default(),
            intrinsics: std::array::from_fn(|_| Field::default()),
            shapes: Default::default(),
            facts: Default::default(),
            throwing_accessor: Field::default(),
            stack_accessor: Field::default(),
            extensions: Default::default(),
        });
        realm.context.set(realm, Some(Context::new_native(vm, realm)));
        realm.create_facts(vm);
        vm.in_realm(realm, |vm| realm.create_globals(vm));
        realm
    }

    /// The native context, at which every chain of contexts in this realm ends.
    pub fn context(&self) -> Gc<Context> {
        self.context.get().expect("a realm is made with its context")
    }

    /// The global object, which is also the global `this`.
    #[inline]
    pub fn global_object(&self) -> Gc<Object> {
        self.global_object.get().expect("a realm is made with its global object")
    }

    /// A built-in object, which is made now if this is its first use.
    #[inline(always)]
    pub fn intrinsic(&self, vm: &mut Vm, id: Intrinsic) -> Gc<Object> {
        self.existing_intrinsic(id).unwrap_or_else(|| self.instantiate(vm, id))
    }

    /// A built-in object, if it has been made. If not, no value can be it.
    #[inline(always)]
    pub fn existing_intrinsic(&self, id: Intrinsic) -> Option<Gc<Object>> {
        self.intrinsics[id as usize].get()
    }

    /// This realm's one `T`, which starts as the default.
    pub fn extension<T: crate::Payload + Default>(&self, vm: &mut Vm) -> Gc<crate::Boxed<T>> {
        self.extension_with(vm, |_| T::default())
    }

    /// This realm's one `T`, which `make` gives on first use.
    #[inline]
    pub fn extension_with<T: crate::Payload>(&self, vm: &mut Vm, make: fn(&mut Vm) -> T) -> Gc<crate::Boxed<T>> {
        let latest = self.extensions.borrow().first().and_then(|extension| extension.boxed());
        latest.or_else(|| self.find_extension()).unwrap_or_else(|| self.add_extension(vm, make))
    }

    /// Moves what it finds to the front, since a loop mostly asks for the same one again.
    fn find_extension<T: crate::Payload>(&self) -> Option<Gc<crate::Boxed<T>>> {
        let mut extensions = self.extensions.borrow_mut();
        let position = extensions.iter().position(|extension| extension.boxed::<T>().is_some())?;
        extensions.swap(0, position);
        extensions[0].boxed()
    }

    #[cold]
    fn add_extension<T: crate::Payload>(&self, vm: &mut Vm, make: fn(&mut Vm) -> T) -> Gc<crate::Boxed<T>> {
        let data = make(vm);
        let extension = crate::Boxed::new(vm, data);
        self.extensions.borrow_mut().push(extension.to_value());
        self.header.barrier();
        extension
    }

    fn accessor(&self, vm: &mut Vm, field: &Field<Option<Gc<Accessor>>>, functions: [Intrinsic; 2]) -> Gc<Accessor> {
        field.get().unwrap_or_else(|| {
            let [getter, setter] = functions.map(|id| self.intrinsic(vm, id).into());
            let pair = Accessor::new(vm, getter, setter);
            field.set(self, Some(pair));
            pair
        })
    }
}

impl Vm {
    /// The running realm.
    #[inline(always)]
    pub fn realm(&self) -> Gc<Realm> {
        self.realm.expect("an engine is made with a realm")
    }

    #[inline(always)]
    pub fn set_realm(&mut self, realm: Gc<Realm>) {
        self.realm = Some(realm);
    }

    /// Does `work` with `realm` as the running one.
    pub fn in_realm<T>(&mut self, realm: Gc<Realm>, work: impl FnOnce(&mut Self) -> T) -> T {
        let previous = self.realm.replace(realm);
        let result = work(self);
        self.realm = previous;
        result
    }

    /// A built-in object of the running realm.
    #[inline(always)]
    pub fn intrinsic(&mut self, id: Intrinsic) -> Gc<Object> {
        self.realm().intrinsic(self, id)
    }

    /// Whether `value` is a certain built-in object of the running realm. It does not make that object.
    #[inline(always)]
    pub fn is_intrinsic(&self, value: Value, id: Intrinsic) -> bool {
        self.realm().existing_intrinsic(id).is_some_and(|object| value == object.into())
    }

    #[inline]
    pub fn global_object(&self) -> Gc<Object> {
        self.realm().global_object()
    }

    /// The pair whose getter and setter are both %ThrowTypeError%.
    pub fn throwing_accessor(&mut self) -> Gc<Accessor> {
        let realm = self.realm();
        realm.accessor(self, &realm.throwing_accessor, [Intrinsic::ThrowTypeError; 2])
    }

    /// The pair that every error's `stack` starts as.
    pub(crate) fn stack_accessor(&mut self) -> Gc<Accessor> {
        let realm = self.realm();
        realm.accessor(self, &realm.stack_accessor, [Intrinsic::ErrorStackGetter, Intrinsic::ErrorStackSetter])
    }
}
