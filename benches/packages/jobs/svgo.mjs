// Optimizes a drawing.
import { optimize } from "svgo/browser";
import { seeded } from "../data/index.mjs";

const next = seeded(3);
const point = () => `${next(9000) / 10} ${next(9000) / 10}`;
const shape = (n) =>
  `<g transform="translate(${point()})"><path id="p${n}" fill="#${next(2) ? "ff0000" : "336699"}" d="M ${point()} C ${point()} ${point()} ${point()} L ${point()} Z"/><rect x="0" y="0" width="${1 + next(90)}" height="10" style="opacity: 1"/></g>`;
const drawing = `<svg xmlns="http://www.w3.org/2000/svg">${Array.from({ length: 250 }, (_, n) => shape(n)).join("\n")}</svg>`;
measure(() => optimize(drawing).data);
