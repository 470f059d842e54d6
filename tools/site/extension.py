"""The book's Sphinx extension: `setup` lists its hooks in the order that a build meets them."""

import atexit
import shutil
from pathlib import Path
from typing import Any

import nbformat
from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.transforms import SphinxTransform
from sphinx.util import logging
from sphinxcontrib.bibtex.plugin import register_plugin

from tools.checks.rules import check_page
from tools.notebooks.execute import execute_all, executed, sources_digest
from tools.notebooks.graded import FIRST_GRADED, without_solutions
from tools.notebooks.pages import kept_values
from tools.notebooks.steps import LABS, is_lab, pieces
from tools.site import (
    apps,
    assets,
    boxes,
    cells,
    citations,
    downloads,
    folds,
    lab_pages,
    latex,
    pictures,
    roles,
    search,
    theme,
)

logger = logging.getLogger(__name__)


def _page(app: Sphinx, docname: str) -> Path:
    return Path(app.env.doc2path(docname)).resolve()


def _published(page: Path) -> nbformat.NotebookNode:
    if FIRST_GRADED:
        return without_solutions(page, executed(page), FIRST_GRADED)
    return executed(page)


def run_pages(app: Sphinx, env: BuildEnvironment, docnames: list[str]) -> None:
    """Run the pages that Sphinx is about to read, in parallel."""
    execute_all(_page(app, docname) for docname in docnames)


def read_page(app: Sphinx, docname: str, source: list[str]) -> None:
    """Check a page, and hand Sphinx its executed notebook in place of its text."""
    page = _page(app, docname)
    if app.config.preview_page in ("", page.stem):
        for fault in check_page(page, executed(page)):
            logger.warning(fault, location=docname)
    notebook = _published(page)
    app.env.temp_data["kept"] = kept_values(notebook)
    cells.prepare(notebook, docname)
    if is_lab(page):
        lab_pages.lay_out(notebook, page)
        for piece in pieces():
            app.env.note_dependency(str(LABS / f"{piece.lab}.md"))
    source[0] = nbformat.writes(notebook)


class FinishPage(SphinxTransform):
    default_priority = 9  # before sphinx-exercise gathers what is between a start and an end

    def apply(self, **_: Any) -> None:
        roles.fill_formulas(self.document, self.env.temp_data["kept"])
        roles.name_chapters(self.document)
        folds.fill_folds(self.document)  # before a folded proof becomes a fold too
        boxes.title_folded_proofs(self.document)


def write_files(app: Sphinx, error: Exception | None) -> None:
    """Add to the HTML all that Sphinx does not write."""
    if error or app.builder.format != "html":
        return
    for docname in app.env.found_docs:
        page = _page(app, docname)
        notebook = _published(page)
        pictures.write(notebook, app.outdir)
        if not app.config.preview_page:
            downloads.write_page(page, notebook, app.outdir / "_sources" / docname)
    downloads.copy_pdf(app.config.book_pdf, app.outdir)
    downloads.hold_places_of_slides(app.outdir)
    search.write_passages(app)
    assets.copy_mathjax(app.outdir / "_static" / "mathjax")
    assets.write_licences(app.outdir / "_static" / "licences.txt")
    apps.write_apps(app.outdir)


def discard_if_failed(app: Sphinx, error: Exception | None) -> None:
    """Leave no page with old numbers behind, and no saved state that would hide a warning."""

    def discard() -> None:
        if error or app.statuscode:
            shutil.rmtree(app.doctreedir, ignore_errors=True)
            shutil.rmtree(app.outdir, ignore_errors=True)

    atexit.register(discard)  # Sphinx sets its status only after its last event


def setup(app: Sphinx) -> dict[str, Any]:
    app.setup_extension("myst_nb")
    app.add_config_value("sources_digest", sources_digest(), "env")  # a change rereads every page
    app.add_config_value("first_graded", FIRST_GRADED, "env")
    app.add_config_value("preview_page", "", "env")
    app.add_config_value("book_pdf", downloads.PDF_TO_OFFER, "html")
    app.connect("config-inited", boxes.share_counters, priority=100)
    app.connect("config-inited", theme.link_repository, priority=100)
    register_plugin("sphinxcontrib.bibtex.style.referencing", "round", citations.RoundCitations)

    # Reading
    app.connect("env-before-read-docs", run_pages)
    app.connect("source-read", read_page)
    app.add_role_to_domain("glue", "text", roles.KeptRole(), override=True)
    app.add_role("given", roles.GivenRole())
    app.add_directive("fold-start", folds.FoldStart)
    app.add_directive("fold-end", folds.FoldEnd)
    app.add_transform(FinishPage)

    # Writing the PDF
    app.add_post_transform(latex.BeforeResolving)
    app.add_post_transform(latex.AfterResolving)

    # Writing the HTML
    app.connect("doctree-resolved", search.list_passages)
    app.add_node(nodes.citation, override=True, html=(citations.visit, citations.depart))
    app.connect("html-page-context", theme.offer_notebook, priority=100)  # before the theme's own
    app.connect("html-page-context", apps.link_apps)
    app.connect("html-page-context", theme.offer_pdf, priority=600)  # after it
    app.connect("build-finished", write_files)
    app.connect("build-finished", discard_if_failed, priority=100)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
