// String building: tagged templates, escaping, padding, joining, and reading the result back with regular expressions.
const ENTITIES = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };

class Markup {
  constructor(text) {
    this.text = text;
  }
}

function render(value) {
  if (value instanceof Markup) return value.text;
  if (Array.isArray(value)) return value.map(render).join("");
  return String(value).replace(/[&<>"]/g, (character) => ENTITIES[character]);
}

const html = (strings, ...values) => new Markup(strings.reduce((out, text, i) => out + render(values[i - 1]) + text));

const WORDS = "salt & pepper,<b>bold</b>,green tea,crème brûlée,\"house\" blend,rye bread,olive oil,東京 rice".split(",");
const titleCase = (text) => text.split(" ").map((word) => word[0].toUpperCase() + word.slice(1)).join(" ");
const slug = (text) => text.toLowerCase().replace(/[^a-z0-9]+/g, "-").replace(/^-|-$/g, "");

const row = ({ id, name, price }) => html`
  <tr id="item-${String(id).padStart(6, "0")}" class="${id % 2 ? "odd" : "even"}">
    <td><a href="/items/${slug(name)}">${titleCase(name)}</a></td>
    <td>${price.toFixed(2)}</td><td>${"*".repeat(id % 5)}</td>
  </tr>`;

const page = (number, items) => html`<h1>Page ${number}</h1><table>${items.map(row)}</table>`.text;

let length = 0;
let hash = 0;
const tags = {};
for (let number = 0; number < 700; number++) {
  const items = Array.from({ length: 60 }, (_, i) => {
    const id = number * 60 + i;
    return { id, name: `${WORDS[id % WORDS.length]} ${WORDS[(id >> 3) % WORDS.length]}`, price: (id % 977) / 7 };
  });
  let compact = "";
  for (const line of page(number, items).split("\n")) compact += line.trim();
  for (const { groups } of compact.matchAll(/<(?<tag>\w+)[^>]*>/g)) tags[groups.tag] = (tags[groups.tag] ?? 0) + 1;
  for (let i = 0; i < compact.length; i++) hash = (Math.imul(hash, 33) + compact.charCodeAt(i)) | 0;
  length += compact.length;
}
console.log(length, hash, JSON.stringify(tags));
