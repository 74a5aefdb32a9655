// The array methods that call back, as the optimizer inlines them: see iteration.rs, which has checked that `this` is
// a plain array and that `callback` is a function. They come in the order of `VisitMethod`.
//
// No twin has run when it is first inlined, so each keeps to what `seed_feedback` can speak for: int32 counters, the
// length and elements of arrays, and calls.
'use strict';

void [
  /**
   * @this {unknown[]}
   * @param {Function} callback
   */
  function every(callback) {
    const length = this.length;
    for (let i = 0; i < length; i++) {
      if (i in this && !callback(this[i], i, this)) return false;
    }
    return true;
  },

  /**
   * @this {unknown[]}
   * @param {Function} callback
   * @param {unknown[]} result A new, empty array.
   * @param {(array: unknown[], index: number, value: unknown) => void} define Adds an element, whatever is inherited.
   */
  function filter(callback, result, define) {
    const length = this.length;
    let count = 0;
    for (let i = 0; i < length; i++) {
      if (i in this) {
        const value = this[i];
        if (callback(value, i, this)) define(result, count++, value);
      }
    }
    return result;
  },

  /**
   * @this {unknown[]}
   * @param {Function} callback
   */
  function find(callback) {
    const length = this.length;
    for (let i = 0; i < length; i++) {
      const value = this[i];
      if (callback(value, i, this)) return value;
    }
    return undefined;
  },

  /**
   * @this {unknown[]}
   * @param {Function} callback
   */
  function findIndex(callback) {
    const length = this.length;
    for (let i = 0; i < length; i++) {
      if (callback(this[i], i, this)) return i;
    }
    return -1;
  },

  /**
   * @this {unknown[]}
   * @param {Function} callback
   */
  function findLast(callback) {
    for (let i = this.length - 1; i >= 0; i--) {
      const value = this[i];
      if (callback(value, i, this)) return value;
    }
    return undefined;
  },

  /**
   * @this {unknown[]}
   * @param {Function} callback
   */
  function findLastIndex(callback) {
    for (let i = this.length - 1; i >= 0; i--) {
      if (callback(this[i], i, this)) return i;
    }
    return -1;
  },

  /**
   * @this {unknown[]}
   * @param {Function} callback
   */
  function forEach(callback) {
    const length = this.length;
    for (let i = 0; i < length; i++) {
      if (i in this) callback(this[i], i, this);
    }
  },

  /**
   * @this {unknown[]}
   * @param {Function} callback
   * @param {unknown[]} result A new, empty array.
   * @param {(array: unknown[], index: number, value: unknown) => void} define Adds an element, whatever is inherited.
   */
  function map(callback, result, define) {
    const length = this.length;
    let count = 0;
    for (let i = 0; i < length; i++) {
      if (i in this) {
        define(result, i, callback(this[i], i, this));
        count = i + 1;
      }
    }
    if (count !== length) result.length = length;
    return result;
  },

  /**
   * @this {unknown[]}
   * @param {Function} callback
   * @param {unknown} result The first accumulator.
   * @param {number} start The first index.
   */
  function reduce(callback, result, start) {
    const length = this.length;
    for (let i = start; i < length; i++) {
      if (i in this) result = callback(result, this[i], i, this);
    }
    return result;
  },

  /**
   * @this {unknown[]}
   * @param {Function} callback
   * @param {unknown} result The first accumulator.
   * @param {number} skipped How many elements at the end are left out.
   */
  function reduceRight(callback, result, skipped) {
    for (let i = this.length - skipped - 1; i >= 0; i--) {
      if (i in this) result = callback(result, this[i], i, this);
    }
    return result;
  },

  /**
   * @this {unknown[]}
   * @param {Function} callback
   */
  function some(callback) {
    const length = this.length;
    for (let i = 0; i < length; i++) {
      if (i in this && callback(this[i], i, this)) return true;
    }
    return false;
  },
];
