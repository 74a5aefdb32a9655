// Lays out a report as a PDF file.
import { PDFDocument, StandardFonts } from "pdf-lib";
import { orders } from "../data/index.mjs";

const records = orders(300);
measure(async () => {
  const report = await PDFDocument.create({ updateMetadata: false });
  const font = await report.embedFont(StandardFonts.Helvetica);
  let page;
  for (const { id, customer, note } of records) {
    if (id % 30 === 0) page = report.addPage();
    const y = 800 - (id % 30) * 26;
    page.drawText(`${customer.name}: ${note}`, { x: 40, y, size: 9, font, maxWidth: 300, lineHeight: 10 });
    page.drawRectangle({ x: 400, y, width: font.widthOfTextAtSize(customer.email, 9), height: 8 });
  }
  return (await report.save({ objectsPerTick: Infinity })).length;
});
