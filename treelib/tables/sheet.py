"""A file's columns. ``read_file`` and the table page both read them here."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import compress, islice
from typing import Any, Self

from numpy.typing import NDArray

from treelib.arrays import Ints
from treelib.tables.amounts import SPREADSHEET_ERRORS, parse_amount
from treelib.tables.column import Reading
from treelib.tables.cutting import Options, Records, cut, tidy
from treelib.tables.messages import TableError, some
from treelib.tables.packing import Packed, cells_in, pack
from treelib.tables.readings import read_cells

#: pandas would add "None", which is more often a level, as in None, Mild, Severe.
GAPS = ("NA", "N/A", "n/a", "<NA>", "NaN", "nan", "NULL", "null", *SPREADSHEET_ERRORS)


@dataclass(eq=False)
class Sheet:
    """Each column's cells as they were written, and the line of each row."""

    columns: dict[str, list[Packed]]
    lines: list[int]
    options: Options
    #: The marks for gaps and for decimals, which all the columns share.
    marks: Reading = Reading()

    def cells(self, name: str) -> Iterator[Any]:
        """A column's cells."""
        return cells_in(self.columns[name])

    def only(self, kept: Sequence[bool]) -> Self:
        """The rows for which ``kept`` is true."""
        columns = {name: [pack(list(compress(self.cells(name), kept)))] for name in self.columns}
        return replace(self, columns=columns, lines=list(compress(self.lines, kept)))

    def read(self, name: str, trained: Reading | None = None) -> tuple[Reading, NDArray[Any]]:
        """A column's reading, and each row's value, with NaN for a gap."""
        reading, values, codes = self.factorised(name, trained)
        return reading, values[codes]

    def factorised(self, name: str, trained: Reading | None) -> tuple[Reading, NDArray[Any], Ints]:
        """As ``read_cells``. A reading from training is kept, with this file's own marks."""
        reading = self.marks
        if trained and trained.trimmed:
            named = tuple(map(str, self.options.na_values))
            decimal = trained.decimal and (self.marks.decimal or trained.decimal)
            missing = trained.missing or self.marks.missing  # it has none if it came from no file
            reading = replace(trained, missing=missing + named, decimal=decimal)
        settled = reading is not self.marks
        return read_cells(name, self.columns[name], reading, self.options.dayfirst, settled)

    def with_target(self, target: str) -> tuple[Self, str]:
        """The rows that have a target, and a note on those that were left out, if any were."""
        _, y = self.read(target)
        is_gap = y != y
        if is_gap.all():
            raise TableError("no_target", f"No row has a value for {target!r}.", "", target)
        if not is_gap.any():
            return self, ""
        marks = Counter(map(repr, compress(self.cells(target), is_gap)))
        reasons = ", and ".join(f"{mark} in {count:,}" for mark, count in marks.items())
        note = f"Left out {marks.total():,} of {len(y):,} rows, since {target!r} is "
        return self.only((~is_gap).tolist()), note + reasons.replace("''", "empty") + "."


def read_sheet(content: bytes, options: Options, wanted: Collection[str] = ()) -> Sheet:
    """A file's columns. Their names are in the first row that holds one of those ``wanted``."""
    names, rows = cut(content, options, wanted)
    twice = [name for name, count in Counter(names).items() if name and count > 1]
    if twice:
        fault = f"More than one column is called {some(twice)}."
        remedy = "Rename them in the file. If it has no line of names, pass them as names=[...]."
        raise TableError("same_names", fault, remedy, twice[0], twice)
    lines: list[int] = []
    full = _full_rows(rows, names, lines)
    packs = []
    for block in iter(lambda: list(islice(full, 250)), []):
        packs.append([pack(cells) for cells in zip(*block, strict=True)])
    if not lines:
        raise TableError("empty", "The file needs a line of names, and rows below it.", "")

    labels = [name or f"Unnamed: {number}" for number, name in enumerate(names)]
    columns = map(list, zip(*packs, strict=True))
    sheet = Sheet(dict(zip(labels, columns, strict=True)), lines, options)
    for label in set(labels) - set(names):
        distinct = set(sheet.cells(label))
        labels_rows = label == labels[0] and len(distinct) == len(lines)
        if labels_rows or distinct == {""}:
            del sheet.columns[label]
    return replace(sheet, marks=_marks(sheet, options))


def _full_rows(rows: Records, names: list[str], lines: list[int]) -> Iterator[list[Any]]:
    """Rows with a cell for each name, less blank rows and repeated names. It notes their lines."""
    width, signs = len(names), ("", names[0], f"\ufeff{names[0]}")
    for line, row in rows:
        if len(row) != width or row[0] in signs:  # this quick test clears almost every row
            texts = tidy(row)
            if not any(texts) or texts[:width] == names:
                continue
            if any(texts[width:]):
                fault = f"Line {line} has {len(row)} values, but the names are {some(names)}."
                remedy = "Name every column, and put quotation marks around any value that holds "
                remedy += "the separator. If the names are cut wrongly, pass sep."
                raise TableError("long_row", fault, remedy, "", [line])
            row = (row + [""] * width)[:width]
        lines.append(line)
        yield row


def _marks(sheet: Sheet, options: Options) -> Reading:
    """The marks for gaps, and the decimal mark if it is given or the first rows show it."""
    missing = ("", *map(str, options.na_values))
    if options.keep_default_na:
        missing += GAPS
    shown = set()
    for name in sheet.columns:
        first = islice(sheet.cells(name), 100)
        texts = {cell.strip() for cell in first if isinstance(cell, str)} - set(missing)
        fitting = [mark for mark in ".," if all(parse_amount(text, mark) for text in texts)]
        if len(fitting) == 1:
            shown.update(fitting)
    decimal = options.decimal or (shown.pop() if len(shown) == 1 else "")
    return Reading(trimmed=True, missing=missing, decimal=decimal)
