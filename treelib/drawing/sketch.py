"""The layout of a tree's drawing: what its boxes say, and where they go."""

import math
import textwrap
from bisect import bisect_left
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

import numpy as np

from treelib.arrays import Floats, Ints
from treelib.drawing.plan import Plan
from treelib.drawing.questions import question
from treelib.drawing.shapes import LINE, Chart, Line
from treelib.export.geometry import layout, leaves_below
from treelib.report.conditions import surrogates_at
from treelib.report.wording import is_one_of

# Lengths are in ems, so that one layout serves every font size.
PAD_Y, BADGE, MARGIN = 0.35, 1.9, 0.4
#: The size in points below which no text is drawn, when the usual size is 10.
SMALLEST_TEXT = 8.0
_MAX_LINES, _MAX_LEVELS, _MAX_KEY_LINES = 5, 6, 12
#: A width and a height, in ems of the usual font.
Room: TypeAlias = tuple[float, float]
_PAGE = (50.4, np.inf)  # a page's text is 7 inches wide, at 10 points
_GLUE = "\0"  # stands for a space at which no line may break
BoxKind: TypeAlias = Literal["question", "leaf", "stub"]
#: The kind of a box that stands for no leaves, for one, and for more.
_KINDS: tuple[BoxKind, ...] = ("question", "leaf", "stub")


@dataclass(frozen=True)
class Spacing:
    """How generously a tree is set."""

    padding: float  # beside a box's text
    gap: float  # between boxes
    drop: float  # between rows
    small: float  # the size of lesser text
    wrap: int  # the characters in a question that stays on one line
    terse: bool = False
    level: bool = False  # whether all the ends hang down to the last row


#: The most generous first.
SPACINGS = (
    Spacing(padding=0.7, gap=1.3, drop=3.5, small=0.9, wrap=26),
    Spacing(padding=0.5, gap=0.55, drop=3.1, small=0.9, wrap=18),
    Spacing(padding=0.55, gap=0.6, drop=2.8, small=1.0, wrap=18),
    Spacing(padding=0.35, gap=0.35, drop=2.8, small=1.0, wrap=14, terse=True),
)


@dataclass(frozen=True)
class Box:
    """A node: a question, a leaf, or the stub of a subtree that is cut off."""

    node: int
    kind: BoxKind
    lines: list[Line]
    chart: Chart
    #: The answer on the branch into it.
    branch: Line
    width: float
    height: float
    x: float = 0.0
    top: float = 0.0
    #: The top of the row of its depth, from which it may hang down.
    row_top: float = 0.0


def lay_out(plan: Plan, room: Room | None = None) -> tuple["Sketch", float]:
    """The layout that best suits a room, and the share of the usual font at which to draw it.

    Splits that do not fit the room are left out. With no room given, it may outgrow a page.
    """
    sketch = _most_generous(plan, plan.splits, room or _PAGE)
    if room and sketch.scale_in(room) < sketch.least_scale:
        sketch = _most_generous(plan, _that_fit(plan, room), room)
    return sketch, max(sketch.scale_in(room or _PAGE), sketch.least_scale)


def _most_generous(plan: Plan, splits: list[int], room: Room) -> "Sketch":
    """The roomiest layout that is legible, or else the tightest."""
    spacings = list(SPACINGS)
    if plan.charts:  # they are easiest to compare side by side
        spacings = [replace(spacing, level=True) for spacing in SPACINGS[:3]] + spacings
    for spacing in spacings:
        sketch = Sketch(plan, spacing, splits)
        least = sketch.least_scale
        if replace(spacing, level=False) == SPACINGS[0]:
            least = 1.0
        if sketch.scale_in(room) >= least:
            break
    return sketch


def _that_fit(plan: Plan, room: Room) -> list[int]:
    """As many of the first splits as are legible in the room."""

    def overflows(count: int) -> bool:
        sketch = Sketch(plan, SPACINGS[-1], plan.splits[:count])
        return sketch.scale_in(room) < sketch.least_scale

    return plan.splits[: bisect_left(range(1, len(plan.splits)), True, key=overflows)]


