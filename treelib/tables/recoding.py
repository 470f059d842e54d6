"""A new column's values, in the encoding of the training column."""

from contextlib import suppress
from typing import Any

import numpy as np

from treelib.arrays import Floats
from treelib.tables.column import Column
from treelib.tables.dates import ISO, parse_date
from treelib.tables.messages import TableError, some, warn
from treelib.tables.readings import parse
from treelib.tables.values import NUMBERS, is_gap, map_codes, read_distinct


def recode(found: Column, values: Floats, wanted: Column) -> Floats:
    """Values read as one column, in the encoding of another."""
    if (found.kind, found.levels, found.utc) == (wanted.kind, wanted.levels, wanted.utc):
        return values
    if np.isnan(values).all():
        return values
    if wanted.levels:
        return map_codes(_match_levels(found.levels, values, wanted), values)
    if not found.levels:
        raise _changed(wanted, _kind_of(found), [])
    levels = [parse(level, wanted.reading) for level in found.levels]
    if wanted.kind == "number":
        strays = [level for level in levels if not isinstance(level, NUMBERS)]
        if not strays:
            return map_codes(levels, values)
        # Words are likelier the cause than numbers that a word kept as text.
        strays.sort(key=lambda level: not isinstance(_retyped(level), str))
        raise _changed(wanted, _kind_of(found), strays)
    known = [number for number, level in enumerate(levels) if not is_gap(level)]
    dates = [_as_date(levels[number]) for number in known]
    strays = [date for date in dates if isinstance(date, str)]
    if strays:
        raise _changed(wanted, _kind_of(found), strays)
    encoded = np.full(len(levels), np.nan)
    column, encoded[known] = read_distinct(found.name, dates)
    if column.levels:
        raise _changed(wanted, _kind_of(found), dates)
    return recode(column, map_codes(encoded, values), wanted)


def _as_date(level: Any) -> Any:
    """Text in ISO 8601 is a date, however the training column was written."""
    if isinstance(level, str):
        return parse_date(level.strip(), ISO) or level
    return level


def _changed(wanted: Column, now: str, strays: list[Any]) -> TableError:
    fault = f"Column {wanted.name!r} held {_kind_of(wanted)} in training, but now holds {now}"
    remedy = "Convert it as you did for fit"
    if strays:
        fault += f" such as {some(strays)}"
    if strays and wanted.kind == "number":
        remedy += ", or by treelib.to_numbers"
    return TableError("changed", f"{fault}.", f"{remedy}.", wanted.name, strays[:5])


def _match_levels(levels: tuple[Any, ...], values: Floats, wanted: Column) -> list[float]:
    """Each new level's position among the training column's, or NaN."""
    position: dict[Any, float] = {level: number for number, level in enumerate(wanted.levels)}
    unmatched = [number for number, level in enumerate(levels) if level not in position]
    positions = [position.get(level, np.nan) for level in levels]
    if not unmatched:
        return positions
    # One file's "1" is another's 1, if that file happens to lack the "3+" that made it text.
    only_text = all(isinstance(levels[number], str) for number in unmatched)
    twins: dict[Any, list[Any]] = {}
    for level in wanted.levels:
        if not (only_text and isinstance(level, str)):
            twins.setdefault(_retyped(level), []).append(level)
    in_use = set(np.unique(values).tolist())
    unseen = []
    for number in unmatched:
        level = parse(levels[number], wanted.reading)
        same = [level] if level in position else twins.get(_retyped(level), [])
        if len(same) > 1:
            fault = f"Column {wanted.name!r} was text in training, and its {level!r} could now be "
            fault += f"any of {some(same)}."
            raise TableError("changed", fault, "Read it as text.", wanted.name, same)
        if same:
            positions[number] = position[same[0]]
        elif number in in_use and not is_gap(level):
            unseen.append(level)
    if unseen:
        warn(f"Column {wanted.name!r} has levels new to the tree, taken as gaps: {some(unseen)}.")
    return positions


def _retyped(level: Any) -> Any:
    """A level as a CSV reader would take it, in a column of its like."""
    if not isinstance(level, str):
        return level
    for kind in int, float:
        with suppress(ValueError):
            return kind(level)
    return {"true": True, "false": False}.get(level.lower(), level)


def _kind_of(column: Column) -> str:
    if column.levels:
        return "text or categories"
    if column.kind == "date" and column.utc:
        return "dates with a time zone"
    if column.reading.text_format:
        return f"{column.kind}s written as {column.reading.text_format}"
    if column.kind == "date":
        return "dates without a time zone"
    return f"{column.kind}s"
