//! Calls from Rust into any function, and from anywhere into Rust.

use minijs_heap::Gc;

use crate::{Args, Entry, Frame, JsResult, NativeFunction, Object, Throw, Value, Vm};

/// The most arguments that `apply` or a spread may pass.
pub const MAX_ARGUMENTS: usize = 500_000;

/// A callee, a receiver and arguments are laid out in line up to the first size, and on the stack up to the second.
const FEW_WORDS: usize = 12;
const MAX_STACK_WORDS: usize = 128;

/// Runs Rust code as the body of an entry, in a frame of its own.
///
/// # Safety
/// The first five arguments are those that the entry was called with.
#[inline(always)]
pub(crate) unsafe fn enter_native(
    vm: *mut Vm,
    argv: *const Value,
    argc: usize,
    new_target: Value,
    caller: *const Frame,
    body: impl FnOnce(&mut Vm, Args) -> JsResult<Value>,
) -> Value {
    // SAFETY: by the calling convention.
    let (vm, arguments) = unsafe { (&mut *vm, std::slice::from_raw_parts(argv, argc + 2)) };
    let frame = Frame { caller, argv, argc: argc as u32, site: 0, code: None };
    vm.top_frame = &raw const frame;
    let result = vm.contain_panic(|vm| vm.check_stack().and_then(|()| body(vm, Args::new(arguments, new_target))));
    vm.top_frame = caller;
    Value::from_result(result)
}

/// The [`Entry`] whose body is a function like a built-in one's.
macro_rules! entry_for {
    ($body:expr) => {{
        use $crate::{Frame, Value, Vm};
        minijs_os::managed! {
            unsafe fn entry(
                vm: *mut Vm,
                argv: *const Value,
                argc: usize,
                target: Value,
                caller: *const Frame,
            ) -> Value {
                let body: $crate::NativeFn = $body;
                // SAFETY: these are an entry's own arguments.
                unsafe { $crate::function::enter_native(vm, argv, argc, target, caller, body) }
            }
        }
        entry
    }};
}
pub(crate) use entry_for;

minijs_os::managed! {
    /// The entry of every built-in function.
    pub(super) unsafe fn native_entry(
        vm: *mut Vm,
        argv: *const Value,
        argc: usize,
        new_target: Value,
        caller: *const Frame,
    ) -> Value {
        // SAFETY: these are an entry's own arguments, and only built-in functions have this entry.
        unsafe {
            let function = Gc::<NativeFunction>::from_address((*argv).bits() as usize);
            (*vm).set_realm(function.realm);
            enter_native(vm, argv, argc, new_target, caller, function.native.call)
        }
    }
}

impl Vm {
    /// Runs an entry, and restores the frame and the realm afterwards.
    ///
    /// # Safety
    /// `argv` is a callee that `entry` can run, `this`, and `argc` arguments, all kept alive until it returns.
    #[inline(always)]
    pub unsafe fn enter(&mut self, entry: Entry, argv: *const Value, argc: usize, new_target: Value) -> Value {
        let (caller, realm) = (self.top_frame, self.realm);
        let vm = std::ptr::from_mut(self);
        // SAFETY: by the caller's promise. There is a trampoline as soon as any entry is machine code.
        let result = unsafe {
            match (*vm).trampoline() {
                Some(trampoline) => trampoline(vm, argv, argc, new_target, caller, entry),
                None => entry(vm, argv, argc, new_target, caller),
            }
        };
        (self.top_frame, self.realm) = (caller, realm);
        result
    }

    /// The fastest call: `argv` is the callee, `this`, then the arguments, and is on the stack or otherwise rooted.
    #[inline(always)]
    pub fn call_argv(&mut self, argv: &[Value]) -> JsResult<Value> {
        self.invoke_entry(argv, Value::UNDEFINED)
    }

    #[inline(always)]
    fn invoke_entry(&mut self, argv: &[Value], new_target: Value) -> JsResult<Value> {
        let [callee, _this, arguments @ ..] = argv else { unreachable!("a call has a callee and a receiver") };
        let Some(entry) = callee.as_object().and_then(|callee| callee.entry()) else {
            return Err(self.not_a_function(*callee));
        };
        // Optimized code that makes no call does not poll on entry, and the caller may be a loop.
        self.poll_interrupts()?;
        // SAFETY: it is the callee's own entry.
        unsafe { self.enter(entry, argv.as_ptr(), arguments.len(), new_target) }.into_result()
    }

