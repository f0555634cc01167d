from consensum.evaluation.decision import Decision
from consensum.reporting.comparison import format_comparison_report


def test_report_has_sections_only_for_available_results():
    report = format_comparison_report(
        source="my_data",
        against="lexrank",
        scores={},
        customization={},
        errors={},
        costs=[{"solver": "greedy", "unit": "pairs", "cost": cost} for cost in (1, 2)],
        gate={"first": {"decision": Decision.PROMOTED, "items": 3}, "second": {"decision": Decision.ROLLED_BACK}},
    )
    headings = [line for line in report.splitlines() if line.startswith("#")]
    assert headings == ["# Comparison on my\\_data", "## Coverage cost, mean over k", "## The gate, on dev"]
    assert "| greedy | 1.50 |" in report
    assert "| first | promoted | 3 |\n| second | refused: rolled back before |  |" in report
