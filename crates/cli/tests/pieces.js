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

const LONG = 150000;
const counted = () => Array.from({ length: LONG }, (_, i) => i);
const holds = (array, length, expected) => array.length === length && array.findIndex((x, i) => x !== expected(i)) < 0;
check("slice", holds(counted().slice(5), LONG - 5, (i) => i + 5));
check("array reverse", holds(counted().reverse(), LONG, (i) => LONG - 1 - i));
check("fill", holds(counted().fill(0.5, 3, -3), LONG, (i) => (i < 3 || i >= LONG - 3 ? i : 0.5)));
check("array copy up", holds(counted().copyWithin(2, 0), LONG, (i) => (i < 2 ? i : i - 2)));
check("array copy down", holds(counted().copyWithin(0, 2), LONG, (i) => (i < LONG - 2 ? i + 2 : i)));
check("array sort", holds([undefined, ...counted().reverse()].sort((a, b) => a - b).slice(0, -1), LONG, (i) => i));
check("array search", counted().indexOf(COPIES) === COPIES && counted().lastIndexOf(7) === 7);
check("table", holds(Object.preventExtensions(counted()), LONG, (i) => i));
const spliced = counted();
spliced.splice(70000, 1);
spliced.unshift(-1);
check("splice", holds(spliced, LONG, (i) => (i <= 70000 ? i - 1 : i)));
spliced.length = 3;
spliced.length = LONG;
check("length", Object.keys(spliced).join() === "0,1,2");

const rotated = Int32Array.from(counted(), (i) => (i + 9) % LONG);
check("merge", holds(rotated.sort((a, b) => a - b), LONG, (i) => i));
const members = new Set(new Uint8Array(8 * COPIES).keys());
for (const set of [members, new Set(members)]) {
  check("set", set.size === 8 * COPIES && members.isSubsetOf(set) && !set.has(8 * COPIES));
}

const buffer = new ArrayBuffer(LONG, { maxByteLength: 4 * LONG });
const view = new Uint8Array(buffer).fill(1);
buffer.resize(LONG / 2);
buffer.resize(2 * LONG);
check("resize", view.lastIndexOf(1) === LONG / 2 - 1 && new Uint8Array(buffer.slice(9)).indexOf(0) === LONG / 2 - 9);

const WINDOW = 1 << 20;
const gap = "a".repeat(WINDOW - 1);
const haystack = gap + "bc" + gap + "\u0101" + gap + "bc" + gap;
check("rope", haystack.slice(2 * WINDOW - 1, 2 * WINDOW + 2) === "a\u0101a");
check("indexOf", haystack.indexOf("bc") === WINDOW - 1 && haystack.indexOf("bc", WINDOW) === 3 * WINDOW);
check("lastIndexOf", haystack.lastIndexOf("bc") === 3 * WINDOW && haystack.lastIndexOf("c", 3 * WINDOW) === WINDOW);
check("order", gap + "a" < gap + "b" && !haystack.startsWith(gap + "a") && haystack.endsWith("c" + gap));
const escaped = "x".repeat(COPIES) + "\n" + "\u0101".repeat(COPIES);
check("JSON strings", JSON.parse(JSON.stringify({ [escaped]: escaped }))[escaped] === escaped);
const zeros = "0".repeat(LONG);
check("numerals", parseInt(`-0x${zeros}fg`) === -15 && parseInt(`1${zeros}`, 2) === Infinity);
check("fractions", parseFloat(`1${zeros}e-${LONG}x`) === 1 && Number(`${zeros}.5`) === 0.5);

const million = "0".repeat(1e6);
// Halfway between 1 and the next double.
const half = "1.00000000000000011102230246251565404236316680908203125";
for (const [text, expected] of [
  [`1${million}e-1000000`, 1],
  [`-0.${million}25E+1000001`, -2.5],
  [`1${"0".repeat(65500)}e-655360`, 0],
  [`1e${million}2`, 100],
  [`1e1${million}`, Infinity],
  [`-0.${million}`, -0],
  [half + million, 1],
  [half + million + 1, 1 + Number.EPSILON],
]) {
  for (const read of [Number, parseFloat, JSON.parse]) check(`long ${expected}`, Object.is(read(text), expected));
}
check("long radix", Number(`\u2003 0b${million}101 `) === 5 && Number.isNaN(Number(`0x${million}g`)));
check("long tail", parseFloat(`${million}2e+`) === 2 && Number.isNaN(Number(`${million}2e+`)));
check("long literal", eval(`0x${million}e1`) === 225 && eval(`1.${million}`) === 1);
try {
  check(`refusal, not ${eval(`1${million}e-1000000`)}`, false);
} catch (error) {
  check(error.message, error instanceof RangeError);
}

print("whole");
