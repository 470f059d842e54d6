"""Gini impurity, in one form for few classes and in another for many."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from treelib.arrays import TINY, Floats, Ints, gather
from treelib.engine.criteria.base import ONE, Criterion
from treelib.engine.criteria.classes import ByClass, ClassCriterion
from treelib.engine.criteria.summed import Sums, VarianceCriterion
from treelib.leaves.votes import GiniVotes


class Gini(ClassCriterion, VarianceCriterion):
    """The impurity is 1 minus the sum of the squared proportions.

    That is the sum of the variances of the classes' indicators, so each is scanned in turn.
    """

    leaves = GiniVotes

    @classmethod
    def fastest(cls, n_classes: int, weighted: bool) -> type[Criterion]:
        most = 10 if weighted else 5
        return cls if 2 <= n_classes <= most else ManyClassGini

    @staticmethod
    def total_loss(weights: Floats) -> Floats:
        total = weights.sum(axis=0)
        loss: Floats = (weights * (total - weights)).sum(axis=0) / (total + TINY)
        return loss

    def extra_loss(self, value: Floats, exponent: int) -> Floats:
        return np.asarray(np.square(value - self.value).sum(axis=1))

    def scan(self, order: Ints) -> Floats:
        order = order.astype(np.intp, copy=False)
        sums = (self.running_residual(whole, order) for whole in self._whole)
        return self.merit_from(self._sum_of_squares(sums), order)

    def gain(self, left: Sums, node: Ints) -> Floats:
        weight, *classes = left[self.weight_row :]
        proportions = self.value.T[1:].take(node, axis=1)
        sums = (own - weight * share for own, share in zip(classes, proportions, strict=True))
        square = self._sum_of_squares(sums)
        square *= (1 / np.square(self._scale)).take(node)
        return self.gain_from(square, left, node)

    def _sum_of_squares(self, sums: Iterator[Floats]) -> Floats:
        """From the sums of residuals of every class but the first, whose own is minus theirs."""
        total = next(sums)
        if self.n_classes == 2:
            return np.square(total, out=total)
        squares = total * total
        for own in sums:
            total += own
            squares += np.square(own, out=own)
        squares += np.square(total, out=total)
        return squares

    @cached_property
    def _scale(self) -> Floats:
        """The root of the impurity; or of half of it, since one of two classes stands for both."""
        variance = self.impurity / 2 if self.n_classes == 2 else self.impurity
        return np.sqrt(variance + 1e-200)

    @cached_property
    def _whole(self) -> list[Ints]:
        """The whole residuals of every class's indicator but the first."""
        # Adding up the other classes keeps a tiny residual exact, where 1 - p would not.
        others = self.value @ (1 - np.eye(self.n_classes))
        wholes = []
        for k in range(1, self.n_classes):
            by_class = -self.value[:, k].repeat(self.n_classes)
            by_class[k :: self.n_classes] = others[:, k]
            residual = gather(by_class, self.node_and_class)
            wholes.append(self.whole_residuals(residual, self._scale))
        return wholes


class ManyClassGini(ByClass):
    """The same, from running sums of each child's squared class weights."""

    leaves = GiniVotes
    total_loss = staticmethod(Gini.total_loss)

    def changes(self, before: Ints, after: Ints, total: Ints, inverse: Floats) -> list[Ints]:
        left = _square(after, inverse) - _square(before, inverse)
        right = _square(total - after, inverse) - _square(total - before, inverse)
        return [left, right]

    def children_loss(self, changes: list[Ints], order: Ints) -> Floats:
        squares, squares_by_position = self._squares
        left = self.nodes.accumulate(changes[0], squares)
        right = self.nodes.accumulate(changes[1], -squares)
        right += squares_by_position
        share_left, share_right = self.child_shares(order)
        loss = left / share_left
        loss += right / share_right
        loss *= -1 / ONE
        loss += 1
        return loss

    @cached_property
    def _squares(self) -> tuple[Ints, Ints]:
        squares = _square(self.class_units, 1 / self.node_units).sum(axis=0)
        return squares, self.nodes.spread(squares)


def _square(units: Ints, inverse: Floats) -> Ints:
    """The square of a share of a node's weight, as a whole number."""
    return (np.square(units * inverse) * ONE).astype(np.int64)
