//! Private fields, which are own data properties under private symbols.

use minijs_object::{JsResult, KeyedSite, PropertyKey, PropertySite, Value, Vm};

use super::store::Write;
use super::{Origin, Site, load, store};

/// The site's cache, if that is for this name. A class that is evaluated again has new names.
#[inline(always)]
fn cache_for(site: &KeyedSite, name: Value) -> Option<&PropertySite> {
    site.constant_name().filter(|cache| cache.key().bits() == name.bits())
}

fn key_of(name: Value) -> PropertyKey {
    name.as_symbol().expect("a private name is a symbol").into()
}

fn spelling(key: PropertyKey) -> String {
    key.as_symbol().and_then(|symbol| symbol.description()).map_or_else(String::new, |text| text.to_rust_string())
}

#[inline(always)]
pub(crate) fn get(vm: &mut Vm, at: Site, site: u32, object: Value, name: Value) -> JsResult<Value> {
    let site = at.keyed(site);
    if let Some(cache) = cache_for(site, name)
        && let Some(value) = load::try_cached(cache, object)
    {
        return Ok(value);
    }
    get_slowly(vm, at.miss(), site, object, key_of(name))
}

#[inline(never)]
fn get_slowly(vm: &mut Vm, origin: Origin, site: &KeyedSite, object: Value, key: PropertyKey) -> JsResult<Value> {
    let Some(property) = object.as_object().and_then(|object| object.get_private(vm, key)) else {
        let name = spelling(key);
        return Err(
            vm.type_error(format!("Cannot read private member {name} from an object whose class did not declare it"))
        );
    };
    match site.record_name(origin.feedback, key) {
        Some(cache) if !cache.is_megamorphic() => load::load(vm, origin, cache, object, object),
        _ => Ok(property.value),
    }
}

#[inline(always)]
pub(crate) fn set(vm: &mut Vm, at: Site, site: u32, [object, name, value]: [Value; 3], write: Write) -> JsResult<()> {
    let site = at.keyed(site);
    if let Some(cache) = cache_for(site, name)
        && store::try_cached(cache, object, value).is_some()
    {
        return Ok(());
    }
    at.outline(vm, move |vm, origin| match site.record_name(origin.feedback, key_of(name)) {
        Some(cache) => store::store(vm, origin, cache, object, value, write),
        None => write.perform(vm, object, key_of(name), value),
    })
}

/// Overwrites a field that must be there, or adds one that must not.
pub(super) fn write(vm: &mut Vm, target: Value, key: PropertyKey, value: Value, write: Write) -> JsResult<()> {
    let adds = write == Write::DefinePrivate;
    match target.as_object() {
        Some(object) if object.get_private(vm, key).is_some() != adds => {
            object.set_private(vm, key, value);
            Ok(())
        }
        _ if adds => Err(vm.type_error(format!("Cannot initialize {} twice on the same object", spelling(key)))),
        _ => {
            let name = spelling(key);
            Err(vm
                .type_error(format!("Cannot write private member {name} to an object whose class did not declare it")))
        }
    }
}
