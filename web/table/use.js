// Using the tree: predicting a new file, looking up one case, and the downloads.

import { button, chooser, download, element } from "../element.js";
import { ask, say } from "./engine.js";
import { stem, take } from "./files.js";
import { fields, fill, fold, form, labelled, note, scroller, select } from "./parts.js";
import { doorway, refuse, UNREAD } from "./reading.js";

const DOWNLOADS = [
  ["Report", "report", "report.html"],
  ["Picture", "picture", "tree.svg"],
  ["Leaf table", "leaves", "leaves.csv"],
  ["Saved tree (JSON)", "json", "tree.json"],
];
const DIALECTS = [
  ["sqlite", "SQLite"],
  ["duckdb", "DuckDB"],
  ["postgresql", "PostgreSQL"],
];

const heading = (text) => element("h2", {}, text);

/** The text that Python gives, or nothing after a fault, which is shown. */
async function textOf(name, args) {
  const answer = await ask(name, args);
  if (answer?.fault) say(answer.fault, "fault");
  return answer?.text;
}

export function useView() {
  let work = null;
  let view = null;
  let fresh = null; // the file of new rows, how it was read, and its columns
  const source = () => work.file ?? work.saved;

  const predicted = element("p", { role: "status" });
  const first = scroller("The first predictions", "table-rows");
  const send = (file, choices) => ask("predict", { work, file, choices });
  const door = doorway(send, (file, choices, answer) => {
    fresh = { file, choices, columns: answer.columns };
    predicted.textContent = `${answer.summary} They are in ${stem(file)}-predicted.csv.`;
    first.showTable(answer.first);
    download(`${stem(file)}-predicted.csv`, answer.text);
    showSources(1);
    zone.scrollIntoView({ block: "center" });
  });
  async function predict(chosen) {
    const { file, fault } = await take(chosen);
    if (fault) return refuse(chosen, fault);
    const { encoding, decimal, dayfirst, gaps } = work.choices ?? view.recipe.choices ?? UNREAD;
    return door.openLike(file, { ...UNREAD, encoding, decimal, dayfirst, gaps });
  }
  const again = button("Predict it again", () => door.open(fresh.file, fresh.choices));
  const zone = element(
    "div",
    { className: "table-drop" },
    element(
      "p",
      {},
      "Drop a file of new rows here. It comes back with a prediction, a risk and a leaf for each.",
    ),
    fields(chooser("Choose new rows", predict), again),
  );

  const sources = () => [work.file && { ...work, columns: view.columns }, fresh];
  const where = select([], showColumns);
  const column = select([]);
  const value = element("input", { type: "text", required: true });
  const reasons = element("div", { className: "table-text table-path", role: "status" });
  const lookUp = async () => {
    const { file, choices } = sources()[where.value];
    const asked = { work, file, choices, column: column.value, value: value.value };
    reasons.textContent = (await textOf("look_up", asked)) ?? "";
  };
  const finder = form(
    lookUp,
    heading("Look up one case"),
    fields(
      labelled("In the file", where),
      labelled("Column", column),
      labelled("Value", value),
      element("button", {}, "Explain"),
    ),
    reasons,
  );

  function showSources(chosen = where.value) {
    const options = sources().flatMap((each, place) => (each ? [[place, each.file.name]] : []));
    fill(where, options, chosen);
    finder.hidden = !options.length;
    again.hidden = !fresh;
    if (options.length) showColumns();
  }

  function showColumns() {
    fill(column, [...sources()[where.value].columns, ["", "(line number)"]], column.value || null);
  }

  const dialect = select(DIALECTS);
  const tableName = element("input", { type: "text", required: true });
  async function save(kind, ending) {
    const text = await textOf("export", { work, form: kind, table: tableName.value });
    if (text) download(`${stem(source())}-${ending}`, text);
  }
  const pythonButton = button("Python", () => download("repeat_tree.py", view.python));
  const python = element("div", { className: "table-text table-python" });
  const pythonFold = fold("The Python that repeats this tree", python);

  const section = element(
    "section",
    { hidden: true, className: "table-use" },
    heading("Predict new rows"),
    zone,
    door.box,
    predicted,
    first.box,
    finder,
    heading("Take it away"),
    fields(
      ...DOWNLOADS.map(([label, kind, ending]) => button(label, () => save(kind, ending))),
      pythonButton,
    ),
    form(
      () => save(dialect.value, `${dialect.value}.sql`),
      fields(
        labelled("Database", dialect),
        labelled("Its table", tableName),
        element("button", {}, "SQL"),
      ),
    ),
    note("To open a saved tree again, choose it at the top of the page, as you would a table."),
    pythonFold,
  );

  function show(state) {
    const before = work && source().key;
    if (state.work !== work) {
      // These were the answers of another tree.
      predicted.textContent = reasons.textContent = "";
      first.showTable([]);
    }
    ({ work, view } = state);
    if (source().key !== before)
      tableName.value = stem({ name: view.recipe?.table ?? source().name });
    section.hidden = false;
    pythonButton.hidden = pythonFold.hidden = !view.python;
    python.textContent = view.python ?? "";
    showSources();
  }

  return { section, zone, show, predict };
}
