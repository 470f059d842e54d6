// The tree workbench. It holds what the reader has done, and asks web/table/session.py what to show.

import { button, chooser, element } from "../element.js";
import { unavailable } from "../python.js";
import { ask, bar, say } from "./engine.js";
import { MAX_MEGABYTES, onDrop, take } from "./files.js";
import { recall, remember } from "./memory.js";
import { fields, note } from "./parts.js";
import { doorway, refuse, UNREAD } from "./reading.js";
import { setup } from "./setup.js";
import { treeView } from "./tree.js";
import { useView } from "./use.js";
import "./table.css";

const BOOK_TABLES = { penguins: "Penguins", bikes: "Bikes", heart_failure: "Heart failure" };
/** By the label of its section on the page: the table, and the moves that start it. */
const CHALLENGES = {
  "challenge-two-questions": ["penguins", [["prune", 0]]],
  "challenge-four-leaves": ["bikes", [["prune", 0]]],
  "challenge-size": ["bikes", []],
};

const state = {
  draft: null, // the open table, with the choices for its next tree
  work: null, // the tree: a file, choices, an alpha and moves; or else a saved tree
  view: null, // what Python last said of that work
  past: [], // the work and the chosen node before each change
  looks: 0, // how many trees have been scored on these rows
};
let interrupted = null; // a remembered state, whose file must be chosen again
let pending = null; // the change that Python is working on
let lastGesture = "";

const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);
const rowsAside = ({ file, choices }) => [file, choices?.target, choices?.aside, choices?.by];

// The table and its choices

const choosing = setup(choose, () => grow());
const describe = (file, choices) => ask("describe", { file, choices });
const door = doorway(describe, (file, _, answer) => {
  state.draft = { file, ...answer };
  showDraft();
});

function showDraft() {
  const { draft, work } = state;
  if (!draft) return;
  const isStale = work && !same([work.file, work.choices], [draft.file, draft.choices]);
  choosing.show(draft, isStale);
}

function choose(changes) {
  const { draft } = state;
  draft.choices = { ...draft.choices, ...changes }; // at once, so that the next change builds on it
  door.open(draft.file, draft.choices);
}

async function openFile(chosen) {
  const { file, fault } = await take(chosen);
  if (fault) return refuse(chosen, fault);
  if (interrupted?.lost.every(({ key }) => key === file.key)) return restore(interrupted.state);
  if (/\.json$/i.test(file.name)) return begin({ saved: file }, (why) => refuse(file, why));
  // A corrected file keeps its choices. Another keeps only those about columns that it shares.
  const earlier = state.draft ?? interrupted?.state.draft;
  const isCorrected = earlier?.file.name === file.name;
  const fresh = { ...UNREAD, aside: "random" };
  return door.openLike(file, { ...UNREAD, ...earlier?.choices, ...(isCorrected ? {} : fresh) });
}

async function openBookTable(key, start = {}) {
  const table = await ask("book_table", { key });
  if (table?.fault) say(table.fault, "fault");
  else if (table && (await door.open(table.file, table.choices))) await grow(start);
}

async function grow(start = {}) {
  const mine = { gesture: "grow" };
  pending = mine;
  const work = await grown();
  if (pending !== mine) return;
  pending = null;
  if (work?.fault) say(work.fault, "fault");
  if (work && !work.fault) await begin({ ...work, ...start });
  else if (state.view) showTree();
}

async function grown() {
  // Python may not have seen the newest choices yet.
  if (!(await door.open(state.draft.file, state.draft.choices))) return null;
  if (choosing.firstFault()) return { fault: choosing.firstFault() };
  return ask("grow", { file: state.draft.file, choices: state.draft.choices });
}

// The tree

const using = useView();
const tree = treeView({
  size: (alpha) => change({ ...state.work, alpha, moves: [] }, 0, "size"),
  choose: (node) => change(state.work, node, "choose"),
  move,
  undo,
  resume,
});

function showTree() {
  tree.show(state);
  using.show(state);
}

