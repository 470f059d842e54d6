"""From a user's table to a float64 matrix and a description of its columns."""

from collections.abc import Container, Sequence
from dataclasses import replace
from numbers import Integral
from typing import Any

import numpy as np

from treelib.arrays import Floats
from treelib.tables.column import Column, Reading, numbered_columns
from treelib.tables.frames import Table, read_unpacked
from treelib.tables.matching import match_columns, warn_if_by_position
from treelib.tables.messages import TableError, some, warn, warn_of_respellings
from treelib.tables.readings import choose_reading
from treelib.tables.recoding import recode
from treelib.tables.refusals import refuse_near_miss
from treelib.tables.series import Unpacked
from treelib.tables.values import as_objects, map_codes, read_distinct, refuse_merged


def read_table(X: Any, categorical_features: Any = "auto") -> tuple[Floats, tuple[Column, ...]]:
    """A training table's encoded values, and its columns."""
    table = Table(X)
    names = table.names or [column.name for column in numbered_columns(table.shape[1])]
    declared = _declared(categorical_features, names)
    plain = None if declared else table.plain()
    columns = []
    if plain:
        matrix, all_levels = plain
        for name, levels in zip(names, all_levels, strict=True):
            columns.append(Column(name, "category" if levels else "number", levels))
    else:
        matrix = np.empty(table.shape, order="F")
        for number, name in enumerate(names):
            given = table.unpacked(number, name)
            column, matrix[:, number] = _read_for_training(name, given, number in declared)
            columns.append(column)
    finite: Any = np.isfinite(matrix).all(axis=0).tolist()
    if not all(finite):
        _refuse_infinities(matrix, columns)
    readings = table.readings()
    for number, column in enumerate(columns):
        if column.name in readings:
            column = _with_file_reading(column, matrix[:, number], readings[column.name])
        if not finite[number] and np.isnan(matrix[:, number]).all():
            column = Column(column.name, "empty")
        columns[number] = replace(column, named=bool(table.names), complete=finite[number])
    return matrix, tuple(columns)


def _read_for_training(name: str, given: Unpacked, declared: bool) -> tuple[Column, Floats]:
    column, values = read_unpacked(name, given, declared)
    if not column.levels:
        refuse_merged(column, given.values, values)
        return column, values
    if declared:
        column = replace(column, kind="category")
    elif not given.categorical:
        reading, parsed = _read_levels(column)
        if reading.decimal or reading.text_format:
            column, encoded = read_distinct(name, parsed)
            refuse_merged(column, as_objects(parsed), encoded)
            return replace(column, reading=reading), map_codes(encoded, values)
    warn_of_respellings(f"Column {name!r}", column.levels)
    return column, values


def _read_levels(column: Column) -> tuple[Reading, list[Any]]:
    """The one rule, for a column that reaches ``fit`` as text."""
    texts = [str(level).strip() for level in column.levels]
    reading, parsed = Reading(), texts
    try:
        # Whoever passes bare digits as text may well have made them so, to get a category.
        if not all(map(str.isdigit, texts)):
            reading, parsed = choose_reading(column.name, texts, Reading(trimmed=True))
        if not (reading.decimal or reading.text_format):
            refuse_near_miss(column.name, texts)
    except TableError as error:
        error.remedy += f" If these are categories, pass categorical_features=[{column.name!r}]."
        raise
    return reading, parsed


def _with_file_reading(column: Column, values: Floats, reading: Reading) -> Column:
    """The column with its file's reading, less whatever the user has since undone."""
    words = {level for level in column.levels if isinstance(level, str)}
    missing = [mark for mark in reading.missing if mark not in words]
    if reading.missing_numbers and not column.levels:
        # A code for a gap may have been put back, as by fillna(-999).
        missing = [mark for mark in missing if not _is_among(mark, reading, values)]
    if words:
        trimmed = all(word == word.strip() for word in words)
        reading = Reading(trimmed=trimmed)
    elif column.reading.trimmed:
        reading = column.reading
    return replace(column, reading=replace(reading, missing=tuple(missing)))


