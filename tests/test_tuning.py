"""The threshold and novelty cost that tuning selects on a dev set."""

import pytest
import spacy
from helpers import SAMPLE
from spacy.training import Example

from spacy_vmwe.spans import read_expressions, write_spans
from spacy_vmwe.training.readers import create_parsed_corpus_reader
from spacy_vmwe.training.tuning import select_parameters, tune_threshold


def set_parameters(component, threshold, novelty_cost):
    component.cfg["threshold"] = threshold
    component.model.get_ref("lexicon").attrs["novelty_cost"] = novelty_cost


def get_parameters(component):
    return component.cfg["threshold"], component.model.get_ref("lexicon").attrs["novelty_cost"]


def label_with_predictions(nlp, threshold, novelty_cost):
    """Return examples whose gold expressions are the predictions at these parameters."""
    component = nlp.get_pipe("vmwe_tree")
    set_parameters(component, threshold, novelty_cost)
    docs = [
        example.predicted for example in create_parsed_corpus_reader(SAMPLE / "train.cupt")(nlp)
    ]
    examples = [Example(doc, doc.copy()) for doc in docs]
    for example, expressions in zip(examples, component.predict(docs), strict=True):
        write_spans(example.reference, expressions)
    return examples


@pytest.fixture(scope="module")
def uncertain_model(train_on_sample):
    return train_on_sample(steps=12)


def test_tuning_follows_the_dev_labels(uncertain_model):
    nlp = spacy.load(uncertain_model)
    component, tuned = nlp.get_pipe("vmwe_tree"), []
    for parameters in [(0.15, 0.0), (0.7, 2.0)]:
        examples = label_with_predictions(nlp, *parameters)
        set_parameters(component, 0.4, 1.0)
        untuned_f = nlp.evaluate(examples)["spans_vmwe_f"]
        tune_threshold(nlp, examples)
        assert nlp.evaluate(examples)["spans_vmwe_f"] > untuned_f
        tuned.append(get_parameters(component))
    (low_threshold, low_cost), (high_threshold, high_cost) = tuned
    assert low_threshold < 0.3 < 0.55 < high_threshold
    assert low_cost < high_cost


def test_tuned_parameters_are_saved(uncertain_model, tmp_path):
    nlp = spacy.load(uncertain_model)
    tune_threshold(nlp, label_with_predictions(nlp, 0.7, 2.0))
    nlp.to_disk(tmp_path)
    loaded = spacy.load(tmp_path).get_pipe("vmwe_tree")
    assert get_parameters(loaded) == get_parameters(nlp.get_pipe("vmwe_tree"))


def test_select_parameters_modifies_nothing_and_weights_groups_equally(uncertain_model):
    nlp = spacy.load(uncertain_model)
    component = nlp.get_pipe("vmwe_tree")
    lenient = label_with_predictions(nlp, 0.15, 0.0)
    strict = label_with_predictions(nlp, 0.7, 2.0)
    before = component.to_bytes()

    def select(copies, *, grouped):
        examples = lenient + copies * strict
        groups = [index < len(lenient) for index in range(len(examples))] if grouped else None
        gold = [read_expressions(example.reference) for example in examples]
        return select_parameters(component, [eg.predicted for eg in examples], gold, groups=groups)

    assert select(20, grouped=True) == select(1, grouped=True) != select(20, grouped=False)
    assert component.to_bytes() == before


def test_predictions_on_unknown_words_are_not_scored(uncertain_model):
    nlp = spacy.load(uncertain_model)
    examples = label_with_predictions(nlp, 0.15, 0.0)
    for example in examples[::2]:
        write_spans(example.reference, [])
    assert nlp.evaluate(examples)["spans_vmwe_p"] < 0.8
    for example in examples[::2]:
        example.reference.spans["vmwe_unknown"] = [example.reference[:]]
    assert nlp.evaluate(examples)["spans_vmwe_f"] == 1
    tune_threshold(nlp, examples)
    assert nlp.get_pipe("vmwe_tree").cfg["tuning"]["p"] == 1


def test_frozen_component_is_not_tuned(uncertain_model):
    nlp = spacy.load(uncertain_model, config={"training.frozen_components": ["vmwe_tree"]})
    examples = label_with_predictions(nlp, 0.7, 2.0)
    set_parameters(nlp.get_pipe("vmwe_tree"), 0.42, 0.25)
    tune_threshold(nlp, examples)
    assert get_parameters(nlp.get_pipe("vmwe_tree")) == (0.42, 0.25)


def test_meta_has_the_scores_of_the_saved_model(train_on_sample):
    # The last step is not an evaluation step.
    directory = train_on_sample(steps=17, **{"training.eval_frequency": 6}).parent
    for name in ("model-best", "model-last"):
        nlp = spacy.load(directory / name)
        scores = nlp.evaluate(create_parsed_corpus_reader(SAMPLE / "dev.cupt")(nlp))
        assert 0 < scores["spans_vmwe_f"] == pytest.approx(nlp.meta["performance"]["spans_vmwe_f"])
        assert nlp.get_pipe("vmwe_tree").cfg["tuning"]["f"] == pytest.approx(scores["spans_vmwe_f"])
