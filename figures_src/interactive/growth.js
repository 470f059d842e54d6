import { Plot } from "./plot.js";

const whole = (value) => Math.round(value).toLocaleString("en");
const PIXELS_A_BIKE = 0.044;
const BUSY = 1600; // so many bikes give a dot the full colour of a busy hour
const [LEFT, ROOT_Y, LEAF_Y] = [52, 26, 212]; // in pixels

/** The nodes from the root to the leaf that a row reaches, when only `asked` questions exist. */
function pathOf(nodes, finalLeaf, asked) {
  const path = [finalLeaf];
  while (path[0] > 0) path.unshift(nodes[path[0]].parent);
  return path.slice(0, path.findIndex((id) => nodes[id].turn > asked) + 1);
}

/** Pixels for the nodes and the rows. Each node keeps its place as the tree grows. */
function layOut(plot, nodes) {
  const column = (plot.width - LEFT) / nodes[0].span[1];
  const step = (LEAF_Y - ROOT_Y - 14) / nodes.at(-1).depth;
  const edges = ({ span }) => [LEFT + column * span[0] + 2, LEFT + column * span[1] - 2];
  const middle = ({ span }) => LEFT + (column * (span[0] + span[1])) / 2;
  const height = (bikes) => plot.height - 8 - PIXELS_A_BIKE * bikes;
  return {
    edges,
    height,
    node: (node) => [middle(node), ROOT_Y + step * node.depth],
    mouth: (node) => [middle(node), LEAF_Y],
    row(leaf, bikes, i) {
      const [left, right] = edges(leaf);
      const share = (i * 0.618) % 1; // the golden ratio spreads the dots evenly
      return [left + 4 + share * (right - left - 8), height(bikes)];
    },
  };
}

function drawAxis(plot, at) {
  for (const bikes of [0, 1000, 2000, 3000]) {
    plot.text([LEFT - 3, at.height(bikes)], whole(bikes), "tick end");
  }
  const place = `translate(6 ${at.height(1500)})rotate(-90)`;
  plot.under.push(`<text transform="${place}">bikes rented</text>`);
}

function drawQuestion(plot, at, node, isNewest) {
  const [x, y] = at.node(node);
  const half = 3.1 * Math.max(...node.asks.map((line) => line.length)) + 5;
  plot.over.push(`<g class="node split${isNewest ? " lit" : ""}">
    <rect class="shape" x="${x - half}" y="${y - 15}" width="${2 * half}" height="30" rx="5"/>
    <text x="${x}" y="${y - 7}">${node.asks[0]}</text>
    <text x="${x}" y="${y + 7}">${node.asks[1]}</text></g>`);
}

function drawLeaf(plot, at, leaf) {
  const [left, right] = at.edges(leaf);
  const [x, y] = at.mouth(leaf);
  const mean = at.height(leaf.mean);
  plot.boxes([[left, y, right, at.height(0) + 4]], "bin");
  plot.over.push(`<path class="line ink" d="M${left} ${mean}H${right}"/>`);
  plot.text([x, y + 11], Math.round(leaf.mean), "prediction");
}

/** The branch into a node, thicker the more training rows took it. A leaf's goes on to its box. */
function drawBranch(plot, at, nodes, node, isLeaf) {
  const parent = nodes[node.parent];
  const [x, y] = at.node(node);
  const points = [parent ? at.node(parent) : [x, 0], [x, y]];
  if (isLeaf) points.push(at.mouth(node));
  plot.line(points, "mist", `style="stroke-width:${2 + (10 * node.rows) / nodes[0].rows}"`);
  if (node.depth === 1) {
    const [rootX, rootY] = points[0];
    const [answer, side] = x < rootX ? ["yes", -1] : ["no", 1];
    plot.text([rootX + 54 * side, rootY + 2], answer, "halo grey");
  }
}

/** Each row's place, and the points through which it comes there from the tree that was `before`. */
function journeys(at, nodes, weeks, asked, before) {
  return weeks.bikes.map((bikes, i) => {
    const path = pathOf(nodes, weeks.leaves[i], asked).map((id) => nodes[id]);
    const end = at.row(path.at(-1), bikes, i);
    const descent = [...path.map(at.node), at.mouth(path.at(-1)), end];
    if (before === undefined) return [[descent[0][0], -6], ...descent];
    const oldLeaf = nodes[pathOf(nodes, weeks.leaves[i], before).at(-1)];
    const start = at.row(oldLeaf, bikes, i);
    if (oldLeaf === path.at(-1)) return [end];
    if (asked < before) return [start, end];
    return [start, at.mouth(oldLeaf), ...descent.slice(oldLeaf.depth)];
  });
}

