import numpy as np
import pytest

from consensum.coverage.instance import UNLIMITED, Instance, Limits
from consensum.coverage.polish import polish_selection
from consensum.ontology.hierarchy import Hierarchy


@pytest.mark.parametrize(
    ("max_cost", "max_words", "rejected", "expected"),
    [(1, UNLIMITED, None, 1), (3, UNLIMITED, None, 0), (1, 5, None, 2), (1, UNLIMITED, 1, 2)],
)
def test_polish_selection_takes_lowest_valid_index(max_cost, max_words, rejected, expected):
    hierarchy = Hierarchy({"price": ["root"], "sound": ["root"]})
    # Candidate 0 alone costs 3, and each of the others costs 1.
    instance = Instance.build(
        hierarchy,
        concepts=np.array([hierarchy.index[name] for name in ("price", "sound", "sound", "sound")]),
        sentiments=np.zeros(4),
        candidate_indices=np.arange(4),
        epsilon=0.5,
        words=np.array([5, 9, 5, 5]),
    )
    polished = polish_selection(
        instance,
        selection=[3],
        limits=Limits(k=1, words=max_words),
        max_cost=max_cost,
        is_acceptable=lambda selection: rejected not in selection,
    )
    assert polished == [expected]
