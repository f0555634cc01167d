"""The synthetic examples that calibrate the pretrained encoders."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files


@dataclass(frozen=True)
class ExampleTerms:
    """Labeled nouns from `data/terms.txt`."""

    generic_item_terms: list[str]  # denote any item
    broad_aspects: list[str]  # belong directly under the root of an ontology
    narrow_aspects: list[str]
    non_aspects: list[str]

    @property
    def aspects(self) -> list[str]:
        """The broad and the narrow aspects."""
        return self.broad_aspects + self.narrow_aspects


@cache
def load_example_terms() -> ExampleTerms:
    """Return the labeled nouns."""
    terms = {heading: ", ".join(lines).split(", ") for heading, lines in _read_sections("terms.txt").items()}
    return ExampleTerms(
        generic_item_terms=terms["whole"],
        broad_aspects=terms["broad"],
        narrow_aspects=terms["aspect"],
        non_aspects=terms["other"],
    )


def load_graded_examples() -> dict[str, list[str]]:
    """Return example sentences by their sentiment label, a number from -1 to 1 as text."""
    return _read_sections("graded.txt")


def _read_sections(file_name: str) -> dict[str, list[str]]:
    """Return the lines of a file in `data`, by the bracketed heading above them."""
    sections: dict[str, list[str]] = {}
    for line in files(__package__).joinpath("data", file_name).read_text("utf-8").splitlines():
        if line.startswith("["):
            section_lines = sections.setdefault(line[1:-1], [])
        elif not line.startswith("#"):
            section_lines.append(line)
    return sections
