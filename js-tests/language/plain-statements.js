// Code with no operator is read without the parser that builds all other trees. It has to mean the same.

function names() {
  var a = function () {}, b = () => {}, c = async () => {};
  let d;
  d = (x) => x;
  const holder = {};
  holder.e = function () {};
  return [a.name, b.name, c.name, d.name, holder.e.name];
}
assertEquals(["a", "b", "c", "d", ""], names());

function insertedSemicolons(log) {
  let a = 1
  let b = a
  log(a)
  if (a) {
    log(b)
    return
    log(3)
  }
}
const logged = [];
assertEquals(undefined, insertedSemicolons((value) => logged.push(value)));
assertEquals([1, 1], logged);

const kinds = { Point: function (x) { this.x = x; }, pick: () => kinds };
assertEquals(4, new kinds.Point(4).x);
assertEquals(5, new kinds["Point"](5).x);
assertEquals(6, new (kinds.pick().Point)(6).x);
assertThrows(() => { const early = late; const late = 1; }, ReferenceError);
assertThrows(() => { const fixed = 1; fixed = 2; }, TypeError);

// Semicolons and braces that end no statement.
class Fields extends kinds.pick().Point { a; b = kinds.pick(); c; }
assertEquals(["x", "a", "b", "c"], Object.keys(new Fields()));
function heads(list) {
  var i, seen = [];
  for (i = 0; list[i]; i++) seen.push(list[i]);
  do seen.push(i); while (false)
  switch (i) { case 2: seen.push("two"); seen.push("more"); default: seen.push("rest"); }
  if (i) seen.pop(); else seen.push("no");
  return seen;
}
assertEquals([7, 8, 2, "two", "more"], heads([7, 8]));

class Derived extends Fields {
  constructor(early) {
    if (early) this.a.b;
    super();
  }
}
assertThrows(() => new Derived(true), ReferenceError);
assertEquals("in place", (function (word) { return eval("word"); })("in place"));
assertEquals(2, (function (a) { arguments[0] = 2; return a; })(1));
