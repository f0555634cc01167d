"""Time and peak memory through each interface: python -m benchmarks.speed [NAME...]"""

import atexit
import json
import random
import shutil
import tempfile
from datetime import date, timedelta
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

import httpx
import polars
lazy import torch
lazy from sumy.models.dom import ObjectDocumentModel, Paragraph, Sentence
lazy from sumy.summarizers.lex_rank import LexRankSummarizer
lazy from sumy.utils import get_stop_words
lazy from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

import consensum
from benchmarks.common import CORPORA, measure_command, print_row, run_benchmarks, time_call
from consensum.reviews.load import load_items
from consensum.text.sentences import split_sentences
from tests.helpers import start_server
lazy from consensum.evaluation.scoring import compute_rouge_views
lazy from consensum.summarizers.baselines.graph_methods import WordTokenizer

BART_MODEL = "facebook/bart-large-cnn"
BART_CHUNK_TOKENS = 1000
LEXRANK_SENTENCES = 4
INTERLEAVE_STRIDE = 10
READING_ROW_COUNT = 1_000_000

WORK_DIRECTORY = Path(tempfile.mkdtemp())
atexit.register(shutil.rmtree, WORK_DIRECTORY, ignore_errors=True)


class InputShape(NamedTuple):
    """The size of a generated input. Each review is a concatenation of `texts_per_review` real reviews."""

    review_count: int
    item_count: int = 1
    texts_per_review: int = 1


GROWTH_SHAPES = (
    InputShape(1400),
    InputShape(14_000),
    InputShape(140_000),
    InputShape(1400, item_count=100),
    InputShape(14_000, item_count=1000),
    InputShape(140, texts_per_review=10),
    InputShape(140, texts_per_review=100),
)


def load_interleaved_texts():
    """Return the earphone reviews, interleaved so that any prefix is a representative sample."""
    texts = [review.text for item in load_items(CORPORA["earphones"]) for review in item.reviews]
    return [*texts[start::INTERLEAVE_STRIDE] for start in range(INTERLEAVE_STRIDE)]


TEXTS = load_interleaved_texts()


def write_reviews(shape):
    """Write an input file and return its path.

    Beyond the 14,335 real reviews, texts repeat. That understates the time, as a repeated clause is scored once.
    """
    path = WORK_DIRECTORY / "reviews.jsonl"
    texts = cycle(TEXTS)
    with path.open("w", encoding="utf-8") as file:
        for index in range(shape.review_count):
            record = {"item": str(index % shape.item_count), "text": " ".join(islice(texts, shape.texts_per_review))}
            file.write(json.dumps(record) + "\n")
    return path


def write_ontology(concept_count):
    """Write an OBO file with a 4-ary tree of concepts, and the concept "sound". Return its path."""
    path = WORK_DIRECTORY / "ontology.obo"
    terms = ["[Term]\nid: T:0\nname: product\n\n", "[Term]\nid: S\nname: sound\nis_a: T:0\n\n"]
    for index in range(1, concept_count):
        terms.append(f"[Term]\nid: T:{index}\nname: part{index % 977} kind{index}\nis_a: T:{index // 4}\n\n")
    path.write_text("".join(terms))
    return path


def write_large_exports():
    """Write the same dated, rated table in each format, and return the paths. Texts repeat; other cells are random."""
    generator = random.Random(0)
    rows = range(READING_ROW_COUNT)
    frame = polars.DataFrame(
        {
            "review_id": [f"r{row}" for row in rows],
            "product": [f"Product {generator.randrange(1000)}" for _ in rows],
            "rating": [generator.randint(1, 5) for _ in rows],
            "date": [str(date(2020, 1, 1) + timedelta(generator.randrange(2000))) for _ in rows],
            "country": generator.choices(["DE", "IN", "US"], k=len(rows)),
            "text": list(islice(cycle(TEXTS), len(rows))),
        }
    )
    writers = {"csv": frame.write_csv, "jsonl": frame.write_ndjson, "parquet": frame.write_parquet}
    for suffix, write in writers.items():
        write(WORK_DIRECTORY / f"export.{suffix}")
    return [WORK_DIRECTORY / f"export.{suffix}" for suffix in writers]


def benchmark_reading():
    """Measure reading a large export into items."""
    print_row(f"{READING_ROW_COUNT:,} rows", "seconds")
    for path in write_large_exports():
        print_row(path.suffix, time_call(load_items, path).seconds)


def benchmark_commands():
    """Measure the main commands, each in a new process."""
    print_row("command", "seconds", "MB")
    print_row("--help", *measure_command("--help"))
    print_row("summarize, 20 reviews", *measure_command("summarize", write_reviews(InputShape(20))))
    print_row("summarize, all earphones", *measure_command("summarize", CORPORA["earphones"]))
    reviews_path = write_reviews(InputShape(1400))
    for command in ("opinions", "ontology", "summarize --focus bass", "summarize --words 75"):
        print_row(f"{command}, 1,400 reviews", *measure_command(*command.split(), reviews_path))


