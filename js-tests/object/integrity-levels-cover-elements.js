"use strict";

const sealed = Object.seal([1, , 3]);
sealed[0] = 2;
assertThrows(() => { sealed[1] = 0; }, TypeError);
assertThrows(() => { delete sealed[0]; }, TypeError);
assertThrows(() => { sealed.length = 1; }, TypeError);
assertEquals([2, , 3], sealed);
assertFalse(Object.isFrozen(sealed));
assertTrue(Object.isFrozen(Object.freeze(sealed)));
assertThrows(() => { sealed[0] = 1; }, TypeError);

const closed = Object.preventExtensions([1, 2]);
assertThrows(() => closed.push(3), TypeError);
assertEquals(2, closed.pop());
assertThrows(() => closed.push(2), TypeError);

const fixedLength = Object.defineProperty([1], "length", { writable: false });
assertThrows(() => { fixedLength[1] = 0; }, TypeError);
fixedLength[0] = 5;
assertEquals([5], fixedLength);

class Counter {
  #count = 0;
  next() { return ++this.#count; }
}
assertEquals(1, Object.freeze(new Counter()).next());
