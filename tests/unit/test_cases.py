"""Rows that are not one independent case each: groups, copies, counts and exposures."""

import itertools
import warnings

import numpy as np
import pandas as pd
import pytest
import sklearn
from sklearn.model_selection import GroupKFold, KFold, StratifiedKFold, cross_validate

from tests.unit import oracles
from tests.unit.oracles import codes, reloaded
from treelib import TreeClassifier, TreeClassifierCV, TreeRegressor, TreeRegressorCV, datasets, save
from treelib.engine.fitting import read_sample
from treelib.selection.defaults import least_leaf
from treelib.selection.folds import shuffled_folds

pytestmark = pytest.mark.filterwarnings("error")


def repeated(times, X, y):
    rows = np.repeat(np.arange(len(X)), times)
    return pd.DataFrame(X).iloc[rows], np.asarray(y)[rows]


def covered(model, X, y, coverage=0.9):
    low, high = model.predict_interval(X, coverage).T
    return np.mean((low <= y) & (y <= high))


def assert_same_questions(first, second):
    np.testing.assert_array_equal(first.tree_.feature, second.tree_.feature)
    np.testing.assert_array_equal(first.tree_.threshold, second.tree_.threshold)
    np.testing.assert_allclose(first.tree_.value, second.tree_.value)


def visits(seed, n_patients=200, n_visits=5):
    """Each patient has an age and an effect of their own."""
    rng = np.random.default_rng(seed)
    patient = np.arange(n_patients).repeat(n_visits)
    age, effect = rng.normal(size=(2, n_patients))[:, patient]
    X = pd.DataFrame({"patient": codes(patient + 10_000 * seed), "age": age})
    return X, 2 * (age > 0) + 0.8 * effect + rng.normal(0, 0.3, len(X))


@pytest.mark.parametrize("cv", [None, 4, GroupKFold(5)], ids=str)
@pytest.mark.parametrize("seed", [1, 2, 3])
def test_a_column_that_names_the_groups_is_set_aside(cv, seed):
    (X, y), new = visits(seed), visits(0, 2000)
    with pytest.warns(UserWarning, match="'patient' was set aside.*only one group"):
        model = TreeRegressorCV(cv=cv).fit(X, y, groups=X["patient"])
    without = TreeRegressorCV(cv=cv).fit(X[["age"]], y, groups=X["patient"])
    np.testing.assert_array_equal(model.predict(new[0]), without.predict(new[0]))
    assert model.score(*new) > 0.5
    assert covered(model, *new) == pytest.approx(0.9, abs=0.05)


def test_so_is_one_that_names_only_three_groups():
    X, y = visits(1, 3, 50)
    X["age"] = np.linspace(-1, 1, 50).tolist() * 3
    with pytest.warns(UserWarning, match="'patient' was set aside"):
        model = TreeRegressorCV().fit(X, y + 9 * (X["age"] > 0), groups=X["patient"])
    assert model.tree_.feature[0] == 1


def test_a_tree_that_leans_on_patients_says_so_and_its_remedy_works():
    (X, y), new = visits(1), visits(0)
    with pytest.warns(UserWarning, match=r"leans on column 'patient'.*groups=X\['patient'\]"):
        model = TreeRegressorCV().fit(X, y)
    assert covered(model, X, y) > 0.85
    warnings.simplefilter("ignore")  # of new levels, and of the column that is set aside
    with pytest.raises(ValueError, match=r"100% of these rows.*groups=X\['patient'\]"):
        model.predict_interval(new[0])
    assert covered(model.fit(X, y, groups=X["patient"]), *new) > 0.85


