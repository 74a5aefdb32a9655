// A first-in, first-out queue whose operations take constant time however long it is.

/** @template T */
class Queue {
  /** @type {T[]} */
  #items = [];
  #head = 0;

  get length() {
    return this.#items.length - this.#head;
  }

  /** @param {T} item */
  push(item) {
    this.#items.push(item);
  }

  /** @param {T} item */
  unshift(item) {
    if (this.#head > 0) this.#items[--this.#head] = item;
    else this.#items.unshift(item);
  }

  /** @returns {T | undefined} */
  first() {
    return this.#items[this.#head];
  }

  /** @param {T} item */
  replaceFirst(item) {
    this.#items[this.#head] = item;
  }

  /** @returns {T | undefined} */
  shift() {
    const items = this.#items;
    if (this.#head === items.length) return undefined;
    const item = items[this.#head];
    items[this.#head++] = undefined;
    if (this.#head === items.length) {
      items.length = this.#head = 0;
    } else if (this.#head > 1024 && this.#head * 2 > items.length) {
      this.#items = items.slice(this.#head);
      this.#head = 0;
    }
    return item;
  }

  /** Empties the queue, and gives what it held. */
  takeAll() {
    const items = this.#items.slice(this.#head);
    this.#items.length = this.#head = 0;
    return items;
  }

  [Symbol.iterator]() {
    return this.#items.slice(this.#head).values();
  }
}

module.exports = Queue;
