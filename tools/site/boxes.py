"""All that relies on the inside of sphinx-proof and sphinx-exercise."""

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.environment import BuildEnvironment
from sphinx_exercise.nodes import solution_node

from tools.notebooks.labels import SHARED_COUNTER
from tools.notebooks.plain import FOLDED_PROOF
from tools.site.doctree import has_class, latex, with_class


def share_counters(app: Sphinx, config: Config) -> None:
    config.prf_realtyp_to_countertyp = SHARED_COUNTER


def is_solution(node: nodes.Node) -> bool:
    """Whether a node is the solution to an exercise, or to a step of a lab."""
    return isinstance(node, solution_node) or has_class(node, "step-solution")


def _proofs(root: nodes.Node) -> list[nodes.admonition]:
    return [box for box in with_class(root, "proof") if isinstance(box, nodes.admonition)]


def _give_title(proof: nodes.admonition, title: str) -> None:
    """A proof has no title, and starts with the word "Proof"."""
    opening = proof.next_node(nodes.Text)
    opening.parent[0] = nodes.Text(opening.removeprefix("Proof. "))
    proof.insert(0, nodes.title("", title))


def title_folded_proofs(page: nodes.document) -> None:
    """Give each folded proof a title to click on."""
    for proof in _proofs(page):
        if has_class(proof, "dropdown"):
            _give_title(proof, FOLDED_PROOF)
            proof["classes"] = ["dropdown", "fold"]
            proof["ids"] = []


def name_pages(book: nodes.document, env: BuildEnvironment) -> None:
    """In print, both extensions find a box's number through its page's name."""
    for page in book.findall(addnodes.start_of_file):
        page["names"].append(env.titles[page["docname"]].astext().lower())


def mend_boxes(book: nodes.document, env: BuildEnvironment) -> None:
    """In print, fill each proof's empty title bar, and link to exercises in other chapters."""
    for proof in _proofs(book):
        _give_title(proof, "Proof")
    for link in list(book.findall(addnodes.number_reference)):
        label = link.get("refuri", "").rpartition("#")[2]
        if label in getattr(env, "sphinx_exercise_registry", ()):
            link.replace_self(latex(rf"\hyperref[exercise:{label}]{{{link.astext()}}}"))
