function trace(how) {
  const log = [];
  function run() {
    outer: for (let i = 0; i < 2; i++) {
      try {
        try {
          if (how === "break") break outer;
          if (how === "continue") continue;
          if (how === "return") return i;
          if (how === "throw") throw "thrown";
        } finally {
          log.push("inner");
          i += 10;
        }
        log.push("after");
      } finally {
        log.push("outer");
      }
    }
    return "end";
  }
  try { log.push(run()); } catch (error) { log.push(error); }
  return log.join();
}

assertEquals("inner,after,outer,end", trace("fall"));
assertEquals("inner,outer,end", trace("break"));
assertEquals("inner,outer,end", trace("continue"));
assertEquals("inner,outer,0", trace("return"));
assertEquals("inner,outer,thrown", trace("throw"));

assertEquals(2, (() => { try { throw 1; } finally { return 2; } })());
assertEquals(undefined, (() => { try { do try { return 1; } finally { break; } while (0); return; } finally {} })());
