import hashlib
import json

import pytest

CONFIG = """
[paths]
vectors = null
[system]
seed = 7
[nlp]
pipeline = ["vmwe_tree"]
[training]
seed = ${system.seed}
[training.before_to_disk]
@callbacks = "spacy_vmwe.tune_threshold.v1"
[components]
[components.vmwe_tree]
encoding = "extended"
decoder = "viterbi"
threshold = null
[components.vmwe_tree.model]
@architectures = "spacy_vmwe.TreeScorer.v1"
[components.vmwe_tree.model.encoder]
@architectures = "spacy-transformers.TransformerModel.v3"
name = "some-roberta"
[initialize]
[initialize.components]
[initialize.components.vmwe_tree]
lexicon = "idioms.txt"
"""
SINGLE, PAIR = "aufgeben^0=1:VPC", "give^0=1:VPC up^1=1"


@pytest.fixture
def card(vmwe, cupt, tmp_path):
    cupt("run/train.cupt", SINGLE, PAIR)
    cupt("run/dev.cupt", *[PAIR] * 6)
    gold, empty = cupt("test.cupt", *[PAIR] * 6, "other^0"), cupt("e", *["give up"] * 6, "other")
    corpus = {
        "source": "<b>corpus</b>",
        "files": {"train.cupt": {"sha256": "f00d", "sentences": 2, "words": 3, "expressions": 2}},
        "dev": "every tenth sentence of train",
        "train_on_dev": False,
        "trees": "de_core_news_sm",
        "repairs": {"cycles cut": 3},
    }
    model = tmp_path / "model"
    (model / "vmwe_tree").mkdir(parents=True)
    (tmp_path / "run/corpus.json").write_text(json.dumps(corpus))
    (model / "config.cfg").write_text(CONFIG)
    (model / "meta.json").write_text('{"lang": "de"}')
    (model / "vmwe_tree/cfg").write_text(
        '{"labels": ["VPC"], "threshold": 0.35, "novelty_cost": 1.5, '
        '"tuning": {"folds": 0, "expressions": 6, "f": 0.5}}'
    )

    def run(gold=gold, pred=gold, baseline=empty):
        directories = ["--corpus", tmp_path / "run", "--model", model]
        return vmwe("card", *directories, "--gold", gold, "--pred", pred, "--baseline", baseline)

    return run


def test_card_describes_the_run(card, tmp_path):
    text = " ".join(card().stdout.split())
    for fact in (
        "| MWE-based | 6 | 1.0000 | 1.0000 | 1.0000 | 0.0000 |",
        "**is significantly better than** the baseline",
        r"**Corpus:** \<b>corpus\</b>",
        "| train.cupt | 2 | 3 | 2 | f00d |",
        hashlib.sha256((tmp_path / "test.cupt").read_bytes()).hexdigest(),
        "every tenth sentence of train",
        "also occur in training:** 6 of 7",
        "parsed by de_core_news_sm",
        "cycles cut = 3",
        "transformer:** some-roberta",
        "lexicon = idioms.txt",
        "0.35, chosen on dev",
        "| basic | 50.0% | 100.0% | | extended (used) | 100.0% | 100.0% |",
        "**Seed:** 7",
        "**Novelty cost:** 1.5",
        "**Host pipeline:** de_core_news_sm",
        "**Words:** spaCy's tokens",
    ):
        assert fact in text
    assert "not a test result" not in text


def test_card_reports_loss_to_baseline_and_dev_split(card, tmp_path):
    assert (
        "significantly worse" in card(pred=tmp_path / "e", baseline=tmp_path / "test.cupt").stdout
    )
    text = card(*[tmp_path / "run/dev.cupt"] * 3).stdout
    assert "does not differ significantly" in text and "not a test result" in text


def test_untuned_threshold_is_not_credited_to_dev(card, tmp_path):
    (tmp_path / "model/vmwe_tree/cfg").write_text('{"threshold": 0.35}')
    assert "0.35, the default" in card().stdout


def test_vectors_are_a_resource_only_if_a_layer_reads_them(card, tmp_path):
    config = CONFIG.replace("[initialize]\n", '[initialize]\nvectors = "fasttext"\n')
    (tmp_path / "model/config.cfg").write_text(config)
    assert "**Word vectors:** none" in card().stdout
    config = config.replace("spacy-transformers.TransformerModel.v3", "spacy_vmwe.PaperEncoder.v1")
    (tmp_path / "model/config.cfg").write_text(config)
    assert "**Word vectors:** fasttext" in card().stdout


def test_joint_model_does_not_claim_the_corpus_trees(card, tmp_path):
    config = CONFIG.replace("[initialize]\n", '[components.p]\nfactory = "parser"\n[initialize]\n')
    (tmp_path / "model/config.cfg").write_text(config)
    assert "**Trees:** parsed by the model's own parser" in card().stdout


def test_different_weights_give_different_hash(card, tmp_path):
    before = set(card().stdout.splitlines())
    (tmp_path / "model/vmwe_tree/model").write_bytes(b"weights")
    [changed] = set(card().stdout.splitlines()) - before
    assert "Weights' SHA-256" in changed


@pytest.mark.parametrize("name", ["run/corpus.json", "model/config.cfg", "model/vmwe_tree/cfg"])
def test_corrupted_file_is_named(card, tmp_path, name):
    (tmp_path / name).write_text("{")
    result = card()
    assert result.exit_code == 1 and name in result.stderr and result.stderr.count("\n") == 1
