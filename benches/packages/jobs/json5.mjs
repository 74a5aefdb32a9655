// Writes and reads JSON5.
import JSON5 from "json5";
import { orders } from "../data/index.mjs";

const records = orders(900);
measure(() => JSON5.parse(JSON5.stringify(records, null, 2)));
