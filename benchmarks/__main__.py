"""``python -m benchmarks [--only section ...]`` prints the tables of docs/performance.md."""

import argparse
import io
import platform
import tempfile
import tracemalloc
import warnings
from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from pathlib import Path
from statistics import geometric_mean
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import sklearn.tree
from sklearn.model_selection import GridSearchCV
from threadpoolctl import threadpool_limits

import treelib
from benchmarks import cases, peers
from benchmarks.cases import Case, case
from benchmarks.distilled import distilled
from benchmarks.editing import editing
from benchmarks.skill import costs, estimator_for, forms, skill
from benchmarks.tables import TABLES, coded
from benchmarks.timing import best_times, ms, print_header, print_row
from treelib import datasets

COLUMNS = ["treelib, ms", "peer, ms", "speed-up"]


def _print_times(name: object, ours: float, theirs: float, *more: object) -> None:
    print_row(name, ms(ours), ms(theirs), f"{theirs / ours:.2f}", *more)


def _print_mean(ratios: list[float], *more: str) -> None:
    print_row("**geometric mean**", "", "", f"**{geometric_mean(ratios):.2f}**", *more)


def _time_fit(one: Case) -> list[float]:
    data, models = one.data(), peers.pair(one)
    times = best_times(*(partial(model.fit, *data) for model in models))
    ours, theirs = (peers.training_loss(model, *data) for model in models)
    peers.require_same_loss(ours, theirs, data[1], one)
    return times


def _time_predict(one: Case, n_rows: int | None = None) -> list[float]:
    data, new = one.data(), one.data(seed=1)[0][:n_rows]
    tasks = (partial(model.fit(*data).predict, new) for model in peers.pair(one))
    return best_times(*tasks, budget=0.3)


def compare(title: str, grid: list[Case], time: Callable[[Case], list[float]] = _time_fit) -> None:
    """Each case's time beside scikit-learn's."""
    grid = peers.comparable(grid)
    print_header(f"{title}, against scikit-learn", "table", *COLUMNS)
    ratios = []
    for one in grid:
        ours, theirs = time(one)
        ratios.append(theirs / ours)
        _print_times(one, ours, theirs)
    _print_mean(ratios)


def predict() -> None:
    """Predicting a fresh table, and one row."""
    compare("Predict, all rows", cases.PREDICT, _time_predict)
    compare("Predict, one row", cases.PREDICT[:4], partial(_time_predict, n_rows=1))


def others() -> None:
    """One tree from each of the other libraries."""
    X, y, _ = case(100_000, 20).data()
    have = {peer for peer in ("xgboost", "lightgbm", "rpart") if not peers.absent(peer)}

    def race(name: str, rival: Any, surrogates: int = 0, **settings: Any) -> None:
        ours = treelib.TreeRegressor(max_depth=10, **settings)
        fit = partial(ours.fit, X, y)
        if rival is peers.rpart:
            (time,) = best_times(fit)
            their_time, their_loss = peers.rpart(X, y, 10, surrogates=surrogates)
        else:
            time, their_time = best_times(fit, partial(rival.fit, X, y), budget=3)
            their_loss = peers.training_loss(rival, X, y, None)
        loss = peers.training_loss(ours, X, y, None)
        if "max_bins" not in settings:  # the two libraries choose their bins differently
            peers.require_same_loss(loss, their_loss, y, name)
        _print_times(name, time, their_time, f"{loss:.4f}", f"{their_loss:.4f}")

    title = "Fit, 100,000 × 20, regression, depth 10"
    print_header(title, "peer", *COLUMNS, "treelib's loss", "peer's loss")
    if "xgboost" in have:
        race("XGBoost, exact", peers.xgboost_tree(10))
    if "lightgbm" in have:
        race("LightGBM, both on 255 bins", peers.lightgbm_tree(10), max_bins=255)
    if "rpart" in have:
        race("rpart", peers.rpart)
        race("rpart, both with surrogates", peers.rpart, surrogates=5, missing="surrogate")


