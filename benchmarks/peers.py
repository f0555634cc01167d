"""The coverage objective as a facility location problem, solved with apricot and submodlib."""

from importlib.util import find_spec

import numpy as np
from scipy import sparse

from consensum.coverage.edges import build_edges

MAX_EDGES = 10**9


def build_gain_matrix(instance):
    """Return the sparse matrix of each candidate's cost reduction on each pair."""
    edges = build_edges(instance, "peer", MAX_EDGES)
    weight = instance.pairs.weight
    gains = weight[edges.pair] * (instance.compute_distances([])[edges.pair] - edges.distance)
    return sparse.csr_matrix((gains.astype(float), edges.pair, edges.start), shape=(len(instance), len(weight)))


def select_with_apricot(instance, k):
    """Return the candidates that apricot's greedy optimizer selects."""
    from apricot import FacilityLocationSelection

    matrix = build_gain_matrix(instance)
    size = max(matrix.shape)
    matrix.resize((size, size))  # apricot requires a square matrix
    # The lazy optimizer is no faster here, and its costs are up to twice as high.
    ranking = FacilityLocationSelection(k, "precomputed", optimizer="naive").fit(matrix).ranking
    return [candidate for candidate in ranking if candidate < len(instance)]


def select_with_submodlib(instance, k):
    """Return the candidates that submodlib's lazy greedy optimizer selects."""
    from submodlib import FacilityLocationFunction

    matrix = build_gain_matrix(instance).T.toarray().astype(np.float32)
    objective = FacilityLocationFunction(len(instance), "dense", separate_rep=True, n_rep=len(matrix), sijs=matrix)
    return [candidate for candidate, _ in objective.maximize(k, "LazyGreedy", show_progress=False)]


ALL_PEERS = {"apricot": select_with_apricot, "submodlib": select_with_submodlib}
INSTALLED_PEERS = {package: select for package, select in ALL_PEERS.items() if find_spec(package)}
