// A function is parsed at its first call, apart from the code around it. It must still find all that is in scope.

(function variablesOfEveryKindOfScope() {
  const closures = [];
  for (let i = 0; i < 2; i++) closures.push(() => () => i);
  try {
    throw "caught";
  } catch (error) {
    closures.push(() => () => error);
  }
  with ({ held: "held" }) closures.push(() => () => eval("held"));
  switch (0) {
    case 0:
      const inCase = "case";
      closures.push(() => () => inCase);
  }
  assertEquals([0, 1, "caught", "held", "case"], closures.map((outer) => outer()()));
})();

(function writesFromInside() {
  let [a, b, c, d] = [0, 0, 0, 0];
  const read = () => [a, b, c, d];
  assertEquals([0, 0, 0, 0], read());
  (() => () => {
    a++;
    [b, { c = 3 }] = [2, {}];
    for (d of [4]);
  })()();
  assertEquals([1, 2, 3, 4], read());
})();

(function deadZones() {
  const early = () => () => late;
  assertThrows(early(), ReferenceError);
  let late = 1;
  assertEquals(1, early()());
  assertThrows(() => { for (let x of [(() => x)()]); }, ReferenceError);
})();

(function parametersThatWereFirstReadAsExpressions() {
  const a = "outer";
  const f = (a, { b = () => a, ["c"]: [c] = [a] } = {}, ...[d = a]) => [b(), c, d];
  assertEquals(["inner", "inner", "inner"], f("inner"));
  assertEquals([1, "outer"], [f.length, ((b = a) => b)()]);
})();

(function implicitBindings() {
  class Base {
    name() { return "base"; }
  }
  class Derived extends Base {
    field = () => () => super.name();
    constructor() {
      const start = () => () => super();
      assertThrows(() => this, ReferenceError);
      start()();
      this.seen = (() => () => [new.target, arguments[0]])()();
    }
    name() {
      // The key belongs to this method, though it stands in a literal that has a `super` of its own.
      return Object.keys({ [(() => super.name())()]() { return super.toString; } })[0];
    }
  }
  const derived = new Derived(7);
  assertEquals([Derived, 7], derived.seen);
  assertEquals(["base", "base"], [derived.field()(), derived.name()]);
})();

(function aHeritageSeesTheOuterPrivateNames() {
  class Outer {
    #x = "outer";
    static read(object) {
      let read;
      (class extends ((read = () => object.#x), Object) { #x; });
      return read();
    }
  }
  assertEquals("outer", Outer.read(new Outer()));
})();

(function blockFunctions() {
  const hoisted = () => typeof eval("inBlock");
  assertEquals("undefined", hoisted());
  { function inBlock() {} }
  assertEquals("function", hoisted());
  const blocked = "outer";
  assertEquals("outer", (function () {
    { let blocked; { function blocked() {} } }
    return (() => blocked)();
  })());
})();

(function longCodeThatIsParsedInParts() {
  const run = (body) => Function("o", body)({ get self() { return this; }, is(other) { return this === other; } });
  assertTrue(run(`return o${".self".repeat(63)}.is(o) && o${".self".repeat(640)}.is(o)`));
  assertEquals(-998, run(`return 2${" - 1".repeat(1000)}`));
  assertEquals(1500, run(`let n = 0; l: for (let i = 0; i < 3; i++) { ${"n++\n".repeat(500)} continue l; n = NaN } return n`));
  assertEquals(1, run(`let n = 0; for (;;) ${"if (o) ".repeat(200)} { n++; break } return n`));
})();

(function oneTextGivesDistinctFunctions() {
  const [first, second] = [0, 1].map(() => Function("a", "return (strings => strings)`x`"));
  assertFalse(first === second || first() === second());
  assertSame(first(), first());
  assertEquals([1, 2], [Function("a", "b", "return a")(1, 2), Function("a,b", "return b")(1, 2)]);
  assertEquals([1, 0], [Function("a", "b").length, Function("ab").length]);
})();
