"""Write the sources of the teacher's build: a page of solutions, and contents that list it.

The ordinary build reads only the pages in _toc.yml, so it never sees a solution.
"""

import re

import yaml

from tools.notebooks.pages import BOOK, ROOT, PageError

PROBLEMS = BOOK / "teachers.md"
SOLUTIONS = ROOT / "teachers" / "solutions.md"
FOLDER = ROOT / "_teachers"
_PROBLEM = re.compile(r"^:::\{admonition\} Problem (\w+)\. (.+?)\n(.*?)^:::$", re.M | re.S)
_HEADING = re.compile(r"^## (\d+[A-Z])$", re.M)


def with_problems(solutions: str, problems: str) -> str:
    """Return the solutions, each with its problem's title and statement."""
    found = _PROBLEM.findall(problems)
    if _HEADING.findall(solutions) != [key for key, _, _ in found]:
        raise PageError(f"{SOLUTIONS.name} needs a heading like '## 1A' for each problem, in order")
    starts = {
        key: f"## {key}. {title}\n\n:::{{admonition}} Problem\n{statement}:::"
        for key, title, statement in found
    }
    return _HEADING.sub(lambda heading: starts[heading[1]], solutions)


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    page = FOLDER / SOLUTIONS.name
    text = with_problems(SOLUTIONS.read_text("utf-8"), PROBLEMS.read_text("utf-8"))
    page.write_text(text, "utf-8")
    toc = yaml.safe_load((ROOT / "_toc.yml").read_text("utf-8"))
    toc["parts"][-1]["chapters"].append({"file": f"{FOLDER.name}/{page.stem}"})
    (FOLDER / "_toc.yml").write_text(yaml.safe_dump(toc), "utf-8")


if __name__ == "__main__":
    main()
