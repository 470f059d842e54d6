import numpy as np
import pytest
from sklearn.ensemble import GradientBoostingRegressor, RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier

from treelib import TreeClassifier, TreeRegressor, datasets, population
from treelib.population import MOONS, THREE_CLASSES, WAVE, XOR

N = 200_000
CLASSES = [
    (MOONS, datasets.bootstrap_moons),
    (population.moons(0.05), lambda *n, **seed: datasets.bootstrap_moons(*n, noise=0.05, **seed)),
    (XOR, datasets.xor),
    (THREE_CLASSES, datasets.three_classes),
]


def assert_matches_monte_carlo(exact, draws):
    assert abs(exact - draws.mean()) <= 4 * draws.std() / np.sqrt(len(draws)) + 1e-5


@pytest.mark.parametrize(("distribution", "draw"), CLASSES)
def test_classes_match_monte_carlo(distribution, draw):
    (X, y), (X_new, y_new) = draw(80, seed=1), draw(N, seed=2)
    for model in (
        TreeClassifier(max_depth=0),
        TreeClassifier(),
        DecisionTreeClassifier(random_state=0),
    ):
        model.fit(X, y)
        assert_matches_monte_carlo(distribution.error(model), model.predict(X_new) != y_new)
        assert distribution.accuracy([model]) == pytest.approx(distribution.accuracy(model))
    forest = RandomForestClassifier(4, random_state=0).fit(X, y)  # an even number, so votes tie
    exact = distribution.accuracy(forest.estimators_)
    assert_matches_monte_carlo(exact, forest.predict(X_new) == y_new)
    bayes = distribution.probability(X_new[:20_000]).argmax(axis=1)
    assert_matches_monte_carlo(distribution.bayes_accuracy, bayes == y_new[:20_000])


def test_wave_matches_monte_carlo():
    (X, y), (X_new, y_new) = datasets.wave(), datasets.wave(N, seed=1)
    trees = [TreeRegressor(max_depth=depth).fit(X, y) for depth in (0, 3, None)]
    predictions = [tree.predict(X_new) for tree in trees]
    for tree, predicted in zip(trees, predictions, strict=True):
        assert_matches_monte_carlo(WAVE.error(tree), (predicted - y_new) ** 2)
    assert_matches_monte_carlo(WAVE.error(trees), (np.mean(predictions, axis=0) - y_new) ** 2)
    boosted = GradientBoostingRegressor(n_estimators=9, init="zero", random_state=0).fit(X, y)
    exact = WAVE.error(list(boosted.estimators_[:, 0]), weights=[0.1] * 9)
    assert_matches_monte_carlo(exact, (boosted.predict(X_new) - y_new) ** 2)


def test_a_tree_that_never_saw_a_class():
    model = TreeClassifier().fit([[0.2, 0.2], [0.8, 0.2]], [1, 2])
    X, y = datasets.three_classes(N)
    assert_matches_monte_carlo(THREE_CLASSES.accuracy(model), model.predict(X) == y)
    assert_matches_monte_carlo(THREE_CLASSES.accuracy([model]), model.predict(X) == y)


def test_bayes_rules():
    assert round(MOONS.bayes_accuracy, 4) == 0.9146
    assert XOR.bayes_accuracy == pytest.approx(1)
    assert THREE_CLASSES.bayes_accuracy == pytest.approx(1 - 0.05 * 2 / 3)
    (curve,) = MOONS.bayes_boundary()
    assert MOONS.probability(curve) == pytest.approx(0.5, abs=1e-3)


def test_the_books_values():
    X, _, y, _ = datasets.moons()
    scores = [MOONS.accuracy(TreeClassifier(max_depth=depth).fit(X, y)) for depth in (2, 5)]
    assert np.round(scores, 3).tolist() == [0.886, 0.899]
    X, y = datasets.bootstrap_moons()
    trees = [
        DecisionTreeClassifier(random_state=0).fit(X[r], y[r]) for r in datasets.resamples(200, 100)
    ]
    assert [round(MOONS.accuracy(tree), 3) for tree in trees[:3]] == [0.863, 0.864, 0.837]
    assert round(MOONS.accuracy(trees), 4) == 0.8976
    assert round(WAVE.error(TreeRegressor().fit(*datasets.wave())) / WAVE.bayes_error, 2) == 2.07


def test_the_wrong_kind_of_model_is_refused(monkeypatch):
    three = TreeClassifier().fit(*datasets.three_classes())
    with pytest.raises(ValueError, match=r"into classes \[0, 1\]"):
        MOONS.accuracy(three)
    with pytest.raises(ValueError, match="regression tree on one feature"):
        WAVE.error(three)
    with pytest.raises(ValueError, match="empty list"):
        MOONS.accuracy([])
    monkeypatch.setattr(population, "MAX_CELLS", 10)
    with pytest.raises(ValueError, match="the limit is 10"):
        THREE_CLASSES.accuracy([three])
