"""The one rule for a column of text: take the only reading that fits every filled cell.

If several fit and differ, an option must decide. If none fits, the column is text.
"""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile
from typing import Any

import numpy as np
from numpy.typing import NDArray

from treelib.arrays import Ints
from treelib.tables.amounts import parse_amount
from treelib.tables.column import Reading
from treelib.tables.dates import date_formats, parse_date
from treelib.tables.messages import TableError
from treelib.tables.packing import Packed, cells_in
from treelib.tables.values import as_objects, number_in_turn, whole_if_possible

_SIGN = re.compile(r"|%|[A-Z]{0,2}[$¢£¥\u20a0-\u20bf]|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD")
_PLAIN = re.compile(r"[-+]?(([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?|inf|infinity)", re.I)
_DECIMALS = re.compile(r"\.(\d\d?|\d{4,})\b|\b0\.\d")
_BOOLEANS = {"true": True, "false": False}


def read_cells(
    name: str, packs: list[Packed], given: Reading, dayfirst: bool | None, settled: bool = False
) -> tuple[Reading, NDArray[Any], Ints]:
    """A column's reading, its values, and each row's place among them. Keep it if ``settled``."""
    # One pack is tried first, so that little time is spent on a column of words.
    plain = _plain_numbers(packs[:1], given) and _plain_numbers(packs, given)
    if plain and (plain[0] == given or not settled):
        reading, values = plain
        codes: Ints = np.arange(len(values))
    else:
        distinct, codes = number_in_turn(cells_in(packs))
        if settled:
            reading, found = given, [parse(cell, given) for cell in distinct]
        else:
            reading, found = _read_afresh(name, distinct, given, dayfirst)
        values = as_objects(found)
        if all(type(x) is float or (type(x) is int and abs(x) < 2**53) for x in found):
            values = values.astype(float)
    for code in reading.missing_numbers:
        values[values == code] = np.nan
    return reading, whole_if_possible(values), codes


def _read_afresh(
    name: str, distinct: list[Any], given: Reading, dayfirst: bool | None
) -> tuple[Reading, list[Any]]:
    as_text = replace(given, decimal="")
    trimmed = [parse(cell, as_text) for cell in distinct]
    try:
        return choose_reading(name, trimmed, given, dayfirst)
    except TableError as error:
        if error.code != "dayfirst":
            raise
        return as_text, trimmed  # they may be no dates at all, and only fit can be told so


def choose_reading(
    name: str, cells: list[Any], given: Reading, dayfirst: bool | None = None
) -> tuple[Reading, list[Any]]:
    """The reading of these trimmed cells, and their values. ``given.decimal`` settles a tie."""
    as_text = replace(given, decimal="")
    texts = [cell for cell in cells if isinstance(cell, str)]
    if all(text.lower() in _BOOLEANS for text in texts):
        booleans = {text: _BOOLEANS[text.lower()] for text in texts}
        return as_text, [booleans.get(cell, cell) for cell in cells]
    if are_labels(texts):
        return as_text, cells
    candidates = number_readings(texts[0], given)
    formats = date_formats(texts[0])
    if dayfirst is False:
        formats.sort(key=lambda text_format: text_format.startswith("%d"))
    candidates += [replace(as_text, text_format=text_format) for text_format in formats]
    fitting: dict[Reading, list[Any]] = {}
    for reading in candidates:
        parsed = (parse(cell, reading) for cell in cells)
        values = list(takewhile(lambda value: not isinstance(value, str), parsed))
        if len(values) == len(cells) and values not in fitting.values():
            fitting[reading] = values
    if not fitting:
        return as_text, cells
    first, *others = fitting
    if first.text_format:
        # With a year of two digits, even 31.01.24 has more than one reading.
        if dayfirst is None and (others or "%y" in first.text_format):
            raise _open_order(name, texts[0], first.text_format)
        return first, fitting[first]
    if others and not given.decimal:
        example = next(text for text in texts if "." in text or "," in text)
        fault = f"Column {name!r} has {example!r}, whose mark may separate decimals or thousands."
        remedy = "Give the decimal mark to read_file or to_numbers: decimal='.' or decimal=','."
        raise TableError("decimal", fault, remedy, name, [example])
    # Would any program read these texts as these numbers? 1.234 may have been 1234.
    pairs = (pair for pair in zip(cells, fitting[first], strict=True) if isinstance(pair[0], str))
    are_plain = all(_PLAIN.fullmatch(text) and float(text) == number for text, number in pairs)
    return replace(first, formatted=not are_plain), fitting[first]


def _open_order(name: str, example: str, text_format: str) -> TableError:
    fault = f"Column {name!r} has dates such as {example!r}, whose order or century is open."
    remedy = "Pass dayfirst=True or dayfirst=False to read_file, or convert it: "
    remedy += f"`X[{name!r}] = pd.to_datetime(X[{name!r}], format={text_format!r})`. "
    remedy += "A year of two digits is taken to be from 1969 to 2068."
    return TableError("dayfirst", fault, remedy, name, [example])


def number_readings(text: str, given: Reading) -> list[Reading]:
    """The readings of numbers that fit this text, the one with the given mark first."""
    readings = []
    for decimal in dict.fromkeys([given.decimal or ".", ".", ","]):
        amount = parse_amount(text, decimal)
        if amount is not None and _SIGN.fullmatch(amount[1]) and ":" not in text:
            readings.append(replace(given, decimal=decimal, unit=amount[1]))
    return readings


def are_labels(texts: Sequence[str]) -> bool:
    """Whether they only look like numbers or dates: 02139, the season 2008-09, the ratio 1:20."""
    if any(re.fullmatch(r"0\d+", text) for text in texts):
        return True
    if all(re.fullmatch(r"1:\d+", text) for text in texts):
        return True
    seasons = (re.fullmatch(r"\d\d(\d\d)[-/](\d\d)", text) for text in texts)
    return all(years and (int(years[1]) + 1) % 100 == int(years[2]) for years in seasons)


def parse(cell: Any, reading: Reading) -> Any:
    """A cell's value under a reading: NaN for a gap, and its text if it does not fit."""
    if not isinstance(cell, str):  # a workbook's cells have types of their own
        return cell
    text = cell.strip() if reading.trimmed else cell
    if text in reading.missing:
        return math.nan
    if reading.text_format:
        return parse_date(text, reading.text_format) or text
    amount = reading.decimal and parse_amount(text, reading.decimal)
    if amount and amount[1] in ("", reading.unit) and ":" not in text:
        return amount[0]
    return text


def _plain_numbers(packs: list[Any], given: Reading) -> tuple[Reading, NDArray[Any]] | None:
    """A short cut for numbers as programs write them. It gives what the rule would, or None."""
    decimal = given.decimal or "."
    try:
        text = "\t".join(["0", *packs])  # the extra cell puts a tab before each real one
        marks = "|".join(re.escape(mark) for mark in given.missing if mark[:1] in text)
        line, n_gaps = re.subn(rf"\t({marks})(?![^\t])", "\tnan", text)
        numbers = np.loadtxt([line.replace(decimal, ".")], delimiter="\t", comments=None)[1:]
    except (TypeError, ValueError):
        return None
    # One number whose point cannot separate thousands settles it for the column.
    is_clear = "." not in line or (decimal == "." and _DECIMALS.search(line))
    has_codes = re.search(r"\t\s*0\d", line) or (np.abs(numbers) >= 2**53).any()
    if has_codes or not is_clear or np.isnan(numbers).sum() > n_gaps:
        return None
    return replace(given, decimal=decimal, formatted="," in line), numbers
