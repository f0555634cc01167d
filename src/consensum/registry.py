"""Every summarizer and trained component by name. Classes are imported on first use."""

from dataclasses import dataclass
from importlib import import_module
from typing import Any

from consensum.errors import ConsensumError


@dataclass(frozen=True)
class Entry:
    """The location of a class and, if it is `Trainable`, what the pipeline needs to plan its training."""

    path: str  # "module:Class", relative to this package
    config: str | None = None  # a class in the `config` module beside it; None for an untrained summarizer
    kind: str | None = None  # the `kind` of its `ModelArtifact`
    requires: tuple[str, ...] = ()  # components that are trained first
    writes_extracts: bool = False  # see `TrainingContext.extracts_directory`

    @property
    def module_name(self) -> str:
        """The absolute name of the module that defines the class."""
        return f"consensum.{self.path.partition(':')[0]}"

    def load_class(self) -> Any:
        """Import and return the class."""
        return getattr(import_module(self.module_name), self.path.partition(":")[2])

    def load_config_class(self) -> Any:
        """Import and return the config class, without the libraries that the class itself needs."""
        assert self.config is not None
        return getattr(import_module(f"{self.module_name.rpartition('.')[0]}.config"), self.config)


_BASELINES = "summarizers.baselines"
_PAPER = "summarizers.condense_abstract"


def _define_abstractive(class_name: str, *requires: str) -> Entry:
    return Entry(f"{_PAPER}.summarizer:{class_name}", "AbstractConfig", "abstract", ("vocabulary", *requires))


# In the order of the comparison table.
SUMMARIZERS = {
    "fixed-sentence": Entry(f"{_BASELINES}.trivial:FixedSentence"),
    "random-snippet": Entry(f"{_BASELINES}.trivial:RandomSnippet"),
    "lexrank": Entry(f"{_BASELINES}.methods:LexRank"),
    "opinosis": Entry(f"{_BASELINES}.methods:Opinosis"),
    "coverage": Entry("summarizers.extractive.summarizer:CoverageSummarizer"),
    "most-popular": Entry(f"{_BASELINES}.methods:MostPopular"),
    "proportional": Entry(f"{_BASELINES}.methods:Proportional"),
    "textrank": Entry(f"{_BASELINES}.methods:TextRank"),
    "lsa": Entry(f"{_BASELINES}.methods:Lsa"),
    "submodular": Entry(f"{_BASELINES}.submodular:Submodular", "SubmodularConfig", "submodular"),
    "summarunner": Entry(
        f"{_BASELINES}.summarunner:SummaRuNNer", "SummaRuNNerConfig", "summarunner", ("condense",), writes_extracts=True
    ),
    "regress-s2s": _define_abstractive("RegressSeq2Seq", "regress"),
    "summarunner-s2s": _define_abstractive("SummaRuNNerSeq2Seq", "summarunner"),
    "summarunner-s2s-copy": _define_abstractive("SummaRuNNerSeq2SeqCopy", "summarunner"),
    "condense-abstract": _define_abstractive("CondenseAbstract", "condense", "background"),
    "condense-abstract-salient": _define_abstractive(
        "CondenseAbstractSalient", "condense", "background", "summarunner"
    ),
    "consensus-writer": Entry("summarizers.writer.summarizer:ConsensusWriter", "WriterConfig", "writer"),
}

# Trained components that are not rows of the comparison.
COMPONENTS = {
    "vocabulary": Entry(f"{_PAPER}.word_vectors:WordVectors", "WordVectorsConfig", "glove"),
    "condense": Entry(f"{_PAPER}.condense:Condense", "CondenseConfig", "condense", ("vocabulary",)),
    "background": Entry(f"{_PAPER}.background:Background", "BackgroundConfig", "background", ("vocabulary",)),
    "regress": Entry(f"{_BASELINES}.regress:Regress", "RegressConfig", "regress", writes_extracts=True),
    "doc2vec": Entry("opinions.doc2vec:Doc2Vec", "Doc2VecConfig", "doc2vec"),
    "tuned-sentiment": Entry("opinions.tuning:TunedProbe", "TunedProbeConfig", "probe"),
}

# Stored wrappers that let an untrained or a user-defined system be registered like a trained one.
WRAPPERS = {
    "preset": Entry("summarizers.preset:Preset", kind="preset"),
    "user-defined": Entry("summarizers.user_defined:UserDefinedSummarizer", kind="user-defined"),
}

METHODS = tuple(name for name, entry in SUMMARIZERS.items() if entry.config is None)
TRAINABLES = {name: entry for name, entry in (COMPONENTS | SUMMARIZERS).items() if entry.config is not None}


def find_class_by_kind(kind: str) -> Any:
    """Return the class whose `load` reads a stored model of `kind`."""
    for entry in (TRAINABLES | WRAPPERS).values():
        if entry.kind == kind:
            return entry.load_class()
    raise ConsensumError(f"This release cannot read a model of kind {kind!r}. Upgrade consensum.")


def collect_requirements(name: str) -> set[str]:
    """Return `name` and every component that must be trained before it."""
    entry = (COMPONENTS | SUMMARIZERS)[name]
    return {name}.union(*map(collect_requirements, entry.requires))


def is_standalone(name: str) -> bool:
    """Return True for a component that users load directly, because no summarizer contains it."""
    return name in COMPONENTS and not any(name in collect_requirements(system) for system in SUMMARIZERS)
