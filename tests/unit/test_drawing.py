"""What export_svg and plot_tree both show, and how new rows fall among the leaves."""

import re
from inspect import signature
from xml.etree import ElementTree

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeRegressor

from tests.unit.test_plot import assert_legible, parts, rare_class
from treelib import (
    SurvivalTree,
    TreeClassifier,
    TreeRegressor,
    datasets,
    edit,
    export_sql,
    export_svg,
    leaf_table,
    plot_tree,
    read_file,
)
from treelib.drawing import palette


def said(element):
    return [text.text for text in element.iterfind(".//{*}text")]


def drawn(model, **options):
    """The whole picture, and each node's group."""
    root = ElementTree.fromstring(export_svg(model, **options))
    return root, {int(g.get("data-node")): g for g in root.iterfind("{*}g[@data-node]")}


def rectangles(group, *names):
    found = group.iterfind("{*}rect")
    return np.array([[float(rect.get(name)) for name in names] for rect in found])


def answers(root):
    return said(root.find("{*}g[@aria-hidden]"))


def real_tree(name):
    """A model of a real table's even rows, and the odd rows."""
    if name == "bikes":
        X, _, y, _ = datasets.bikes(categories=True)
        model = TreeRegressor()
    elif name == "penguins":
        X = pd.read_csv(datasets.penguins_path())
        model, y = TreeClassifier(), X.pop("species")
    else:
        X = pd.read_csv(datasets.heart_failure_path())
        y = X[["time", "DEATH_EVENT"]]
        model, X = SurvivalTree(min_samples_leaf=15), X.drop(columns=list(y))
    return model.set_params(max_leaf_nodes=4).fit(X[::2], y[::2]), X[1::2], y[1::2]


@pytest.mark.parametrize("name", ["bikes", "penguins", "heart failure"])
@pytest.mark.parametrize("held_out", [False, True])
def test_both_drawings_say_the_same_and_are_legible(name, held_out):
    model, X, y = real_tree(name)
    options = {"charts": True, "numbered": True} | ({"X": X, "y": y} if held_out else {})
    ax = plot_tree(model, **options)
    assert_legible(ax)
    assert len({box.get_y() for box in parts(ax, "leaf")}) == 1
    root, nodes = drawn(model, **options)
    assert list(nodes) == model.tree_.preorder()
    words = " ".join(text.get_text() for text in ax.texts).split()
    assert sorted(" ".join(said(root)).split()) == sorted(words)


def test_every_node_gives_students_interval_for_its_own_rows():
    x = np.repeat([0, 1, 2, 3], 10)[:, None]
    model = TreeRegressor().fit(x, 10 * x[:, 0] ** 2)
    y = 5 * x[:, 0] + np.tile(np.arange(10), 4)
    _, nodes = drawn(model, X=x, y=y, confidence=0.9, target_format="{:.3f}")
    paths = [model.tree_.path_to(leaf) for leaf in model.apply(x)]
    for node, group in nodes.items():
        own = y[[node in path for path in paths]]
        low, high = stats.t.interval(0.9, len(own) - 1, own.mean(), stats.sem(own))
        assert f"{own.mean():.3f} ({low:.3f} to {high:.3f}) {len(own)} rows" in " ".join(
            said(group)
        )


def test_weighted_shares_are_the_leaf_tables():
    x, y = rare_class()
    model = TreeClassifier().fit(x, y)
    given = {"X": x[::-1], "y": y, "sample_weight": 1 + np.arange(300) % 7}
    table = leaf_table(model, **given)
    root, nodes = drawn(model, **given)
    for place, node in enumerate(table["node"]):
        shown = map(float, re.findall(r"([\d.]+)%", " ".join(said(nodes[node]))))
        wanted = [100 * table[name][place] for name in ("observed", "low", "high")]
        assert list(shown) == pytest.approx(wanted, rel=0.05)
    assert "weighted share of bad" in " ".join(said(root))


