//! Values to JSON text.

use minijs_object::{
    Args, Gc, Intrinsic, JsResult, JsString, KeyList, Kind, Object, PropertyKey, StringBuilder, Value, Vm, number,
};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::circle::circular_structure;
use super::quote::push_quoted;
use super::{RawJson, root_holder};

const MAX_GAP: usize = 10;

pub(super) fn stringify(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let replacer = args.get(1).as_callable();
    let listed_keys = match args.get(1).as_object() {
        Some(list) if replacer.is_none() && list.value().is_array(vm)? => Some(listed_keys(vm, list)?),
        _ => None,
    };
    let gap = gap(vm, args.get(2))?;
    let mut writer =
        Writer { text: StringBuilder::with_capacity(128), replacer, listed_keys, gap, open: SmallVec::new() };
    let holder = if replacer.is_some() { root_holder(vm, args.get(0)).into() } else { Value::UNDEFINED };
    let key = vm.names.empty;
    let Some(value) = writer.resolve(vm, holder, key, args.get(0))? else { return Ok(Value::UNDEFINED) };
    writer.value(vm, key, value)?;
    Ok(writer.text.finish(vm)?.into())
}

/// The keys that an array given as the replacer names, each once.
fn listed_keys(vm: &mut Vm, list: Gc<Object>) -> JsResult<KeyList> {
    let mut keys = vm.new_list();
    let mut seen = FxHashSet::default();
    for index in 0..list.length_of_array_like(vm)? {
        let item = list.get_index(vm, index)?;
        if item.unwrapped().is_string() || item.unwrapped().is_number() {
            let name = item.to_js_string(vm)?;
            keys.extend(Some(PropertyKey::from_string(vm, name)).filter(|&key| seen.insert(key)));
        }
        vm.poll_interrupts()?;
    }
    Ok(keys)
}

/// One level of indentation, if there is any.
fn gap(vm: &mut Vm, space: Value) -> JsResult<Option<Gc<JsString>>> {
    let gap = if space.unwrapped().is_number() {
        let count = space.to_integer(vm)? as usize;
        vm.string_from_latin1(&[b' '; MAX_GAP][..count.min(MAX_GAP)])
    } else if space.unwrapped().is_string() {
        let string = space.to_js_string(vm)?;
        string.substring(vm, 0, string.len().min(MAX_GAP))
    } else {
        return Ok(None);
    };
    Ok((!gap.is_empty()).then_some(gap))
}

struct Writer {
    text: StringBuilder,
    replacer: Option<Gc<Object>>,
    listed_keys: Option<KeyList>,
    gap: Option<Gc<JsString>>,
    /// The objects being written, each with the key that led to it. The calls that write them keep both alive.
    open: SmallVec<[(PropertyKey, Gc<Object>); 16]>,
}

impl Writer {
    /// What stands for a property's value once `toJSON` and the replacer have had their say, or `None` to leave it out.
    #[inline(always)]
    fn resolve(&self, vm: &mut Vm, holder: Value, key: PropertyKey, mut value: Value) -> JsResult<Option<Value>> {
        let source = if value.is_bigint() { Some(vm.intrinsic(Intrinsic::BigIntPrototype)) } else { value.as_object() };
        if let Some(source) = source
            && let Some(to_json) = source.get_with_receiver(vm, vm.names.to_json, value)?.as_callable()
        {
            let name = key.to_value(vm);
            value = vm.call(to_json.into(), value, &[name])?;
        }
        if let Some(replacer) = self.replacer {
            let name = key.to_value(vm);
            value = vm.call(replacer.into(), holder, &[name, value])?;
        }
        Ok((!value.is_undefined() && !value.is_symbol() && !value.is_callable()).then_some(value))
    }

    #[inline]
    fn value(&mut self, vm: &mut Vm, key: PropertyKey, value: Value) -> JsResult<()> {
        if let Some(string) = value.as_string() {
            push_quoted(vm, &mut self.text, string)?;
        } else if let Some(number) = value.as_number().filter(|number| number.is_finite()) {
            number::with_text(number, |digits| self.text.push_str(digits));
        } else if let Some(object) = value.as_object() {
            return self.object(vm, key, object);
        } else if value.is_bigint() {
            return Err(vm.type_error("Do not know how to serialize a BigInt"));
        } else {
            self.text.push_str(value.as_boolean().map_or("null", |truth| if truth { "true" } else { "false" }));
        }
        Ok(())
    }

