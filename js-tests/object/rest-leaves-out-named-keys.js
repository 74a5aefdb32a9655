// Flags: --expose-gc
const source = Object.fromEntries([..."abcdefghijkl"].map((letter, index) => [letter + "key", index]));
const key = (letter) => ({ toString: () => (gc(), letter + "key") });

const { [key("a")]: first, bkey, ...most } = source;
assertEquals([0, 1, 10], [first, bkey, Object.keys(most).length]);

const { akey, ckey, dkey, ekey, fkey, gkey, hkey, ikey, [key("j")]: tenth, [key("k")]: next, ...few } = source;
assertEquals([0, 2, 3, 4, 5, 6, 7, 8, 9, 10], [akey, ckey, dkey, ekey, fkey, gkey, hkey, ikey, tenth, next]);
assertEquals({ bkey: 1, lkey: 11 }, few);
