// One step of a lab: its editor, and what its buttons do.
import { button, element } from "../element.js";
import { call, Stopped, stop, unavailable } from "../python.js";
import { createEditor } from "./editor.js";
import { before, split, withdraw, withoutTrial } from "./program.js";
import { Results } from "./results.js";
import { CHECKS, follow, isConfirmed, now, recall, update } from "./store.js";

const TIME_LIMIT = 60; // seconds
const CHANGED = "Changed since it passed. Later steps use the version that passed.";
const UNCONFIRMED = "It passed when you saved it. Press Check to confirm that.";
const UNSAVED = "This browser is not keeping your work. Download it before you leave the page.";

export class Step {
  #results = new Results();
  #warning = element("p", { className: "step-warning", role: "alert" });
  #run = button("Run", () => this.#execute(false));
  #check = button("Check", () => this.#execute(true));
  #stop = button("Stop", () => this.#busy && stop());
  #busy = false;

  /** Put the editor in the place of the starter's listing. */
  constructor(listing, piece) {
    this.piece = piece;
    const { step, starter } = piece;
    this.editor = createEditor({
      code: recall("draft", step) ?? starter,
      label: `Your code for ${step}`,
      keys: { "Mod-Enter": () => this.#execute(false), "Shift-Mod-Enter": () => this.#execute(true) },
      onEdit: (code) => this.#edited(code),
    });
    follow(step, () => this.#refresh());
    this.#check.className = "main-button";
    const reset = button("Reset", () => this.#reset());
    const buttons = element("div", { className: "step-buttons" }, this.#run, this.#check, this.#stop, reset);
    listing.replaceChildren(this.editor.dom, buttons, this.#warning, this.#results.dom);
    this.#setBusy(false);
    this.#showMark();
  }

  /** Show what is kept, which another tab or a loaded file has changed. */
  #refresh() {
    this.editor.code = recall("draft", this.piece.step) ?? this.piece.starter;
    this.#showMark();
  }

  #showMark() {
    const { step } = this.piece;
    const passed = recall("passed", step);
    if (passed === null) this.#results.mark("", false);
    else if (passed !== withoutTrial(this.editor.code)) this.#results.mark(CHANGED, false);
    else if (isConfirmed(step)) this.#results.mark("Passed.", true);
    else this.#results.mark(UNCONFIRMED, false);
  }

  #keep(changes) {
    this.#warning.textContent = update(this.piece.step, changes) ? "" : UNSAVED;
    this.#showMark();
  }

  #edited(code) {
    this.#keep({ draft: code === this.piece.starter ? null : code, time: now() });
  }

  #reset() {
    if (!confirm(`Replace your code for ${this.piece.step} with the starter?`)) return;
    this.#keep({ draft: null, passed: null, checked: null, time: null });
    this.#refresh();
    if (this.#busy) stop();
    this.#results.clear();
  }

  /** Call Python. Work that passed elsewhere or long ago is checked again before it is built on. */
  async #call(code, trial, listeners) {
    const pieces = before(this.piece);
    const args = { earlier: pieces, step: this.piece.step, code, trial };
    const result = await call("treelib.labs.session.run", args, listeners);
    if (result.outdated) {
      withdraw(result.outdated);
      this.#results.print(`Your ${result.outdated} no longer passes its check, so it is not used.\n`);
      return this.#call(code, trial, listeners);
    }
    for (const piece of pieces) {
      const unchanged = recall("passed", piece.step) === piece.code;
      if (result.confirmed && piece.unconfirmed && unchanged) update(piece.step, { checked: CHECKS });
    }
    this.#results.show(result, pieces);
    return result;
  }

  // A button that was truly disabled would drop the keyboard's focus.
  #setBusy(busy) {
    this.#busy = busy;
    this.#run.ariaDisabled = this.#check.ariaDisabled = busy;
    this.#stop.ariaDisabled = !busy;
  }

  async #execute(checking) {
    if (this.#busy) return;
    const [results, { step }] = [this.#results, this.piece];
    results.clear();
    if (unavailable) return results.say(unavailable);
    const [code, trial] = split(this.editor.code);
    let timer;
    let stopped = "Stopped. Your code is kept.";
    const listeners = {
      onLoading: (text, fraction) => results.loading(text, fraction),
      onNote: (text) => results.print(text),
      onStart() {
        results.say(checking ? "Checking…" : "Running…");
        clearTimeout(timer);
        timer = setTimeout(() => {
          stopped = `Stopped after ${TIME_LIMIT} seconds. Does a loop never end? Your code is kept.`;
          stop();
        }, TIME_LIMIT * 1000);
      },
    };
    this.#setBusy(true);
    try {
      const result = await this.#call(code, checking ? null : trial, listeners);
      const answer = code.trimEnd();
      if (result.passed) this.#keep({ passed: answer, checked: CHECKS, time: now() });
      else if (result.passed === false && recall("passed", step) === answer) withdraw(step);
      if (result.passed) results.say("");
      else if (checking) results.say("Not yet.", "failed");
      else if (result.traceback || result.message) results.say("It did not finish.", "failed");
      else results.say("Finished.");
    } catch (error) {
      results.say(error instanceof Stopped ? stopped : error.message, "failed");
    } finally {
      clearTimeout(timer);
      this.#setBusy(false);
    }
  }
}
