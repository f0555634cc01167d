import random

from consensum.text.sentences import split_sentences


def test_split_sentences_handles_abbreviations_and_missing_spaces():
    text = "GREAT SOUND\nDr. Lee paid 4.50 dollars.Then it broke...sad"
    assert split_sentences(text) == ["GREAT SOUND", "Dr. Lee paid 4.50 dollars.", "Then it broke...", "sad"]


def test_split_sentences_keeps_every_letter():
    rng = random.Random(0)
    for _ in range(200):
        text = "".join(rng.choices(["word", "Word", " ", " ", ".", "!", "\n", ",", "Dr."], k=rng.randint(1, 400)))
        sentences = split_sentences(text)
        assert all(sentence in text for sentence in sentences)
        assert list(filter(str.isalpha, "".join(sentences))) == list(filter(str.isalpha, text))
