// Finds dates in English sentences.
import { parse } from "chrono-node/en";

const phrases = [
  "next Friday at 4pm",
  "from 12 to 15 March 2021",
  "three weeks ago",
  "2019-07-04 10:30",
  "tomorrow noon",
];
const reference = { instant: new Date(1.6e12), timezone: 0 };
measure(() =>
  Array.from({ length: 200 }, (_, n) =>
    parse(`Order ${n} was promised ${phrases[n % 5]}, not ${phrases[n % 3]}.`, reference).map((found) => found.date()),
  ),
);
