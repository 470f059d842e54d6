// The choices made before a tree is grown: the target, and then, folded away, all the others.

import { button, element } from "../element.js";
import { fields, fill, fold, keepingFocus, labelled, note, select } from "./parts.js";
import { readingOptions } from "./reading.js";

const USES = ["as read", "as categories", "as numbers", "leave out"];
const TASKS = [
  ["classes", "classes"],
  ["amounts", "an amount"],
  ["times", "a time to an event"],
];
const WAYS_ASIDE = [
  ["random", "a quarter at random"],
  ["groups", "whole groups"],
  ["dates", "the latest dates"],
];

/** A list of pairs, in which this name has this value. */
const withPair = (pairs, name, value) => [...new Map(pairs).set(name, value)];

/** `onChange(changes)` puts each choice into the draft that `show` took, as Python described it. */
export function setup(onChange, onGrow) {
  let draft = null;
  const menu = (name, options = [], alsoReset = {}) =>
    select(options, (event) => onChange({ ...alsoReset, [name]: event.target.value }));
  const target = menu("target", [], { task: "", event: "", costs: [], directions: [] });
  const task = menu("task", TASKS, { event: "" });
  const status = menu("status", [], { event: "" });
  const [eventValue, watched] = [menu("event"), menu("event")];
  const [aside, by] = [menu("aside", WAYS_ASIDE), menu("by")];
  const reading = readingOptions(onChange);

  const size = element("p", { className: "table-size" });
  const stale = fields(
    note("The tree below was grown from another file, or with other choices."),
    button("Grow it again", onGrow),
  );
  const growButton = button("Grow the tree", onGrow);
  growButton.className = "main-button";
  const list = element("ul", { className: "table-columns" });
  const costs = fields();
  const columnsFold = fold("Columns", list);
  const costsFold = fold(
    "Costs of mistakes",
    note("Only the ratios matter. Each leaf gives the answer that costs least."),
    fields(labelled("Show the risk of", watched)),
    costs,
  );
  const section = element(
    "section",
    { hidden: true },
    size,
    fields(
      labelled("Target", target),
      labelled("Predict it as", task),
      labelled("Event column", status),
      labelled("Its value for an event", eventValue),
      growButton,
    ),
    element(
      "div",
      { className: "table-folds" },
      columnsFold,
      fold(
        "Rows set aside",
        note(
          "The tree never sees these rows, so they can test it. Choose whole groups if one " +
            "customer or patient has several rows, and the latest dates if you will predict the future.",
        ),
        fields(labelled("Set aside", aside), labelled("By the column", by)),
      ),
      costsFold,
      fold("How the file is read", reading.element),
    ),
    stale,
  );

  function directionOf({ name, may_be_monotone }) {
    if (!may_be_monotone) return element("span");
    const what = draft.choices.task === "amounts" ? "the prediction" : "the risk";
    const options = [
      [0, "may act either way"],
      [1, `may only raise ${what}`],
      [-1, `may only lower ${what}`],
    ];
    const direction = select([], () =>
      onChange({ directions: withPair(draft.choices.directions, name, Number(direction.value)) }),
    );
    direction.ariaLabel = direction.name = `Direction of ${name}`;
    return fill(direction, options, new Map(draft.choices.directions).get(name) ?? 0);
  }

  function line(column) {
    const { name, role, read, fault } = column;
    const use = select([], () => onChange({ uses: withPair(draft.choices.uses, name, use.value) }));
    use.ariaLabel = use.name = `Use of ${name}`;
    fill(use, role ? ["as read", "as numbers"] : USES, new Map(draft.choices.uses).get(name));
    use.disabled = Boolean(role) && name !== draft.choices.target;
    const className = use.value === "leave out" ? "out" : fault ? "fault" : "";
    return element(
      "li",
      { className },
      element("b", {}, name),
      element("span", {}, role ? `As ${role}: ${read}` : read),
      directionOf(column),
      use,
      element("p", {}, fault ?? column.note),
    );
  }

  function costOf(truth, said) {
    const isThis = (cost) => cost[0] === truth && cost[1] === said;
    const value = draft.choices.costs.find(isThis)?.[2] ?? 1;
    const name = `Saying “${said}” when it is “${truth}”`;
    const input = element("input", { type: "number", min: 0, step: "any", required: true });
    input.onchange = () => {
      const others = draft.choices.costs.filter((cost) => !isThis(cost));
      if (input.reportValidity())
        onChange({ costs: [...others, [truth, said, input.valueAsNumber]] });
    };
    return labelled(name, Object.assign(input, { name, value }));
  }

  function showMenus({ choices, columns, labels }) {
    const names = columns.map(({ name }) => name);
    const others = names.filter((name) => name !== choices.target);
    fill(target, names, choices.target);
    fill(status, others, choices.status);
    fill(by, [["", "choose one"], ...others], choices.by);
    for (const each of [eventValue, watched]) fill(each, labels, choices.event);
    task.value = choices.task;
    aside.value = choices.aside;
    status.parentElement.hidden = eventValue.parentElement.hidden = choices.task !== "times";
    watched.parentElement.hidden = !choices.event;
    by.parentElement.hidden = choices.aside === "random";
    costsFold.hidden = choices.task !== "classes" || labels.length < 2;
  }

  function show(shown, isStale) {
    draft = shown;
    section.hidden = false;
    stale.hidden = !isStale;
    size.replaceChildren(element("b", {}, `${draft.file.name}: `), draft.size);
    showMenus(draft);
    reading.show(draft.choices);
    keepingFocus(list, () => list.replaceChildren(...draft.columns.map(line)));
    // The next cost may be half typed.
    if (!costs.contains(document.activeElement)) {
      const mistakes = (truth) => draft.labels.filter((said) => said !== truth);
      const inputs = (truth) => mistakes(truth).map((said) => costOf(truth, said));
      costs.replaceChildren(...draft.labels.flatMap(inputs));
    }
    if (firstFault()) columnsFold.open = true;
  }

  /** Why a column that is in use cannot be read, if one cannot. */
  const firstFault = () => list.querySelector(".fault p")?.textContent;

  return { section, show, firstFault };
}
