"""export_svg in a browser: its text fits, a page can theme it, and a screen reader hears it."""

import pandas as pd
import pytest

from treelib import TreeClassifier, export_svg

NAMES = ["WWW MMM @ 100%", "illicit little list", "年齢と収入", "Ширина щеки", "العمر بالسنوات"]
SPILLS = """() => {
  const holds = (frame, text) => {
    const [a, b] = [frame.getBoundingClientRect(), text.getBoundingClientRect()];
    return a.left <= b.left && b.right <= a.right && a.top <= b.top && b.bottom <= a.bottom;
  };
  const frame = text => text.closest("[data-node]")?.querySelector("rect") ?? text.closest("svg");
  return [...document.querySelectorAll("text")]
    .filter(text => !holds(frame(text), text))
    .map(text => text.textContent);
}"""


@pytest.fixture
def picture(visit, tmp_path):
    X = pd.get_dummies(NAMES * 4).astype(int)
    y = [name[::-1] for name in NAMES] * 4
    model = TreeClassifier(textbook=True).fit(X, y)
    path = tmp_path / "tree.svg"
    path.write_text(export_svg(model, X=X[1:], y=y[1:], charts=True, target_name="<b>Kind</b>"))
    return visit(path)


def test_text_fits_its_box_in_any_font(picture):
    assert picture.locator("[data-node]").count() == 9
    for family in "Helvetica, Arial, sans-serif", "DejaVu Sans", "monospace":
        picture.evaluate("name => document.documentElement.style.fontFamily = name", family)
        assert picture.evaluate(SPILLS) == []


def test_variables_recolour_it(picture):
    question = picture.locator("[data-node='0'] text").first
    fill = "text => getComputedStyle(text).fill"
    assert question.evaluate(fill) == "rgb(34, 39, 46)"
    picture.evaluate("document.documentElement.style.setProperty('--tree-ink', '#fff')")
    assert question.evaluate(fill) == "rgb(255, 255, 255)"


def test_a_screen_reader_gets_the_title_and_each_node(picture):
    heard = picture.context.new_cdp_session(picture).send("Accessibility.getFullAXTree")["nodes"]
    names = {node["name"]["value"]: node for node in heard if "name" in node}
    assert "5 boxes" in names["Decision tree: <b>Kind</b>"]["description"]["value"]
    assert any(name.endswith("If yes, node 1. If no, node 2.") for name in names)
