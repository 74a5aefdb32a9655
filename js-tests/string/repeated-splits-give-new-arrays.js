for (let i = 0; i < 5; i++) {
  const pieces = "user.name.0".split(".");
  assertEquals(["user", "name", "0"], pieces);
  pieces[0] = pieces.pop();
  assertEquals(["user"], "user.name.0".split(".", 1));
  assertEquals(["user.", "ame.0"], "user.name.0".split("n"));
  assertEquals(["an undefined name"], "an undefined name".split());
  assertEquals(["an ", " name"], "an undefined name".split("undefined"));
}
