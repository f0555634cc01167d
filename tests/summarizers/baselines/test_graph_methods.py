import os
import sys

from tests.helpers import PROJECT_ROOT, run_command


def test_lsa_ranking_does_not_depend_on_the_hash_seed():
    code = """from consensum.summarizers.baselines.graph_methods import rank_sentences
from tests.helpers import load_sample
print([rank_sentences(item.texts, method="lsa") for item in load_sample("test")])"""
    rankings = {
        run_command(sys.executable, "-c", code, cwd=PROJECT_ROOT, env=os.environ | {"PYTHONHASHSEED": seed})
        for seed in ("1", "2")
    }
    assert len(rankings) == 1
