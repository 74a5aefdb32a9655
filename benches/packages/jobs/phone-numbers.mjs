// Parses, checks and formats telephone numbers.
import { AsYouType, parsePhoneNumberFromString } from "libphonenumber-js/max";
import { seeded } from "../data/index.mjs";

const next = seeded(17);
const prefixes = ["+1 213 ", "+44 20 7", "+49 30 ", "+33 6 1", "+81 3 1", "+91 98 1"];
const numbers = Array.from({ length: 300 }, (_, n) => prefixes[n % 6] + (2000000 + next(7000000)));
measure(() =>
  numbers.map((text) => {
    const number = parsePhoneNumberFromString(text);
    return [number.isValid(), number.getType(), number.formatNational(), new AsYouType().input(text)];
  }),
);
