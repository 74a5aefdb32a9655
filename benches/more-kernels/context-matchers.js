// Matchers built from combinators: each closure's parts and bounds are immutable context slots.
const between = (low, high) => (codes, at) => (at < codes.length && codes[at] >= low && codes[at] <= high ? at + 1 : -1);
const one = (character) => between(character.charCodeAt(0), character.charCodeAt(0));
const both = (first, second) => (codes, at) => {
  const next = first(codes, at);
  return next < 0 ? -1 : second(codes, next);
};
const either = (first, second) => (codes, at) => {
  const next = first(codes, at);
  return next < 0 ? second(codes, at) : next;
};

function countMatches(matcher, codes, rounds) {
  let count = 0;
  for (let round = 0; round < rounds; round++) {
    for (let at = 0; at < codes.length; at++) if (matcher(codes, at) >= 0) count++;
  }
  return count;
}

const digit = between(48, 57);
const letter = either(between(97, 122), between(65, 90));
const matchers = [
  both(both(digit, digit), both(one(":"), digit)),
  both(letter, either(digit, both(one("-"), letter))),
  either(both(one(" "), letter), both(digit, either(one("."), one(":")))),
];
const codes = Uint8Array.from("at 12:45 gate B7 re-opens, 3.5 km on; ".repeat(100), (character) => character.charCodeAt(0));
for (const matcher of matchers) console.log(countMatches(matcher, codes, 3000));
