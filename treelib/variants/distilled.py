"""A small tree that learns from a larger model, its *teacher*, and not from the noisy targets."""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy.stats import rankdata
from sklearn import ensemble, linear_model
from sklearn.neighbors import NearestNeighbors
from sklearn.utils import check_random_state

from treelib.arrays import Floats, Ints
from treelib.engine.credibility import needs_credibility
from treelib.engine.grow import grow
from treelib.engine.limits import Settings
from treelib.engine.prepare import Prepared
from treelib.engine.refit import refit, settle
from treelib.estimators.base import Classifier, Regressor, TreeEstimator
from treelib.estimators.constraints import at_least
from treelib.pruning import PruningPath
from treelib.selection.defaults import least_leaf
from treelib.tables.sample import Sample
from treelib.tree import Tree

N_NEIGHBOURS = 20
#: The weights of the forest, the booster and the linear model.
_TEACHER_WEIGHTS = 0.4, 0.4, 0.2
#: A level's mean is pulled towards the table's, as if by this many more rows.
_PRIOR_ROWS = 10
_N_FOLDS = 5
_CONSTRAINTS = {"max_leaf_nodes": [at_least(1)], "n_synthetic": [at_least(0)]}


def distil(sample: Sample, criterion: str, max_leaves: int, n_synthetic: int, seed: int) -> Tree:
    """A tree grown on what the teacher predicts for the real rows, and for synthetic ones."""
    features, origin = teacher_features(sample)
    donors = draw_donors(sample, features, n_synthetic, np.random.default_rng(seed))
    new_features = np.take_along_axis(features, donors[:, origin], axis=0)
    predicted = teach(sample, features, new_features, seed)
    lessons = _as_sample(sample, donors, predicted)

    rows_for_each = len(lessons.y) / len(sample.rows)
    least = round(least_leaf(sample) * rows_for_each)
    settings = Settings(criterion, min_samples_leaf=least, max_leaf_nodes=max_leaves)
    student = PruningPath(grow(lessons, settings)).subtree(0)

    # The nodes count and describe real rows only, but predict what the teacher does.
    tree = settle(student, Prepared(sample, settings))
    taught = refit(tree, Prepared(lessons, settings)).value
    return replace(tree, leaves=replace(tree.leaves, value=taught, unshrunk=tree.value))


def teacher_features(sample: Sample) -> tuple[Floats, Ints]:
    """The rows that count, as ranks from 0 to 1; and the column from which each feature came."""
    features, origin = [], []
    for column, x in enumerate(sample.X[sample.rows].T):
        own = x[:, None]
        if sample.n_levels[column] > 2:
            own = _level_means(sample, column)
        features.append(own)
        origin += [column] * own.shape[1]
    ranks = rankdata(np.hstack(features), axis=0, nan_policy="omit")
    ranks[:, np.isnan(ranks).all(axis=0)] = 0
    return ranks / np.nanmax(ranks, axis=0).clip(1), np.array(origin)


def _level_means(sample: Sample, column: int) -> Floats:
    """The mean target, or each class's share, in each row's level. A gap is one more level."""
    rows = sample.rows
    n_levels = sample.n_levels[column]
    level = np.fmin(sample.X[rows, column], n_levels).astype(np.intp)
    targets = np.ldexp(sample.y[rows, None].astype(float), -sample.exponent)
    if sample.n_classes > 2:
        targets = np.eye(sample.n_classes)[sample.y[rows]]
    targets -= targets.mean(axis=0)

    fold = np.unique(sample.case_of(rows), return_inverse=True)[1] % _N_FOLDS
    sums = np.zeros((_N_FOLDS, n_levels + 1, targets.shape[1]))
    counts = np.zeros((_N_FOLDS, n_levels + 1, 1))
    np.add.at(sums, (fold, level), targets)
    np.add.at(counts, (fold, level), 1)
    total, count = sums.sum(axis=0)[level], counts.sum(axis=0)[level]
    if needs_credibility(sample, column):
        # In a small level, a row's own target would give itself away.
        total -= sums[fold, level]
        count -= counts[fold, level]
    return np.asarray(total / (count + _PRIOR_ROWS))


