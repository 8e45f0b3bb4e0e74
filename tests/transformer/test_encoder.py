import pickle
import shutil
import subprocess
import sys
from contextlib import nullcontext
from pathlib import Path

import numpy as np
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.cli.package import package
from spacy.tokens import Doc
from spacy.training.initialize import init_nlp
from spacy.vocab import Vocab
from thinc.api import Adam

from spacy_vmwe.models.transformer.encoder import get_sentence_windows
from spacy_vmwe.spans import read_expressions
from spacy_vmwe.training.readers import create_parsed_corpus_reader

ROOT = Path(__file__).parent.parent.parent
TRANSFORMER = "components.vmwe_tree.model.tok2vec.transformer"


def read_examples(nlp):
    return list(create_parsed_corpus_reader(ROOT / "assets" / "sample" / "train.cupt")(nlp))[:60]


def read_parsed_docs(nlp):
    return [example.predicted for example in read_examples(nlp)]


def get_expressions(nlp):
    expressions = [
        [e[:2] for e in read_expressions(doc)] for doc in nlp.pipe(read_parsed_docs(nlp))
    ]
    assert any(expressions)
    return expressions


def get_shim(nlp):
    return next(layer.shims[0] for layer in nlp.get_pipe("vmwe_tree").model.walk() if layer.shims)


def test_config_learns_sample(trained):
    nlp, _ = trained
    assert nlp.evaluate(read_examples(nlp))["spans_vmwe_f"] > 0.8


def test_saving_and_pickling_keep_the_predictions(trained):
    nlp, directory = trained
    assert get_expressions(spacy.load(directory)) == get_expressions(nlp)
    assert get_expressions(pickle.loads(pickle.dumps(spacy.load(directory)))) == get_expressions(
        nlp
    )


def test_package_requires_extra_and_predicts_identically(trained, tmp_path):
    nlp, directory = trained
    package(directory, tmp_path, name="tiny", version="1.0.0", create_sdist=False)
    module = tmp_path / "en_tiny-1.0.0" / "en_tiny"
    requirements = spacy.util.load_meta(module.parent / "meta.json")["requirements"]
    assert any("transformers" in requirement for requirement in requirements)
    assert get_expressions(spacy.load(module / module.parent.name)) == get_expressions(nlp)


def test_long_doc_predictions_equal_sentence_predictions(trained):
    nlp, _ = trained
    sentences = read_parsed_docs(nlp)
    whole = nlp(Doc.from_docs(sentences * 3))
    assert len(whole) > 1000
    by_sentence = [span._.vmwe_lemma for doc in nlp.pipe(sentences) for span in doc.spans["vmwe"]]
    assert [span._.vmwe_lemma for span in whole.spans["vmwe"]] == by_sentence * 3


def test_every_word_past_encoder_limit_has_a_vector(trained):
    nlp, _ = trained
    doc = Doc(nlp.vocab, words=["the"] * 400, heads=[0] * 400, deps=["dep"] * 400)
    (vectors,) = nlp.get_pipe("vmwe_tree").model.get_ref("tok2vec").predict([doc])
    assert vectors.shape == (400, 32) and vectors.any(axis=1).all()


@pytest.mark.parametrize("stated_limit", [128, 10**30])
def test_words_past_the_piece_limit_have_vectors(make_config, tiny_encoder, tmp_path, stated_limit):
    from transformers import AutoTokenizer

    shutil.copytree(tiny_encoder, tmp_path, dirs_exist_ok=True)
    tokenizer = AutoTokenizer.from_pretrained(tmp_path, model_max_length=stated_limit)
    tokenizer.save_pretrained(tmp_path)
    nlp = init_nlp(make_config(**{"paths.encoder": str(tmp_path)}))
    words = ["the-" * 10] * 50 + ["the-" * 200, "the"]
    doc = Doc(nlp.vocab, words=words, heads=[0] * len(words), deps=["dep"] * len(words))
    (vectors,) = nlp.get_pipe("vmwe_tree").model.get_ref("tok2vec").predict([doc])
    assert len(vectors) == len(words) and vectors.any(axis=1).all()


def test_half_precision_encoder_is_trained_in_float32(make_config, tiny_encoder, tmp_path):
    import torch
    from transformers import AutoModel

    directory = shutil.copytree(tiny_encoder, tmp_path / "encoder")
    AutoModel.from_pretrained(tiny_encoder, dtype=torch.bfloat16).save_pretrained(directory)
    nlp = init_nlp(make_config(**{"paths.encoder": str(directory)}))
    before = get_shim(nlp)._model.encoder.layer[1].output.dense.weight.float().clone()
    nlp.update(read_examples(nlp), sgd=Adam(0.0001))
    nlp.to_disk(tmp_path / "trained")
    after = get_shim(spacy.load(tmp_path / "trained"))._model.encoder.layer[1].output.dense.weight
    assert after.dtype == torch.float32 and (after != before).float().mean() > 0.99