    #[inline(always)]
    fn invoke_with(&mut self, callee: Value, this: Value, arguments: &[Value], new_target: Value) -> JsResult<Value> {
        if arguments.len() + 2 > FEW_WORDS {
            return self.invoke_with_many(callee, this, arguments, new_target);
        }
        self.invoke_on_stack::<FEW_WORDS>(callee, this, arguments, new_target)
    }

    #[inline(always)]
    fn invoke_on_stack<const WORDS: usize>(
        &mut self,
        callee: Value,
        this: Value,
        arguments: &[Value],
        new_target: Value,
    ) -> JsResult<Value> {
        assert!(arguments.len() + 2 <= WORDS);
        let mut argv = [std::mem::MaybeUninit::<Value>::uninit(); WORDS];
        for (place, &value) in argv.iter_mut().zip([callee, this].iter().chain(arguments)) {
            place.write(value);
        }
        // SAFETY: this many were just written.
        self.invoke_entry(unsafe { std::slice::from_raw_parts(argv.as_ptr().cast(), arguments.len() + 2) }, new_target)
    }

    #[inline(never)]
    fn invoke_with_many(
        &mut self,
        callee: Value,
        this: Value,
        arguments: &[Value],
        new_target: Value,
    ) -> JsResult<Value> {
        if arguments.len() + 2 <= MAX_STACK_WORDS {
            return self.invoke_on_stack::<MAX_STACK_WORDS>(callee, this, arguments, new_target);
        }
        if arguments.len() > MAX_ARGUMENTS {
            return Err(self.stack_overflow());
        }
        let argv = self.root([&[callee, this], arguments].concat());
        self.invoke_entry(&argv, new_target)
    }

    /// Call. It throws if `callee` is not callable.
    #[inline]
    pub fn call(&mut self, callee: Value, this: Value, arguments: &[Value]) -> JsResult<Value> {
        self.invoke_with(callee, this, arguments, Value::UNDEFINED)
    }

    /// Calls with the elements of an array-like object as the arguments.
    pub fn apply(&mut self, callee: Value, this: Value, list: Value) -> JsResult<Value> {
        self.with_argument_list(list, |vm, arguments| vm.call(callee, this, arguments))
    }

    /// Gives `run` the elements of an array-like object.
    #[inline]
    pub fn with_argument_list<T>(
        &mut self,
        list: Value,
        run: impl FnOnce(&mut Self, &[Value]) -> JsResult<T>,
    ) -> JsResult<T> {
        /// Lists up to this long are copied to the stack, which keeps them alive.
        const SHORT: u64 = 16;
        let object = list.require_object(self, "CreateListFromArrayLike")?;
        let length = object.length_of_array_like(self)?;
        if length > SHORT {
            let arguments = object.leading_elements(self, length)?;
            return run(self, &arguments);
        }
        let mut arguments = [Value::UNDEFINED; SHORT as usize];
        for index in 0..length {
            arguments[index as usize] = object.get_index(self, index)?;
        }
        run(self, &arguments[..length as usize])
    }

    /// Invoke: calls a method of any value.
    pub fn invoke(&mut self, receiver: Value, key: crate::PropertyKey, arguments: &[Value]) -> JsResult<Value> {
        let method = receiver.get(self, key)?;
        self.call(method, receiver, arguments)
    }

    /// `new constructor(...arguments)`. It throws if that is not a constructor.
    pub fn construct(&mut self, constructor: Gc<Object>, arguments: &[Value]) -> JsResult<Gc<Object>> {
        self.construct_with_target(constructor, arguments, constructor)
    }

    /// Construct. Something else keeps the arguments alive.
    pub fn construct_with_target(
        &mut self,
        constructor: Gc<Object>,
        arguments: &[Value],
        new_target: Gc<Object>,
    ) -> JsResult<Gc<Object>> {
        if !constructor.is_constructor() {
            return Err(self.not_a_constructor(constructor.into()));
        }
        let is_base = constructor.has_flag(Object::BASE_CONSTRUCTOR);
        let this = if is_base { Some(self.new_instance(new_target)?) } else { None };
        let result =
            self.invoke_with(constructor.into(), this.map_or(Value::HOLE, Value::from), arguments, new_target.into())?;
        result
            .as_object()
            .or(this)
            .ok_or_else(|| self.type_error("Derived constructors may only return object or undefined"))
    }

    #[cold]
    pub fn not_a_function(&mut self, value: Value) -> Throw {
        self.type_error(format!("{} is not a function", value.describe()))
    }

    #[cold]
    pub fn not_a_constructor(&mut self, value: Value) -> Throw {
        self.type_error(format!("{} is not a constructor", value.describe()))
    }
}
