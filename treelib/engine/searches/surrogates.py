"""CART's way with gaps: choose a split on the rows that have its column, then find stand-ins."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from treelib.arrays import TINY, TOLERANCE, Bools, Floats, Ints, pick
from treelib.engine.criteria.base import Criterion
from treelib.engine.criteria.summed import SummedCriterion, Sums
from treelib.engine.frontier import Frontier
from treelib.engine.limits import Settings
from treelib.engine.questions import narrowed, questions_for
from treelib.engine.searches.base import Offer, Offers, RowMove, Search, first_best
from treelib.engine.searches.drawn import DrawnSearch
from treelib.leaves.votes import MajorityVotes
from treelib.routing import goes_left
from treelib.splits import MAX_SURROGATES, NONE, Splits
from treelib.tables.sample import Sample

_AGREEMENT = Settings("agreement", min_samples_leaf=2)


@dataclass(eq=False)
class PresentOnly:
    """Searches one column on the rows that have it. The gain is their total, not scaled up."""

    tracks: Ints
    search: Search
    present: Bools

    def offer(self, criterion: Criterion) -> Offer:
        """Run the search on a frontier of just those rows."""
        frontier = criterion.frontier
        merit = np.zeros((1, len(frontier.nodes)))
        left = np.zeros(len(self.present), dtype=bool)
        if not self.present.any():
            return Offer(merit, lambda _: left)
        move, nodes = RowMove.keeping(frontier, self.present)
        part = criterion.on(move.frontier)
        offer = self.search.moved(move).offer(part)
        exponent = np.broadcast_to(criterion.exponent, len(frontier.nodes))[nodes]
        share = move.frontier.node_weight / frontier.node_weight[nodes]
        share *= part.scaled_impurity(exponent) / (criterion.impurity[nodes] + TINY)
        merit[:, nodes] = (1 + (offer.merit - 1) * share) * (offer.merit > 0)

        def find_left(track: Ints) -> Bools:
            left[move.source] = offer.left(track[nodes])
            return left

        return Offer(merit, find_left)

    def moved(self, move: RowMove) -> "PresentOnly":
        """Follow the rows."""
        return PresentOnly(self.tracks, self.search.moved(move), self.present.take(move.source))


class Agreement(SummedCriterion):
    """The "gain" is the share of the weight that a cut, or its reverse, sends the target's way."""

    leaves = MajorityVotes

    def measure(self) -> None:
        self.value = self.impurity = np.ones(len(self.nodes))
        self.residual = self.frontier.y.astype(float)

    @cached_property
    def terms(self) -> list[Ints]:
        return [self.units * (2 * self.frontier.y - 1)]

    def gain(self, left: Sums, node: Ints) -> Floats:
        margin = np.abs(2 * left[-1] - self.node_sums[-1].take(node))
        gain: Floats = margin * (0.5 / self.node_units).take(node)
        gain += 0.5
        return gain


def ask_with_surrogates(
    sample: Sample, frontier: Frontier, searches: Sequence[Search], primary: Ints, left: Bools
) -> tuple[list[Splits], Bools, Bools]:
    """Each node's questions, primary first; if its majority goes left; and if it has gaps.

    Rows that lack the primary get their side in ``left``.
    """
    nodes = frontier.nodes
    splits = primary != NONE
    x = pick(sample.X, frontier.rows, nodes.spread(primary))
    gaps = np.isnan(x) & nodes.spread(splits)
    known = nodes.spread(splits) & ~gaps
    on_left = frontier.total(known & left)
    on_right = frontier.total(known & ~left)
    majority_left = splits & (on_left >= on_right * (1 - TOLERANCE))
    with_majority = (left == nodes.spread(majority_left)).view(np.int8)
    move, split_nodes = RowMove.keeping(replace(frontier, y=with_majority, n_classes=0), known)
    if isinstance(searches[0], DrawnSearch):  # any column may stand in, drawn or not
        searches = searches[0].eager
    if not known.all():
        searches = [search.moved(move) for search in searches]
    lacking = frontier.rows[gaps], nodes.owner[gaps]
    questions = [questions_for(sample, nodes, primary, x, left)]
    for feature, cut in _best_agreements(sample, move.frontier, searches, primary[split_nodes]):
        question = _surrogate(sample, move.frontier, feature, cut, left[move.source])
        question = Splits.gather(len(nodes), [(split_nodes, question)])
        if gaps.any():  # it must place the rows that lack the primary, so they limit its rounding
            question = narrowed(question, sample.X, *lacking)
        questions.append(question)
    left[gaps] = goes_left(questions, majority_left, sample.X, *lacking, x[gaps])
    return questions, majority_left, nodes.max(gaps)


def _best_agreements(
    sample: Sample, frontier: Frontier, searches: Sequence[Search], primary: Ints
) -> Iterator[tuple[Ints, Bools]]:
    """Best first, each node's other columns and their cuts, while they beat the majority side.

    The frontier's target is 1 for rows on that side. In this mode each column is one track.
    """
    if sample.directions is not None:
        # As a stand-in, a constrained column would move a row between children that have no order.
        searches = [each for each in searches if not sample.directions[each.tracks].any()]
    offers = Offers(searches, Agreement(frontier, _AGREEMENT), len(sample.columns))
    merit = offers.merit
    node = np.arange(len(frontier.nodes))
    merit[primary, node] = 0
    to_beat = 1 + frontier.total(frontier.y == 1) / frontier.node_weight + TOLERANCE
    for _ in range(MAX_SURROGATES):
        feature, best = first_best(merit)
        useful = best > to_beat
        if not useful.any():
            return
        merit[feature, node] = 0
        yield np.where(useful, feature, NONE), offers.left(feature)


def _surrogate(
    sample: Sample, frontier: Frontier, feature: Ints, cut: Bools, left: Bools
) -> Splits:
    """The question behind a cut, turned round where that agrees better with the primary."""
    x = pick(sample.X, frontier.rows, frontier.nodes.spread(feature))
    present = ~np.isnan(x)
    agrees = cut == left
    reverse = frontier.total(present & ~agrees) > frontier.total(present & agrees)
    question = questions_for(sample, frontier.nodes, feature, x, cut)
    node, value, side = question.levels.T
    levels = np.column_stack([node, value, np.where(reverse[node], -side, side)])
    return replace(question, reverse=reverse & ~np.isnan(question.threshold), levels=levels)
