"""SummaRuNNer (Nallapati, Zhai and Zhou), with CONDENSE as its word-level encoder."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple, Self, override

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits
from torch.nn.utils.rnn import pad_sequence

from consensum.reviews.item import Item, filter_referenced
from consensum.reviews.tokens import tokenize_reviews
from consensum.summarizers.baselines.config import SummaRuNNerConfig
from consensum.summarizers.baselines.oracle import select_oracle_reviews
from consensum.summarizers.baselines.quoting import ReviewRanker, write_extracts
from consensum.summarizers.condense_abstract.condense import Condense
from consensum.summarizers.condense_abstract.encoder import Encoder
from consensum.summarizers.condense_abstract.fusion import compute_mean_encoding
from consensum.text.tokens import tokenize
from consensum.training.artifact import ModelArtifact
from consensum.training.protocol import Splits, TrainingContext, require_items
from consensum.training.tensors import export_weights, load_weights, make_length_mask
from consensum.training.trainer import fit_model

FOLD_COUNT = 2
LOGIT_OFFSET = -4  # few reviews have the label 1


class _Example(NamedTuple):
    """An item with N reviews, for training the classifier of one fold."""

    fold: int
    review_vectors: Tensor  # [N, D]
    labels: Tensor  # [N]: 1 for the oracle's reviews


class ReviewClassifier(nn.Module):
    """Scores reviews by content, salience and novelty (Eq. 6). Reviews are unordered, so position is omitted.

    The attribute names are the keys of the stored weights.
    """

    def __init__(self, input_size: int, dropout: float = 0.0) -> None:
        super().__init__()
        hidden_size = input_size // 4 * 2  # even, for the two directions of the encoder
        self.norm = nn.LayerNorm(input_size)
        self.dropout = nn.Dropout(dropout)
        self.encoder = Encoder(input_size, hidden_size)
        self.review = nn.Linear(hidden_size + input_size, hidden_size)
        self.document = nn.Linear(hidden_size, hidden_size)
        self.content = nn.Linear(hidden_size, 1)
        self.salience = nn.Linear(hidden_size, hidden_size, bias=False)
        self.novelty = nn.Linear(hidden_size, hidden_size, bias=False)

    def forward(self, review_vectors: Tensor, review_counts: Tensor) -> Tensor:
        """Return logits [B, N] for padded `review_vectors` [B, N, D] with `review_counts` [B]."""
        review_vectors = self.dropout(self.norm(review_vectors))
        states, _ = self.encoder(review_vectors, review_counts)
        mean_state = compute_mean_encoding(states, make_length_mask(review_counts, states.shape[1]))
        document = self.document(mean_state).tanh()  # Eq. 5
        reviews = self.review(torch.cat([states, review_vectors], -1)).tanh()
        content = self.content(reviews)[..., 0]
        salience = (self.salience(reviews) * document[:, None]).sum(-1)
        base_logits = content + salience + LOGIT_OFFSET
        summary = torch.zeros_like(document)
        logits = []
        steps = zip(base_logits.T, reviews.unbind(1), self.novelty(reviews).unbind(1), strict=True)
        for base_logit, review, novelty_projection in steps:
            redundancy = (novelty_projection * summary.tanh()).sum(-1)
            logit = base_logit - redundancy
            logits.append(logit)
            summary = summary + review * logit.sigmoid()[:, None]  # Eq. 7
        return torch.stack(logits, 1)


@dataclass(frozen=True, kw_only=True)
class SummaRuNNer(ReviewRanker):
    """An ensemble with one classifier for each fold of the train items.

    Each train item's extracts come from a classifier that was not trained on it, so that a decoder is
    trained on extracts of the quality that it gets at inference.
    """

    condense: Condense
    classifiers: nn.ModuleList

    @classmethod
    def validate_splits(cls, splits: Splits, config: SummaRuNNerConfig) -> None:
        """Raise `InsufficientDataError` if too few items have a reference summary."""
        require_items(splits, referenced=True)

    @classmethod
    def train(cls, splits: Splits, config: SummaRuNNerConfig, context: TrainingContext) -> Self:
        """Fit the classifiers, and write the extracts of the referenced train and dev items."""
        condense = Condense.load(context.weights_directory / "condense", context.device)
        torch.manual_seed(context.seed)
        classifiers = _create_classifiers(condense, config.summarunner.dropout).to(condense.device)
        train_items = filter_referenced(splits.train)
        dev_items = filter_referenced(splits.dev)
        train_examples = _build_examples(train_items, condense)
        dev_examples = _build_examples(dev_items, condense)
        fit_model(
            classifiers,
            partial(_compute_loss, classifiers, condense.device),
            train_examples,
            dev_examples,
            lambda example: len(example.labels),
            config.summarunner,
            context.seed,
            context.checkpoints,
        )
        rankings = {}
        for item, example in zip(train_items, train_examples, strict=True):
            out_of_fold_classifier = classifiers[(example.fold + 1) % FOLD_COUNT]
            rankings[item.id] = _rank_vectors([out_of_fold_classifier], example.review_vectors)
        for item, example in zip(dev_items, dev_examples, strict=True):
            rankings[item.id] = _rank_vectors(list(classifiers), example.review_vectors)
        write_extracts(context.extracts_directory / "summarunner.json", rankings, config.extracts.count)
        return cls(condense=condense, classifiers=classifiers, word_budget=config.extracts.words)

    def save(self, model_directory: Path) -> None:
        """Write the classifiers as a `ModelArtifact`, and CONDENSE in a subdirectory."""
        config = {"budget": self.word_budget}
        ModelArtifact("summarunner", config, export_weights(self.classifiers)).save(model_directory)
        self.condense.save(model_directory / "condense")

    @classmethod
    def load(cls, model_directory: Path, device: str) -> Self:
        """Read a saved model onto `device`."""
        artifact = ModelArtifact.load(model_directory)
        condense = Condense.load(model_directory / "condense", device)
        classifiers = load_weights(_create_classifiers(condense), artifact.arrays, condense.device)
        return cls(condense=condense, classifiers=classifiers, word_budget=artifact.config["budget"])

    @override
    def rank_reviews(self, item: Item) -> list[int]:
        """Return every index into `item.texts`, by descending mean logit of the classifiers."""
        return _rank_vectors(list(self.classifiers), _encode_reviews(self.condense, tokenize_reviews(item)))


def _create_classifiers(condense: Condense, dropout: float = 0.0) -> nn.ModuleList:
    return nn.ModuleList(ReviewClassifier(condense.hidden, dropout) for _ in range(FOLD_COUNT))


def _build_examples(items: Sequence[Item], condense: Condense) -> list[_Example]:
    examples = []
    for index, item in enumerate(items):
        reviews = tokenize_reviews(item)
        labels = torch.zeros(len(reviews), device=condense.device)
        labels[select_oracle_reviews(reviews, tokenize(item.references[0], item.name))] = 1
        examples.append(_Example(index % FOLD_COUNT, _encode_reviews(condense, reviews), labels))
    return examples


def _compute_loss(
    classifiers: nn.ModuleList, device: torch.device, batch: Sequence[_Example]
) -> tuple[dict[str, Tensor], int]:
    """Return the summed cross-entropy of each classifier on its fold's examples (Eq. 8), and the batch size."""
    total_loss = torch.zeros((), device=device)
    for fold, classifier in enumerate(classifiers):
        examples = [example for example in batch if example.fold == fold]
        if not examples:
            continue
        review_vectors = pad_sequence([example.review_vectors for example in examples], batch_first=True)
        labels = pad_sequence([example.labels for example in examples], batch_first=True)
        review_counts = torch.tensor([len(example.labels) for example in examples], device=device)
        mask = make_length_mask(review_counts, labels.shape[1])
        logits = classifier(review_vectors, review_counts)
        total_loss = total_loss + binary_cross_entropy_with_logits(logits[mask], labels[mask], reduction="sum")
    return {"loss": total_loss}, len(batch)


def _encode_reviews(condense: Condense, reviews: list[list[str]]) -> Tensor:
    """Return the mean word encoding of each of the tokenized `reviews`, [N, D]."""
    review_vectors = torch.empty(len(reviews), condense.hidden, dtype=torch.float32, device=condense.device)
    for batch in condense.encode_batches(reviews):
        review_vectors[batch.indices] = compute_mean_encoding(batch.token_encodings, batch.mask)
    return review_vectors


@torch.no_grad()
def _rank_vectors(classifiers: Sequence[nn.Module], review_vectors: Tensor) -> list[int]:
    review_counts = torch.tensor([len(review_vectors)], device=review_vectors.device)
    logits = torch.cat([classifier(review_vectors[None], review_counts) for classifier in classifiers])
    return logits.mean(0).argsort(descending=True, stable=True).tolist()
