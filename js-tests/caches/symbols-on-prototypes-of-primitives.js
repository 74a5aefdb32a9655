// Builtins remember that a prototype lacks a symbol, or what it has for one, only for as long as that is so.
function check(expected, value) {
  for (let i = 0; i < 1000; i++) assertEquals(`[object ${expected}]`, Object.prototype.toString.call(value));
}

for (const [value, name] of [["text", "String"], [1, "Number"], [true, "Boolean"]]) {
  const prototype = Object.getPrototypeOf(value);
  check(name, value);
  prototype[Symbol.toStringTag] = "First";
  check("First", value);
  prototype[Symbol.toStringTag] = "Second";
  check("Second", value);
  delete prototype[Symbol.toStringTag];
  check(name, value);
  Object.prototype[Symbol.toStringTag] = "Inherited";
  check("Inherited", value);
  delete Object.prototype[Symbol.toStringTag];
}
