"""Detection of impersonal statements, the style of both pseudo-references and generated sentences."""

import re

from consensum.text.readability import MIN_READABILITY, score_readability

_PERSONAL_PRONOUN = re.compile(r"\b(i|me|my|mine|we|us|our|you|your|im|ive)\b", re.IGNORECASE)


def has_personal_pronoun(text: str) -> bool:
    """Return True if `text` contains a first- or second-person pronoun."""
    return _PERSONAL_PRONOUN.search(text) is not None


def is_statement(sentence: str) -> bool:
    """Return True if `sentence` is readable, is in the third person, and ends with "." or "!"."""
    return (
        score_readability(sentence) >= MIN_READABILITY
        and not has_personal_pronoun(sentence)
        and sentence.endswith((".", "!"))
    )
