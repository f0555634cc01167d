from importlib.metadata import distribution

import pytest

from consensum.evaluation.metrics.meteor import Meteor, has_java
from tests.helpers import load_sample, run_command


@pytest.mark.skipif(not has_java(), reason="needs Java")
def test_corpus_score_equals_final_score_of_java_program(tmp_path):
    references = [item.references[0] for item in load_sample("dev")]
    predictions = [references[0], *references[2:], "Nothing alike here"]
    (tmp_path / "predictions").write_text("\n".join(predictions) + "\n")
    (tmp_path / "references").write_text("\n".join(references) + "\n")
    jar_path = distribution("pycocoevalcap").locate_file("pycocoevalcap/meteor/meteor-1.5.jar")
    arguments = ("-Xmx2G", "-jar", jar_path, "predictions", "references", "-l", "en", "-norm")
    output = run_command("java", *arguments, cwd=tmp_path)
    expected = float(output.partition("Final score:")[2].split()[0])
    result = Meteor()(predictions=predictions, references=[[reference] for reference in references])
    assert result["meteor"] == pytest.approx(100 * expected, abs=1e-3)
