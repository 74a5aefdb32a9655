// What the jobs work on, and how they show their results.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

/** @param {string} path A file of an installed package. */
export const installed = (path) => readFileSync(new URL(`node_modules/${path}`, import.meta.url));

export const require = createRequire(import.meta.url);

/** About 100 KB of JavaScript that people wrote. */
export const program = () => installed("esbuild-wasm/lib/main.js").toString();

/** @param {number} count @param {(index: number) => string} line */
export const lines = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join("\n");

/** Prints the length and a hash. @param {string | Uint8Array} result */
export function show(result) {
  const bytes = typeof result === "string" ? Buffer.from(result) : result;
  let hash = 0;
  for (let index = 0; index < bytes.length; index++) hash = (Math.imul(hash, 31) + bytes[index]) | 0;
  console.log(bytes.length, hash);
}