def draw_donors(
    sample: Sample, features: Floats, n_synthetic: int, random: np.random.Generator
) -> Ints:
    """The real row that gives each cell of the real rows, and then of the synthetic ones.

    A synthetic row starts as a real one, and takes about half of its cells from that row's nearest
    neighbours. One more column, the last, holds the row that it started as.
    """
    n_rows, n_columns = len(features), len(sample.columns)
    real = np.tile(np.arange(n_rows)[:, None], n_columns + 1)
    if not n_synthetic:
        return real
    start = np.resize(random.permutation(n_rows), n_synthetic)
    points = np.nan_to_num(features, nan=0.5)
    search = NearestNeighbors(n_neighbors=min(N_NEIGHBOURS + 1, n_rows)).fit(points)
    neighbours = search.kneighbors(points[start[:n_rows]], return_distance=False)

    shape = n_synthetic, n_columns + 1
    place = np.arange(n_synthetic)[:, None] % n_rows
    neighbour = neighbours[place, random.integers(neighbours.shape[1], size=shape)]
    # A category of many levels stays as it is, so that no level seems commoner than it is.
    may_change = [not needs_credibility(sample, column) for column in range(n_columns)]
    changes = (random.random(shape) < 0.5) & [*may_change, False]
    return np.vstack([real, np.where(changes, neighbour, real[start])])


def teach(sample: Sample, features: Floats, new_features: Floats, seed: int) -> Floats:
    """The weighted mean of three models' predictions: amounts, or classes' probabilities."""
    y = sample.y[sample.rows]
    if sample.n_classes:
        shares = np.zeros((len(new_features), sample.n_classes))
        shares[:, np.unique(y)] = _blend(sample, features, y, new_features, seed)
        return shares

    # The booster works in float32, so the target is put on a standard scale.
    y = np.ldexp(y, -sample.exponent)
    standard = _blend(sample, features, (y - y.mean()) / y.std(), new_features, seed)
    amounts = np.clip(y.mean() + y.std() * standard, y.min(), y.max())
    return np.asarray(np.ldexp(amounts, sample.exponent))


def _blend(sample: Sample, features: Floats, y: Floats, new_features: Floats, seed: int) -> Floats:
    """Fit each model to the real rows, and average what they predict for the new ones."""
    weight = None
    if sample.weight is not None:
        weight = sample.weight[sample.rows] / sample.weight[sample.rows].mean()

    forest, booster, linear = _teachers(sample, seed)
    predictions = []
    for model in forest, booster, linear:
        old, new = features, new_features
        if model is linear:  # its ranks are centred, and a gap counts as the middle one
            old, new = np.nan_to_num(old - 0.5), np.nan_to_num(new - 0.5)
        model.fit(old, y, sample_weight=weight)
        predictions.append(model.predict_proba(new) if sample.n_classes else model.predict(new))
    return np.asarray(np.average(predictions, axis=0, weights=_TEACHER_WEIGHTS))


