// Rust.
import { installed, require, show } from "../inputs.mjs";

const brotli = require("brotli-wasm");
const text = installed("sql.js/dist/sql-asm.js").subarray(0, 400000);
for (const quality of [5, 9, 11]) {
  const packed = brotli.compress(text, { quality });
  show(packed);
  show(brotli.decompress(packed));
}
