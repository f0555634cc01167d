from dataclasses import replace

import pytest

from consensum.evaluation.decision import Decision
from consensum.evaluation.promotion import compare_with_champion
from tests.helpers import load_sample

ITEMS = load_sample("dev")
REFERENCES = [item.references[0] for item in ITEMS]


@pytest.fixture(params=["with-references", "without-references"])
def items(request):
    return ITEMS if request.param == "with-references" else [replace(item, references=()) for item in ITEMS]


@pytest.mark.parametrize(
    ("champion", "expected"),
    [(None, Decision.NOT_BETTER_THAN_TEMPLATE), (REFERENCES, Decision.NOT_BETTER_THAN_CHAMPION)],
    ids=["no-champion", "champion"],
)
def test_templates_and_shuffled_references_are_refused(items, champion, expected):
    templates = [f"The {item.name} wins praise for its sound and price." for item in items]
    other_items = ITEMS[-4:] + ITEMS[:-4]
    shuffled_references = [
        other_item.references[0].replace(other_item.name, item.name)
        for item, other_item in zip(items, other_items, strict=True)
    ]
    for challenger in (templates, shuffled_references):
        result = compare_with_champion(items, challenger=challenger, champion=champion, significance=0.05, seed=0)
        assert result["decision"] is expected


def test_first_challenger_that_beats_template_is_promoted(items):
    result = compare_with_champion(items, challenger=REFERENCES, champion=None, significance=0.05, seed=0)
    assert result["decision"] is Decision.PROMOTED


def test_challenger_with_less_support_is_refused():
    quotes = [item.texts[0].partition(".")[0] + "." for item in ITEMS[:8]]
    unsupported = [f"{reference} It was made on the moon. It can fly." for reference in REFERENCES[:8]]
    result = compare_with_champion(ITEMS[:8], challenger=unsupported, champion=quotes, significance=0.2, seed=0)
    assert result["decision"] is Decision.LESS_SUPPORT
