// Compresses a file and expands it again.
import { deflate, inflate } from "pako";
import { bytesOf, packageFile } from "../data/index.mjs";

const bytes = bytesOf(packageFile("lodash/lodash.js"));
measure(() => {
  const packed = deflate(bytes);
  return [packed.length, inflate(packed).length];
});