def test_a_large_held_out_effect_never_looks_like_none():
    x = np.repeat([0, 1, 2], 20)[:, None]
    model = TreeRegressor().fit(x, x[:, 0])
    effects = np.repeat([-8.0, 0, 0.004], 20) + np.tile([-0.001, 0.001], 30)
    _, nodes = drawn(model, X=x, y=effects, target_format="{:.1f}")
    large, none, small = (nodes[leaf] for leaf in model.apply([[0], [1], [2]]))
    assert [said(large)[0], said(large)[-1]] == ["−8.0", "predicts 0.0"]
    assert said(small)[0] == "0.004"
    assert [group[0].get("fill") for group in (large, none)] == list(palette.ABOUT_ZERO[:2])


def test_leaves_with_one_row_or_none_claim_no_interval():
    model = TreeRegressor().fit([[0], [1]], [1, 2])
    _, nodes = drawn(model, X=[[0]], y=[5], charts=True)
    assert said(nodes[1])[:3] == ["5", "(no interval)", "1 row"]
    assert said(nodes[2]) == ["no rows", "predicts 2"]


def test_the_training_rows_are_not_called_held_out():
    x, y = rare_class()
    model = TreeClassifier().fit(x, y)
    assert "Held-out" not in export_svg(model, X=x, y=y)
    assert "Held-out" in export_svg(model, X=x[1:], y=y[1:])


def test_a_pipeline_transforms_the_held_out_rows():
    model = make_pipeline(StandardScaler(), DecisionTreeRegressor()).fit([[20], [60]], [0, 1])
    _, nodes = drawn(model, X=[[30], [30], [50]], y=[1, 3, 9], charts=True)
    assert "2 rows" in said(nodes[1])


def test_formats_keep_every_digit_of_a_threshold():
    X = pd.DataFrame({"income": [1098, 1099, 1099], "debt": [0.07, 0.07, 0.08]})
    y = pd.Series([-1500.25, 20_000, 30_000], name="profit")
    model = TreeRegressor().fit(X, y)
    formats = {"income": "${:,.0f}", "debt": "{:.2%}"}
    root, _ = drawn(model, feature_formats=formats, target_format="€{:,.0f}", target_name="Gain")
    assert {"income ≤ $1,098.5", "debt ≤ 7.50%", "−€1,500", "€20,000", "Gain"} <= set(said(root))
    assert drawn(model, X=X, y=y)[0].find("{*}title").text == "Decision tree: profit"


def test_a_column_keeps_the_sign_that_it_was_read_with(tmp_path):
    (path := tmp_path / "loans.csv").write_text("fee,rate,y\n$10,5%,1\n$20,5%,5\n$20,7%,6\n")
    X = read_file(path)
    y = X.pop("y")
    assert {"fee ≤ $15", "rate ≤ 6%"} <= set(said(drawn(TreeRegressor().fit(X, y))[0]))


@pytest.mark.parametrize(
    ("column", "y", "question", "branches"),
    [
        (list("abcd"), [0, 0, 0, 1], "Records is d", ["no", "yes"]),
        (list("abcd"), [0, 1, 1, 1], "Records is a", ["yes", "no"]),
        (["no", "yes"], [1, 0], "Records", ["no", "yes"]),
        ([False, True], [0, 1], "Records", ["False", "True"]),
        (["none", "a", "b", "c"], [0, 1, 1, 1], "Records", ["none", "the rest"]),
        (["no", "yes", None], [0, 1, 1], "Records", ["no", "yes or missing"]),
        (pd.Categorical(["no", "yes"], ordered=True), [0, 1], "Records", ["no", "yes"]),
        (["north", "south"], [0, 1], "Records is north", ["yes", "no"]),
    ],
)
def test_questions_are_short_and_have_no_double_negative(column, y, question, branches):
    root, nodes = drawn(TreeRegressor(textbook=True).fit(pd.DataFrame({"Records": column}), y))
    assert (said(nodes[0]), answers(root)) == ([question], branches)


