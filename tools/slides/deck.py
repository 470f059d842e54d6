"""A deck's source, checked against its chapter and written as the sections of reveal.js."""

import re
from base64 import b64decode
from dataclasses import dataclass
from html import escape, unescape
from pathlib import Path

from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from nbformat import NotebookNode, v4

from figures_src.web import without_fallback
from tools.checks.rules import check_arithmetic, check_glue, check_numbers
from tools.notebooks.kernel import KEPT
from tools.notebooks.pages import PageError, image_of, kept_values, shown_outputs
from tools.notebooks.plain import PlainMarkdown
from tools.slides.chapter import Chapter

_TAKEN = re.compile(r"\{(from|steps|code)\}`([^`]+)`")
_NOTES = re.compile(r"^> (\d+) min\. (.+)\Z", re.M | re.S)
_PAUSE = "\n---\n"
#: The pixels left for a figure: alone on its slide, beside some text, and above some.
ROOM = {"alone": (1200, 590), "beside": (800, 590), "above": (1200, 450)}


def _maths(tex: str, options: dict[str, bool]) -> str:
    return rf"\[{escape(tex)}\]" if options["display_mode"] else rf"\({escape(tex)}\)"


_MARKDOWN = MarkdownIt().enable("table").use(dollarmath_plugin, renderer=_maths)


@dataclass(frozen=True)
class Slide:
    title: str
    body: str
    minutes: int
    notes: str


def read_deck(source: Path) -> list[Slide]:
    slides = []
    for text in re.split(r"(?m)^## ", source.read_text("utf-8"))[1:]:
        title, _, rest = text.partition("\n")
        notes = _NOTES.search(rest)
        if not notes:
            raise PageError(f"{source.name}: {title!r} must end with notes, as in '> 2 min. ...'")
        spoken = re.sub(r"(?m)^> ", "", notes[2])
        slides.append(Slide(title, rest[: notes.start()], int(notes[1]), spoken))
    return slides


def faults(source: Path, chapter: Chapter) -> list[str]:
    """What the rules for a page find in a deck's own words."""
    values = v4.new_output("display_data", {KEPT: kept_values(chapter.notebook)})
    text = _TAKEN.sub("", source.read_text("utf-8"))
    cells = [v4.new_markdown_cell(text), v4.new_code_cell(outputs=[values])]
    deck = v4.new_notebook(cells=cells)
    return [*check_numbers(deck), *check_arithmetic(deck), *check_glue(deck)]


def _enlarged(listing: re.Match[str]) -> str:
    """Code or its output in larger type, if it is narrow and short enough to leave room."""
    lines = unescape(re.sub(r"<[^>]*>", "", listing[1])).splitlines()
    if len(lines) > 7 or max(map(len, lines)) > 52:
        return listing[0]
    return f'<pre class="short">{listing[1]}</pre>'


class Writer:
    """Writes one chapter's slides as HTML, and the pictures that they show into a folder."""

    def __init__(self, chapter: Chapter, pictures: Path) -> None:
        self.chapter = chapter
        self.plain = PlainMarkdown(chapter.page, kept_values(chapter.notebook))
        self.pictures = pictures

    def html(self, myst: str) -> str:
        html = _MARKDOWN.render(self.plain(myst))
        return re.sub(r"</?a\b[^>]*>", "", html)  # the links lead to notebooks

    def section(self, slide: Slide) -> str:
        body = slide.body
        figure, layout = "", "text"
        found = re.search(r"\{from\}`(fig-[\w-]+)`", body)
        if found:
            body = body.replace(found[0], "")
            figure, layout = self._figure(self.chapter.figure(found[1]), bool(body.strip()))
        if slide.title.startswith("Question"):
            layout += " question"
        first, *later = map(self._part, body.split(_PAUSE))
        text = first + "".join(f'<div class="fragment">{part}</div>' for part in later)
        if not found:
            text = re.sub(r"(?s)<pre>(.*?)</pre>", _enlarged, text)
        title = self.html(f"### {slide.title}").replace("h3>", "h2>")
        notes = f"<p><b>{slide.minutes} min.</b></p>{self.html(slide.notes)}"
        return (
            f'<section data-timing="{60 * slide.minutes}">{title}'
            f'<div class="content {layout}">{figure}<div class="words">{text}</div></div>'
            f'<aside class="notes">{notes}</aside></section>'
        )

    def _part(self, text: str) -> str:
        own, *rest = _TAKEN.split(text)
        html = self.html(own)
        for role, key, after in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
            taken = self.html(self.chapter.code(key) if role == "code" else self.chapter.text(key))
            if role == "steps":  # every row or item after the first waits for a key
                head, opening, tail = taken.partition("</li>" if "<ol" in taken else "</thead>")
                taken = head + opening + re.sub(r"<(tr|li)>", r'<\1 class="fragment">', tail)
            html += taken + self.html(after)
        return html

    def _figure(self, cell: NotebookNode, has_words: bool) -> tuple[str, str]:
        """A figure as large as its room allows, and the layout that gives it the most."""
        (output,) = (each for each in shown_outputs(cell) if "data" in each)
        alt = escape(" ".join(image_of(cell)["alt"].split()))
        name = f"{self.chapter.page.stem}-{cell.metadata.mystnb.figure.name.removeprefix('fig-')}"
        link = f'<a class="svg" download href="figures/{name}.svg">SVG</a>'
        if "text/html" in output.data:
            # In a frame of its own, the figure's pointer is not upset by the slide's scaling.
            head = '<!doctype html><link rel="stylesheet" href="widget.css">'
            page = escape(head + without_fallback(output.data["text/html"]))
            return f'<iframe title="{alt}" srcdoc="{page}"></iframe>{link}', "live"
        size = output.metadata["image/png"]
        layouts = ["beside", "above"] if has_words else ["alone"]
        scales = {
            layout: min(ROOM[layout][0] / size["width"], ROOM[layout][1] / size["height"])
            for layout in layouts
        }
        layout = max(scales, key=scales.__getitem__)
        (self.pictures / f"{name}.png").write_bytes(b64decode(output.data["image/png"]))
        width = round(scales[layout] * size["width"])
        height = round(scales[layout] * size["height"])
        image = f'<img alt="{alt}" src="figures/{name}.png" width="{width}" height="{height}">'
        return image + link, layout
