async function leaf() {
  await null;
  return new Error().stack;
}
async function branch() {
  const [, stack] = await Promise.all([0, leaf().then((stack) => stack)]);
  return stack;
}
async function root() {
  return await branch();
}

assertPromiseResult(root(), (stack) => {
  const frames = stack.split("\n").slice(1, 5).map((line) => line.trim().replace(/ \(.*:\d+\)/, ""));
  assertEquals(["at leaf", "at async Promise.all (index 1)", "at async branch", "at async root"], frames);
});
