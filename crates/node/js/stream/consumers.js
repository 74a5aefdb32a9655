// `node:stream/consumers`: read all of a stream, or of any async iterable.

const { Buffer } = require("buffer");
const { isAnyArrayBuffer, wrap } = require("internal/buffer/create");

/** @param {unknown} chunk @returns {Uint8Array} */
function toBytes(chunk) {
  if (ArrayBuffer.isView(chunk)) return wrap(chunk);
  return Buffer.from(isAnyArrayBuffer(chunk) ? chunk : String(chunk));
}

/** @param {AsyncIterable<unknown>} stream */
async function buffer(stream) {
  // Each is copied, since a source may fill its buffer again.
  return Buffer.concat(await Array.fromAsync(stream, (chunk) => Buffer.from(toBytes(chunk))));
}

/** @param {AsyncIterable<unknown>} stream */
async function bytes(stream) {
  return new Uint8Array(await buffer(stream));
}

/** @param {AsyncIterable<unknown>} stream */
async function arrayBuffer(stream) {
  return (await bytes(stream)).buffer;
}

/** @param {AsyncIterable<any>} stream */
async function blob(stream) {
  return new Blob(await Array.fromAsync(stream));
}

/** @param {AsyncIterable<any>} stream */
async function text(stream) {
  const decoder = new TextDecoder();
  let all = "";
  for await (const chunk of stream) all += typeof chunk === "string" ? chunk : decoder.decode(chunk, { stream: true });
  return all + decoder.decode();
}

/** @param {AsyncIterable<unknown>} stream */
async function json(stream) {
  return JSON.parse(await text(stream));
}

module.exports = { arrayBuffer, blob, buffer, bytes, json, text };
