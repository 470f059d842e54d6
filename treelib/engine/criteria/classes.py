"""What the criteria for classes share; and entropy and misclassification."""

from abc import abstractmethod
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from treelib.arrays import TINY, TOLERANCE, Floats, Ints, gather
from treelib.engine.criteria.base import ONE
from treelib.engine.criteria.levels import Levels
from treelib.engine.criteria.summed import ALL, SummedCriterion, SummedLevels, Sums
from treelib.engine.groups import Groups, add_at, count_keys
from treelib.leaves.votes import EntropyVotes, MajorityVotes

#: With more classes than this, a category's levels are judged by only each node's heaviest.
MAX_ORDERINGS = 12


def _xlogx(x: Floats) -> Floats:
    return x * np.log2(x + TINY)


class ClassCriterion(SummedCriterion):
    """Predict the class proportions. The terms are the weights of every class but the first."""

    @staticmethod
    @abstractmethod
    def total_loss(weights: Floats) -> Floats:
        """Weight times impurity, from class weights stacked on the first axis."""

    def measure(self) -> None:
        self.n_classes = self.frontier.n_classes
        #: Numbers each row's pair of a node and a class.
        self.node_and_class = self.nodes.spread(np.arange(len(self.nodes)) * self.n_classes)
        self.node_and_class += self.frontier.y
        weight = self._by_class(self.frontier.weight)
        if self.frontier.weight is None:
            self.value = weight / self.frontier.node_weight[:, None]
        else:
            # Rounding must not decide a vote between 0.1 + 0.2 and 0.3.
            most = weight.max(axis=1, keepdims=True)
            weight = np.where(weight >= most * (1 - TOLERANCE / 100), most, weight)
            self.value = weight / weight.sum(axis=1, keepdims=True)
        self.impurity = self.total_loss(np.ascontiguousarray(self.value.T))

    def details(self) -> dict[str, NDArray[Any]]:
        if self.frontier.weight is None:
            return {}
        return {"tally": self._by_class(None).astype(np.int32)}

    def _by_class(self, weight: Floats | None) -> NDArray[Any]:
        """The rows or the weight of each class, one row a node."""
        totals = np.bincount(self.node_and_class, weight, len(self.nodes) * self.n_classes)
        return totals.reshape(len(self.nodes), self.n_classes)

    @cached_property
    def residual(self) -> Floats:  # type: ignore[override]
        """That of the second of two classes, which is the one that constraints are about."""
        return self.frontier.y - self.nodes.spread(self.value[:, 1])

    @cached_property
    def terms(self) -> list[Ints]:
        return [self.units * (self.frontier.y == k) for k in range(1, self.n_classes)]

    @property
    def n_sums(self) -> int:
        return self.weight_row + self.n_classes

    def sums_by_key(self, key: Ints, n_keys: int, positions: Ints | slice = ALL) -> Ints:
        """Add each row to its own class only, in time that does not grow with the classes."""
        key_and_class = key + (self.frontier.y[positions] + self.weight_row) * n_keys
        if self.frontier.weight is None:
            sums = count_keys(key_and_class, self.n_sums * n_keys)
        else:
            sums = count_keys(key, self.n_sums * n_keys)
            add_at(sums, key_and_class, self.units[positions])
        sums = sums.reshape(self.n_sums, n_keys)
        # The first class makes way for the whole weight.
        sums[self.weight_row] = sums[self.weight_row :].sum(axis=0)
        return sums

    @cached_property
    def node_sums(self) -> Ints:
        return self.sums_by_key(self.nodes.owner, len(self.nodes))

    def class_weights(self, sums: Sums) -> Ints:
        """From some sums, the weight of every class."""
        weights = np.array(sums[self.weight_row :])
        weights[0] -= weights[1:].sum(axis=0)
        return weights

    @cached_property
    def class_units(self) -> Ints:
        """Each class's weight in each node."""
        return self.class_weights(self.node_sums)

    @cached_property
    def per_loss(self) -> Floats:
        """One over each node's impurity; zero in a pure node, where all cuts tie."""
        loss = self.total_loss(self.class_units / self.node_units)
        return np.asarray((loss > 0) / np.maximum(loss, 1e-14))

    def gain(self, left: Sums, node: Ints) -> Floats:
        on_left = self.class_weights(left)
        totals = self.class_units.take(np.array(node, ndmin=on_left.ndim - 1), axis=1)
        inverse = 1 / self.node_units.take(node)
        loss = self.total_loss(on_left * inverse)
        loss += self.total_loss((totals - on_left) * inverse)
        return 1 - loss * self.per_loss.take(node)

    @cached_property
    def _pooled(self) -> tuple[Ints, Floats]:
        """The classes and their proportions, with all but each node's heaviest few made one."""
        if self.n_classes <= MAX_ORDERINGS:
            return self.frontier.y, self.value
        heaviest_first = (-self.value).argsort(axis=1, kind="stable")
        place = np.minimum(heaviest_first.argsort(axis=1), MAX_ORDERINGS)
        ordered = np.take_along_axis(self.value, heaviest_first, axis=1)
        value = np.add.reduceat(ordered, np.arange(MAX_ORDERINGS + 1), axis=1)
        return place.take(self.node_and_class), value

    def level_means(self, levels: SummedLevels) -> Floats:
        if self.n_classes <= MAX_ORDERINGS:
            return self.class_weights(levels.sums) / levels.sums[self.weight_row]
        weights = levels.total(self.frontier.share, self._pooled[0], MAX_ORDERINGS + 1)
        return np.asarray(weights / (weights.sum(axis=0) + TINY))

    def residual_sums(self, levels: Levels) -> tuple[Floats, Floats]:
        y, value = self._pooled
        share = self.frontier.share
        weights = levels.total(share, y, value.shape[1])
        sums = weights - weights.sum(axis=0) * value.T.take(levels.node_of_level, axis=1)
        distance = 1 - 2 * value + np.square(value).sum(axis=1, keepdims=True)
        return sums, self.nodes.sum(share * share * distance[self.nodes.owner, y])

    def orderings(self, means: Floats) -> list[Floats]:
        if len(means) == 2:
            return [means[1]]
        return list(means[:MAX_ORDERINGS])


