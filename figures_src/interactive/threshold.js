import { classKey, Plot, zip } from "./plot.js";
import { fixed, nearest, placesApart } from "./widget.js";

function drawMeans(plot, scan, cut, [left, right]) {
  const residuals = scan.at.map(([x, y]) => zip([x, x], [y, x <= cut ? left : right]));
  const sticks = plot.lines(residuals, "silver thin");
  plot.dots(scan.at, "grey");
  const means = [zip([plot.x.low, cut], [left, left]), zip([cut, plot.x.high], [right, right])];
  plot.lines(means, "c0 thick").named("each child's mean");
  sticks.named("residual");
}

function drawClasses(plot, scan, cut, shares) {
  const edges = [plot.x.low, cut, plot.x.high];
  for (const [side, share] of shares.entries()) {
    const box = [edges[side], plot.y.low, edges[side + 1], plot.y.high];
    plot.boxes([box], `c${Number(share > 0.5)}`, `fill-opacity="${0.5 * Math.abs(share - 0.5)}"`);
  }
  plot.points(scan);
  plot.key = classKey(2);
}

export function draw(data, state, panels) {
  const scan = data.scans[state.data];
  const name = `cut${state.data}`;
  const k = state[name];
  const { cuts, errors, parent, best, values } = scan;
  const [xLabel, yLabel, measure] = scan.labels;
  const [x, y] = scan.limits;

  const rows = new Plot(panels.rows, { x, y, xLabel, yLabel, grid: false, left: 58 });
  (scan.classes ? drawClasses : drawMeans)(rows, scan, cuts[k], scan.means[k]);
  rows.upright(cuts[k], "accent");
  rows.circle([cuts[k], y[0]], "accent handle", 8);

  const most = parent - errors[best];
  const range = [errors[best] - 0.22 * most, parent + 0.2 * most];
  const errorPlot = new Plot(panels.errors, {
    x,
    y: range,
    xLabel: "threshold",
    yLabel: measure,
    left: 58,
  });
  errorPlot.across(parent, "grey dashed");
  errorPlot.text([x[1], parent], "no split", "halo grey end", [0, -9]);
  errorPlot.stairs(values, errors, "ink");
  errorPlot.upright(cuts[k], "accent thin");
  errorPlot.curve([cuts[k], cuts[k]], [parent, errors[k]], "accent thick");
  errorPlot.circle([cuts[best], errors[best]], "ring ink", 8);
  errorPlot.text([cuts[best], errors[best]], "best", "halo end", [-10, 10]);
  errorPlot.circle([cuts[k], errors[k]], "accent handle", 6);
  rows.drag = (to) => ({ [name]: nearest(cuts, to) });
  errorPlot.drag = rows.drag;

  const [left, right] = scan.means[k].map((mean) => fixed(mean, 2));
  const places = placesApart(errors[k], [parent, errors[best]], scan.places);
  // A fall is the difference of the rounded errors, so that a reader can check it.
  const fallTo = (error) => fixed(parent.toFixed(places) - error.toFixed(places), places);
  const better = errors.filter((error) => error < errors[k]).length;
  return {
    readouts: {
      rows: `${scan.rows[k]} | ${scan.at.length - scan.rows[k]}`,
      parent: fixed(parent, places),
      children: fixed(errors[k], places),
      fall: fallTo(errors[k]),
      best: fallTo(errors[best]),
    },
    remark:
      `With ${xLabel} ≤ ${fixed(cuts[k], scan.cutPlaces)}, the ${scan.classes ? "share of class 1" : "mean"} ` +
      `is ${left} on the left and ${right} on the right. By ${measure} this cut ` +
      `${better ? `ranks ${better + 1}` : "is the best"} of ${cuts.length}.`,
    buttons: { best: { [name]: best } },
    hidden: data.scans.map((_, other) => `cut${other}`).filter((other) => other !== name),
  };
}
