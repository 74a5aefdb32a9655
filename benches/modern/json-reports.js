// Records go through JSON, are validated by key, grouped, sorted and summed.
let seed = 3;
const random = (limit) => ((seed = (Math.imul(seed, 1103515245) + 12345) | 0) >>> 8) % limit;
const pick = (choices) => choices[random(choices.length)];

const makeInvoice = (id) => ({
  id,
  customer: { name: `Customer ${random(300)}`, region: pick(["north", "south", "east", "west"]), vip: random(9) === 0 },
  lines: Array.from({ length: 1 + random(5) }, () => ({ sku: `S-${random(500)}`, count: 1 + random(9), price: random(9999) / 100 })),
  ...(random(4) === 0 && { note: 'leave at the "back" door\n' }),
});

const SCHEMA = {
  id: "number",
  customer: { name: "string", region: "string", vip: "boolean" },
  lines: [{ sku: "string", count: "number", price: "number" }],
};

function conforms(value, schema) {
  if (typeof schema === "string") return typeof value === schema;
  if (Array.isArray(schema)) return Array.isArray(value) && value.every((item) => conforms(item, schema[0]));
  for (const key in schema) if (!Object.hasOwn(value, key) || !conforms(value[key], schema[key])) return false;
  return true;
}

function report(invoices) {
  const sold = {};
  for (const { sku, count } of invoices.flatMap(({ lines }) => lines)) sold[sku] = (sold[sku] ?? 0) + count;
  const best = Object.entries(sold).toSorted(([a, m], [b, n]) => n - m || (a < b ? -1 : 1)).slice(0, 3);
  const totalOf = ({ lines }) => lines.reduce((sum, { count, price }) => sum + count * price, 0);
  const regions = Object.groupBy(invoices, ({ customer }) => customer.region);
  const medians = Object.keys(regions).sort().map((name) => regions[name].map(totalOf).sort((a, b) => a - b).at(regions[name].length >> 1));
  return JSON.stringify({ best, medians }, (_, value) => (typeof value === "number" ? Math.round(value) : value));
}

let bytes = 0;
let last;
for (let batch = 0; batch < 40; batch++) {
  const text = JSON.stringify(Array.from({ length: 2000 }, (_, id) => makeInvoice(id)), null, batch % 4 ? 0 : 2);
  last = report(JSON.parse(text).filter((invoice) => conforms(invoice, SCHEMA)));
  bytes += text.length + last.length;
}
console.log(bytes, last);
