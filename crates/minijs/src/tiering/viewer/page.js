// The panes around the graph. The address's fragment says what is shown and chosen, so every choice is a link and the
// browser's Back button works. Text from the script enters the page only as text nodes.
/* global Drawing */

/** @typedef {{ name: string, file: string, line: number, column: number, text: string }} SourceFunction */
/**
 * @typedef {{ reducer: string, node: number, before: string, result: number | null, constant: string | null,
 *   added: [number, number], place: Place }} Rewrite
 */
/** @typedef {{ name: string, blocks: Block[], rewrites: Rewrite[] }} Phase */
/**
 * @typedef {{ kind: string, loopLine: number | null, units: number[], phases: Phase[], code: string,
 *   loops: { place: Place, text: string }[],
 *   inlining: { callee: string, place: Place, refusal: string | null }[] }} Compile
 */
/** @typedef {{ compile: number, phase: number, node?: number, unit?: number, line?: number }} Choice */

const pane = (/** @type {string} */ id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

/** @type {{ functions: SourceFunction[], compiles: Compile[], deoptimizations: string[][] }} */
const trace = JSON.parse(pane("trace").textContent ?? "");

/** @type {{ choice: Choice, drawing: Drawing } | undefined} */
let shown;
/** @type {Map<string, { row: HTMLElement, text: string, firstColumn: number }>} by "function:line" */
const sourceLines = new Map();

/** @param {string} tag @param {Record<string, string | number>} properties @param {...(Node | string)} children */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** @param {string} id @param {Node[]} children which may be too many to spread */
function fill(id, children) {
  pane(id).replaceChildren();
  for (const child of children) pane(id).append(child);
}

/** A link within the compile on show. @param {Partial<Choice>} choice */
const link = (choice) => `#${Object.entries({ compile: readChoice().compile, ...choice }).map((entry) => entry.join("=")).join("&")}`;

/** A link with no phase keeps the one on show. @returns {Choice} */
function readChoice() {
  const given = Object.fromEntries([...new URLSearchParams(location.hash.slice(1))].map(([key, value]) => [key, Number(value)]));
  const compile = given.compile in trace.compiles ? given.compile : 0;
  const { phases } = trace.compiles[compile];
  // The last phase is the machine IR, and the one before it the final graph.
  const usual = shown?.choice.compile === compile ? shown.choice.phase : phases.length - 2;
  return { ...given, compile, phase: given.phase in phases ? given.phase : usual };
}

const nameOf = (/** @type {number} */ index) => trace.functions[index].name || "<anonymous>";

function listCompiles() {
  const rows = trace.compiles.map(({ kind, loopLine, units }, index) => {
    const { file, line } = trace.functions[units[0]];
    const notes = [`${file.split("/").pop()}:${loopLine ?? line}`, kind + (loopLine === null ? "" : ", OSR")];
    if (trace.deoptimizations[index].length > 0) notes.push(`deoptimized: ${trace.deoptimizations[index].length}`);
    return element("a", { href: `#compile=${index}` }, nameOf(units[0]), ...notes.map((note) => element("small", {}, note)));
  });
  fill("compiles", rows);
}

/** @param {Compile} compile */
function showSource({ units }) {
  sourceLines.clear();
  const rows = [...new Set(units)].flatMap((index) => {
    const source = trace.functions[index];
    const lines = source.text.split(/\r\n|[\n\r\u2028\u2029]/).map((text, offset) => {
      const line = source.line + offset;
      const href = link({ unit: units.indexOf(index), line });
      const row = element("a", { href }, element("span", { className: "number" }, String(line)), element("span", {}, text));
      sourceLines.set(`${index}:${line}`, { row, text, firstColumn: offset === 0 ? source.column : 1 });
      return row;
    });
    return [element("h3", {}, `${nameOf(index)}${index === units[0] ? "" : " (inlined)"}, ${source.file}`), ...lines];
  });
  fill("source", rows);
}

/** @param {Compile} compile */
function showCode({ code }) {
  const rows = code.split("\n").map((line) => {
    const node = /; n(\d+) /.exec(line)?.[1];
    const row = element("a", node ? { href: link({ node: Number(node) }) } : {}, line.replace(/ +;/, "  ;"));
    if (node) row.dataset.node = node;
    return row;
  });
  fill("code", rows);
}

/** @param {Place} place @param {string} text @param {Partial<Choice>} more */
const fact = ([unit, line], text, more = {}) => element("a", { href: link({ unit, line, ...more }) }, `line ${line}: ${text}`);

/** @param {Rewrite} rewrite */
function describe({ node, before, result, constant, added }) {
  const outcome = constant ?? (result === null ? "removed" : result === node ? "changed" : `n${result}`);
  return `n${node} ${before} → ${outcome}${added[1] > added[0] ? ` (${added[1] - added[0]} new)` : ""}`;
}

/** @param {Choice} choice */
function showFacts(choice) {
  const { phases, inlining, loops } = trace.compiles[choice.compile];
  const { name, rewrites } = phases[choice.phase];
  const folded = phases.flatMap((phase) => phase.rewrites).filter((one) => one.constant && one.reducer.endsWith("specialization"));
  const reducers = [...new Set(rewrites.map((rewrite) => rewrite.reducer))].map((reducer) => {
    const own = rewrites.filter((rewrite) => rewrite.reducer === reducer);
    const group = element("details", {}, element("summary", {}, `${reducer}: ${own.length}`));
    for (const one of own) group.append(fact(one.place, describe(one), { node: one.result ?? one.node }));
    return group;
  });
  const sections = {
    Deoptimizations: trace.deoptimizations[choice.compile].map((text) => element("p", {}, text)),
    "Folded in": folded.map((one) => fact(one.place, `${one.constant}, by ${one.reducer}`)),
    Inlining: inlining.map(({ callee, place, refusal }) => fact(place, `${callee || "<anonymous>"} ${refusal ? `not inlined: ${refusal}` : "inlined"}`)),
    "Counted loops": loops.map(({ place, text }) => fact(place, text)),
    [`Rewrites in ${name}`]: reducers,
  };
  const rows = Object.entries(sections).flatMap(([title, rows]) => [element("h3", {}, title), ...(rows.length > 0 ? rows : [element("p", {}, "None")])]);
  fill("facts", rows);
}

/** The rewrites that changed or made a node. @param {Rewrite[]} rewrites @param {number} id */
const rewritesOf = (rewrites, id) => rewrites.filter(({ node, added }) => node === id || (added[0] <= id && id < added[1]));

/** @param {Choice} choice */
function showPhase(choice) {
  const { phases } = trace.compiles[choice.compile];
  const size = (/** @type {Phase} */ { blocks }) => blocks.reduce((count, block) => count + block.nodes.length, 0);
  fill("phase", phases.map((phase, value) => element("option", { value }, `${phase.name} (${size(phase)} nodes)`)));
  pane("phase").value = String(choice.phase);
  const prefix = link({});
  const drawing = new Drawing(pane("canvas"), phases[choice.phase].blocks, (node) => `${prefix}&node=${node}`);
  drawing.zoom(Number(pane("zoom").value));
  for (const { node, added } of phases[choice.phase].rewrites) {
    drawing.rows.get(node)?.elements[0].classList.add("changed");
    for (let id = added[0]; id < added[1]; id++) drawing.rows.get(id)?.elements[0].classList.add("changed");
  }
  showFacts(choice);
  return drawing;
}

/** Lights elements, and brings the first into view unless one is there already. @param {Element[]} elements */
function light(elements) {
  elements.forEach((one) => one.classList.add("lit"));
  const view = elements[0]?.closest(".scroll")?.getBoundingClientRect();
  const isVisible = (/** @type {DOMRect} */ box) => box.top >= view.top && box.bottom <= view.bottom && box.left < view.right && box.right > view.left;
  if (!elements.some((one) => isVisible(one.getBoundingClientRect()))) elements[0]?.scrollIntoView({ block: "center" });
}

/** Lights a line of source, and marks the word at a column of it. @param {number} index @param {number} line @param {number} [column] */
function lightSource(index, line, column) {
  const found = sourceLines.get(`${index}:${line}`);
  if (!found) return;
  const start = column === undefined ? found.text.length : Math.max(0, column - found.firstColumn);
  const word = /^(?:[\w$]+|.?)/u.exec(found.text.slice(start))[0];
  found.row.lastElementChild.replaceChildren(found.text.slice(0, start), element("mark", {}, word), found.text.slice(start + word.length));
  light([found.row]);
}

/** @param {Choice} choice @param {Drawing} drawing */
function showChosen(choice, drawing) {
  const { units, phases } = trace.compiles[choice.compile];
  document.querySelectorAll(".lit").forEach((one) => one.classList.remove("lit"));
  document.querySelectorAll("mark").forEach((mark) => mark.replaceWith(mark.textContent));
  light([pane("compiles").children[choice.compile]]);
  const isOnLine = (/** @type {GraphNode} */ { place }) => units[place[0]] === units[choice.unit] && place[1] === choice.line;
  const one = drawing.rows.get(choice.node);
  const chosen = one ? [one] : [...drawing.rows.values()].filter(({ node }) => isOnLine(node));
  const final = phases.at(-2).blocks.flatMap((block) => block.nodes);
  const ids = new Set(one || choice.line === undefined ? [choice.node] : final.filter(isOnLine).map((node) => node.id));
  light(chosen.flatMap(({ elements }) => elements));
  light([...pane("code").children].filter((row) => row.hasAttribute("data-node") && ids.has(Number(row.getAttribute("data-node")))));
  const [unit, line, column] = (one?.node ?? final.find((node) => node.id === choice.node))?.place ?? [choice.unit, choice.line];
  lightSource(units[unit], line, column);
  drawing.showValueEdges(choice.node);
  const history = phases.flatMap(({ name, rewrites }) => (one ? rewritesOf(rewrites, one.node.id) : []).map((rewrite) => `${name}, ${rewrite.reducer}: ${describe(rewrite)}`));
  const hint = "Choose a node, a line or an instruction. Blue nodes were made or changed by a reducer in this phase.";
  pane("details").textContent = one ? [one.node.text + (one.node.type && ` : ${one.node.type}`), ...history.slice(-4)].join("\n") : hint;
}

function update() {
  const choice = readChoice();
  const isSameCompile = shown?.choice.compile === choice.compile;
  if (!isSameCompile) {
    showSource(trace.compiles[choice.compile]);
    showCode(trace.compiles[choice.compile]);
  }
  const drawing = isSameCompile && shown.choice.phase === choice.phase ? shown.drawing : showPhase(choice);
  shown = { choice, drawing };
  showChosen(choice, drawing);
}

if (trace.compiles.length === 0) {
  pane("compiles").append(element("a", {}, "No function was optimized."));
} else {
  listCompiles();
  addEventListener("hashchange", update);
  pane("phase").onchange = () => (location.hash = link({ ...shown.choice, phase: Number(pane("phase").value) }));
  pane("zoom").oninput = () => shown.drawing.zoom(Number(pane("zoom").value));
  update();
}
