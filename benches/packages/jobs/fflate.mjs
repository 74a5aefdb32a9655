// Compresses a file and expands it again.
import { deflateSync, inflateSync } from "fflate";
import { bytesOf, packageFile } from "../data/index.mjs";

const bytes = bytesOf(packageFile("lodash/lodash.js"));
measure(() => {
  const packed = deflateSync(bytes);
  return [packed.length, inflateSync(packed).length];
});
