"""What held-out rows lose under every subtree of a pruning path, from one tree a fold."""

from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np

from treelib.arrays import TOLERANCE, Floats, Ints
from treelib.engine.groups import stable_order
from treelib.leaves import Amounts
from treelib.pruning import PruningPath
from treelib.routing import nodes_reached
from treelib.selection.shrinkage import shrink
from treelib.tables.sample import Sample


@dataclass(frozen=True)
class HeldOut:
    """One entry for each held-out row and each node that is its leaf at some alpha, row by row.

    Attributes
    ----------
    place : array of int
        The row's place among all the folds' held-out rows.
    begins, ends : array of int
        The node is its leaf for the alphas from number ``begins`` up to, but not at, ``ends``.
    loss, value : array
        The row's scaled loss there and the number predicted, for each strength of shrinkage.
    spread, n_rows : array
        Those of the node. Classes have no ``value``, ``spread`` or ``n_rows``.
    """

    place: Ints
    begins: Ints
    ends: Ints
    loss: Floats
    value: Floats
    spread: Floats
    n_rows: Ints

    @classmethod
    def of(
        cls,
        path: PruningPath,
        sample: Sample,
        tests: Sequence[Ints],
        first_place: int,
        alphas: Floats,
        strengths: Sequence[float],
    ) -> "HeldOut":
        """Send each set of rows down its own root of the path's trees."""
        tree, rows = path.tree, np.concatenate(tests)
        roots = np.arange(len(tests)).repeat([len(test) for test in tests])
        places, nodes = nodes_reached(tree, sample.X, rows, roots)

        # A node is a leaf from the alpha that prunes its own split until one prunes its parent's.
        begins = alphas.searchsorted(path.scaled_links * (1 - TOLERANCE)).astype(np.int32)
        ends = np.append(begins, np.int32(len(alphas))).take(tree.parent)
        kept = (begins < ends).take(nodes).nonzero()[0]
        kept = kept.take(stable_order(places.take(kept)))
        places, nodes = places.take(kept), nodes.take(kept)

        y, losses, values = sample.y.take(rows.take(places)), [], []
        spread, sized = np.empty(0), nodes[:0]
        if isinstance(tree.leaves, Amounts):
            spread, sized = tree.leaves.spread.take(nodes), nodes
        for strength in strengths:
            leaves = shrink(tree, strength).leaves
            losses.append(leaves.scaled_losses(y, nodes, path.loss))
            values.append(leaves.value.take(sized))
        return cls(
            (first_place + places).astype(np.int32),
            begins.take(nodes),
            ends.take(nodes),
            np.array(losses),
            np.array(values),
            spread,
            tree.n_rows.take(sized).astype(np.int32),
        )

    @classmethod
    def joined(cls, parts: Sequence["HeldOut"]) -> "HeldOut":
        """The entries of several groups of folds."""
        names = (field.name for field in fields(cls))
        return cls(*(np.concatenate([getattr(p, name) for p in parts], axis=-1) for name in names))

    def at(self, step: int) -> Ints:
        """For each held-out row in turn, the entry that holds at one alpha."""
        return ((self.begins <= step) & (step < self.ends)).nonzero()[0]


class Scores:
    """Weighted means over the held-out rows, and their standard errors, at every alpha."""

    def __init__(self, held_out: HeldOut, sample: Sample, tests: Sequence[Ints]) -> None:
        self.held_out = held_out
        self.rows = np.concatenate(tests)
        weight = np.ones(len(self.rows))
        if sample.weight is not None:
            weight = sample.weight.take(self.rows)
        self.weight = weight / weight.sum()
        self._weight = self.weight.take(held_out.place)
        self._n_alphas = int(held_out.ends.max())
        # Holding the same rows out again, as repeated folds do, does not make them more.
        self._repeats = len(self.rows) / np.count_nonzero(np.bincount(self.rows))
        # The rows of one case in one fold err together. None: each row errs alone.
        self._cluster: Ints | None = None
        if sample.case is not None:
            fold = np.arange(len(tests), dtype=np.int64).repeat([len(test) for test in tests])
            pairs = sample.case.take(self.rows) * np.int64(len(tests)) + fold
            self._cluster = np.unique(pairs, return_inverse=True)[1]

    def mean(self, values: Floats) -> Floats:
        """The mean of one value an entry."""
        return self._totals(self.held_out.begins, self.held_out.ends, self._weight * values)

    def error(self, values: Floats) -> Floats:
        """The standard error of that mean, from how the cases scatter about it."""
        begins, ends = self.held_out.begins, self.held_out.ends
        terms, owner, weight = self._weight * values, self.held_out.place, self.weight
        if self._cluster is not None:
            begins, ends, terms, owner = self._by_cluster(terms, self._cluster.take(owner))
            weight = np.bincount(self._cluster, weight).astype(float)
        # The sum of (term - mean * weight) ** 2, multiplied out since the mean varies with alpha.
        mean = self.mean(values)
        scatter = self._totals(begins, ends, terms * terms)
        scatter -= 2 * mean * self._totals(begins, ends, terms * weight.take(owner))
        scatter += mean * mean * np.square(weight).sum()
        return np.sqrt(scatter.clip(0) * self._repeats)

    def paired_error(self, values: Floats, step: int) -> Floats:
        """The standard error of each mean's difference from the mean at one alpha."""
        at_step = values.take(self.held_out.at(step))
        return self.error(values - at_step.take(self.held_out.place))

    def _totals(self, begins: Ints, ends: Ints, terms: Floats) -> Floats:
        """At each alpha, the sum of the terms that hold there."""
        count = self._n_alphas + 1
        change = np.bincount(begins, terms, count) - np.bincount(ends, terms, count)
        return np.asarray(change.cumsum()[:-1], dtype=float)

    def _by_cluster(self, terms: Floats, cluster: Ints) -> tuple[Ints, Ints, Floats, Ints]:
        """Each span of alphas over which a cluster's total is constant; that total; the cluster."""
        count = self._n_alphas + 1
        start = cluster.astype(np.int64) * count
        moments = np.concatenate([start + self.held_out.begins, start + self.held_out.ends])
        moments, moment = np.unique(moments, return_inverse=True)
        totals = np.bincount(moment, np.concatenate([terms, -terms])).cumsum()
        owner, alpha = np.divmod(moments, count)
        spans = np.flatnonzero(alpha < self._n_alphas)  # a cluster's last moment only ends one
        alpha = alpha.astype(np.intp)
        return alpha[spans], alpha[spans + 1], totals[spans], owner[spans].astype(np.intp)
