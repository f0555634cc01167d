import json

from consensum.evaluation.decision import Decision


def test_decisions_serialize_to_released_strings():
    assert json.loads(json.dumps({decision.name: decision for decision in Decision})) == {
        "PROMOTED": "promoted",
        "ALREADY_CHAMPION": "champion already",
        "ROLLED_BACK": "refused: rolled back before",
        "NOT_BETTER_THAN_TEMPLATE": "refused: not better than a template",
        "NOT_BETTER_THAN_CHAMPION": "refused: not better than the champion",
        "LESS_SUPPORT": "refused: less support than the champion",
    }