def test_a_level_named_other_is_not_called_rare():
    model = TreeRegressor().fit([["none"], ["lease"], ["other"]], [0, 1, 1])
    root, _ = drawn(model)
    assert answers(root) == ["none", "lease or other"]
    assert "rare" not in " ".join(said(root))


def test_a_persons_question_is_marked():
    X, y = pd.DataFrame({"a": np.arange(8)}), np.arange(8)
    editor = edit(TreeRegressor(max_depth=2).fit(X, y), X, y)
    editor.split(1, "a", at=0.5)
    _, nodes = drawn(editor.model)
    assert [node for node in nodes if "chosen by hand" in said(nodes[node])] == [1]


def test_bars_have_the_classes_shares():
    model, X, y = real_tree("penguins")
    _, nodes = drawn(model, X=X, y=y, charts=True)
    for leaf, species in y.groupby(model.apply(X)):
        widths = rectangles(nodes[leaf], "width")[1:, 0]
        shares = species.value_counts(normalize=True).sort_index()
        assert widths / widths.sum() == pytest.approx(shares.to_numpy(), abs=0.002)


def test_box_plots_have_the_quartiles_on_one_scale():
    model, X, y = real_tree("bikes")
    _, nodes = drawn(model, X=X, y=y, charts=True)
    for leaf, bikes in y.groupby(model.apply(X)):
        low, high = map(float, said(nodes[leaf])[-2:])
        _, panel, box = rectangles(nodes[leaf], "x", "width")
        ends = (box.cumsum() - panel[0] - 4) / (panel[1] - 8)
        quartiles = np.sort(bikes)[np.ceil(len(bikes) * np.array([0.25, 0.75])).astype(int) - 1]
        assert low + ends * (high - low) == pytest.approx(quartiles, abs=0.003 * (high - low))


def test_curves_and_numbers_at_risk_are_those_of_the_held_out_rows():
    model, X, y = real_tree("heart failure")
    _, nodes = drawn(model, X=X, y=y, charts=True)
    for leaf, rows in y.groupby(model.apply(X)):
        lines = said(nodes[leaf])
        times, at_risk = np.array(lines[lines.index("at risk") + 1 :], int).reshape(-1, 2).T
        assert at_risk.tolist() == [(rows["time"] >= time).sum() for time in times]
        censored = stats.CensoredData.right_censored(rows["time"], rows["DEATH_EVENT"] == 0)
        curve = nodes[leaf].find(f"{{*}}path[@stroke='{palette.BLUE}']").get("d")
        heights = np.unique(np.array(re.findall(r",([\d.]+)", curve), float))
        wanted = np.unique(np.r_[1, stats.ecdf(censored).sf.probabilities])[::-1]
        assert 1 - (heights - heights[0]) / 45 == pytest.approx(wanted, abs=0.003)


def test_a_users_text_stays_text():
    name, label = '</text><b a="1">&amp;', "]]>是 $x$"
    model = TreeClassifier().fit(pd.DataFrame({name: [0, 1]}), [label, "other"])
    options = {"target_name": "<i>\x01", "charts": True, "notes": {0: "<!--"}}
    root, nodes = drawn(model, **options)
    assert {name, label, "<i>\N{REPLACEMENT CHARACTER}", "<!--"} <= set(said(root))
    assert name in nodes[0].get("aria-label")
    assert export_svg(model, **options).isascii()


@pytest.mark.parametrize("scale", [1e-300, 1e300, 0])
def test_targets_of_any_scale_are_drawn(scale):
    x = np.arange(8.0)[:, None]
    model = TreeRegressor(max_depth=1).fit(x, scale * x[:, 0])
    for rows in {}, {"X": x, "y": -scale * x[:, 0]}:
        svg = export_svg(model, charts=True, target_format="${}", **rows)
        assert not re.search(r"\b(nan|inf)\b", svg)


