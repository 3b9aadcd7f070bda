// The map of who sends to whom, on a canvas, with zoom.

import { controls, html, refill } from "../../scripts/elements.js";
import { counted, formatBytes, formatLarge } from "../../scripts/format.js";
import { greatest, listOf } from "../../scripts/rows.js";

/** @typedef {{size: number, block: number, gap: number[], bytes: number[], count: number[]}} Matrix */
/** @typedef {{bytes: number, count: number}} Amount */
/** @typedef {{row: number, column: number, span: number}} Area a square of cells */
/** @typedef {{join: number, squares: Map<number, Amount>}} Squares each of `join` cells per side */

const SHADES = [
  [196, 218, 236],
  [96, 154, 202],
  [38, 98, 156],
  [20, 56, 104],
];
const MEASURES = { bytes: formatBytes, count: formatLarge.tick };
const MAP = { left: 58, top: 42, side: 512, width: 584, height: 562, sharpness: 2, mostSquares: 256, leastSpan: 4 };

/** From pale to dark, for a share of 0 to 1. @param {number} share */
function shade(share) {
  const at = Math.min(Math.max(share, 0), 1) * (SHADES.length - 1);
  const low = Math.min(Math.floor(at), SHADES.length - 2);
  return `rgb(${SHADES[low].map((value, channel) => Math.round(value + (SHADES[low + 1][channel] - value) * (at - low)))})`;
}

/** Joins the cells of an area into squares large enough to see. @type {(matrix: Matrix, area: Area) => Squares} */
function squaresIn({ size, block, gap, bytes, count }, { row, column, span }) {
  const [side, join] = [Math.ceil(size / block), Math.ceil(span / MAP.mostSquares)];
  /** @type {Squares["squares"]} */
  const squares = new Map();
  let position = 0;
  for (const [at, step] of gap.entries()) {
    position += step;
    const [down, across] = [Math.floor(position / side) - row, (position % side) - column];
    if (down < 0 || across < 0 || down >= span || across >= span) continue;
    const key = Math.floor(down / join) * MAP.mostSquares + Math.floor(across / join);
    const before = squares.get(key) ?? { bytes: 0, count: 0 };
    squares.set(key, { bytes: before.bytes + bytes[at], count: before.count + count[at] });
  }
  return { join, squares };
}

/** Paints on a logarithmic scale, and returns its two ends.
 * @type {(context: CanvasRenderingContext2D, shown: Squares, span: number, measure: keyof Amount) => number[]} */
function paintSquares(context, { join, squares }, span, measure) {
  const values = [...squares.values()].map((square) => square[measure]);
  const most = Math.max(greatest(values), 1);
  const least = values.reduce((low, value) => Math.min(low, Math.max(value, 1)), most / 10);
  const edge = (/** @type {number} */ square) => Math.round(Math.min((square * join) / span, 1) * MAP.side);
  const gap = span <= 64 ? 1 : 0;
  for (const [key, square] of squares) {
    const [down, across] = [Math.floor(key / MAP.mostSquares), key % MAP.mostSquares];
    const [x, y] = [MAP.left + edge(across), MAP.top + edge(down)];
    const [width, height] = [edge(across + 1) - edge(across) - gap, edge(down + 1) - edge(down) - gap];
    const darkness = Math.log(square[measure] / least) / Math.log(most / least);
    context.fillStyle = shade(darkness);
    context.fillRect(x, y, width, height);
    context.fillStyle = darkness > 0.4 ? "#fff" : "#1c2530";
    if (span <= 8) context.fillText(MEASURES[measure](square[measure]), x + width / 2, y + height / 2);
  }
  return [least, most];
}