def survival() -> None:
    """Survival trees, with rpart's limits on size."""
    if peers.absent("rpart"):
        return
    print_header("Survival trees, leaves of 7, against rpart", "table", *COLUMNS)
    for n_rows, n_columns, depth, folds in cases.SURVIVAL:
        X, y = cases.censored(n_rows, n_columns)
        limits: dict[str, Any] = {"max_depth": depth, "min_samples_split": 14}
        name = f"{n_rows:,} × {n_columns}, depth {depth}"
        ours: Any = treelib.SurvivalTree(**limits)
        if folds:
            ours = treelib.SurvivalTreeCV(cv=folds, **limits)
            name += f", {folds}-fold CV"
        (time,) = best_times(partial(ours.fit, X, y), budget=2)
        their_time, their_loss = peers.rpart(X, y, depth, min_leaf=7, folds=folds)
        path = treelib.SurvivalTree(**limits).cost_complexity_pruning_path(X, y)
        peers.require_same_loss(path.impurities[0], their_loss, y[:, 1], name)
        _print_times(name, time, their_time)


def pruning() -> None:
    """The pruning path, and ten-fold cross-validation of all of it."""
    sizes = [] if peers.absent("rpart") else [(10_000, 1), (10_000, 5), (100_000, 5)]
    print_header("Pruning", "work; peer", *COLUMNS)
    for n_rows, leaf in sizes:
        X, y, _ = case(n_rows, 20).data()
        ours = treelib.TreeRegressorCV(cv=10, min_samples_leaf=leaf, max_depth=peers.RPART_DEPTH)
        (time,) = best_times(partial(ours.fit, X, y), budget=2)
        their_time, loss = peers.rpart(X, y, peers.RPART_DEPTH, leaf, folds=10)
        peers.require_same_loss(ours.cv_results_["train_risk"][0], loss, y, "rpart")
        _print_times(f"10-fold CV, {n_rows:,} × 20, leaves of {leaf}; rpart", time, their_time)

    X, y, _ = case(10_000, 20).data()
    plain, peer = treelib.TreeRegressor(), sklearn.tree.DecisionTreeRegressor(random_state=0)
    paths = [partial(model.cost_complexity_pruning_path, X, y) for model in (plain, peer)]
    _print_times("grow and find the path, 10,000 × 20; scikit-learn", *best_times(*paths))

    X, y, _ = case(500, 20).data()
    alphas = peer.cost_complexity_pruning_path(X, y).ccp_alphas
    search = GridSearchCV(peer, {"ccp_alpha": alphas.clip(0)}, cv=10)
    (time,) = best_times(partial(treelib.TreeRegressorCV(textbook=True).fit, X, y))
    (their_time,) = best_times(partial(search.fit, X, y))
    _print_times("10-fold CV, 500 × 20; GridSearchCV", time, their_time)


def real() -> None:
    """Ten-fold cross-validation on real tables."""
    if peers.absent("rpart"):
        return
    title = "Ten-fold CV on real tables, leaves of 5, against rpart"
    print_header(title, "table", *COLUMNS, "with no arguments, ms")
    ratios = []
    for table in TABLES:
        X, y = coded(*table.load())
        ten = estimator_for(y, cv=10, min_samples_leaf=5, max_depth=peers.RPART_DEPTH)
        ours, default = best_times(partial(ten.fit, X, y), partial(estimator_for(y).fit, X, y))
        theirs, _ = peers.rpart(X, y, peers.RPART_DEPTH, 5, folds=10)
        ratios.append(theirs / ours)
        _print_times(f"{table.name}, {len(X):,} × {X.shape[1]}", ours, theirs, ms(default))
    _print_mean(ratios, "")


