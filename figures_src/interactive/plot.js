// Axes and marks as SVG. A plot is drawn at its real size, so text is as large on a phone.
import { fixed } from "./widget.js";

const px = (value) => value.toFixed(1);
export const zip = (xs, ys) => xs.map((x, k) => [x, ys[k]]);
export const LOGARITHM = [Math.log, Math.exp];
export const SQUARE_ROOT = [Math.sqrt, (root) => Math.max(root, 0) ** 2];

/** A map from values to pixels, with its inverse. `warp` is a function and its inverse. */
function scale([low, high], [from, to], [bend, unbend] = [Number, Number]) {
  const slope = (to - from) / (bend(high) - bend(low));
  const map = (value) => from + (bend(value) - bend(low)) * slope;
  return Object.assign(map, { invert: (at) => unbend(bend(low) + (at - from) / slope), low, high });
}

/** About `count` round values in a range, each with its text. */
function ticks([low, high], count) {
  const rough = (high - low) / count;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough * 0.8);
  const places = Math.max(0, -Math.floor(Math.log10(step) + 1e-9));
  const first = Math.ceil(low / step - 1e-9);
  return Array.from({ length: Math.floor(high / step + 1e-9) - first + 1 }, (_, k) => {
    const value = (first + k) * step;
    return [value, fixed(value, places)];
  });
}

