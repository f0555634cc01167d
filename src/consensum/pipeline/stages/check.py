"""Validate the data before training, and log its drift from the champion's data."""

import json
import logging
from typing import Any

from consensum.pipeline.files import read_json, write_json
from consensum.pipeline.workspace import Workspace
from consensum.reviews.splits import SPLITS
from consensum.reviews.validation import DRIFT_LIMITS, compute_drift, compute_profile, count_findings
from consensum.text.lexicon import load_vader
from consensum.tracking.champion import find_champion

log = logging.getLogger(__name__)

RESULTS_FILE = "checks.json"


def run_stage(workspace: Workspace) -> None:
    """Write the findings and the profile of the corpus."""
    splits = {split: workspace.load_split(split) for split in SPLITS}
    findings = count_findings(splits)
    for name, count in findings.items():
        if count:
            log.info("Data check, %s: %d", name.replace("_", " "), count)
    profile = compute_profile([*items for items in splits.values()], load_vader().lexicon)
    results_path = workspace.get_report_path(RESULTS_FILE)
    write_json(results_path, {"findings": findings, "profile": profile})
    log_results(workspace, read_json(results_path))


def log_results(workspace: Workspace, results: Any) -> None:
    """Log the findings and the drift to MLflow."""
    with workspace.track_run(
        "check", "data", workspace.flatten_sections(), workspace.get_report_path(RESULTS_FILE)
    ) as run:
        run.log_metrics(results["findings"])
        champion = find_champion(workspace.store)
        if champion and "data.profile" in champion.tags:
            drift = compute_drift(json.loads(champion.tags["data.profile"]), results["profile"])
            run.log_metrics({f"drift/{name}": value for name, value in drift.items()})
            for name, value in drift.items():
                if abs(value) > DRIFT_LIMITS[name]:
                    log.warning("The reviews' %s has drifted by %+.2f since the champion's data.", name, value)
