"""The `cover` command."""

import logging
from argparse import Namespace
from dataclasses import astuple, fields

from consensum.cli.arguments import build_options
from consensum.cli.output import write_result
from consensum.ontology.files import load_ontology
from consensum.options import Options
from consensum.pairs import CoverageResult, cover_items, read_pairs
from consensum.reporting.render import render_table

log = logging.getLogger(__name__)


@write_result
def cover_pairs(arguments: Namespace) -> str:
    """Solve the coverage problem for each item in a table of pairs."""
    options = build_options(Options, arguments)
    ontology = load_ontology(arguments.ontology)
    results = cover_items(read_pairs(arguments.file, ontology), ontology, options)
    unproved_count = sum(not result.proved for result in results)
    if options.time_limit and unproved_count:
        log.warning("Items not proved optimal within the time limit: %d. See lower_bound.", unproved_count)
    header = [column.name for column in fields(CoverageResult)]
    return render_table(header, [astuple(result) for result in results], arguments.format)