def _is_among(mark: str, reading: Reading, values: Floats) -> bool:
    return bool(np.isin(replace(reading, missing=(mark,)).missing_numbers, values).any())


def encode(X: Any, columns: Sequence[Column], unused: Container[int] = ()) -> Floats:
    """New rows to predict for, encoded as those of the training table with these columns were.

    The ``unused`` columns cannot matter, so they may be absent, and may come back as zeros.
    """
    table = Table(X)
    positions = match_columns(table.names, table.shape[1], columns, unused)
    warn_if_by_position(table.names, columns)
    needed = [None if number in unused else found for number, found in enumerate(positions)]
    matrix = encode_at(table, needed, columns, 0.0)
    if len(matrix) == 1:
        return matrix
    for number in np.flatnonzero(np.isnan(matrix[0])).tolist():
        column = columns[number]
        if column.complete and number not in unused and np.isnan(matrix[:, number]).all():
            warn(
                f"Column {column.name!r} had no gaps in training, but now has no value that the "
                "tree can use, so every row goes as a gap would. Check where it came from."
            )
    return matrix


def encode_at(
    table: Table, positions: Sequence[int | None], columns: Sequence[Column], filler: float
) -> Floats:
    """The table's columns at these positions, encoded as ``columns``. None is not read."""
    in_place = table.shape[1] == len(columns) and all(
        found in (number, None) for number, found in enumerate(positions)
    )
    plain = None
    if in_place and all(map(_is_plain, columns)):
        plain = table.plain()
    if plain and plain[1] == [column.levels for column in columns]:
        matrix = plain[0]
    else:
        matrix = np.full((table.shape[0], len(columns)), filler, order="F")
        for number, (position, wanted) in enumerate(zip(positions, columns, strict=True)):
            if wanted.kind == "empty":
                matrix[:, number] = np.nan
            elif position is not None:
                matrix[:, number] = _encode_column(table.unpacked(position, wanted.name), wanted)
    _refuse_infinities(matrix, columns)
    return matrix


def _is_plain(column: Column) -> bool:
    """Whether new numbers or booleans can stand as they are."""
    if column.reading.missing and column.reading.missing_numbers:
        return False
    return column.kind in ("number", "category", "empty")


def _encode_column(given: Unpacked, wanted: Column) -> Floats:
    found, values = read_unpacked(wanted.name, given, as_category=bool(wanted.levels))
    values = recode(found, values, wanted)
    codes = wanted.reading.missing_numbers
    if codes and wanted.kind == "number":
        values = np.where(np.isin(values, codes), np.nan, values)
    return values


def _declared(features: Any, names: list[str]) -> set[int]:
    """The positions of the columns that ``categorical_features`` names."""
    if features is None or isinstance(features, str):
        return set()
    features = list(features)
    if features and all(isinstance(feature, bool | np.bool_) for feature in features):
        if len(features) != len(names):
            raise ValueError(
                f"A categorical_features mask needs {len(names)} entries, one a column."
            )
        return set(np.flatnonzero(features).tolist())
    positions = set()
    for feature in features:
        if isinstance(feature, Integral) and 0 <= int(feature) < len(names):
            if str(feature) in names and names[int(feature)] != str(feature):
                raise ValueError(
                    f"categorical_features has {feature}, which is the position of one column and "
                    f"the name of another. Write '{feature}' for the name, or pass a boolean mask."
                )
            positions.add(int(feature))
        elif feature in names:
            positions.add(names.index(feature))
        else:
            raise ValueError(
                f"categorical_features has {feature!r}, which is not a column. "
                f"Give positions from 0 to {len(names) - 1}, or names: {some(names)}."
            )
    return positions


def _refuse_infinities(matrix: Floats, columns: Sequence[Column]) -> None:
    infinite = np.isinf(matrix)
    if infinite.any():
        row, number = np.argwhere(infinite)[0].tolist()
        name = columns[number].name
        remedy = f"The first is at position {row}. "
        remedy += "Replace it with a finite number, or with NaN to mark a gap."
        raise TableError("infinity", f"Column {name!r} contains infinity.", remedy, name, [row])
