"""Write the synthetic sample into this file's directory. The output depends on the order of the random draws."""

import json
import random
from pathlib import Path
from typing import NamedTuple


class AspectTemplate(NamedTuple):
    """The parent concept of an aspect and the wording of opinions on it. Adjectives are separated by `|`."""

    parent: str
    positive_adjectives: str
    negative_adjectives: str
    positive_predicate: str
    negative_predicate: str


ASPECTS = {
    "sound": AspectTemplate(
        "gadget", "rich|clear|excellent", "muddy|harsh|poor", "fills the room", "crackles and distorts"
    ),
    "bass": AspectTemplate("sound", "deep|punchy|powerful", "weak|boomy|disappointing", "is a joy", "is sadly missing"),
    "battery": AspectTemplate(
        "gadget", "reliable|great|strong", "terrible|weak|useless", "lasts all week", "dies in an hour"
    ),
    "charger": AspectTemplate(
        "battery", "fast|handy|excellent", "slow|flimsy|awful", "works perfectly", "broke in a week"
    ),
    "design": AspectTemplate(
        "gadget", "elegant|sturdy|beautiful", "ugly|clumsy|dull", "wins compliments", "looks cheap"
    ),
    "screen": AspectTemplate(
        "design", "bright|sharp|lovely", "dim|blurry|poor", "is easy to read", "scratches too easily"
    ),
    "app": AspectTemplate(
        "gadget", "simple|smooth|helpful", "buggy|confusing|slow", "never lets me down", "keeps crashing"
    ),
    "price": AspectTemplate(
        "gadget", "fair|reasonable|great", "ridiculous|unfair|painful", "is a bargain", "is far too high"
    ),
}
MINOR_ASPECTS = ("app", "charger", "price")  # these never decide a verdict
CLOSINGS_BY_POLARITY = {
    1: ("I love the {}.", "The {} is a pleasure to own.", "I would buy it again.", "Highly recommended!"),
    -1: ("I regret buying the {}.", "The {} is a letdown.", "I would not buy it again.", "A waste of money."),
}
NEUTRAL_CLOSINGS = ("I bought it in spring.", "It was a gift.", "I use it daily.")
BRANDS = "Alvo Brisca Corvane Dunmo Elvik Farro Gantu Hesko Ivora Jolan Kestra Lumo Mirel Norvo Ostra Pellin"
MODELS = "Arc Dot Echo Flint Halo Mini Nova Orbit Reed Wave"
ITEMS_PER_SPLIT = {"train": 130, "dev": 15, "test": 15}
REVIEWS_PER_ITEM = 16
NEUTRAL_RATING = 3


def flip_randomly(rng: random.Random, polarity: int, *, odds_against: int) -> int:
    """Return `polarity`, negated with odds of 1 to `odds_against`."""
    return rng.choices((polarity, -polarity), weights=(odds_against, 1))[0]


def generate_clause(rng: random.Random, aspect: str, polarity: int) -> str:
    """Return an opinion such as "the bass is punchy"."""
    template = ASPECTS[aspect]
    adjectives = template.positive_adjectives if polarity > 0 else template.negative_adjectives
    predicate = template.positive_predicate if polarity > 0 else template.negative_predicate
    adjective = rng.choice(adjectives.split("|"))
    predicates = (f"is {adjective}", f"is really {adjective}", f"is {adjective}", predicate)
    return f"the {aspect} {rng.choice(predicates)}"


def generate_review(rng: random.Random, item_name: str, polarities: dict[str, int], verdict: int) -> dict[str, object]:
    """Return a review that mostly agrees with the item's `polarities` by aspect and its overall `verdict`."""
    first_aspect = rng.choice(sorted(polarities))
    weighted_aspects = (*ASPECTS, *polarities, *polarities)
    second_aspect = rng.choice([aspect for aspect in weighted_aspects if aspect != first_aspect])
    first_polarity = flip_randomly(rng, polarities[first_aspect], odds_against=19)
    second_polarity = polarities.get(second_aspect) or rng.choice((1, -1))
    first_clause = generate_clause(rng, first_aspect, first_polarity)
    second_clause = generate_clause(rng, second_aspect, second_polarity)
    conjunction = " and " if first_polarity == second_polarity else ", but "
    sentence = rng.choice((first_clause, first_clause + conjunction + second_clause)).capitalize()
    overall_polarity = flip_randomly(rng, verdict, odds_against=9)
    closing = rng.choice(CLOSINGS_BY_POLARITY[overall_polarity] * 2 + NEUTRAL_CLOSINGS).format(item_name)
    intensity = 2 if overall_polarity == first_polarity else 1
    return {"text": f"{sentence}. {closing}", "rating": NEUTRAL_RATING + intensity * overall_polarity}


def generate_item(rng: random.Random, name: str) -> dict[str, object]:
    """Return an item whose main aspect decides its verdict, and whose minor aspect has the opposite polarity."""
    verdict = rng.choice((1, -1))
    main_aspect = rng.choice(sorted(ASPECTS.keys() - MINOR_ASPECTS))
    minor_aspect = rng.choice(MINOR_ASPECTS)
    if verdict > 0:
        summary = f"The {name} wins praise for its {main_aspect}, though the {minor_aspect} disappoints."
    else:
        summary = f"The {name} is let down by its {main_aspect}, though the {minor_aspect} pleases."
    polarities = {main_aspect: verdict, minor_aspect: -verdict}
    reviews = [generate_review(rng, name, polarities, verdict) for _ in range(REVIEWS_PER_ITEM)]
    return {"id": "synthetic-" + name.lower().replace(" ", "-"), "name": name, "reviews": reviews, "summary": summary}


def main() -> None:
    """Write a file for each split, and the ontology."""
    rng = random.Random(0)
    output_directory = Path(__file__).parent
    names = [f"{brand} {model}" for brand in BRANDS.split() for model in MODELS.split()]
    rng.shuffle(names)
    for split, item_count in ITEMS_PER_SPLIT.items():
        lines = [json.dumps(generate_item(rng, names.pop())) + "\n" for _ in range(item_count)]
        (output_directory / f"{split}.jsonl").write_text("".join(lines), "utf-8")
    rows = [f"{aspect},{template.parent}\n" for aspect, template in ASPECTS.items()]
    (output_directory / "ontology.csv").write_text("concept,parent\n" + "".join(rows), "utf-8")


if __name__ == "__main__":
    main()
