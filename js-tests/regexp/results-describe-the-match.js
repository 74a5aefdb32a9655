const result = /(?<year>\d{4})-(?:(?<unit>W)|(?<unit>Q))(x)?/d.exec("in 2024-Q3");
assertEquals(["2024-Q", "2024", undefined, "Q", undefined], [...result]);
assertEquals(["0", "1", "2", "3", "4", "index", "input", "groups", "indices"], Object.keys(result));
assertEquals(3, result.index);
assertEquals({ year: "2024", unit: "Q" }, { ...result.groups });
assertEquals(null, Object.getPrototypeOf(result.groups));
assertEquals([8, 9], result.indices.groups.unit);

const letters = "abcdefghijklmnopqrstuvwxyz";
const everyLetter = new RegExp("(.)".repeat(26));
assertEquals([letters, ...letters], [...everyLetter.exec(letters)]);
assertEquals("z29", letters.replace(everyLetter, (...given) => given[26] + given.length));

assertEquals([0, 2, 3], [..."\u{1F600}a".matchAll(/(?:)/gu)].map((match) => match.index));
assertEquals("\\/[/]\\n", new RegExp("/[/]\n").source);
assertEquals("\\x61\\.b\\x20\\x2d", RegExp.escape("a.b -"));
assertThrows(() => new RegExp("(", "g"), SyntaxError, "Invalid regular expression: /(/g: Unterminated group");
