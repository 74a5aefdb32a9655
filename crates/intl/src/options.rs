//! Options objects, and the enums whose values are their strings.

use minijs_object::{Gc, JsResult, Object, Value, Vm};

/// An option that is one of a few strings.
pub(crate) trait Choice: Copy + 'static {
    const ALL: &[Self];

    fn text(self) -> &'static str;

    fn parse(text: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|choice| choice.text() == text)
    }
}

/// Declares enums that implement [`Choice`].
macro_rules! choices {
    ($($(#[$attribute:meta])* $visibility:vis enum $name:ident { $($variant:ident = $text:literal),* $(,)? })*) => {$(
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        $visibility enum $name { $($variant),* }

        impl $crate::options::Choice for $name {
            const ALL: &[Self] = &[$(Self::$variant),*];

            fn text(self) -> &'static str {
                match self { $(Self::$variant => $text),* }
            }
        }
    )*};
}

choices! {
    pub(crate) enum Width { Long = "long", Short = "short", Narrow = "narrow" }

    /// Both are done by lookup, which the spec allows.
    enum LocaleMatcher { Lookup = "lookup", BestFit = "best fit" }
}

/// An options argument that has been checked, and not yet read.
#[derive(Clone, Copy)]
pub(crate) struct Options(Option<Gc<Object>>);

impl Options {
    /// GetOptionsObject.
    pub(crate) fn strict(vm: &mut Vm, argument: Value) -> JsResult<Self> {
        if !argument.is_undefined() && !argument.is_object() {
            return Err(vm.type_error(format!("Options must be an object, not {}", argument.describe_with_type())));
        }
        Ok(Self(argument.as_object()))
    }

    /// CoerceOptionsToObject, which the older services use.
    pub(crate) fn coerce(vm: &mut Vm, argument: Value) -> JsResult<Self> {
        argument.defined().map(|options| options.to_object(vm)).transpose().map(Self)
    }

    pub(crate) fn get(self, vm: &mut Vm, name: &str) -> JsResult<Option<Value>> {
        let Some(object) = self.0 else { return Ok(None) };
        let key = vm.key(name);
        Ok(object.get(vm, key)?.defined())
    }

    pub(crate) fn string(self, vm: &mut Vm, name: &str) -> JsResult<Option<String>> {
        self.get(vm, name)?.map(|value| value.to_rust_string(vm)).transpose()
    }

    pub(crate) fn boolean(self, vm: &mut Vm, name: &str) -> JsResult<Option<bool>> {
        Ok(self.get(vm, name)?.map(Value::to_boolean))
    }

    pub(crate) fn choice<T: Choice>(self, vm: &mut Vm, name: &str) -> JsResult<Option<T>> {
        self.choice_among(vm, name, T::ALL)
    }

    pub(crate) fn choice_among<T: Choice>(self, vm: &mut Vm, name: &str, allowed: &[T]) -> JsResult<Option<T>> {
        self.string(vm, name)?.map(|text| choose(vm, &text, name, allowed)).transpose()
    }

    /// GetNumberOption.
    pub(crate) fn integer(self, vm: &mut Vm, name: &str, least: u16, most: u16) -> JsResult<Option<u16>> {
        let value = self.get(vm, name)?;
        integer_in_range(vm, value, name, least, most)
    }

    pub(crate) fn locale_matcher(self, vm: &mut Vm) -> JsResult<()> {
        self.choice::<LocaleMatcher>(vm, "localeMatcher").map(drop)
    }

    /// An option that stands for the value of a key of the Unicode extension, in lower case.
    pub(crate) fn unicode_type(self, vm: &mut Vm, name: &str) -> JsResult<Option<String>> {
        self.string(vm, name)?.map(|text| unicode_type(vm, &text, name)).transpose()
    }
}

pub(crate) fn unicode_type(vm: &mut Vm, text: &str, name: &str) -> JsResult<String> {
    let is_subtag = |part: &str| (3..=8).contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_alphanumeric());
    if !text.split('-').all(is_subtag) {
        return Err(vm.range_error(format!("Invalid {name}: {}", excerpt(text))));
    }
    Ok(text.to_ascii_lowercase())
}

pub(crate) fn choose<T: Choice>(vm: &mut Vm, text: &str, name: &str, allowed: &[T]) -> JsResult<T> {
    allowed.iter().copied().find(|choice| choice.text() == text).ok_or_else(|| {
        let texts: Vec<_> = allowed.iter().map(|choice| choice.text()).collect();
        vm.range_error(format!("Value {} out of range for {name}: expected {}", excerpt(text), texts.join(", ")))
    })
}

/// DefaultNumberOption.
pub(crate) fn integer_in_range(
    vm: &mut Vm,
    value: Option<Value>,
    name: &str,
    least: u16,
    most: u16,
) -> JsResult<Option<u16>> {
    let Some(value) = value else { return Ok(None) };
    let number = value.to_number(vm)?;
    if !(f64::from(least)..=f64::from(most)).contains(&number) {
        return Err(vm.range_error(format!("{name} value is out of range: expected {least} to {most}")));
    }
    Ok(Some(number as u16))
}

/// As much of a script's text as an error message should repeat.
pub(crate) fn excerpt(text: &str) -> &str {
    &text[..text.floor_char_boundary(100)]
}
