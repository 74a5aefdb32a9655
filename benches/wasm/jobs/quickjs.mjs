// C: an interpreter, whose loop is one very large function.
import { getQuickJS } from "quickjs-emscripten";

const source = `
  const fibonacci = (n) => (n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2));
  const words = Array.from({ length: 100000 }, (_, i) => ((i * 7919) % 10007).toString(36)).sort();
  [fibonacci(31), new Set(words).size, words.join(" ").replace(/[aeiou]+/g, "_").length].join()`;
console.log((await getQuickJS()).evalCode(source));
