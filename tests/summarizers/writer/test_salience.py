"""The salience model, trained on the synthetic sample."""

import pytest

from consensum.summarizers.writer.salience import train_salience_model
from consensum.summarizers.writer.training_data import build_summary_examples
from consensum.text.sentence_index import SentenceIndex
from tests.helpers import load_sample


@pytest.fixture(scope="module")
def salience_model():
    return train_salience_model(build_summary_examples(load_sample("train")), seed=0)


@pytest.mark.parametrize("copy_count", [1, 20])  # every training item has 16 reviews
def test_top_stem_is_in_the_reference_at_any_item_size(salience_model, copy_count):
    items = load_sample("dev")
    hit_count = 0
    for item in items:
        # The padding makes each copy a distinct sentence.
        texts = [text.replace(".", " " * padding + ".") for text in item.texts for padding in range(copy_count)]
        salience = salience_model.predict_salience(SentenceIndex(item_name=item.name, reviews=texts))
        top_stem = max(salience.surface_forms, key=salience.score_stem)
        (reference,) = item.references
        if salience.surface_forms[top_stem] in reference:
            hit_count += 1
    assert hit_count >= len(items) - 2
