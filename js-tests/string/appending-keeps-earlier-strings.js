// A string that is appended to again and again grows in a buffer that it shares with its earlier states.
function check(parts) {
  const states = [];
  let text = "";
  for (const part of parts) states.push((text += part));
  // Each state is appended to a second time, and keeps what it had.
  const branches = states.map((state, index) => state + index + "!");
  const keyed = Object.fromEntries(states.map((state, index) => [state, index]));
  states.forEach((state, index) => {
    const expected = parts.slice(0, index + 1).join("");
    assertEquals(expected, state);
    assertEquals([expected, index, "!"].join(""), branches[index]);
    assertEquals(index, keyed[expected]);
  });
}

const numbers = Array.from({ length: 200 }, (_, index) => `${index},`);
check(numbers);
check([..."the quick brown fox jumps over the lazy dog, more than once"]);
check(numbers.map((part) => `€${part}`));
check(numbers.with(50, "€").with(120, "\u{1F600}"));
check(numbers.with(40, "long".repeat(100)).with(90, "two halves of a part " + numbers.slice(0, 9).join()));

let doubled = "";
for (let i = 0; i < 30; i++) doubled += "ab";
assertEquals("ab".repeat(60), doubled + doubled);

// Past the size at which buffers stop growing.
let long = "";
for (let i = 0; i < 30000; i++) long += "0123456789".repeat(10);
assertEquals("0123456789".repeat(300000), long);
