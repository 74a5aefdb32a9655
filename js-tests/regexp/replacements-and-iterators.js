// A template is used once for each match, whether or not it refers to the match, and `matchAll` works on a copy.

assertEquals("a-b.c", "a.b.c".replace(/\./, "-"));
assertEquals("a--b--c--", "a.b.c.".replace(/\./g, "--"));
assertEquals("aΩbΩc", "a.b.c".replaceAll(".", "Ω"));
assertEquals("abc", ".a..b.c.".replace(/\./g, ""));
assertEquals("a b", "  a b ".replace(/^\s*|\s*$/g, ""));
assertEquals("abc", "a..b.c".replace(/\./g, ""));
assertEquals("", "...".replace(/\./g, ""));
assertEquals("-a-b-", "ab".replace(/(?:)/g, "-"));
assertEquals("a$b$", "a.b.".replace(/\./g, "$"));
assertEquals("a[.]b[.]", "a.b.".replace(/\./g, "[$&]"));
assertEquals("a1b1", "a.b.".replace(/\./g, 1));
assertEquals(`a${"x".repeat(5000)}b`, "a.b".replace(/\./, "x".repeat(5000)));

// Converting the template may change the regular expression.
const changing = /a/;
assertEquals("a-", "ab".replace(changing, { toString: () => (changing.compile("b"), "-") }));

const digits = /\d/g;
digits.lastIndex = 2;
const iterator = "1a2b3".matchAll(digits);
digits.compile("[a-z]", "g");
assertEquals(["2", "3"], Array.from(iterator, (match) => match[0]));
assertEquals(0, digits.lastIndex);
assertEquals(["1"], Array.from(/\d/[Symbol.matchAll]("1a2"), (match) => match[0]));
assertThrows(() => "a".matchAll(/a/), TypeError);
assertThrows(() => "a".replaceAll(/a/, ""), TypeError);

// A match is an array like any other.
const match = /(?<first>a)(b)?/.exec("ca");
match.push(1.5);
match.extra = 1;
delete match.input;
assertEquals(["0", "1", "2", "3", "index", "groups", "extra"], Object.keys(match));
assertEquals(["a", "a", undefined, 1.5], [...match]);
assertEquals("a", match.groups.first);
