//! Global variables and module bindings, which live in property cells.

use minijs_object::{GlobalBinding, GlobalSite, JsResult, PropertyCell, Throw, Value, Vm};

use super::misc::uninitialized;
use super::{Origin, Site};

/// Unless `must_exist`, a name that is missing gives `undefined`.
#[inline(always)]
pub(crate) fn load(vm: &mut Vm, at: Site, site: u32, must_exist: bool) -> JsResult<Value> {
    let site = at.global(site);
    match site.cell.get().and_then(|cell| cell.get().present()) {
        Some(value) => Ok(value),
        None => look_up(vm, at.miss(), site, must_exist),
    }
}

#[cold]
fn not_defined(vm: &mut Vm, site: &GlobalSite) -> Throw {
    vm.reference_error(format!("{} is not defined", site.name))
}

#[inline(never)]
fn look_up(vm: &mut Vm, origin: Origin, site: &GlobalSite, must_exist: bool) -> JsResult<Value> {
    let realm = origin.feedback.realm;
    if let Some(GlobalBinding::Lexical(cell) | GlobalBinding::Property(cell)) = realm.find_global(vm, site.name) {
        site.cell.set(origin.feedback, Some(cell));
        return cell.get().present().ok_or_else(|| uninitialized(vm, &site.name.to_string()));
    }
    match realm.global_object().has_property(vm, site.name)? {
        true => realm.global_object().get(vm, site.name),
        false if must_exist => Err(not_defined(vm, site)),
        false => Ok(Value::UNDEFINED),
    }
}

#[inline(always)]
pub(crate) fn store(vm: &mut Vm, at: Site, site: u32, value: Value, strict: bool) -> JsResult<()> {
    let site = at.global(site);
    // A store's site holds only cells that can be written.
    match site.cell.get().filter(|cell| !cell.get().is_hole()) {
        Some(cell) if cell.try_set_quietly(value) => Ok(()),
        _ => store_slowly(vm, at.miss(), site, value, strict),
    }
}

#[inline(never)]
fn store_slowly(vm: &mut Vm, origin: Origin, site: &GlobalSite, value: Value, strict: bool) -> JsResult<()> {
    let realm = origin.feedback.realm;
    let cached = site.cell.get().filter(|cell| !cell.get().is_hole()).map(GlobalBinding::Property);
    match cached.or_else(|| realm.find_global(vm, site.name)) {
        Some(GlobalBinding::Lexical(cell)) if cell.get().is_hole() => Err(uninitialized(vm, &site.name.to_string())),
        Some(GlobalBinding::Lexical(cell)) if cell.is_read_only() => {
            Err(vm.type_error("Assignment to constant variable."))
        }
        Some(GlobalBinding::Lexical(cell) | GlobalBinding::Property(cell)) if !cell.is_read_only() => {
            site.cell.set(origin.feedback, Some(cell));
            cell.set(vm, value);
            Ok(())
        }
        _ if strict && !realm.global_object().has_property(vm, site.name)? => Err(not_defined(vm, site)),
        _ => realm.global_object().value().set(vm, site.name, value, strict),
    }
}

#[inline(never)]
pub(crate) fn store_cell(vm: &mut Vm, cell: Value, value: Value) -> JsResult<()> {
    cell.downcast::<PropertyCell>().expect("the register holds a module's cell").set(vm, value);
    Ok(())
}
