// C++.
import { installed, require, show } from "../inputs.mjs";

const wabt = await require("wabt")();
const module = wabt.readWasm(installed("vscode-oniguruma/release/onig.wasm"), {});
module.generateNames();
module.applyNames();
const text = module.toText({ foldExprs: true });
show(text);
show(wabt.parseWat("onig.wat", text).toBinary({}).buffer);
