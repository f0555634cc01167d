"""Double Propagation (Qiu, Liu, Bu and Chen): opinion words and their targets are extracted from each other."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any, NamedTuple

lazy import spacy

from consensum.errors import ConsensumError
from consensum.ontology.concepts import PhraseKey
from consensum.opinions.aspects import ExtractedTerms, collect_non_aspect_phrases, find_item_phrases, get_head_counts
from consensum.opinions.terms import collect_terms, rank_by_head_count
from consensum.text.lexicon import load_vader, normalize_phrase, singularize

MAX_ASPECTS = 100
_DEPENDENCY_RELATIONS = frozenset(["amod", "nsubj", "nsubjpass", "dobj", "acomp", "attr", "conj", "compound"])


class _Node(NamedTuple):
    pos: str  # NOUN or ADJ
    word: str


def run_double_propagation(sentences: Sequence[str]) -> ExtractedTerms:
    """Return the `MAX_ASPECTS` most frequent opinion targets in `sentences`, and the item terms."""
    neighbors: dict[_Node, set[_Node]] = defaultdict(set)
    noun_phrase_counts: Counter[str] = Counter()
    for document in _load_parser().pipe(sentences):
        for first, second in _find_related_pairs(document):
            neighbors[first].add(second)
            neighbors[second].add(first)
        noun_phrase_counts.update(_find_noun_phrases(document))
    reached_nodes = _propagate_from_seeds(neighbors)

    terms = collect_terms(sentences)
    item_phrases = find_item_phrases(terms, rank_by_head_count(terms, terms))
    excluded_heads = collect_non_aspect_phrases(item_phrases)
    form_counts: dict[PhraseKey, Counter[str]] = defaultdict(Counter)
    for form, count in sorted(noun_phrase_counts.items()):
        phrase = normalize_phrase(form)
        if _Node("NOUN", singularize(form.split()[-1])) in reached_nodes and phrase[-1:] not in excluded_heads:
            form_counts[phrase][form] = count
    top_targets = sorted(form_counts.values(), key=lambda forms: -forms.total())[:MAX_ASPECTS]
    aspect_counts = {max(forms, key=forms.__getitem__): forms.total() for forms in top_targets}
    return ExtractedTerms(aspect_counts, get_head_counts(item_phrases, terms))


def _load_parser() -> Any:
    try:
        return spacy.load("en_core_web_sm", disable=["ner", "lemmatizer"])
    except (ImportError, OSError) as error:
        raise ConsensumError(
            "Double Propagation needs a parser. Install consensum[parser], "
            "then `python -m spacy download en_core_web_sm`."
        ) from error


def _find_related_pairs(document: Any) -> Iterator[tuple[_Node, _Node]]:
    """Yield the pairs that the paper's rules match: one word depends on the other, or both depend on a third."""
    for head in document:
        tokens = [head, *(child for child in head.children if child.dep_ in _DEPENDENCY_RELATIONS)]
        nodes = [_Node(token.pos_, singularize(token.lower_)) for token in tokens if token.pos_ in ("NOUN", "ADJ")]
        yield from combinations(nodes, 2)


def _find_noun_phrases(document: Any) -> Iterator[str]:
    """Yield each head noun in lower case, with the compound modifier that directly precedes it."""
    for token in document:
        if token.pos_ == "NOUN" and token.dep_ != "compound" and token.is_alpha:
            has_modifier = any(child.dep_ == "compound" and child.i == token.i - 1 for child in token.lefts)
            start = token.i - 1 if has_modifier else token.i
            yield document[start : token.i + 1].text.lower()


def _propagate_from_seeds(neighbors: dict[_Node, set[_Node]]) -> set[_Node]:
    """Return every node that is reachable from an adjective in the sentiment lexicon."""
    stack = [node for node in neighbors if node.pos == "ADJ" and node.word in load_vader().lexicon]
    reached_nodes = set(stack)
    while stack:
        new_nodes = neighbors[stack.pop()] - reached_nodes
        reached_nodes |= new_nodes
        stack += new_nodes
    return reached_nodes
