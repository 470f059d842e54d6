"""The checks of lab 6: cross-validation."""

from collections.abc import Iterator
from itertools import combinations
from numbers import Integral
from typing import Any

import numpy as np
from numpy.random import Generator

from treelib.arrays import Floats, Ints
from treelib.labs.chance import require_chances, require_seeded
from treelib.labs.step import Case, Step, equals, require
from treelib.labs.tables import as_nodes, library_tree, predictions, smooth_tables
from treelib.pruning import PruningPath
from treelib.selection.cross_validation import choose, lowest, typical_alphas


def _fold_cases(rng: Generator) -> Iterator[Case]:
    for n, V in (2, 2), (3, 2), (4, 2), (5, 3), (5, 5), (7, 4), (9, 3), (23, 5), (24, 2), (341, 10):
        yield Case(rng.permutation(n) % V, n=n, V=V, rng=rng.spawn(1)[0])


def _judge_folds(got: Any, case: Case) -> None:
    n, V, _ = case.arguments.values()
    fold = np.asarray(got)
    require(fold.shape == (n,), "Return one fold number for each row.")
    require(np.isin(fold, range(V)).all(), "Number the folds from 0 to V - 1.")
    sizes = [np.sum(fold == each) for each in range(V)]
    require(np.ptp(sizes) <= 1, "The folds' sizes should differ by at most one row.")
    in_blocks, in_turn = np.count_nonzero(np.diff(fold)) < V, np.all(fold[V:] == fold[:-V])
    require(
        n < 20 or not (in_blocks or in_turn),
        "The folds follow the order of the rows, and tables are often sorted. Shuffle them.",
    )
    require(fold.dtype.kind in "iu", "Fold numbers must be integers.")


def _judge_dealing(make_folds: Any) -> None:
    require_seeded(lambda rng: make_folds(40, 4, rng).tolist())
    pairs = list(combinations(range(5), 2))

    def together(rng: Generator) -> list[tuple[int, int]]:
        fold = make_folds(5, 2, rng)
        return [(i, j) for i, j in pairs if fold[i] == fold[j]]

    # Folds of 3 and 2 rows hold 3 + 1 of the 10 pairs.
    event = "the rows {} of five shared one of two folds"
    require_chances(together, dict.fromkeys(pairs, 0.4), 2000, event, "Shuffle all the rows.")


def _candidate_cases(rng: Generator) -> Iterator[Case]:
    lists = [[0.0], [0.0, 4.0], [0.0, 1.0, 4.0], [0.0, 2.0, 8.0, 50.0], [0.0, 1e-4, 0.003, 0.4]]
    lists.append([0.0, *np.sort(rng.uniform(0, 3000, 12)).tolist()])
    for breakpoints in lists:
        yield Case(typical_alphas(np.array(breakpoints)), breakpoints=breakpoints)


def _losses(
    X: Floats, y: Floats, fold: Ints, alphas: Floats, leak: bool = False, whole_n: bool = False
) -> Floats:
    losses = np.empty((len(y), len(alphas)))
    for held_out in fold == np.unique(fold)[:, None]:
        seen = ~held_out | leak
        path = PruningPath(library_tree(X[seen], y[seen]))
        for column, alpha in enumerate(alphas * (len(y) / seen.sum() if whole_n else 1)):
            tree = as_nodes(path.subtree(alpha), X[seen], y[seen])
            losses[held_out, column] = (y[held_out] - predictions(tree, X[held_out])) ** 2
    return losses


