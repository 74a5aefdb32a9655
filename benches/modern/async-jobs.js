// Promises and async functions: a bounded channel, a pool of workers, retries and an async generator.
class Channel {
  #items = [];
  #readers = [];
  #writers = [];
  async send(item) {
    while (this.#items.length >= 8) await new Promise((resolve) => this.#writers.push(resolve));
    this.#items.push(item);
    this.#readers.shift()?.();
  }
  async receive() {
    while (this.#items.length === 0) await new Promise((resolve) => this.#readers.push(resolve));
    this.#writers.shift()?.();
    return this.#items.shift();
  }
  async *[Symbol.asyncIterator]() {
    for (let item; (item = await this.receive()) !== null; ) yield item;
  }
}

const fetchPart = (id, attempt) =>
  (id + attempt) % 17 === 0 ? Promise.reject({ retry: true }) : Promise.resolve(id).then((n) => ({ size: n % 100 }));

async function withRetries(action) {
  for (let attempt = 0; ; attempt++) {
    try {
      return await action(attempt);
    } catch (failure) {
      if (!failure.retry) throw failure;
    }
  }
}

async function work(channel) {
  let total = 0;
  for await (const { id } of channel) {
    const parts = await Promise.all([id, id + 1, id + 2].map((part) => withRetries((n) => fetchPart(part, n))));
    total += parts.reduce((sum, { size }) => sum + size, 0);
  }
  return total;
}

async function main() {
  const channel = new Channel();
  const workers = Array.from({ length: 4 }, () => work(channel));
  for (let id = 0; id < 150000; id++) await channel.send({ id });
  for (const _ of workers) await channel.send(null);
  console.log((await Promise.all(workers)).reduce((a, b) => a + b));

  let chain = Promise.resolve(0);
  for (let i = 0; i < 300000; i++) chain = chain.then((n) => (n + i) % 9973);
  console.log(await chain.finally(() => console.log("done")));
}
main();
