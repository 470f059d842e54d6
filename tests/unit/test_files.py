"""Files as people save them. Each gives the clean result, or a remedy that is then followed."""

import base64
import datetime as dt
import gzip
import pickle
import re

import numpy as np
import pandas as pd
import pytest
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeRegressor

from treelib import TreeClassifier, TreeRegressor, datasets, load, read_file, save
from treelib.tables import readings
from treelib.tables.column import Reading
from treelib.tables.cutting import Options
from treelib.tables.encoding import read_table
from treelib.tables.messages import TableError
from treelib.tables.packing import pack
from web.table import files
from web.table.choices import File
from web.table.columns import all_rows

pytestmark = pytest.mark.filterwarnings("error")

TABLE = pd.DataFrame(
    {
        "id": list("abcdef"),
        "day": [dt.datetime(2024, 1, day) for day in (2, 9, 13, 20, 27, 31)],
        "town": ["Malmö", "Leeds, UK", None, "None", "Malmö", "Leeds, UK"],
        "size": [1.5, None, 3.25, -4, 5, 6],
        "price": [10.5, 20, 30, 40, 50, 60],
    }
)
CSV = TABLE.to_csv(index=False, lineterminator="\n")
NAMES, BODY = CSV.split("\n", 1)
EUROPEAN = TABLE.to_csv(index=False, sep=";", decimal=",", date_format="%d.%m.%Y")
TABS = TABLE.to_csv(index=False, sep="\t")


@pytest.fixture
def saved(tmp_path):
    def write(content):
        path = tmp_path / "table.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


def assert_is_the_table(X, y):
    matrix, columns = read_table(X)
    expected = read_table(TABLE[["day", "town", "size"]])
    np.testing.assert_array_equal(matrix, expected[0])
    assert [(c.name, c.levels) for c in columns] == [(c.name, c.levels) for c in expected[1]]
    assert y.tolist() == TABLE["price"].tolist()


def check(path, **options):
    assert_is_the_table(*read_file(path, "price", ["id"], **options))


def offered(message, number=0):
    """One of the options that a message offers, as a keyword argument."""
    options = re.findall(r"\w+=(?:r?'.*?'|\[.*?\]|True|False)", message)
    return eval(f"dict({options[number]})")


def listed(values):
    return [None if pd.isna(value) else value for value in values.tolist()]


def column_file(cells, **others):
    """A file with semicolons. The cells of each column are given with bars between them."""
    columns = {name: text.split("|") for name, text in ({"x": cells} | others).items()}
    return pd.DataFrame(columns | {"y": "a"}).to_csv(sep=";", index=False)


SAME = {
    "plain": CSV,
    "Excel's UTF-8": CSV.replace("\n", "\r\n").encode("utf-8-sig"),
    "old Macintosh": CSV.replace("\n", "\r"),
    "European": EUROPEAN,
    "tabs": TABS,
    "bars": TABLE.to_csv(index=False, sep="|"),
    "row numbers": TABLE.to_csv(),
    "spaces": CSV.replace(",2024", ", 2024").replace("Malmö,1", " Malmö ,1").replace("y,", "y ,"),
    "capitals": CSV.replace("price", "Price").replace("id,", "ID,"),
    "empty rows and columns": CSV.replace("\n", ",\n") + ",,,,,\n\n",
    "a separator after each row": NAMES + "\n" + BODY.replace("\n", ",\n"),
    "day first": TABLE.to_csv(index=False, date_format="%d/%m/%Y", na_rep="NA"),
    "a title": "Price\n\n" + CSV,
    "a title from a spreadsheet": "Sales,,,,\n,,,,\n" + CSV,
    "notes": "# made in 2024, by hand\n# prices; sizes\n" + EUROPEAN,
    "the separator's name": "sep=;\n" + EUROPEAN,
    "the names again": CSV.replace("\nd,", f"\n\ufeff{NAMES}\nd,"),
    "an error in a cell": CSV.replace('UK",,', 'UK",#DIV/0!,'),
    "money": TABLE.assign(price=TABLE["price"].map("${:.2f}".format)).to_csv(index=False),
}


@pytest.mark.parametrize("way", SAME)
def test_these_ways_need_no_option_in_python_or_on_the_page(way, saved):
    check(path := saved(SAME[way]))
    files.keep(way, base64.b64encode(gzip.compress(path.read_bytes())).decode())
    rows = all_rows(File(path.name, way), Options())
    features = rows.table(dict.fromkeys(["day", "town", "size"], "as read"))
    assert_is_the_table(features, rows.values(rows.names[-1]))