def _loss_cases(rng: Generator) -> Iterator[Case]:
    for x, y in smooth_tables(rng, (2, 3, 4, 5, 6, 8, 12, 15, 24)):
        X = np.column_stack([np.ones_like(x), x])  # two useful columns would tie in small nodes
        fold = (rng.permutation(len(y)) % (2 + len(y) // 5)).astype(np.intp)
        alphas = np.array([0, np.inf])
        if len(y) > 3:
            alphas = np.array([0, 0.013, 0.037, 0.11, 0.31, np.inf]) * y.var()
        yield Case(_losses(X, y, fold, alphas), X=X, y=y, fold=fold, alphas=alphas)


def _error(losses: Floats, ddof: int = 1) -> Floats:
    return np.asarray(losses.std(axis=0, ddof=ddof) / np.sqrt(len(losses)))


def _within(losses: Floats, margin: Floats) -> Ints:
    risk = losses.mean(axis=0)
    return np.flatnonzero(risk <= risk.min() + margin)


def _choice_cases(rng: Generator) -> Iterator[Case]:
    yield Case(0, losses=np.array([[1.0], [2.0]]))
    yield Case(1, losses=np.array([[1.0, 1.0], [1.0, 1.0]]))
    for count, (n, width) in enumerate([(3, 3), (4, 4), (6, 3), (3, 12), (40, 5), (300, 9)] * 12):
        # The risks rise by about a standard error a column, so that the margin matters.
        rise = np.abs(np.arange(width) - count % 2) * 1.5 / np.sqrt(n)
        losses = rng.integers(0, 7, (n, width)) + rise.round(1 + n // 40)
        if count % 5 == 4:
            losses /= 64
        risk = losses.mean(axis=0)
        # Keep a case only if neither rounding nor the divisor of the variance decides it.
        margins = _error(losses, ddof=0) * 0.999, _error(losses) * 1.001
        low, high = (choose(risk, margin, "1se") for margin in margins)
        if low == high and np.sum(risk == risk.min()) == 1:
            yield Case(low, losses=losses)


def _judge_choice(got: Any, case: Case) -> None:
    equals(got, case)
    require(isinstance(got, Integral), "A column's number must be an integer.")


def _at_least(losses: Floats, margins: Floats) -> Ints:
    return _within(losses, margins[lowest(losses.mean(axis=0))])


STEPS = {
    "make_folds": Step(_fold_cases, _judge_folds, returns=np.ndarray, randomness=_judge_dealing),
    "candidate_alphas": Step(
        _candidate_cases,
        returns=np.ndarray,
        slips={
            "These are arithmetic means. Take the square root of the product.": (
                lambda breaks: [*np.add(breaks[:-1], breaks[1:]) / 2, np.inf]
            ),
            "The last subtree, the root alone, has no candidate. Append np.inf.": (
                lambda breaks: typical_alphas(np.array(breaks))[:-1]
            ),
        },
    ),
    "held_out_losses": Step(
        _loss_cases,
        returns=np.ndarray,
        slips={
            "The tree has seen the rows that test it. Grow a new one without each fold.": (
                lambda X, y, fold, alphas: _losses(X, y, fold, alphas, leak=True)
            ),
            "Prune each fold's tree with its own number of training rows as n.": (
                lambda X, y, fold, alphas: _losses(X, y, fold, alphas, whole_n=True)
            ),
            "Return each row's loss. The next step needs their spread as well as their mean.": (
                lambda X, y, fold, alphas: _losses(X, y, fold, alphas).mean(axis=0)
            ),
            "These are absolute errors. Square them.": (
                lambda X, y, fold, alphas: np.sqrt(_losses(X, y, fold, alphas))
            ),
        },
        uses=("grow", "predict", "prune"),
    ),
    "one_standard_error": Step(
        _choice_cases,
        _judge_choice,
        slips={
            "This is the least risk. Take the smallest tree within one standard error of it.": (
                lambda losses: losses.mean(axis=0).argmin()
            ),
            "This is the largest tree within the margin. Smaller trees are in later columns.": (
                lambda losses: _at_least(losses, _error(losses))[0]
            ),
            "The margin is a standard deviation. Divide it by the square root of n.": (
                lambda losses: _at_least(losses, losses.std(axis=0, ddof=1))[-1]
            ),
            "Divide by the square root of the number of rows, not of columns.": (
                lambda losses: _at_least(losses, losses.std(0, ddof=1) / len(losses.T) ** 0.5)[-1]
            ),
            "Use one margin for all: the standard error of the column with the least risk.": (
                lambda losses: _within(losses, _error(losses))[-1]
            ),
        },
    ),
}
