from consensum.text.tokens import TITLE_TOKEN, collect_spellings, tokenize


def test_tokenize_masks_the_title_with_its_article():
    assert tokenize("The Big Sleep’s well-made.", title="The Big Sleep") == [TITLE_TOKEN, "'s", "well-made", "."]


def test_tokenize_masks_a_one_word_title_only_if_capitalized():
    assert tokenize("Up never lets up", title="Up") == [TITLE_TOKEN, "never", "lets", "up"]


def test_collect_spellings_ignores_the_first_word_of_a_sentence():
    assert collect_spellings(["Here McQueen shines. Truly he does."]) == {"mcqueen": "McQueen"}
