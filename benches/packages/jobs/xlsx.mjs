// Writes orders to a workbook, and reads them back.
import { read, utils, write } from "xlsx";
import { orders } from "../data/index.mjs";

const rows = orders(400).map(({ id, customer, status, note, lines }) => ({
  id,
  ...customer,
  status,
  note,
  ...lines[0],
}));
measure(() => {
  const book = utils.book_new();
  utils.book_append_sheet(book, utils.json_to_sheet(rows), "orders");
  return utils.sheet_to_json(read(write(book, { type: "array", bookType: "xlsx" })).Sheets.orders);
});
