import random
from datetime import UTC, date, datetime, timedelta

import pytest

from consensum.errors import ConsensumError
from consensum.options import InputOptions
from tests.reviews.helpers import list_reviews, load_columns

FORMATTERS = {
    "iso": lambda moment: moment.date().isoformat(),
    "iso-time": datetime.isoformat,
    "epoch-seconds": lambda moment: int(moment.timestamp()),
    "epoch-milliseconds": lambda moment: int(moment.timestamp() * 1000),
    "excel": lambda moment: (moment.date() - date(1899, 12, 30)).days + 0.5,
    "datetime": lambda moment: moment,
    **{
        pattern: lambda moment, pattern=pattern: moment.strftime(pattern)
        for pattern in (
            *("%B %d %Y", "%b %d, %Y", "%d %B %Y", "%d-%b-%y", "%d/%m/%Y", "%m/%d/%Y %I:%M %p", "%m/%d/%y"),
            *("%d.%m.%Y", "%Y/%m/%d", "%Y%m%d", "%m %d, %Y", "%a, %d %b %Y %H:%M:%S GMT"),
            "Reviewed in the United States on %B %d, %Y",
        )
    },
}


def load_dates(cells, **options):
    return load_columns({"date": cells, "text": [f"Review {index}." for index in range(len(cells))]}, **options)


def list_dates(dataset):
    return [review.date for review in list_reviews(dataset)]


@pytest.mark.parametrize("name", FORMATTERS)
def test_formatted_dates_round_trip(name):
    generator = random.Random(name)
    moments = [datetime(2002, 1, 1, tzinfo=UTC) + timedelta(minutes=generator.randrange(10**7)) for _ in range(40)]
    assert list_dates(load_dates(list(map(FORMATTERS[name], moments)))) == [moment.date() for moment in moments]


def test_ambiguous_order_is_reported_and_not_guessed():
    cells = ["02/01/2026", "03/04/2026"]
    dataset = load_dates(cells)
    assert list_dates(dataset) == [None, None]
    assert "--date-order" in dataset.report.notices[0]
    with pytest.raises(ConsensumError, match="--date-order"):
        load_dates(cells, since="2026")
    assert list_dates(load_dates(cells, date_order="dmy")) == [date(2026, 1, 2), date(2026, 4, 3)]


def test_unreadable_date_is_reported():
    dataset = load_dates(["2026-01-02", "2026-01-03", "2 weeks ago"])
    assert list_dates(dataset) == [date(2026, 1, 2), date(2026, 1, 3), None]
    assert "'2 weeks ago'" in dataset.report.notices[0]


def test_date_range_is_inclusive_and_counts_other_rows():
    cells = ["2025-12-31", "2026-01-01", "2026-02-28T23:59:00", "2026-03-01", ""]
    dataset = load_dates(cells, since="2026-01-01", until="2026-02")
    assert list_dates(dataset) == [date(2026, 1, 1), date(2026, 2, 28)]
    assert dataset.report.excluded == {"outside_date_range": 2, "undated": 1}


def test_invalid_date_range_names_cause():
    with pytest.raises(ConsensumError, match="--date-column"):
        load_columns({"text": ["Fine."]}, since="2026")
    with pytest.raises(ConsensumError, match="1 outside the date range"):
        load_dates(["2025-01-01"], since="2026")
    with pytest.raises(ConsensumError, match="YYYY-MM-DD"):
        InputOptions(since="01/02/2026")
    with pytest.raises(ConsensumError, match="later than"):
        InputOptions(since="2026", until="2025")
