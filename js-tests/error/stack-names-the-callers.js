const names = (error) => error.stack.split("\n").slice(1).map((line) => /at (new \w+|[\w.]+)/.exec(line)[1]);

class Failure extends Error {}
class Widget {
  constructor() {
    this.error = new Failure("broken");
  }
}
function build() {
  return [0].map(function callback() { return new Widget(); })[0].error;
}
assertEquals(["new Widget", "callback", "Array.map", "build"], names(build()).slice(0, 4));
assertTrue(build().stack.startsWith("Error: broken\n"));

function helper(object) { Error.captureStackTrace(object, helper); return object; }
function user() { return helper({ name: "Custom" }); }
assertEquals("user", names(user())[0]);

const error = new Error("inherited");
const heir = Object.create(error);
assertEquals(error.stack, heir.stack);
heir.stack = "own";
assertEquals(["own", true], [heir.stack, error.stack.includes("inherited")]);

Error.stackTraceLimit = 1;
assertEquals(["new Widget"], names(build()));
Error.prepareStackTrace = (_, [site]) => [site.getFunctionName(), site.getLineNumber(), site.isConstructor()];
assertEquals(["Widget", 6, true], build().stack);
delete Error.prepareStackTrace;
Error.stackTraceLimit = "not a number";
assertEquals(undefined, build().stack);
Error.stackTraceLimit = 10;
