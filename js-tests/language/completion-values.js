const cases = [
  ["1; var x = 2;", 1],
  ["1; {}", 1],
  ["1; function f() {}", 1],
  ["1; if (false) 2;", undefined],
  ["1; while (false);", undefined],
  ["for (var i = 0; i < 3; i++) i * 2;", 4],
  ["do { 1; if (true) break; } while (false)", undefined],
  ["a: { 1; break a; }", 1],
  ["switch (1) { case 1: 2; case 2: 3; break; default: 4 }", 3],
  ["try { 1; } finally { 2; }", 1],
  ["try { 1; throw 0; } catch {}", undefined],
  ["do try { 1; } finally { 2; break; } while (false)", 2],
  ["with ({ a: 5 }) a;", 5],
];
for (const [source, expected] of cases) assertEquals(expected, eval(source), source);
