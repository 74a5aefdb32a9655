const order = [];
const note = value => (order.push(value), value);

class Base {
  [note("field key")] = note("field");
  static [note("static key")] = note("static field");
  static { note("static block"); }
  constructor(first = note("default")) { this.first = first; }
  static create() { return new this("made"); }
  get kind() { return "base"; }
}
new Base();
assertEquals(["field key", "static key", "static field", "static block", "field", "default"], order);

class Derived extends Base {
  #count = 0;
  #step() { return ++this.#count; }
  get #double() { return this.#count * 2; }
  get kind() { return super.kind + "+"; }
  run() { this.#step(); return this.#double; }
  overwrite() { this.#step = null; }
  static owns(object) { return #count in object; }
}
const derived = Derived.create();
assertEquals(["made", "base+", 2, 4], [derived.first, derived.kind, derived.run(), derived.run()]);
assertEquals([true, false], [Derived.owns(derived), Derived.owns(new Base())]);
assertThrows(() => derived.run.call({}), TypeError);
assertThrows(() => derived.overwrite(), TypeError);
assertThrows(() => Derived(), TypeError, "Class constructor Derived cannot be invoked without 'new'");

const construct = body => () => new (eval(`(class extends Base { constructor() { ${body} } })`))();
assertThrows(construct(""), ReferenceError);
assertThrows(construct("this.x; super()"), ReferenceError);
assertThrows(construct("super(); super()"), ReferenceError);
assertThrows(construct("super(); try { return 1 } catch { return {} }"), TypeError);
assertEquals([1], construct("return [1]")());

const symbol = Symbol("named");
const named = { [symbol]: class { static seen = this.name; }, ["a" + 1]: () => {} };
assertEquals(["[named]", "a1"], [named[symbol].seen, named.a1.name]);

// A default constructor passes its arguments on without iterating over them.
Array.prototype[Symbol.iterator] = null;
assertSame("passed", new Derived("passed").first);
