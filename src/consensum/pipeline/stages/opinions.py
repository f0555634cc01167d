"""Extract opinions for the coverage paper's experiments."""

import logging

from consensum.options import Options
from consensum.pipeline.analysis import build_analysis_options, create_analyzer
from consensum.pipeline.analysis_file import write_analyses
from consensum.pipeline.workspace import Workspace
from consensum.reviews.item import Item
from consensum.reviews.splits import SPLITS

log = logging.getLogger(__name__)


def run_stage(workspace: Workspace) -> None:
    """Analyze whole items, test first, until `opinions.max_reviews` is reached."""
    all_items = [*workspace.load_split(split) for split in reversed(SPLITS)]
    remaining_reviews = workspace.params.opinions.max_reviews
    items: list[Item] = []
    for item in all_items:
        if remaining_reviews <= 0:
            log.info("Analyzing %d of the %d items, because of opinions.max_reviews.", len(items), len(all_items))
            break
        items.append(item)
        remaining_reviews -= len(item.reviews)
    analyzer = create_analyzer(workspace, Options(**build_analysis_options(workspace)))
    write_analyses(workspace, analyzer.analyze_items(items))
