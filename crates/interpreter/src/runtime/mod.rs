//! The helpers behind `CallRuntime`. [`Runtime`] says what each one takes and gives.

mod declarations;
mod definitions;
mod disposal;
mod iterators;
mod natives;
mod references;

use minijs_bytecode::{Pc, Runtime};
use minijs_object::{ErrorKind, Gc, Intrinsic, JsResult, Object, PropertyKey, Template, Value, Vm};
use minijs_runtime::{Coroutine, CoroutineKind, Module, direct_eval, run_jobs};

/// One call of a helper.
#[derive(Clone, Copy)]
struct Call<'a> {
    template: Gc<Template>,
    pc: Pc,
    operands: &'a [Value],
}

/// The generator fixes the type of most operands, so these accessors do not throw.
impl Call<'_> {
    fn value(self, index: usize) -> Value {
        self.operands.get(index).copied().unwrap_or(Value::UNDEFINED)
    }

    fn flag(self, index: usize) -> bool {
        self.value(index) == Value::TRUE
    }

    fn integer(self, index: usize) -> u32 {
        self.value(index).as_array_index().expect("the operand is an integer")
    }

    fn cell<T: minijs_object::CellType>(self, index: usize) -> Gc<T> {
        self.value(index).downcast().expect("the operand has its declared type")
    }

    fn object(self, index: usize) -> Gc<Object> {
        self.cell(index)
    }

    fn key(self, vm: &mut Vm, index: usize) -> JsResult<PropertyKey> {
        self.value(index).to_property_key(vm)
    }

    /// How the source spells the value at fault, or else how that value looks.
    fn subject(self, value: Value) -> String {
        self.template.info().subject_at(self.pc).unwrap_or_else(|| value.describe())
    }
}