@pytest.mark.parametrize(
    ("content", "code", "remedy"),
    [
        (CSV.encode("cp1252"), "encoding", 0),
        (TABS.encode("utf-16"), "encoding", 1),
        (CSV + "Total,,,11.75,210.5\n", "odd_row", 0),
        ("Sales\n\n" + CSV.replace("\n", "\n,,,m2,EUR\n", 1), "odd_row", 0),
        (CSV.replace('UK",,', 'UK",?,'), "strays", 0),
        (TABLE.to_csv(index=False, date_format="%d.%m.%y"), "dayfirst", 0),
        (TABLE.to_csv(index=False, date_format="%m/%d/%y"), "dayfirst", 1),
    ],
    ids=range(7),
)
def test_the_other_ways_name_a_remedy_that_works(content, code, remedy, saved):
    with pytest.raises(TableError) as refusal:
        check(saved(content))
    assert refusal.value.code == code
    check(saved(content), **offered(str(refusal.value), remedy))


def test_options_that_no_message_needs(saved):
    check(saved(CSV + "Total,,,11.75,210.5\n"), skipfooter=1)
    check(saved("price,list\n" + EUROPEAN), skiprows=1, sep=";")
    for marks in "?", ["?"], {"?", "-"}:
        check(saved(CSV.replace('UK",,', 'UK",?,')), na_values=marks)
    for option in {"true_values": ["yes"]}, {"na_values": {"size": "?"}}, {"decimal": ";"}:
        with pytest.raises((TypeError, ValueError), match=next(iter(option))):
            check(saved(CSV), **option)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "needs a line of names"),
        (NAMES, "rows below it"),
        (NAMES + "\na,,,1,\n", "No row.*'price'"),
        (CSV.replace('"', ""), "Line 3 has 6 values"),
        (CSV.replace('UK",,', "UK,,"), "line 3 has a stray quotation mark"),
        (CSV.replace("price", "cost"), "'price' is not among.*'cost'"),
        (CSV.replace("id,", "key,"), "'id' is not among"),
        (CSV.replace("size", "price"), "More than one column is called 'price'"),
        (CSV.replace("size", "town "), "More than one column is called 'town'"),
        (b"PK\3\4 and no more", "cannot be opened as a workbook"),
    ],
    ids=range(10),
)
def test_a_broken_file_is_refused_and_no_value_is_dropped(content, message, saved):
    with pytest.raises(TableError, match=message) as refusal:
        check(saved(content))
    assert str(pickle.loads(pickle.dumps(refusal.value))) == str(refusal.value)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Weight, kg;b;y\n1,5;2;a\n2,5;3;b\n", "Weight, kg"),
        ("Weight, kg\tb\ty\n1.5\t2\ta\n2.5\t3\tb\n", "Weight, kg"),
        ('"Weight\n(kg)";b;y\n1.5;2;a\n2.5;3;b\n', "Weight (kg)"),
        ("first name|b|y\n1.5|2|a\n2.5|3|b\n", "first name"),
    ],
)
def test_a_name_may_hold_anything(text, name, saved):
    assert read_file(saved(text), "y")[0].to_dict("list") == {name: [1.5, 2.5], "b": [2, 3]}


def test_columns_aligned_by_spaces_are_never_misread(saved):
    path = saved('mpg   weight\tname\n18.0  3504.\t"ford torino"\n 9.0  4732.\t"hi 1200d"\n')
    for target in "name", "mpg":
        with pytest.raises(TableError) as refusal:
            read_file(path, target)
        assert offered(str(refusal.value), 1) == {"sep": r"\s+"}
    X, y = read_file(path, "mpg", sep=r"\s+")
    assert X.to_dict("list") == {"weight": [3504, 4732], "name": ["ford torino", "hi 1200d"]}
    assert y.tolist() == [18, 9]


def test_rows_with_no_target_are_counted(saved):
    path = saved("x,y\n1,NA\n2,EU\n3,NA\n4,APAC\n5\n")
    with pytest.warns(UserWarning, match="3 of 5 rows.*'NA' in 2, and empty in 1") as caught:
        read_file(path, "y")
    with pytest.warns(UserWarning, match="1 of 5 rows"):
        _, y = read_file(path, "y", **offered(str(caught[0].message)))
    assert y.tolist() == ["NA", "EU", "NA", "APAC"]