def benchmark_growth():
    """Measure how `summarize` scales with the number of reviews, the number of items and the review length."""
    page_path = WORK_DIRECTORY / "page.html"
    print_row("summarize --format html", "seconds", "MB", "page kB")
    for shape in GROWTH_SHAPES:
        usage = measure_command("summarize", write_reviews(shape), "--format", "html", "-o", page_path)
        label = f"{shape.review_count} reviews x{shape.texts_per_review} long, {shape.item_count} items"
        print_row(label, *usage, page_path.stat().st_size // 1000)


def benchmark_ontologies():
    """Measure `summarize` with large ontologies."""
    reviews_path = write_reviews(InputShape(200))
    print_row("concepts, with 200 reviews", "seconds", "MB")
    for concept_count in (30_000, 300_000):
        usage = measure_command("summarize", reviews_path, "--ontology", write_ontology(concept_count))
        print_row(concept_count, *usage)


def benchmark_warm():
    """Measure the latency of the Python and HTTP interfaces once the models are loaded."""
    print_row("reviews", "Python (s)", "HTTP (s)")
    with start_server("consensum", "serve", cwd=WORK_DIRECTORY) as (url, _):

        def measure_latencies(texts):
            python_call = time_call(consensum.summarize, texts)
            http_call = time_call(httpx.post, f"{url}/summarize", json={"reviews": texts}, timeout=600)
            http_call.result.raise_for_status()
            return python_call.seconds, http_call.seconds

        measure_latencies(TEXTS[:10])  # warm-up
        for review_count in (20, 1400):
            print_row(review_count, *measure_latencies(TEXTS[:review_count]))


def benchmark_pipeline():
    """Measure `consensum run` in a new project, and again when every stage is up to date."""
    project_directory = WORK_DIRECTORY / "project"
    measure_command("init", project_directory)
    print_row("consensum run on the sample", "seconds", "MB")
    for state in ("from nothing", "up to date"):
        print_row(state, *measure_command("run", cwd=project_directory))


def summarize_with_consensum(texts):
    """Return the default summary, limited to 75 words."""
    return consensum.summarize(texts, words=75)[0].summary


def summarize_with_lexrank(texts):
    """Return the top sentences by sumy's LexRank."""
    summarizer = LexRankSummarizer()
    summarizer.stop_words = get_stop_words("english")
    sentences = [Sentence(sentence, WordTokenizer()) for text in texts for sentence in split_sentences(text)]
    return " ".join(map(str, summarizer(ObjectDocumentModel([Paragraph(sentences)]), LEXRANK_SENTENCES)))


def summarize_with_bart(tokenizer, model, texts):
    """Summarize all `texts` in chunks, and then the summaries recursively until one is left."""
    encoding = tokenizer(" ".join(texts), max_length=BART_CHUNK_TOKENS, truncation=True, return_overflowing_tokens=True)
    summaries = [
        tokenizer.decode(model.generate(torch.tensor([token_ids]))[0], skip_special_tokens=True)
        for token_ids in encoding.input_ids
    ]
    return summaries[0] if len(summaries) == 1 else summarize_with_bart(tokenizer, model, summaries)


def benchmark_peers():
    """Compare with LexRank and BART, with all models loaded and all libraries imported."""
    tokenizer = AutoTokenizer.from_pretrained(BART_MODEL)
    model = AutoModelForSeq2SeqLM.from_pretrained(BART_MODEL)
    systems = {
        "consensum": summarize_with_consensum,
        "lexrank": summarize_with_lexrank,
        "bart": partial(summarize_with_bart, tokenizer, model),
    }
    for name in ("consensum", "lexrank"):
        systems[name](TEXTS[:10])  # warm-up
    print_row("input", "system", "seconds", "ROUGE-1")
    for review_count, name in ((1000, "consensum"), (1000, "lexrank"), (100, "consensum"), (100, "bart")):
        print_row(f"{review_count} earphone reviews", name, time_call(systems[name], TEXTS[:review_count]).seconds, "")
    hotel = load_items(CORPORA["hotels"])[0]
    for name, summarize in systems.items():
        summary, seconds = time_call(summarize, hotel.texts[:25])
        rouge1 = compute_rouge_views([hotel], [summary])["paper"][0, 0]
        print_row("25 reviews of a hotel", name, seconds, float(rouge1))


if __name__ == "__main__":
    run_benchmarks(
        benchmark_reading,
        benchmark_commands,
        benchmark_growth,
        benchmark_ontologies,
        benchmark_warm,
        benchmark_pipeline,
        benchmark_peers,
    )
