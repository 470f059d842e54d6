"""What each node of a tree would predict, decide and risk, were it a leaf.

There is one kind of ``Leaves`` for each criterion, and one file here for each kind of target.
Pruning, cross-validation, reports and the saved file know a leaf only through ``Leaves``.
"""

from treelib.leaves.amounts import Amounts
from treelib.leaves.base import Leaves, PruneLoss
from treelib.leaves.votes import Votes

__all__ = ["Amounts", "Leaves", "PruneLoss", "Votes"]
