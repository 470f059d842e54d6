"""Write the decks, with all that they need offline, into one folder."""

import shutil
from html import escape
from pathlib import Path
from string import Template

from tools.browser.pyodide import fetch
from tools.notebooks.labels import labels_of
from tools.notebooks.pages import BOOK, ROOT, PageError
from tools.site.assets import copy_mathjax
from tools.slides.chapter import Chapter
from tools.slides.deck import Writer, faults, read_deck

DECKS = sorted((ROOT / "slides").glob("*.md"))
_HERE = Path(__file__).parent
_REVEAL = ["reveal.js", "reveal.css", "plugin/notes.js"]


def write_shared(folder: Path) -> None:
    (folder / "figures").mkdir(parents=True, exist_ok=True)
    for name in _REVEAL:
        shutil.copy(fetch().node_modules / "reveal.js" / "dist" / name, folder)
    for name in "deck.css", "widget.css":
        shutil.copy(_HERE / name, folder)
    copy_mathjax(folder / "mathjax")


def write_deck(source: Path, folder: Path) -> Path:
    page = BOOK / source.name
    chapter = Chapter(page)
    found = faults(source, chapter)
    if found:
        raise PageError("\n".join(f"slides/{source.name}: {fault}" for fault in found))
    slides = read_deck(source)
    writer = Writer(chapter, folder / "figures")
    label = labels_of(page)[page.stem]
    html = Template((_HERE / "deck.html").read_text("utf-8")).substitute(
        chapter=label.name,
        title=escape(label.title),
        page=page.stem,
        minutes=sum(slide.minutes for slide in slides),
        slides="\n".join(map(writer.section, slides)),
    )
    deck = folder / f"{page.stem}.html"
    deck.write_text(html, "utf-8")
    return deck
