// Flags: --allow-natives-syntax

const realm = Realm.create();
const foreign = Realm.eval(realm, `
  var where = "there";
  ({ where: () => where, array: () => [], global() { return (function () { return this; })(); }, fail: (x) => x.y.z })`);
var where = "here";

function visit() {
  let error;
  try { foreign.fail({}); } catch (caught) { error = caught; }
  return [where, foreign.where(), foreign.array() instanceof Array, foreign.global() === globalThis, error instanceof TypeError];
}
const expected = ["here", "there", false, false, false];
assertEquals(expected, visit());
%OptimizeFunctionOnNextCall(visit);
assertEquals(expected, visit());
expectOptimized(visit);
Realm.eval(realm, "where = 'moved'");
assertEquals(["here", "moved", false, false, false], visit());
