"""Text is a category, or dates, or is refused with advice that works when it is followed."""

import re

import numpy as np
import pandas as pd
import polars as pl
import pytest

import treelib
from treelib import TreeClassifier, TreeRegressor, to_numbers
from treelib.tables.encoding import encode, read_table
from treelib.tables.messages import TableError

pytestmark = pytest.mark.filterwarnings("error")

NAN = np.nan
DAYS = pd.date_range("2019-11-02", periods=40, freq="11D")
MONTHS = pd.date_range("2019-03-01", periods=40, freq="MS")
QUARTERS = pd.period_range("2019Q3", periods=40, freq="Q")
MONDAYS = pd.date_range("2019-11-04", periods=40, freq="7D")
MOMENTS = pd.date_range("2019-11-02 01:05", periods=40, freq="7001min")
AMOUNTS = np.arange(-3, 37) * 137.25


def frame(values):
    return pd.DataFrame({"it": list(values)})


def encoded(values):
    return read_table(frame(values))[0][:, 0]


def follow(values, *codes):
    """The column, after running the code that each of its refusals gives."""
    X = frame(values)
    for code in codes:
        with pytest.raises(TableError, match=r"categorical_features=\['it'\]") as refusal:
            read_table(X)
        assert (refusal.value.code, refusal.value.column) == (code, "it")
        assert read_table(X, ["it"])[1][0].kind == "category"
        exec(re.search("`(.*)`", str(refusal.value))[1], {"X": X, "pd": pd, "treelib": treelib})
    return read_table(X)[0][:, 0]


@pytest.mark.parametrize(
    ("dates", "form"),
    [
        *[(DAYS, form) for form in ("%Y-%m-%d", "%d-%b-%Y", "%d.%m.%Y", "%m/%d/%Y", "%Y/%m/%d")],
        *[(DAYS, form) for form in ("%B %d, %Y", "%a %d %b %Y", "%Y年%m月%d日", " %d%b%Y ")],
        *[(MONTHS, form) for form in ("%Y-%m", "%m/%Y", "%b-%Y", "%Y-%m-%d")],
        *[(MOMENTS, form) for form in ("%Y-%m-%dT%H:%M", "%d/%m/%Y %H:%M:%S", "%m/%d/%Y %I:%M %p")],
        (MOMENTS.tz_localize("Asia/Tokyo"), "%Y-%m-%d %H:%M:%S%z"),
        (MONDAYS, "%G-W%V"),
        (QUARTERS, "%Y Q%q"),
        (QUARTERS, "Q%q/%Y"),
    ],
)
def test_dates_that_can_be_read_in_only_one_way_are_dates(dates, form):
    texts, real = [*dates.strftime(form), None], [*dates, None]
    matrix, columns = read_table(frame(texts))
    np.testing.assert_array_equal(matrix[:, 0], encoded(real))
    for new in frame(texts), frame(real), pl.DataFrame({"it": texts}):
        np.testing.assert_array_equal(encode(new, columns), matrix)
    for row, text in enumerate(texts):  # alone, 02.11.2019 would be ambiguous
        np.testing.assert_array_equal(encode(frame([text]), columns), matrix[[row]])


def test_clock_times_are_ordered():
    assert encoded(["10:30", "9:15"]).tolist() == [630 * 60e6, 555 * 60e6]
    assert encoded(["1:00 PM", "12:00 AM"]).tolist() == [780 * 60e6, 0]


def test_new_dates_may_be_iso_text_and_nothing_else_is_guessed():
    matrix, columns = read_table(frame(DAYS))
    np.testing.assert_array_equal(encode(frame(DAYS.strftime("%Y-%m-%d")), columns), matrix)
    columns = read_table(frame(DAYS.strftime("%d.%m.%Y")))[1]
    with pytest.raises(ValueError, match="'it' held dates written as %d.%m.%Y.*'01/02/2024'"):
        encode(frame(["01.02.2024", "01/02/2024"]), columns)


