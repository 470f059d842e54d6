"""A fitted tree as a file that every later release opens. docs/format.md defines it."""

import errno
import json
import math
import os
import shutil
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

from treelib import __version__
from treelib.engine.credibility import has_many_levels
from treelib.export.json_values import FORMAT, MAX_BYTES, VERSION, Entries, write_value
from treelib.report.conditions import Cut, surrogates_at
from treelib.report.models import refuse_computed_columns
from treelib.splits import LEFT, RIGHT, Splits
from treelib.tables.column import Column
from treelib.tree import Tree

_LEAST_BYTES_A_NODE = 60
_encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode


def save(model: Any, path: str | os.PathLike[str]) -> None:
    """Write a fitted tree to a JSON file, which :func:`load` opens in this and every later release.

    The file holds the chosen tree, its columns and the estimator's parameters. It holds no
    training row, though a leaf of one row does predict that row's target, and a survival curve
    gives its rows' times. If saving fails, a file that was already there is left whole, and a
    read-only one is never replaced. A file may have up to 100 MB, which is about 200,000 leaves.

    Parameters
    ----------
    model : Tree, treelib estimator or scikit-learn tree
        A fitted tree.
    path : str or Path
        Where to write.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> from treelib import TreeClassifier, load, save
    >>> model = TreeClassifier().fit([[1], [2], [3], [4]], ["low", "low", "high", "high"])
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     save(model, pathlib.Path(folder, "tree.json"))
    ...     loaded = load(pathlib.Path(folder, "tree.json"))
    >>> loaded.predict([[0], [9]]).tolist()
    ['low', 'high']
    """
    content = to_json(model).encode()
    target = Path(path).resolve()
    _refuse_if_unwritable(target, os.fspath(path))
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".saving-") as folder:
        draft = Path(folder, target.name)
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)


def _refuse_if_unwritable(target: Path, given: str) -> None:
    if not target.parent.is_dir():
        raise FileNotFoundError(f"The folder {target.parent} does not exist. Make it first.")
    if target.exists() and not target.is_file():
        raise OSError(f"{given} is a folder or a device. Give the path of a file.")
    for place, name in (target, "The file"), (target.parent, "The file's folder"):
        # A rename would replace a read-only file, and the system lets root write anywhere.
        if place.exists() and not (os.access(place, os.W_OK) and place.stat().st_mode & 0o222):
            raise PermissionError(errno.EACCES, f"{name} is read-only", given)


def to_json(model: Any) -> str:
    """The text that :func:`save` writes. For a ``Tree`` it needs only NumPy."""
    tree = model
    estimator: Entries = {}
    if not isinstance(model, Tree):
        from treelib.estimators.stored import tree_and_entries

        tree, estimator = tree_and_entries(model)
    refuse_computed_columns(tree)
    _refuse_if_large(tree, tree.n_nodes * _LEAST_BYTES_A_NODE)
    levels = _kept_levels(tree)
    document = {"format": FORMAT, "version": VERSION, "written_by": f"treelib {__version__}"}
    document |= estimator
    nodes: list[Entries] = [{"id": node} for node in range(tree.n_nodes)]
    for node in np.flatnonzero(~tree.is_leaf).tolist():
        nodes[node] |= _split(tree, node, levels)
    tree.leaves.write(document, nodes)
    document["columns"] = [_column(*pair) for pair in zip(tree.columns, levels, strict=True)]
    document["nodes"] = nodes
    entries = (f" {_encode(key)}: {_lines(value)}" for key, value in document.items())
    # Half of a UTF-16 pair has no UTF-8, but JSON can escape it.
    content = ("{\n" + ",\n".join(entries) + "\n}\n").encode(errors="backslashreplace")
    _refuse_if_large(tree, len(content))
    return content.decode()