def test_whitespace_doc_has_no_expressions(trained):
    nlp, _ = trained
    blank = Doc(nlp.vocab, words=["\n"], heads=[0], deps=["ROOT"], lemmas=["\n"], pos=["SPACE"])
    assert not nlp(blank).spans["vmwe"]


def test_empty_docs_among_others(trained):
    nlp = spacy.load(trained[1])
    docs = list(nlp.pipe([Doc(nlp.vocab), *read_parsed_docs(nlp), Doc(nlp.vocab)]))
    assert [[e[:2] for e in read_expressions(doc)] for doc in docs] == [
        [],
        *get_expressions(nlp),
        [],
    ]
    empty = spacy.training.Example(Doc(nlp.vocab), Doc(nlp.vocab))
    losses = nlp.update([empty, *read_examples(nlp)[:3]], sgd=False)
    assert losses["vmwe_tree"] > 0


@given(st.lists(st.integers(1, 40), max_size=4), st.integers(1, 20))
def test_windows_cover_each_sentence_and_stay_inside_it(lengths, window):
    starts = [i == 0 for length in lengths for i in range(length)]
    doc = Doc(Vocab(), words=["a"] * len(starts), sent_starts=starts)
    (spans,) = get_sentence_windows([doc], window)
    assert {token.i for span in spans for token in span} == set(range(len(doc)))
    assert all(0 < len(span) <= window and span.end <= span[0].sent.end for span in spans)


@pytest.mark.parametrize("frozen_layers", [0, 1])
def test_only_unfrozen_weights_update_at_scaled_rate(make_config, frozen_layers):
    nlp = init_nlp(make_config(**{f"{TRANSFORMER}.frozen_layers": frozen_layers}))
    encoder = get_shim(nlp)._model
    before = {name: weights.clone() for name, weights in encoder.state_dict().items()}
    optimizer = Adam(0.01, use_averages=True)
    nlp.update(read_examples(nlp), sgd=optimizer)
    changes = {name: (w - before[name]).abs().max() for name, w in encoder.state_dict().items()}
    assert changes["embeddings.word_embeddings.weight"] == 0
    assert (changes["encoder.layer.0.output.dense.weight"] == 0) == bool(frozen_layers)
    # Adam's first step is as long as its rate.
    factor = get_shim(nlp).learn_rate_factor
    assert changes["encoder.layer.1.output.dense.weight"] == pytest.approx(0.01 * factor, rel=0.05)
    assert encoder.get_input_embeddings().weight not in get_shim(nlp)._optimizer.state
    assert not any("embeddings" in name for _, name in optimizer.averages)


def test_top_layers_are_rechanges_permanently_in_training(make_config, tmp_path):
    nlp = init_nlp(make_config(**{f"{TRANSFORMER}.most_layers": 1}))
    nlp.update(read_examples(nlp))
    nlp.to_disk(tmp_path)
    loaded = spacy.load(tmp_path)
    assert len(get_shim(loaded)._model.encoder.layer) == 1
    vectors = [
        pipeline.get_pipe("vmwe_tree")
        .model.get_ref("tok2vec")
        .predict(read_parsed_docs(pipeline)[:1])[0]
        for pipeline in (nlp, loaded)
    ]
    np.testing.assert_allclose(*vectors, atol=0.05)


@pytest.mark.parametrize("has_bfloat16", [False, True])
def test_bfloat16_requires_cpu_support(trained, monkeypatch, has_bfloat16):
    monkeypatch.setattr("spacy_vmwe.models.transformer.shim.CPU_HAS_BFLOAT16", has_bfloat16)
    nlp = spacy.load(trained[1])
    types = set()
    layer = get_shim(nlp)._model.encoder.layer[1].output.dense
    layer.register_forward_hook(lambda _, inputs, output: types.add(str(output.dtype)))
    nlp.update(read_examples(nlp), sgd=False)
    assert get_expressions(nlp)
    assert types == {"torch.bfloat16" if has_bfloat16 else "torch.float32"}


def test_length_sorting_matches_spacy_transformers(make_config, tiny_encoder):
    nlp = init_nlp(make_config(**{f"{TRANSFORMER}.bfloat16": False}))
    docs = read_parsed_docs(nlp)
    stock = spacy.registry.resolve({"model": build_stock_tok2vec(tiny_encoder)})[
        "model"
    ].initialize()
    custom = nlp.get_pipe("vmwe_tree").model.get_ref("tok2vec")
    np.testing.assert_allclose(
        np.vstack(custom.predict(docs)), np.vstack(stock.predict(docs)), atol=1e-4
    )


