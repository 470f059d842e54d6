import { Plot } from "./plot.js";
import { fixed, nearest } from "./widget.js";

const OUTCOMES = ["true negatives", "false positives", "false negatives", "true positives"];

/** The counts in scikit-learn's order: a row for each true class, with the mistakes tinted. */
function drawMatrix(canvas, counts) {
  const plot = new Plot(canvas);
  const [start, top, height] = [52, 24, 62];
  const width = Math.min((plot.width - start) / 2, 200);
  for (const [k, name] of ["low", "high"].entries()) {
    plot.text([start + (k + 0.5) * width, 10], `predicted ${name}`, "");
    plot.text([0, top + (k + 0.5) * height], `is ${name}`, "start");
  }
  for (const [cell, count] of counts.entries()) {
    const [row, column] = [cell >> 1, cell & 1];
    const [x, y] = [start + column * width, top + row * height];
    const look = row === column ? "silver pale" : "accent pale";
    plot.boxes([[x + 2, y + 2, x + width - 2, y + height - 2]], look);
    plot.text([x + width / 2, y + 22], count, "");
    plot.text([x + width / 2, y + 40], OUTCOMES[cell], "");
  }
}

function drawRoc(canvas, roc, point) {
  const range = [-0.02, 1.02];
  const plot = new Plot(canvas, {
    x: range,
    y: range,
    xLabel: "false positive rate",
    yLabel: "recall",
  });
  const diagonal = plot.line([roc[0], roc.at(-1)], "ink dotted");
  plot.line(roc, "c0").named("the model");
  diagonal.named("guessing");
  plot.dots(roc, "c0", 2);
  plot.circle(point, "accent", 6);
}

function drawCost(canvas, thresholds, costs, place, theory) {
  const plot = new Plot(canvas, {
    x: [0, 1],
    y: [0, 1.05 * Math.max(...costs)],
    xLabel: "decision threshold",
    yLabel: "mean cost",
  });
  plot.curve(thresholds, costs, "c0");
  plot.upright(theory, "ink dotted").named("1/(1 + r)");
  plot.circle([thresholds[place], costs[place]], "accent handle", 6);
  plot.drag = (x) => ({ threshold: nearest(thresholds, x) });
}

export function draw(data, state, panels) {
  const counts = data.counts[state.threshold];
  const [tn, fp, fn, tp] = counts;
  const [rows, ratio] = [tn + fp + fn + tp, data.ratios[state.ratio]];
  const costs = data.costs[state.ratio];
  const theory = 1 / (1 + ratio);
  drawMatrix(panels.matrix, counts);
  drawRoc(panels.roc, data.roc, [fp / (fp + tn), tp / (tp + fn)]);
  drawCost(panels.cost, data.thresholds, costs, state.threshold, theory);
  return {
    readouts: {
      accuracy: fixed((tn + tp) / rows, 3),
      precision: tp + fp ? fixed(tp / (tp + fp), 3) : "–",
      recall: fixed(tp / (tp + fn), 3),
      cost: fixed((ratio * fn + fp) / rows, 3),
    },
    remark: `The mean cost is (${ratio} × ${fn} + ${fp}) / ${rows}.`,
    buttons: { theory: { threshold: nearest(data.thresholds, theory) } },
  };
}
