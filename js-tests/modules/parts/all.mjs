export * from "./counter.mjs";
export * as self from "./all.mjs";
export { count as "total count" } from "./counter.mjs";
