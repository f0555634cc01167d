import pytest

from consensum.errors import ConsensumError
from consensum.reviews.item import Item
from consensum.reviews.load import load_items
from consensum.reviews.validation import DRIFT_LIMITS, compute_drift, compute_profile, count_findings
from tests.helpers import load_sample

TRAIN = load_sample("train")
DEV = load_sample("dev")
VALENCES = {"bad": -2}


def test_sample_has_no_duplicate_items():
    assert count_findings({"train": TRAIN, "dev": DEV, "test": []})["duplicate_items"] == 0


def test_train_item_in_test_split_is_error():
    duplicate = Item(id="duplicate", name="", reviews=TRAIN[0].reviews)
    with pytest.raises(ConsensumError, match="'duplicate' in test have the same reviews"):
        count_findings({"train": TRAIN, "dev": DEV, "test": [duplicate]})


def test_drift_is_zero_for_same_corpus():
    profile = compute_profile(TRAIN, valences=VALENCES)
    assert set(compute_drift(previous_profile=profile, current_profile=profile).values()) == {0}


def test_drift_exceeds_limits_for_unrelated_corpus():
    drift = compute_drift(
        previous_profile=compute_profile(TRAIN, valences=VALENCES),
        current_profile=compute_profile(load_items(["Bad soup."]), valences=VALENCES),
    )
    assert all(abs(value) > DRIFT_LIMITS[name] for name, value in drift.items())
