const symbol = Symbol();
const mixed = { b: 0, [symbol]: 0, 4294967295: 0, 2: 0, a: 0, 4294967294: 0, "01": 0, 1: 0 };
assertEquals(["1", "2", "4294967294", "b", "4294967295", "a", "01", symbol], Reflect.ownKeys(mixed));

// Deleting most of a large object compacts it.
const table = {};
for (let i = 0; i < 150; i++) table["k" + i] = i;
for (let i = 0; i < 150; i++) if (i % 50) delete table["k" + i];
table.k1 = "again";
assertEquals([["k0", 0], ["k50", 50], ["k100", 100], ["k1", "again"]], Object.entries(table));

function declared() {}
declared.extra = 1;
assertEquals(["length", "name", "prototype", "extra"], Object.getOwnPropertyNames(declared));
assertEquals(["0", "1", "5", "length"], Object.getOwnPropertyNames(Object.assign(Object("ab"), { 5: 0 })));

// A getter that removes a later property hides it from the same listing.
const shrinking = { get a() { delete this.b; return 1; }, b: 2, c: 3 };
assertEquals([1, 3], Object.values(shrinking));

// An exotic object's listing leaves out symbols and hidden keys from anywhere among the others.
const partlyHidden = Object.defineProperty({ a: 1, hidden: 2, b: 3, [Symbol.iterator]: 4 }, "hidden", { enumerable: false });
assertEquals(["b", "a"], Object.keys(new Proxy(partlyHidden, { ownKeys: () => [Symbol.iterator, "b", "hidden", "gone", "a"] })));