@pytest.mark.parametrize(
    ("dates", "form", "stray", "code"),
    [
        (MONTHS, "%d.%m.%Y", None, "dayfirst"),
        (MONTHS[:3].repeat(9), "%d.%m.%Y", None, "dayfirst"),
        (DAYS, "%m/%d/%y", None, "dayfirst"),
        (MONTHS, "%b-%y", None, "dayfirst"),
        (DAYS, "%Y-%m-%d", "unknown", "strays"),
        (DAYS[:2].repeat(9), "%Y-%m-%d", "-", "strays"),
        (DAYS, "%d.%m.%Y", "31.02.2020", "strays"),
        (MOMENTS.tz_localize("UTC"), "%Y-%m-%dT%H:%M%z", "?", "strays"),
        (QUARTERS, "%YQ%q", "soon", "strays"),
    ],
)
def test_the_advice_on_dates_works(dates, form, stray, code):
    got = follow([*dates.strftime(form), stray], code)
    np.testing.assert_array_equal(got, encoded([*dates, None]))


@pytest.mark.parametrize("other", ["%d/%m/%Y", "%d %B %Y"])
def test_dates_in_two_formats_are_refused(other):
    with pytest.raises(ValueError, match="'it'.*Write dates alike"):
        read_table(frame([*DAYS.strftime("%Y-%m-%d"), *DAYS.strftime(other)]))


def european(x):
    return f"{x:,.2f}".translate(str.maketrans(",.", ".,"))


@pytest.mark.parametrize(
    "write",
    [
        str,
        "USD {:,.2f}".format,
        "${:,.2f}".format,
        "{} %".format,
        european,
        lambda x: european(x).replace(".", "\xa0") + " €",
        lambda x: f"(${-x:,})" if x < 0 else f"${x:,}",
        lambda x: f"{-x}-" if x < 0 else f"{x}",
        lambda x: str(x).replace("-", "−").replace("1", "１"),
    ],
)
def test_amounts_are_read_and_the_advice_on_a_stray_works(write):
    np.testing.assert_array_equal(encoded(map(write, AMOUNTS)), AMOUNTS)
    np.testing.assert_array_equal(follow([*map(write, AMOUNTS), "n.a."], "strays"), [*AMOUNTS, NAN])
    columns = read_table(frame(map(write, AMOUNTS)))[1]
    assert encode(frame([write(1500.0)]), columns).tolist() == [[1500]]


@pytest.mark.parametrize("mark", ["?", "n.a.", "N.A", "na", "n/d", "Unknown", "(missing)"])
@pytest.mark.parametrize("numbers", [[1, 2, 3], [0.5, 2.25]], ids=str)
def test_a_few_numbers_beside_a_mark_for_a_gap_are_no_category(numbers, mark):
    np.testing.assert_array_equal(follow([*map(str, numbers), mark], "strays"), [*numbers, NAN])


@pytest.mark.parametrize("form", ["{}", "{}kg", "{} GB", "{} m/s"])
def test_the_advice_on_units_and_on_bare_digits_works(form):
    amounts = list(range(20, 2000, 37))
    assert follow(map(form.format, amounts), "mixed").tolist() == amounts


def test_amounts_in_several_currencies_ask_for_rates():
    texts = [f"{code} {n}" for code in ("USD", "EUR") for n in range(10)]
    with pytest.raises(ValueError, match="units={'EUR': 1, 'USD': 1}, with each unit's factor"):
        follow(texts, "mixed")
    assert to_numbers(texts, units={"EUR": 2, "USD": 1})[[3, 13]].tolist() == [3, 6]


def test_a_word_with_and_without_a_full_stop_is_pointed_out():
    with pytest.warns(UserWarning, match="both 'female' and 'female.'"):
        read_table(frame(["female", "female.", "male"]))


