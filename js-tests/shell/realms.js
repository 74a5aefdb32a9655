// Each realm has its own globals and built-in objects, and Realm.shared is common to all.

const other = Realm.create();
Realm.shared = [1];
const made = Realm.eval(other, 'var mine = Realm.current(); Realm.shared.push(2); []');
assertEquals([1, 2], Realm.shared);
assertEquals([0, other, other], [Realm.current(), Realm.global(other).mine, Realm.owner(made)]);
assertEquals('undefined', typeof mine);
assertFalse(made instanceof Array);
assertThrows(() => Realm.eval(other, 'null.x'), Realm.global(other).TypeError);
assertThrows(() => Realm.eval(other, 'a b'), Realm.global(other).SyntaxError);
Realm.dispose(other);
assertThrows(() => Realm.global(other), Error);
