import numpy as np
import pandas as pd
import pytest

from figures_src import beyond
from treelib import TreeClassifier, TreeRegressor, datasets
from treelib.variants import ModelTreeRegressor, ObliqueTreeClassifier

POINTS = pd.DataFrame(np.random.default_rng(0).uniform(-1, 1, (300, 2)), columns=["a", "b"])
SLANTED = POINTS, np.where(POINTS["b"] > POINTS["a"], "above", "below")
WAVE = pd.DataFrame(datasets.wave().X, columns=["x"]), datasets.wave().y
EXAMPLES = {
    "bounds": lambda: beyond.bounds(beyond.cancer_search()),
    "does_it_carry": lambda: beyond.does_it_carry(beyond.moons_errors(n_samples=5)),
    "slanted": lambda: beyond.slanted(
        TreeClassifier().fit(*SLANTED), ObliqueTreeClassifier(1).fit(*SLANTED), *SLANTED
    ),
    "steps_and_lines": lambda: beyond.steps_and_lines(
        TreeRegressor(max_leaf_nodes=8).fit(*WAVE),
        ModelTreeRegressor(3, min_samples_leaf=10).fit(*WAVE),
        *WAVE,
    ),
}


def named(ax, label):
    return [line.get_xydata() for line in ax.lines if line.get_label() == label]


def test_only_the_greedy_tree_has_a_ringed_mistake():
    greedy, optimal = (
        [line.get_xdata()[0] for line in ax.lines if line.get_marker() == "o"]
        for ax in beyond.greedy_and_optimal().axes
    )
    assert (greedy, optimal) == ([15], [])


def test_each_bound_lies_between_the_optimum_and_the_cuts_that_it_rules_out():
    (ax,) = EXAMPLES["bounds"]().axes
    (every,), (tried,) = named(ax, "every cut"), named(ax, "cuts tried")
    assert every[:, 1].min() == tried[:, 1].min() == 22
    assert len(tried) < len(every) / 10
    skipped = 0
    for (start, bound), (end, _) in ax.collections[0].get_segments():
        between = every[(start < every[:, 0]) & (every[:, 0] < end), 1]
        assert 22 <= bound <= between.min()
        skipped += len(between)
    assert skipped + len(tried) == len(every)


def test_the_saving_is_the_gap_between_the_mean_errors():
    errors = beyond.moons_errors(n_samples=3)
    assert (errors[:, :, 1, 0] <= errors[:, :, 0, 0]).all()
    means, saved = beyond.does_it_carry(errors).axes
    for bars, rows in zip(saved.containers, ("training", "population"), strict=True):
        greedy, optimal = (named(means, f"{tree}, {rows}")[0] for tree in ("greedy", "optimal"))
        assert bars.lines[0].get_xydata()[:, 1] == pytest.approx((greedy - optimal)[:, 1])


def test_the_oblique_cut_is_drawn_near_the_diagonal():
    stairs, oblique = EXAMPLES["slanted"]().axes
    assert f"{len(stairs.collections[0].get_paths())} leaves" in stairs.get_title("left")
    first, second = ({tuple(corner) for corner in leaf.get_xy()} for leaf in oblique.patches)
    x1, x2 = np.array(list(first & second)).T
    assert np.ptp(x1) > 1.9 and np.abs(x2 - x1).max() < 0.2


def test_a_deeper_oblique_tree_is_drawn_with_one_polygon_for_each_leaf():
    xor = POINTS, np.where(POINTS["a"] * POINTS["b"] > 0, "same", "mixed")
    model = ObliqueTreeClassifier(3).fit(*xor)
    _, ax = beyond.slanted(TreeClassifier().fit(*xor), model, *xor).axes
    inside = np.array([leaf.get_path().contains_points(POINTS) for leaf in ax.patches])
    assert len(inside) == model.get_n_leaves() > 4 and (inside.sum(axis=0) == 1).all()
    assert all(len(set(model.apply(POINTS)[rows])) <= 1 for rows in inside)


def test_each_segment_is_its_leafs_prediction():
    model = ModelTreeRegressor(3, min_samples_leaf=10).fit(*WAVE)
    steps, lines = (np.array(named(ax, "prediction")) for ax in EXAMPLES["steps_and_lines"]().axes)
    assert len(steps) == len(lines) == 8
    np.testing.assert_array_equal(steps[:, 0, 1], steps[:, 1, 1])
    middles = lines.mean(axis=1)
    np.testing.assert_allclose(model.predict(pd.DataFrame({"x": middles[:, 0]})), middles[:, 1])
