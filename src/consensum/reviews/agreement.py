"""Whether ratings agree with their texts, judged on the reviews whose words leave no doubt.

This runs before any model is loaded, and only has to expose a wrong scale, so a lexicon is enough.
"""

import math
import re
from collections import Counter

from consensum.text.lexicon import load_vader

MAX_TEXT_CHARACTERS = 400
MIN_VALENCE = 1.5
MIN_SHARE = 0.75
# Of clearly worded reviews, at most about this share has the opposite sign of a correctly read rating.
BASE_ERROR_RATE = 0.3
SIGNIFICANCE = 0.01
MAX_EXACT_TEST_SIZE = 100

_WORD = re.compile(r"[a-z']+")
_HEDGE = re.compile(
    r"n['’]t\b|\b(?:no|not|never|nothing|cannot|dont|doesnt|didnt|isnt|wasnt|cant|wont|but|however|although|though"
    r"|except|until|used|was|were|would|could|should|if|better|wish|please)\b"
)


def classify_clear_text(text: str) -> int:
    """Return 1 or -1 if `text` has strong words of that sign only, and no negation, contrast or condition; else 0."""
    lowered = text[:MAX_TEXT_CHARACTERS].lower()
    lexicon = load_vader().lexicon
    valences = [valence for word in _WORD.findall(lowered) if (valence := lexicon.get(word))]
    if not valences or max(map(abs, valences)) < MIN_VALENCE or min(valences) < 0 < max(valences):
        return 0
    if valences[0] > 0:
        return 0 if _HEDGE.search(lowered) else 1
    return 0 if re.search(r"n['’]t\b|\b(?:no|not|never|without)\b", lowered) else -1


def is_dominant(signs: Counter[int], sign: int, min_share: float = MIN_SHARE) -> bool:
    """Return True if `sign` has at least `min_share` of `signs`, and too many to be errors of the lexicon."""
    total = signs.total()
    count = signs[sign]
    if not total or count < min_share * total:
        return False
    if total > MAX_EXACT_TEST_SIZE:
        return True
    p_value = sum(
        math.comb(total, k) * BASE_ERROR_RATE**k * (1 - BASE_ERROR_RATE) ** (total - k) for k in range(count, total + 1)
    )
    return p_value < SIGNIFICANCE
