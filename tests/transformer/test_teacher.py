import shutil
from pathlib import Path

import spacy
from typer.testing import CliRunner
from weasel.cli.run import project_run

from spacy_vmwe.corpus.cupt import read_cupt
from spacy_vmwe.training.readers import read_docs

ROOT = Path(__file__).parent.parent.parent


def test_student_trains_on_gold_and_teacher_labels(trained, tmp_path, monkeypatch):
    def run_in_process(command, capture):
        arguments = spacy.util.split_command(command) if isinstance(command, str) else command
        result = CliRunner().invoke(spacy.cli.app, arguments[3:], catch_exceptions=False)
        assert result.exit_code == 0, result.output

    monkeypatch.setattr("weasel.cli.run.run_command", run_in_process)
    project = shutil.copytree(
        ROOT / "workflows" / "teacher",
        tmp_path / "workflows" / "teacher",
        ignore=shutil.ignore_patterns("work", "*.lock"),
    )
    for directory in ("configs", "assets/sample"):
        shutil.copytree(ROOT / directory, tmp_path / directory)
    texts = [sentence.text for sentence in read_cupt(ROOT / "assets" / "sample" / "train.cupt")]
    held_out = [
        next(read_cupt(ROOT / "assets" / "sample" / f"{x}.cupt")).text for x in ("dev", "test")
    ]
    (project / "text.txt").write_text("\n\n".join(texts[:30] + held_out), encoding="utf8")
    settings = {"vars.teacher": str(trained[1]), "vars.overrides": "--training.max_steps 1"}
    project_run(project, "all", overrides=settings)

    work = project / "work" / "en"
    assert sorted(file.name for file in (work / "train").iterdir()) == ["1.spacy", "silver.spacy"]
    silver = list(read_docs(work / "train" / "silver.spacy", spacy.blank("en")))
    scores = [span._.vmwe_score for doc in silver for span in doc.spans["vmwe"]]
    assert len(silver) == 30 and scores and min(scores) < 1
    assert "MWE-based" in (work / "metrics.txt").read_text()
