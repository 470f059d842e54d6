// Bring a lab's page to life. Without this script it still reads, with its starters as listings.
import { element } from "../element.js";
import { unavailable } from "../python.js";
import "./lab.css";
import { pieces, root, thisLab } from "./program.js";
import { Step } from "./step.js";
import { transfer } from "./transfer.js";
import "./tree.css";

const steps = pieces.filter((piece) => piece.step && piece.lab === thisLab);
const listings = [...document.querySelectorAll("article .step")];
for (const [k, listing] of listings.entries()) new Step(listing, steps[k]);

const mod = /Mac|iP/.test(navigator.platform) ? "⌘" : "Ctrl";
const HELP = [
  `Run (${mod}+Enter) runs a step’s code. Check (${mod}+Shift+Enter) tests it, without the lines ` +
    `from “# Try it” on. ${mod}+] and ${mod}+[ indent and unindent; Tab leaves the editor.`,
  "Each step builds on the earlier ones, in this lab and those before it: on your code where it " +
    "has passed its check, and otherwise on the book’s.",
  "Your work is kept in this browser only, and a browser may clear it: Safari does so after a " +
    "week without a visit. Download it whenever you stop. The one file holds all your labs, and " +
    "you can load it in any browser or hand it in.",
];

if (unavailable) root.append(element("p", { className: "step-warning" }, unavailable));
root.append(...HELP.map((text) => element("p", { className: "step-note" }, text)), transfer());
listings.at(-1).closest("section").append(transfer());
