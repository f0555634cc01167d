"""The inverted index of an item's sentences."""

from consensum.text.sentence_index import SentenceIndex, list_content_stems
from consensum.text.stems import stem_word

REVIEWS = [
    "The screen is bright. The battery is weak.",
    "The battery is weak.",
    "The battery lasts a day. The Zephyr hinge squeaks.",
]


def create_index(reviews=REVIEWS):
    return SentenceIndex(item_name="Zephyr", reviews=reviews)


def get_sentences(index, sentence_ids):
    return [index.sentences[sentence_id] for sentence_id in sentence_ids]


def test_list_content_stems_omits_function_words_and_stop_words():
    assert list_content_stems("The screens are very bright in it.") == ["screen", "bright"]


def test_sentence_ids_do_not_depend_on_review_order():
    assert create_index(REVIEWS[::-1]).sentences == create_index().sentences


def test_duplicate_sentence_is_indexed_once_with_all_its_reviews():
    index = create_index()
    assert get_sentences(index, index.postings["weak"]) == ["The battery is weak."]
    assert index.find_reviews(index.postings["weak"]) == {0, 1}


def test_select_covering_discounts_covered_stems():
    index = create_index()
    selected_ids = index.select_covering({stem_word("battery"): 1.0, "screen": 0.5}, max_count=2)
    assert get_sentences(index, selected_ids) == ["The battery is weak.", "The screen is bright."]


def test_select_covering_keeps_to_allowed_ids():
    index = create_index()
    allowed_ids = index.postings["day"]
    assert index.select_covering({stem_word("battery"): 1.0}, max_count=2, allowed_ids=allowed_ids) == allowed_ids


def test_retrieve_evidence_ranks_rare_stems_first_and_ignores_item_name():
    index = create_index()
    assert get_sentences(index, index.retrieve_evidence("A battery and a screen."))[0] == "The screen is bright."
    assert index.retrieve_evidence("Zephyr floats.") == []


def test_format_premise_names_the_item():
    index = create_index()
    assert index.format_premise(index.postings["screen"]) == "Reviews of Zephyr: The screen is bright."
