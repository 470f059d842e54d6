import { Plot, SQUARE_ROOT } from "./plot.js";
import { drawRegions, drawTree, leavesOf, subtree } from "./tree.js";
import { fixed, nearest, placesApart } from "./widget.js";

function drawGains(canvas, tree, least) {
  const splits = tree.filter((node) => node.asks);
  const deepest = Math.max(3, splits.at(-1).depth);
  const plot = new Plot(canvas, {
    x: [-0.5, deepest + 0.5],
    y: [0, 0.3],
    yWarp: SQUARE_ROOT,
    xLabel: "depth of the split",
    yLabel: "weighted gain",
    xTicks: Array.from({ length: deepest + 1 }, (_, depth) => depth),
    yTicks: [0, 0.01, 0.05, 0.1, 0.2],
    left: 50,
  });
  const at = (node) => [node.depth, node.gain];
  plot.boxes([[plot.x.low, 0, plot.x.high, least]], "accent pale");
  plot.across(least, "accent");
  plot.circle([plot.x.high, least], "accent hollow", 7);
  const links = splits.slice(1).map((node) => [at(tree[node.parent]), at(node)]);
  plot.lines(links, "silver thin");
  const looks = { split: "ink", leaf: "accent", ghost: "grey hollow" };
  for (const node of splits) plot.circle(at(node), looks[node.role], 4);
  plot.key = [
    ["dot", looks.split, "made"],
    ["dot", looks.leaf, "refused"],
    ["dot", looks.ghost, "never reached"],
  ];
  return plot;
}

function drawSamples(canvas, samples, state) {
  const plot = new Plot(canvas, {
    x: [-0.6, samples.length - 0.4],
    y: [0, 1.02],
    xLabel: "sample",
    xTicks: [...samples.keys()],
    yTicks: [0, 0.5, 1],
  });
  for (const [k, { scores }] of samples.entries()) {
    const bar = [k - 0.36, 0, k + 0.36, scores[state.least][1]];
    plot.boxes([bar], k === state.sample ? "ink" : "silver");
  }
  plot.key = [[2, "ink", "this sample"]];
  plot.across(0.5, "grey dashed").named("guessing");
  plot.drag = (x) => ({ sample: x });
}

/** A gain, to enough places to show on which side of the stopping line it falls. */
const against = (least, gain) => fixed(gain, placesApart(gain, [least], 4));

function remarkOn(tree, least) {
  const largest = (role) =>
    Math.max(0, ...tree.filter((node) => node.role === role).map((node) => node.gain));
  const [refused, missed] = [largest("leaf"), largest("ghost")];
  const leaves = leavesOf(tree).length;
  if (!refused) {
    const verdict =
      leaves === 4
        ? "as few as XOR needs"
        : "where XOR needs 4, because greedy cuts miss the centre";
    return `No split is refused. The full tree has ${leaves} leaves, ${verdict}.`;
  }
  const stop =
    leaves === 1 ? "The root's split is refused, at" : "The best split that is refused has";
  const loss =
    missed > refused ? ` A split that is never reached would have gained ${fixed(missed, placesApart(missed, [refused], 4))}.` : "";
  return `${stop} a weighted gain of ${against(least, refused)}.${loss}`;
}

export function draw(data, state, panels) {
  const sample = data.samples[state.sample];
  const tree = subtree(sample.nodes, (node) => state.least < node.stop);

  const regions = drawRegions(panels.regions, data.limits, tree);
  const unmade = tree.filter((node) => node.role === "ghost" && !node.asks);
  const outlines = unmade.map((node) => node.box);
  regions.boxes(outlines, "ring grey dotted");
  regions.points(sample.points, () => 2.2);
  regions.key.push(["line", "grey dotted", "cut not made"]);
  drawTree(panels.tree, tree).key = [["line", "ghost thin", "never grown"]];
  const least = data.least[state.least];
  const gains = drawGains(panels.gains, tree, least);
  gains.drag = (_, y) => ({ least: nearest(data.least, y) });
  drawSamples(panels.samples, data.samples, state);

  const [training, population] = sample.scores[state.least].map((score) => fixed(score, 3));
  return {
    readouts: { root: against(least, tree[0].gain), leaves: leavesOf(tree).length, training, population },
    remark: remarkOn(tree, least),
  };
}
