// Compiles a module down to ES5.
import ts from "typescript";
import { packageFile } from "../data/index.mjs";

const source = packageFile("immer/src/core/proxy.ts") + packageFile("immer/src/plugins/patches.ts");
measure(() => ts.transpileModule(source, { compilerOptions: { target: "es5", module: "commonjs" } }).outputText);
