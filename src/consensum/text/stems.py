"""Tokens and Porter stems, as ROUGE defines them."""

import re
from functools import cache, lru_cache
from typing import Any

lazy from nltk.stem.porter import PorterStemmer

# The tokenizer of ROUGE, which published scores depend on. Unlike `lexicon.WORD_PATTERN` and `tokens._TOKEN_PATTERN`,
# it drops punctuation and splits words at apostrophes and accented Latin letters. It is extended to other scripts,
# with one token for each Chinese or Japanese character.
TOKEN_PATTERN = re.compile(r"[a-z0-9]+|[\u3040-\u9fff]|[^\W\x00-\u024f\u3040-\u9fff]+")
MIN_STEMMED_LENGTH = 4


@cache
def _load_stemmer() -> Any:
    return PorterStemmer()


@lru_cache(maxsize=2**18)
def stem_word(word: str) -> str:
    """Return the Porter stem of `word`, or `word` itself if it is shorter than `MIN_STEMMED_LENGTH`."""
    return _load_stemmer().stem(word) if len(word) >= MIN_STEMMED_LENGTH else word


@lru_cache(maxsize=2**14)
def stem_text(text: str) -> tuple[str, ...]:
    """Return the stem of each lower-case token in `text`."""
    return tuple(map(stem_word, TOKEN_PATTERN.findall(text.lower())))
