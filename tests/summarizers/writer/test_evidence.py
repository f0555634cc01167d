"""Verification of candidates against the reviews."""

from consensum.summarizers.writer.evidence import select_supported_claims
from consensum.text.sentence_index import SentenceIndex

REVIEWS = [f"The battery is {word}." for word in ("reliable", "great", "strong", "really great", "really strong")]


def test_select_supported_claims_keeps_the_entailed_candidate():
    index = SentenceIndex(item_name="Buds", reviews=REVIEWS)
    (claim,) = select_supported_claims(["The battery is terrible.", "The battery is good."], index, min_entailment=0.5)
    assert claim.text == "The battery is good."
    assert claim.evidence_ids


def test_select_supported_claims_rejects_contradicted_and_unrelated_candidates():
    index = SentenceIndex(item_name="Buds", reviews=REVIEWS)
    assert not select_supported_claims(["The battery is terrible.", "The parking is free."], index, min_entailment=0.5)