@pytest.mark.parametrize("draw", [export_svg, plot_tree])
def test_bad_arguments_are_named(draw):
    X = pd.DataFrame({"a": [0, 1], "b": ["u", "v"]})
    model = TreeRegressor().fit(X, [0, 1])
    for arguments, complaint in [
        ({"X": X}, r"both X and y.*leaf_table"),
        ({"sample_weight": [1, 1]}, "sample_weight"),
        ({"X": X, "y": [1]}, "y should be"),
        ({"X": X[["b"]], "y": [0, 1]}, "'a'"),
        ({"X": X, "y": [0, 1], "sample_weight": [1, -1]}, "sample_weight is negative"),
        ({"confidence": 95}, "confidence"),
        ({"charts": "pie"}, "charts"),
        ({"target_name": 3}, "target_name"),
        ({"target_format": "%.2f"}, "target_format"),
        ({"target_format": "{0.real}"}, "target_format"),
        ({"feature_formats": "${}"}, "feature_formats must be a dict"),
        ({"feature_formats": {"c": "${}"}}, "names 'c'"),
        ({"feature_formats": {"b": "${}"}}, "'b', which is not a column of numbers"),
        ({"feature_formats": {"a": "$"}}, r"feature_formats\['a'\]"),
        ({"colors": ['"><', "#000000"]}, "colors must"),
    ]:
        with pytest.raises(ValueError, match=complaint):
            draw(model, **arguments)
    classes = TreeClassifier().fit(np.arange(9)[:, None], np.arange(9))
    with pytest.raises(ValueError, match="target_format is for numbers"):
        draw(classes, target_format="${}")
    with pytest.raises(ValueError, match="different colour for each of the 9"):
        draw(classes, charts=True)
    assert not plt.get_fignums()


def test_new_rows_are_counted_beside_the_training_rows():
    model = TreeClassifier().fit(*rare_class())
    table = leaf_table(model, [[0]] * 30 + [[2]] * 10)
    assert table["rows"].tolist() == [30, 0, 10]
    assert table["share"].tolist() == [0.75, 0, 0.25]
    assert table["training_rows"].tolist() == [100] * 3
    wilson = stats.binomtest(30, 40).proportion_ci(method="wilson")
    assert (table["low"][0], table["high"][0]) == pytest.approx(wilson)
    new, old = np.array([30, 0.5, 10]) / 40, np.full(3, 1 / 3)
    both_ways = (new - old) @ np.log(new / old)
    assert table["psi"].sum() == pytest.approx(both_ways)


@pytest.mark.parametrize("model", [TreeClassifier(class_weight="balanced"), TreeRegressor()])
@pytest.mark.parametrize("weight", [None, np.linspace(0.5, 3, 300)])
def test_the_training_rows_themselves_show_no_shift(model, weight):
    x, y = rare_class()
    table = leaf_table(model.fit(x, y == "bad", weight), x, sample_weight=weight)
    assert table["share"] == pytest.approx(table["training_share"])
    assert table["psi"] == pytest.approx(0)


@pytest.mark.parametrize("unit", ["D", "us", "ns"])
@pytest.mark.parametrize("as_label", [np.datetime64, pd.Timestamp])
def test_a_class_that_is_a_date_can_be_chosen_by_its_label(unit, as_label):
    days = np.array(["2020-01-01", "2020-01-01", "2021-01-01"], f"datetime64[{unit}]")
    model = TreeClassifier().fit([[1], [2], [3]], days)
    first = as_label(days[0])
    assert leaf_table(model, event=first)["observed"].tolist() == [1, 0]
    assert "probability of 2020-01-01" in export_sql(model, output="probability", event=first)
    listed = export_svg(model, colors=["#ff0000", palette.ORANGE])
    assert export_svg(model, colors={first: "#ff0000"}) == listed


def test_both_drawings_take_the_same_arguments():
    plot, svg = (dict(signature(draw).parameters) for draw in (plot_tree, export_svg))
    del plot["ax"], svg["reveal"]
    assert plot == svg
