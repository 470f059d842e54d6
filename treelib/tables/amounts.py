"""Converting a column that no reading fits, such as "1.5kg" and "200g", when the user asks."""

import re
from collections.abc import Mapping
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np

from treelib.tables.messages import TableError, some
from treelib.tables.readings import SPREADSHEET_ERRORS, parse_amount
from treelib.tables.values import NUMBERS

_CLOCK = re.compile(r"(?<![\d.,:])\d+(:[0-5]\d)+(?!\d)")


def to_numbers(values: Any, decimal: str = ".", units: Mapping[str, float] | None = None) -> Any:
    """A column of amounts written as text, as numbers. Text with no digit in it becomes a gap.

    Parameters
    ----------
    values : array-like
        One column. Separators of thousands and a unit or currency are dropped, and an amount in
        brackets is negative. A time such as 2:30 is counted in its last unit, as 150.
    decimal : {".", ","}
        The decimal mark.
    units : dict, optional
        What to multiply each unit by. It is needed only if the column has more than one.

    Returns
    -------
    ndarray, or a pandas Series if it was given one

    Examples
    --------
    >>> from treelib import to_numbers
    >>> to_numbers(["$1,500.00", "($2.50)", "unknown"]).tolist()
    [1500.0, -2.5, nan]
    >>> to_numbers(["1,5 kg", "200 g"], decimal=",", units={"kg": 1000, "g": 1}).tolist()
    [1500.0, 200.0]
    """
    if decimal not in (".", ","):
        raise ValueError(f"decimal must be '.' or ',', not {decimal!r}.")
    cells = np.asarray(values, dtype=object).tolist()
    numbers = {cell: cell for cell in cells if isinstance(cell, NUMBERS)}
    amounts = {}
    for cell in dict.fromkeys(cell for cell in cells if cell not in numbers):
        amount = parse_amount(_CLOCK.sub(_in_last_unit, str(cell).strip()), decimal)
        if amount is not None:
            amounts[cell] = amount
        elif re.search(r"\d", str(cell)) and cell not in SPREADSHEET_ERRORS:
            fault = f"{cell!r} is no number with the decimal mark {decimal!r}."
            remedy = "Correct it, or give the other mark, as in decimal=','."
            raise TableError("no_number", fault, remedy, "", [cell])
    found = sorted({unit for _, unit in amounts.values()})
    factors = units or dict.fromkeys(found[:1], 1)
    if not set(found) <= set(factors):
        remedy = f"Pass units={dict.fromkeys(found, 1)}, with each unit's factor in place of 1."
        raise TableError("units", f"The units are {some(found)}.", remedy, "", found)
    numbers |= {cell: number * factors[unit] for cell, (number, unit) in amounts.items()}
    result = np.array([numbers.get(cell, np.nan) for cell in cells], dtype=float)
    if nw.dependencies.is_pandas_series(values):
        return type(values)(result, index=values.index, name=values.name)
    return result


def _in_last_unit(clock: re.Match[str]) -> str:
    fields = reversed(clock[0].split(":"))
    return str(sum(int(field) * 60**place for place, field in enumerate(fields)))
