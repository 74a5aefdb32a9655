assertEquals("", RegExp.$1);

/(b)(x)?(c)/.test("abcd");
/z/.test("no match");
assertEquals(["b", "", "c", ""], [RegExp.$1, RegExp.$2, RegExp.$3, RegExp.$4]);
assertEquals(["a", "bc", "d", "c"], [RegExp.leftContext, RegExp.lastMatch, RegExp.rightContext, RegExp.lastParen]);

RegExp.input = 7;
assertEquals(["7", "bc"], [RegExp.$_, RegExp["$&"]]);

// A replacer sees the match that it was called for.
assertEquals("aabb", "ab".replace(/(.)/g, () => RegExp.$1 + RegExp.$1));
assertEquals("ab", RegExp.input);
