from dataclasses import replace

import pytest
import torch
from torch.testing import assert_close

from benchmarks.plain_model import PlainModel
from consensum.reviews.item import Item, Review
from consensum.reviews.tokens import detokenize, tokenize_reviews
from consensum.summarizers.condense_abstract.fusion import compute_fusion_loss
from consensum.summarizers.condense_abstract.sources import SourceBatch
from consensum.summarizers.condense_abstract.vocabulary import START
from consensum.training.optimizer import ConstrainedAdam
from tests.summarizers.condense_abstract.helpers import CPU, ITEMS, MODEL_CONFIG, SUMMARIES, VOCABULARY, create_models


def test_losses_and_updates_match_plain_model():
    learning_rate = 0.01
    max_norm = 1.0
    builder, network = create_models()
    plain_model = PlainModel(condense=builder.condense, network=network).eval()
    optimizer = ConstrainedAdam(network, learning_rate, max_norm)
    plain_optimizer = torch.optim.Adam(plain_model.parameters(), lr=learning_rate)
    examples = builder.build_examples(ITEMS[:2], extracts=None, uses_copy=True, is_train=True)
    positives = torch.stack([example.summary_encoding for example in examples])
    negatives = builder.condense.encode_texts(SUMMARIES[2:]).expand(2, -1, -1)
    for _ in range(3):
        memory = network.encode_sources(SourceBatch([example.source for example in examples], device=CPU))
        likelihood_loss = network.compute_likelihood_loss(memory, targets=[example.target for example in examples])
        fusion_loss = compute_fusion_loss(memory.fused_encoding, positives=positives, negatives=negatives)
        expected_losses = plain_model.compute_losses(
            items=[tokenize_reviews(item) for item in ITEMS[:2]], summaries=SUMMARIES[:2], negatives=[SUMMARIES[2:]] * 2
        )
        assert_close((likelihood_loss, fusion_loss), expected_losses, atol=1e-3, rtol=1e-4)
        (likelihood_loss + fusion_loss).backward()
        optimizer.update()
        plain_optimizer.zero_grad()
        sum(expected_losses).backward()
        plain_optimizer.step()
        plain_model.apply_max_norm(max_norm)
    assert_close(network.pooling.weight.ravel(), plain_model.w_p.ravel(), atol=2e-3, rtol=0)
    assert network.pooling.weight.norm(dim=1).max() <= max_norm + 1e-5


@pytest.mark.parametrize(("uses_condense", "uses_extracts"), [(True, False), (True, True), (False, True)])
def test_likelihood_loss_ignores_padding(uses_condense, uses_extracts):
    builder, network = create_models(replace(MODEL_CONFIG, uses_condense=uses_condense, uses_extracts=uses_extracts))
    extracts = {item.id: list(range(1 + index % 3)) for index, item in enumerate(ITEMS)} if uses_extracts else None
    examples = builder.build_examples(ITEMS, extracts=extracts, uses_copy=True, is_train=False)

    def compute_loss(batch):
        memory = network.encode_sources(SourceBatch([example.source for example in batch], device=CPU))
        return network.compute_likelihood_loss(memory, targets=[example.target for example in batch])

    assert_close(compute_loss(examples), sum(compute_loss([example]) for example in examples))


def test_unknown_name_is_copied_with_its_capitalization():
    builder, network = create_models()
    item = Item(id="1", name="The Big Sleep", reviews=(Review(id="1", text="In Big Sleep, McQueen shines."),))
    source = builder.build_source(item)
    target = source.build_target(["<title>", "'s", "mcqueen"], vocabulary=VOCABULARY, uses_copy=True)
    title_id, _, name_id, _ = target.extended_ids
    memory = network.encode_sources(SourceBatch([source], device=CPU))
    output = network.run_decoders(input_ids=torch.tensor([[START]]), lstm_states=memory.initial_states)
    probabilities = network.compute_distribution(memory, embedded=output.embedded, states=output.states)[0, 0]
    assert probabilities.sum().item() == pytest.approx(1)
    assert probabilities[name_id] > 0
    assert detokenize(source.decode_ids([title_id, name_id], vocabulary=VOCABULARY), item) == "The Big Sleep McQueen"