@given(st.lists(st.integers(1, 5), min_size=1, max_size=5))
def test_skipping_padding_preserves_vectors_and_gradients(tiny_encoder, lengths):
    import torch
    from transformers import AutoModel

    from spacy_vmwe.models.transformer.padding import SkipPadding

    encoder = AutoModel.from_pretrained(tiny_encoder, attn_implementation="eager")
    mask = torch.arange(max(lengths)) < torch.tensor(lengths)[:, None]
    pieces = 5 + torch.arange(mask.numel()).reshape(mask.shape)
    results = []
    for mode in (nullcontext(), SkipPadding(mask)):
        with mode:
            vectors = encoder(pieces, attention_mask=mask.long()).last_hidden_state[mask]
        gradients = torch.autograd.grad(vectors[:, 0].sum(), list(encoder.encoder.parameters()))
        results.append([vectors, *gradients])
    torch.testing.assert_close(*results, atol=1e-4, rtol=1e-4)


def build_stock_tok2vec(directory):
    return {
        "@architectures": "spacy-transformers.Tok2VecTransformer.v3",
        "name": str(directory),
        "get_spans": {"@span_getters": "spacy-transformers.doc_spans.v1"},
        "tokenizer_config": {},
        "pooling": {"@layers": "reduce_mean.v1"},
    }


def test_standalone_layer_of_spacy_transformers(make_config, run_training, tiny_encoder):
    config = make_config(**{"training.max_steps": 60})
    config["components"]["vmwe_tree"]["model"]["tok2vec"] = build_stock_tok2vec(tiny_encoder)
    nlp, directory = run_training(config)
    assert get_expressions(spacy.load(directory)) == get_expressions(nlp)


@pytest.mark.parametrize("stock", [False, True])
def test_listener_beside_tagger_becomes_standalone(
    make_config, run_training, tiny_encoder, tmp_path, stock
):
    config = make_config(**{"training.max_steps": 60})
    components = config["components"]
    transformer = components["vmwe_tree"]["model"]["tok2vec"]["transformer"]
    if stock:
        transformer = build_stock_tok2vec(tiny_encoder)
        transformer["@architectures"] = "spacy-transformers.TransformerModel.v3"
        del transformer["pooling"]
    listener = {
        "@architectures": "spacy-transformers.TransformerListener.v1",
        "pooling": {"@layers": "reduce_mean.v1"},
    }
    components["transformer"] = {"factory": "transformer", "model": transformer}
    components["vmwe_tree"]["model"]["tok2vec"] = listener
    tagger = {"@architectures": "spacy.Tagger.v2", "tok2vec": dict(listener)}
    components["tagger"] = {"factory": "tagger", "model": tagger}
    config["nlp"]["pipeline"] = ["transformer", "tagger", "vmwe_tree"]
    nlp = spacy.load(run_training(config)[1])
    listening = get_expressions(nlp)
    for name in ("tagger", "vmwe_tree"):
        nlp.replace_listeners("transformer", name, ["model.tok2vec"])
    nlp.remove_pipe("transformer")
    nlp.to_disk(tmp_path)
    assert get_expressions(nlp) == get_expressions(spacy.load(tmp_path)) == listening


def test_checkpoint_is_tuned_and_records_its_own_scores(trained):
    nlp = spacy.load(trained[1])
    dev = list(create_parsed_corpus_reader(ROOT / "assets" / "sample" / "dev.cupt")(nlp))
    recorded = nlp.meta["performance"]["spans_vmwe_f"]
    assert "tuning" in nlp.get_pipe("vmwe_tree").cfg
    assert recorded == pytest.approx(nlp.evaluate(dev)["spans_vmwe_f"])


def test_missing_extra_error_explains_installation():
    # With the extra installed, spaCy imports it for any pipeline, so only the model is resolved.
    script = f"""
import sys
sys.modules["torch"] = sys.modules["spacy_transformers"] = None
import spacy
config = spacy.util.load_config({str(ROOT / "configs" / "transformer.cfg")!r}, interpolate=True)
spacy.registry.resolve({{"model": config["components"]["vmwe_tree"]["model"]}})
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert "pip install 'spacy-vmwe[transformers]'" in result.stderr.splitlines()[-1]


def test_merged_model_requires_extra(vmwe, trained, sample_model, tmp_path):
    assert vmwe("merge", sample_model, trained[1], "--output", tmp_path / "both").exit_code == 0
    nlp = spacy.load(tmp_path / "both")
    assert nlp.meta["requirements"] == ["spacy-vmwe[transformers]"]
    assert get_expressions(nlp)
