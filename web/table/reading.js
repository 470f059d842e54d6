// The options of reading a file, and the box that offers them for a file that was refused.

import { element } from "../element.js";
import { say } from "./engine.js";
import { fields, form, labelled, select } from "./parts.js";

const ENCODINGS = [
  ["utf-8", "UTF-8"],
  ["cp1252", "Western European"],
  ["cp1250", "Polish, Czech, Hungarian"],
  ["cp1257", "Baltic"],
  ["cp1251", "Cyrillic"],
  ["cp1253", "Greek"],
  ["cp1254", "Turkish"],
  ["cp1255", "Hebrew"],
  ["cp1256", "Arabic"],
  ["cp932", "Japanese"],
  ["gb18030", "Chinese, simplified"],
  ["cp950", "Chinese, traditional"],
  ["cp949", "Korean"],
  ["utf-16", "UTF-16"],
];

/** The options before any is chosen, under the names that Python's Choices has. */
export const UNREAD = {
  encoding: "utf-8",
  separator: "",
  decimal: "",
  dayfirst: null,
  sheet: "",
  skip: [],
  gaps: [],
};

/** The controls. `onchange` gets all their values. */
export function readingOptions(onchange) {
  const encoding = select(ENCODINGS);
  const separator = select([
    ["", "find it"],
    [",", "comma"],
    [";", "semicolon"],
    ["\t", "tab"],
    ["|", "bar"],
    ["\\s+", "spaces"],
  ]);
  const decimal = select([
    ["", "not stated"],
    [".", "point"],
    [",", "comma"],
  ]);
  const dayfirst = select([
    ["null", "not stated"],
    ["true", "day first"],
    ["false", "month first"],
  ]);
  const sheet = element("input", { type: "text", placeholder: "the first" });
  const skip = element("input", { type: "text", placeholder: "such as 2; 40" });
  const gaps = element("input", { type: "text", placeholder: "such as ?; -999" });
  const controls = fields(
    labelled("Encoding", encoding),
    labelled("Separator", separator),
    labelled("Decimal mark", decimal),
    labelled("Order of dates", dayfirst),
    labelled("Sheet", sheet),
    labelled("Lines to skip", skip),
    labelled("Also missing", gaps),
  );
  controls.onchange = () =>
    onchange({
      encoding: encoding.value,
      separator: separator.value,
      decimal: decimal.value,
      dayfirst: JSON.parse(dayfirst.value),
      sheet: sheet.value,
      skip: (skip.value.match(/[1-9]\d*/g) ?? []).map(Number),
      gaps: gaps.value.match(/[^;\s]([^;]*[^;\s])?/g) ?? [],
    });
  function show(choices) {
    encoding.value = choices.encoding;
    separator.value = choices.separator;
    decimal.value = choices.decimal;
    dayfirst.value = String(choices.dayfirst);
    const texts = [choices.sheet, choices.skip.join("; "), choices.gaps.join("; ")];
    for (const [place, input] of [sheet, skip, gaps].entries()) {
      if (input !== document.activeElement) input.value = texts[place]; // it may be half typed
    }
  }
  return { element: form(() => {}, controls), show };
}

export function refuse(file, fault) {
  say(`${file.name} was not opened. ${fault}`, "fault");
}

/**
 * A way in for files. `open(file, choices)` asks Python by `send(file, choices)`, and gives
 * `onOpen` the answer. A refusal changes nothing, except that `box` offers other ways to read it.
 */
export function doorway(send, onOpen) {
  let last = null;
  const options = readingOptions((values) => open(last.file, { ...last.choices, ...values }));
  const title = element("p");
  const box = element("div", { className: "table-refused", hidden: true }, title, options.element);

  async function open(file, choices) {
    const answer = await send(file, choices);
    if (!answer) return false;
    last = { file, choices };
    box.hidden = !answer.fault || answer.hopeless;
    if (!answer.fault) {
      onOpen(file, choices, answer);
      return true;
    }
    refuse(file, answer.fault);
    title.textContent = `Read ${file.name} in another way`;
    options.show(choices);
    if (!box.hidden) box.scrollIntoView({ block: "center" });
    return false;
  }

  /** Open a file like an earlier one. It may since have been saved in UTF-8, which is tried first. */
  async function openLike(file, choices) {
    last = null;
    if (await open(file, { ...choices, encoding: "utf-8" })) return true;
    return Boolean(last) && choices.encoding !== "utf-8" && open(file, choices);
  }

  return { box, open, openLike };
}
