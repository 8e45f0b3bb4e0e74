"""The `listed` and `aliases` arguments of `initialize`."""

import pytest
import spacy
from helpers import SAMPLE, build_parsed_doc, get_member_texts

from spacy_vmwe.features.batch import Batch, Listed
from spacy_vmwe.training.readers import create_parsed_corpus_reader

ZORBED_UP = "We/we/PRON/1/nsubj zorbed/{lemma}/VERB/1/root up/up/ADP/1/compound:prt"
ZORB_UP = Listed(("zorb", "up"), "VPC.full")


def initialize_pipeline(**arguments):
    spacy.util.fix_random_seed(0)
    nlp = spacy.blank("en")
    examples = list(create_parsed_corpus_reader(SAMPLE / "train.cupt")(nlp))
    nlp.add_pipe("vmwe_tree").initialize(lambda: examples, **arguments)
    return nlp, examples


@pytest.mark.parametrize(
    ("lemma", "arguments", "expected"),
    [
        ("zorb", {}, []),
        ("zorb", {"listed": [ZORB_UP]}, [(1, 2)]),
        ("zorbe", {"listed": [ZORB_UP]}, []),
        ("zorbe", {"listed": [ZORB_UP], "aliases": {"zorbed": "zorb"}}, [(1, 2)]),
    ],
)
def test_listed_entries_match_by_lemma_or_alias(lemma, arguments, expected):
    nlp, _ = initialize_pipeline(**arguments)
    lexicon = nlp.get_pipe("vmwe_tree").model.get_ref("lexicon").attrs["lexicon"]
    doc = build_parsed_doc(nlp.vocab, ZORBED_UP.format(lemma=lemma))
    assert lexicon.get_first().entries.matcher(Batch([doc])).members() == expected


def test_listed_entry_adds_its_category():
    nlp, _ = initialize_pipeline(listed=[Listed(("zorb", "up"), "NEW")])
    assert "NEW" in nlp.get_pipe("vmwe_tree").labels


def test_listed_entry_is_predicted_after_training():
    nlp, examples = initialize_pipeline(listed=[ZORB_UP])
    optimizer = nlp.create_optimizer()
    optimizer.learn_rate = 0.01
    for _ in range(40):
        nlp.update(examples, sgd=optimizer)
    assert get_member_texts(nlp(build_parsed_doc(nlp.vocab, ZORBED_UP.format(lemma="zorb")))) == [
        "zorbed up"
    ]
