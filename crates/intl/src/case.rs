//! The languages whose upper and lower case differ from everyone else's.

use icu_casemap::CaseMapper;
use icu_locale::langid;
use minijs_object::{JsResult, Value, Vm};

use crate::locale::{canonicalize_locale_list, default_locale};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Case {
    Lower,
    Upper,
}

type Mapping = fn(&str) -> String;

/// The mapping that `toLocaleLowerCase` or `toLocaleUpperCase` uses for `locales`, unless it is the ordinary one.
pub fn special_case_mapping(vm: &mut Vm, locales: Value, case: Case) -> JsResult<Option<Mapping>> {
    let first = canonicalize_locale_list(vm, locales)?.into_iter().next();
    let tag = first.unwrap_or_else(|| default_locale(vm));
    Ok(Some(match (tag.locale.id.language.as_str(), case) {
        ("tr" | "az", Case::Lower) => |text| CaseMapper::new().lowercase_to_string(text, &langid!("tr")).into_owned(),
        ("tr" | "az", Case::Upper) => |text| CaseMapper::new().uppercase_to_string(text, &langid!("tr")).into_owned(),
        ("lt", Case::Lower) => |text| CaseMapper::new().lowercase_to_string(text, &langid!("lt")).into_owned(),
        ("lt", Case::Upper) => |text| CaseMapper::new().uppercase_to_string(text, &langid!("lt")).into_owned(),
        ("el", Case::Upper) => |text| CaseMapper::new().uppercase_to_string(text, &langid!("el")).into_owned(),
        _ => return Ok(None),
    }))
}
