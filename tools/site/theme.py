"""All the Python that relies on the inside of sphinx-book-theme: its buttons and download menu.

So do templates/search.html, and in book/_static/ the styles, book.js and scripts/fontawesome.js.
"""

import os
import re
from typing import Any

from sphinx.application import Sphinx
from sphinx.config import Config

from tools.site.downloads import PDF


def link_repository(app: Sphinx, config: Config) -> None:
    """Show the buttons for GitHub and Binder only if the environment names the repository."""
    options = config.html_theme_options
    repository = os.environ.get("BOOK_REPOSITORY") or os.environ.get("GITHUB_REPOSITORY")
    if not repository:
        options.update(repository_url="", launch_buttons={})
    elif re.fullmatch(r"[\w.-]+/[\w.-]+", repository):
        options["repository_url"] = f"https://github.com/{repository}"
        options["use_repository_button"] = True
    else:
        raise ValueError(f"BOOK_REPOSITORY must read owner/name, not {repository!r}")


def offer_notebook(app: Sphinx, name: str, _: str, context: dict[str, Any], doctree: Any) -> None:
    if doctree is not None:
        context["ipynb_source"] = f"{name}.ipynb"


def offer_pdf(app: Sphinx, name: str, _: str, context: dict[str, Any], doctree: Any) -> None:
    if not app.config.book_pdf:
        return
    button = {
        "type": "link",
        "url": context["pathto"](PDF, 1),
        "icon": "fas fa-book",
        "text": "Whole book",
        "tooltip": "The whole book as a PDF",
        "label": "book",
    }
    for menu in context["header_buttons"]:
        if menu.get("label") == "download-buttons":
            menu["buttons"].append(button)
