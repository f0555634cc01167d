"""Opinion analysis as `params.yaml` configures it."""

from typing import Any

from consensum.opinions.analyzer import Analyzer
from consensum.opinions.estimators import TRAINED_ESTIMATORS
from consensum.options import Options
from consensum.pipeline.workspace import Workspace
lazy from consensum.cluster import DistributedEstimator


def build_analysis_options(workspace: Workspace) -> dict[str, Any]:
    """Return the options `sentiment`, and `ontology` or `extractor`."""
    parameters = workspace.params.opinions
    options: dict[str, Any] = {"sentiment": parameters.sentiment}
    if component := TRAINED_ESTIMATORS.get(parameters.sentiment):
        options["sentiment"] = workspace.get_weights_directory(component)
    if ontology_path := workspace.find_auxiliary_file("ontology"):
        return options | {"ontology": ontology_path}
    return options | {"extractor": parameters.extractor}


def create_analyzer(workspace: Workspace, options: Options) -> Analyzer:
    """Return an analyzer that caches scores in the project and uses its scheduler, if it has one."""
    scheduler = workspace.params.scheduler
    return Analyzer(
        options,
        shared_estimator=DistributedEstimator(str(options.sentiment), scheduler) if scheduler else None,
        cache_path=workspace.project.origin.state_directory / "sentiments.db",
    )