@pytest.mark.parametrize(
    ("written", "expected"), [("TRUE||false", [True, False]), ("2009.0||2008.0", [2009, 2008])]
)
def test_a_target_with_gaps_keeps_its_type(written, expected, saved):
    with pytest.warns(UserWarning, match="1 of 3 rows"):
        _, y = read_file(saved(column_file(written)), "x")
    assert repr(y.tolist()) == repr(expected) and y.dtype != object


@pytest.mark.parametrize(
    ("written", "options", "values"),
    [
        ("1,074.66|12", {}, [1074.66, 12]),
        ("$1074.66|-$3|($2)", {}, [1074.66, -3, -2]),
        ("1074,66|1.500", {}, [1074.66, 1500]),
        ("12,5 %|3 %", {}, [12.5, 3]),
        ("1.234|0.345", {}, [1.234, 0.345]),
        ("1.234|1.000.000", {}, [1234, 1e6]),
        ("1e3|+2|.5|NA ", {}, [1000, 2, 0.5, None]),
        (f"{2**60}|{2**60 + 1}", {}, [2**60, 2**60 + 1]),
        ("-999,0|1,5", {"na_values": -999}, [None, 1.5]),
        ("02139|10001", {}, ["02139", "10001"]),
        ("1_000|2_000", {}, ["1_000", "2_000"]),
        ("--inf|1", {}, ["--inf", "1"]),
        ("1,5|2.5", {}, ["1,5", "2.5"]),
        ("2008-09|2009-10", {}, ["2008-09", "2009-10"]),
        ("a|NA |None", {}, ["a", None, "None"]),
        ("TRUE||false ", {}, [True, None, False]),
        ("13.01.2024|2.10.2024", {"decimal": ","}, list(pd.to_datetime(["20240113", "20241002"]))),
        ("01.02.2023|01.03.2023", {"dayfirst": True}, list(pd.to_datetime(["2023-02", "2023-03"]))),
        ("01.02.2023", {"dayfirst": False}, [dt.datetime(2023, 1, 2)]),
    ],
)
def test_the_one_reading_that_fits_is_taken(written, options, values, saved):
    assert listed(read_file(saved(column_file(written)), "y", **options)[0]["x"]) == values


@pytest.mark.parametrize("written", ["1.234|987", "7|" * 300 + "1.234"], ids=["first", "last"])
def test_a_mark_that_fits_either_way_is_settled_by_the_file_or_the_user(written, saved):
    def read(text, **options):
        return set(read_file(saved(text), "y", **options)[0]["x"]) - {7, 987}

    with pytest.raises(TableError, match="'x' has '1.234'") as refusal:
        read(column_file(written))
    assert (refusal.value.column, refusal.value.examples) == ("x", ["1.234"])
    for remedy, (half, value) in enumerate([("0.5", 1.234), ("0,5", 1234)]):
        assert read(column_file(written), **offered(str(refusal.value), remedy)) == {value}
        assert read(column_file(written, z=re.sub("[^|]+", half, written))) == {value}
    assert list(read_file(saved(column_file(written)), "y", "x")[0]) == []


def test_the_short_cut_for_plain_numbers_gives_what_the_rule_does(monkeypatch):
    pool = ["1", "-2", "0", "007", "1.234", "1,234", "0.500", "2.5", "2,5", "5.", ".5", "1e3"]
    pool += ["1.234e3", "1_0", "NA", "", "inf", "1 ", "-999", "1\n2", "1234.567", "+3", "-0,125"]
    pool += ["nan", " 007", "1\t2", "\n", "1e30", "NA1"]
    rng = np.random.default_rng(0)
    cases = [(rng.choice(pool, 3).tolist(), rng.choice(["", ".", ","])) for _ in range(3000)]

    def read(written, decimal):
        try:
            given = Reading(True, ("", "NA", "-999", "1e30"), str(decimal))
            packs = [pack(written[:2]), pack(written[2:])]
            reading, values, codes = readings.read_cells("x", packs, given, None)
            return listed(values[codes]), reading.formatted
        except TableError as error:
            return error.code

    quick = [read(*case) for case in cases]
    monkeypatch.setattr(readings, "_plain_numbers", lambda *_: None)
    for case, values in zip(cases, quick, strict=True):
        assert read(*case) == values, case


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("a\ty\n1\t2\n3\t4\n", {"sep": r"\t"}),
        ("a,y\n1,2\n3,4\n", dict.fromkeys(["sep", "skiprows", "na_values", "names", "encoding"])),
        ("5,6\n1,2\n3,4\n", {"skiprows": np.int64(1), "names": pd.Index(["a", "y"])}),
    ],
)
def test_options_may_have_the_forms_that_pandas_takes(text, options, saved):
    X, y = read_file(saved(text), "y", **options)
    assert (X["a"].tolist(), y.tolist()) == ([1, 3], [2, 4])


