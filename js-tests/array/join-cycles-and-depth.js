// An array that is already being joined gives the empty string; endless nesting is a RangeError.
const cycle = [1, [2]];
cycle[1].push(cycle);
assertEquals("1-2,", cycle.join("-"));
assertEquals("1,2,", cycle.toLocaleString());

const shared = [1];
assertEquals("1,1", [shared, shared].join());

const failing = [{ toString: () => null.x }];
assertThrows(() => failing.join(), TypeError);
failing[0] = 5;
assertEquals("5", failing.join());

assertThrows(() => cycle.flat(Infinity), RangeError);
const endless = { toString: () => [endless].join() };
assertThrows(() => String(endless), RangeError);
