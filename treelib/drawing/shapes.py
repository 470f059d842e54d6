"""What a drawing is made of. Lengths are in ems, y runs down, and thicknesses are in points.

A colour is "#rrggbb", "none", or a name from ``palette.THEME``.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

#: The height of a line of text.
LINE = 1.25


class Line(NamedTuple):
    """One line of text."""

    text: str
    size: float = 1.0
    bold: bool = False
    lesser: bool = False


#: Gives a line's width, in the font in which it will be drawn.
Measure: TypeAlias = Callable[[Line], float]


@dataclass(frozen=True)
class Label:
    """A line of text that is centred on a point."""

    x: float
    y: float
    line: Line
    colour: str
    #: Whether it hides the lines behind it.
    backed: bool = False

    @property
    def baseline(self) -> float:
        """Text is placed by its baseline, so that neighbours are level."""
        return self.y + 0.34 * self.line.size


@dataclass(frozen=True)
class Badge:
    """A leaf's number in a circle."""

    x: float
    y: float
    number: int
    size: float


@dataclass(frozen=True)
class Rectangle:
    """A rectangle, from its top left corner."""

    x: float
    y: float
    width: float
    height: float
    fill: str
    colour: str = "none"
    thickness: float = 0.9
    dashed: bool = False
    radius: float = 0.0


@dataclass(frozen=True)
class Stroke:
    """A line through points, from a start at (x, y) that they are measured from."""

    x: float
    y: float
    points: list[tuple[float, float]]
    colour: str
    thickness: float = 0.9
    dashed: bool = False
    #: The positions of the points that it bends towards, and does not pass through.
    bends: tuple[int, ...] = ()


Shape: TypeAlias = Label | Badge | Rectangle | Stroke


class Chart(NamedTuple):
    """Shapes that are measured from the top left corner of the room that they take."""

    shapes: tuple[Shape, ...] = ()
    width: float = 0.0
    height: float = 0.0