def _teachers(sample: Sample, seed: int) -> list[Any]:
    """A forest, whose random cuts make it smooth; a booster; and a linear model, the steadiest."""
    forest = ensemble.ExtraTreesRegressor
    booster = ensemble.HistGradientBoostingRegressor
    linear = linear_model.RidgeCV()
    if sample.n_classes:
        forest = ensemble.ExtraTreesClassifier
        booster = ensemble.HistGradientBoostingClassifier
        # The same as C=3, which scikit-learn 1.10 deprecates for a name that 1.9 lacks.
        tripled = dict.fromkeys(range(sample.n_classes), 3)
        linear = linear_model.LogisticRegression(class_weight=tripled, max_iter=1000)
    return [
        forest(
            n_estimators=100,
            min_samples_leaf=max(2, len(sample.rows) // 2000),  # which bounds its memory
            max_features=0.5,
            random_state=seed,
        ),
        # It draws no columns, since those draws differ between versions of scikit-learn.
        booster(
            max_iter=60,
            max_leaf_nodes=8,
            min_samples_leaf=2 * least_leaf(sample),
            early_stopping=False,
            random_state=seed,
        ),
        linear,
    ]


def _as_sample(sample: Sample, donors: Ints, predicted: Floats) -> Sample:
    """The student's rows. Each belongs to the case that it started as, and has that weight."""
    donors = sample.rows[donors]
    y, weight = predicted, np.ones(len(donors))
    if sample.n_classes:
        # A row appears once with each class, weighted by that class's probability.
        y = np.tile(np.arange(sample.n_classes), len(donors))
        weight = predicted.ravel().clip(1e-12)
        donors = donors.repeat(sample.n_classes, axis=0)
    start = donors[:, -1]
    if sample.weight is not None:
        weight *= sample.weight[start]
    X = np.take_along_axis(sample.X, donors[:, :-1], axis=0)
    return Sample(X, sample.columns, y, sample.target, weight, groups=sample.case_of(start))


class _Distilled(TreeEstimator):
    """What the two estimators share."""

    ccp_alpha = None
    max_leaf_nodes: int
    n_synthetic: int

    def __init__(
        self,
        *,
        max_leaf_nodes: int = 8,
        n_synthetic: int = 30_000,
        categorical_features: Any = "auto",
        random_state: Any = 0,
    ) -> None:
        self._store(locals())

    def _unpruned(self, sample: Sample) -> Tree:
        if not np.ptp(sample.y[sample.rows]):  # there is nothing to teach
            return grow(sample, Settings(self.criterion))
        seed = check_random_state(self.random_state).randint(2**31 - 1)
        return distil(sample, self.criterion, self.max_leaf_nodes, self.n_synthetic, seed)


class DistilledTreeClassifier(_Distilled, Classifier):
    """A small classification tree that copies a blend of larger models.

    On a small table, a greedy tree's cuts follow the noise in the targets. Here a *teacher* is
    fitted first: two parts a forest of extremely randomised trees, two parts a gradient booster,
    and one part a linear model. It labels the real rows and many synthetic ones, each a real row
    with about half of its cells taken from its 20 nearest neighbours. The tree is grown on those
    labels, and the teacher is then thrown away.

    A leaf predicts the teacher's mean. Its counts and what it observed are of real rows only, and
    its rule gives both, calling the prediction "shrunk". The tree is not pruned by
    cross-validation, so it has its leaves even where the target is only noise: score it on
    held-out rows. The teacher is random, so a weight of 2 acts only roughly as a repeated row.

    Parameters
    ----------
    max_leaf_nodes : int
        The most leaves.
    n_synthetic : int
        The number of synthetic rows.
    categorical_features
        As for :class:`~treelib.TreeClassifier`.
    random_state : int, RandomState or None
        Seeds the teacher and the synthetic rows.

    Attributes
    ----------
    tree_ : Tree
        The fitted tree, which prints, draws, saves and exports as any other does.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from treelib.variants import DistilledTreeClassifier
    >>> tree = DistilledTreeClassifier(max_leaf_nodes=3).fit(*load_iris(return_X_y=True)).tree_
    >>> tree.n_leaves, int(tree.n_rows[tree.is_leaf].sum())
    (3, 150)
    """

    _parameter_constraints = Classifier._parameter_constraints | _CONSTRAINTS


class DistilledTreeRegressor(_Distilled, Regressor):
    """A small regression tree that copies a blend of larger models, under squared error.

    Its method and its parameters are those of :class:`DistilledTreeClassifier`. The teacher is
    smooth, so the leaves on either side of a sharp step are drawn a little towards each other.
    An effect that a linear model cannot follow, such as a pure interaction, loses a fifth of its
    size, however many rows there are.

    Examples
    --------
    >>> from treelib.variants import DistilledTreeRegressor
    >>> X, y = [[x] for x in range(40)], [0] * 20 + [10] * 20
    >>> model = DistilledTreeRegressor(max_leaf_nodes=2).fit(X, y)
    >>> float(model.tree_.threshold[0]), model.tree_.n_rows.tolist()
    (19.5, [40, 20, 20])
    """

    _parameter_constraints = Regressor._parameter_constraints | _CONSTRAINTS
