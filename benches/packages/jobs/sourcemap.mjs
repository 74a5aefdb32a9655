// Writes a source map, and looks places up in it.
import { GenMapping, addMapping, toEncodedMap } from "@jridgewell/gen-mapping";
import { TraceMap, originalPositionFor } from "@jridgewell/trace-mapping";

measure(() => {
  const map = new GenMapping();
  for (let n = 0; n < 60000; n++)
    addMapping(map, {
      generated: { line: 1 + (n >> 6), column: (n & 63) * 5 },
      source: `file${n % 9}.js`,
      original: { line: 1 + (n % 977), column: n % 70 },
      name: `name${n % 300}`,
    });
  const traced = new TraceMap(toEncodedMap(map));
  return Array.from(
    { length: 30000 },
    (_, n) => originalPositionFor(traced, { line: 1 + (n % 900), column: n % 300 }).line,
  );
});