@pytest.mark.parametrize("criterion", ["squared_error", "absolute_error", "gini"])
def test_a_levels_credibility_counts_its_groups(criterion):
    """Forty doctors have three patients each. The doctors do not differ; the patients do."""
    warnings.simplefilter("ignore")
    kind = TreeClassifierCV if criterion == "gini" else TreeRegressorCV
    model = kind(criterion=criterion, max_depth=1, cv=2)
    doctor = pd.DataFrame({"doctor": codes(np.arange(1200) // 30)})

    def is_split(seed, grouped):
        X, y = visits(seed, 120, 10)
        y = y > 1 if criterion == "gini" else y
        model.fit(doctor, y, groups=X["patient"] if grouped else None)
        return model.cv_results_["n_leaves"][0] > 1

    assert all(is_split(seed, grouped=False) for seed in range(20))
    # Chance passes one standard error about one time in six.
    assert sum(is_split(seed, grouped=True) for seed in range(20)) <= 7


def test_the_standard_error_is_that_of_the_groups_totals():
    X, y = visits(1, 40)
    X, y, group = X[["age"]].to_numpy()[7:], y[7:], np.arange(40).repeat(5)[7:]
    weight = np.random.default_rng(0).uniform(0.5, 2, len(y))
    settings, folds = {"max_depth": 3, "min_samples_leaf": 1}, GroupKFold(4)
    table = TreeRegressorCV(cv=folds, **settings).fit(X, y, weight, group).cv_results_
    for alpha, error in zip(table["scored_alpha"], table["cv_se"], strict=True):
        loss = np.empty(len(y))
        for train, test in folds.split(X, groups=group):
            tree = TreeRegressor(ccp_alpha=alpha, **settings).fit(X[train], y[train], weight[train])
            loss[test] = np.square(tree.predict(X[test]) - y[test])
        totals = np.bincount(group, weight * (loss - np.average(loss, weights=weight)))
        assert error == pytest.approx(np.linalg.norm(totals) / weight.sum())


@pytest.mark.parametrize("times", [1, 3])
def test_folds_keep_cases_whole_and_share_out_each_class(times):
    rng = np.random.default_rng(0)
    X, y = repeated(times, rng.random((200, 2)), np.arange(200) < 20)
    folds = shuffled_folds(read_sample(X, y, "gini"))
    assert len(folds) == 50
    for train, test in folds:
        assert not set(X.index[train]) & set(X.index[test])
        assert (len(train), len(test), y[test].sum()) == (180 * times, 20 * times, 2 * times)


@pytest.mark.parametrize(
    ("n_groups", "n_rows", "spread", "least"),
    [(300, 3, 0, 15), (300, 3, 0.01, 15), (300, 3, 100, 5), (5, 400, 100, 5), (5, 400, 0.01, 25)],
)
def test_the_least_leaf_grows_as_far_as_a_groups_rows_are_alike(n_groups, n_rows, spread, least):
    rng = np.random.default_rng(0)
    group = np.arange(n_groups).repeat(n_rows)
    X = rng.normal(size=(n_groups, 5))[group] + rng.normal(0, spread, (len(group), 5))
    sample = read_sample(X, rng.random(len(X)), "squared_error", groups=group)
    assert least_leaf(sample) == least


def test_grouped_rows_in_any_order_give_one_tree():
    X, y = visits(1, 60)
    patient, X, y = X["patient"], X[["age"]].round(), y.round()
    rows = np.random.default_rng(0).permutation(len(y))
    first = TreeRegressorCV().fit(X, y, groups=patient)
    second = TreeRegressorCV().fit(X.iloc[rows], y[rows], groups=patient.iloc[rows])
    np.testing.assert_allclose(first.cv_results_["cv_risk"], second.cv_results_["cv_risk"])


@pytest.mark.parametrize(
    ("groups", "complaint"),
    [([7] * 4, "one group"), ([1, 2], "groups should be"), (["a", None, "b", "b"], "is missing")],
)
def test_bad_groups_are_named(groups, complaint):
    with pytest.raises(ValueError, match=complaint):
        TreeRegressorCV().fit([[0], [1], [2], [3]], [0, 1, 2, 3], groups=groups)


@pytest.mark.parametrize("alias", [True, "grp"])
def test_groups_are_routed_by_the_splitters_name_for_them(alias):
    X, y = datasets.wave()
    group = np.arange(120) % 9
    with sklearn.config_context(enable_metadata_routing=True):
        model = TreeRegressorCV(cv=GroupKFold(3).set_split_request(groups=alias))
        outer = [(np.arange(90), np.arange(90, 120))]
        params = {"groups" if alias is True else alias: group}
        routed = cross_validate(model, X, y, cv=outer, params=params, return_estimator=True)
    direct = TreeRegressorCV(cv=GroupKFold(3)).fit(X[:90], y[:90], groups=group[:90])
    (fitted,) = routed["estimator"]
    assert fitted.cv_results_["cv_risk"] == pytest.approx(direct.cv_results_["cv_risk"])


def customers(seed, n_rows=600):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame({"id": codes(range(n_rows)), "x": rng.random(n_rows)})
    X["shop"] = codes(rng.permutation(n_rows) % 30)
    effect = X["shop"].str.len() + 2 * (X["x"] > 0.5)
    return X, effect.to_numpy() + rng.normal(size=n_rows)


@pytest.mark.parametrize("times", [2, 5])
@pytest.mark.parametrize("classes", [False, True])
def test_copied_rows_give_the_tree_of_the_rows(tmp_path, times, classes):
    warnings.filterwarnings("ignore", "Column 'id' was set aside")
    warnings.filterwarnings("ignore", "The tree leans")
    X, y = customers(0)
    kind, y = (TreeClassifierCV, y > 5) if classes else (TreeRegressorCV, y)
    plain, copied = kind().fit(X, y), kind().fit(*repeated(times, X, y))
    assert_same_questions(plain, copied)
    for name in "cv_risk", "cv_se":
        np.testing.assert_allclose(copied.cv_results_[name], plain.cv_results_[name])
    if not classes:
        assert covered(copied, *customers(1, 3000)) == pytest.approx(0.9, abs=0.03)
    save(copied, tmp_path / "tree.json")
    assert "N599x" not in (tmp_path / "tree.json").read_text()


def test_a_tree_of_fixed_size_also_sets_aside_a_copied_name():
    with pytest.warns(UserWarning, match="'id' was set aside.*one row and its copies"):
        model = TreeRegressor(max_depth=2).fit(*repeated(2, *customers(0)))
    assert model.tree_.n_rows[0] == 1200


@pytest.mark.parametrize("cv", [None, KFold(5, shuffle=True, random_state=0)], ids=["own", "given"])
@pytest.mark.parametrize("n_columns", [1, 5])
@pytest.mark.parametrize("classes", [False, True])
@pytest.mark.parametrize("how", ["twice", "resampled", "a third of them"])
def test_copied_noise_gives_a_tiny_tree(cv, n_columns, classes, how):
    warnings.filterwarnings("ignore", "The chosen tree is a single leaf")
    rng = np.random.default_rng(0)
    X, y = rng.random((500, n_columns)), rng.normal(size=500)
    times = {"twice": 2, "resampled": rng.poisson(1, 500), "a third of them": [1, 1, 4, 1, 3] * 100}
    kind, y = (TreeClassifierCV, y > 0) if classes else (TreeRegressorCV, y)
    assert kind(cv=cv).fit(*repeated(times[how], X, y)).get_n_leaves() <= 3


def test_copies_that_differ_only_in_a_name_are_found():
    X, y = repeated(2, *customers(0))
    with pytest.warns(UserWarning, match="'id' was set aside"):
        sample = read_sample(X.assign(id=codes(range(1200))), y, "squared_error")
    assert len(np.unique(sample.case)) == 600


def natural_tables():
    rng = np.random.default_rng(0)
    flags = rng.integers(0, 2, (2000, 9))
    levels = rng.integers(0, 6, (2000, 3))
    state = rng.integers(0, 50, 1000)
    yield "parity", flags[:, :4], flags[:, :4].sum(axis=1) % 2
    yield "nine flags", flags, rng.random(2000) < 0.2 + 0.6 * flags[:, 0]
    yield "one-hot", np.eye(6)[levels].reshape(2000, -1), levels.sum(axis=1) > 7
    yield "a look-up", pd.DataFrame(codes(np.arange(900) % 300)), np.arange(900) % 3
    yield "nested", pd.DataFrame({"state": codes(state), "area": state * 1.5}), state % 4
    yield "mostly zeros", flags[:, :3], rng.exponential(size=2000) * (rng.random(2000) < 0.3)
    adult = pd.read_csv(datasets.adult_path()).drop(columns="fnlwgt")
    yield "adult", adult, adult.pop("income") == ">50K"


def test_rows_that_repeat_by_nature_are_separate_cases():
    for name, X, y in natural_tables():
        assert pd.DataFrame(X).assign(y=y).duplicated().mean() > 0.1, name
        assert read_sample(X, y, "squared_error").case is None, name


def test_a_table_with_both_kinds_of_repeat_has_as_many_cases_as_before():
    *_, (_, X, y) = natural_tables()
    case = read_sample(*repeated(2, X, y), "gini").case
    assert len(np.unique(case)) == pytest.approx(len(X), rel=0.02)


def test_groups_can_say_that_each_row_is_a_case():
    X, y = repeated(2, *datasets.wave())
    as_given = TreeRegressorCV().fit(X, y, groups=np.arange(len(y)))
    assert as_given.best_params_["min_samples_leaf"] == 5
    assert as_given.get_n_leaves() > TreeRegressorCV().fit(X, y).get_n_leaves()


@pytest.mark.parametrize("kind", [TreeClassifier, TreeClassifierCV])
@pytest.mark.parametrize("n_levels", [12, 13, 40])
@pytest.mark.parametrize("scale", [1, 10**7])
def test_counts_give_a_level_its_evidence(tmp_path, kind, n_levels, scale):
    level, y = np.arange(n_levels).repeat(2), np.tile([0, 1], n_levels)
    X, counts = pd.DataFrame({"level": codes(level)}), np.where(level % 2 == y, 900, 100) * scale
    model = reloaded(kind(min_samples_leaf=50).fit(X, y, counts), tmp_path)
    assert model.score(X, y, counts) == pytest.approx(0.9)
    assert model.tree_.n_rows[0] == counts.sum()
    assert model.tree_.leaves.counts[0].tolist() == np.bincount(y, counts).tolist()


@pytest.fixture
def titanic():
    """The counts of those who died and those who lived, from R's table Titanic."""
    died = [0, 0, 35, 0, 0, 0, 17, 0, 118, 154, 387, 670, 4, 13, 89, 3]
    lived = [5, 11, 13, 0, 1, 13, 14, 0, 57, 14, 75, 192, 140, 80, 76, 20]
    cells = itertools.product(
        ["no", "yes"], ["child", "adult"], ["male", "female"], ["first", "second", "third", "crew"]
    )
    X = pd.DataFrame(cells, columns=["survived", "age", "sex", "class"])
    return X, X.pop("survived"), np.array(died + lived)


@pytest.mark.parametrize("settings", [{}, {"class_weight": "balanced"}, {"shrinkage": "cv"}])
def test_a_table_of_counts_gives_the_tree_of_its_people(titanic, settings):
    X, y, counts = titanic
    people = TreeClassifierCV(**settings).fit(*repeated(counts, X, y))
    counted = TreeClassifierCV(**settings).fit(X, y, counts)
    assert people.tree_.n_rows[0] == 2201
    assert people.get_n_leaves() > 4
    oracles.assert_same_tree(counted.tree_, people.tree_)


@pytest.mark.parametrize("cv", [None, StratifiedKFold(4, shuffle=True, random_state=0)], ids=str)
def test_counts_that_the_folds_cannot_part_are_named(cv):
    X, y = pd.DataFrame({"level": codes(np.arange(16) // 2)}), np.arange(16) % 2
    counts = np.tile([90, 10, 10, 90], 4)
    if cv is None:  # a row that is listed twice might be one of a survey
        X, y, counts = pd.concat([X, X[:1]]), np.append(y, 0), np.append(counts, 5)
    with pytest.warns(UserWarning, match="single leaf.*sample_weight holds counts"):
        TreeClassifierCV(cv=cv).fit(X, y, counts)
    rows = np.repeat(np.arange(len(X)), counts)
    assert TreeClassifierCV(cv=cv).fit(X.iloc[rows], y[rows]).get_n_leaves() == 2


@pytest.mark.parametrize("table", ["measured", "one measure", "answers", "by class"])
def test_other_whole_weights_are_not_counts(table):
    rng = np.random.default_rng(0)
    X, weight = rng.random((256, 4)), rng.integers(500, 3000, 256)
    y = rng.random(256) < X[:, 0]
    if table == "one measure":
        X = X[:, :1]
    if table == "answers":
        X = X > 0.5
    if table == "by class":
        X, weight = np.array(list(itertools.product([0, 1], repeat=8))), np.where(y, 10, 1)
    assert len(read_sample(X, y, "gini", weight).y) == 256


@pytest.mark.parametrize("kind", [TreeRegressor, TreeRegressorCV])
@pytest.mark.parametrize("n_rows", [2, 3, 10])
def test_one_row_with_much_exposure_shows_its_regions_rate(kind, n_rows):
    warnings.filterwarnings("ignore", "The tree leans")
    region = np.r_[np.arange(20).repeat(n_rows), 20:30]
    X, rate = pd.DataFrame({"region": codes(region)}), np.where(region % 2, 0.2, 0.02)
    exposure = np.full(len(X), 100_000)
    observed = np.random.default_rng(0).poisson(rate * exposure) / exposure
    model = kind(criterion="poisson").fit(X, observed, exposure)
    np.testing.assert_allclose(model.predict(X), rate, rtol=0.1)


def test_a_name_is_set_aside_whatever_its_exposure():
    X, y = customers(0, 200)
    with pytest.warns(UserWarning, match="'id' was set aside"):
        TreeRegressor(criterion="poisson").fit(X, y, np.full(200, 100_000))
