import { classKey, Plot, SQUARE_ROOT } from "./plot.js";
import { plane } from "./tree.js";
import { fixed, placesApart } from "./widget.js";

const SHADES = 6; // on each side of a tied vote

/** The average as boxes of cells, grouped by their shade from -SHADES (class 0) to SHADES. */
function shadeCells(trees, [columns, rows]) {
  const votes = new Uint16Array(columns * rows);
  for (const [left, bottom, right, top, vote] of trees.flat()) {
    for (let row = bottom; vote && row < top; row++) {
      for (let cell = row * columns + left; cell < row * columns + right; cell++) votes[cell]++;
    }
  }
  const shadeOf = Array.from({ length: trees.length + 1 }, (_, count) => {
    const lead = (2 * count - trees.length) / trees.length;
    return Math.sign(lead) * Math.ceil(Math.abs(lead) * SHADES);
  });
  const groups = new Map(shadeOf.map((shade) => [shade, []]));
  for (let row = 0; row < rows; row++) {
    const shade = (column) => shadeOf[votes[row * columns + column]];
    for (let start = 0, end = 1; end <= columns; end++) {
      if (end < columns && shade(end) === shade(start)) continue;
      groups.get(shade(start)).push([start, row, end, row + 1]);
      start = end;
    }
  }
  return groups;
}

export function draw(data, state, panels) {
  const k = state.trees;
  const last = data.single.length - 1;
  const inPlane = (cells) =>
    cells.slice(0, 4).map((cell, i) => data.limits[i % 2][0] + cell * data.cell);
  const copies = [...data.copies[k]].map((digit) => Number.parseInt(digit, 36));

  const single = plane(panels.single, data.limits);
  for (const leaf of data.leaves[k]) single.boxes([inPlane(leaf)], `region pale c${leaf[4]}`);
  const leftOut = data.points.at.filter((_, row) => !copies[row]);
  single.dots(leftOut, "ring grey thin", 1.6);
  single.points(data.points, (row) => Number((2.1 * Math.sqrt(copies[row])).toFixed(1)));
  single.key = [
    ["dot", "grey", "larger if drawn more often"],
    ["dot", "ring grey", "left out"],
  ];

  const average = plane(panels.average, data.limits);
  for (const [shade, cells] of shadeCells(data.leaves.slice(0, k + 1), data.shape)) {
    const opacity = (0.5 * Math.abs(shade)) / SHADES;
    average.boxes(cells.map(inPlane), `cells c${Number(shade > 0)}`, `fill-opacity="${opacity}"`);
  }
  average.key = classKey(2);
  average.lines(data.boundary, "ink dashed").named("Bayes boundary");
  average.points(data.points, () => 2);

  const accuracy = new Plot(panels.accuracy, {
    x: [0.7, last + 3],
    xWarp: SQUARE_ROOT,
    y: [Math.min(0.8, ...data.single), Math.min(1, data.bayes + 0.01)],
    xLabel: "trees",
    xTicks: [1, 5, 10, 25, 50, 100].filter((count) => count <= last + 1),
  });
  const soFar = (values) => values.slice(0, k + 1).map((value, i) => [i + 1, value]);
  const bayes = accuracy.across(data.bayes, "ink dashed");
  accuracy.dots(soFar(data.single), "silver").named("single tree");
  accuracy.line(soFar(data.average), "accent").named("average");
  bayes.named("Bayes rule");
  accuracy.circle([k + 1, data.single[k]], "grey handle", 5);
  accuracy.circle([k + 1, data.average[k]], "accent handle", 6);
  accuracy.drag = (x) => ({ trees: x - 1 });

  const beaten = data.single.slice(0, k + 1).filter((score) => score < data.average[k]).length;
  const places = placesApart(data.average[k], [data.single[k]], 3);
  return {
    readouts: {
      single: fixed(data.single[k], places),
      average: fixed(data.average[k], places),
      bayes: fixed(data.bayes, 3),
    },
    remark:
      `Resample ${k + 1} leaves out ${leftOut.length} of the ${copies.length} rows, and its tree has ` +
      `${data.leaves[k].length} leaves. ` +
      (k
        ? `The average beats ${beaten} of its ${k + 1} trees, and is fainter where they disagree.`
        : "So far the average is this one tree."),
    buttons: { add: { trees: Math.min(k + 1, last) }, restart: { trees: 0 } },
  };
}
