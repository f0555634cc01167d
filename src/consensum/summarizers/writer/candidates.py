"""Generation, filtering and ranking of the candidate texts for one prompt."""

import re
from dataclasses import dataclass, replace

import torch

from consensum.opinions.sentiment import SentimentEstimator
from consensum.summarizers.writer.beam_search import BeamSearch, SearchVocabulary
from consensum.summarizers.writer.checks import (
    TRADE_OFF_WORDS,
    has_unsupported_entity,
    has_wrong_subject,
    is_well_formed,
    split_contrast,
)
from consensum.summarizers.writer.config import DraftingParameters
from consensum.summarizers.writer.context import ItemContext
from consensum.summarizers.writer.prompt import Topic, build_prompt, select_keywords
from consensum.text.item_names import remove_item_name
from consensum.text.sentence_index import is_content_word, list_content_stems
from consensum.text.stems import stem_text

# Terms of a candidate's score. They are relative to its expected overlap with a reference, which is about 0.3.
FLUENCY_WEIGHT = 0.06
SENTIMENT_ERROR_WEIGHT = 0.08
UNSUPPORTED_STEM_WEIGHT = 0.015
SALIENCE_WEIGHT = 2
REFERENCE_WORD_COUNT = 25

# Added to the log probability of a content word during the search.
OUT_OF_PROMPT_BONUS = -1.0
REPETITION_BONUS = -6.0

RETRY_NOISE_MULTIPLIER = 2
RETRY_KEYWORD_BONUS_DIVISOR = 3

_SPACE_BEFORE_PUNCTUATION = re.compile(r" (?=[,.;:!]|'s\b)")  # crawled references have one after a title in italics


