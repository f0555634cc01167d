import json

from tests.helpers import REVIEWS
from tests.reporting.inputs import MARKUP_REVIEWS, ONTOLOGY_PATH


def test_page_escapes_markup_and_expands_quotes_in_browser(run_cli, tmp_path, browser_page):
    records = [{"item": "<b>A", "text": text} for text in MARKUP_REVIEWS]
    records += [{"item": "B", "text": text} for text in REVIEWS]
    reviews_path = tmp_path / "reviews.json"
    reviews_path.write_text(json.dumps(records))
    page_path = tmp_path / "page.html"
    run_cli("summarize", reviews_path, "--ontology", ONTOLOGY_PATH, "--format", "html", "-o", page_path)

    browser_page.goto(page_path.as_uri())
    assert browser_page.locator("img, script, b").count() == 0
    assert "<img/src=x" in browser_page.locator("body").text_content()
    assert browser_page.locator("#comparison tr").count() == 3
    negative_quote = browser_page.locator("#item-2 details.against")
    assert not negative_quote.locator("li").first.is_visible()
    negative_quote.locator("summary").click()
    assert negative_quote.locator("li:visible").count() == 3
