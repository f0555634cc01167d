import pytest

from consensum.errors import ConsensumError
from consensum.evaluation.human_study import CRITERIA, HEADER, LETTERS, make_sheet, score_sheets

ITEM_NAMES = {str(index): "x" for index in range(12)}
SYSTEMS = {name: {item_id: f"{name[::-1]} {item_id}" for item_id in ITEM_NAMES} for name in ("good", "fair", "poor")}


def answer_row(row, *, best, worst):
    answers = {f"best_{criterion}": best for criterion in CRITERIA}
    answers |= {f"worst_{criterion}": worst for criterion in CRITERIA}
    return dict(zip(HEADER, row, strict=True)) | answers


def test_sheet_hides_system_names_and_varies_their_order():
    rows, key = make_sheet(item_names=ITEM_NAMES, systems=SYSTEMS, rater=1)
    assert len({tuple(system_order) for system_order in key.values()}) > 2
    assert "good" not in str(rows)


def test_score_is_share_of_best_minus_share_of_worst():
    rows, key = make_sheet(item_names=ITEM_NAMES, systems=SYSTEMS, rater=1)
    answered_rows = []
    for index, row in enumerate(rows):
        letter_by_system = dict(zip(key[row[0]], LETTERS, strict=True))
        worst_system = "fair" if index == 0 else "poor"
        answered_rows.append(answer_row(row, best=letter_by_system["good"], worst=letter_by_system[worst_system]))
    result = score_sheets(rows=answered_rows, key=key)["correctness"]
    assert result["scores"] == pytest.approx({"fair": -1 / 12, "good": 1, "poor": -11 / 12})
    assert max(result["p_values"].values()) < 0.001


@pytest.mark.parametrize(
    ("best", "worst", "message"),
    [("A", "a", "got 'A' and 'A'"), ("A", "", "got 'A' and ''"), ("D", "B", "got 'D' and 'B'"), ("", "", "no answers")],
)
def test_invalid_answers_are_rejected(best, worst, message):
    rows, key = make_sheet(item_names=ITEM_NAMES, systems=SYSTEMS, rater=1)
    with pytest.raises(ConsensumError, match=message):
        score_sheets(rows=[answer_row(rows[0], best=best, worst=worst)], key=key)
