"""Compare each challenger with `models:/summarizer@champion` on dev, and promote it if it is better."""

import json
import logging
from functools import cache
from pathlib import Path
from typing import Any

from consensum.evaluation.decision import Decision
from consensum.pipeline.files import read_json, write_json
from consensum.pipeline.inference import generate_summaries
from consensum.pipeline.publishing import register_system
from consensum.pipeline.workspace import Workspace, skip_stage
from consensum.reviews.item import Item, filter_referenced
from consensum.tracking.champion import CHAMPION_MODEL, CHAMPION_URI, find_champion, promote_version, tag_version
from consensum.tracking.registry import find_version, resolve_model_directory
from consensum.tracking.runs import CONTENT_TAG
from consensum.training.artifact import has_model
lazy from consensum.evaluation.promotion import compare_with_champion

log = logging.getLogger(__name__)

RESULTS_FILE = "gate.json"
WINNING_DECISIONS = (Decision.PROMOTED, Decision.ALREADY_CHAMPION)
LOST_TO_CHAMPION_DECISIONS = (Decision.NOT_BETTER_THAN_CHAMPION, Decision.LESS_SUPPORT)


def run_stage(workspace: Workspace) -> None:
    """Write the decision on each challenger."""
    results_path = workspace.get_report_path(RESULTS_FILE)
    if len(workspace.load_split("dev")) < 2 or not _find_challengers(workspace):
        return skip_stage("gate", "it needs two dev items and a challenger that has run", results_path)
    write_json(results_path, _evaluate_challengers(workspace))


def restore_champion(workspace: Workspace) -> None:
    """In a store with no champion, repeat the recorded promotion, or decide anew if that model is gone."""
    results = read_json(workspace.get_report_path(RESULTS_FILE))
    challengers = _find_challengers(workspace)
    winners = [name for name, result in results.items() if result["decision"] in WINNING_DECISIONS]
    if winners and winners[-1] in challengers:
        version = register_system(workspace, winners[-1], challengers[winners[-1]])
        _promote_version(workspace, version, results[winners[-1]])
    elif winners or any(result["decision"] in LOST_TO_CHAMPION_DECISIONS for result in results.values()):
        _evaluate_challengers(workspace)


def _find_challengers(workspace: Workspace) -> dict[str, Path]:
    names = workspace.params.gate.challengers
    directories = {name: workspace.get_model_directory(workspace.qualify_system(name)) for name in names}
    return {name: directory for name, directory in directories.items() if has_model(directory)}


def _select_items(workspace: Workspace) -> list[Item]:
    """Return the dev items with references if they are a clear majority, or else all dev items."""
    dev_items = workspace.load_split("dev")
    referenced_items = filter_referenced(dev_items)
    items = referenced_items if 2 * len(referenced_items) > len(dev_items) + 1 else dev_items
    return items[: workspace.params.gate.items]


def _evaluate_challengers(workspace: Workspace) -> dict[str, dict[str, Any]]:
    params = workspace.params
    store = workspace.store
    items = _select_items(workspace)
    directories_by_content: dict[str, Path] = {}

    @cache
    def generate_texts(content: str) -> list[str]:
        model_directory = directories_by_content.get(content) or resolve_model_directory(CHAMPION_URI, store)
        return [summary.summary for summary in generate_summaries(workspace, model_directory, items)]

    results: dict[str, dict[str, Any]] = {}
    for name, model_directory in _find_challengers(workspace).items():
        version = register_system(workspace, name, model_directory)
        content = version.tags[CONTENT_TAG]
        directories_by_content[content] = model_directory
        champion = find_champion(store)
        earlier_promotion = find_version(store, CHAMPION_MODEL, content)
        if champion and champion.tags[CONTENT_TAG] == content:
            results[name] = {"decision": Decision.ALREADY_CHAMPION}
        elif earlier_promotion and "rolled_back" in earlier_promotion.tags:
            results[name] = {"decision": Decision.ROLLED_BACK}
        else:
            champion_texts = generate_texts(champion.tags[CONTENT_TAG]) if champion else None
            results[name] = compare_with_champion(
                items, generate_texts(content), champion_texts, params.gate.significance, params.seed
            )
            tag_version(store, version, _format_tags(results[name]))
            if results[name]["decision"] is Decision.PROMOTED:
                _promote_version(workspace, version, results[name])
        log.info("Gate, %s: %s.", name, results[name]["decision"])
    return results


def _format_tags(result: dict[str, Any]) -> dict[str, Any]:
    return {f"gate.{key}": value for key, value in result.items()}


def _promote_version(workspace: Workspace, version: Any, result: dict[str, Any]) -> None:
    profile = read_json(workspace.get_report_path("checks.json"))["profile"]
    profile_tag = json.dumps(profile, separators=(",", ":"), ensure_ascii=False)
    promote_version(workspace.store, version, _format_tags(result) | {"data.profile": profile_tag})