@dataclass(frozen=True)
class CandidateGenerator:
    """Generates texts from the tokens of the prompt and `target_token_ids`."""

    beam_search: BeamSearch
    target_token_ids: list[int]
    estimator: SentimentEstimator
    parameters: DraftingParameters

    def generate_candidates(
        self, context: ItemContext, sentiment: float, topic: Topic | None, beam_count: int
    ) -> list[str]:
        """Return the texts about `topic` with the target `sentiment` that pass the rule-based checks, best first."""
        index = context.index
        log_probs = self._search_texts(context, sentiment, topic, beam_count)
        source_text = " ".join(" ".join([index.item_name, *index.sentences]).lower().split())
        scores = {
            text: _score_content(text, log_prob, context, topic)
            for text, log_prob in log_probs.items()
            if is_well_formed(text, index.item_name)
            and not has_unsupported_entity(text, source_text)
            and not has_wrong_subject(text, index.item_name)
        }
        shortlist = sorted(scores, key=scores.__getitem__, reverse=True)[: 2 * self.parameters.checked]
        return self._rerank_by_sentiment({text: scores[text] for text in shortlist}, sentiment, index.item_name)

    def create_retry_generator(self) -> CandidateGenerator:
        """Return a copy for a second attempt, with more noise and a smaller keyword bonus."""
        parameters = replace(
            self.parameters,
            noise=RETRY_NOISE_MULTIPLIER * self.parameters.noise,
            keyword_bonus=self.parameters.keyword_bonus / RETRY_KEYWORD_BONUS_DIVISOR,
        )
        return replace(self, parameters=parameters)

    def _search_texts(
        self, context: ItemContext, sentiment: float, topic: Topic | None, beam_count: int
    ) -> dict[str, float]:
        """Return the mean log probability of each generated text."""
        index = context.index
        salience = context.salience
        prompt = build_prompt(index, salience, sentiment, topic)
        keyword_weights = {
            salience.surface_forms[stem]: weight for stem, weight in select_keywords(index, salience, topic).items()
        }
        vocabulary = self._build_vocabulary(f"{prompt} {index.item_name}", keyword_weights)
        hypotheses = self.beam_search.generate_hypotheses(prompt, vocabulary, beam_count, self.parameters.noise)
        return {_SPACE_BEFORE_PUNCTUATION.sub("", text): mean_log_prob for text, mean_log_prob in hypotheses}

    def _build_vocabulary(self, prompt: str, keyword_weights: dict[str, float]) -> SearchVocabulary:
        """Reward the first token of each keyword; penalize repetition, trade-offs and words outside `prompt`."""
        tokenizer = self.beam_search.backbone.tokenizer
        prompt_token_ids = set(tokenizer.encode(f"{prompt} {prompt.lower()}").ids)
        token_ids = sorted(prompt_token_ids.union(self.target_token_ids))
        tokens = dict(zip(token_ids, tokenizer.decode_batch([[token_id] for token_id in token_ids]), strict=True))
        content_ids = {
            token_id
            for token_id, token in tokens.items()
            if token.startswith(" ") and is_content_word(token.strip().lower())
        }
        bonuses = dict.fromkeys(content_ids - prompt_token_ids, OUT_OF_PROMPT_BONUS)
        max_weight = max(keyword_weights.values(), default=0.0) + 1e-9
        for keyword, weight in keyword_weights.items():
            first_token_id = tokenizer.encode(f" {keyword}", add_special_tokens=False).ids[0]
            bonuses[first_token_id] = self.parameters.keyword_bonus * (weight / max_weight) ** 0.5
        for token_id, token in tokens.items():
            if token.strip() in TRADE_OFF_WORDS:
                bonuses[token_id] = REPETITION_BONUS
        repetition_bonuses = [REPETITION_BONUS if token_id in content_ids else 0.0 for token_id in token_ids]
        return SearchVocabulary(
            token_ids=torch.tensor(token_ids),
            first_use_bonuses=torch.tensor([bonuses.get(token_id, 0.0) for token_id in token_ids]),
            repetition_bonuses=torch.tensor(repetition_bonuses),
        )

    def _rerank_by_sentiment(self, scores: dict[str, float], target_sentiment: float, item_name: str) -> list[str]:
        """Drop texts with a false contrast, and rank the rest by `scores` less their sentiment error."""
        clauses_by_text = {text: split_contrast(remove_item_name(text, item_name)) for text in scores}
        segments = sorted(set(scores).union(*clauses_by_text.values()))
        sentiments = dict(zip(segments, self.estimator.score(segments).tolist(), strict=True))
        final_scores = {}
        for text, score in scores.items():
            # The model's most common error is a "but" between two clauses of the same polarity.
            clause_sentiments = [sentiments[clause] for clause in clauses_by_text[text]]
            if clause_sentiments and not min(clause_sentiments) < 0 < max(clause_sentiments):
                continue
            error = abs(sentiments[text] - target_sentiment)
            if sentiments[text] * target_sentiment < 0:
                error += 1
            final_scores[text] = score - SENTIMENT_ERROR_WEIGHT * error
        return sorted(final_scores, key=final_scores.__getitem__, reverse=True)


def _score_content(text: str, mean_log_prob: float, context: ItemContext, topic: Topic | None) -> float:
    """Return the expected unigram F1 with a reference, adjusted for topic, fluency and unsupported stems."""
    salience = context.salience
    masked_text = remove_item_name(text, context.index.item_name)
    stems = stem_text(masked_text)
    expected_matches = sum(
        salience.probabilities.get(stem, 0) + SALIENCE_WEIGHT * salience.score_stem(stem) for stem in sorted(set(stems))
    )
    score = expected_matches / (len(stems) + REFERENCE_WORD_COUNT) * 2
    if topic and not set(stems).isdisjoint(list_content_stems(topic.name)):
        score += 1
    unsupported_count = sum(stem not in context.index.postings for stem in list_content_stems(masked_text))
    return score + FLUENCY_WEIGHT * mean_log_prob - UNSUPPORTED_STEM_WEIGHT * unsupported_count
