// Flags: --allow-natives-syntax

const WORDS = ["", "a", "ab", "abc", "abcd", "abcde", "abcdefg", "abcdefghijkl", "abcdefghijklm", "\xff\xfe\xfd\xfc", "ab\u0100"];

// The same characters in a string that is new, is cut from a wider one, or is joined.
const copies = (word) => [word, [...word].join(""), `\u1234${word}`.slice(1), word.slice(0, 1) + word.slice(1)];
const misspelt = (word) => [...word].map((_, index) => `${word.slice(0, index)}x${word.slice(index + 1)}`);
const others = [0, 1.5, 1n, null, undefined, true, Symbol.iterator, {}, new String("a")];

for (const word of WORDS) {
  const isWord = Function("value", `return [value === ${JSON.stringify(word)}, ${JSON.stringify(word)} !== value]`);
  const check = () => {
    for (const copy of copies(word)) assertEquals([true, false], isWord(copy), word);
    for (const other of [...misspelt(word), `${word}x`, ...others]) assertEquals([false, true], isWord(other), word);
  };
  %PrepareFunctionForOptimization(isWord);
  check();
  %OptimizeFunctionOnNextCall(isWord);
  check();
}
