// Rust, through Node-API.
import { transform } from "lightningcss-wasm";
import { lines, show } from "../inputs.mjs";

const rule = (n) => `.card-${n} { color: hsl(${n % 360} 50% 40%); inset: ${n}px; &:hover > a { margin: calc(${n}px + 2px) 0 } }`;
const code = Buffer.from(lines(8000, rule));
for (const chrome of [70, 90, 110, 130]) show(transform({ filename: "a.css", code, minify: true, targets: { chrome: chrome << 16 } }).code);
