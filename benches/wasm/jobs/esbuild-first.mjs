// Go. Its first result, from a module of 14 MB.
import { installed, require, show } from "../inputs.mjs";

globalThis.self ??= globalThis;
const esbuild = require("esbuild-wasm/lib/browser.js");
await esbuild.initialize({ wasmModule: new WebAssembly.Module(installed("esbuild-wasm/esbuild.wasm")), worker: false });
show((await esbuild.transform("const half = (n: number): number => n / 2", { loader: "ts" })).code);
process.exit();
