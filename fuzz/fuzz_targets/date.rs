//! Any text parses to a valid time or to NaN, and a valid time is read back from its own texts.
#![no_main]

const CHECK: &str = r#"(text) => {
  const time = Date.parse(text);
  if (Number.isNaN(time)) return;
  const date = new Date(time);
  if (date.getTime() !== time) throw new Error(`${time} is not a valid time`);
  if (Date.parse(date.toISOString()) !== time) throw new Error(`${date.toISOString()} is not ${time}`);
  // The other format has no milliseconds, and its years below 100 are read as recent ones.
  if (date.getUTCFullYear() >= 100 && Date.parse(date.toUTCString()) !== time - date.getUTCMilliseconds()) {
    throw new Error(`${date.toUTCString()} is not ${time}`);
  }
}"#;

libfuzzer_sys::fuzz_target!(|text: &str| minijs_fuzz::check_in_engine(CHECK, text));
