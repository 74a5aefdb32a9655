// Go.
import { installed, program, require, show } from "../inputs.mjs";

globalThis.self ??= globalThis;
const esbuild = require("esbuild-wasm/lib/browser.js");
await esbuild.initialize({ wasmModule: new WebAssembly.Module(installed("esbuild-wasm/esbuild.wasm")), worker: false });
for (const target of ["es2017", "es2018", "es2019", "es2020", "es2021", "esnext"]) {
  const { code, map } = await esbuild.transform(program(), { minify: true, sourcemap: true, target });
  show(code + map);
}
process.exit();
