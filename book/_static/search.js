// Search the passages that tools/site/search.py lists. Sphinx's own search finds only pages.
(() => {
  const [SHOWN, BEFORE, LENGTH] = [30, 12, 45]; // results at a time; words before a hit; words quoted
  const WORD = /[\p{L}\p{N}_]+/gu;
  const HYPHENATED = /([\p{L}]+)-(?=([\p{L}]+))/gu;
  const IGNORED = new Set([...stopwords, ..."an can do does how i what when which why".split(" ")]);
  // What it is worth for a name that a passage defines to be the query, or to contain it.
  const WORTH = { glossary: [1000, 700], reference: [650, 300], text: [600, 400], heading: [500, 350] };

  const stemmer = new Stemmer();
  const stems = new Map();
  /** A word's stem, which is the same for its British and its American spelling. */
  function stem(word) {
    if (!stems.has(word)) {
      const american = word.toLowerCase().replace(/(?<=...[iy])s(?=e[drs]?$|ing$|ation)/, "z");
      stems.set(word, stemmer.stemWord(american.replace(/(?<=...)our/, "or")));
    }
    return stems.get(word);
  }
  const stemsOf = (text) => (text.match(WORD) ?? []).map(stem);
  /** "trade-off" is also found as "tradeoff". */
  const joinedOf = (text) => [...text.matchAll(HYPHENATED)].map(([, one, next]) => stem(one + next));
  /** The words of a text, and between them its formulas, each as its TeX in a list of its own. */
  const piecesOf = (text) => text.split("\0").map((piece, place) => (place % 2 ? [piece] : piece));
  const isFormula = Array.isArray;
  /** A passage's words. A formula of one letter is one too, as in "K-fold". */
  const prose = ({ text }) => piecesOf(text).map((piece) => (isFormula(piece) && piece[0].length > 1 ? " " : piece)).join("");

  function score(passage, wanted) {
    const words = stemsOf(prose(passage));
    const all = `${passage.names} ${prose(passage)}`;
    const holds = (text) => {
      const held = [...stemsOf(text), ...joinedOf(text)];
      return wanted.every((word) => held.includes(word));
    };
    if (!holds(all)) return 0;
    const [exact, partial] = WORTH[passage.kind] ?? [];
    const lengths = passage.names.filter(holds).map((name) => stemsOf(name).length);
    const named = lengths.map((length) => (length === wanted.length ? exact : partial - length));
    const isPhrase = ` ${words.join(" ")} `.includes(` ${wanted.join(" ")} `);
    const hits = Math.min(5, words.filter((word) => wanted.includes(word)).length);
    return Math.max(0, ...named) + (passage.kind === "code" ? 1 : 10 + hits) + 20 * isPhrase;
  }

  function find(wanted) {
    const seen = new Set();
    const isNew = ({ text }) => !seen.has(text) && seen.add(text); // estimators share parameters
    return PASSAGES.map((passage) => [passage, wanted.length && score(passage, wanted)])
      .filter(([, worth]) => worth > 0)
      .sort((a, b) => b[1] - a[1])
      .map(([passage]) => passage)
      .filter(isNew);
  }

  function element(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  }
  const formula = (tex) => element("span", { className: "math" }, `\\(${tex}\\)`);

  /** The words around the first hit, with the hits marked. A formula counts as one word. */
  function quote(passage, wanted) {
    const parts = piecesOf(passage.text).flatMap((piece) => (isFormula(piece) ? [piece] : piece.split(/(?<=\s)(?=\S)/)));
    const isHit = (word) => !isFormula(word) && stemsOf(word).some((one) => wanted.includes(one));
    const marked = (word) => word.split(/([\p{L}\p{N}_]+)/u).map((bit) => (isHit(bit) ? element("mark", {}, bit) : bit));
    const first = parts.findIndex(isHit);
    const start = first < LENGTH - BEFORE ? 0 : first - BEFORE;
    const shown = parts.slice(start, start + LENGTH).flatMap((part) => (isFormula(part) ? formula(part) : marked(part)));
    return element("p", {}, start ? "… " : "", ...shown, start + LENGTH < parts.length ? "…" : "");
  }

  function result(passage, wanted) {
    const hits = `${passage.names} ${prose(passage)}`.match(WORD).filter((word) => wanted.includes(stem(word)));
    const href = `${passage.page}?${new URLSearchParams({ mark: [...new Set(hits)].join(" ") })}#${passage.id}`;
    const title = piecesOf(passage.place).map((piece) => (isFormula(piece) ? formula(piece) : piece));
    if (passage.kind === "glossary") title.push(` › ${passage.names.join(", ")}`);
    return element("li", {}, element("a", { href }, ...title), passage.kind === "heading" ? "" : quote(passage, wanted));
  }

  const query = new URLSearchParams(location.search).get("q") ?? "";
  const box = document.querySelector(".bd-search-container input");
  box.value = query;
  if (!query) return box.focus();

  const typed = query.match(WORD) ?? [];
  const telling = typed.filter((word) => !IGNORED.has(word.toLowerCase()));
  const words = telling.length ? telling : typed;
  const wanted = words.map(stem);
  const found = find(wanted);
  const count = found.length === 1 ? "1 passage has" : `${found.length || "No"} passages have`;
  const list = element("ul", { className: "search" });
  const more = element("button", { type: "button", className: "btn btn-outline-primary" }, "Show more");
  function showMore() {
    const items = found.slice(list.children.length, list.children.length + SHOWN).map((one) => result(one, wanted));
    list.append(...items);
    more.hidden = list.children.length === found.length;
  }
  more.addEventListener("click", () => {
    showMore();
    MathJax.typesetPromise([list]);
  });
  const summary = element("p", { role: "status" }, `${count} every word of “${words.join(" ")}”.`);
  document.getElementById("search-results").replaceChildren(summary, list, more);
  showMore(); // MathJax, which starts after this script, sets these formulas by itself
})();