/** @type {(context: CanvasRenderingContext2D, area: Area, block: number, noun: string) => void} */
function paintAxes(context, { row, column, span }, block, noun) {
  const stride = 2 ** Math.max(Math.ceil(Math.log2(span / 8)), 0);
  const ticks = (/** @type {number} */ first) =>
    listOf(Math.ceil(span / stride) + 1, (at) => (Math.ceil(first / stride) + at) * stride)
      .filter((cell) => cell < first + span)
      .map((cell) => [cell * block, ((cell - first + 0.5) / span) * MAP.side]);
  Object.assign(context, { fillStyle: "#586574", strokeStyle: "#b9c2cd", textAlign: "right" });
  context.strokeRect(MAP.left - 0.5, MAP.top - 0.5, MAP.side + 1, MAP.side + 1);
  for (const [label, at] of ticks(row)) context.fillText(`${label}`, MAP.left - 6, MAP.top + at);
  context.textAlign = "center";
  for (const [label, at] of ticks(column)) context.fillText(`${label}`, MAP.left + at, MAP.top - 10);
  context.fillStyle = "#1c2530";
  context.fillText(`Receiving ${noun}`, MAP.left + MAP.side / 2, 9);
  context.rotate(-Math.PI / 2);
  context.fillText(`Sending ${noun}`, -MAP.top - MAP.side / 2, 8);
}

export class TrafficMap {
  scale = html("div", { class: "ramp" });
  readout = html("p", { class: "readout", "aria-live": "polite" });
  measure = html("select", { "aria-label": "Shade by" }, new Option("Bytes", "bytes"), new Option("Messages", "count"));
  area = { row: 0, column: 0, span: 0 };
  /** The cell that the arrow keys have reached. @type {number[] | null} */
  cursor = null;
  /** @type {Squares} */
  shown = { join: 1, squares: new Map() };

  /** @param {Matrix} matrix @param {string} noun @param {(index: number) => string} nameOf names a rank or node */
  constructor(matrix, noun, nameOf) {
    this.matrix = matrix;
    this.noun = noun;
    this.nameOf = nameOf;
    this.side = Math.ceil(matrix.size / matrix.block);
    const size = { width: MAP.width * MAP.sharpness, height: MAP.height * MAP.sharpness };
    const label = `Traffic from ${noun} to ${noun}. The arrow keys read each pair; plus and minus zoom.`;
    this.canvas = html("canvas", { ...size, tabindex: 0, role: "application", "aria-label": label });
    this.canvas.onclick = (event) => this.zoom(event.shiftKey ? 4 : 1 / 4, this.pointedAt(event));
    this.canvas.onmousemove = (event) => this.describe(this.pointedAt(event));
    this.canvas.onkeydown = (event) => this.press(event);
    this.canvas.onblur = () => {
      this.cursor = null;
      this.paint();
    };
    new ResizeObserver(() => this.paint()).observe(this.canvas);
    this.measure.onchange = () => this.paint();
    const buttons = this.side > MAP.leastSpan && [
      html("button", { onclick: () => this.zoom(1 / 2) }, "Zoom in"),
      html("button", { onclick: () => this.zoom(2) }, "Zoom out"),
      html("button", { onclick: () => this.show(0, 0, this.side) }, "Whole map"),
    ];
    this.element = html(
      "div",
      { class: "map" },
      controls(buttons, this.measure),
      this.canvas,
      this.scale,
      this.readout,
    );
    this.show(0, 0, this.side);
  }

  /** @param {number} row @param {number} column @param {number} wantedSpan */
  show(row, column, wantedSpan) {
    const span = Math.min(Math.max(Math.round(wantedSpan), MAP.leastSpan), this.side);
    const [top, left] = [row, column].map((first) => Math.min(Math.max(Math.round(first), 0), this.side - span));
    this.area = { row: top, column: left, span };
    this.shown = squaresIn(this.matrix, this.area);
    this.paint();
    const range = `From ${this.range(top, span)} to ${this.range(left, span)}. Point at a square, or use the arrow keys, to read it. `;
    const keys = "Click or press + to zoom in, and − to zoom out.";
    refill(this.readout, range, this.side > MAP.leastSpan && keys);
  }

