// Rust, with much arithmetic on floats.
import { Resvg, initWasm } from "@resvg/resvg-wasm";
import { installed, lines, show } from "../inputs.mjs";

await initWasm(installed("@resvg/resvg-wasm/index_bg.wasm"));
const shape = (n) => `<circle cx="${(n * 37) % 800}" cy="${(n * 91) % 600}" r="${10 + (n % 60)}" fill="url(#g)" stroke="teal" opacity="0.7"/>`;
const gradient = `<radialGradient id="g"><stop stop-color="gold"/><stop offset="1" stop-color="navy"/></radialGradient>`;
show(new Resvg(`<svg xmlns="http://www.w3.org/2000/svg" width="800" height="600">${gradient}${lines(600, shape)}</svg>`).render().asPng());
