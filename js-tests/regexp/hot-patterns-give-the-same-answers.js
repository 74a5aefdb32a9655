const address = /\b([\w.]+)@(\w+)\.(com|org)\b/i;
for (let turn = 0; turn < 150; turn++) {
  const padding = (turn % 2 ? "-" : "\u2014").repeat(turn % 40);
  const match = address.exec(`${padding} not@this ann.lee@Example.ORG`);
  assertEquals(["ann.lee@Example.ORG", "ann.lee", "Example", "ORG"], [...match]);
  assertEquals(padding.length + 10, match.index);
}

// Each iteration leaves a choice behind, so the backtracking stack has to grow.
assertEquals(100000, /^(?:a|ab)*$/.exec("a".repeat(100000))[0].length);
assertThrows(() => new RegExp("(".repeat(5000) + ")".repeat(5000)), SyntaxError);
