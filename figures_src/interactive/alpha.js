import { LOGARITHM, Plot } from "./plot.js";
import { drawRegions, drawTree, subtree } from "./tree.js";
import { counted, fixed, nearest, placesApart } from "./widget.js";

/** The lines stay straight on linear axes, so the view must zoom to tell small alphas apart. */
function drawEnvelope(canvas, path, alpha, step, cost) {
  const end = Math.min(Math.max(2.5 * alpha, 2 * (path.breakpoints[1] ?? 0.1)), 0.33);
  const at = (k, x) => [x, path.risks[k] + x * path.leaves[k]];
  const low = path.risks[0];
  const high = Math.min(...path.risks.map((_, k) => at(k, end)[1]));
  const plot = new Plot(canvas, {
    x: [0, end],
    y: [low - 0.04 * (high - low), high + 0.2 * (high - low)],
    xLabel: "α",
    yLabel: "R(T) + α|T|",
    left: 58,
  });
  const corners = path.breakpoints.map((x, k) => at(k, x));
  const costLines = path.risks.map((_, k) => [at(k, 0), at(k, end)]);
  plot.lines(costLines, "silver thin");
  plot.line([...corners, at(corners.length - 1, 1)], "ink thick").named("lower envelope");
  plot.line(costLines[step], "accent").named("T(α)");
  plot.dots(corners.slice(1), "ink hollow", 3.5).named("breakpoint");
  plot.upright(alpha, "accent dotted");
  plot.circle([alpha, cost], "accent handle", 6);
}

function drawErrors(canvas, path, alphas, alpha, step) {
  const zero = alphas[1] / 2; // where α = 0 stands on the logarithmic axis
  const plot = new Plot(canvas, {
    x: [zero, alphas.at(-1)],
    y: [0, 1.1 * path.cv.at(-1)],
    xWarp: LOGARITHM,
    xLabel: "α (logarithmic)",
    yLabel: "risk under Gini's loss",
    xTicks: [[zero, "0"], 0.001, 0.01, 0.1],
  });
  const { cv, se, least } = path;
  const edges = [zero, ...path.breakpoints.slice(1), plot.x.high];
  const band = cv.map((error, k) => [edges[k], error - se[k], edges[k + 1], error + se[k]]);
  plot.boxes(band, "c0 pale");
  const training = plot.stairs(edges, path.risks, "silver");
  plot.stairs(edges, cv, "c0").named("CV ± SE");
  training.named("training");
  plot.across(cv[least] + se[least], "ink dotted").named("least + SE");
  plot.upright(alpha || zero, "accent dotted");
  plot.circle([alpha || zero, cv[step]], "accent handle", 6);
  const logarithms = alphas.map((other) => Math.log(other || zero));
  plot.drag = (x) => ({ alpha: nearest(logarithms, Math.log(x)) });
}

export function draw(data, state, panels) {
  const path = data.paths[state.grown];
  const alpha = data.alphas[state.alpha];
  const [step, cost] = [path.steps[state.alpha], path.costs[state.alpha]];
  const tree = subtree(path.nodes, (node) => step < node.step);
  const weakest = tree.filter((node) => node.role === "split" && node.step === step + 1);

  const diagram = drawTree(panels.tree, tree, { marked: weakest.map((node) => node.id) });
  diagram.key = [
    [2, "accent hollow", "next to go"],
    ["line", "ghost thin", "pruned"],
  ];
  const regions = drawRegions(panels.regions, path.limits, tree);
  regions.points(path.points, () => 2.3);
  drawEnvelope(panels.envelope, path, alpha, step, cost);
  drawErrors(panels.cv, path, data.alphas, alpha, step);

  // Four significant digits, or more if the slider's price would seem to be a breakpoint.
  const written = (x) => Number(fixed(x, placesApart(x, [alpha], 3 - Math.floor(Math.log10(x || 1)))));
  const [from, to] = path.breakpoints.slice(step, step + 2).map(written);
  const middle = (path.steps.indexOf(path.oneSe) + path.steps.lastIndexOf(path.oneSe)) >> 1;
  const rules = [
    step === path.least && "has the least CV risk",
    step === path.oneSe && "is the one-SE rule's choice",
  ].filter(Boolean);
  const span = to
    ? `This subtree is T(α) from α = ${from} up to ${to}, where it shrinks to ${counted(path.leaves[step + 1], "leaf", "leaves")}.`
    : `The root alone is T(α) from α = ${from} on.`;
  return {
    readouts: {
      leaves: path.leaves[step],
      risk: fixed(path.risks[step], 4),
      cost: fixed(cost, 4),
      cv: `${fixed(path.cv[step], placesApart(path.cv[step], [path.cv[path.least]], 4))} ± ${fixed(path.se[step], 3)}`,
    },
    remark: rules.length ? `${span} It ${rules.join(" and ")}.` : span,
    buttons: { choose: { alpha: middle } },
  };
}