def test_to_numbers_guesses_nothing():
    with pytest.raises(ValueError, match="units are 'g', 'kg'"):
        to_numbers(["1.5kg", "200g"])
    for text in "3,5", "1 to 2", "A-5", "10:30 500", "1:30,000", "1 002:30":
        with pytest.raises(ValueError, match=f"'{text}' is no number"):
            to_numbers(["1.5", text])
    np.testing.assert_array_equal(to_numbers([1.5, "2,5", None], decimal=","), [1.5, 2.5, NAN])
    assert to_numbers([True, np.inf, "-inf", "2:30"]).tolist() == [1, np.inf, -np.inf, 150]
    y = pd.Series(["$5", "$7"], index=[4, 2], name="price")
    pd.testing.assert_series_equal(to_numbers(y), pd.Series([5.0, 7], y.index, name="price"))


def test_the_advice_on_a_target_of_amounts_works():
    X, names = AMOUNTS[:, None], {"y": list(map("${:,}".format, AMOUNTS)), "treelib": treelib}
    with pytest.raises(ValueError, match="y is text.*regressor") as refusal:
        TreeClassifier().fit(X, names["y"])
    exec(re.search("`(.*)`", str(refusal.value))[1], names)
    np.testing.assert_array_equal(TreeRegressor().fit(X, names["y"]).predict(X), AMOUNTS)


@pytest.mark.parametrize(
    "values",
    [
        *[[form.format(n) for n in range(300)] for form in ("P{}", "Site {}", "#{}", "ID-{:04}")],
        *[[form.format(n) for n in range(300)] for form in ("{:05}", "{}B", "10.0.0.{}")],
        *[[form.format(n) for n in range(300)] for form in ("ID {}", "SKU {}", "TOP {}", "{}AB")],
        ["yes", "no"] * 100 + ["4", "5.2"],
        [f"{n}th Ave" for n in range(4, 20)],
        [f"{2008 + n}-{9 + n:02}" for n in range(4)],
        ["1:10", "1:20", "1:40"],
        ["1:0", "2:1", "0:3"],
        ["02139", *map(str, range(10001, 10100))],
        [f"{7000 + n}-{'VHVEG'[n % 5 :]}" for n in range(300)],
        [f"382-{4000 + n}" for n in range(300)],
        [f"{110152 + n}" for n in range(300)] + [f"A/5 {21171 + n}" for n in range(90)],
        [f"{n}-{n + 4}" for n in range(0, 90, 5)],
        ["1st", "2nd", "3rd"],
        ["1", "2", "3+"],
        ["2", "4", "more"] * 9,
        ["1", "2", "3"] * 9,
        ["36 months", "60 months"] * 9,
        ["10th", "7th-8th", "18-24", "A1", "3"],
        ["May", "June", "Mon"],
    ],
    ids=lambda values: values[-1],
)
def test_names_codes_and_small_categories_are_categories(values):
    (column,) = read_table(frame(values))[1]
    assert (column.kind, set(column.levels)) == ("category", set(values))


@pytest.mark.parametrize(
    ("levels", "new", "codes"),
    [
        (["1", "2", "3+"], [2, 1], [1, 0]),
        (["1", "2", "3+"], [2.0, NAN], [1, NAN]),
        (["01", "02", "X"], [2, 1], [1, 0]),
        (["FALSE", "TRUE", "maybe"], [True, False], [1, 0]),
        ([1, 2], ["2", "1"], [1, 0]),
        ([False, True], ["TRUE", "false"], [1, 0]),
    ],
)
def test_a_level_is_known_when_another_file_gives_it_another_type(levels, new, codes):
    columns = read_table(frame(levels), ["it"])[1]
    np.testing.assert_array_equal(encode(frame(new), columns)[:, 0], codes)


def test_a_number_that_could_be_either_of_two_levels_is_refused():
    columns = read_table(frame(["01", "1", "X"]), ["it"])[1]
    with pytest.raises(ValueError, match="'it' was text.*'01', '1'.*Read it as text"):
        encode(frame([1]), columns)
    assert encode(frame(["1"]), columns).tolist() == [[1]]
