import { Plot, SQUARE_ROOT } from "./plot.js";
import { counted, fixed } from "./widget.js";

// A tree is a list from left to right: a value, a cut, a value, and so on.
const cutsOf = (tree) => tree.filter((_, place) => place % 2);

function valueAt(tree, x) {
  let place = 0;
  while (place + 1 < tree.length && x > tree[place + 1]) place += 2;
  return tree[place];
}

/** Draw a function that is constant between the cuts of some trees. */
function staircase(plot, height, trees, look) {
  const edges = [...new Set([plot.x.low, plot.x.high, ...trees.flatMap(cutsOf)])];
  edges.sort((a, b) => a - b);
  return plot.stairs(edges, edges.slice(1).map(height), look);
}

export function draw(data, state, panels) {
  const [b, rate, run] = [state.trees, data.rates[state.rate], data.runs[state.rate]];
  const last = run.training.length - 1;
  const [across, up] = data.limits;
  const [added, coming] = [run.trees.slice(0, b), run.trees[b]];
  const score = (x) => added.reduce((sum, tree) => sum + rate * valueAt(tree, x), data.start);

  const sum = new Plot(panels.sum, { x: across, y: up, xLabel: "x", yLabel: "y" });
  sum.dots(data.at, "silver");
  const truth = sum.line(data.truth, "ink dashed");
  staircase(sum, score, added, "c0").named("sum");
  truth.named("true mean");

  const reach = Math.max(up[1] - data.start, data.start - up[0]);
  const next = new Plot(panels.next, { x: across, y: [-reach, reach], xLabel: "x" });
  const residuals = data.at.map(([x, y]) => [x, y - score(x)]);
  next.dots(residuals, "silver");
  staircase(next, (x) => valueAt(coming, x), [coming], "accent").named("next tree");
  staircase(next, (x) => rate * valueAt(coming, x), [coming], "c0").named("the share to be added");

  const errors = new Plot(panels.errors, {
    x: [0, 1.03 * last],
    xWarp: SQUARE_ROOT,
    y: [0, 1.05 * Math.max(run.training[0], ...data.runs.flatMap((each) => each.population))],
    xLabel: "trees",
    xTicks: [0, 5, 25, 50, 100, last],
  });
  errors.line([...run.training.entries()], "silver").named("training");
  errors.line([...run.population.entries()], "ink dashed").named("population");
  errors.upright(b, "accent");
  errors.circle([run.best, run.population[run.best]], "ink", 4).named("best stage");
  errors.drag = (x) => ({ trees: x });

  const verdict = ["The sum still underfits.", "This is that stage.", "The sum now overfits."];
  return {
    readouts: {
      training: fixed(run.training[b], 3),
      population: fixed(run.population[b], 3),
      least: fixed(run.population[run.best], 3),
    },
    remark:
      `At this rate the population error is least with ${counted(run.best, "tree")}. ` +
      verdict[Math.sign(b - run.best) + 1],
    buttons: {
      add: { trees: Math.min(b + 1, last) },
      best: { trees: run.best },
      restart: { trees: 0 },
    },
  };
}
