//! The default locale, which the shell takes from the environment.

#![cfg(feature = "intl")]

use std::process::Command;

fn default_locale(variables: &[(&str, &str)]) -> String {
    let mut command = Command::new(env!("CARGO_BIN_EXE_minijs"));
    command.env_remove("LC_ALL").env_remove("LC_MESSAGES").env_remove("LANG").envs(variables.iter().copied());
    let code = "new Intl.Collator().resolvedOptions().locale + ' ' + (1.5).toLocaleString()";
    let output = command.args(["-p", code]).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap().trim_end().to_owned()
}

#[test]
fn the_first_variable_that_is_set_decides() {
    assert_eq!(default_locale(&[("LANG", "de_DE.UTF-8@euro")]), "de-DE 1,5");
    assert_eq!(default_locale(&[("LANG", "de_DE"), ("LC_MESSAGES", "ja_JP")]), "ja-JP 1.5");
    assert_eq!(default_locale(&[("LC_MESSAGES", "ja_JP"), ("LC_ALL", "fr")]), "fr 1,5");
    assert_eq!(default_locale(&[("LANG", "de_DE"), ("LC_ALL", "")]), "de-DE 1,5");
}

#[test]
fn american_english_stands_in_for_what_has_no_data() {
    assert_eq!(default_locale(&[]), "en-US 1.5");
    for value in ["C.UTF-8", "POSIX", "tlh_XX", "not a locale", "de__DE", "/usr/lib/locale"] {
        assert_eq!(default_locale(&[("LANG", "de_DE"), ("LC_ALL", value)]), "en-US 1.5", "{value}");
    }
}
