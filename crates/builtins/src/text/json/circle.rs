//! The error for a value that contains itself, which shows the way round as V8 does.

use minijs_object::{Gc, Object, PropertyKey, Throw, Vm};

/// `circle` has the objects on the way, each with the key that led to it, and `closing` leads back to the first.
#[cold]
pub(super) fn circular_structure(vm: &mut Vm, circle: &[(PropertyKey, Gc<Object>)], closing: PropertyKey) -> Throw {
    let step = |&(key, object): &(PropertyKey, Gc<Object>)| format!("|     {} -> {}", member(key), described(object));
    let mut lines = vec![format!("--> starting at {}", described(circle[0].1))];
    match &circle[1..] {
        [first, _, .., last] => lines.extend([step(first), "|     ...".to_owned(), step(last)]),
        few => lines.extend(few.iter().map(step)),
    }
    lines.push(format!("--- {} closes the circle", member(closing)));
    vm.type_error(format!("Converting circular structure to JSON\n    {}", lines.join("\n    ")))
}

fn member(key: PropertyKey) -> String {
    if key.is_index() { format!("index {key}") } else { format!("property '{key}'") }
}

fn described(object: Gc<Object>) -> String {
    format!("object with constructor '{}'", object.constructor_name().as_deref().unwrap_or("Object"))
}