/** Show some work, if Python accepts it. The steps of one `gesture`, as of a drag, undo together. */
async function change(work, node, gesture = "", onFault = (why) => say(why, "fault")) {
  // The page is out of date until Python answers, and a move made on it might hit another node.
  if (pending && pending.gesture !== "choose" && !(gesture && gesture === pending.gesture)) {
    return false;
  }
  const mine = { gesture };
  pending = mine;
  const view = await ask("view", { work, node });
  if (pending !== mine) return false;
  pending = null;
  if (view?.fault) onFault(view.fault);
  const isAccepted = Boolean(view && !view.fault);
  if (isAccepted) accept(work, view, gesture);
  if (state.view) showTree();
  return isAccepted;
}

function accept(work, view, gesture) {
  if (gesture === "undo") {
    state.past.pop();
  } else if (work !== state.work) {
    if (state.work && !(gesture && gesture === lastGesture)) {
      state.past.push([state.work, state.view.node.id]);
    }
    const areSameRows = state.work && same(rowsAside(work), rowsAside(state.work));
    state.looks = areSameRows ? state.looks + 1 : 1;
  }
  lastGesture = gesture;
  Object.assign(state, { work, view });
}

async function begin(work, onFault) {
  if (!(await change(work, 0, "", onFault))) return;
  showDraft();
  tree.reveal();
}

function move(made) {
  const [method, node, column, at] = made;
  const gesture = method === "split" && at !== null ? `cut ${node} ${column}` : "";
  const { moves } = state.work;
  const kept = gesture && gesture === lastGesture ? moves.slice(0, -1) : moves;
  change({ ...state.work, moves: [...kept, made] }, node, gesture);
}

async function undo() {
  if (!state.past.length || pending?.gesture === "undo") return;
  if (await change(...state.past.at(-1), "undo")) showDraft();
}

async function resume(chosen) {
  const { file, fault } = await take(chosen);
  const work = fault ? { fault } : await ask("resume", { saved: state.work.saved, file });
  if (work?.fault) refuse(chosen, work.fault);
  else if (work && (await door.open(file, work.choices))) await begin(work);
}

// The page

function restore(remembered) {
  interrupted = null;
  Object.assign(state, remembered);
  showDraft();
  if (state.view) showTree();
  say("");
}

function startChallenge(label) {
  if (!Object.hasOwn(CHALLENGES, label)) return;
  const [key, moves] = CHALLENGES[label];
  const section = document.getElementById(label).closest("section");
  const challenge = section.querySelector("p").textContent;
  history.replaceState(null, "", location.pathname); // or a reload would start it again
  app.scrollIntoView({ block: "center", behavior: "instant" });
  openBookTable(key, { moves, challenge });
}

function start() {
  const bookButtons = Object.entries(BOOK_TABLES).map(([key, label]) =>
    button(label, () => openBookTable(key)),
  );
  const zone = element(
    "div",
    { className: "table-drop" },
    fields(
      chooser("Choose a file", openFile),
      note(`or drop it here: CSV or Excel, up to ${MAX_MEGABYTES} MB.`),
    ),
    fields(note("Or try one of the book’s tables:"), ...bookButtons),
  );
  app.replaceChildren(zone, door.box, choosing.section, tree.section, using.section, bar);
  onDrop((target) =>
    state.work && !zone.contains(target)
      ? { zone: using.zone, onFile: using.predict }
      : { zone, onFile: openFile },
  );

  const remembered = recall();
  if (remembered.lost.length) {
    interrupted = remembered;
    say(`${remembered.lost[0].name} was too large to keep. Choose it again to carry on.`);
  } else if (remembered.state) {
    restore(remembered.state);
  }
  addEventListener("pagehide", () => {
    const ofThisFile = ([work]) => same(work.file, state.work.file) && !work.saved;
    if (state.draft || state.work) remember({ ...state, past: state.past.filter(ofThisFile) });
  });
  addEventListener("hashchange", () => startChallenge(location.hash.slice(1)));
  startChallenge(location.hash.slice(1));
}

const app = document.querySelector('[data-app="table"]');
if (unavailable) app.replaceChildren(element("p", { className: "table-drop" }, unavailable));
else start();
