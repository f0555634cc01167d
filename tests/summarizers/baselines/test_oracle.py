from consensum.summarizers.baselines.oracle import select_oracle_reviews


def test_select_oracle_reviews_stops_when_rouge_stops_increasing():
    reviews = [["x", "y"], ["c", "d"], ["a", "b", "c"]]
    assert select_oracle_reviews(reviews, reference=["a", "b", "c", "d"]) == [2, 1]
