"""Criteria whose best constant is a quantile, and so depends on the rows' ranks."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from treelib.arrays import TINY, Bools, Floats, Ints, gather
from treelib.engine.criteria.base import ONE, Criterion
from treelib.engine.criteria.levels import Levels, subset_sums
from treelib.engine.criteria.means import rescale
from treelib.engine.criteria.rank_bound import GainBound
from treelib.engine.criteria.wavelet import (
    ROUNDING,
    quantiles,
    range_quantiles,
    running_from_zero,
    twice_share,
)
from treelib.engine.groups import BLOCK, Groups, blocks, stable_order
from treelib.leaves.amounts import Medians
from treelib.leaves.bounds import clip

#: The cuts whose bounds are at least this share of the highest are scored first.
_PROMISING = 0.8
#: In nodes of fewer rows than this on average, the bound rules out too few cuts to pay.
_FEW_ROWS = 40


class RankCriterion(Criterion):
    """Predict the value with ``share_below`` of the weight below it.

    A row pays its distance from that value, times twice that share if it lies above, or twice the
    remaining share if it lies below. The impurity is ``factor`` times the mean of that.
    """

    share_below = 0.5
    factor = 1.0
    block_size = 8 * BLOCK  # the more tracks are compared, the fewer need to be scored

    def measure(self) -> None:
        self.y, self.exponent = rescale(self.frontier)
        pivot = quantiles(self.y, self.units, self.nodes, self.share_below)
        self.offset = self.y - self.nodes.spread(pivot)
        self.residual = np.sign(self.offset)
        self.value = np.ldexp(pivot, self.exponent)
        self.impurity = self._mean_loss(self.offset)

    def _mean_loss(self, offset: Floats) -> Floats:
        paid = np.abs(offset) + (2 * self.share_below - 1) * offset
        return self.factor * self.frontier.mean(paid)

    def details(self) -> dict[str, NDArray[Any]]:
        centred = self.offset - self.nodes.spread(self.frontier.mean(self.offset))
        deviation = np.sqrt(self.frontier.mean(centred * centred))
        return {"spread": np.ldexp(deviation, self.exponent)}

    def extra_loss(self, value: Floats, exponent: int) -> Floats:
        y = np.ldexp(self.frontier.y, -exponent)
        loss = self._mean_loss(y - self.nodes.spread(np.ldexp(value, -exponent)))
        return loss - self.scaled_impurity(exponent)

    def levels(self, slots: Ints, offsets: Ints) -> Levels:
        return RankLevels(self, slots, offsets)

    @cached_property
    def units(self) -> Ints:
        """Fine even for equal weights, so that any share of them is a whole number."""
        return self.fine_units()

    @cached_property
    def height(self) -> Floats:
        """Each row's offset from its node's value, as a share of the node's total distance."""
        return self.offset / self.nodes.spread(self._distance * ONE + TINY)

    @cached_property
    def mass(self) -> Ints:
        """Each row's weight times its height, as a whole number."""
        return (self.height * self.units * ONE).astype(np.int64)

    @cached_property
    def _distance(self) -> Floats:
        return self.nodes.sum(np.abs(self.offset) * self.units) / ONE

    @cached_property
    def _per_loss(self) -> Floats:
        """For each row, what turns a share of its node's distance into a share of its loss."""
        return self.nodes.spread((self._distance + TINY) / (self.impurity / self.factor + TINY))

    def loss_about(self, pivot: Ints, extra_mass: Ints, extra_units: Ints) -> Floats:
        """Some rows' loss, from their pivot's position and how much more lies above than below."""
        loss = extra_mass / ONE - self.height.take(pivot) * extra_units
        return loss * self._per_loss.take(pivot)

    @cached_property
    def bound(self) -> GainBound:
        """Gives an upper bound on each cut's gain, which is far cheaper than the gain itself."""
        offset = self.offset / self.nodes.spread(self.impurity / self.factor + TINY)
        return GainBound(self.nodes, offset, self.frontier.share, self.share_below)

    def merits(self, order: Ints, tied: Bools | None = None, direction: int = 0) -> Floats:
        """Score the most promising cuts, and then those that might still beat them."""
        most = self.bound.of(order)
        most += 1 + 1e-9
        most *= self.can_cut if tied is None else self.can_cut & ~tied
        if direction:  # a node's value lies between its children's, so it must be in bounds too
            most *= self.nodes.spread(clip(self.value, self.frontier.bounds) == self.value)
        merit = np.zeros(order.shape)
        promising = 1 + _PROMISING * (self._best(most) - 1)
        if self.bar is not None:
            promising = np.maximum(promising, self.bar)
        first = most >= self.nodes.spread(promising.clip(1))
        cuts = first.ravel().nonzero()[0]
        merit.put(cuts, self._score(order, cuts, direction))
        second = most >= self.nodes.spread(self._best(merit).clip(1))
        cuts = (second & ~first).ravel().nonzero()[0]
        merit.put(cuts, self._score(order, cuts, direction))
        return merit

    def _best(self, merit: Floats) -> Floats:
        """The merit to beat in each node: each track's own best, or with a bar the best of all."""
        if self.bar is None:
            return self.nodes.max(merit)
        return np.maximum(self.nodes.max(merit.max(axis=0)), self.bar)

    def merits_at(self, order: Ints, cuts: Ints) -> Floats:
        merit = np.zeros(len(cuts))
        legal = self.can_cut.take(cuts % self.nodes.length)
        merit[legal] = self._score(order, cuts[legal], direction=0)
        return merit

    def _score(self, order: Ints, cuts: Ints, direction: int) -> Floats:
        """The merits of some cuts that leave both children large enough."""
        if not len(cuts):
            return np.zeros(0)
        # A run is one node in one order. Only the runs that have a cut to score take part.
        runs = Groups(np.tile(self.nodes.sizes, len(order)))
        track, position = np.divmod(cuts, self.nodes.length)
        node = self.nodes.owner.take(position)
        run = track * len(self.nodes) + node
        takes_part = np.bincount(run, minlength=len(runs)) > 0
        positions = order.ravel().compress(runs.spread(takes_part)).astype(np.intp)
        # The ranges of those positions that hold the left children, and then the right ones.
        end = (runs.sizes * takes_part).cumsum().take(run)
        start = end - runs.sizes.take(run)
        cut = start + self.nodes.count.take(position)
        ranges = np.array([[start, cut], [cut, end]]).reshape(2, -1)
        # A node's rows are sorted by target, so a row's rank is its place in the node.
        ranks = self.nodes.count.take(positions) - 1
        first_position = np.tile(self.nodes.starts.take(node), 2)
        values = [self.units.take(positions), self.mass.take(positions)]
        rank, (extra_units, extra_mass) = range_quantiles(ranks, ranges, self.share_below, values)
        loss = self.loss_about(first_position + rank, extra_mass, extra_units)
        left, right = loss.reshape(2, -1)
        merit: Floats = 2 - left - right
        if not direction:
            return merit
        # A child's value is halfway between its quantiles at just under and just over the share.
        weights = [] if self.frontier.weight is None else values[:1]
        shares = np.clip(
            [self.share_below - ROUNDING, self.share_below + ROUNDING], TINY, 1 - 1e-15
        )
        lower, upper = (
            self.y.take(first_position + range_quantiles(ranks, ranges, share, weights)[0])
            for share in shares
        )
        return merit * self._is_monotone(lower + (upper - lower) / 2, node, direction)

    def _is_monotone(self, values: Floats, node: Ints, direction: int) -> Bools:
        """Whether the left and the right children's values are in order, and within bounds."""
        assert self.frontier.bounds is not None
        exponent = np.take(self.exponent, node)
        left, right = np.ldexp(values.reshape(2, -1), exponent)
        lower, upper = (left, right) if direction > 0 else (right, left)
        low, high = self.frontier.bounds.take(node, axis=0).T
        return np.asarray((low <= lower) & (lower <= upper) & (upper <= high))


