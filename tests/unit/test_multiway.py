import numpy as np
import pandas as pd
import pytest
from scipy.stats import entropy
from sklearn.metrics import mutual_info_score
from sklearn.model_selection import cross_val_score

from treelib import datasets, export_text
from treelib.variants.multiway import MultiwayTreeClassifier, multiway_scores


@pytest.fixture
def weather():
    X, y = datasets.weather()
    return pd.DataFrame(X, columns=datasets.WEATHER_FEATURES), y


def test_the_weather_scores_are_the_known_ones(weather):
    gain, _, ratio = np.array(list(multiway_scores(*weather).values())).T
    assert gain.round(3).tolist() == [0.247, 0.029, 0.152, 0.048]
    assert ratio.round(3).tolist() == [0.156, 0.019, 0.152, 0.049]


@pytest.mark.parametrize("seed", range(10))
def test_gain_is_mutual_information(seed):
    rng = np.random.default_rng(seed)
    x, y = rng.choice(list("abcde"), 40), rng.integers(0, 3, 40)
    gain = mutual_info_score(x, y) / np.log(2)
    sizes = entropy(np.unique(x, return_counts=True)[1], base=2)
    assert multiway_scores(x[:, None], y)["x1"] == pytest.approx((gain, sizes, gain / sizes))


@pytest.mark.parametrize("criterion", ["gain", "gain_ratio"])
def test_the_weather_tree_is_quinlans(weather, criterion):
    model = MultiwayTreeClassifier(criterion=criterion).fit(*weather)
    assert model.export_text().splitlines() == [
        "outlook is overcast -> yes (4 of 4 rows)",
        "outlook is rain",
        "|   wind is strong -> no (2 of 2 rows)",
        "|   wind is weak -> yes (3 of 3 rows)",
        "outlook is sunny",
        "|   humidity is high -> no (3 of 3 rows)",
        "|   humidity is normal -> yes (2 of 2 rows)",
    ]
    assert model.score(*weather) == 1


def root(table, y, criterion):
    model = MultiwayTreeClassifier(criterion=criterion, max_depth=1)
    return model.fit(pd.DataFrame(table), y).export_text().split()[0]


def test_the_ratio_prefers_fewer_levels_at_equal_gain():
    table = {"name": list("abcdefgh"), "group": list("aaaabbbb")}
    y = [0] * 4 + [1] * 4
    assert (root(table, y, "gain"), root(table, y, "gain_ratio")) == ("name", "group")


def test_a_lopsided_split_cannot_win_on_ratio_with_less_than_average_gain():
    table = {"rare": list("a" + "b" * 19), "even": list("aaaaaaabbb" + "aaabbbbbbb")}
    table["constant"] = ["a"] * 20  # no split at all, so it must not lower the average
    y = [0] * 10 + [1] * 10
    scores = multiway_scores(pd.DataFrame(table), y)
    assert scores["rare"].gain_ratio > scores["even"].gain_ratio
    assert scores["constant"] == (0, 0, 0)
    assert root(table, y, "gain_ratio") == "even"


def test_a_gap_is_a_level_and_an_unseen_level_goes_as_a_gap():
    model = MultiwayTreeClassifier().fit([["a"], ["a"], [None]], ["no", "no", "yes"])
    assert "x1 is missing -> yes (1 of 1 row)" in model.export_text()
    with pytest.warns(UserWarning, match="'z'"):
        assert model.predict([["a"], [None], ["z"]]).tolist() == ["no", "yes", "yes"]


def test_a_row_stops_at_a_node_that_has_no_child_for_it(weather):
    X, y = weather
    row = X.iloc[[0]].assign(humidity=None)
    assert MultiwayTreeClassifier().fit(X, y).predict_proba(row).tolist() == [[0.6, 0.4]]


def test_growth_stops_without_gain_or_depth(weather):
    xor = [["a", "a"], ["a", "b"], ["b", "a"], ["b", "b"]]
    model = MultiwayTreeClassifier().fit(xor, [0, 1, 1, 0])
    assert model.export_text() == "always class 0 (2 of 4 rows)"
    assert MultiwayTreeClassifier(max_depth=0).fit(*weather).export_text().startswith("always yes")


def test_a_column_of_gaps_is_never_asked_about(weather):
    X, y = weather
    plain, padded = (MultiwayTreeClassifier().fit(table, y) for table in (X, X.assign(a=np.nan)))
    assert padded.export_text() == plain.export_text()


def test_the_binary_trees_exporter_points_to_the_method(weather):
    with pytest.raises(TypeError, match=r"model\.export_text\(\)"):
        export_text(MultiwayTreeClassifier().fit(*weather))


def test_numbers_are_refused_until_declared():
    X, y = pd.DataFrame({"floor": [1, 2, 3] * 4}), [0, 1, 0] * 4
    with pytest.raises(ValueError, match="'floor' holds numbers.*categorical_features"):
        MultiwayTreeClassifier().fit(X, y)
    model = MultiwayTreeClassifier(categorical_features=["floor"])
    assert cross_val_score(model, X, y, cv=2).tolist() == [1, 1]


def test_bad_parameters_are_refused_and_columns_go_by_name(weather):
    X, y = weather
    with pytest.raises(ValueError, match="criterion"):
        MultiwayTreeClassifier(criterion="gini").fit(X, y)
    assert MultiwayTreeClassifier().fit(X, y).predict(X.iloc[:, ::-1]).tolist() == list(y)
