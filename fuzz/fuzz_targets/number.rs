//! The parsers of numbers and BigInts take any text, agree with each other, and read back what is printed.
#![no_main]

const CHECK: &str = r#"(text) => {
  const expect = (expected, found) => {
    if (!Object.is(expected + 0, found + 0)) throw new Error(`expected ${expected}, found ${found}`);
  };
  for (const number of [Number(text), parseFloat(text), parseInt(text), parseInt(text, 2 + (text.length % 35))]) {
    for (const printed of [String(number), number.toExponential(), number.toPrecision(17)]) {
      expect(number, Number(printed));
      expect(number, parseFloat(printed));
    }
    if (Number.isSafeInteger(number)) expect(number, parseInt(number.toString(36), 36));
  }
  let bigint;
  try {
    bigint = BigInt(text);
  } catch (error) {
    if (error instanceof SyntaxError) return;
    throw error;
  }
  expect(Number(text), Number(bigint));
}"#;

libfuzzer_sys::fuzz_target!(|text: &str| minijs_fuzz::check_in_engine(CHECK, text));
