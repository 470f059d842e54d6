"""Quantile loss: a criterion, and the kind of leaf that goes with it."""

from dataclasses import dataclass

import numpy as np

from treelib.arrays import Floats
from treelib.engine.criteria.ranks import RankCriterion
from treelib.leaves.amounts import Amounts, QuantileSummary


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Quantiles(Amounts):
    """Predict a quantile q. Pay q for each unit that the truth lies above it, and 1 - q below."""

    criterion, loss_name, power = "quantile", "mean quantile loss", 1
    options = ("quantile",)

    quantile: float = 0.5

    @property
    def statistic(self) -> str:
        return f"{self.quantile:g} quantile"

    def loss(self, y: Floats, value: Floats) -> Floats:
        return np.maximum(self.quantile * (y - value), (1 - self.quantile) * (value - y))

    def summary(self) -> QuantileSummary:
        return QuantileSummary(self, self.quantile)


class QuantileLoss(RankCriterion):
    """Predict a quantile; the impurity is the mean quantile (or pinball) loss."""

    leaves = Quantiles
    factor = 0.5

    def measure(self) -> None:
        self.share_below = self.settings.options["quantile"]
        super().measure()
