// `node:stream`. Each class is loaded when it is first named.

const { Stream } = require("internal/stream/legacy");
const { customPromisify, defineLazy, forwardLazily } = require("internal/util");

Stream.Stream = Stream;
defineLazy(Stream, "Readable", () => require("internal/stream/readable"));
defineLazy(Stream, "Writable", () => require("internal/stream/writable").Writable);
defineLazy(Stream, "Duplex", () => require("internal/stream/duplex"));
defineLazy(Stream, "Transform", () => require("internal/stream/transform").Transform);
defineLazy(Stream, "PassThrough", () => require("internal/stream/transform").PassThrough);
defineLazy(Stream, "promises", () => require("stream/promises"));

const QUESTIONS = ["isDestroyed", "isDisturbed", "isErrored", "isReadable", "isWritable", "destroy"];
const SETTINGS = ["addAbortSignal", "getDefaultHighWaterMark", "setDefaultHighWaterMark"];
forwardLazily(Stream, QUESTIONS, () => require("internal/stream/status"));
forwardLazily(Stream, SETTINGS, () => require("internal/stream/lifecycle"));
forwardLazily(Stream, ["compose", "duplexPair"], () => require("internal/stream/compose"));
forwardLazily(Stream, ["pipeline"], () => require("internal/stream/pipeline"));
forwardLazily(Stream, ["finished"], () => ({ finished: require("internal/stream/finished") }));
for (const name of ["pipeline", "finished"]) defineLazy(Stream[name], customPromisify, () => Stream.promises[name]);

module.exports = Stream;
