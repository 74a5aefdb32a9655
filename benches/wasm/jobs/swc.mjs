// Rust, through wasm-bindgen.
import { program, require, show } from "../inputs.mjs";

const swc = require("@swc/wasm");
show(swc.transformSync(program(), { jsc: { target: "es5" } }).code);
show(swc.minifySync(program(), { compress: true, mangle: true }).code);
