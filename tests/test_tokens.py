"""Whitespace tokens, merged tokens, Unicode variants and long Docs do not change the result."""

import unicodedata
from collections import Counter

import pytest
import spacy
from helpers import ROOT, SAMPLE, build_parsed_doc, get_member_texts
from hypothesis import given
from hypothesis import strategies as st
from spacy.pipeline.functions import merge_noun_chunks
from spacy.tokens import Doc

from spacy_vmwe.corpus.cupt import read_cupt
from spacy_vmwe.corpus.docs import to_doc
from spacy_vmwe.features.batch import BATCH_WORDS, Batch
from spacy_vmwe.spans import read_expressions
from spacy_vmwe.training.readers import read_docs
from workflows.bundled.braces import read_examples

VOCAB = spacy.blank("en").vocab


def count_keys(docs):
    return Counter((i, s._.vmwe_lemma) for i, doc in enumerate(docs) for s in doc.spans["vmwe"])


def replace_words(doc, words, heads=None, source_indices=None):
    """Copy `doc` with other `words`. A source index of None inserts a whitespace token."""
    tokens = doc if source_indices is None else [i if i is None else doc[i] for i in source_indices]
    return Doc(
        doc.vocab,
        words,
        lemmas=[" " if t is None else t.lemma_ for t in tokens],
        pos=["SPACE" if t is None else t.pos_ for t in tokens],
        deps=["dep" if t is None else t.dep_ for t in tokens],
        heads=heads or [t.head.i for t in doc],
    )


@given(
    st.lists(st.sampled_from(["a", "a", " ", "\n", "\u200b"]), min_size=1, max_size=9), st.data()
)
def test_removing_whitespace_keeps_each_tree_connected(words, data):
    order = data.draw(st.permutations(range(len(words))))
    heads = [order[0]] * len(words)
    for index, word in enumerate(order[1:], 1):
        heads[word] = order[data.draw(st.integers(0, index - 1))]
    doc = Doc(VOCAB, words, heads=heads, deps=["dep"] * len(words))
    batch = Batch([doc])
    tokens = [batch.get_token(row) for row in range(len(batch))]
    assert tokens == [token for token in doc if token.text == "a"]
    assert (batch.forest.parents < 0).sum() == bool(tokens)
    for token, parent in zip(tokens, batch.forest.parents, strict=True):
        if ancestors := [ancestor for ancestor in token.ancestors if ancestor.text == "a"]:
            assert tokens[parent] == ancestors[0]


def test_whitespace_tokens_on_arcs_change_no_score(sample_model):
    nlp = spacy.load(sample_model)
    docs = list(read_docs(SAMPLE / "test.cupt", nlp))
    spaced = [  # Each word hangs from its own whitespace token, which hangs from the word's head.
        replace_words(
            doc,
            [*(token.text, "\u00a0") for token in doc],
            [*(2 * token.i + 1, 2 * token.head.i + (token.head == token)) for token in doc],
            [*(token.i, None) for token in doc],
        )
        for doc in docs
    ]
    predict = nlp.get_pipe("vmwe_tree").predict
    expected = [
        [e._replace(members=tuple(2 * i for i in e.members)) for e in x] for x in predict(docs)
    ]
    assert predict(spaced) == expected and any(expected)


@pytest.mark.parametrize("pipeline", ["english", "german"])
def test_merged_noun_chunks_keep_95_percent_of_everyday_keys(request, pipeline):
    nlp = request.getfixturevalue(pipeline)
    examples = read_examples([ROOT / "assets" / "everyday" / f"{nlp.lang}.txt"])
    docs = list(nlp.pipe(example.text for example in examples))
    expected = count_keys(docs)
    for doc in docs:
        del doc.spans["vmwe"]
    actual = count_keys(nlp.get_pipe("vmwe_tree").pipe(map(merge_noun_chunks, docs)))
    assert (actual & expected).total() >= 0.95 * expected.total() > 100


@pytest.mark.parametrize("language", ["fr", "pl"])
def test_nfd_and_curly_apostrophes_change_nothing_on_given_trees(shared_data, language):
    nlp = spacy.blank(language)
    nlp.add_pipe("vmwe_tree")
    sentences = read_cupt(shared_data / "parseme-1.1" / language.upper() / "dev.cupt")
    docs = [to_doc(sentence, nlp.vocab) for sentence, _ in zip(sentences, range(300), strict=False)]

    def convert_text(text):
        return unicodedata.normalize("NFD", text).replace("'", "\u2019")

    variants = [replace_words(doc, [convert_text(token.text) for token in doc]) for doc in docs]
    for token in (*doc for doc in variants):
        token.lemma_ = convert_text(token.lemma_)
    docs = list(nlp.pipe(replace_words(doc, [token.text for token in doc]) for doc in docs))
    variants = list(nlp.pipe(variants))
    assert list(map(read_expressions, variants)) == list(map(read_expressions, docs))
    assert count_keys(variants) == count_keys(docs) and count_keys(docs).total() > 30


def test_long_doc_is_scored_in_chunks_of_whole_sentences(sample_model):
    nlp = spacy.load(sample_model)
    sentences = list(read_docs(SAMPLE / "train.cupt", nlp))
    sentences *= 1 + 4 * BATCH_WORDS // sum(map(len, sentences))
    whole = Doc.from_docs(sentences)
    chunks = list(Batch([whole]).iterate_chunks())
    assert len(chunks) > 3 and sum(len(chunk) for _, chunk in chunks) == len(whole)
    assert all(whole[start].is_sent_start for start, _ in chunks)
    assert get_member_texts(nlp(whole)) == [*get_member_texts(x) for x in nlp.pipe(sentences)]


def test_docs_of_two_vocabularies_in_one_call(english):
    words = "We/we/PRON/1/nsubj gave/give/VERB/1/ROOT up/up/ADP/1/prt {0}/{0}/NOUN/1/dobj"
    docs = [build_parsed_doc(spacy.blank("en").vocab, words.format(x)) for x in ("zorb", "quux")]
    assert (
        list(map(get_member_texts, english.get_pipe("vmwe_tree").pipe(docs))) == [["gave up"]] * 2
    )
