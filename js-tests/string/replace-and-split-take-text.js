assertEquals("a[a|-|b|$|$1]b", "a-b".replace("-", "[$`|$&|$'|$$|$1]"));
assertEquals("_a_b_", "ab".replaceAll("", "_"));
assertEquals("0a", "aaa".replaceAll("aa", (_, index) => index));
assertEquals("\u00e9\u4e00", "\u00e9x".replace("x", "\u4e00"));

assertEquals(["", "a", "", ""], ",a,,".split(","));
assertEquals(["a", "b"], "a--b--c".split("--", 2));
assertEquals(["\ud83d", "\ude00"], "\u{1F600}".split(""));
assertEquals([[""], [], ["undefined"]], ["".split(","), "".split(""), "undefined".split()]);
