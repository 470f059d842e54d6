"""From a CSV, TSV or Excel file to features and a target. pandas only holds the result."""

import gzip
from collections.abc import Sequence
from dataclasses import replace
from numbers import Integral
from pathlib import Path
from typing import Any

import numpy as np

from treelib.report.models import Predictor
from treelib.tables.cutting import SPACES, Options
from treelib.tables.frames import attach_readings
from treelib.tables.messages import TableError, some, warn
from treelib.tables.refusals import refuse_odd_rows
from treelib.tables.sheet import read_sheet


def read_file(
    path: str | Path,
    target: str | None = None,
    leave_out: Sequence[str] = (),
    *,
    like: Any = None,
    **options: Any,
) -> Any:
    """The features and the target in a CSV, TSV or Excel file. It needs the ``files`` extra.

    The names are in the first row that holds the target's. Spaces around cells are removed, and
    rows with no target are left out, with a warning that counts them; the others keep their numbers
    in the index. A tree that is fitted on the result reads new rows in the same way.

    Parameters
    ----------
    path : str or Path
        A text file, which may end in ``.gz``, or a workbook.
    target : str, optional
        The name of the column to predict. Capitals need not match.
    leave_out : sequence of str
        Columns that are not features, such as identifiers.
    like : fitted tree, optional
        For a file of new rows: read each column as it was read for this tree.
    **options
        ``sep``, ``decimal``, ``dayfirst``, ``encoding``, ``sheet_name``, ``names``, ``skiprows``,
        ``skipfooter``, ``na_values`` and ``keep_default_na``, as in pandas.

    Returns
    -------
    X : pandas.DataFrame
    y : pandas.Series
        Only if there is a target.

    Examples
    --------
    >>> from treelib import datasets, read_file
    >>> X, y = read_file(datasets.penguins_path(), "species", leave_out=["year"])
    >>> X.shape, y.name
    ((344, 6), 'species')
    """
    import pandas as pd

    content = Path(path).expanduser().read_bytes()
    if Path(path).suffix == ".gz":
        content = gzip.decompress(content)
    trained = {}
    if like is not None:
        predictor = Predictor.of(like)
        if predictor.steps:
            raise TypeError("like takes no pipeline. Pass the training file's options instead.")
        trained = {column.name: column.reading for column in predictor.tree.columns}
    sheet = read_sheet(content, _as_options(options), [str(target)] if target else trained)
    names, all_lines = list(sheet.columns), sheet.lines
    if trained and trained.keys().isdisjoint(names):
        _find(next(iter(trained)), names)
    if target:
        target = _find(target, names)
        sheet, note = sheet.with_target(target)
    unwanted = {_find(name, names) for name in np.atleast_1d(leave_out).tolist()} - {target}

    readings, columns, for_pandas = {}, {}, {}
    for name in names:
        if name not in unwanted:
            readings[name], values, codes = sheet.factorised(name, trained.get(name))
            columns[name] = values[codes]
            # pandas is slow to convert text and dates, so it gets each distinct one once.
            for_pandas[name] = pd.Series(values).infer_objects().array.take(codes)
    index = pd.RangeIndex(len(all_lines))  # each row's place in the file
    if sheet.lines is not all_lines:
        index = index[np.isin(all_lines, sheet.lines)]
    X = pd.DataFrame(for_pandas, index, copy=False)
    if not target:
        return attach_readings(X, readings)
    refuse_odd_rows(columns, target, sheet.lines)
    if note:
        warn(f"{note} If a mark such as NA is a real value, pass keep_default_na=False.")
    y = X.pop(target)
    return attach_readings(X, readings), y


def _as_options(given: dict[str, Any]) -> Options:
    """The options, from the forms in which pandas takes them."""
    unknown = [option for option in given if option not in vars(Options())]
    if unknown:
        raise TypeError(f"read_file has no option {some(unknown)}. Read the file with pandas.")
    options = Options(**{name: value for name, value in given.items() if value is not None})
    sep = options.sep.replace(r"\t", "\t")
    footer = options.skipfooter
    rules = {
        r"sep must be one character or r'\s+'": len(sep) <= 1 or sep == SPACES,
        "decimal must be '.' or ','": options.decimal in ("", ".", ","),
        "dayfirst must be True or False": options.dayfirst in (None, True, False),
        "names must be a list": not isinstance(options.names, str),
        "na_values must be one list for all the columns": not isinstance(options.na_values, dict),
        "skiprows must be a number, or a list of lines from 0": not callable(options.skiprows),
        "skipfooter must be a number of lines": isinstance(footer, Integral) and footer >= 0,
    }
    for rule, is_kept in rules.items():
        if not is_kept:
            raise ValueError(f"{rule}. For anything else, read the file with pandas.")
    if isinstance(options.skiprows, Integral):
        options = replace(options, skiprows=range(options.skiprows))
    if np.isscalar(options.na_values):
        options = replace(options, na_values=[options.na_values])
    return replace(options, sep=sep)


def _find(wanted: str, names: list[str]) -> str:
    alike = [name for name in names if name.casefold() == str(wanted).strip().casefold()]
    if wanted in names:
        return wanted
    if len(alike) == 1:
        return alike[0]
    fault = f"{wanted!r} is not among the column names, which were read as {names[:50]}."
    remedy = r"Check its spelling. Or pass sheet_name for another sheet, sep=r'\s+' for columns "
    remedy += "aligned by spaces, or names=[...] if the file has no line of names."
    raise TableError("no_column", fault, remedy, wanted, names)
