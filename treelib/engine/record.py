"""Keeping what each batch of nodes decided, and making a ``Tree`` of it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from treelib.arrays import TOLERANCE, Bools, Floats, Ints, pick
from treelib.engine.criteria import Criterion
from treelib.engine.frontier import Frontier
from treelib.engine.groups import BLOCK, Groups
from treelib.engine.monotone import reweigh
from treelib.engine.prepare import Prepared
from treelib.engine.questions import questions_for
from treelib.leaves import Leaves
from treelib.leaves.bounds import bounded_part, clip
from treelib.leaves.votes import class_costs
from treelib.splits import NONE, Splits
from treelib.tree import Tree, by_depth


class _Pile:
    """Arrays that wait to be handled together, since each NumPy call has its price."""

    def __init__(self) -> None:
        self.parts: dict[str, list[NDArray[Any]]] = defaultdict(list)
        self.n_rows = 0

    def add(self, **arrays: NDArray[Any] | None) -> None:
        """Add to the arrays of these names."""
        for name, array in arrays.items():
            if array is not None:
                self.parts[name].append(array)
                self.n_rows += len(array) * (name == "rows")

    @property
    def is_large(self) -> bool:
        """Whether it has enough rows to be worth handling."""
        return self.n_rows > BLOCK // 4

    def empty(self) -> dict[str, NDArray[Any]]:
        """Take out the arrays of each name, joined."""
        self.n_rows = 0
        return {name: np.concatenate(self.parts.pop(name)) for name in list(self.parts)}


class Record:
    """The nodes of some growing trees, under provisional numbers. The roots come first."""

    def __init__(self, table: Prepared, roots: Groups) -> None:
        self.table = table
        self.sample = table.sample
        self._n_roots = len(roots)
        self._n_nodes = len(roots)
        self._measures = _Pile()
        self._cuts = _Pile()
        self._leaves = _Pile()
        most_nodes = len(roots) + 2 * roots.length
        #: Each node's left child and right child; 0 at a leaf.
        self._children = np.zeros((2, most_nodes), dtype=np.int32)
        self._gap_left, self._gap_learnt = np.zeros((2, most_nodes), dtype=bool)
        #: The primary questions of some nodes, then their first surrogates, and so on.
        self._questions: dict[int, list[tuple[Ints, Splits]]] = {0: []}

    def measure(self, nodes: Ints, frontier: Frontier) -> Criterion:
        """Apply the criterion to some nodes, and keep what they would be as leaves."""
        criterion = self.table.criterion(frontier, self.table.settings)
        exponent = self.sample.exponent
        impurity = criterion.scaled_impurity(exponent)
        if frontier.bounds is not None:
            # Pruning must see the loss of the value that a leaf would really predict.
            clipped = clip(criterion.value, frontier.bounds)
            is_clipped = bounded_part(clipped) != bounded_part(criterion.value)
            if is_clipped.any():
                impurity += is_clipped * criterion.extra_loss(clipped, exponent).clip(0)
        self._measures.add(
            nodes=nodes,
            n_rows=frontier.nodes.sizes,
            weight=frontier.node_weight,
            value=criterion.value,
            scaled_impurity=impurity,
            bounds=frontier.bounds,
            **criterion.details(),
        )
        return criterion

    def add_leaves(self, nodes: Ints, sizes: Ints, bounds: Floats | None, rows: Ints) -> None:
        """Keep nodes that will not be split, to be measured with others."""
        self._leaves.add(nodes=nodes, sizes=sizes, bounds=bounds, rows=rows)
        if self._leaves.is_large:
            self._measure_leaves()

    def add_cuts(self, nodes: Ints, frontier: Frontier, feature: Ints, left: Bools) -> None:
        """Keep which rows each node sends left, to be described with others."""
        sizes = frontier.nodes.sizes
        self._cuts.add(nodes=nodes, sizes=sizes, feature=feature, left=left, rows=frontier.rows)
        if self._cuts.is_large:
            self._describe_cuts()

    def add_questions(
        self, nodes: Ints, questions: Sequence[Splits], gap_left: Bools, had_gaps: Bools
    ) -> None:
        """Keep finished questions, primary first, and the side for rows that can answer none."""
        for rank, question in enumerate(questions):
            self._questions.setdefault(rank, []).append((nodes, question))
        self._gap_left[nodes] = gap_left
        self._gap_learnt[nodes] = had_gaps

    def add_children(self, nodes: Ints, splits: Bools) -> Ints:
        """Number some nodes' left children, then their right. Only those that split have any."""
        children = np.arange(self._n_nodes, self._n_nodes + 2 * len(nodes))
        self._n_nodes += len(children)
        self._children[:, nodes] = children.reshape(2, -1) * splits
        return children

    def tree(self) -> tuple[Tree, Ints]:
        """The finished trees, and the provisional number of each of their nodes."""
        self._describe_cuts()
        self._measure_leaves()
        first, second = self._children[:, : self._n_nodes]
        kept, left, right = by_depth(first, second, first > 0, self._n_roots)
        number = np.empty(self._n_nodes, dtype=np.intp)
        number[kept] = np.arange(len(kept))
        splits, *surrogates = (
            Splits.gather(len(kept), [(number[nodes], part) for nodes, part in parts])
            for parts in self._questions.values()
        )
        tree = Tree(
            columns=self.sample.columns,
            left=left,
            right=right,
            splits=splits,
            surrogates=tuple(surrogates),
            gap_left=self._gap_left[kept],
            gap_learnt=self._gap_learnt[kept],
            leaves=self.leaves(number),
            n_roots=self._n_roots,
        )
        return with_default_gap_sides(tree), kept

    def _describe_cuts(self) -> None:
        cuts = self._cuts.empty()
        if not cuts:
            return
        nodes, feature, left = cuts["nodes"], cuts["feature"], cuts["left"]
        groups = Groups(cuts["sizes"])
        x = pick(self.sample.X, cuts["rows"], groups.spread(feature))
        self._questions[0].append((nodes, questions_for(self.sample, groups, feature, x, left)))
        if self.sample.has_gaps:
            gaps = np.isnan(x)
            self._gap_left[nodes] = groups.max(gaps & left)
            self._gap_learnt[nodes] = groups.max(gaps) & (feature != NONE)

    def _measure_leaves(self) -> None:
        leaves = self._leaves.empty()
        if leaves:
            frontier = Frontier.of(self.sample, leaves["rows"], Groups(leaves["sizes"]))
            frontier.bounds = leaves.get("bounds")
            self.measure(leaves["nodes"], frontier)

    def leaves(self, number: Ints) -> Leaves:
        """The nodes that were measured, given the final number of each provisional one."""
        fields: dict[str, Any] = self._measures.empty()
        place = number.take(fields.pop("nodes"))
        source = np.empty_like(place)
        source[place] = np.arange(len(place))
        for name, array in fields.items():
            fields[name] = array.take(source, axis=0)
        if self.sample.costs is not None:
            fields |= self._without_costs(fields, self.sample.costs)
        if "bounds" in fields:
            fields["unshrunk"] = fields["value"]
            fields["value"] = clip(fields["value"], fields["bounds"])
        kind = self.table.criterion.leaves
        fields |= vars(self.sample.target) | dict(self.table.settings.options)
        return kind(**fields, exponent=kind.power * self.sample.exponent)

    def _without_costs(self, fields: dict[str, Any], costs: Floats) -> dict[str, Any]:
        """The fields that change when the costs are taken out of the weights again."""
        cost = class_costs(costs)
        if self.table.given.weight is None:
            weights = fields["tally"].astype(float)
        else:
            weights = fields["value"] * fields["weight"][:, None] / cost
        total = weights.sum(axis=1)
        changed = {"value": weights / total[:, None], "weight": total, "costs": costs}
        if "bounds" in fields:
            changed["bounds"] = reweigh(fields["bounds"], cost[0] / cost[1])
        return changed


def with_default_gap_sides(tree: Tree) -> Tree:
    """The tree in which gaps go to the heavier child, unless the node learnt a side for them."""
    heavier_left = tree.weight[tree.left] >= tree.weight[tree.right] * (1 - TOLERANCE)
    gap_left = np.where(tree.gap_learnt, tree.gap_left, heavier_left & ~tree.is_leaf)
    return replace(tree, gap_left=gap_left)
