//! `f.arguments` and `f.caller`, which old programs read to look at a sloppy function's running call.
//!
//! The specification puts accessors that throw on `Function.prototype`, and lets sloppy functions have their own. Here,
//! as in V8, they have none, and a read that reaches the throwing accessor from a sloppy function is answered instead.
//!
//! An inlined call keeps neither its callee nor its arguments. So a function that has been asked is not inlined
//! again. Any function can be a caller, so the inlining of all sloppy ones stops when a program that spells out such a
//! read is loaded, or when a running function is asked for its `caller`. A call that is already running inlined at the
//! first read reads as `null`.

use minijs_heap::Gc;
use minijs_parser::ast::FunctionKind;

use crate::{Activation, Closure, Property, PropertyKey, Protector, Template, Value, Vm};

impl Template {
    /// Whether its closures answer to `arguments` and `caller`.
    pub fn is_inspectable(&self) -> bool {
        let info = self.info();
        info.kind() == FunctionKind::Normal && info.is_constructor() && !info.is_strict()
    }
}

impl Vm {
    /// The result of reading `key`, which was found to be `accessor`, if it is one of these two reads.
    #[inline]
    pub(crate) fn inspect_call(&mut self, receiver: Value, key: PropertyKey, accessor: Property) -> Option<Value> {
        let function =
            receiver.downcast::<Closure>().filter(|_| key == self.names.arguments || key == self.names.caller)?;
        let thrower = self.in_realm(function.template.realm(), Self::throwing_accessor);
        (function.template.is_inspectable() && accessor.value == thrower.into()).then(|| {
            if let Some(feedback) = function.template.feedback.get() {
                feedback.note_inspected(self);
            }
            let runs_it = |call: Activation| call.place.is_some_and(|(template, _)| template == function.template);
            if key == self.names.caller && self.activations().any(runs_it) {
                self.break_protector(Protector::NoCallInspection);
            }
            let found = if key == self.names.caller { self.caller_of(function) } else { self.arguments_of(function) };
            found.unwrap_or(Value::NULL)
        })
    }

    fn arguments_of(&mut self, function: Gc<Closure>) -> Option<Value> {
        let frame = self.stack_frames().find(|frame| frame.arguments()[0] == function.into())?;
        let arguments = self.root(frame.arguments()[2..].to_vec());
        Some(self.new_arguments(Some(function.into()), &arguments).into())
    }

    /// Bound functions, `call`, `apply` and eval code are looked through. A strict or built-in caller is not told.
    fn caller_of(&self, function: Gc<Closure>) -> Option<Value> {
        let is_top_level =
            |call: &Activation| call.place.is_some_and(|(code, _)| code.info().kind() == FunctionKind::TopLevel);
        let mut outer = self.activations().skip_while(|call| call.callee != Some(function.object.gc())).skip(1);
        let caller = outer.find(|call| call.is_shown() && !is_top_level(call))?.callee?.downcast::<Closure>()?;
        (!caller.template.info().is_strict()).then(|| caller.into())
    }
}
