// Writes a table as CSV and reads it back.
import Papa from "papaparse";
import { orders } from "../data/index.mjs";

const rows = orders(5000).map(({ id, status, placed, note, lines }) => ({
  id,
  status,
  placed,
  note: `"${note}", x`,
  ...lines[0],
}));
measure(() => Papa.parse(Papa.unparse(rows), { header: true, dynamicTyping: true }).data);
