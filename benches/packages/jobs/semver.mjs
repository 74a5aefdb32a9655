// Sorts versions, and matches them against ranges.
import semver from "semver";

const versions = Array.from(
  { length: 600 },
  (_, n) => `${n % 7}.${(n * 13) % 20}.${n % 11}${n % 9 ? "" : `-beta.${n}`}`,
);
const ranges = ["^1.2.0", "~3.4 || >=6.10.0 <7", "2.x - 4.5", ">=0.0.1-beta.0"];
measure(() => [
  semver.sort([...versions]),
  ranges.map((range) => versions.filter((version) => semver.satisfies(version, range))),
]);