class AbsoluteError(RankCriterion):
    """Predict the median; the impurity is the mean distance from it."""

    leaves = Medians

    def merits(self, order: Ints, tied: Bools | None = None, direction: int = 0) -> Floats:
        small = self.nodes.length < _FEW_ROWS * len(self.nodes)
        if not small or direction or self.frontier.weight is not None:
            return super().merits(order, tied, direction)
        merit = np.ones(order.shape)
        for block in blocks(*order.shape):
            merit[block] += self._unweighted_gains(order[block].astype(np.intp))
        merit *= self.can_cut if tied is None else self.can_cut & ~tied
        return merit

    def _unweighted_gains(self, order: Ints) -> Floats:
        """From how much each row adds to the loss on the left, and takes from that on the right.

        A row that joins a set adds its distance from a median: the set's, if its size is odd,
        and otherwise the new set's. So only ranges of odd length need their medians.
        """
        nodes = self.nodes
        start, end = nodes.spread(nodes.starts), nodes.spread(nodes.ends)
        odd_up_to = nodes.count & 1
        odd_from = (end - nodes.index) & 1
        lasts, firsts = odd_up_to.nonzero()[0], odd_from.nonzero()[0]
        ranges = np.concatenate([[start[lasts], lasts + 1], [firsts, end[firsts]]], axis=1)
        in_each_order = ranges[:, None] + np.arange(0, order.size, nodes.length)[:, None]
        ranks = gather(nodes.count - 1, order.ravel())
        rank, _ = range_quantiles(ranks, in_each_order.reshape(2, -1), 0.5, [])
        median = self.mass.take(rank.reshape(len(order), -1) + start.take(ranges[0]))
        own = gather(self.mass, order)
        on_left = median.take(odd_up_to.cumsum() - 1, axis=1)
        on_right = median.take(len(lasts) + odd_from.cumsum() - odd_from, axis=1)
        return np.asarray((np.abs(own - on_right) - np.abs(own - on_left)).cumsum(axis=1) / ONE)


