import { Plot } from "./plot.js";
import { fixed, nearest } from "./widget.js";

const NAMES = ["cement", "water", "age"];
const signed = (value) => (Number(value.toFixed(1)) > 0 ? "+" : "") + fixed(value, 1);

/** The leaves that a row of this age can reach, darker the stronger, and the row among them. */
function drawPlane(canvas, data, [cement, water, age]) {
  const [x, y] = data.limits;
  const plane = new Plot(canvas, { x, y, xLabel: "cement", yLabel: "water", grid: false });
  for (const [low, high, value] of data.leaves) {
    if (age <= low[2] || age > high[2]) continue;
    const shade = `fill-opacity="${(value / 160).toFixed(2)}"`;
    plane.boxes([[low[0], low[1], high[0], high[1]]], "region c0", shade);
    const hasRoom =
      plane.x(high[0]) - plane.x(low[0]) > 34 && plane.y(low[1]) - plane.y(high[1]) > 22;
    if (hasRoom) plane.text([low[0], high[1]], fixed(value, 1), "start", [5, 12]);
  }
  plane.circle([cement, water], "ring accent", 11);
  plane.circle([cement, water], "ink handle", 7);
  plane.drag = (across, up) => ({
    cement: nearest(data.grid.cement, across),
    water: nearest(data.grid.water, up),
  });
}

function drawCredit(canvas, reach, path, shapley) {
  const bars = new Plot(canvas, {
    x: [-reach, reach],
    y: [-2.5, 0.5],
    xLabel: "MPa",
    yTicks: NAMES.map((name, j) => [-j, name]),
    left: 54,
    grid: false,
  });
  const drawBars = (credit, look, rise, name) => {
    for (const [j, value] of credit.entries()) {
      bars.boxes([[0, rise - j - 0.15, value, rise - j + 0.15]], look);
      bars.text([Math.max(value, 0), rise - j], signed(value), "start", [4, 0]);
    }
    bars.key.push([2, look, name]);
  };
  drawBars(shapley, "c0", 0.17, "Shapley value");
  drawBars(path, "silver", -0.17, "path contribution");
  bars.upright(0, "grey thin");
}

export function draw(data, state, panels) {
  const row = NAMES.map((name) => data.grid[name][state[name]]);
  const entry = data.entry[state.cement][state.water][state.age];
  const [path, shapley] = [data.path[entry], data.shapley[entry]];
  drawPlane(panels.plane, data, row);
  drawCredit(panels.credit, data.reach, path, shapley);

  const total = `Both methods lead from the base value, ${fixed(data.base, 1)}, to the prediction.`;
  const notes = NAMES.flatMap((name, j) => {
    if (path[j] * shapley[j] < 0) return `The two methods give ${name} opposite signs.`;
    if (path[j] !== 0 || shapley[j] === 0) return [];
    return `This path never asks about ${name}, but other paths do, so it has a Shapley value.`;
  });
  return {
    readouts: {
      ...Object.fromEntries(NAMES.map((name, j) => [name, fixed(shapley[j], 1)])),
      prediction: fixed(data.prediction[entry], 1),
    },
    remark: [total, ...notes].join(" "),
  };
}
