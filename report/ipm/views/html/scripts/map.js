// The map of who sends to whom, on a canvas, with zoom.

const MAP_SHADES = [
  [196, 218, 236],
  [96, 154, 202],
  [38, 98, 156],
  [20, 56, 104],
];
const MEASURES = { bytes: formatBytes, count: formatLarge.tick };
const MAP = { left: 58, top: 42, side: 512, width: 584, height: 562, sharpness: 2, mostSpots: 256, leastSpan: 4 };

function readCells({ size, block, gap, bytes, count }) {
  const side = Math.ceil(size / block);
  let position = 0;
  const cells = gap.map((step, at) => {
    position += step;
    return { row: Math.floor(position / side), column: position % side, bytes: bytes[at], count: count[at] };
  });
  return { side, cells };
}

// The cells in the window, joined into squares of `join` cells a side so that each is large enough to see.
function spotsIn(cells, { row, column, span }) {
  const join = Math.ceil(span / MAP.mostSpots);
  const spots = new Map();
  for (const cell of cells) {
    const [down, across] = [cell.row - row, cell.column - column];
    if (down < 0 || across < 0 || down >= span || across >= span) continue;
    const key = Math.floor(down / join) * MAP.mostSpots + Math.floor(across / join);
    if (!spots.has(key)) spots.set(key, { bytes: 0, count: 0 });
    spots.get(key).bytes += cell.bytes;
    spots.get(key).count += cell.count;
  }
  return { join, spots };
}

// Paints on a logarithmic scale, and returns its two ends.
function paintSpots(context, { join, spots }, span, measure) {
  const values = [...spots.values()].map((spot) => spot[measure]);
  const most = Math.max(greatest(values), 1);
  const least = values.reduce((low, value) => Math.min(low, Math.max(value, 1)), most / 10);
  const edge = (spot) => Math.round(Math.min((spot * join) / span, 1) * MAP.side);
  const gap = span <= 64 ? 1 : 0;
  for (const [key, spot] of spots) {
    const [down, across] = [Math.floor(key / MAP.mostSpots), key % MAP.mostSpots];
    const [x, y] = [MAP.left + edge(across), MAP.top + edge(down)];
    const [width, height] = [edge(across + 1) - edge(across) - gap, edge(down + 1) - edge(down) - gap];
    const darkness = Math.log(spot[measure] / least) / Math.log(most / least);
    context.fillStyle = shade(MAP_SHADES, darkness);
    context.fillRect(x, y, width, height);
    context.fillStyle = darkness > 0.4 ? "#fff" : "#1c2530";
    if (span <= 8) context.fillText(MEASURES[measure](spot[measure]), x + width / 2, y + height / 2);
  }
  return [least, most];
}

function paintAxes(context, { row, column, span }, block, noun) {
  const stride = 2 ** Math.max(Math.ceil(Math.log2(span / 8)), 0);
  const ticks = (first) =>
    Array.from({ length: Math.ceil(span / stride) + 1 }, (_, at) => (Math.ceil(first / stride) + at) * stride)
      .filter((cell) => cell < first + span)
      .map((cell) => [cell * block, ((cell - first + 0.5) / span) * MAP.side]);
  Object.assign(context, { fillStyle: "#586574", strokeStyle: "#b9c2cd", textAlign: "right" });
  context.strokeRect(MAP.left - 0.5, MAP.top - 0.5, MAP.side + 1, MAP.side + 1);
  for (const [label, at] of ticks(row)) context.fillText(label, MAP.left - 6, MAP.top + at);
  context.textAlign = "center";
  for (const [label, at] of ticks(column)) context.fillText(label, MAP.left + at, MAP.top - 10);
  context.fillStyle = "#1c2530";
  context.fillText(`Receiving ${noun}`, MAP.left + MAP.side / 2, 9);
  context.rotate(-Math.PI / 2);
  context.fillText(`Sending ${noun}`, -MAP.top - MAP.side / 2, 8);
}

class TrafficMap {
  // `nameOf` turns the number of a rank or node into words.
  constructor(map, noun, nameOf) {
    Object.assign(this, readCells(map), { size: map.size, block: map.block, noun, nameOf, measure: "bytes" });
    this.canvas = html("canvas", {
      width: MAP.width * MAP.sharpness,
      height: MAP.height * MAP.sharpness,
      tabindex: 0,
      role: "img",
      "aria-label": `Traffic from ${noun} to ${noun}. Plus and minus zoom; the arrow keys move.`,
      onclick: (event) => this.zoom(event.shiftKey ? 4 : 1 / 4, this.pointedAt(event)),
      onmousemove: (event) => this.describe(this.pointedAt(event)),
      onkeydown: (event) => this.press(event),
    });
    this.scale = html("div");
    this.readout = html("p", { class: "readout", "aria-live": "polite" });
    this.element = html("div", { class: "map" }, this.controls(), this.canvas, this.scale, this.readout);
    this.show(0, 0, this.side);
  }

