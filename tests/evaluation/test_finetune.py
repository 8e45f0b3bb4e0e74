"""`spacy vmwe finetune`."""

import spacy
from helpers import SAMPLE

SHORT = ["--", "--training.max_steps", 50]


def test_bundled_model_learns_a_new_category_and_keeps_the_rest(vmwe, copy_sample, tmp_path):
    corpus = copy_sample("mine", "train", "dev", transform=lambda x: x.replace("LVC.full", "MINE"))
    (lexicon := tmp_path / "entries.txt").write_text("= shard out | VPC.full\n")
    options = "--model", "en_core_web_sm", "--output", tmp_path / "out", "--lexicon", lexicon
    result = vmwe("finetune", corpus, *options, *SHORT)
    assert result.exit_code == 0, result.output
    nlp = spacy.load(tmp_path / "out" / "model-best")
    doc = nlp("She made a decision. He spilled the beans. We will shard out the table.")
    actual = [(span._.vmwe_lemma, span.label_) for span in doc.spans["vmwe"]]
    assert [label for _, label in actual] == ["MINE", "VID", "VPC.full"], actual
    assert nlp.meta["vmwe"]["base"] == "the bundled vmwe_tree for en"


def test_trained_model_is_fine_tuned_on_the_corpus_trees(vmwe, sample_model, tmp_path):
    result = vmwe("finetune", SAMPLE, "--model", sample_model, "--output", tmp_path, *SHORT)
    assert result.exit_code == 0, result.output
    nlp = spacy.load(tmp_path / "model-best")
    assert nlp.pipe_names == ["vmwe_tree"] and nlp.meta["vmwe"]["base"] == str(sample_model)
    assert nlp.meta["performance"]["spans_vmwe_f"] > 0.7


def test_language_without_bundled_weights_is_rejected_before_any_output(vmwe, tmp_path):
    result = vmwe("finetune", SAMPLE, "--model", "blank:fi", "--output", tmp_path / "out")
    assert result.exit_code == 1 and "'fi'" in result.stderr and not (tmp_path / "out").exists()
