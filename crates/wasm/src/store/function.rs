//! The objects of functions, which are also the references to them, and calls of them from Rust.

use minijs_heap::Gc;
use minijs_object::{Args, Attributes, JsResult, Native, NativeFunction, Property, Value, Vm};

use super::instance::Instance;
use super::values::{Bits, NO_JS_VALUE, all_from_js};
use crate::code::Engine;
use crate::layout::Record;
use crate::translate::Wrapper;
use crate::types::DefinedType;

static NATIVE: Native = Native::function("", 0, call_from_js);

/// How often JavaScript calls a function through Rust, before it gets an entry in machine code.
const CALLS_BEFORE_ENTRY: i32 = 8;

/// The positions of the captured values.
const INSTANCE: usize = 0;
const RECORD: usize = 1;
const CALLS: usize = 2;

#[derive(Clone, Copy)]
pub struct Function(Gc<NativeFunction>);

impl Function {
    pub fn of(value: Value) -> Option<Self> {
        value.downcast::<NativeFunction>().filter(|function| std::ptr::eq(function.native, &NATIVE)).map(Self)
    }

    /// The one object of an instance's function.
    pub fn object(vm: &mut Vm, instance: Instance, index: u32) -> Value {
        let module = instance.module();
        instance.cached(module.layout.functions.at(index), || {
            let captured = [instance.0.into(), Value::int32(module.layout.records.at(index)), Value::int32(0)];
            let function = vm.in_realm(instance.realm(), |vm| vm.new_native_closure(&NATIVE, &captured));
            let length = module.functions[index as usize].signature().parameters.len();
            let name = vm.string(&index.to_string());
            for (key, value) in [(vm.names.length, length.into()), (vm.names.name, name.into())] {
                function.put_named(vm, key, Property::data(value, Attributes::CONFIGURABLE));
            }
            function.into()
        })
    }

    fn record(&self) -> &Record {
        let instance = Instance(self.0.captured(INSTANCE).downcast().expect("a function has its instance"));
        // SAFETY: that is the offset of a record, in an instance that the function keeps alive.
        unsafe { &*instance.place(self.0.captured(RECORD).as_int32().expect("a function has its record")) }
    }

    pub fn ty(self) -> &'static DefinedType {
        self.record().ty
    }

    /// The arguments have the function's types. The results are to be used or kept before the next allocation.
    pub fn call(self, vm: &mut Vm, arguments: &[Bits]) -> JsResult<Vec<Bits>> {
        let engine = Engine::of(vm);
        let entry = engine.entry(vm, Wrapper::FromRust, self.ty())?;
        engine.transfer.write(arguments);
        let argv = [self.0.into(), Value::UNDEFINED];
        // SAFETY: the entry is the one for this function's type, and the stack keeps the function alive.
        unsafe { vm.enter(entry, argv.as_ptr(), 0, Value::UNDEFINED) }.into_result()?;
        Ok(engine.transfer.read(&self.ty().signature().results))
    }

    fn count_call(self, vm: &mut Vm) -> JsResult<()> {
        let calls = self.0.captured(CALLS).as_int32().unwrap_or(0);
        if calls <= CALLS_BEFORE_ENTRY {
            self.0.set_captured(CALLS, Value::int32(calls + 1));
        }
        if calls == CALLS_BEFORE_ENTRY && Wrapper::takes_js_values(self.ty().signature()) {
            self.0.entry.set(Engine::of(vm).entry(vm, Wrapper::FromJs, self.ty())?);
        }
        Ok(())
    }
}

/// The general case of a call from JavaScript.
fn call_from_js(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let function = Function::of(args.callee().into()).expect("only functions of instances have this body");
    let signature = function.ty().signature();
    if !signature.has_js_values() {
        return Err(vm.type_error(NO_JS_VALUE));
    }
    function.count_call(vm)?;
    let arguments = all_from_js(vm, &signature.parameters, |index| args.get(index))?;
    let results = function.call(vm, &arguments)?;
    let mut results = results.into_iter().zip(&signature.results);
    if results.len() <= 1 {
        return results.next().map_or(Ok(Value::UNDEFINED), |(result, &ty)| result.to_js(vm, ty));
    }
    vm.without_collection(|vm| {
        let values: JsResult<Vec<Value>> = results.map(|(result, &ty)| result.to_js(vm, ty)).collect();
        Ok(vm.array_from(&values?).into())
    })
}
