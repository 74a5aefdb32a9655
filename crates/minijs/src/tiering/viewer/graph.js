// Draws one phase: blocks in layers, each a list of its nodes, with the control edges between them.
// Value edges are drawn only for the chosen node, which keeps a graph of thousands of nodes readable.
/* exported Drawing */

/** @typedef {[unit: number, line: number, column: number]} Place */
/** @typedef {{ id: number, text: string, type: string, inputs: number[], place: Place }} GraphNode */
/** @typedef {{ head: string, cold: boolean, successors: number[], nodes: GraphNode[] }} Block */
/** @typedef {{ x: number, y: number, width: number, height: number }} Box */

const [ROW, CHARACTER, GAP, MAX_CHARACTERS] = [16, 7.3, 36, 64];

/**
 * @param {Element} parent
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 */
function shape(parent, tag, attributes, text = "") {
  const child = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) child.setAttribute(name, String(value));
  child.textContent = text;
  return parent.appendChild(child);
}

/** @param {string} text */
const shorten = (text) => (text.length > MAX_CHARACTERS ? `${text.slice(0, MAX_CHARACTERS - 1)}…` : text);

/**
 * Puts each block one layer below its lowest predecessor, and as near under its first one as there is room.
 * @param {Block[]} blocks in reverse postorder
 * @returns {Box[]}
 */
function layOut(blocks) {
  const [depths, parents] = [blocks.map(() => 0), blocks.map(() => -1)];
  /** @type {number[][]} */
  const layers = [];
  const boxes = blocks.map((block, index) => {
    (layers[depths[index]] ??= []).push(index);
    for (const successor of block.successors.filter((successor) => successor > index)) {
      depths[successor] = Math.max(depths[successor], depths[index] + 1);
      if (parents[successor] < 0) parents[successor] = index;
    }
    const longest = block.nodes.reduce((most, node) => Math.max(most, shorten(node.text).length), block.head.length + 6);
    return { x: 0, y: 0, width: longest * CHARACTER + 12, height: (block.nodes.length + 1) * ROW + 6 };
  });
  const wanted = (/** @type {number} */ index) => boxes[parents[index]]?.x ?? 0;
  let y = GAP / 2;
  for (const layer of layers) {
    let x = GAP;
    for (const index of layer.sort((left, right) => wanted(left) - wanted(right))) {
      Object.assign(boxes[index], { x: Math.max(x, wanted(index)), y });
      x = boxes[index].x + boxes[index].width + GAP;
    }
    y += Math.max(...layer.map((index) => boxes[index].height)) + GAP;
  }
  return boxes;
}

class Drawing {
  /**
   * By node. In the machine IR a node has a row for each operation that it became, and `y` is that of the first.
   * @type {Map<number, { node: GraphNode, elements: Element[], box: Box, y: number }>}
   */
  rows = new Map();

  /**
   * @param {Element} container
   * @param {Block[]} blocks
   * @param {(id: number) => string} link the address that chooses a node
   */
  constructor(container, blocks, link) {
    const boxes = layOut(blocks);
    this.width = boxes.reduce((most, box) => Math.max(most, box.x + box.width), 0) + 3 * GAP;
    this.height = boxes.reduce((most, box) => Math.max(most, box.y + box.height), 0) + GAP;
    container.replaceChildren();
    this.svg = shape(container, "svg", { viewBox: `0 0 ${this.width} ${this.height}` });
    const marker = { id: "arrow", refX: 6, refY: 3, markerWidth: 6, markerHeight: 6, orient: "auto" };
    shape(shape(this.svg, "marker", marker), "path", { d: "M0 0L6 3L0 6z" });
    blocks.forEach((block, from) => block.successors.forEach((to) => this.drawEdge(boxes[from], boxes[to], to <= from)));
    blocks.forEach((block, index) => this.drawBlock(block, index, boxes[index], link));
    this.valueEdges = shape(this.svg, "g", {});
  }

  /** @param {Box} from @param {Box} to @param {boolean} isBack */
  drawEdge(from, to, isBack) {
    const [x, y, end] = [from.x + from.width / 2, from.y + from.height, to.x + to.width / 2];
    const d = isBack
      ? `M${from.x} ${y - ROW / 2}H${Math.min(from.x, to.x) - GAP / 2}V${to.y + ROW / 2}H${to.x}`
      : `M${x} ${y}C${x} ${y + GAP / 2} ${end} ${to.y - GAP} ${end} ${to.y}`;
    shape(this.svg, "path", { d, class: isBack ? "back" : "", "marker-end": "url(#arrow)" });
  }

  /** @param {Block} block @param {number} index @param {Box} box @param {(id: number) => string} link */
  drawBlock(block, index, box, link) {
    const group = shape(this.svg, "g", { class: block.cold ? "cold" : "" });
    shape(group, "rect", { ...box, rx: 4, class: "block" });
    shape(group, "text", { x: box.x + 6, y: box.y + ROW - 2, class: "head" }, `B${index} ${block.head}`);
    block.nodes.forEach((node, position) => {
      const y = box.y + (position + 1) * ROW + 2;
      const row = shape(group, "a", { href: link(node.id), class: "node" });
      shape(row, "rect", { x: box.x + 1, y, width: box.width - 2, height: ROW });
      shape(row, "text", { x: box.x + 6, y: y + ROW - 4 }, shorten(node.text));
      if (!this.rows.has(node.id)) this.rows.set(node.id, { node, elements: [], box, y: y + ROW / 2 });
      this.rows.get(node.id).elements.push(row);
    });
  }

  /** @param {number} scale */
  zoom(scale) {
    this.svg.setAttribute("width", String(this.width * scale));
    this.svg.setAttribute("height", String(this.height * scale));
  }

  /** Draws the edges from a node's inputs and to its users. @param {number | undefined} id */
  showValueEdges(id) {
    this.valueEdges.replaceChildren();
    for (const to of this.rows.values()) {
      for (const input of to.node.inputs.filter((input) => input === id || to.node.id === id)) {
        const from = this.rows.get(input);
        if (!from) continue;
        const [start, end] = [from.box.x + from.box.width, to.box.x + to.box.width];
        const bend = Math.max(start, end) + Math.min(2 * GAP, 12 + Math.abs(to.y - from.y) / 6);
        const d = `M${start} ${from.y}C${bend} ${from.y} ${bend} ${to.y} ${end} ${to.y}`;
        shape(this.valueEdges, "path", { d, class: "value", "marker-end": "url(#arrow)" });
      }
    }
  }
}
