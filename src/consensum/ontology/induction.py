"""Induction of an ontology from aspect terms: synonyms are merged, and narrow concepts go under broad ones."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from consensum.backends.embeddings import embed_texts
from consensum.backends.encoder import FloatArray
from consensum.ontology.concepts import Ontology, PhraseKey
from consensum.ontology.hierarchy import ROOT
from consensum.text.lexicon import normalize_phrase

MIN_SYNONYM_SIMILARITY = 0.76
MIN_PARENT_SCORE = 0.26
MAX_DEPTH = 3
SUBPHRASE_BONUS = 0.2  # for a parent whose name is part of the child's
NARROW_PARENT_PENALTY = 0.22
# The minimum ratio of a parent's count to its child's, unless the parent's name is part of the child's.
BROAD_PARENT_COUNT_RATIO = 0.5
NARROW_PARENT_COUNT_RATIO = 3
_GENERIC_HEAD_NOUNS = ("quality", "level")


@dataclass(frozen=True, eq=False)
class _Concept:
    """A group of synonyms. In `names` and `phrases`, the preferred name comes first."""

    rank: int  # of the preferred name, by descending count
    names: list[str]
    phrases: list[PhraseKey]
    count: int
    is_broad: bool
    embedding: FloatArray

    @property
    def name(self) -> str:
        return self.names[0]

    @property
    def phrase(self) -> PhraseKey:
        return self.phrases[0]


def build_ontology(
    aspect_counts: Mapping[str, int],
    item_term_counts: Mapping[str, int],
    *,
    generic_names: Collection[str],
    broad_names: Collection[str],
    mean_embedding: FloatArray,
) -> Ontology:
    """Return an ontology with a concept for each group of synonymous aspects.

    Args:
        aspect_counts: The frequency of each aspect term.
        item_term_counts: The frequency of each term for the item itself. These name the root.
        generic_names: Item terms, such as "product", that name the root only if no other does.
        broad_names: Aspects that are always children of the root.
        mean_embedding: The mean embedding of common nouns.
    """
    item_terms = sorted(item_term_counts, key=lambda name: (name in generic_names, -item_term_counts[name], name))
    root_name = item_terms[0] if item_terms else ROOT
    concepts = _create_concepts(aspect_counts, broad_names, mean_embedding)
    parents = _assign_parents(concepts)
    parent_names: dict[str, list[str]] = {root_name: []}
    synonyms: dict[str, list[str]] = {}
    for concept in sorted(concepts, key=lambda concept: (-concept.count, concept.rank)):
        parent = parents[concept]
        parent_names[concept.name] = [parent.name if parent else root_name]
        synonyms[concept.name] = concept.names[1:]
    synonyms[root_name] = item_terms[1:]
    return Ontology(parent_names, synonyms)


def _create_concepts(
    aspect_counts: Mapping[str, int], broad_names: Collection[str], mean_embedding: FloatArray
) -> list[_Concept]:
    names = sorted(aspect_counts, key=lambda name: (-aspect_counts[name], name))
    counts = [aspect_counts[name] for name in names]
    phrases = [normalize_phrase(name) for name in names]
    broad_phrases = {normalize_phrase(name) for name in broad_names}
    embeddings = embed_texts(names)
    # Centering removes what all common nouns share. Without it, "car" would be a kind of "food".
    centered_embeddings = embeddings - mean_embedding
    centered_embeddings /= np.linalg.norm(centered_embeddings, axis=1, keepdims=True)
    concepts = []
    for group in _group_synonyms(phrases, counts, embeddings @ embeddings.T):
        # The shortest name represents the group. Otherwise "build quality" would resemble "sound quality".
        shortest_index = min(group, key=lambda index: (len(phrases[index]), index))
        concept = _Concept(
            rank=group[0],
            names=[names[index] for index in group],
            phrases=[phrases[index] for index in group],
            count=sum(counts[index] for index in group),
            is_broad=any(phrases[index] in broad_phrases for index in group),
            embedding=centered_embeddings[shortest_index],
        )
        concepts.append(concept)
    return concepts


def _group_synonyms(phrases: Sequence[PhraseKey], counts: Sequence[int], similarities: FloatArray) -> list[list[int]]:
    """Return groups of indices into `phrases`, each with its preferred name first. `counts` must be descending."""
    expansions = _find_expansions(phrases, counts)
    groups: dict[int, list[int]] = {}  # by the index of the preferred name
    group_by_spelling: dict[str, int] = {}
    # An expansion is visited before its short form, so that it becomes the preferred name.
    for index in dict.fromkeys([*(expansions.get(index, index), index) for index in range(len(phrases))]):
        phrase = phrases[expansions.get(index, index)]
        spelling = _normalize_spelling(phrase)
        if spelling not in group_by_spelling:
            row = similarities[index]
            candidates = [
                other
                for other in groups
                if row[other] >= MIN_SYNONYM_SIMILARITY and set(phrase).isdisjoint(phrases[other])
            ]
            group_by_spelling[spelling] = max(candidates, key=row.__getitem__, default=index)
        groups.setdefault(group_by_spelling[spelling], []).append(index)
    return list(groups.values())


def _find_expansions(phrases: Sequence[PhraseKey], counts: Sequence[int]) -> dict[int, int]:
    """Map the index of each short form, such as "cancellation", to that of its expansion, "noise cancellation".

    The count of a phrase includes the phrases that end in it. An expansion accounts for more than half of that count.
    """
    index_by_phrase = {phrase: index for index, phrase in enumerate(phrases)}
    expansions = {}
    for index, phrase in enumerate(phrases):
        suffix_index = index_by_phrase.get(phrase[1:])
        if (
            suffix_index is not None
            and 2 * counts[index] > counts[suffix_index]
            and phrase[-1] not in _GENERIC_HEAD_NOUNS
        ):
            expansions[suffix_index] = index
    return expansions


def _normalize_spelling(phrase: PhraseKey) -> str:
    """Return a key that is equal for "sound quality" and "sound", and for "touch pad" and "touchpad"."""
    if len(phrase) > 1 and phrase[-1] in _GENERIC_HEAD_NOUNS:
        phrase = phrase[:-1]
    return "".join(phrase)


def _assign_parents(concepts: Sequence[_Concept]) -> dict[_Concept, _Concept | None]:
    """Return the parent of each concept, or None for a child of the root."""
    parents: dict[_Concept, _Concept | None] = {}
    depths: dict[_Concept, int] = {}
    # Broad and short names are assigned first, so a parent always precedes its children.
    ordered_concepts = sorted(
        concepts, key=lambda concept: (not concept.is_broad, len(concept.phrase), -concept.count, concept.rank)
    )
    for concept in ordered_concepts:
        candidates = [other for other, depth in depths.items() if depth < MAX_DEPTH and other.phrase != ("quality",)]
        parent = None if concept.is_broad else _select_parent(concept, candidates)
        parents[concept] = parent
        depths[concept] = depths[parent] + 1 if parent else 1
    return parents


def _select_parent(concept: _Concept, candidates: Sequence[_Concept]) -> _Concept | None:
    """Return the candidate with the highest score, if it reaches `MIN_PARENT_SCORE`."""
    words = set(concept.phrase)
    scores = {}
    for candidate in candidates:
        if any(set(phrase) < words for phrase in candidate.phrases):
            adjustment = SUBPHRASE_BONUS
        elif candidate.is_broad and candidate.count >= BROAD_PARENT_COUNT_RATIO * concept.count:
            adjustment = 0.0
        elif candidate.count >= NARROW_PARENT_COUNT_RATIO * concept.count:
            adjustment = -NARROW_PARENT_PENALTY
        else:
            continue
        scores[candidate] = concept.embedding @ candidate.embedding + adjustment
    best_candidate = max(scores, key=scores.__getitem__, default=None)
    return best_candidate if best_candidate and scores[best_candidate] >= MIN_PARENT_SCORE else None