class Sketch:
    """Some of a plan's splits, among which is each one's parent, laid out at one spacing."""

    def __init__(self, plan: Plan, spacing: Spacing, splits: list[int]) -> None:
        self.plan = plan
        self.spacing = spacing
        self.questions = {node: question(plan.words, node) for node in sorted(splits)}
        long = [node for node, asked in self.questions.items() if len(asked.levels) > _MAX_LEVELS]
        #: What leads from each list of levels that is too long for its box to the whole of it.
        self.marks = {node: f"[{number}]" for number, node in enumerate(long, 1)}

        tree = plan.tree
        shown = tree.keeping(splits)
        nodes = sorted([0, *tree.left[splits].tolist(), *tree.right[splits].tolist()])
        stands_for = leaves_below(tree)
        stands_for[splits] = 0
        boxes = [self._box(node, stands_for[node]) for node in nodes]

        answers = [plan.measure(box.branch._replace(bold=True)) for box in boxes]
        widths = np.maximum([box.width for box in boxes], answers)
        x = layout(shown, widths, spacing.gap, spacing.level)
        span: float = (x + widths / 2).max()
        characters = max(36, int(1.6 * span))
        self.heading = [Line(text, bold=True) for text in _wrap(plan.title, characters) if text]
        self.footer = self._footer(boxes, characters)
        self.key = Chart()
        if plan.charts:
            self.key = plan.charts.key(spacing.small, max(span, 20))
        caption_widths = map(plan.measure, self.heading + self.footer)
        self.width = max([span, self.key.width, *caption_widths]) + 2 * MARGIN

        heights = np.array([self._reach(box) for box in boxes])
        rows = np.where(spacing.level & shown.is_leaf, shown.max_depth, shown.depth)
        row_tops = _with_margins(len(self.heading) * LINE) + self._row_tops(boxes, rows)
        bottom = (row_tops[rows] + heights).max()
        self.height = bottom + _with_margins(self.key.height + len(self.footer) * LINE)
        x += (self.width - span) / 2
        #: Each node's box in its place, measured from the top left corner.
        self.boxes: dict[int, Box] = {}
        for box, at, row, depth in zip(boxes, x, rows, shown.depth, strict=True):
            self.boxes[box.node] = replace(box, x=at, top=row_tops[row], row_top=row_tops[depth])

    @property
    def least_scale(self) -> float:
        """The share of its usual size at which the lesser text is just legible."""
        return SMALLEST_TEXT / 10 / self.spacing.small

    def scale_in(self, room: Room) -> float:
        """The share of its usual size at which it fits a room."""
        return min(1.0, room[0] / self.width, room[1] / self.height)

    def _reach(self, box: Box) -> float:
        """A box's height, with its number if it has one."""
        return box.height + BADGE * (self.plan.numbered and box.kind == "leaf")

    def _row_tops(self, boxes: list[Box], rows: Ints) -> Floats:
        """How far each row is below the first, given each box's row."""
        drop = self.spacing.drop
        # A leaf's number may hang into the space between rows, as far as the branches' bend.
        needs = [max(box.height, self._reach(box) - drop / 5) for box in boxes]
        heights = np.zeros(rows.max() + 1)
        np.maximum.at(heights, rows, needs)
        return np.append(0, np.cumsum(heights + drop))

    def _box(self, node: int, leaves: int) -> Box:
        """The box of a node that stands for this many leaves: none if its split is drawn."""
        plan, tree = self.plan, self.plan.tree
        if leaves:
            lines = [Line(text, bold=True) for text in _wrap(plan.nodes.headline(node), 24)]
        else:
            lines = [Line(text) for text in self._asked(node)]
        facts = plan.nodes.facts(node, leaves, self.spacing.terse)
        chart = Chart()
        has_rows = plan.nodes.n_rows[node] > 0
        if leaves and has_rows and plan.charts:
            chart = plan.charts.chart(node, self.spacing.small)
        elif leaves == 1 and has_rows:
            facts += plan.nodes.summary.details(node, plan.nodes.rows_in(node))
        lesser = [text for fact in facts for text in _wrap(fact, 24)]
        if leaves > 1:
            lesser.append(f"{leaves:,} leaves")
        if not leaves and tree.by_hand[node]:
            lesser.insert(0, "chosen by hand")
        lesser += str(plan.notes.get(node, "")).splitlines()
        lines += [self._lesser(text) for text in lesser if text]

        answer = ""
        if node:
            answer = self.questions[tree.parent.item(node)].answers[tree.side_of(node)]
        width = max(chart.width, *map(plan.measure, lines)) + 2 * self.spacing.padding
        height = math.fsum(line.size for line in lines) * LINE + 2 * PAD_Y
        if chart.shapes:
            height += chart.height + PAD_Y
        return Box(node, _KINDS[min(leaves, 2)], lines, chart, self._lesser(answer), width, height)

    def _lesser(self, text: str) -> Line:
        return Line(text, self.spacing.small, lesser=True)

    def _asked(self, node: int) -> list[str]:
        asked = self.questions[node]
        width = self.spacing.wrap
        rest = asked.predicate
        if asked.levels:
            rest = is_one_of(
                list(map(_listable, asked.levels)), _MAX_LEVELS, self.marks.get(node, "")
            )
        if not rest:
            return _wrap(asked.name, width)
        if len(asked.name) + len(rest) < width:
            return _wrap(f"{asked.name} {rest}", width)
        return _wrap(asked.name, width) + _wrap(rest, 32, _MAX_LEVELS + 1)

    def _footer(self, boxes: list[Box], width: int) -> list[Line]:
        tree, texts = self.plan.tree, []
        for node, mark in self.marks.items():
            asked = self.questions[node]
            entry = f"{mark} {asked.name}: {', '.join(map(_listable, asked.levels))}"
            texts += _wrap(entry, width, _MAX_KEY_LINES, " … (export_text lists all)")
        texts += [line for note in self.plan.footnotes for line in _wrap(note, width)]
        hidden = tree.n_leaves - sum(box.kind == "leaf" for box in boxes)
        if hidden:
            texts.append(f"Dashed boxes hide {hidden:,} of {tree.n_leaves:,} leaves.")
        if any(asked.gaps == "other" for asked in self.questions.values()):
            texts += _wrap("“Other” is a rare or new level, or a gap.", width)
        if any(surrogates_at(tree, box.node) for box in boxes):
            texts.append("Gaps follow surrogates (not drawn).")
        return [self._lesser(text) for text in texts if text]


def _with_margins(height: float) -> float:
    """The room above or below the tree, if it holds text of this height."""
    if height:
        return height + 3 * MARGIN
    return MARGIN


def _listable(level: str) -> str:
    """A level in a form that cannot be read as two levels of a list, or as none."""
    if "," in level or not level.strip():
        level = repr(level)
    if len(level) < 28:  # short enough for `_wrap` to keep it on one line
        level = level.replace(" ", _GLUE)
    return level


def _wrap(text: str, width: int, most: int = _MAX_LINES, ending: str = " …") -> list[str]:
    """Short lines, broken at spaces if possible; text too long for a box ends in an ellipsis."""
    width = max([width, *(min(len(word), 32) for word in text.split())])
    lines = textwrap.wrap(text, width, max_lines=most, placeholder=ending, break_on_hyphens=False)
    return [line.replace(_GLUE, " ") for line in lines] or [""]