/** Class 0 is a disc, class 1 a triangle and class 2 a square, so colour is never the only cue. */
export function marker(k, x, y, r) {
  if (k === 1) return `M${px(x)} ${px(y - 1.3 * r)}l${px(1.2 * r)} ${px(2.1 * r)}h${px(-2.4 * r)}z`;
  if (k === 2) return `M${px(x - r)} ${px(y - r)}h${px(1.8 * r)}v${px(1.8 * r)}h${px(-1.8 * r)}z`;
  return `M${px(x - r)} ${px(y)}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;
}

/** A tick is a value and its text, or a value that is its own text. */
const withText = (tick) => (Array.isArray(tick) ? tick : [tick, `${tick}`]);

/** An entry of a key: a class's marker, or a "line" or a "dot" with the given look. */
function keyEntry([shape, look, text]) {
  const path = shape === "line" ? "M0 6h18" : marker(shape === "dot" ? 0 : shape, 9, 6, 4);
  const kind = shape === "line" ? "line" : "dot";
  return `<span class="entry"><svg width="18" height="12" aria-hidden="true"><path class="${kind} ${look}"
    d="${path}"/></svg>${text}</span>`;
}

export const classKey = (count) =>
  Array.from({ length: count }, (_, k) => [k, `c${k}`, `class ${k}`]);

/** Lines, dots and circles enter the key as they are named: `plot.line(at, "ink").named("test")`. */
export class Plot {
  /** Without `axes`, coordinates are pixels. Set `drag` or `tap` to (x, y) => a change of state. */
  constructor(canvas, axes) {
    canvas.plot = this;
    Object.assign(this, { canvas, width: canvas.clientWidth, height: canvas.clientHeight });
    Object.assign(this, { under: [], marks: [], over: [], key: [] });
    const [left, top, right, bottom] = axes ? [axes.left ?? 42, 6, 10, 34] : [0, 0, 0, 0];
    this.frame = [left, top, this.width - left - right, this.height - top - bottom];
    const across = [left, this.width - right];
    const up = [this.height - bottom, top];
    this.x = scale(axes?.x ?? across, across, axes?.xWarp);
    this.y = scale(axes?.y ?? up, up, axes?.yWarp);
    if (axes) this.#axes(axes);
  }

  #axes({ x, y, xLabel, yLabel = "", xTicks, yTicks, grid = true }) {
    const [left, top, width, height] = this.frame;
    const base = top + height;
    const write = (at, text, look) => this.under.push(`<text class="${look}" ${at}>${text}</text>`);
    for (const [value, text] of xTicks?.map(withText) ?? ticks(x, width / 70)) {
      this.under.push(`<path class="axis" d="M${px(this.x(value))} ${base}v4"/>`);
      const at = Math.min(this.x(value), this.width - 3.3 * text.length);
      write(`x="${px(at)}" y="${base + 12}"`, text, "tick");
    }
    for (const [value, text] of yTicks?.map(withText) ?? ticks(y, height / 48)) {
      const [look, length] = grid ? ["rule", width] : ["axis", -4];
      this.under.push(`<path class="${look}" d="M${left} ${px(this.y(value))}h${length}"/>`);
      write(`x="${left - 6}" y="${px(this.y(value))}"`, text, "tick end");
    }
    this.under.push(`<path class="axis" d="M${left} ${base}h${width}"/>`);
    write(`x="${left + width / 2}" y="${base + 26}"`, xLabel, "");
    write(`transform="translate(7 ${top + height / 2})rotate(-90)"`, yLabel, "");
  }

  #trace(points) {
    return `M${points.map(([x, y]) => `${px(this.x(x))} ${px(this.y(y))}`).join("L")}`;
  }

  #nameable(shape, look) {
    return { named: (text) => this.key.push([shape, look, text]) };
  }

  /** Lines through each list of points. */
  lines(lists, look, attributes = "") {
    const path = lists.map((points) => this.#trace(points)).join("");
    this.marks.push(`<path class="line ${look}" d="${path}" ${attributes}/>`);
    return this.#nameable("line", look);
  }

  line(points, look, attributes) {
    return this.lines([points], look, attributes);
  }

  /** A line through the points with these x and these y. */
  curve(xs, ys, look, attributes) {
    return this.line(zip(xs, ys), look, attributes);
  }

  /** A line at each height, from one edge to the next. */
  stairs(edges, heights, look) {
    const corners = heights.flatMap((y, k) => zip(edges.slice(k, k + 2), [y, y]));
    return this.line(corners, look);
  }

  across(y, look) {
    return this.curve([this.x.low, this.x.high], [y, y], look);
  }

  upright(x, look) {
    return this.curve([x, x], [this.y.low, this.y.high], look);
  }

  /** One shape made of boxes, each [x0, y0, x1, y1]. */
  boxes(boxes, look, attributes = "") {
    const outline = ([x0, y0, x1, y1]) => `${this.#trace(zip([x0, x1, x1, x0], [y0, y0, y1, y1]))}z`;
    this.marks.push(`<path class="box ${look}" d="${boxes.map(outline).join("")}" ${attributes}/>`);
  }

  /** Many markers as one shape. */
  dots(points, look, radius = 2.5, shape = 0) {
    const path = points.map(([x, y]) => marker(shape, this.x(x), this.y(y), radius)).join("");
    this.marks.push(`<path class="dot ${look}" d="${path}"/>`);
    return this.#nameable(shape, look);
  }

  /** Labelled points. `radius(i)` may size each one, or with 0 leave it out. */
  points({ at, classes }, radius = () => 2.5) {
    for (const k of [0, 1, 2]) {
      const shown = (i) => Number(classes[i]) === k && radius(i) > 0;
      const path = at.map(([x, y], i) =>
        shown(i) ? marker(k, this.x(x), this.y(y), radius(i)) : "",
      );
      this.marks.push(`<path class="dot c${k}" d="${path.join("")}"/>`);
    }
  }

  /** One circle, which may overhang the axes. */
  circle([x, y], look, radius = 4.5) {
    const place = `cx="${px(this.x(x))}" cy="${px(this.y(y))}" r="${radius}"`;
    this.over.push(`<circle class="dot ${look}" ${place}/>`);
    return this.#nameable("dot", look);
  }

  /** Words at a point, moved by some pixels. They are centred unless `look` has start or end. */
  text([x, y], words, look = "halo", [dx, dy] = [0, 0]) {
    const place = `x="${px(this.x(x) + dx)}" y="${px(this.y(y) + dy)}"`;
    this.over.push(`<text class="${look}" ${place}>${words}</text>`);
  }

  paint() {
    const [x, y, width, height] = this.frame;
    this.canvas.classList.toggle("draggable", Boolean(this.drag ?? this.tap));
    // The inner element clips the marks to the axes.
    this.canvas.innerHTML = `<svg viewBox="0 0 ${this.width} ${this.height}">${this.under.join("")}
      <svg x="${x}" y="${y}" width="${width}" height="${height}" viewBox="${this.frame}">
      ${this.marks.join("")}</svg>${this.over.join("")}</svg>`;
    this.canvas.nextSibling.innerHTML = this.key.map(keyEntry).join("");
  }
}
