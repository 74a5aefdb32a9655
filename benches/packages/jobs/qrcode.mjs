// Draws QR codes.
import qrcode from "qrcode-generator";
import { orders } from "../data/index.mjs";

const records = orders(20);
measure(() =>
  records.map((record) => {
    const code = qrcode(0, "M");
    code.addData(`${record.customer.email} ${record.note}`);
    code.make();
    return code.createSvgTag().length;
  }),
);
