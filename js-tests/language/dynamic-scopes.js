/* global hoisted, late, self, inner -- made by eval and with */
(function evalDeclaresInItsCaller() {
  const read = () => typeof late;
  assertEquals("undefined", read());
  eval("var late = 1; function hoisted() { return late; }");
  assertEquals(["number", 1], [read(), hoisted()]);
  assertTrue(delete late);
  assertEquals("undefined", read());
})();

(function strictAndIndirectEvalDoNot() {
  const local = 1;
  eval("'use strict'; var hidden = 1");
  assertEquals("undefined", typeof hidden);
  assertEquals("undefined", (0, eval)("typeof local"));
  assertEquals(1, eval(...["local"]));
  assertThrows(() => { let clash; eval("var clash"); }, SyntaxError);
})();

(function evalSeesImplicitBindings() {
  class Base { name() { return "base"; } }
  class Derived extends Base {
    #secret = 7;
    constructor() {
      eval("super()");
      this.seen = eval("[new.target, super.name(), this.#secret, arguments.length]");
    }
  }
  assertEquals([Derived, "base", 7, 2], new Derived(0, 0).seen);
})();

(function withShadowsUnlessUnscopable() {
  var a = "outer", b = "outer";
  const object = { a: 1, b: 2, self() { return this; }, [Symbol.unscopables]: { b: true } };
  with (object) {
    assertEquals([1, "outer"], [a, b]);
    assertSame(object, self());
    a++;
    b = "changed";
  }
  assertEquals(["outer", "changed", 2, 2], [a, b, object.a, object.b]);
})();

(function blockFunctionsAlsoGetAVar() {
  assertEquals(undefined, inner);
  { function inner() { return 1; } }
  assertEquals(1, inner());
})();
