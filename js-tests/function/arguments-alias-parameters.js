function aliased(a, b) {
  arguments[0] = "through arguments";
  b = "through parameter";
  return [a, arguments[1], arguments.length];
}
assertEquals(["through arguments", "through parameter", 2], aliased(1, 2));
assertEquals(["through arguments", undefined, 1], aliased(1));

function parted(a, b) {
  delete arguments[0];
  Object.defineProperty(arguments, 1, { writable: false });
  arguments[0] = a = b = "later";
  arguments[0] = "own";
  return [a, arguments[0], arguments[1]];
}
assertEquals(["later", "own", 2], parted(1, 2));

function strict(a) {
  "use strict";
  a = 2;
  assertThrows(() => arguments.callee, TypeError);
  return arguments[0];
}
assertEquals(1, strict(1));
