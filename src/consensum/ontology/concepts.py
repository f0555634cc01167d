"""Concepts, the phrases that name them, and the linking of those phrases in a sentence."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from consensum.ontology.hierarchy import ROOT, Hierarchy
from consensum.text.lexicon import FUNCTION_TAGS, WORD_PATTERN, get_pos_tag, normalize_phrase, singularize

MAX_EXTRA_PHRASE_WORDS = 4

type PhraseKey = tuple[str, ...]  # the result of `normalize_phrase`


class Mention(NamedTuple):
    """A concept index, and the character offsets of the phrase that names it."""

    concept: int
    start: int
    end: int


class Ontology:
    """A concept hierarchy with synonyms. `codes` maps a published terminology's identifiers to concept names."""

    def __init__(
        self,
        parents: Mapping[str, Iterable[str]],
        synonyms: Mapping[str, Iterable[str]],
        codes: Mapping[str, str] = frozendict(),
    ) -> None:
        self.codes = codes
        self.hierarchy = Hierarchy(parents)
        self.synonyms = {name: list(phrases) for name, phrases in synonyms.items()}

    @cached_property
    def phrases(self) -> dict[PhraseKey, int]:
        """The concept of each normalized phrase. A concept's name takes precedence over another's synonym."""
        names = ((name, name) for name in self.hierarchy.names if name != ROOT)
        synonyms = ((name, phrase) for name, phrases in self.synonyms.items() for phrase in phrases)
        concept_by_name = self.hierarchy.index
        concept_by_phrase: dict[PhraseKey, int] = {}
        for name, phrase in chain(names, synonyms):
            if key := normalize_phrase(phrase.replace("_", " ")):
                concept_by_phrase.setdefault(key, concept_by_name[name])
        return concept_by_phrase

    @cached_property
    def _max_length_by_first_word(self) -> dict[str, int]:
        max_lengths: dict[str, int] = {}
        for phrase in self.phrases:
            max_lengths[phrase[0]] = max(len(phrase), max_lengths.get(phrase[0], 0))
        return max_lengths

    def find_concept(self, name: str) -> int | None:
        """Return the concept whose name, identifier or synonym is `name`, or None."""
        concept = self.hierarchy.index.get(self.codes.get(name, name))
        return self.phrases.get(normalize_phrase(name)) if concept is None else concept

    def find_mentions(self, sentence: str, extra_phrases: Mapping[PhraseKey, int]) -> Iterator[Mention]:
        """Yield the mentions in `sentence` from left to right, taking the longest match at each word.

        `extra_phrases`, of up to `MAX_EXTRA_PHRASE_WORDS` words, apply where the ontology lacks the phrase.
        """
        words = list(WORD_PATTERN.finditer(sentence.replace("’", "'")))
        stems = tuple(singularize(word[0].lower()) for word in words)
        extra_first_words = {phrase[0] for phrase in extra_phrases}
        start = 0
        while start < len(stems):
            max_length = self._max_length_by_first_word.get(stems[start], 0)
            if stems[start] in extra_first_words:
                max_length = max(max_length, MAX_EXTRA_PHRASE_WORDS)
            next_start = start + 1
            for end in range(min(start + max_length, len(stems)), start, -1):
                phrase = stems[start:end]
                concept = self.phrases.get(phrase, extra_phrases.get(phrase))
                if concept is not None and not _is_function_word(phrase):
                    yield Mention(concept, words[start].start(), words[end - 1].end())
                    next_start = end
                    break
            start = next_start


def _is_function_word(phrase: PhraseKey) -> bool:
    return len(phrase) == 1 and get_pos_tag(phrase[0]) in FUNCTION_TAGS
