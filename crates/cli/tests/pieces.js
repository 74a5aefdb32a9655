// Each value is longer than the pieces in which built-in functions work between polls for interrupts.

function check(name, holds) {
  if (!holds) throw new Error(name);
}

const power = 7n ** 200000n;
const digits = String(power);
check("power", power === 7n ** 99999n * 7n ** 100001n && power / 7n ** 99999n === 7n ** 100001n);
check("digits", digits.length === 169020 && digits.endsWith("0001") && BigInt("-00" + digits) === -power);

const COPIES = 1 << 16;
const floats = new Float64Array(5 * COPIES);
floats.set([NaN, 0, 2.5, -0, -1]);
for (let n = 5; n < floats.length; n *= 2) floats.copyWithin(n, 0, n);
floats.sort();
const holdsInOrder = (array, values) =>
  values.every((value, i) => Object.is(array[i * COPIES], value) && Object.is(array[(i + 1) * COPIES - 1], value));
check("sort", holdsInOrder(floats, [-1, -0, 0, 2.5, NaN]));
check("search", floats.indexOf(2.5) === 3 * COPIES && floats.lastIndexOf(-1) === COPIES - 1);
check("reverse", holdsInOrder(floats.reverse(), [NaN, 2.5, 0, -0, -1]));
check("descending sort", holdsInOrder(floats.sort(), [-1, -0, 0, 2.5, NaN]));
check("copy up", holdsInOrder(floats.copyWithin(COPIES, 0), [-1, -1, -0, 0, 2.5]));
check("copy down", holdsInOrder(floats.copyWithin(0, 2 * COPIES), [-0, 0, 2.5, 0, 2.5]));

const text = "a" + "\u{1F600}".repeat(66000);
const bytes = new TextEncoder().encode(text);
check("UTF-8", bytes.length === 264001 && new TextDecoder("utf-8", { fatal: true }).decode(bytes) === text);
check("JSON", JSON.stringify(text) === `"${text}"`);
check("well-formed", text.isWellFormed() && (text + "\ud800").toWellFormed() === text + "\ufffd");
check("base64", btoa(atob(bytes.toBase64())) === bytes.toBase64());
check("sigma", "A\u03a3AA".repeat(15000).toLowerCase() === "a\u03c3aa".repeat(15000));

print("whole");
