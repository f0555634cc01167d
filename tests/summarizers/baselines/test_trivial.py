from consensum.options import Options
from consensum.summarizers.baselines.trivial import FIXED_SENTENCE, FixedSentence, RandomSnippet
from consensum.summarizers.loading import run_summarizer
from tests.helpers import load_sample


def test_fixed_sentence_follows_item_name():
    item = load_sample("test")[0]
    (summary,) = run_summarizer(FixedSentence(), [item], Options())
    assert summary.summary == f"{item.name} {FIXED_SENTENCE}"


def test_random_snippet_quotes_one_review_determined_by_seed():
    items = load_sample("test")
    summaries = run_summarizer(RandomSnippet(seed=1, word_budget=1), items, Options())
    for item, summary in zip(items, summaries, strict=True):
        assert summary.summary in item.texts
        assert [quote.text for quote in summary.evidence] == [summary.summary]
    assert run_summarizer(RandomSnippet(seed=1), items[::-1], Options()) == summaries[::-1]
    assert run_summarizer(RandomSnippet(seed=2), items, Options()) != summaries
