from dataclasses import replace

from consensum.options import Options
from consensum.summarizers.condense_abstract.config import FocusParameters
from consensum.summarizers.condense_abstract.study import generate_focus_variants
from consensum.summarizers.condense_abstract.summarizer import CondenseAbstract
from consensum.summarizers.loading import run_summarizer
from tests.summarizers.condense_abstract.helpers import ITEMS


def summarize_texts(summarizer, **options):
    return [summary.summary for summary in run_summarizer(summarizer, ITEMS, Options(**options))]


def test_focus_variants_match_summarize(train_summarizer):
    summarizer = train_summarizer(CondenseAbstract)
    query_only_summarizer = replace(summarizer, focus=FocusParameters(share=1.0))
    variants = generate_focus_variants(summarizer, ITEMS, focuses=["negative"])
    assert variants.general == summarize_texts(summarizer)
    assert variants.query_only == {"negative": summarize_texts(query_only_summarizer, focus="negative")}
    assert variants.with_selection == {"negative": summarize_texts(summarizer, focus="negative")}
    assert generate_focus_variants(query_only_summarizer, ITEMS, focuses=["negative"]).with_selection is None