  /** The cell under the pointer, or else the middle, stays where it is. @param {number} factor */
  zoom(factor, pointer = [0.5, 0.5]) {
    const [{ row, column, span }, [down, across]] = [this.area, pointer];
    const next = Math.max(span * factor, MAP.leastSpan);
    this.show(row + down * (span - next), column + across * (span - next), next);
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const factor = { "+": 1 / 2, "=": 1 / 2, "-": 2 }[event.key];
    const down = { ArrowUp: -1, ArrowDown: 1 }[event.key] ?? 0;
    const across = { ArrowLeft: -1, ArrowRight: 1 }[event.key] ?? 0;
    if (!(factor || down || across) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    const { row, column, span } = this.area;
    if (factor) this.zoom(factor, this.cursor ? this.placeOf(this.cursor) : undefined);
    else if (!this.cursor) this.cursor = [row, column];
    else {
      const step = this.shown.join * (event.shiftKey ? Math.ceil(span / this.shown.join / 4) : 1);
      const moved = [this.cursor[0] + down * step, this.cursor[1] + across * step];
      this.cursor = moved.map((cell) => Math.min(Math.max(cell, 0), this.side - 1));
    }
    if (this.cursor) this.follow(this.cursor);
  }

  /** Moves the map just enough to show the cell, and reads that out. @param {number[]} cell */
  follow(cell) {
    const { row, column, span } = this.area;
    const [top, left] = [row, column].map((first, at) => Math.min(Math.max(first, cell[at] - span + 1), cell[at]));
    this.show(top, left, span);
    this.describe(this.placeOf(cell));
  }

  /** How far down and across the map a cell is, from 0 to 1. @param {number[]} cell */
  placeOf([down, across]) {
    const { row, column, span } = this.area;
    return [(down - row + 0.5) / span, (across - column + 0.5) / span];
  }

  /** @param {CanvasRenderingContext2D} context @param {number[]} cell */
  paintCursor(context, cell) {
    const square = (MAP.side * this.shown.join) / this.area.span;
    const [y, x] = this.placeOf(cell).map((share) => Math.floor((share * MAP.side) / square) * square);
    Object.assign(context, { strokeStyle: "#c2571a", lineWidth: 3 });
    context.strokeRect(MAP.left + x - 1, MAP.top + y - 1, square + 1, square + 1);
    context.lineWidth = 1;
  }

  /** How far down and across the map the pointer is, from 0 to 1. @param {MouseEvent} event */
  pointedAt(event) {
    const scale = MAP.width / this.canvas.clientWidth;
    const position = [event.offsetY * scale - MAP.top, event.offsetX * scale - MAP.left];
    return position.map((pixels) => Math.min(Math.max(pixels / MAP.side, 0), 0.9999));
  }

  /** @param {number} cell @param {number} cells */
  range(cell, cells) {
    const { block, size } = this.matrix;
    const [first, last] = [cell * block, Math.min((cell + cells) * block, size) - 1];
    return first === last ? this.nameOf(first) : `${this.noun}s ${first}–${last}`;
  }

  /** @param {number[]} pointer */
  describe(pointer) {
    const [{ join, squares }, { row, column, span }] = [this.shown, this.area];
    const [down, across] = pointer.map((share) => Math.floor((share * span) / join));
    const sent = squares.get(down * MAP.mostSquares + across);
    const traffic = sent && `${formatBytes(sent.bytes)} in ${counted(Number(sent.count.toPrecision(3)), "message")}`;
    const [from, to] = [row + down * join, column + across * join].map((cell) => this.range(cell, join));
    this.readout.textContent = `From ${from} to ${to}: ${traffic ?? "nothing"}`;
  }

  paint() {
    const context = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d"));
    const measure = /** @type {keyof Amount} */ (this.measure.value);
    context.setTransform(MAP.sharpness, 0, 0, MAP.sharpness, 0, 0);
    context.clearRect(0, 0, MAP.width, MAP.height);
    // On a phone the map shrinks, and its text must not.
    const font = `${Math.min((12 * MAP.width) / (this.canvas.clientWidth || MAP.width), 18)}px ${getComputedStyle(document.body).fontFamily}`;
    Object.assign(context, { font, textAlign: "center", textBaseline: "middle" });
    const [least, most] = paintSquares(context, this.shown, this.area.span, measure).map(MEASURES[measure]);
    if (this.cursor) this.paintCursor(context, this.cursor);
    paintAxes(context, this.area, this.matrix.block, this.noun);
    const joined = this.shown.join * this.matrix.block;
    const square = joined > 1 ? `square of ${joined} × ${joined} ${this.noun}s` : `pair of ${this.noun}s`;
    const ramp = html("span", { style: `background:linear-gradient(to right,${SHADES.map((rgb) => `rgb(${rgb})`)})` });
    refill(this.scale, least, ramp, `${most}${measure === "bytes" ? "" : " messages"} per ${square}, on a log scale`);
  }
}
