"""Loading of a sentiment estimator by name or from a model directory."""

from collections.abc import Callable
from pathlib import Path

from consensum.errors import ConsensumError
from consensum.opinions.sentiment import EnsembleEstimator, LinearProbe, SentimentEstimator, StarRatingEstimator
from consensum.project import Project
from consensum.training.artifact import ModelArtifact, has_model
lazy from consensum.opinions.doc2vec import Doc2Vec
lazy from consensum.opinions.tuning import TunedProbe

PRETRAINED_ESTIMATORS: dict[str, Callable[[], SentimentEstimator]] = {
    "default": LinearProbe.load_default,
    "accurate": EnsembleEstimator,
    "multilingual": StarRatingEstimator,
}
# The registry name of each estimator that a project trains.
TRAINED_ESTIMATORS = {"doc2vec": "doc2vec", "tuned": "tuned-sentiment"}


def load_estimator(name: str) -> SentimentEstimator:
    """Return the pretrained or trained estimator `name`, or else the one stored in the directory `name`."""
    if name in PRETRAINED_ESTIMATORS:
        return PRETRAINED_ESTIMATORS[name]()
    component = TRAINED_ESTIMATORS.get(name)
    model_directory = Project.find().models_directory / component if component else Path(name)
    if not has_model(model_directory):
        raise ConsensumError(
            f"There is no sentiment estimator at {model_directory}. Choose default, accurate or multilingual; "
            "or doc2vec or tuned, in a project whose pipeline has trained them on ratings or labels."
        )
    kind = ModelArtifact.load(model_directory, with_arrays=False).kind
    if kind == "doc2vec":
        return Doc2Vec.load(model_directory)
    if kind == "probe":
        return TunedProbe.load(model_directory)
    raise ConsensumError(f"{model_directory} holds a model of kind {kind!r}, which is not a sentiment estimator.")
