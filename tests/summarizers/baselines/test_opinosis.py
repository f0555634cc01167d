from consensum.summarizers.baselines.opinosis import generate_phrases


def test_generate_phrases_follows_most_redundant_path():
    sentences = ["the battery is very good", "my battery is really very good", "battery is very good now", "a red case"]
    assert "battery is very good" in next(generate_phrases(sentences)).text.lower()
