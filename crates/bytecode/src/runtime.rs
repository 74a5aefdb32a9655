//! The helpers that `CallRuntime` reaches: everything too rare to deserve an instruction in both tiers.
//!
//! Names and messages are passed as strings, and flags as booleans. A helper with nothing to say gives `undefined`.

macro_rules! runtime_functions {
    (
        helpers { $($(#[$doc:meta])* $helper:ident,)* }
        natives { $($native:ident,)* }
    ) => {
        /// A helper function. Each one's comment starts with its operands.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
        #[repr(u8)]
        pub enum Runtime {
            $($(#[$doc])* $helper,)*
            $(#[doc = concat!("`%", stringify!($native), "(...)`")] $native,)*
        }

        impl Runtime {
            /// The helper that natives syntax calls by this name, given without its `%`.
            pub fn native_named(name: &str) -> Option<Runtime> {
                match name.strip_prefix('_').unwrap_or(name) {
                    $(stringify!($native) => Some(Runtime::$native),)*
                    _ => None,
                }
            }
        }
    };
}

runtime_functions! {
    helpers {
        /// `(message)`: a new error, which the bytecode then throws.
        NewTypeError,
        /// `(message)`
        NewReferenceError,
        /// `(value)`: the TypeError for a value that is not iterable.
        NewNotIterableError,
        /// `(value)`: the TypeError for a value that is not async iterable.
        NewNotAsyncIterableError,
        /// `(value, first key or undefined)`: the TypeError for destructuring `undefined` or `null`.
        NewNotDestructurableError,

        /// `()`: checks and creates the global bindings that the running script or eval declares.
        DeclareGlobals,
        /// `(object or undefined)`: adds the running eval's `var`s to its caller's object for them, and gives that.
        DeclareEvalVariables,
        /// `(name, closure)`: copies a block's function to its global Annex B `var`, if one could be declared.
        StoreGlobalBlockFunction,
        /// `(name, value)`: initializes a script-level `let`, `const` or `class`.
        InitializeGlobalLexical,
        /// `(name)`: `delete name`, for a global.
        DeleteGlobal,

        /// `(value)`: the object of a `with` statement.
        ToObject,
        /// `(object, name)`: whether the object of a `with` statement has a binding that is not unscopable.
        HasWithBinding,
        /// `(object or undefined, name)`: whether an eval has declared this `var`.
        HasEvalBinding,
        /// `(object, name, strict)`: reads a binding that was found in an object.
        GetObjectBinding,
        /// `(object, name, value, strict)`: writes a binding that was found in an object.
        SetObjectBinding,
        /// `(function)`: whether it is the running realm's `eval`.
        IsEval,
        /// `(context, index into Bytecode::eval_sites, source)`
        DirectEval,

        /// `(list)`: a fresh array with the elements of a constant list.
        CloneArray,
        /// `(cooked list, raw list)`: makes the first into a template object, unless it is one already.
        TemplateObject,
        /// `(object, prototype)`: `__proto__: prototype` in a literal.
        SetLiteralPrototype,
        /// `(target, source, excluded keys...)`: CopyDataProperties. Gives the target.
        CopyDataProperties,
        /// `(source)`: a new object with what CopyDataProperties takes from the source.
        SpreadObject,
        /// `(function, key, prefix or undefined)`: names an anonymous function after a computed key.
        SetFunctionName,
        /// `(object, key, function)`: defines a method that is not enumerable.
        DefineMethod,
        /// `(object, key, function, enumerable)`
        DefineGetter,
        /// `(object, key, function, enumerable)`
        DefineSetter,
        /// `(constructor, heritage or the hole)`: links a class to its parent, and gives its new prototype object.
        DefineClass,
        /// `(description)`: a new private symbol.
        CreatePrivateName,
        /// `(private symbol, object)`: `#name in object`.
        HasPrivate,
        /// `(holder, key, receiver)`: `super[key]`.
        GetSuperKeyed,
        /// `(holder, key, receiver, value, strict)`: `super[key] = value`.
        SetSuperKeyed,
        /// `(callee, receiver, array)`: a call with the array's elements as arguments.
        CallWithArray,
        /// `(callee, new.target, array)`
        ConstructWithArray,

        /// `(iterator, next, index)`: IteratorClose. If `next` is the hole, the iterator is an array being walked.
        IteratorClose,
        /// `(iterator, next, index)`: as `IteratorClose`, while an exception is on its way, so its own are dropped.
        IteratorAbort,
        /// `(iterable, count)`: an array of its first `count` values, padded with `undefined`. Closes the iterator.
        IteratorTake,
        /// `(iterator)`: CreateAsyncFromSyncIterator.
        CreateAsyncFromSyncIterator,

        /// `(callee)`: a generator object, which is its own coroutine. The bytecode then suspends with it as the value.
        /// A later `Suspend` is a `yield` of a bare value, and `Return` is the end.
        CreateGenerator,
        /// `(coroutine, iterator, next)`: the next `Suspend` gives an iterator result to pass on as it is, for `yield*`.
        MarkDelegatedYield,
        /// `(callee)`: as `CreateGenerator`. A `Suspend` that follows no `Await` is a `yield`; the bytecode has
        /// already awaited what it yields or returns, and awaits what a `return` resumption sends.
        CreateAsyncGenerator,
        /// `(callee)`: the coroutine of an async function or module, with its promise.
        CreateAsyncFunction,
        /// `(coroutine, value)`: arranges for resumption when the value settles. Gives the value to suspend with.
        Await,
        /// `(coroutine, value)`: resolves an async function's promise, and gives it.
        AsyncResolve,
        /// `(coroutine, exception)`: rejects an async function's promise, and gives it.
        AsyncReject,

        /// `(stack, value, is async)`: records a `using` declaration's resource in an array.
        AddDisposable,
        /// `(stack)`: disposes of resources until one throws or gives a value to await. Gives the hole at the end.
        DisposeResources,
        /// `(exception, earlier exception or the hole)`: the exception, as a SuppressedError if there was an earlier.
        SuppressError,

        /// `(specifier, options)`: `import(...)`.
        DynamicImport,
        /// `()`: `import.meta`.
        ImportMeta,
    }
    natives {
        PrepareFunctionForOptimization,
        OptimizeFunctionOnNextCall,
        OptimizeOsr,
        NeverOptimizeFunction,
        DeoptimizeFunction,
        DeoptimizeNow,
        ClearFunctionFeedback,
        GetOptimizationStatus,
        HaveSameMap,
        PerformMicrotaskCheckpoint,
        ArrayBufferDetach,
        HeapObjectVerify,
        DebugPrint,
        AbortJS,
    }
}
