from consensum.evaluation.metrics.judges import Support, VerdictAgreement


def test_support_is_percentage_of_entailed_sentences():
    name_and_reviews = ["Buds", "The battery lasts all week.", "The case is made of metal."]
    summaries = ["The battery lasts all week. The case is made of wood.", "The case is metal.", ""]
    assert Support()(predictions=summaries, references=[name_and_reviews] * 3)["items"].tolist() == [50, 100, 0]


def test_verdict_agreement_compares_polarity_with_reference():
    result = VerdictAgreement()(predictions=["A joy.", "A bore."], references=[["A delightful film."]] * 2)
    assert result["items"].tolist() == [100, 0]
