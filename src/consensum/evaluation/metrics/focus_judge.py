"""Whether summaries reflect a focus, judged by a model that takes no part in generating them."""

from collections.abc import Sequence
from typing import NamedTuple

from consensum.backends.questions import compute_log_odds


class FocusQuestion(NamedTuple):
    """A two-way question. A summary that reflects the focus gets `expected_answer`."""

    question: str
    expected_answer: str
    other_answer: str


FOCUS_QUESTIONS = {
    "acting": FocusQuestion("Does this review mention the acting, the performances or the cast?", "yes", "no"),
    "plot": FocusQuestion("Does this review mention the plot, the story or the script?", "yes", "no"),
    "positive": FocusQuestion("Is this review positive or negative?", "positive", "negative"),
    "negative": FocusQuestion("Is this review positive or negative?", "negative", "positive"),
}


def measure_focus_shares(
    focus: str, general_summaries: Sequence[str], focused_summaries: Sequence[str]
) -> dict[str, float]:
    """Return the percentage of summaries that reflect `focus`, among those generated "without" and "with" it.

    Both sequences must have the same length.
    """
    question, expected_answer, other_answer = FOCUS_QUESTIONS[focus]
    prompts = [f"Review: {summary}\n{question}" for summary in (*general_summaries, *focused_summaries)]
    reflects_focus = compute_log_odds(prompts, expected_answer, other_answer) > 0
    general_percentage, focused_percentage = (100 * reflects_focus.reshape(2, -1).mean(axis=1)).round(1).tolist()
    return {"without": general_percentage, "with": focused_percentage}