/// Runs the helper that the instruction at `pc` calls.
pub fn call(vm: &mut Vm, template: Gc<Template>, pc: Pc, function: Runtime, operands: &[Value]) -> JsResult<Value> {
    let call = Call { template, pc, operands };
    let nothing = |()| Value::UNDEFINED;
    match function {
        Runtime::NewTypeError => Ok(type_error(vm, &call.value(0).describe())),
        Runtime::NewReferenceError => Ok(vm.new_error(ErrorKind::ReferenceError, &call.value(0).describe()).into()),
        Runtime::NewNotIterableError => Ok(iterators::not_iterable(vm, call)),
        Runtime::NewNotAsyncIterableError => {
            Ok(type_error(vm, &format!("{} is not async iterable", call.subject(call.value(0)))))
        }
        Runtime::NewNotDestructurableError => Ok(not_destructurable(vm, call)),

        Runtime::DeclareGlobals => declarations::declare_globals(vm, template.info().program()).map(nothing),
        Runtime::DeclareEvalVariables => Ok(declarations::declare_eval_variables(vm, call)),
        Runtime::StoreGlobalBlockFunction => declarations::store_global_block_function(vm, call).map(nothing),
        Runtime::InitializeGlobalLexical => declarations::initialize_global_lexical(vm, call).map(nothing),
        Runtime::DeleteGlobal => declarations::delete_global(vm, call).map(Value::from),

        Runtime::ToObject => call.value(0).to_object(vm).map(Value::from),
        Runtime::HasWithBinding => references::has_with_binding(vm, call).map(Value::from),
        Runtime::HasEvalBinding => references::has_eval_binding(vm, call).map(Value::from),
        Runtime::GetObjectBinding => references::get_object_binding(vm, call),
        Runtime::SetObjectBinding => references::set_object_binding(vm, call).map(nothing),
        Runtime::HasPrivate => references::has_private(vm, call).map(Value::from),
        Runtime::GetSuperKeyed => references::get_super(vm, call),
        Runtime::SetSuperKeyed => references::set_super(vm, call).map(nothing),
        Runtime::IsEval => Ok(vm.is_intrinsic(call.value(0), Intrinsic::Eval).into()),
        Runtime::DirectEval => direct_eval(vm, call.value(2), template, call.integer(1), call.cell(0)),
        Runtime::CallWithArray => references::call_with_array(vm, call),
        Runtime::ConstructWithArray => references::construct_with_array(vm, call),

        Runtime::CloneArray => definitions::clone_array(vm, call.object(0)),
        Runtime::TemplateObject => definitions::template_object(vm, call.object(0), call.object(1)),
        Runtime::SetLiteralPrototype => definitions::set_literal_prototype(vm, call).map(nothing),
        Runtime::CopyDataProperties => definitions::copy_data_properties(vm, call),
        Runtime::SpreadObject => Object::spread_of(vm, call.value(0)).map(Value::from),
        Runtime::SetFunctionName => definitions::set_function_name(vm, call).map(nothing),
        Runtime::DefineMethod => definitions::define_method(vm, call).map(nothing),
        Runtime::DefineGetter => definitions::define_accessor(vm, call, Some(call.value(2)), None).map(nothing),
        Runtime::DefineSetter => definitions::define_accessor(vm, call, None, Some(call.value(2))).map(nothing),
        Runtime::DefineClass => definitions::define_class(vm, call.object(0), call.value(1)),
        Runtime::CreatePrivateName => Ok(minijs_object::Symbol::new_private(vm, call.value(0).as_string()).into()),

        Runtime::IteratorClose => iterators::close(vm, call).map(nothing),
        Runtime::IteratorAbort => iterators::abort(vm, call).map(nothing),
        Runtime::IteratorTake => iterators::take(vm, call),
        Runtime::CreateAsyncFromSyncIterator => iterators::async_from_sync(vm, call.object(0)),

        Runtime::CreateGenerator => Coroutine::new(vm, call.cell(0), CoroutineKind::Generator).map(Value::from),
        Runtime::CreateAsyncGenerator => {
            Coroutine::new(vm, call.cell(0), CoroutineKind::AsyncGenerator).map(Value::from)
        }
        Runtime::CreateAsyncFunction => Coroutine::new(vm, call.cell(0), CoroutineKind::AsyncFunction).map(Value::from),
        Runtime::MarkDelegatedYield => {
            call.cell::<Coroutine>(0).mark_delegated_yield(call.value(1), call.value(2));
            Ok(Value::UNDEFINED)
        }
        Runtime::Await => call.cell::<Coroutine>(0).await_value(vm, call.value(1)),
        Runtime::AsyncResolve => call.cell::<Coroutine>(0).resolve_promise(vm, call.value(1)),
        Runtime::AsyncReject => {
            let promise = call.cell::<Coroutine>(0).promise();
            promise.reject(vm, call.value(1));
            Ok(promise.into())
        }

        Runtime::AddDisposable => disposal::add(vm, call.object(0), call.value(1), call.flag(2)).map(nothing),
        Runtime::DisposeResources => disposal::dispose(vm, call.object(0)),
        Runtime::SuppressError => {
            Ok(call.value(1).present().map_or(call.value(0), |earlier| vm.new_suppressed_error(call.value(0), earlier)))
        }

        Runtime::DynamicImport => {
            Module::import_dynamically(vm, template, pc, call.value(0), call.value(1)).map(Value::from)
        }
        Runtime::ImportMeta => {
            Ok(template.referrer().downcast::<Module>().expect("`import.meta` is in a module").meta(vm)?.into())
        }

        Runtime::ClearFunctionFeedback => Ok(natives::clear_function_feedback(call.value(0))),
        Runtime::HaveSameMap => Ok(natives::have_same_map(call.value(0), call.value(1)).into()),
        Runtime::PerformMicrotaskCheckpoint => run_jobs(vm).map(nothing),
        Runtime::ArrayBufferDetach => natives::detach(vm, call.value(0)).map(nothing),
        Runtime::HeapObjectVerify => Ok(natives::is_well_formed(call.value(0)).into()),
        Runtime::DebugPrint => Ok(natives::debug_print(call.value(0))),
        Runtime::AbortJS => Err(natives::abort(vm, call.value(0))),
        Runtime::PrepareFunctionForOptimization
        | Runtime::OptimizeFunctionOnNextCall
        | Runtime::OptimizeOsr
        | Runtime::NeverOptimizeFunction
        | Runtime::DeoptimizeFunction
        | Runtime::DeoptimizeNow
        | Runtime::GetOptimizationStatus => minijs_runtime::run_tiering_native(vm, function, operands),
    }
}

fn type_error(vm: &mut Vm, message: &str) -> Value {
    vm.new_error(ErrorKind::TypeError, message).into()
}

fn not_destructurable(vm: &mut Vm, call: Call) -> Value {
    let (subject, value) = (call.subject(call.value(0)), call.value(0).describe());
    let message = match call.value(1).as_string() {
        Some(key) => format!("Cannot destructure property '{}' of '{subject}' as it is {value}.", *key),
        None => format!("Cannot destructure '{subject}' as it is {value}."),
    };
    type_error(vm, &message)
}
