"""The one rule for a column of text: take the only reading that fits every filled cell.

If several fit and differ, an option must decide. If none fits, the column is text.
"""

import math
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile
from typing import Any

import numpy as np
from numpy.typing import NDArray

from treelib.arrays import Ints
from treelib.tables.column import Reading
from treelib.tables.dates import date_formats, parse_date
from treelib.tables.messages import TableError
from treelib.tables.packing import Packed, cells_in
from treelib.tables.values import as_objects, number_in_turn, whole_if_possible

SPREADSHEET_ERRORS = ("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!")
# The text before, a numeral, and the text after. The dash in A-5 is no sign.
_PARTS = re.compile(
    r"(\D*?)(?<![^\W\d]-)((?:\d(?:[\d.,'’ ]*\d)?|(?<![^\W\d])[.,]\d+)(?:[eE][-+]?\d+)?)(\D*)"
)
# Groups of thousands must be whole, so that 02.01.2024 is no number.
_NUMERALS = {
    ".": re.compile(r"\d*(\.\d+)?([eE].+)?|[1-9]\d?\d?([,'’ ]\d\d\d?)*[,'’ ]\d{3}(\.\d+)?"),
    ",": re.compile(r"\d*(,\d+)?([eE].+)?|[1-9]\d?\d?([.'’ ]\d\d\d?)*[.'’ ]\d{3}(,\d+)?"),
}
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
            as_text = replace(given, decimal="")
            trimmed = [parse(cell, as_text) for cell in distinct]
            reading, found = choose_reading(name, trimmed, given, dayfirst)
        values = as_objects(found)
        if all(type(x) is float or (type(x) is int and abs(x) < 2**53) for x in found):
            values = values.astype(float)
    for code in reading.missing_numbers:
        values[values == code] = np.nan
    return reading, whole_if_possible(values), codes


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
    fitting: dict[Reading, list[Any]] = {}
    for reading in readings_of(texts[0], given, dayfirst):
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
            return as_text, cells  # fit asks, since only it can be told that they are no dates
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


def readings_of(text: str, given: Reading, dayfirst: bool | None = None) -> Iterator[Reading]:
    """The readings that fit one text. The one that the options prefer comes first."""
    for decimal in dict.fromkeys([given.decimal or ".", ".", ","]):
        amount = parse_amount(text, decimal)
        if amount and _SIGN.fullmatch(amount[1]):
            yield replace(given, decimal=decimal, unit=amount[1])
    formats = date_formats(text)
    if dayfirst is False:
        formats.sort(key=lambda text_format: text_format.startswith("%d"))
    for text_format in formats:
        yield replace(given, decimal="", text_format=text_format)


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
    if amount and amount[1] in ("", reading.unit):
        return amount[0]
    return text


def parse_amount(text: str, decimal: str) -> tuple[float, str] | None:
    """The one number in a text and the unit beside it, if it can be read with this decimal mark."""
    if re.fullmatch(r"[-+]?inf(inity)?", text.lower()):
        return float(text), ""
    parts = _PARTS.fullmatch(unicodedata.normalize("NFKC", text).replace("−", "-"))
    if parts is None or not _NUMERALS[decimal].fullmatch(parts[2]):
        return None
    before, numeral, after = parts.groups()
    bare = re.sub(rf"[^-\deE{decimal}]", "", numeral).replace(",", ".")
    number = int(bare) if bare.isdigit() else float(bare)  # a long code stays exact
    if "-" in before or after == "-" or ("(" in before and ")" in after):
        number = -number
    return number, before.strip("+-( ") + after.strip("-). ")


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
