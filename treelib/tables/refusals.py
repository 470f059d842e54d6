"""What the one rule would pass in silence, and a tree would then learn wrongly from."""

import re
from collections.abc import Callable, Sequence
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from treelib.tables.column import Reading
from treelib.tables.dates import date_formats
from treelib.tables.messages import TableError, some
from treelib.tables.readings import are_labels, number_readings

#: Signs such as ? and -, and the words for a gap. They are nobody's level among numbers.
_GAP_MARK = re.compile(r"\W*(n\W*[ad]|nan|null|missing|unknown|not available)?\W*", re.I)
_MEASURE = re.compile(r"-?[\d.,]*\d( [^\d\s]+|(?!st|nd|rd|th)[a-z°/]+)")


def is_amount(text: str) -> bool:
    """Whether a text is a number, with or without a currency or a unit."""
    return bool(number_readings(text, Reading()) or _MEASURE.fullmatch(text))


def strays_among(texts: Sequence[str], fits: Callable[[str], bool]) -> list[str] | None:
    """The few distinct texts that do not fit, if nearly all do; otherwise None."""
    most = max(3, len(texts) // 20)
    strays = list(islice((text for text in texts if not fits(text)), most + 1))
    n_fitting = len(texts) - len(strays)
    # A dozen levels make a fair category, such as 1, 2, 3+, unless the strays only mark gaps.
    are_marks = bool(strays) and all(map(_GAP_MARK.fullmatch, strays))
    enough = n_fitting > 12 or (n_fitting > 0 and are_marks)
    return strays if enough and len(strays) <= most and not are_labels(texts) else None


def refuse_near_miss(name: str, texts: Sequence[str]) -> None:
    """Numbers or dates that no reading quite fits would make a useless category."""
    column = f"X[{name!r}]"
    strays = strays_among(texts, lambda text: is_amount(text) or bool(date_formats(text)))
    if strays:
        fault = f"Column {name!r} holds numbers or dates, and also {some(strays)}."
        remedy = f"If those mark gaps, pass na_values={strays} to read_file, or blank them: "
        blanked = f"{column}.mask({column}.isin({strays}))"
        if all(text.isdigit() or text in strays for text in texts):
            blanked += ".astype(float)"  # or fit would take the digits for codes
        remedy += f"`{column} = {blanked}`."
        raise TableError("strays", fault, remedy, name, strays)
    if strays is not None:
        fault = f"Column {name!r} is text, but holds numbers or dates, such as {some(texts)}."
        remedy = f"Convert numbers: `{column} = treelib.to_numbers({column})`. Write dates alike."
        raise TableError("mixed", fault, remedy, name, texts[:5])


def refuse_odd_rows(columns: dict[str, NDArray[Any]], target: str, lines: list[int]) -> None:
    """Stop at a first row of units, or a last row of totals or a note. Its target is unique."""
    y = columns[target]
    may_be_units = isinstance(y[0], str) and y[0] not in y[1:]
    may_be_total = _ends_in_sum(y) if y.dtype != object else y[-1] not in y[:-1]
    in_last_row = [name for name, values in columns.items() if values[-1] == values[-1]]
    is_note = may_be_total and y.dtype == object and len(in_last_row) == 1 < len(columns)
    for name, values in columns.items():
        top, *below = [str(value) for value in values[:20] if value == value] or [""]
        is_unit = top == values[0] and not is_amount(top) and len(below) > 1
        if may_be_units and is_unit and all(map(is_amount, below)):
            line, fault = lines[0], f"has {top!r} above the numbers of {name!r}"
        elif may_be_total and _ends_in_sum(values):
            line, fault = lines[-1], f"has the total of {name!r}"
        elif is_note:
            line, fault = lines[-1], f"has only {y[-1]!r}, which may be a note"
        else:
            continue
        remedy = f"Skip it by skiprows=[{line - 1}], with any others. If it is data, move it."
        raise TableError("odd_row", f"Line {line} {fault}.", remedy, name, [line])


def _ends_in_sum(values: NDArray[Any]) -> bool:
    if values.dtype == object or len(values) < 5:
        return False
    last, others = values[-1], np.nan_to_num(values[:-1], posinf=0, neginf=0)
    return bool(last > others.max() and np.isclose(last, others.sum(), rtol=1e-3))