class ByClass(ClassCriterion):
    """A loss with one term a class, scanned in time that does not grow with the classes.

    A row that crosses to the left changes only its own class's term, and by an amount that
    depends only on how much of that class crossed before it. So sort each order by class, find
    those changes, put them back in order, and combine them.
    """

    @abstractmethod
    def changes(self, before: Ints, after: Ints, total: Ints, inverse: Floats) -> list[Ints]:
        """How the terms change as a class's weight on the left goes from before to after."""

    @abstractmethod
    def children_loss(self, changes: list[Ints], order: Ints) -> Floats:
        """The two children's loss at each cut, from each row's changes in that order."""

    def scan(self, order: Ints) -> Floats:
        by_class = gather(self._labels, order).argsort(axis=1, kind="stable")
        by_class += np.arange(0, order.size, order.shape[1])[:, None]
        if self.frontier.weight is None:
            changes = self._unweighted_changes
        else:
            runs, totals, total, inverse = self._runs
            own = gather(self.units, gather(order, by_class))
            after = runs.accumulate(own.copy(), totals)
            changes = self.changes(after - own, after, total, inverse)
        in_order: list[Ints] = []
        for change in changes:
            in_order.append(np.empty(order.shape, dtype=np.int64))
            in_order[-1].ravel()[by_class] = change
        factor, offset = self._loss_to_merit
        merit = self.children_loss(in_order, order)
        merit *= factor
        merit += offset
        return merit

    @cached_property
    def _labels(self) -> Ints:
        return self.frontier.y.astype(np.min_scalar_type(self.n_classes))

    @cached_property
    def _runs(self) -> tuple[Groups, Ints, Ints, Floats]:
        """The runs of one class in one node, sorted by class; their weights; the nodes' scales."""
        by_class = self._labels.argsort(kind="stable")
        runs = Groups.of(self.node_and_class.take(by_class))
        totals = runs.sum(self.units.take(by_class))
        inverse = self.nodes.spread(1 / self.node_units).take(by_class)
        return runs, totals, runs.spread(totals), inverse

    @cached_property
    def _unweighted_changes(self) -> list[Ints]:
        runs, _, total, inverse = self._runs
        return self.changes(runs.count - 1, runs.count, total, inverse)

    @cached_property
    def _loss_to_merit(self) -> tuple[Floats, Floats]:
        legal = self.can_cut.astype(float)
        return self.nodes.spread(-self.per_loss) * legal, 2 * legal


