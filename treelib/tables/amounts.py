"""Amounts written as text, such as "USD 1,500.00", "3,5" and "1.5kg"."""

import re
import unicodedata
from collections.abc import Mapping
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np

from treelib.tables.messages import TableError, some
from treelib.tables.values import NUMBERS

# The text before, a numeral, its exponent, and the text after. The dash in A-5 is no sign.
_PARTS = re.compile(
    r"(\D*?)(?<![^\W\d]-)(\d(?:[\d.,:'’ ]*\d)?|(?<![^\W\d])[.,]\d+)([eE][-+]?\d+)?(\D*)"
)
# Groups of thousands must be whole, so that 02.01.2024 is no number.
_NUMERALS = {
    ".": re.compile(r"(\d*|[1-9]\d?\d?([,'’ ]\d\d\d?)*[,'’ ]\d{3}|\d+(:[0-5]\d)+)(\.\d+)?"),
    ",": re.compile(r"(\d*|[1-9]\d?\d?([.'’ ]\d\d\d?)*[.'’ ]\d{3}|\d+(:[0-5]\d)+)(,\d+)?"),
}
_INFINITY = re.compile(r"[-+]?inf(inity)?")
SPREADSHEET_ERRORS = ("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!")


def parse_amount(text: str, decimal: str) -> tuple[float, str] | None:
    """The one number in a text and the unit beside it, if it can be read with this decimal mark."""
    if _INFINITY.fullmatch(text.lower()):
        return float(text), ""
    parts = _PARTS.fullmatch(unicodedata.normalize("NFKC", text).replace("−", "-"))
    if parts is None or not _NUMERALS[decimal].fullmatch(parts[2]):
        return None
    before, numeral, exponent, after = parts.groups("")
    if exponent and not numeral.replace(decimal, "").isdigit():
        return None
    number: float = 0
    for field in re.sub(rf"[^\d:{decimal}]", "", numeral).replace(",", ".").split(":"):
        kind = int if field.isdigit() and not exponent else float  # a long code stays exact
        number = 60 * number + kind(field + exponent)
    if "-" in before or after == "-" or ("(" in before and ")" in after):
        number = -number
    return number, before.strip("+-( ") + after.strip("-). ")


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
    if decimal not in _NUMERALS:
        raise ValueError(f"decimal must be '.' or ',', not {decimal!r}.")
    cells = np.asarray(values, dtype=object).tolist()
    numbers = {cell: cell for cell in cells if isinstance(cell, NUMBERS)}
    amounts = {}
    for cell in dict.fromkeys(cell for cell in cells if cell not in numbers):
        amount = parse_amount(str(cell).strip(), decimal)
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
