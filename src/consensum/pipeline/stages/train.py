"""Train any component of the registry."""

import os
import sys
from dataclasses import fields
from typing import Any

from consensum.errors import InsufficientDataError
from consensum.pipeline.files import write_json
from consensum.pipeline.training_run import get_curve_path, start_training_run
from consensum.pipeline.workspace import Workspace, skip_stage
from consensum.registry import TRAINABLES
from consensum.training.config import TrainingConfig


def run_stage(workspace: Workspace, name: str) -> None:
    """Write the weights and the learning curve of the component `name`, or placeholders if it is skipped."""
    entry = TRAINABLES[name]
    weights_directory = workspace.get_weights_directory(name)
    output_paths = [weights_directory, get_curve_path(workspace, name)]
    if entry.writes_extracts:
        output_paths.append(workspace.project.work_directory / "extracts" / f"{name}.json")
        output_paths[-1].parent.mkdir(exist_ok=True)
    if reason := workspace.read_skip_reason(name):
        return skip_stage(name, reason, *output_paths)

    component_class = entry.load_class()
    config = workspace.params.build_config(name)
    splits = workspace.load_training_splits()
    try:
        component_class.validate_splits(splits, config)
    except InsufficientDataError as error:
        return skip_stage(name, str(error), *output_paths)

    _restart_with_torchrun(workspace.params.ranks, name, config)
    with start_training_run(workspace, name) as training:
        component_class.train(splits, config, training.build_context()).save(weights_directory)
        write_json(get_curve_path(workspace, name), training.curve)
        training.finish(weights_directory)


def _restart_with_torchrun(rank_count: int, name: str, config: Any) -> None:
    """Replace this process with `rank_count` ranks, if the component uses the shared training loop."""
    uses_trainer = any(isinstance(getattr(config, section.name), TrainingConfig) for section in fields(config))
    if rank_count > 1 and uses_trainer and "RANK" not in os.environ:
        torchrun = ["-m", "torch.distributed.run", "--standalone", f"--nproc-per-node={rank_count}"]
        os.execv(sys.executable, [sys.executable, *torchrun, "-m", "consensum", "stage", "train", name])
