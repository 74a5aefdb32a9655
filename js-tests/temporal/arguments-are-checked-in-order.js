const { PlainDate, PlainTime } = Temporal;

const read = [];
const observe = (object) => new Proxy(object, { get: (target, key) => (read.push(key), target[key]) });
PlainDate.from(observe({ year: 2024, month: 2, day: 29 }), observe({}));
assertEquals(["calendar", "day", "month", "monthCode", "year", "overflow"], read);

// Numbers beyond a field's type are constrained or refused, and never wrap around.
assertEquals("00:59:00", PlainTime.from({ hour: -1, minute: 256 }).toString());
assertThrows(() => PlainTime.from({ hour: -256 }, { overflow: "reject" }), RangeError);
assertThrows(() => new PlainDate(2024, 257, 1), RangeError);
assertThrows(() => new PlainDate(2 ** 32 + 2024, 1, 1), RangeError);

assertThrows(() => PlainDate(2024, 1, 1), TypeError);
assertThrows(() => PlainDate.prototype.add.call(new PlainTime(), "P1D"), TypeError);
assertThrows(() => new PlainTime() < new PlainTime(), TypeError);

class Birthday extends PlainDate {}
assertInstanceof(new Birthday(2000, 1, 1), Birthday);
