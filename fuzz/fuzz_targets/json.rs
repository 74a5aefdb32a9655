//! Any text either parses as JSON or is refused, and what parses survives a round trip and a reviver.
#![no_main]

const CHECK: &str = r#"(text) => {
  let compact, copies;
  try {
    const value = JSON.parse(text);
    compact = JSON.stringify(value);
    copies = [JSON.parse(text, (key, item) => item), JSON.parse(compact), JSON.parse(JSON.stringify(value, null, 1))];
    copies = copies.map((copy) => JSON.stringify(copy));
  } catch (error) {
    if (error instanceof RangeError || (error instanceof SyntaxError && compact === undefined)) return;
    throw error;
  }
  for (const copy of copies) if (copy !== compact) throw new Error(`${compact} became ${copy}`);
}"#;

libfuzzer_sys::fuzz_target!(|text: &str| minijs_fuzz::check_in_engine(CHECK, text));