  controls() {
    const measure = (event) => {
      this.measure = event.target.value;
      this.paint();
    };
    return html(
      "div",
      { class: "controls" },
      this.side > MAP.leastSpan && [
        html("button", { onclick: () => this.zoom(1 / 2) }, "Zoom in"),
        html("button", { onclick: () => this.zoom(2) }, "Zoom out"),
        html("button", { onclick: () => this.show(0, 0, this.side) }, "Whole map"),
      ],
      html(
        "select",
        { "aria-label": "Shade by", onchange: measure },
        html("option", { value: "bytes" }, "Bytes"),
        html("option", { value: "count" }, "Messages"),
      ),
    );
  }

  show(row, column, wanted) {
    const span = Math.min(Math.max(Math.round(wanted), MAP.leastSpan), this.side);
    const inside = (first) => Math.min(Math.max(Math.round(first), 0), this.side - span);
    this.window = { row: inside(row), column: inside(column), span };
    this.shown = spotsIn(this.cells, this.window);
    this.paint();
    const keys = "Click or press + to zoom in, − to zoom out, and the arrow keys to move.";
    refill(
      this.readout,
      `From ${this.range(this.window.row, span)} to ${this.range(this.window.column, span)}. `,
      "Point at a square to read it. ",
      this.side > MAP.leastSpan && keys,
    );
  }

  // The cell under the pointer, or else the middle, stays where it is.
  zoom(factor, [down, across] = [0.5, 0.5]) {
    const { row, column, span } = this.window;
    const next = Math.max(span * factor, MAP.leastSpan);
    this.show(row + down * (span - next), column + across * (span - next), next);
  }

  press(event) {
    const { row, column, span } = this.window;
    const move = (down, across) => () => this.show(row + (down * span) / 4, column + (across * span) / 4, span);
    const zoomIn = () => this.zoom(1 / 2);
    const action = {
      "+": zoomIn,
      "=": zoomIn,
      "-": () => this.zoom(2),
      ArrowUp: move(-1, 0),
      ArrowDown: move(1, 0),
      ArrowLeft: move(0, -1),
      ArrowRight: move(0, 1),
    }[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  }

  pointedAt(event) {
    const scale = MAP.width / this.canvas.clientWidth;
    return [event.offsetY * scale - MAP.top, event.offsetX * scale - MAP.left].map((pixels) =>
      Math.min(Math.max(pixels / MAP.side, 0), 0.9999),
    );
  }

  range(cell, cells) {
    const [first, last] = [cell * this.block, Math.min((cell + cells) * this.block, this.size) - 1];
    return first === last ? this.nameOf(first) : `${this.noun}s ${first}–${last}`;
  }

  describe(shares) {
    const { join, spots } = this.shown;
    const { row, column, span } = this.window;
    const [down, across] = shares.map((share) => Math.floor((share * span) / join));
    const spot = spots.get(down * MAP.mostSpots + across);
    const traffic = spot
      ? `${formatBytes(spot.bytes)} in ${counted(Number(spot.count.toPrecision(3)), "message")}`
      : "nothing";
    this.readout.textContent = `From ${this.range(row + down * join, join)} to ${this.range(column + across * join, join)}: ${traffic}`;
  }

  paint() {
    const context = this.canvas.getContext("2d");
    context.setTransform(MAP.sharpness, 0, 0, MAP.sharpness, 0, 0);
    context.clearRect(0, 0, MAP.width, MAP.height);
    const font = `12px ${getComputedStyle(document.body).fontFamily}`;
    Object.assign(context, { font, textAlign: "center", textBaseline: "middle" });
    const ends = paintSpots(context, this.shown, this.window.span, this.measure);
    paintAxes(context, this.window, this.block, this.noun);
    const [least, most] = ends.map(MEASURES[this.measure]);
    const joined = this.shown.join * this.block;
    const square = joined > 1 ? `a square of ${joined} × ${joined} ${this.noun}s` : `a pair of ${this.noun}s`;
    refill(
      this.scale,
      ramp(MAP_SHADES, least, `${most}${this.measure === "bytes" ? "" : " messages"} ${square}, on a log scale`),
    );
  }
}
