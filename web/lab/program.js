// The program that the labs' pieces make: the reader's own where they have passed, else the book's.
import { isConfirmed, recall, update } from "./store.js";

export const root = document.querySelector("[data-app=lab]");
/** These come from tools/site/lab_pages.py. The pieces are those of all the labs. */
export const { name: thisLab, pieces, trial } = JSON.parse(root.dataset.lab);

export const pieceOf = (step) => pieces.find((piece) => piece.step === step);

/** A step's answer and its trial, which joined are the code again. */
export function split(code) {
  const [answer] = code.split(trial);
  return [answer, code.slice(answer.length)];
}

export const withoutTrial = (code) => split(code)[0].trimEnd();

/** An answer as the editor shows it, above the starter's trial. */
export const withTrial = (step, answer) => `${answer}\n\n${split(pieceOf(step).starter)[1]}`;

/** The pieces before a step, as treelib/labs/session.py takes them, each with its owner. */
export const before = (piece) => pieces.slice(0, pieces.indexOf(piece)).map(chosen);

export function chosen({ step, starter, solution }, index) {
  const piece = (owner, name, code, unconfirmed = false) => ({ step, owner, name, code, unconfirmed });
  if (!step) return piece("given", `given code ${index + 1}`, solution);
  const passed = recall("passed", step);
  if (passed !== null) return piece("yours", `your ${step}`, passed, !isConfirmed(step));
  // A graded lab has no solution to stand in.
  if (!solution) return piece("starter", `the starter for ${step}`, withoutTrial(starter));
  return piece("book", `the book's ${step}`, solution);
}

/** Take back a pass. Its code stays in the draft: as the draft, or as a comment under a newer one. */
export function withdraw(step) {
  const passed = recall("passed", step);
  let draft = recall("draft", step) ?? withTrial(step, passed);
  if (withoutTrial(draft) !== passed) {
    draft += `\n\n# This version passed an earlier check:\n${passed.replace(/^/gm, "# ")}`;
  }
  update(step, { draft, passed: null, checked: null });
}
