from consensum.summarizers.baselines.popularity import rank_by_popularity, rank_proportionally

SENTENCES = [[(1, 0.3)], [(1, 0.9)], [(1, 0.6)], [(2, -0.5)]]
MENTIONS = [(1, 0.5)] * 9 + [(2, -0.5)] * 2


def test_rank_by_popularity_yields_one_sentence_for_each_point():
    assert list(rank_by_popularity(SENTENCES, MENTIONS)) == [0, 3]


def test_rank_proportionally_yields_most_polarized_sentences_by_share():
    assert list(rank_proportionally(SENTENCES, MENTIONS, k=3))[:3] == [1, 2, 3]
