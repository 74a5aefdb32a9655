import Anonymous, { count, increment } from "./fixtures/counter.mjs";
import * as all from "./fixtures/all.mjs";

increment();
assertEquals([1, 1, 1], [count, all.count, all["total count"]]);
assertThrows(() => { count = 5; }, TypeError);
assertThrows(() => { all.count = 5; }, TypeError);
assertEquals("default", Anonymous.label);

assertEquals(["count", "increment", "self", "total count"], Object.keys(all));
assertSame(all, all.self);
assertEquals("[object Module]", Object.prototype.toString.call(all));
