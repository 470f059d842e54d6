"""The checks of lab 5: weakest-link pruning."""

from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np
from numpy.random import Generator

from treelib.arrays import Floats
from treelib.labs import data
from treelib.labs.node import Node, nodes
from treelib.labs.step import Case, Step, close, require
from treelib.labs.tables import as_nodes, grown, library_tree, smooth_tables
from treelib.pruning import PruningPath

#: Two links that tie; a weak split above strong ones; and the path worked by hand in chapter 6.
TARGETS = [0, 1, 10, 11], [0, 8, 8, 0], [0, 6, 6, 0, 10, 14]
#: A full tree, its path, and its rows and their targets.
Example: TypeAlias = tuple[Node, PruningPath, Floats, Floats]


def _examples(rng: Generator) -> list[Example]:
    tables = [(np.arange(len(y), dtype=float)[:, None], np.array(y, dtype=float)) for y in TARGETS]
    tables += [(np.array([[0.0], [1]]), np.array([0.0, 4]))]
    tables += [(np.array([[0.0], [0], [1], [1]]), np.array([0.0, 2, 0, 2]))]  # gains nothing
    tables += smooth_tables(rng, (1, 3, 3, 4, 5, 6, 7, 8))
    tables += smooth_tables(rng, (6, 10, 12, 16, 24, 24), d=2)
    trees = [(library_tree(X, y), X, y) for X, y in sorted(tables, key=lambda each: len(each[1]))]
    return [(as_nodes(tree, X, y), PruningPath(tree), X, y) for tree, X, y in trees]


def _leaves(node: Node) -> list[Node]:
    return [each for each in nodes(node) if each.is_leaf]


def _judge_leaves(got: Any, case: Case) -> None:
    require(all(isinstance(each, Node) for each in got), "Return one flat list of Nodes.")
    require(all(each.is_leaf for each in got), "The list holds an inner node.")
    require(len(got) == len(case.expected), "Each leaf should be in the list once.")
    require(all(map(close, got, case.expected)), "List the leaves from left to right.")


def _saved(node: Node) -> float:
    return node.sse - sum(each.sse for each in _leaves(node))


def _strength(node: Node, n: int) -> float:
    return _saved(node) / n / (len(_leaves(node)) - 1)


def _branches(rng: Generator, inner: bool) -> Iterator[tuple[Node, int]]:
    for tree, *_ in _examples(rng):
        for node in nodes(tree)[:2]:
            if not (inner and node.is_leaf):
                yield node, tree.n_rows


def _weakest(node: Node, n: int, least_leaves: int = 2, most_leaves: float = np.inf) -> float:
    links = [each for each in nodes(node) if least_leaves <= len(_leaves(each)) <= most_leaves]
    return min((_strength(each, n) for each in links), default=np.inf)


def _prune_cases(rng: Generator) -> Iterator[Case]:
    for tree, path, X, y in _examples(rng):
        breaks = path.ccp_alphas
        margins = np.diff(breaks) / 1000
        alphas = [*(breaks[:-1] + margins), *(breaks[1:] - margins)]
        if len(alphas) > 6:
            alphas = list(rng.choice(alphas, 6, replace=False))
        alphas += [breaks[-1] + 1, np.inf]
        is_whole = y.dtype.kind == "f" and not np.any(y % 1)
        if len(y) in (2, 4) and is_whole and not np.any(breaks * 8 % 1):
            alphas += list(breaks)  # no rounding here, so a breakpoint itself is a fair case
        for alpha in sorted(alphas):
            expected = as_nodes(path.subtree(alpha), X, y)
            yield Case(expected, node=tree, alpha=float(alpha), n=len(y))


def _pruned(node: Node, alpha: float, n: int, cuts: np.ufunc, from_below: bool) -> Node:
    if node.is_leaf:
        return node
    left, right = (_pruned(side, alpha, n, cuts, from_below) for side in (node.left, node.right))
    kept = node.with_split(node.feature, node.threshold, left, right)
    return node.as_leaf() if cuts(_strength(kept if from_below else node, n), alpha) else kept


def _judge_path(got: Any, case: Case) -> None:
    alphas = np.array(got, dtype=float)
    require(len(alphas) and alphas[0] == 0, "The path starts at alpha = 0.")
    require(np.isfinite(alphas).all(), "Stop when only the root is left: a leaf has no link.")
    require(
        np.diff(alphas).all(),
        "A breakpoint is listed twice. Links that tie go together, and those of strength 0 at 0.",
    )
    # Rounding may part two links that tie.
    require(close(alphas[np.diff(alphas, prepend=-1) > 1e-9], case.expected))


def _on_the_wave(prune: Any) -> Any:
    X, y = data.wave()
    return prune(grown(X, y), 0.02, len(y))


STEPS = {
    "leaves": Step(
        lambda rng: (Case(_leaves(tree), node=tree) for tree, *_ in _examples(rng)),
        _judge_leaves,
        returns=list,
    ),
    "link_strength": Step(
        lambda rng: (
            Case(_strength(node, n), node=node, n=n) for node, n in _branches(rng, inner=True)
        ),
        slips={
            "Divide by the number of extra leaves: the node would still be one leaf.": (
                lambda node, n: _saved(node) / n / len(_leaves(node))
            ),
            "A risk is an SSE divided by n.": lambda node, n: _strength(node, 1),
            "Divide by n, the rows of the whole tree, and not by the node's own rows.": (
                lambda node, n: _strength(node, node.n_rows)
            ),
            "This is the fall from one split. Use all the leaves of the branch.": (
                lambda node, n: (node.sse - node.left.sse - node.right.sse) / n
            ),
        },
        uses=("leaves",),
    ),
    "weakest_link": Step(
        lambda rng: (
            Case(_weakest(node, n), node=node, n=n) for node, n in _branches(rng, inner=False)
        ),
        slips={
            "This looks only at the lowest splits. Any inner node can be the weakest link.": (
                lambda node, n: _weakest(node, n, most_leaves=2)
            ),
            "This looks only at the top node. Search both of its branches too.": (
                lambda node, n: _weakest(node, n, least_leaves=len(_leaves(node)))
            ),
        },
        uses=("leaves", "link_strength"),
    ),
    "prune": Step(
        _prune_cases,
        slips={
            "When the costs tie, take the smaller tree. Use <=, not <.": (
                lambda node, alpha, n: _pruned(node, alpha, n, np.less, from_below=True)
            ),
            "Prune the children first. That changes the strength of the link above them.": (
                lambda node, alpha, n: _pruned(node, alpha, n, np.less_equal, from_below=False)
            ),
        },
        uses=("leaves", "link_strength"),
        example=("Here is the wave's full tree, as you prune it at alpha = 0.02.", _on_the_wave),
    ),
    "pruning_path": Step(
        lambda rng: (Case(path.ccp_alphas, tree=tree) for tree, path, *_ in _examples(rng)),
        _judge_path,
        returns=list,
        slips={
            "These are the full tree's strengths. Recompute them after each cut.": (
                lambda tree: np.unique(
                    [0, *(_strength(each, tree.n_rows) for each in nodes(tree) if not each.is_leaf)]
                )
            )
        },
        uses=("weakest_link", "prune"),
    ),
}