def explaining() -> None:
    """Rules and drawings."""
    plt.switch_backend("agg")

    def draw(plot: Callable[..., Any], model: Any, **options: Any) -> None:
        plot(model, **options)
        plt.gcf().canvas.draw()
        plt.close("all")

    def as_svg(model: Any) -> None:
        sklearn.tree.plot_tree(model)
        plt.savefig(io.StringIO(), format="svg")
        plt.close("all")

    def leaf_counts(model: Any, X: Any) -> None:
        np.bincount(model.apply(X))

    print_header("Rules and drawing, against scikit-learn", "work", *COLUMNS)
    for depth in 4, 14:
        one = case(10_000, 20, n_classes=2, max_depth=depth)
        ours, theirs = (model.fit(*one.data()) for model in peers.pair(one))
        rules = partial(sklearn.tree.export_text, theirs, max_depth=depth)
        times = best_times(partial(treelib.export_text, ours), rules)
        _print_times(f"export_text, {ours.get_n_leaves()} leaves", *times)
        if depth == 4:  # a larger tree would be cut off by one library and not the other
            ours_drawn = partial(draw, treelib.plot_tree, ours)
            times = best_times(ours_drawn, partial(draw, sklearn.tree.plot_tree, theirs))
            _print_times(f"plot_tree, {ours.get_n_leaves()} leaves", *times)

    for n_rows in 300, 100_000:
        one = case(n_rows, 20, n_classes=2, max_depth=4)
        X, y, _ = one.data()
        ours, theirs = (model.fit(X, y) for model in peers.pair(one))
        svg = partial(treelib.export_svg, ours)
        works: dict[str, tuple[Any, Any]] = {
            "export_svg": (svg, partial(as_svg, theirs)),
            "export_svg with rows and charts": (
                partial(svg, X=X, y=y, charts=True),
                partial(as_svg, theirs),
            ),
            "plot_tree with rows and charts": (
                partial(draw, treelib.plot_tree, ours, X=X, y=y, charts=True),
                partial(draw, sklearn.tree.plot_tree, theirs),
            ),
            "leaf_table with no target": (
                partial(treelib.leaf_table, ours, X),
                partial(leaf_counts, theirs, X),
            ),
        }
        for name, pair in works.items():
            times = best_times(*pair)
            _print_times(f"{name}, {n_rows:,} × 20, {ours.get_n_leaves()} leaves", *times)


def reading() -> None:
    """Reading a CSV file."""
    print_header("read_file, 300,000 rows, against pandas", "file", *COLUMNS)
    adult = pd.read_csv(datasets.adult_path()).sample(300_000, replace=True, random_state=0)
    numbers = pd.DataFrame(case(300_000, 10).data()[0]).add_prefix("x")
    for name, table, marks in [
        ("Adult, resampled: 15 columns, 9 of them text", adult, {}),
        ("10 columns of numbers, to 4 decimals", numbers.round(4), {}),
        ("the same, with decimal commas", numbers.round(4), {"sep": ";", "decimal": ","}),
        ("10 columns of numbers, in full", numbers, {}),
    ]:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "table.csv")
            table.to_csv(path, index=False, **marks)
            ours = partial(treelib.read_file, path, table.columns[-1])
            time, their_time = best_times(ours, partial(pd.read_csv, path, **marks), budget=3)
        _print_times(name, time, their_time)


def scale() -> None:
    """Time and memory as the rows go from a hundred thousand to a million."""
    header = ["100,000 rows, ms", "1,000,000 rows, ms", "ratio", "peak memory / input"]
    print_header("A million rows", "20 columns", *header)
    tables = [case(n_rows, 20).data()[:2] for n_rows in (100_000, 1_000_000)]
    for depth in 10, None:
        fits = [partial(treelib.TreeRegressor(max_depth=depth).fit, *data) for data in tables]
        less, more = best_times(*fits, budget=10)
        tracemalloc.start()
        fits[1]()
        peak = tracemalloc.get_traced_memory()[1] / tables[1][0].nbytes
        tracemalloc.stop()
        print_row(f"max_depth={depth}", ms(less), ms(more), f"{more / less:.1f}", f"{peak:.1f}")


SECTIONS: dict[str, Callable[[], None]] = {
    "skill": skill,
    "forms": forms,
    "costs": costs,
    "distilled": distilled,
    "fit": partial(compare, "Fit, 10,000 rows and more", cases.LARGE),
    "untuned": partial(compare, "Fit, shapes that the engine was not tuned to", cases.UNTUNED),
    "monotone": partial(compare, "Fit with monotone constraints", cases.MONOTONE),
    "small": partial(compare, "Fit, under 2,000 rows", cases.SMALL),
    "awkward": partial(compare, "Fit, awkward shapes", cases.AWKWARD),
    "others": others,
    "real": real,
    "pruning": pruning,
    "survival": survival,
    "editing": editing,
    "predict": predict,
    "explaining": explaining,
    "reading": reading,
    "scale": scale,
}


def main() -> None:
    """Run the sections named on the command line, or all of them."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=SECTIONS, default=SECTIONS)
    chosen = parser.parse_args().only
    print(f"Python {platform.python_version()}, NumPy {np.__version__}, ", end="")
    print(f"scikit-learn {version('scikit-learn')}, {platform.machine()}, one thread")
    # Raw tables draw these.
    warnings.filterwarnings("ignore", "Column |The chosen tree|The tree leans|Every leaf")
    with threadpool_limits(1):
        for name in chosen:
            SECTIONS[name]()


if __name__ == "__main__":
    main()
