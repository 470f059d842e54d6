"""A split as a drawing puts it: a question, and an answer on each branch."""

import re
from typing import NamedTuple

from treelib.report.conditions import Subset, Test, branch
from treelib.report.wording import Wording
from treelib.splits import LEFT, RIGHT

_NEGATIVE = re.compile(r"n|false|(no|not|non|none|never|without)([\s_-].*)?", re.IGNORECASE)


class Question(NamedTuple):
    """A column's name, then either a predicate or the levels asked about, or neither."""

    name: str
    predicate: str
    levels: list[str]
    #: The answer that leads to each side.
    answers: dict[int, str]
    #: What one answer calls the gaps that it takes: "missing" or "other", if there were any.
    gaps: str = ""


def question(words: Wording, node: int) -> Question:
    """A node's question, of whose answers one takes the gaps if the training rows had any."""
    left = branch(words.tree, node, LEFT)
    asked = _asked(words, left.test)
    if left.saw_gaps and not (left.surrogates or left.test.is_empty):
        side = LEFT if left.takes_gaps else RIGHT
        gaps = "other" if words.may_have_rare_levels(left.test.feature) else "missing"
        asked.answers[side] += f" or {gaps}"
        return asked._replace(gaps=gaps)
    return asked


def _asked(words: Wording, test: Test) -> Question:
    """The question for a test that leads left: about the side with fewer levels, if it has any."""
    name = words.name(test.feature)
    levels = _levels(words, test)
    if any(len(each) == 1 and _NEGATIVE.fullmatch(each[0]) for each in levels.values()):
        # "Records is no" would be answered "no", so the levels themselves go on the branches.
        return Question(name, "", [], {side: _named(each) for side, each in levels.items()})
    if isinstance(test, Subset) and levels:
        asked = LEFT
        if 0 < len(levels[RIGHT]) < len(levels[LEFT]):
            asked = RIGHT
        return Question(name, "", levels[asked], {asked: "yes", -asked: "no"})
    relation, _, value = words.predicate(test).partition(" ")
    predicate = f"{relation.replace('<=', '≤')} {value}"
    return Question(name, predicate, [], {LEFT: "yes", RIGHT: "no"})


def _levels(words: Wording, test: Test) -> dict[int, list[str]]:
    """The levels that go to each side, if the test is of levels."""
    if test.is_empty:
        return {}
    if isinstance(test, Subset):
        left, right = (words.levels(test.feature, codes) for codes in (test.own, test.others))
        return {LEFT: left, RIGHT: right}
    column = words.tree.columns[test.feature]
    if column.kind != "ordered" or test.high is None:
        return {}
    levels = words.levels(test.feature, range(len(column.levels)))
    count = int(test.high.threshold) + 1
    return {LEFT: levels[:count], RIGHT: levels[count:]}


def _named(levels: list[str]) -> str:
    """The levels of one side, if they are few and short enough for a branch."""
    if 0 < len(levels) <= 2 and len(" or ".join(levels)) <= 32:
        return " or ".join(levels)
    if len(levels) == 1:
        return levels[0][:30] + " …"
    return "the rest"