class Entropy(ByClass):
    """The impurity is the entropy of the proportions, in bits."""

    leaves = EntropyVotes
    #: Entropy can pass 1, so its whole numbers count in coarser units.
    _UNIT = ONE / 4

    @staticmethod
    def total_loss(weights: Floats) -> Floats:
        loss: Floats = _xlogx(weights.sum(axis=0)) - _xlogx(weights).sum(axis=0)
        return loss

    def extra_loss(self, value: Floats, exponent: int) -> Floats:
        log_ratio = np.log2(self.value + TINY) - np.log2(value + TINY)
        return np.asarray((self.value * log_ratio).sum(axis=1))

    def changes(self, before: Ints, after: Ints, total: Ints, inverse: Floats) -> list[Ints]:
        def both_sides(units: Ints) -> Ints:
            terms = _xlogx(units * inverse) + _xlogx((total - units) * inverse)
            return (terms * self._UNIT).astype(np.int64)

        return [both_sides(after) - both_sides(before)]

    def children_loss(self, changes: list[Ints], order: Ints) -> Floats:
        (change,) = changes
        np.add.accumulate(change, axis=1, out=change)  # zero again after every node
        loss = np.multiply(change, -1 / self._UNIT, dtype=float)
        if self.frontier.weight is None:
            loss += self._unweighted_rest
        else:
            loss += self._rest(order)
        return loss

    def _rest(self, order: Ints) -> Floats:
        """The part of the loss that does not depend on which classes have crossed."""
        share_left, share_right = self.child_shares(order)
        return self.nodes.spread(self.impurity) + _xlogx(share_left) + _xlogx(share_right)

    @cached_property
    def _unweighted_rest(self) -> Floats:
        return self._rest(self.nodes.index)


class Misclassification(ByClass):
    """The impurity is the share of the weight outside the largest class."""

    leaves = MajorityVotes

    @staticmethod
    def total_loss(weights: Floats) -> Floats:
        loss: Floats = weights.sum(axis=0) - weights.max(axis=0)
        return loss

    def extra_loss(self, value: Floats, exponent: int) -> Floats:
        decided = self.value[np.arange(len(value)), value.argmax(axis=1)]
        return np.asarray(self.value.max(axis=1) - decided)

    def changes(self, before: Ints, after: Ints, total: Ints, inverse: Floats) -> list[Ints]:
        """The weight of a row's own class up to that row, and from that row on."""
        return [after, total - before]

    def children_loss(self, changes: list[Ints], order: Ints) -> Floats:
        up_to, from_here = changes
        # Complex numbers compare by their real parts first, so each node starts a new maximum.
        node = self.nodes.owner
        largest = np.maximum.accumulate(node + 1j * up_to, axis=1).imag
        backwards = (1j * from_here - node)[:, ::-1]
        largest_from_here = np.maximum.accumulate(backwards, axis=1).imag[:, ::-1]
        largest[:, :-1] += largest_from_here[:, 1:]
        return np.asarray(1 - largest / self.nodes.spread(self.node_units))
