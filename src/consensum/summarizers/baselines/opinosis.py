"""Opinosis (Ganesan, Zhai and Han): paths through a word graph, scored by the number of sentences that follow them."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

from consensum.text.lexicon import get_pos_tag, split_words

MAX_GAP = 3  # the distance in a sentence between consecutive words of a path
MAX_START_POSITION = 15  # the mean position of a valid start node
MIN_PATH_LENGTH = 3
MAX_PATH_LENGTH = 14
MAX_PATHS = 200_000
MIN_REDUNDANCY = 2  # the number of sentences that follow a path
SENTENCES_PER_REDUNDANCY = 400  # the minimum redundancy grows with the input
MAX_JACCARD_SIMILARITY = 0.3
_VALID_POS_SEQUENCE = re.compile(
    r"NN\S* .*VB\S* .*(JJ|NN)\S* $|JJ\S* .*TO .*VB\S* $|RB\S* .*JJ\S* .*NNS? $|JJ\S* (\S+ )?NNS? $"
)

type Postings = dict[int, int]  # a word position for each sentence index


class Phrase(NamedTuple):
    """A generated phrase, and the index of the first sentence that follows its path."""

    text: str
    source_index: int


class _Path(NamedTuple):
    words: tuple[str, ...]
    postings: Postings  # of the last word, in the sentences that follow the path
    score: float  # the redundancy, weighted by the logarithm of the length


def generate_phrases(sentences: Sequence[str]) -> Iterator[Phrase]:
    """Yield phrases by descending score, skipping each that is similar to an earlier one."""
    token_lists = [
        [token for token in split_words(sentence) if token[0].isalnum() or token == ","] for sentence in sentences
    ]
    valid_paths = list(filter(_is_valid_path, _enumerate_paths(token_lists)))
    valid_paths.sort(key=lambda path: (-path.score / len(path.words), path.words))
    earlier_word_sets: list[set[str]] = []
    for path in valid_paths:
        words = set(path.words)
        if all(len(earlier & words) < MAX_JACCARD_SIMILARITY * len(earlier | words) for earlier in earlier_word_sets):
            earlier_word_sets.append(words)
            text = " ".join(path.words).replace(" ,", ",").capitalize()
            yield Phrase(f"{text}.", min(path.postings))


def _enumerate_paths(token_lists: list[list[str]]) -> list[_Path]:
    """Return the sufficiently redundant paths in breadth-first order, up to about `MAX_PATHS`."""
    min_redundancy = max(MIN_REDUNDANCY, round(len(token_lists) / SENTENCES_PER_REDUNDANCY))
    edges = {pair for tokens in token_lists for pair in pairwise(tokens)}
    paths = _find_start_paths(token_lists, min_redundancy)
    for path in paths:  # the list is also the queue
        if len(path.words) >= MAX_PATH_LENGTH or len(paths) >= MAX_PATHS:
            break
        for word, postings in _find_successors(path, token_lists).items():
            if len(postings) >= min_redundancy and word not in path.words and (path.words[-1], word) in edges:
                score = path.score + math.log2(len(path.words) + 1) * len(postings)
                paths.append(_Path((*path.words, word), postings, score))
    return paths


def _find_start_paths(token_lists: list[list[str]], min_redundancy: int) -> list[_Path]:
    """Return a one-word path for each valid start node: a frequent word that occurs early in its sentences."""
    postings_by_word: dict[str, Postings] = defaultdict(dict)
    for sentence_index, tokens in enumerate(token_lists):
        for position, word in enumerate(tokens):
            postings_by_word[word].setdefault(sentence_index, position)
    paths = [
        _Path((word,), postings, len(postings))
        for word, postings in postings_by_word.items()
        if len(postings) >= min_redundancy and word != "," and fmean(postings.values()) <= MAX_START_POSITION
    ]
    return sorted(paths, key=lambda path: path.words)


def _find_successors(path: _Path, token_lists: list[list[str]]) -> dict[str, Postings]:
    """Return the postings of each word that occurs within `MAX_GAP` positions after the end of `path`."""
    successors: dict[str, Postings] = defaultdict(dict)
    for sentence_index, end_position in path.postings.items():
        start = end_position + 1
        for position, word in enumerate(token_lists[sentence_index][start : start + MAX_GAP], start):
            successors[word].setdefault(sentence_index, position)
    return successors


def _is_valid_path(path: _Path) -> bool:
    """Return True if the part-of-speech tags of `path` form a well-formed phrase."""
    if len(path.words) < MIN_PATH_LENGTH:
        return False
    return _VALID_POS_SEQUENCE.search("".join(f"{get_pos_tag(word)} " for word in path.words)) is not None
