//! The realms and the compiler behind `node:vm`.

use super::Exports;
use minijs::{Call, Context, ErrorKind, Realm, Result, Type, Value};
use std::rc::Rc;
use std::time::Duration;

struct Script {
    name: String,
    source: String,
}

pub(crate) fn create(cx: &mut Context) -> Result<Value> {
    let mut vm = Exports::new(cx)?;
    // Gives a handle, and the global object.
    vm.variadic("createRealm", |cx, _| {
        let realm = cx.new_realm()?;
        let global = cx.in_realm(&realm, |cx| Ok(cx.global()))?;
        Ok(vec![cx.new_host_object(&Value::UNDEFINED, realm)?, global])
    })?;
    vm.variadic("compile", |cx, call| {
        let script = Script { name: call.argument(cx, 0)?, source: call.argument(cx, 1)? };
        cx.check_script(&script.name, script.source.as_str())?;
        cx.new_host_object(&Value::UNDEFINED, script)
    })?;
    vm.variadic("run", run)?;
    // `(realm, name, source, parameters)`.
    vm.variadic("compileFunction", |cx, call| {
        let realm = realm_argument(cx, call)?;
        let name: String = call.argument(cx, 1)?;
        let source: String = call.argument(cx, 2)?;
        let parameters: Vec<String> = call.argument(cx, 3)?;
        let parameters: Vec<&str> = parameters.iter().map(String::as_str).collect();
        cx.in_realm(&realm, |cx| cx.compile_function(&name, &parameters, source))
    })?;
    Ok(vm.object)
}

/// The first argument: a handle, or nothing for the program's own realm.
fn realm_argument(cx: &mut Context, call: &Call) -> Result<Realm> {
    let handle: Value = call.argument(cx, 0)?;
    if handle.type_of() == Type::Undefined {
        Ok(cx.realm())
    } else {
        handle.host_data::<Realm>(cx).map(Rc::unwrap_or_clone)
    }
}

/// `(realm, script, milliseconds)`: the script's value in an array, or nothing if the time ran out.
fn run(cx: &mut Context, call: &Call) -> Result<Option<Vec<Value>>> {
    let realm = realm_argument(cx, call)?;
    let script: Rc<Script> = call.argument(cx, 1)?;
    let timeout = call.argument::<Option<u64>>(cx, 2)?.map(Duration::from_millis);
    let evaluate =
        |cx: &mut Context| cx.in_realm(&realm, |cx| cx.eval_script::<Value>(&script.name, script.source.as_str()));
    let result = match timeout {
        Some(timeout) => cx.with_time_limit(timeout, evaluate),
        None => evaluate(cx),
    };
    match result {
        Err(error) if timeout.is_some() && error.kind() == ErrorKind::TimeLimit => Ok(None),
        result => result.map(|value| Some(vec![value])),
    }
}