@pytest.mark.parametrize("footer", ["Total,9\n", "\nSource: a, b, c\n", ",\n\n,\nNote\n"])
def test_skipfooter_counts_blank_lines_as_pandas_does(footer, saved):
    path, n_lines = saved("a,y\n1,2\n3,4\n5,7\n" + footer), footer.count("\n")
    X, y = read_file(path, "y", skipfooter=n_lines)
    pd.testing.assert_frame_equal(X.join(y), pd.read_csv(path, skipfooter=n_lines, engine="python"))


def test_a_new_file_can_be_read_for_any_fitted_tree(saved):
    path = saved("a,y\n1,2\n3,4\n")
    X, y = read_file(path, "y")
    for model in DecisionTreeRegressor(), make_pipeline(TreeRegressor()):
        assert model.fit(X, y).predict(read_file(path, like=model)[["a"]]).tolist() == [2, 4]
    with pytest.raises(NotFittedError):
        read_file(path, like=TreeRegressor())
    with pytest.raises(TypeError, match="one fitted tree"):
        read_file(path, like=X)
    with pytest.raises(TypeError, match="like takes no pipeline"):
        read_file(path, like=make_pipeline(StandardScaler(), TreeRegressor()).fit(X, y))


@pytest.mark.parametrize(
    ("option", "value"),
    [("sep", "::"), ("skiprows", bool), ("skipfooter", -1), ("dayfirst", "no"), ("names", "ay")],
)
def test_an_option_in_another_form_is_named(option, value, saved):
    with pytest.raises((TypeError, ValueError), match=f"{option} must be"):
        read_file(saved("a,y\n1,2\n"), "y", **{option: value})


def test_rows_keep_their_numbers_when_others_are_left_out(saved):
    path = saved("a,y\n1,\n3,4\n5,\n7,8\n")
    with pytest.warns(UserWarning, match="Left out 2"):
        X, y = read_file(path, "y")
    assert X.index.tolist() == y.index.tolist() == pd.read_csv(path).dropna().index.tolist()


def test_a_note_below_the_table_is_no_class(saved):
    path = saved("y,a,b\nyes,1,2\nno,3,4\nyes,5,6\nSource: the 2024 survey\n")
    with pytest.raises(TableError, match="Line 5 has only 'Source") as refusal:
        read_file(path, "y")
    assert read_file(path, "y", **offered(str(refusal.value)))[1].tolist() == ["yes", "no", "yes"]


def test_a_sum_in_an_ordinary_last_row_is_chance(saved):
    assert len(read_file(saved(column_file("1|2|0|4|7")), "y")[1]) == 5


def test_workbooks(tmp_path):
    path = tmp_path / "table.xlsx"
    with pd.ExcelWriter(path) as workbook:
        TABLE[::-1].to_excel(workbook, sheet_name="Old", index=False)
        TABLE.to_excel(workbook, sheet_name="Titled", index=False, startrow=2, startcol=1)
        TABLE.to_excel(workbook, sheet_name="Plain", index=False)
        workbook.sheets["Titled"]["A1"] = "Sales"
        workbook.sheets["Old"].sheet_state = "hidden"
        workbook.book.active = 1
    for sheet_name in None, "Plain", 1:
        check(path, sheet_name=sheet_name)
    with pytest.raises(TableError, match="no sheet 'Sales', but only 'Titled', 'Plain'"):
        check(path, sheet_name="Sales")
    check(path.rename(path.with_suffix(".csv")))
    path.write_text(CSV, "utf-8")
    check(path)


