const log = [];
async function* numbers() {
  try {
    yield Promise.resolve(1);
    yield* [Promise.resolve(2), 3];
    yield 4;
  } finally {
    log.push(await "closed");
  }
}

async function main() {
  for await (const number of numbers()) {
    log.push(number);
    if (number === 3) break;
  }
  try {
    for await (const number of numbers()) throw "thrown at " + number;
  } catch (error) {
    log.push(error);
  }
  await (async ({ missing }) => {})().catch(error => log.push(error.name));
  return log;
}

assertPromiseResult(main(), log => assertEquals([1, 2, 3, "closed", "closed", "thrown at 1", "TypeError"], log));