    fn object(&mut self, vm: &mut Vm, key: PropertyKey, object: Gc<Object>) -> JsResult<()> {
        if let Some(raw) = object.payload::<RawJson>() {
            self.text.append_string(vm, raw.text)?;
            return Ok(());
        }
        let primitive = match object.primitive_value() {
            Some(wrapped) if wrapped.is_number() => Some(object.value().to_number(vm)?.into()),
            Some(wrapped) if wrapped.is_string() => Some(object.value().to_js_string(vm)?.into()),
            wrapped => wrapped.filter(|wrapped| !wrapped.is_symbol()),
        };
        if let Some(primitive) = primitive {
            return self.value(vm, key, primitive);
        }
        vm.check_stack()?;
        if let Some(start) = self.open.iter().position(|&(_, open)| open == object) {
            return Err(circular_structure(vm, &self.open[start..], key));
        }
        let is_array = object.value().is_array(vm)?;
        let [opener, closer] = *if is_array { b"[]" } else { b"{}" };
        self.open.push((key, object));
        self.text.push_byte(opener);
        let start = self.text.len();
        if is_array { self.elements(vm, object, start) } else { self.properties(vm, object, start) }?;
        self.open.pop();
        if self.text.len() > start {
            self.new_line();
        }
        self.text.push_byte(closer);
        object.keep_alive();
        key.keep_alive();
        self.text.check(vm)
    }

    /// `start` is the length of the text just after the opening bracket.
    fn elements(&mut self, vm: &mut Vm, array: Gc<Object>, start: usize) -> JsResult<()> {
        let length = array.length_of_array_like(vm)?;
        vm.check_string_length(usize::try_from(2 * length).unwrap_or(usize::MAX))?;
        for index in 0..length as u32 {
            let key = PropertyKey::index(index);
            let value = array.fast_element(index).map_or_else(|| array.get(vm, key), Ok)?;
            let value = self.resolve(vm, array.into(), key, value)?;
            self.separate(vm, start)?;
            self.value(vm, key, value.unwrap_or(Value::NULL))?;
        }
        Ok(())
    }

    fn properties(&mut self, vm: &mut Vm, object: Gc<Object>, start: usize) -> JsResult<()> {
        let shape = object.shape();
        let is_plain = object.kind() == Kind::Ordinary && !shape.is_dictionary() && !object.may_have_elements();
        if !is_plain || self.listed_keys.is_some() {
            let keys = self.listed_keys.clone().map_or_else(|| object.enumerable_own_keys(vm), Ok)?;
            return keys.iter().try_for_each(|&key| {
                let value = object.get(vm, key)?;
                self.property(vm, object, key, value, start)
            });
        }
        // A tree shape never changes, so it is its own list of keys, even if the object leaves it meanwhile.
        for own in shape.properties().filter(|own| own.attributes.is_enumerable() && !own.key.is_symbol()) {
            let is_in_slot = object.shape() == shape && !own.attributes.is_accessor();
            let value = if is_in_slot { object.slot(own.index) } else { object.get(vm, own.key)? };
            self.property(vm, object, own.key, value, start)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn property(
        &mut self,
        vm: &mut Vm,
        holder: Gc<Object>,
        key: PropertyKey,
        value: Value,
        start: usize,
    ) -> JsResult<()> {
        let Some(value) = self.resolve(vm, holder.into(), key, value)? else { return Ok(()) };
        self.separate(vm, start)?;
        let name = key.to_value(vm).as_string().expect("symbols are left out");
        push_quoted(vm, &mut self.text, name)?;
        self.text.push_byte(b':');
        if self.gap.is_some() {
            self.text.push_byte(b' ');
        }
        self.value(vm, key, value)
    }

    /// Writes what goes before a member.
    #[inline(always)]
    fn separate(&mut self, vm: &mut Vm, start: usize) -> JsResult<()> {
        if self.text.len() > start {
            self.text.push_byte(b',');
        }
        self.new_line();
        self.text.check(vm)?;
        vm.poll_interrupts()
    }

    #[inline(always)]
    fn new_line(&mut self) {
        if let Some(gap) = self.gap {
            self.text.push_byte(b'\n');
            (0..self.open.len()).for_each(|_| self.text.push_string(gap));
        }
    }
}