def test_a_workbooks_text_is_read_and_its_other_cells_keep_their_types(tmp_path):
    table = {"x": ["987", "1.234"], 2024: [987, 1.234], "new": [True, None], "y": "a"}
    pd.DataFrame(table).to_excel(path := tmp_path / "table.xlsx", index=False)
    with pytest.raises(TableError, match="'x' has '1.234'"):
        read_file(path, "y")
    X, _ = read_file(path, "y", decimal=",")
    assert repr([listed(X[name]) for name in ("x", "2024", "new")]) == repr(
        [[987, 1234], [987.0, 1.234], [True, None]]
    )


def test_the_published_bikes_file():
    with pytest.raises(TableError) as refusal:
        read_file(datasets.bikes_path(), "rented bike count")
    X, y = read_file(datasets.bikes_path(), "rented bike count", **offered(str(refusal.value)))
    expected = pd.read_csv(datasets.bikes_path(), encoding="cp1252")
    expected["Date"] = pd.to_datetime(expected["Date"], dayfirst=True)
    pd.testing.assert_series_equal(y, expected.pop("Rented Bike Count"))
    pd.testing.assert_frame_equal(X, expected)


TRAINING = """role;pay;day;zip;y
boss ;1.500;13.01.2024;02139;1
 boss;2.500,5;13.03.2024;02139;2
cook;99999999;13.01.2024;10001;3
cook;900;13.01.2024;02139;4
boss;1.500;13.01.2024;10001;5
boss;1.500;13.03.2024;02139;6
cook;900;13.01.2024;10001;7
"""
#: Alone, these would be ambiguous, or numbers. They match the targets 3, 5 and 7.
NEW = """cook ;99999999;13.01.2024;10001
 boss ;1.500;02.01.2024;10001
cook;900;02.01.2024;10001
"""


@pytest.mark.parametrize("stored", [False, True])
def test_new_rows_are_read_as_the_training_file_was(stored, saved, tmp_path):
    X, y = read_file(saved(TRAINING), "y", na_values=[99999999])
    X, _, y, _ = train_test_split(pd.concat([X, X]), pd.concat([y, y]), test_size=1, shuffle=False)
    model = TreeRegressor().fit(X, y)
    if stored:
        save(model, tmp_path / "tree.json")
        model = load(tmp_path / "tree.json")
    names = list(X)
    path = saved("Next month\n" + ";".join(names) + "\n" + NEW)
    new = read_file(path, like=model)
    assert listed(new["pay"]) == [None, 1500, 900]
    assert new["day"].dt.month.tolist() == [1, 1, 1]
    as_text = pd.read_csv(path, sep=";", skiprows=1, dtype=str)
    for rows in new, as_text, as_text.assign(pay=[99999999, 1500, 900]):
        assert model.predict(rows).tolist() == [3, 5, 7]
    with pytest.raises(TableError, match=r"names=\[...\]"):
        read_file(saved(NEW), like=model)
    assert model.predict(read_file(saved(NEW), like=model, names=names)).tolist() == [3, 5, 7]


def test_a_new_file_may_have_its_own_marks_for_decimals_and_gaps(saved):
    X, y = read_file(saved("dose,size,y\n1.5,0.5,1\n2000,0.5,2\n"), "y")
    model = TreeRegressor().fit(X, y)
    european = "dose;size\n1,500;0,5\n?;0,5\n"
    assert listed(read_file(saved(european), like=model, na_values="?")["dose"]) == [1.5, None]
    assert read_file(saved("dose;size\n1,500;1\n"), like=model, decimal=",")["dose"][0] == 1.5


def test_a_new_file_may_have_gaps_though_the_training_rows_came_from_no_file(saved):
    X = pd.DataFrame({"pay": ["$1,500.50", "$2.25"], "day": ["13.01.2024", "14.01.2024"]})
    model = TreeRegressor().fit(X, [1, 2])
    new = read_file(saved("pay,day\n$3.5,\n,02.01.2024\nNA,NA\n"), like=model)
    assert listed(new["pay"]) == [3.5, None, None]
    assert listed(new["day"]) == [None, dt.datetime(2024, 1, 2), None]


def test_a_mark_that_the_user_puts_back_is_a_value(saved):
    X, y = read_file(saved("x,z,y\n-999,NA,a\n-5,u,b\n-999,NA,a\n9,u,c\n"), "y", na_values=-999)
    X = X.fillna({"x": -999, "z": "NA"})
    for name, mark in ("x", "-999"), ("z", "NA"):
        model = TreeClassifier().fit(X[[name]], y)
        assert mark not in model.tree_.columns[0].reading.missing
        assert model.predict(X[[name]])[:2].tolist() == ["a", "b"]
