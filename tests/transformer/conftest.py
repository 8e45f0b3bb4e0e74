from pathlib import Path

import pytest
import spacy
from spacy.training.initialize import init_nlp
from spacy.training.loop import train

ROOT = Path(__file__).parent.parent.parent
SAMPLE = ROOT / "assets" / "sample"


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    """A directory with a random two-layer encoder that knows the words of the sample."""
    pytest.importorskip("spacy_transformers", reason="needs the extra `transformers`")
    import torch
    from transformers import BertConfig, BertModel, BertTokenizerFast

    from spacy_vmwe.corpus.cupt import read_cupt

    words = {form.lower() for s in read_cupt(SAMPLE / "train.cupt") for form in s.forms}
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *sorted(words)]
    directory = tmp_path_factory.mktemp("encoder")
    (directory / "vocab.txt").write_text("\n".join(pieces), encoding="utf8")
    BertTokenizerFast.from_pretrained(directory, model_max_length=128).save_pretrained(directory)
    torch.manual_seed(0)
    sizes = dict(hidden_size=32, intermediate_size=32, num_hidden_layers=2, num_attention_heads=2)
    config = BertConfig(vocab_size=len(pieces), max_position_embeddings=128, **sizes)
    BertModel(config).save_pretrained(directory)
    return directory


@pytest.fixture(scope="session")
def make_config(tiny_encoder):
    def make(**overrides):
        settings = {
            "nlp.lang": "en",
            "paths.train": str(SAMPLE / "train.cupt"),
            "paths.dev": str(SAMPLE / "dev.cupt"),
            "paths.encoder": str(tiny_encoder),
            "training.max_steps": 100,
        }
        return spacy.util.load_config(ROOT / "configs" / "transformer.cfg", settings | overrides)

    return make


@pytest.fixture(scope="session")
def run_training(tmp_path_factory):
    def run(config):
        directory = tmp_path_factory.mktemp("training")
        nlp, _ = train(init_nlp(config), directory)
        return nlp, directory / "model-best"

    return run


@pytest.fixture(scope="session")
def trained(make_config, run_training):
    """The pipeline as training left it, and the directory that it was saved to."""
    return run_training(make_config())
