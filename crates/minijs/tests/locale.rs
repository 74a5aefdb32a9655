//! The default locale, which a host sets.

use minijs::{Engine, Options, Result};

fn engine_in(locale: &str) -> Result<Engine> {
    let mut options = Options::default();
    options.locale = Some(locale.to_owned());
    Engine::with_options(options)
}

#[test]
#[cfg(feature = "intl")]
fn each_engine_has_its_own() {
    let code = "(1234.5).toLocaleString()";
    assert_eq!(engine_in("de-DE").unwrap().eval::<String>(code).unwrap(), "1.234,5");
    assert_eq!(Engine::new().eval::<String>(code).unwrap(), "1,234.5");
}

#[test]
fn one_that_is_no_language_tag_is_refused() {
    let Err(error) = engine_in("de_DE.UTF-8") else { panic!("it was accepted") };
    assert_eq!(error.message(), "the locale \"de_DE.UTF-8\" is not a language tag such as \"de-CH\"");
}