/** Send the dots on their journeys, one after another, unless the reader has asked for no motion. */
function move(canvas, routes) {
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  for (const [i, dot] of canvas.querySelectorAll(".hour").entries()) {
    const route = routes[i];
    if (route.length === 1) continue;
    const [endX, endY] = route.at(-1);
    const frames = route.map(([x, y]) => ({ transform: `translate(${x - endX}px, ${y - endY}px)` }));
    const delay = route.length > 2 ? (1500 * i) / routes.length : 0;
    dot.animate(frames, { duration: 240 * route.length, delay, fill: "backwards" });
  }
}

function drawGrowth(canvas, nodes, weeks, asked, before) {
  const plot = new Plot(canvas);
  const at = layOut(plot, nodes);
  drawAxis(plot, at);
  for (const node of nodes.filter(({ parent }) => parent < 0 || nodes[parent].turn <= asked)) {
    const isLeaf = node.turn > asked;
    drawBranch(plot, at, nodes, node, isLeaf);
    if (isLeaf) drawLeaf(plot, at, node);
    else drawQuestion(plot, at, node, node.turn === asked);
  }
  const routes = journeys(at, nodes, weeks, asked, before);
  for (const [i, bikes] of weeks.bikes.entries()) {
    const [x, y] = routes[i].at(-1);
    const busy = Math.round(100 * Math.min(1, bikes / BUSY));
    plot.marks.push(`<circle class="hour" cx="${x}" cy="${y}" r="3" style="--busy:${busy}%"/>`);
  }
  plot.key = [
    ["dot", "c0", "a quiet hour"],
    ["dot", "c1", "a busy hour"],
    ["line", "ink", "the leaf's prediction"],
  ];
  return routes;
}

function drawErrors(canvas, [training, test], asked) {
  const most = training.errors.length - 1;
  const errors = [...training.errors, ...test.errors];
  const plot = new Plot(canvas, {
    x: [-0.2, most + 0.2],
    y: [0.8 * Math.min(...errors), 1.05 * Math.max(...errors)],
    xLabel: "questions",
    xTicks: [...training.errors.keys()],
    left: LEFT,
  });
  const drawCurve = (weeks, look, name) => {
    const points = [...weeks.errors.entries()].slice(0, asked + 1);
    plot.line(points, look).named(name);
    plot.dots(points, look, 3.5);
  };
  drawCurve(training, "silver", "training weeks");
  drawCurve(test, "ink", "test weeks");
  plot.drag = (x) => ({ questions: x });
}

function remarkOn(nodes, asked) {
  if (asked === 0) {
    return `With no question, every hour gets the same prediction: the mean, ${whole(nodes[0].mean)} bikes.`;
  }
  const id = nodes.findIndex((node) => node.turn === asked);
  const [yes, no] = nodes.filter((node) => node.parent === id);
  return (
    `The newest question, “${nodes[id].asks.join(" ")}?”, divides ${whole(nodes[id].rows)} training ` +
    `hours. Those that answer yes average ${whole(yes.mean)} bikes, and the others ${whole(no.mean)}.`
  );
}

/** What each figure last drew. */
const drawn = new WeakMap();

/** Let the rows fall once, when the reader first scrolls to them. */
function moveOnSight(canvas) {
  const observer = new IntersectionObserver(
    (entries) => {
      if (!entries.some((entry) => entry.isIntersecting)) return;
      observer.disconnect();
      move(canvas, drawn.get(canvas).routes);
    },
    { threshold: 0.4 },
  );
  observer.observe(canvas);
}

export function draw(data, state, panels, moved) {
  const canvas = panels.tree;
  const asked = state.questions;
  if (!drawn.has(canvas)) moveOnSight(canvas);
  const before = moved === "questions" ? drawn.get(canvas).asked : undefined;
  const routes = drawGrowth(canvas, data.nodes, data.weeks[state.weeks], asked, before);
  drawn.set(canvas, { asked, routes });
  if (moved) queueMicrotask(() => move(canvas, routes)); // the dots exist once the plot is painted
  drawErrors(panels.errors, data.weeks, asked);

  const [training, test] = data.weeks.map(({ errors }) => `${whole(errors[asked])} bikes`);
  return {
    readouts: { training, test },
    remark: remarkOn(data.nodes, asked),
    buttons: { ask: { questions: Math.min(asked + 1, data.weeks[0].errors.length - 1) } },
  };
}
