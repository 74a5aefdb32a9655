const target = Object.freeze({ fixed: 1 });
const lying = (trap, answer) => new Proxy(target, { [trap]: () => answer });

assertThrows(() => lying("get", 2).fixed, TypeError);
assertThrows(() => Reflect.set(lying("set", true), "fixed", 2), TypeError);
assertThrows(() => "fixed" in lying("has", false), TypeError);
assertThrows(() => delete lying("deleteProperty", true).fixed, TypeError);
assertThrows(() => Reflect.ownKeys(lying("ownKeys", [])), TypeError);
assertThrows(() => Reflect.ownKeys(lying("ownKeys", ["fixed", "extra"])), TypeError);
assertThrows(() => Reflect.getPrototypeOf(lying("getPrototypeOf", null)), TypeError);
assertThrows(() => Reflect.isExtensible(lying("isExtensible", true)), TypeError);
assertThrows(() => Reflect.getOwnPropertyDescriptor(lying("getOwnPropertyDescriptor", undefined), "fixed"), TypeError);
assertThrows(() => Reflect.defineProperty(lying("defineProperty", true), "extra", {}), TypeError);

assertEquals(2, lying("get", 2).other);
