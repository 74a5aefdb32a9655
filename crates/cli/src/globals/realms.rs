//! More realms: d8's `Realm`, and test262's `$262`.

use super::{Host, collect_garbage, define, namespace};
use minijs::{Call, Context, Error, Realm, Result, Value};
use std::rc::Rc;

pub fn install(context: &mut Context, host: &Rc<Host>, global: &Value) -> Result<()> {
    let realm = namespace(context, global, "Realm")?;
    define(context, host, &realm, "create", create)?;
    define(context, host, &realm, "createAllowCrossRealmAccess", create)?;
    define(context, host, &realm, "current", |context, host, _| Ok(number_of(host, &context.realm())))?;
    define(context, host, &realm, "owner", |context, host, call| {
        let owner = call.argument::<Value>(context, 0)?.realm(context)?;
        Ok(number_of(host, &owner))
    })?;
    define(context, host, &realm, "global", |context, host, call| {
        let (_, realm) = numbered(context, host, call)?;
        context.in_realm(&realm, |context| Ok(context.global()))
    })?;
    define(context, host, &realm, "eval", |context, host, call| {
        let ((_, realm), source) = (numbered(context, host, call)?, call.argument::<String>(context, 1)?);
        context.in_realm(&realm, |context| context.eval::<Value>(&source))
    })?;
    define(context, host, &realm, "dispose", dispose)?;
    install_shared(context, host, &realm)?;
    if host.flags.expose_262 { install_test262(context, host, global) } else { Ok(()) }
}

/// Defines `Realm.shared`, which has one value in all realms.
fn install_shared(context: &mut Context, host: &Rc<Host>, realm: &Value) -> Result<()> {
    let (reader, writer) = (host.clone(), host.clone());
    let getter = context.new_function("get shared", move || reader.shared.borrow().clone())?;
    let setter = context.new_function("set shared", move |value: Value| drop(writer.shared.replace(value)))?;
    realm.define_accessor(context, "shared", Some(&getter), Some(&setter))
}

fn install_test262(context: &mut Context, host: &Rc<Host>, global: &Value) -> Result<()> {
    let test262 = namespace(context, global, "$262")?;
    test262.define(context, "global", global)?;
    define(context, host, &test262, "gc", collect_garbage)?;
    define(context, host, &test262, "createRealm", |context, host, _| {
        let realm = new_realm(context, host)?;
        context.in_realm(&realm, |context| context.global().get::<Value>(context, "$262"))
    })?;
    define(context, host, &test262, "evalScript", |context, _, call| {
        let source: String = call.argument(context, 0)?;
        context.eval::<Value>(&source)
    })?;
    define(context, host, &test262, "detachArrayBuffer", |context, _, call| {
        call.argument::<Value>(context, 0)?.detach(context)
    })
}

fn new_realm(context: &mut Context, host: &Rc<Host>) -> Result<Realm> {
    let realm = context.new_realm()?;
    context.in_realm(&realm, |context| super::install(context, host)).map(|()| realm)
}

fn create(context: &mut Context, host: &Rc<Host>, _: &Call) -> Result<usize> {
    let realm = new_realm(context, host)?;
    let mut realms = host.realms.borrow_mut();
    realms.push(Some(realm));
    Ok(realms.len() - 1)
}

fn dispose(context: &mut Context, host: &Rc<Host>, call: &Call) -> Result<()> {
    let (number, realm) = numbered(context, host, call)?;
    if number == 0 || realm == context.realm() {
        return Err(Error::new("Invalid realm index"));
    }
    host.realms.borrow_mut()[number] = None;
    Ok(())
}

fn number_of(host: &Host, realm: &Realm) -> Option<usize> {
    host.realms.borrow().iter().position(|known| known.as_ref() == Some(realm))
}

/// The realm that the first argument names.
fn numbered(context: &mut Context, host: &Host, call: &Call) -> Result<(usize, Realm)> {
    let number: usize = call.argument(context, 0)?;
    let realm = host.realms.borrow().get(number).cloned().flatten();
    realm.map(|realm| (number, realm)).ok_or_else(|| Error::new("Invalid realm index"))
}
