"""Sorting a table once, for all the trees that are grown on it."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from treelib.arrays import Bools, Floats, Ints, gather
from treelib.engine.criteria import CRITERIA
from treelib.engine.frontier import Frontier
from treelib.engine.groups import keep_freed_memory
from treelib.engine.limits import Settings
from treelib.engine.monotone import reweigh
from treelib.engine.tracks import CategoryTrack, OrderedTrack, ordered_tracks
from treelib.leaves.votes import class_costs
from treelib.tables.sample import Sample


class Prepared:
    """A sample with its rows sorted by target, and each column's tracks in that order of rows.

    ``sample`` is the one that was ``given``, with any costs taken into its weights. That is what
    CART calls altering the priors.
    """

    def __init__(self, sample: Sample, settings: Settings) -> None:
        keep_freed_memory()
        self.given = sample
        self.settings = settings
        if sample.costs is not None:
            weight = class_costs(sample.costs).take(sample.y)
            if sample.weight is not None:
                weight *= sample.weight
            sample = replace(sample, weight=weight)
        self.sample = sample
        self.whole = Frontier.whole(sample)
        weighted = sample.weight is not None
        self.criterion = CRITERIA[settings.criterion].fastest(sample.n_classes, weighted)

    @cached_property
    def tracks(self) -> list[CategoryTrack | OrderedTrack]:
        """Every column's tracks."""
        tracks: list[CategoryTrack | OrderedTrack] = []
        for feature, n_levels in enumerate(self.sample.n_levels.tolist()):
            x = self._values(feature)
            if n_levels > 2:  # two levels have just one order
                tracks.append(CategoryTrack.of(feature, x, n_levels))
            else:
                direction = self.direction(feature)
                tracks += ordered_tracks(feature, x, self.whole.weight, direction, self.settings)
        return tracks

    @cached_property
    def feature_of(self) -> Ints:
        """The column behind each track."""
        return np.array([track.feature for track in self.tracks])

    def with_settings(self, **limits: Any) -> Self:
        """The same sorted table, with other limits on growth."""
        other = copy(self)
        other.tracks = self.tracks
        other.settings = replace(self.settings, **limits)
        return other

    def direction(self, feature: int) -> int:
        """That of a column's monotone constraint, or 0."""
        if self.sample.directions is None:
            return 0
        return int(self.sample.directions[feature])

    def present(self, feature: int) -> Bools:
        """Whether each row has a value in a column."""
        return ~np.isnan(self._values(feature))

    def _values(self, feature: int) -> Floats:
        return gather(self.sample.X[:, feature], self.whole.rows)

    def roots(
        self, subsets: Sequence[Ints], bounds: Floats | None = None
    ) -> tuple[Frontier, Ints | None]:
        """A root for each set of rows, and their positions in ``whole``; or one root for all rows.

        Under monotone constraints the roots may be given ``bounds``, as ``Leaves`` has them.
        """
        roots, source = replace(self.whole), None
        if subsets:
            parts = [self._positions(rows) for rows in subsets]
            source = np.concatenate(parts)
            roots = self.whole.take(source, np.array([len(part) for part in parts]))
        if self.sample.directions is not None:
            if bounds is None:
                widest = [0.0, 1.0] if self.sample.n_classes else [-np.inf, np.inf]
                bounds = np.tile(widest, (len(roots.nodes), 1))
            roots.bounds = bounds
            if self.sample.costs is not None:
                first, second = class_costs(self.sample.costs)
                roots.bounds = reweigh(bounds, second / first)
        return roots, source

    def _positions(self, rows: Ints) -> Ints:
        times = np.bincount(rows, minlength=len(self.sample.y))
        return self.whole.nodes.index.repeat(times.take(self.whole.rows))
