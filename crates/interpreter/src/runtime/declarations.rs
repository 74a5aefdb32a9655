//! The bindings that scripts and sloppy evals create outside themselves.

use minijs_bytecode::{Name, Program, ProgramKind};
use minijs_object::{Attributes, JsResult, PropertyDescriptor, PropertyKey, Throw, Value, Vm};

use super::Call;

fn key_of(vm: &mut Vm, program: &Program, name: Name) -> PropertyKey {
    PropertyKey::from_interned(vm.intern_text(program.text(name)))
}

fn already_declared(vm: &mut Vm, key: PropertyKey) -> Throw {
    vm.syntax_error(format!("Identifier '{key}' has already been declared"))
}

/// GlobalDeclarationInstantiation, or that of an eval. Functions start as `undefined`; the bytecode assigns them.
pub(super) fn declare_globals(vm: &mut Vm, program: &Program) -> JsResult<()> {
    check_globals(vm, program)?;
    let (realm, global, declarations) = (vm.realm(), vm.global_object(), &program.declarations);
    let mut attributes = Attributes::DEFAULT;
    attributes.set(Attributes::CONFIGURABLE, program.kind == ProgramKind::Eval);
    let blank = PropertyDescriptor::data(Value::UNDEFINED, attributes);

    for &name in &declarations.functions {
        let key = key_of(vm, program, name);
        if global.get_own_property(vm, key)?.is_none_or(|existing| existing.attributes.is_configurable()) {
            global.define_or_throw(vm, key, &blank)?;
        }
    }
    for &name in declarations.block_functions.iter().chain(&declarations.vars) {
        let key = key_of(vm, program, name);
        if realm.lexical(key).is_none() && !global.has_own_property(vm, key)? {
            global.define_own_property(vm, key, &blank)?;
        }
    }
    for &(name, is_constant) in &declarations.lexicals {
        let key = key_of(vm, program, name);
        realm.declare_lexical(vm, key, is_constant);
    }
    Ok(())
}

/// Throws, before anything is declared, if any declaration cannot be made.
fn check_globals(vm: &mut Vm, program: &Program) -> JsResult<()> {
    let (realm, global, declarations) = (vm.realm(), vm.global_object(), &program.declarations);
    for &(name, _) in &declarations.lexicals {
        let key = key_of(vm, program, name);
        let is_restricted = global.get_own_property(vm, key)?.is_some_and(|it| !it.attributes.is_configurable());
        if is_restricted || (program.kind != ProgramKind::Repl && realm.lexical(key).is_some()) {
            return Err(already_declared(vm, key));
        }
    }
    let names = || declarations.functions.iter().chain(&declarations.vars);
    for &name in names() {
        let key = key_of(vm, program, name);
        if realm.lexical(key).is_some() {
            return Err(already_declared(vm, key));
        }
    }
    let is_extensible = global.is_extensible(vm)?;
    for (index, &name) in names().enumerate() {
        let key = key_of(vm, program, name);
        let is_function = index < declarations.functions.len();
        match global.get_own_property(vm, key)?.map(|existing| existing.attributes) {
            None if !is_extensible => {
                return Err(vm.type_error(format!("Cannot define property {key}, object is not extensible")));
            }
            Some(it) if is_function && !it.is_configurable() && !(it.is_writable() && it.is_enumerable()) => {
                return Err(vm.type_error(format!("Cannot redefine property: {key}")));
            }
            _ => {}
        }
    }
    Ok(())
}

pub(super) fn declare_eval_variables(vm: &mut Vm, call: Call) -> Value {
    let object = call.value(0).as_object().unwrap_or_else(|| vm.new_dictionary_object(None, 0));
    let program = call.template.info().program();
    let declarations = &program.declarations;
    for &name in declarations.block_functions.iter().chain(&declarations.functions).chain(&declarations.vars) {
        let key = key_of(vm, program, name);
        if object.find_own(vm, key).is_none() {
            object.add(vm, key, Value::UNDEFINED, Attributes::DEFAULT);
        }
    }
    object.into()
}

pub(super) fn store_global_block_function(vm: &mut Vm, call: Call) -> JsResult<()> {
    let key = call.key(vm, 0)?;
    if vm.realm().lexical(key).is_some() {
        return Ok(());
    }
    vm.global_object().value().set(vm, key, call.value(1), false)
}

pub(super) fn initialize_global_lexical(vm: &mut Vm, call: Call) -> JsResult<()> {
    let key = call.key(vm, 0)?;
    vm.realm().lexical(key).expect("the script declared it").set(vm, call.value(1));
    Ok(())
}

pub(super) fn delete_global(vm: &mut Vm, call: Call) -> JsResult<bool> {
    let key = call.key(vm, 0)?;
    Ok(vm.realm().lexical(key).is_none() && vm.global_object().delete(vm, key)?)
}
