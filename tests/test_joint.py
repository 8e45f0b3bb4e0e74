from pathlib import Path

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.cli.train import train

from spacy_vmwe.corpus.treebank import treebank_reader
from spacy_vmwe.errors import InputError
from spacy_vmwe.spans import read_expressions

ROOT = Path(__file__).parent.parent
SAMPLE = ROOT / "assets" / "sample"
FRENCH = """
1 Il il PRON 3 nsubj *
2 se se PRON 3 expl 1:IRV
3 souvient souvenir VERB 0 root 1
4-5 du _ _ _ _ *
4 de de ADP 6 case *
5 le le DET 6 det *
6 voyage voyage NOUN 3 obl *
"""
POLISH = """
1 Miał mieć VERB 0 root 1:LVC.full
2 em być AUX 1 aux *
3 okazję okazja NOUN 1 obj 1
"""
FOREIGN = "1 Piove piovere V 0 ROOT *\n2 forte forte B 1 mod *"
UNPARSED = "1 Nevica nevicare V _ _ *\n2 piano piano B _ _ *"


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    """Examples from (comments, rows of ID FORM LEMMA UPOS HEAD DEPREL MWE) for each sentence."""
    path = tmp_path_factory.mktemp("treebank") / "train.cupt"
    pipelines = {lang: spacy.blank(lang) for lang in ("fr", "it", "pl", "xx")}

    def run(lang, *sentences, **settings):
        lines = []
        for comments, rows in sentences:
            lines.append(comments)
            for row in map(str.split, rows.strip().splitlines()):
                lines.append("\t".join([*row[:4], "_", "_", *row[4:6], "_", "_", row[6]]))
            lines.append("")
        path.write_text("\n".join(lines), "utf-8")
        return list(treebank_reader(path, **settings)(pipelines[lang]))

    return run


def members(doc):
    return [expression.members for expression in read_expressions(doc)]


def test_contractions_stay_whole_and_sentences_share_a_doc(read):
    [example] = read("fr", *[("# text = Il se souvient du voyage", FRENCH)] * 2)
    doc = example.reference
    assert [t.text for t in example.predicted] == ["Il", "se", "souvient", "du", "voyage"] * 2
    assert (doc[8].lemma_, doc[8].pos_, doc[8].dep_, doc[8].head.i) == ("de", "ADP", "case", 9)
    assert [sentence.start for sentence in doc.sents] == [0, 5]
    assert members(doc) == [(1, 2), (6, 7)]
    assert not example.predicted.spans
    assert not any(map(example.predicted.has_annotation, ["DEP", "TAG", "LEMMA", "SENT_START"]))


def test_token_with_clitic_takes_verb_annotation(read):
    [example] = read("pl", ("# text = Miałem okazję", POLISH))
    assert [(t.lemma_, t.dep_) for t in example.reference] == [("mieć", "ROOT"), ("okazja", "obj")]
    assert members(example.reference) == [(0, 1)]


def test_line_breaks_become_tokens_outside_expressions(read):
    [example] = read("pl", ("# text = Miałem okazję", POLISH), line_breaks=1.0)
    assert [t.pos_ for t in example.reference] == ["VERB", "SPACE", "NOUN", "SPACE"]
    assert [t.head.i for t in example.reference] == [0, 0, 0, 2]
    assert members(example.reference) == [(0, 2)]


def test_foreign_tags_are_kept_and_missing_trees_stay_missing(read):
    [example] = read("it", ("#", FOREIGN), ("#", UNPARSED))
    assert [(t.tag_, t.pos_) for t in example.reference] == [("V", ""), ("B", "")] * 2
    assert [t.has_head() for t in example.reference] == [True, True, False, False]
    with pytest.raises(InputError, match="train.cupt: no sentence has HEAD"):
        read("it", ("#", UNPARSED))


def test_predicted_syntax_can_be_excluded(read):
    sentences = ("# syntax = predicted", POLISH), ("# syntax = original", FOREIGN)
    [example] = read("xx", *sentences, original_syntax_only=True)
    assert example.text.split() == ["Piove", "forte"]


def test_directory_is_read_but_docbin_is_rejected(tmp_path):
    nlp, reader = spacy.blank("en"), treebank_reader(tmp_path)
    (tmp_path / "1.cupt").write_bytes((SAMPLE / "dev.cupt").read_bytes())
    assert [e.text for e in reader(nlp)] == [
        e.text for e in treebank_reader(SAMPLE / "dev.cupt")(nlp)
    ]
    (tmp_path / "2.spacy").touch()
    with pytest.raises(InputError, match="2.spacy: .* no host"):
        list(reader(nlp))


@given(st.data())
def test_tree_stays_connected_under_any_tokenization(read, data):
    forms = data.draw(st.lists(st.sampled_from(["a", "bc", "d,e", "(", "f!"]), min_size=1))
    heads = [data.draw(st.integers(0, len(forms))) for _ in forms]
    text = "".join(form + data.draw(st.sampled_from(["", " ", " z "])) for form in forms)
    rows = [f"{i + 1} {form} _ X {heads[i]} obj *" for i, form in enumerate(forms)]
    [example] = read("xx", (f"# text = {text}", "\n".join(rows)), line_breaks=0.3)
    [root] = [token for token in example.reference if token.dep_ == "ROOT"]
    assert root.head == root
    assert len(list(root.subtree)) == len(example.predicted)


def test_joint_config_trains_pipeline_for_raw_text(tmp_path):
    settings = {
        "nlp.lang": "en",
        "paths.train": str(SAMPLE / "train.cupt"),
        "paths.dev": str(SAMPLE / "dev.cupt"),
        "training.max_steps": 150,
        "training.eval_frequency": 150,
        "training.batcher.size": 150,
        "components.tok2vec.model.encode.depth": 1,
    }
    train(ROOT / "configs" / "joint.cfg", tmp_path, overrides=settings)
    nlp = spacy.load(tmp_path / "model-best")
    assert nlp.get_pipe("tok2vec").listening_components == nlp.pipe_names[1:]
    examples = list(treebank_reader(SAMPLE / "train.cupt")(nlp))
    scores = nlp.evaluate(examples)
    assert min(scores["pos_acc"], scores["lemma_acc"], scores["dep_las"]) > 0.7
    assert scores["spans_vmwe_f"] > 0.3
    doc = nlp(examples[0].text)
    assert len(list(doc.sents)) > 1
    assert set(members(doc)) & set(members(examples[0].reference))
