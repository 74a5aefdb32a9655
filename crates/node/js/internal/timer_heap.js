// The timers that are set, as a binary heap with the one that is due first on top.

/**
 * @typedef {object} Entry
 * @property {number} _due
 * @property {number} _order Of two that are due together, the one that was set first runs first.
 * @property {number} _index Its place in the heap, or -1.
 */

/** @param {Entry} a @param {Entry} b */
const isBefore = (a, b) => a._due < b._due || (a._due === b._due && a._order < b._order);

/** @template {Entry} T */
class TimerHeap {
  /** @type {T[]} */
  #entries = [];
  #added = 0;

  /** @returns {T | undefined} */
  first() {
    return this.#entries.length > 0 ? this.#entries[0] : undefined;
  }

  /** @param {T} entry */
  add(entry) {
    entry._order = this.#added++;
    this.#settle(entry, this.#entries.push(entry) - 1);
  }

  /** @param {T} entry */
  remove(entry) {
    const last = this.#entries.pop();
    if (last !== entry) this.#settle(last, entry._index);
    entry._index = -1;
  }

  /** Puts `entry` in the gap at `index`, and moves it up or down to where it belongs. @param {T} entry @param {number} index */
  #settle(entry, index) {
    const entries = this.#entries;
    for (;;) {
      let next = (index - 1) >> 1;
      if (index === 0 || !isBefore(entry, entries[next])) {
        next = 2 * index + 1;
        if (next + 1 < entries.length && isBefore(entries[next + 1], entries[next])) next++;
        if (next >= entries.length || !isBefore(entries[next], entry)) break;
      }
      entries[index] = entries[next];
      entries[index]._index = index;
      index = next;
    }
    entries[index] = entry;
    entry._index = index;
  }
}

module.exports = TimerHeap;