class RankLevels(Levels):
    """Levels that must go back to the rows for every subset's quantile."""

    criterion: RankCriterion

    @cached_property
    def scores(self) -> list[Floats]:
        positions = stable_order(self.key.ravel()) % self.nodes.length
        levels = Groups(self.n_rows)
        height = self.criterion.height[positions]
        units = self.criterion.units[positions]
        means = levels.sum(height * units) / levels.sum(units)
        return [quantiles(height, units, levels, self.criterion.share_below), 2 + ONE * means]

    def subsets(self, sets: Ints, size: int) -> Floats:
        # Lay out each set's rows in the order of their targets, with running sums for each level.
        node = self.node[sets]
        runs = Groups(self.nodes.sizes[node])
        positions = runs.index + runs.spread(self.nodes.starts[node] - runs.starts)
        level = self.key[runs.spread(self.column[sets]), positions]
        in_level = level - runs.spread(self.sets.starts[sets]) == np.arange(size)[:, None]
        units = running_from_zero(in_level * self.criterion.units[positions])
        mass = running_from_zero(in_level * self.criterion.mass[positions])
        start, end = runs.starts[:, None], runs.ends[:, None]
        # The children are all the subsets, and then their complements.
        subset = np.arange(2 ** (size - 1))
        is_member = np.concatenate([subset, ~subset]) >> np.arange(size)[:, None] & 1

        def before(sums: Ints, row: Ints) -> Ints:
            """For each set and each child, the sum up to a row."""
            return np.sum([sums[i].take(row) * is_member[i] for i in range(size)], axis=0)

        def above_less_below(sums: Ints, row: Ints) -> Ints:
            first = before(sums, start)
            wanted = twice_share(before(sums, end) - first, self.criterion.share_below)
            return wanted - 2 * (before(sums, row) - first)

        # Find every child's quantile by bisection.
        pivot = start.repeat(2 * len(subset), axis=1)
        for digit in reversed(range(int(runs.sizes.max()).bit_length())):
            trial = np.minimum(pivot + 2**digit, end - 1)
            pivot += (above_less_below(units, trial) > 0) * (trial - pivot)
        loss = self.criterion.loss_about(
            positions[pivot], above_less_below(mass, pivot), above_less_below(units, pivot)
        )
        left, right = np.split(loss, 2, axis=1)
        n_left = subset_sums(self.n_rows[self.sets.starts[sets, None] + np.arange(size)])
        legal = self.criterion.large_enough(n_left, runs.sizes[:, None])
        merit: Floats = (2 - left - right) * legal
        return merit
