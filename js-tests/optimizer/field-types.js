// Flags: --allow-natives-syntax
// Code that relies on what a field has held stays right, however the field comes to hold something else.

/** Each way to put `value` in the field `x` of an object like `object`. It gives the object that then has it. */
const WRITES = [
  "object.x = value",
  "object[key] = value",
  "[object.x] = [value]",
  "for (object.x of [value]);",
  "with (object) x = value",
  "Object.assign(object, { x: value })",
  "Reflect.set(object, key, value)",
  "Reflect.set({}, key, value, object)",
  "Object.defineProperty(object, key, { value })",
  "Object.defineProperties(object, { x: { value } })",
  "delete object.x; object.x = value",
  "new (class extends (function () { return object; }) { x = value; })()",
  "({ set() { super.x = value; } }).set.call(object)",
  "object = make(value)",
  "object = { ...object, x: value }",
  "object = Object.fromEntries([[tag, 0], [key, value]])",
  "object = JSON.parse(`{ \"${tag}\": 0, \"x\": 1 }`, (name, old) => (name === key ? value : old))",
  "object = Object.preventExtensions(make(value))",
  "for (let i = 0; i < 9; i++) for (const any of [{ [i + tag]: 0, x: old }, object]) any.x = i < 8 ? old : value",
  "const set = (v) => { object.x = v; }; %PrepareFunctionForOptimization(set); set(old); set(old);" +
    "%OptimizeFunctionOnNextCall(set); set(old); set(value)",
  "%PrepareFunctionForOptimization(make); make(old); %OptimizeFunctionOnNextCall(make); make(old); object = make(value)",
];

/** What the field holds at first, and how it is read. */
const FIELDS = [
  ["1", "x + 1"],
  ["0.5", "x * 2"],
  ["{ ['in' + tag]: 0, size: 3 }", "x.size"],
];
const OTHERS = [2 ** 31, -0, "7", null, { size: 4 }, { other: 0, size: 5 }];

function outcome(f, argument) {
  try {
    return f(argument);
  } catch (error) {
    return error.name;
  }
}

let copies = 0;
for (const write of WRITES) {
  for (const [first, read] of FIELDS) {
    for (const value of OTHERS) {
      // A name of its own gives each case its own shapes.
      const tag = `tag${copies++}`;
      const make = new Function("x", copies % 2 ? `return { ${tag}: 0, x }` : `const o = {}; o.${tag} = 0; o.x = x; return o`);
      const old = new Function("tag", `return ${first}`)(tag);
      const reader = () => new Function("object", `const x = object.x; return ${read}; // ${copies++}`);
      const [optimized, reference] = [reader(), reader()];
      %PrepareFunctionForOptimization(optimized);
      optimized(make(old));
      optimized(make(old));
      %OptimizeFunctionOnNextCall(optimized);
      optimized(make(old));
      const change = new Function("object", "key", "value", "old", "make", "tag", `${write}; return object; // ${tag}`);
      const changed = change(make(old), "x", value, old, make, tag);
      assertEquals(outcome(reference, { x: value }), outcome(optimized, changed), `${write} after ${first}`);
    }
  }
}

// The object in a field may leave its shape, also while a loop that has read it is running.
for (const change of ["delete part.a", "part.c = 1; delete part.a", "Object.defineProperty(part, 'b', { get: () => 2 })"]) {
  const sum = new Function("change", `
    class Part { a = 1; b = 2; }
    class Whole { part = new Part(); }
    const wholes = [new Whole(), new Whole()];
    %NeverOptimizeFunction(change);
    let sum = 0;
    for (let i = 0; i < 10; i++) {
      if (i === 3) %OptimizeOsr();
      change(wholes[i & 1].part, i === 6);
      sum += wholes[i & 1].part.b;
    }
    return sum;`);
  assertEquals(20, sum(new Function("part", "now", `if (now) { ${change}; }`)));
}

// A field that holds objects of one shape or null: reading through the null still throws.
{
  class Link {
    constructor(next) {
      this.next = next;
      this.size = 2;
    }
  }
  const total = (link, count) => {
    let sum = 0;
    for (let i = 0; i < count; i++) {
      link = link.next;
      sum += link.size;
    }
    return sum;
  };
  const list = new Link(new Link(new Link(null)));
  %PrepareFunctionForOptimization(total);
  total(list, 2);
  %OptimizeFunctionOnNextCall(total);
  assertEquals(4, total(list, 2));
  assertThrows(() => total(list, 3), TypeError);
}

// What builtins write to the fields of their own objects counts too.
{
  const position = (regexp) => regexp.lastIndex + 1;
  const regexp = /a/g;
  %PrepareFunctionForOptimization(position);
  position(regexp);
  %OptimizeFunctionOnNextCall(position);
  regexp.test("a");
  assertEquals(2, position(regexp));
  regexp.lastIndex = "1";
  assertEquals("11", position(regexp));
}
