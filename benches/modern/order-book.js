// A matching engine: classes with private fields and accessors, a binary heap, Maps and array queues.
class Heap {
  #items = [];
  #before;
  constructor(before) {
    this.#before = before;
  }
  get size() {
    return this.#items.length;
  }
  get top() {
    return this.#items[0];
  }
  push(item) {
    const items = this.#items;
    for (let at = items.push(item) - 1; at > 0; ) {
      const parent = (at - 1) >> 1;
      if (!this.#before(items[at], items[parent])) break;
      [items[at], items[parent]] = [items[parent], items[at]];
      at = parent;
    }
  }
  pop() {
    const last = this.#items.pop();
    if (this.size === 0) return;
    this.#items[0] = last;
    this.#sink(0);
  }
  #sink(at) {
    const items = this.#items;
    let best = at;
    for (const child of [2 * at + 1, 2 * at + 2]) {
      if (child < items.length && this.#before(items[child], items[best])) best = child;
    }
    if (best === at) return;
    [items[at], items[best]] = [items[best], items[at]];
    this.#sink(best);
  }
}

class Order {
  static #count = 0;
  id = ++Order.#count;
  #open;
  constructor({ trader, price, quantity }) {
    this.trader = trader;
    this.price = price;
    this.#open = quantity;
  }
  get open() {
    return this.#open;
  }
  fill(quantity) {
    this.#open -= quantity;
  }
}

class Buy extends Order {
  accepts(price) {
    return price <= this.price;
  }
}

class Sell extends Order {
  accepts(price) {
    return price >= this.price;
  }
}

class Side {
  #levels = new Map();
  #prices;
  constructor(better) {
    this.#prices = new Heap(better);
  }
  get best() {
    return this.#levels.get(this.#prices.top)?.[0];
  }
  add(order) {
    if (!this.#levels.has(order.price)) {
      this.#levels.set(order.price, []);
      this.#prices.push(order.price);
    }
    this.#levels.get(order.price).push(order);
  }
  dropBest() {
    const queue = this.#levels.get(this.#prices.top);
    queue.shift();
    if (queue.length > 0) return;
    this.#levels.delete(this.#prices.top);
    this.#prices.pop();
  }
}

class Book {
  #bids = new Side((a, b) => a > b);
  #asks = new Side((a, b) => a < b);
  volumes = new Map();
  submit(order) {
    const [own, other] = order instanceof Buy ? [this.#bids, this.#asks] : [this.#asks, this.#bids];
    for (let resting; order.open > 0 && (resting = other.best) && order.accepts(resting.price); ) {
      const quantity = Math.min(order.open, resting.open);
      for (const party of [order, resting]) {
        party.fill(quantity);
        this.volumes.set(party.trader, (this.volumes.get(party.trader) ?? 0) + quantity);
      }
      if (resting.open === 0) other.dropBest();
    }
    if (order.open > 0) own.add(order);
  }
}

let seed = 7;
const random = (limit) => ((seed = (Math.imul(seed, 1103515245) + 12345) | 0) >>> 8) % limit;
const traders = Array.from({ length: 40 }, (_, i) => `trader-${i}`);
const book = new Book();
for (let i = 0; i < 1e6; i++) {
  const Kind = random(2) ? Buy : Sell;
  book.submit(new Kind({ trader: traders[random(40)], price: 1000 + (i >> 12) + random(60), quantity: 1 + random(90) }));
}
for (const [trader, volume] of [...book.volumes].sort(([, a], [, b]) => b - a).slice(0, 3)) console.log(trader, volume);
