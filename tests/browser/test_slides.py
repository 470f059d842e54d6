"""Every deck, from disk and with no network: each slide fits, can be read, and prints."""

import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tools.notebooks.pages import BOOK, PageError, contents
from tools.slides.build import DECKS, write_deck, write_shared
from tools.slides.chapter import Chapter
from tools.slides.deck import faults, read_deck
from tools.slides.vectors import write_vectors

SMALLEST_TEXT = 24
#: Figures are drawn for a column of text, where their least type is 11 pixels high.
LEAST_ENLARGEMENT = 1.25
MEASURE = Path(__file__).with_name("slide_faults.js").read_text("utf-8")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    write_shared(folder := tmp_path_factory.mktemp("slides"))
    return folder


def show(visit, deck):
    tab = visit(deck)
    tab.set_viewport_size({"width": 1280, "height": 720})
    tab.wait_for_function("Reveal.isReady() && Reveal.getScale() === 1")
    tab.evaluate("document.fonts.ready")
    return tab


def test_each_chapter_up_to_13_has_a_deck_that_the_teachers_page_links():
    chapters = [page.name for page, n in contents().items() if n.isdigit() and int(n) <= 13]
    assert [deck.name for deck in DECKS] == chapters
    plans = (BOOK / "teachers.md").read_text("utf-8")
    assert all(f"../slides/{deck.stem}.html" in plans for deck in DECKS)


@pytest.mark.parametrize("deck", DECKS, ids=lambda deck: deck.stem)
def test_a_deck_is_a_lecture_whose_slides_fit(deck, visit, folder):
    slides = read_deck(deck)
    assert 35 <= sum(slide.minutes for slide in slides) <= 50
    assert any(slide.title.startswith("Question") for slide in slides)
    tab = show(visit, write_deck(deck, folder))
    assert tab.evaluate(MEASURE, [SMALLEST_TEXT, LEAST_ENLARGEMENT]) == []


def test_steps_a_live_figure_and_printing(visit, folder):
    deck = DECKS[2]
    tab = show(visit, write_deck(deck, folder))
    tab.keyboard.press("Space")
    steps = tab.locator("section.present .fragment")
    assert not steps.first.is_visible()
    tab.keyboard.press("Space")
    steps.first.wait_for()
    assert not steps.last.is_visible()

    tab.evaluate("Reveal.slide(Reveal.getIndices(document.querySelector('section:has(iframe)')).h)")
    figure = tab.frame_locator("section.present iframe")
    before = figure.locator(".readouts").inner_text()
    figure.locator(".canvas.draggable").first.click(position={"x": 90, "y": 90})
    figure.locator(".readouts").filter(has_not_text=before).wait_for()

    tab.goto(tab.url.partition("#")[0] + "?print-pdf")
    tab.locator(".pdf-page").first.wait_for()
    pages = re.findall(rb"/Type /Page\b", tab.pdf(prefer_css_page_size=True))
    assert len(pages) == len(read_deck(deck)) + 1


def test_each_figure_on_a_slide_has_its_svg(folder):
    deck = DECKS[3]
    write_vectors(BOOK / deck.name, folder / "figures")
    links = re.findall(r'download href="(.+?)"', write_deck(deck, folder).read_text("utf-8"))
    assert len(links) > 3
    for link in links:
        assert ElementTree.parse(folder / link).getroot().tag.endswith("svg")


def test_a_deck_cannot_drift_from_its_chapter(tmp_path):
    page = BOOK / DECKS[0].name
    chapter = Chapter(page)
    (deck := tmp_path / page.name).write_text("## A\n\n0.75, $2 + 2 = 5$, {glue:text}`gone`\n")
    assert [fault.split()[0] for fault in faults(deck, chapter)] == ["typed", "false", "gone"]
    for find in chapter.figure, chapter.text, chapter.code:
        with pytest.raises(PageError, match="has no"):
            find("fig-gone")
