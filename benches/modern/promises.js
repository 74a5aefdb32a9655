// A pool of async workers that drains an async generator, with retries, chains and combinators.
async function* requests(count) {
  for (let id = 0; id < count; id++) yield { id, parts: [id % 7, id % 11, id % 13] };
}

const lookUp = (part, attempt) =>
  part === 12 && attempt === 0 ? Promise.reject("busy") : Promise.resolve(part).then((value) => value * value);

async function handle({ id, parts }) {
  for (let attempt = 0; ; attempt++) {
    try {
      const squares = await Promise.all(parts.map((part) => lookUp(part, attempt)));
      return squares.reduce((sum, square) => sum + square, id % 3);
    } catch (reason) {
      if (reason !== "busy") throw reason;
    }
  }
}

async function work(source) {
  let total = 0;
  for await (const request of source) total += await handle(request);
  return total;
}

const source = requests(200000);
Promise.all(Array.from({ length: 8 }, () => work(source))).then((totals) => {
  console.log(totals.reduce((sum, total) => sum + total));
});
