from consensum.summarizers.condense_abstract.glove import count_cooccurrences


def test_count_cooccurrences_does_not_cross_texts():
    counts = count_cooccurrences(texts=[[0, 1, 2], [2, 0]], vocabulary_size=3, window=5)
    assert counts.toarray().tolist() == [[0, 1, 1.5], [1, 0, 1], [1.5, 1, 0]]
