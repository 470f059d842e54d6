// The controls that take all of a reader's work out of the browser, and bring it back.
import { button, chooser, download, element } from "../element.js";
import { pieces, withoutTrial } from "./program.js";
import { follow, READER, recall, update } from "./store.js";
import { read, write } from "./workfile.js";

const MOST_BYTES = 2e6;

function keptWork() {
  const work = {};
  for (const { step } of pieces) {
    const [draft, passed, time] = ["draft", "passed", "time"].map((kind) => recall(kind, step));
    if (draft !== null || passed !== null) work[step] = { draft, passed, time };
  }
  return work;
}

function save() {
  const name = recall("name", READER)?.trim() ?? "";
  const words = name.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  download(`${["labs", ...words].join("-")}.py`, write(name, keptWork()));
}

/** Take a file's work. Nothing in this browser is replaced unless the reader agrees. */
function merge(loaded) {
  const kept = keptWork();
  const answer = (draft) => withoutTrial(draft ?? "");
  const taken = [];
  const newer = [];
  const older = [];
  for (const [step, theirs] of Object.entries(loaded)) {
    const ours = kept[step];
    if (!ours) taken.push(step);
    else if (answer(ours.draft) === answer(theirs.draft) && [null, ours.passed].includes(theirs.passed)) continue;
    else if (ours.time && theirs.time > ours.time) newer.push(step);
    else older.push(step);
  }
  const agrees = (steps, which) =>
    steps.length && confirm(`The file has ${which} for ${steps.join(", ")}. Replace the work in this browser?`);
  const left = [];
  (agrees(newer, "newer code") ? taken : left).push(...newer);
  (agrees(older, "other code, which may be older,") ? taken : left).push(...older);
  const saved = taken.map((step) => update(step, { ...loaded[step], checked: null })).every(Boolean);
  return [
    taken.length ? `Loaded: ${taken.join(", ")}.` : "Nothing was changed.",
    left.length ? `Kept as in this browser: ${left.join(", ")}.` : "",
    saved ? "" : "This browser is not keeping your work.",
  ].join(" ");
}

async function load(file) {
  const loaded = file.size <= MOST_BYTES && read(await file.text());
  if (!loaded) return `${file.name} is not a file that these labs downloaded, so nothing was changed.`;
  if (!recall("name", READER)) update(READER, { name: loaded.name });
  return merge(loaded.work);
}

export function transfer() {
  const name = element("input", { type: "text", autocomplete: "name", maxLength: 100 });
  const showName = () => {
    name.value = recall("name", READER) ?? "";
  };
  name.oninput = () => update(READER, { name: name.value });
  follow(READER, showName);
  showName();

  const outcome = element("p", { className: "step-note", role: "status" });
  async function open(file) {
    outcome.textContent = await load(file);
  }
  const controls = element(
    "div",
    { className: "step-buttons" },
    element("label", {}, "Your name", name),
    button("Download your work", save),
    chooser("Load your work", open),
  );
  return element("div", { className: "lab-transfer" }, controls, outcome);
}