def _refuse_if_large(tree: Tree, n_bytes: int) -> None:
    if n_bytes > MAX_BYTES:
        raise ValueError(
            f"A tree of {tree.n_leaves:,} leaves needs more than the {MAX_BYTES:,} bytes that a "
            "file may have. Prune it, or set max_leaf_nodes."
        )


def _lines(value: Any) -> str:
    """JSON with a line for each column and each node."""
    if isinstance(value, list) and isinstance(value[0], dict):
        return "[\n  " + ",\n  ".join(map(_encode, value)) + "\n ]"
    return _encode(value)


def _kept_levels(tree: Tree) -> list[dict[int, int]]:
    """For each column, the new position of each level that the file keeps.

    Many levels may be names or codes of single rows, so only those that the tree needs are kept.
    """
    named: list[set[int]] = [set() for _ in tree.columns]
    for questions in tree.splits, *tree.surrogates:
        node, level, _ = questions.levels.T
        for feature, code in zip(questions.feature[node].tolist(), level.tolist(), strict=True):
            named[feature].add(code)
    kept = []
    for feature, column in enumerate(tree.columns):
        is_cut = column.kind == "ordered" and feature not in tree.unused_features
        whole = is_cut or not has_many_levels(len(column.levels), tree.n_rows.item(0))
        codes = sorted(named[feature])
        if whole:
            codes = list(range(len(column.levels)))
        kept.append({code: position for position, code in enumerate(codes)})
    return kept


def _column(column: Column, kept: dict[int, int]) -> dict[str, Any]:
    kind = column.kind
    if column.levels and not kept:
        kind = "empty"
    levels = [write_value(column.levels[code], f"Column {column.name!r}") for code in kept]
    if 0 < len(kept) < len(column.levels):
        levels.append(None)  # stands for the rest, so that rules still allow for them
    optional = {"utc": column.utc, **vars(column.reading), "levels": levels}
    entry = {"name": column.name, "kind": kind, "named": column.named, "complete": column.complete}
    return entry | {key: value for key, value in optional.items() if value}


def _split(tree: Tree, node: int, levels: list[dict[int, int]]) -> Entries:
    entries: Entries = {"question": _question(tree.splits, node, tree.columns, levels)}
    surrogates = [_question(each, node, tree.columns, levels) for each in surrogates_at(tree, node)]
    if surrogates:
        entries["surrogates"] = surrogates
    if tree.by_hand[node]:
        entries["by_hand"] = True
    return entries | {
        "gaps": "left" if tree.gap_left[node] else "right",
        "saw_gaps": tree.gap_learnt.item(node),
        "left": tree.left.item(node),
        "right": tree.right.item(node),
    }


def _question(
    questions: Splits, node: int, columns: tuple[Column, ...], levels: list[dict[int, int]]
) -> dict[str, Any]:
    feature = questions.feature.item(node)
    threshold = questions.threshold.item(node)
    if math.isnan(threshold):
        left, right = (
            [levels[feature][code] for code in questions.subset(node, side).tolist()]
            for side in (LEFT, RIGHT)
        )
        return {"column": feature, "left_levels": left, "right_levels": right}
    question: dict[str, Any] = {"column": feature, "threshold": "-Infinity"}
    if threshold > -math.inf:
        question["threshold"] = threshold
        if columns[feature].kind == "number":
            cut = Cut(threshold, questions.below.item(node), questions.above.item(node))
            alike = _roundings(cut)
            if len(alike) > 1:
                question["rounds_to"] = [min(alike), max(alike)]
    if questions.reverse[node]:
        question["reverse"] = True
    return question


def _roundings(cut: Cut) -> set[float]:
    """The numbers that may be printed for a threshold.

    A tree keeps the two training values nearest each threshold, to know which these are. The
    file keeps only the least and the greatest of the numbers.
    """
    threshold, below, above = cut
    rounded = (float(f"{threshold:.{digits}g}") for digits in range(3, 17))
    short = cut.short_decimal()
    true = {threshold, *(number for number in rounded if below <= number < above)}
    if short is not None:
        true.add(short)
    return true
