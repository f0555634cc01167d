"""The pretrained natural language inference model."""

from consensum.backends.entailment import score_entailment

PREMISE = "Reviews of Buds: The battery is great. The battery is reliable."


def test_score_entailment_separates_paraphrase_from_contradiction():
    assert score_entailment(premise=PREMISE, hypothesis="The battery is good.") > 0.5
    assert score_entailment(premise=PREMISE, hypothesis="The battery is terrible.") < 0.5
