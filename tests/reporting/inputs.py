"""Inputs that the tests of the output formats share."""

from tests.helpers import PROJECT_ROOT

ONTOLOGY_PATH = PROJECT_ROOT / "sample/ontology.csv"
# These contain a spreadsheet formula, a malformed tag that the reader keeps, a terminal escape sequence and a link.
MARKUP_REVIEWS = [
    "=1+1 the sound is great <img/src=x/onerror=alert(1)>.",
    "The battery is terrible and useless \x1b[31m [a](b).",
]
