"""The optimal tree as a mixed-integer linear programme, for SciPy's general solver."""

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, milp
from scipy.sparse import block_array, eye_array, kron

from treelib.arrays import Bools, Floats, Ints
from treelib.engine.custom import grow_by
from treelib.engine.limits import Settings
from treelib.estimators.constraints import between
from treelib.pruning import PruningPath
from treelib.tables.sample import Sample
from treelib.tree import Tree
from treelib.variants.numeric import NumericClassifier, class_weights, refuse_large

#: The greatest rows x columns x classes at each depth.
MAX_SIZE = {1: 200, 2: 120}


def best_questions(answers: Bools, weights: Floats, depth: int) -> Ints:
    """The question of each inner node of the best complete tree, with nodes in order of depth.

    ``answers`` is rows x questions, true for yes, and ``weights`` is classes x rows. The unknowns
    are u[node, question], v[leaf, class] and z[leaf, row]: the row ends there, and is right.
    """
    n, n_questions = answers.shape
    n_classes = len(weights)
    n_leaves = 2**depth
    inner = eye_array(n_leaves - 1)
    leaves = eye_array(n_leaves)
    rows = eye_array(n)
    # The leaves under every node but the root. Left and right children alternate.
    under = np.vstack([np.eye(2**k).repeat(n_leaves >> k, axis=1) for k in range(1, depth + 1)])
    matrix = block_array(
        [
            [kron(inner, np.ones((1, n_questions))), None, None],  # one question a node
            [None, kron(leaves, np.ones((1, n_classes))), None],  # one class a leaf
            [None, -kron(leaves, 1.0 * (weights.T > 0)), kron(leaves, rows)],  # the row's class
            [-kron(inner, 1.0 * np.vstack([answers, ~answers])), None, kron(under, rows)],  # route
        ]
    )
    is_choice = np.arange(matrix.shape[0]) < 2 * n_leaves - 1
    constraints = LinearConstraint(matrix, np.where(is_choice, 1, -np.inf), is_choice)
    reward = np.zeros(matrix.shape[1])
    reward[-n_leaves * n :] = np.tile(weights.sum(axis=0) / weights.max(), n_leaves)
    result = milp(
        -reward,
        constraints=constraints,
        integrality=1,
        bounds=Bounds(0, 1),
        options={"mip_rel_gap": 0},
    )
    u = result.x[: (n_leaves - 1) * n_questions].reshape(-1, n_questions)
    return np.asarray(u.argmax(axis=1))


class MixedIntegerTreeClassifier(NumericClassifier):
    """The tree with the fewest training errors, found by a general mixed-integer solver.

    It reaches the same error as :class:`OptimalTreeClassifier`, far more slowly, and is here to
    show the formulation. Rows x columns x classes may be at most 200 at depth 1 and 120 at depth
    2. A larger table is refused, as are gaps and columns that are not numbers. Which of several
    equally good trees comes back is up to the solver.

    Parameters
    ----------
    max_depth : int
        The most questions asked of a row: 1 or 2.

    Attributes
    ----------
    tree_ : Tree
        The fitted tree.

    Examples
    --------
    >>> from treelib.variants import MixedIntegerTreeClassifier
    >>> X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
    >>> MixedIntegerTreeClassifier(max_depth=2).fit(X, y).predict(X).tolist()
    [0, 1, 1, 0]
    """

    _parameter_constraints = {"max_depth": [between(1, max(MAX_SIZE))]}

    def _unpruned(self, sample: Sample) -> Tree:
        X = sample.X
        n, d = sample.X.shape
        depth = self.max_depth
        refuse_large(depth, MAX_SIZE[depth], rows=n, columns=d, classes=sample.y.max() + 1)
        # A column's largest value sends every row left, which lets a node ask nothing.
        questions = [(j, value) for j in range(d) for value in np.unique(X[:, j])]
        answers = np.column_stack([X[:, j] <= value for j, value in questions])
        asked = best_questions(answers, class_weights(sample), depth)

        def choose(rows: Ints, used: int) -> tuple[int, Bools] | None:
            """The first question on these rows' common path that parts them."""
            node = 0
            while node < len(asked):
                yes = answers[rows, asked[node]]
                if yes.any() != yes.all():
                    return questions[asked[node]][0], yes
                node = 2 * node + 2 - int(yes[0])  # yes leads to the left child, 2 * node + 1
            return None

        tree = grow_by(sample, Settings("misclassification", depth), choose)
        return PruningPath(tree).subtree(0.0)
