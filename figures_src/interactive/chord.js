import { classKey, Plot } from "./plot.js";
import { fixed, nearest, placesApart } from "./widget.js";

const NODES = ["left", "parent", "right"];
const CURVES = ["Gini", "entropy in bits, halved", "misclassification"];

/** A parent's share lies between its children's: it pushes them along, and they stop at it. */
function keepInOrder(state) {
  state.left = Math.min(state.left, state.parent);
  state.right = Math.max(state.right, state.parent);
}

function drawRows(canvas, [left, parent, right], weight) {
  const plot = new Plot(canvas);
  const [start, gap] = [56, 10];
  const width = plot.width - start - gap - 10;
  const bar = (from, length, share, y) => {
    const middle = from + length * (1 - share);
    plot.boxes([[from, y, middle, y + 20]], "c0");
    plot.boxes([[middle, y, from + length, y + 20]], "c1");
  };
  bar(start + gap / 2, width, parent, 6);
  bar(start, width * weight, left, 36);
  bar(start + gap + width * weight, width * (1 - weight), right, 36);
  plot.text([0, 16], "parent", "start");
  plot.text([0, 46], "children", "start");
  plot.key = classKey(2).map(([, look, text]) => [2, look, text]);
}

function remarkOn([left, parent, right], heights, gain) {
  if (left === right) return "Both children have the parent's mix, so no impurity gains anything.";
  if (left === parent || right === parent) {
    return "One child has the parent's mix, which leaves no rows for the other. Nothing is split.";
  }
  const places = placesApart(heights[1], [heights[1] - gain], 3);
  const sentences = [
    gain > 0
      ? `The children's mean impurity is ${fixed(heights[1] - gain, places)}, on the chord, against the parent's ${fixed(heights[1], places)}.`
      : "The curve is straight between the children, so the chord lies on it and the gain is zero.",
  ];
  if (right < 0.5 || left > 0.5)
    sentences.push(`Both children predict class ${Number(left > 0.5)}.`);
  if (Math.max(heights[0], heights[2]) > heights[1])
    sentences.push("One child is less pure than its parent.");
  return sentences.join(" ");
}

export function draw(data, state, panels) {
  keepInOrder(state);
  const places = NODES.map((node) => state[node]);
  const shares = places.map((place) => data.shares[place]);
  const heights = places.map((place) => data.heights[state.criterion][place]);
  const [left, parent, right] = shares.map((share, k) => [share, heights[k]]);
  const [weight, ...gains] = data.splits[places];
  const gain = gains[state.criterion];
  const foot = [parent[0], parent[1] - gain];

  const plot = new Plot(panels.curve, {
    x: [-0.04, 1.04],
    y: [-0.03, 0.56],
    xLabel: "share of class 1, p",
    yLabel: "impurity",
  });
  for (const [k, curve] of data.curves.entries()) {
    const points = curve.map((height, i) => [i / (curve.length - 1), height]);
    if (k === state.criterion) plot.line(points, "ink").named(CURVES[k]);
    else plot.line(points, "silver dotted");
  }
  plot.line([left, right], "c2").named("chord");
  plot.line([parent, foot], "accent thick").named("gain");
  plot.circle(foot, "accent", 3.5);
  for (const [letter, child] of Object.entries({ L: left, R: right })) {
    plot.circle(child, "c2 tinted", 10);
    plot.text(child, letter, "");
  }
  plot.circle(parent, "ink handle", 7);
  const side = parent[0] < 0.5 ? -1 : 1;
  const room = plot.width * Math.min(parent[0], 1 - parent[0]);
  plot.text(parent, "parent", "halo", [side * Math.min(room, 20), -17]);
  plot.drag = (x, _, press) => {
    // Of handles in one place, a press to the left takes the left child, and so on.
    const spread = shares.map((share, k) => share + (k - 1) * 0.01);
    press.node ??= NODES[nearest(spread, press[0])];
    return { [press.node]: nearest(data.shares, x) };
  };
  drawRows(panels.rows, shares, weight);

  const [gini, entropy, error] = gains.map((value) => fixed(value, 4));
  return {
    readouts: { weight: fixed(weight, 3), gini, entropy, error },
    remark: remarkOn(shares, heights, gain),
  };
}
