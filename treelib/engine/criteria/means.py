"""Criteria whose best constant is the mean: squared error and Poisson deviance."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from treelib.arrays import TINY, Bools, Floats, Ints
from treelib.engine.criteria.base import ONE
from treelib.engine.criteria.summed import SummedCriterion, SummedLevels, Sums, VarianceCriterion
from treelib.engine.frontier import Frontier
from treelib.leaves.amounts import Means, Rates, deviance


def rescale(frontier: Frontier) -> tuple[Floats, Ints]:
    """The target with each node's largest power of two taken out, and those powers."""
    nodes = frontier.nodes
    largest = np.maximum(-frontier.y.take(nodes.starts), frontier.y.take(nodes.ends - 1))
    exponent = np.frexp(largest)[1]
    return np.ldexp(frontier.y, nodes.spread(-exponent)), exponent


class MeanCriterion(SummedCriterion):
    """Predict the mean. The last term is the residual, in standard deviations."""

    def measure(self) -> None:
        y, self.exponent = rescale(self.frontier)
        # Subtracting a nearby value is exact: beside 1e9, 1e9 + 1 becomes 1.
        anchor = y.take(self.nodes.starts)
        y -= self.nodes.spread(anchor)
        shift = self.frontier.mean(y)
        y -= self.nodes.spread(shift)
        self.residual = y
        self.mean = anchor + shift
        self.value = np.ldexp(self.mean, self.exponent)
        self.variance = self.frontier.mean(y * y)
        self.impurity = self.variance

    def details(self) -> dict[str, NDArray[Any]]:
        spread = np.sqrt(self.variance)
        details = {"spread": np.ldexp(spread, self.exponent)}
        if self.leaves is Means:
            cubes = np.square(self.residual)
            cubes *= self.residual
            details["skewness"] = self.frontier.mean(cubes) / (spread * self.variance + TINY)
        return details

    @cached_property
    def whole(self) -> Ints:
        """The whole residuals."""
        return self.whole_residuals(self.residual, np.sqrt(self.variance + TINY))

    @property
    def terms(self) -> list[Ints]:
        return [self.whole]

    def level_means(self, levels: SummedLevels) -> Floats:
        share = levels.sums[self.weight_row] / self.node_units.take(levels.node_of_level)
        return 2 + levels.sums[-1:] / (share * ONE)


class SquaredError(MeanCriterion, VarianceCriterion):
    """The impurity is the variance."""

    leaves = Means

    def extra_loss(self, value: Floats, exponent: int) -> Floats:
        return np.square(np.ldexp(value, -exponent) - np.ldexp(self.value, -exponent))

    def gain(self, left: Sums, node: Ints) -> Floats:
        total = left[-1] * (self.node_units / ONE).take(node)
        return self.gain_from(np.square(total, out=total), left, node)

    def scan(self, order: Ints) -> Floats:
        total = self.running_residual(self.whole, order)
        return self.merit_from(np.square(total, out=total), order)


class Poisson(MeanCriterion):
    """The impurity is half the mean Poisson deviance. No child's mean may be zero."""

    leaves = Rates

    def measure(self) -> None:
        super().measure()
        mean = self.mean + TINY
        relative = self.frontier.mean(deviance(self.residual / self.nodes.spread(mean)))
        self._per_loss = 1 / (relative + 1e-100)
        self._variation = np.sqrt(self.variance) / mean
        self._has_zeros = not self.frontier.y.take(self.nodes.starts).all()
        self.impurity = relative * self.mean

    def extra_loss(self, value: Floats, exponent: int) -> Floats:
        rate = np.ldexp(value, -exponent)
        own = np.ldexp(self.value, -exponent)
        rate = np.maximum(rate, 1e-12 * own + TINY)
        return rate * deviance((own - rate) / rate)

    @cached_property
    def terms(self) -> list[Ints]:
        if self._has_zeros:
            return [(self.frontier.y > 0).astype(np.int64), self.whole]
        return [self.whole]

    def legal(self, left: Sums, node: Ints) -> Bools:
        legal = super().legal(left, node)
        if not self._has_zeros:
            return legal
        n_positive = left[-2]
        return legal & (n_positive > 0) & (n_positive < self.node_sums[-2].take(node))

    def gain(self, left: Sums, node: Ints) -> Floats:
        total = self.node_units.take(node)
        weight = left[self.weight_row]
        excess = left[-1] * (self._variation / ONE).take(node)
        # An empty child gets a little weight, to divide by.
        gain = self._fall(excess, weight / total + 1e-30, (total - weight) / total + 1e-30)
        gain *= self._per_loss.take(node)
        return gain

    def scan(self, order: Ints) -> Floats:
        variation, per_loss, n_positive = self._by_position
        excess = self.running_residual(self.whole, order)
        excess *= variation
        merit = self._fall(excess, *self.child_shares(order))
        merit *= per_loss
        merit += 1
        legal = self.can_cut
        if self._has_zeros:
            on_left = self.running(self.terms[0], self.node_sums[-2], order)
            legal = legal & (on_left > 0) & (on_left < n_positive)
        merit *= legal
        return merit

    @cached_property
    def _by_position(self) -> tuple[Floats, Floats, Ints]:
        spread = self.nodes.spread
        return spread(self._variation / ONE), spread(self._per_loss), spread(self.node_sums[-2])

    def _fall(self, excess: Floats, share_left: Floats, share_right: Floats) -> Floats:
        """The fall in loss over the mean, if the left child has this excess share of the events."""
        if self._variation.min() < 1e-4:  # the logarithms below would nearly cancel
            left = share_left * deviance(excess / share_left)
            return left + share_right * deviance(-excess / share_right)
        fall = _events_log_ratio(excess, share_left)
        fall += _events_log_ratio(-excess, share_right)
        return fall


def _events_log_ratio(excess: Floats, share: Floats) -> Floats:
    """A child's share of the events, times the logarithm of its rate over its parent's."""
    result = excess / share
    np.maximum(result, 1e-16 - 1, out=result)
    np.log1p(result, out=result)
    result *= share + excess
    return result
