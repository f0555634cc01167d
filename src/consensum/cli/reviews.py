"""The commands that read reviews."""

from argparse import Namespace

from consensum.api import summarize, summarize_items
from consensum.cli.arguments import build_options
from consensum.cli.output import write_result
from consensum.errors import ConsensumError
from consensum.opinions.analyzer import Analyzer
from consensum.options import InputOptions, Options
from consensum.reporting.render import render_summaries, render_table
from consensum.results import attach_report
from consensum.reviews.load import Dataset, load_dataset
lazy from consensum.cluster import summarize_on_cluster
lazy from consensum.coverage.solve import load_kernels
lazy from consensum.ontology.files import format_ontology_csv
lazy from consensum.opinions.extraction import induce_ontology, split_readable_sentences

OPINION_COLUMNS = ("item", "review", "sentence", "concept", "sentiment", "term", "text")


@write_result
def run_summarize(arguments: Namespace) -> str:
    """Summarize each item."""
    options = build_options(Options, arguments)
    if not options.scheduler:
        items, report = _load_input(arguments)
        return render_summaries(attach_report(summarize_items(items, options), report), items, arguments.format)
    if arguments.format == "html":
        raise ConsensumError("--format html needs the reviews, which --scheduler leaves on the workers.")
    summaries = summarize_on_cluster(arguments.file, build_options(InputOptions, arguments), options)
    return render_summaries(summaries, [], arguments.format)


@write_result
def list_opinions(arguments: Namespace) -> str:
    """Return a row for each opinion."""
    analyzer = Analyzer(build_options(Options, arguments))
    items, report = _load_input(arguments)
    rows = []
    for analysis in analyzer.analyze_items(items):
        item = analysis.item
        concept_names = analysis.ontology.hierarchy.names
        for number, sentence in enumerate(analysis.sentences, 1):
            location = (item.id, item.reviews[sentence.review].id, f"s{number}")
            for concept, sentiment, term in sentence.opinions:
                rows.append((*location, concept_names[concept], sentiment, term, sentence.text))
    return render_table(OPINION_COLUMNS, rows, arguments.format, report)


@write_result
def export_ontology(arguments: Namespace) -> str:
    """Return the induced ontology as CSV."""
    items = _load_input(arguments).items
    sentences = [split_readable_sentences(item)[0] for item in items]
    return format_ontology_csv(induce_ontology(items, sentences, build_options(Options, arguments).extractor))


def prepare_models(arguments: Namespace) -> None:
    """Fill the caches that a default summary needs."""
    summarize(["The sound is great.", "The battery is poor."])
    for solver in ("auto", "greedy"):
        load_kernels(solver)


def _load_input(arguments: Namespace) -> Dataset:
    return load_dataset(arguments.file, build_options(InputOptions, arguments))
