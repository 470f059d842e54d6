// All of a reader's work as one Python script. docs/labs.md defines it; tools/marking reads it too.
import { chosen, pieceOf, pieces, thisLab, withoutTrial, withTrial } from "./program.js";

const HEADING = /^# %% (given|book|starter|yours|passed|draft)(?:: (\w+))?(?: (\S+))?$/;
const QUOTED = "#| ";

/** `work` maps each step that has any to its `{ draft, passed, time }`. */
export function write(name, work) {
  const lastLab = pieces.findLast((piece) => piece.step in work)?.lab ?? "";
  const sections = [`# Name: ${name}`];
  for (const piece of pieces) {
    if (piece.lab > lastLab && piece.lab > thisLab) break;
    const { draft = null, passed = null, time = null } = work[piece.step] ?? {};
    const section = (kind, code) => {
      const heading = [piece.step ? `${kind}: ${piece.step}` : kind, time].filter(Boolean).join(" ");
      sections.push(`# %% ${heading}\n${code}`);
    };
    const { owner, code } = chosen(piece);
    if (passed === null) section(owner, code);
    // A space keeps a comment of the reader's from being taken for a heading.
    else section("passed", passed.replace(/^(?=# %% )/gm, " "));
    if (draft !== null) section("draft", draft.replace(/^/gm, QUOTED));
  }
  return `${sections.join("\n\n\n")}\n`;
}

function sectionsOf(text) {
  const sections = [];
  for (const line of text.split(/\r?\n/)) {
    const [, kind, step, time = null] = line.match(HEADING) ?? [];
    if (kind) sections.push({ kind, step, time, lines: [] });
    else sections.at(-1)?.lines.push(line);
  }
  return sections.map(({ lines, ...rest }) => ({ ...rest, code: lines.join("\n").trimEnd() }));
}

/** The name and the work in a file, or null if it is no download of the labs. */
export function read(text) {
  const sections = sectionsOf(text).filter(({ step }) => step && pieceOf(step));
  if (!sections.length) return null;
  const lastLab = pieceOf(sections.at(-1).step).lab;
  const work = {};
  for (const { kind, step, time, code } of sections) {
    const { lab, starter } = pieceOf(step);
    const isStarter = code === withoutTrial(starter);
    const keep = (parts) => {
      work[step] = { draft: null, passed: null, time, ...work[step], ...parts };
    };
    if (kind === "passed") keep({ passed: code.replace(/^ (?=# %% )/gm, "") });
    if (kind === "draft") keep({ draft: code.replace(/^#\| ?/gm, "") });
    // In a lab-N.py, "yours" is what had passed in the earlier labs, and the drafts of lab N.
    if (kind === "yours" && lab < lastLab) keep({ passed: code });
    else if (kind === "yours" && !isStarter) keep({ draft: withTrial(step, code) });
  }
  for (const [step, parts] of Object.entries(work)) parts.draft ??= withTrial(step, parts.passed);
  return { name: text.match(/^# Name: (.*)$/m)?.[1].trim() ?? "", work };
}
