import subprocess
import sys
import unicodedata
from functools import cache
from pkgutil import iter_modules

import pytest
import spacy
from helpers import build_parsed_doc
from hypothesis import given
from hypothesis import strategies as st

from spacy_vmwe import lang
from spacy_vmwe.expression import Expression
from spacy_vmwe.lang import LanguageRules, get_language_rules
from spacy_vmwe.lang.headword_tables import load_headwords, load_noun_phrases
from spacy_vmwe.lang.normalization import normalize_text
from spacy_vmwe.lang.tables import FormTable
from spacy_vmwe.spans import write_spans

LANGUAGES = [module.name for module in iter_modules(lang.__path__) if len(module.name) == 2]
blank = cache(spacy.blank)


@pytest.mark.parametrize("code", ["xx", "", "rules", "../en"])
def test_unknown_code_has_neutral_rules(code):
    assert type(get_language_rules(code)) is LanguageRules


def test_no_language_is_imported_with_the_extensions():
    script = "import sys, spacy_vmwe.spans; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {f"spacy_vmwe.lang.{code}" for code in LANGUAGES} & set(modules)


@given(st.text(st.characters(categories=["L", "M", "P", "Cf"], max_codepoint=0xFFFF), max_size=8))
def test_equivalent_text_is_normalized_alike(text):
    normalized = normalize_text(text)
    assert normalize_text(unicodedata.normalize("NFD", text)) == normalized
    assert normalize_text(f"\ufeff{text}\u00ad") == normalized


def test_persian_keeps_its_non_joiner():
    assert normalize_text("می\u200cرود a\u200cb") == "می\u200cرود ab"


@pytest.mark.parametrize(
    "word",
    ["schließen", "Maßnahme", "Spaß", "anstoßen", "großziehen", "äußern", "außer", "Fuß", "heißen",
     "lassen", "Schluss", "aussehen", "fassen", "Interesse", "preissenken", "geschossen", "Masse"],
)  # fmt: skip
def test_german_spelling_is_restored(word):
    rules = get_language_rules("de")
    assert rules.restore_spelling(rules.normalize_word(word)) == word.lower()


@pytest.mark.parametrize(
    ("infinitive", "forms"),
    [
        ("appeler", "appelle appelons appellerai appelé"),
        ("lancer", "lançons lançait lancez"),
        ("inquiéter", "inquiète inquiétez"),
        ("ennuyer", "ennuie ennuyons"),
        ("finir", "finis finissons finirait"),
        ("souvenir", "souviens souvenez souvint souviendra"),
        ("apercevoir", "aperçois aperçu apercevez"),
        ("plaindre", "plains plaignez"),
        ("aller", "vais va iront"),
        ("asseoir", "assieds asseyez assis"),
    ],
)
def test_french_forms(infinitive, forms):
    rules = get_language_rules("fr")
    assert {rules.get_infinitive(form, form) for form in forms.split()} == {infinitive}


def test_unknown_verb_is_inflected_by_analogy(tmp_path):
    (tmp_path / "forms.txt").write_text("ir voy\nbuscar busco busqué\nhablar hablo hablé\n")
    table = FormTable(tmp_path / "forms.txt", str.lower)
    assert table.inflect_by_analogy("clicar") == ["clicar", "clico", "cliqué"]


@pytest.mark.parametrize(
    ("words", "pronoun", "is_reflexive"),
    [
        ("Nous/nous/PRON/2/nsubj vous/vous/PRON/2/obj voyons/voir/VERB/2/ROOT", 1, False),
        ("Nous/nous/PRON/2/obj vous/vous/PRON/2/nsubj voyons/voir/VERB/2/ROOT", 1, False),
        ("Nous/nous/PRON/2/nsubj nous/nous/PRON/2/obj voyons/voir/VERB/2/ROOT", 1, True),
        ("Nous/nous/PRON/1/obj voyons/voir/VERB/1/ROOT", 0, False),
        ("Paul/Paul/PROPN/2/nsubj me/me/PRON/2/obj voit/voir/VERB/2/ROOT", 1, False),
        ("Tu/tu/PRON/3/nsubj ne/ne/ADV/3/advmod te/te/PRON/3/obj vois/voir/VERB/3/ROOT", 2, True),
        ("Je/je/PRON/3/nsubj t'/te/PRON/3/obj ai/avoir/AUX/3/aux vu/voir/VERB/3/ROOT", 1, False),
        ("Voyez/voir/VERB/0/ROOT -vous/vous/PRON/0/obj", 1, True),
        ("Voyez/voir/VERB/0/ROOT -nous/nous/PRON/0/obj", 1, False),
        ("Je/je/PRON/1/nsubj vais/aller/VERB/1/ROOT te/te/PRON/3/obj voir/voir/VERB/1/xcomp", 2,
         False),
    ],
)  # fmt: skip
def test_french_reflexive_agrees_with_subject(words, pronoun, is_reflexive):
    doc = build_parsed_doc(blank("fr").vocab, words)
    tokens = [token for token in doc if token.i == pronoun or token.lemma_ == "voir"]
    assert get_language_rules("fr").is_well_formed(tokens, "IRV") == is_reflexive


@pytest.mark.parametrize(
    ("text", "is_reflexive"),
    [
        ("Ich ärgere mich.", True),
        ("Er hat mich geärgert.", False),
        ("Der Lärm ärgert mich.", False),
        ("Anna und ich ärgern uns.", True),
        ("Er bat mich, mich nicht zu ärgern.", True),
    ],
)
def test_german_reflexive_agrees_with_subject(german_host, text, is_reflexive):
    doc = german_host(text)
    pronoun = [token for token in doc if token.text in ("mich", "uns")][-1]
    tokens = [token for token in doc if token == pronoun or "ärger" in token.text]
    assert get_language_rules("de").is_well_formed(tokens, "IRV") == is_reflexive


@pytest.mark.parametrize("code", ["en", "de", "fr"])
def test_bundled_tables_parse(code):
    rules = get_language_rules(code)
    assert len(load_headwords(rules)) > 100
    assert len(load_noun_phrases(rules)) > 100


@given(
    st.sampled_from([*LANGUAGES, "xx"]),
    st.sampled_from(["VID", "IRV", "LVC.full", "VPC.full", "IAV", "NID"]),
    st.lists(
        st.tuples(
            st.sampled_from(
                ["se", "es", "il", "a", "up", "an", "de", "the end", " ", "\u00ad", "-", "'s"]
            ),
            st.sampled_from(["VERB", "NOUN", "ADP", "PRON", "DET", ""]),
            st.sampled_from(["case", "prt", "sb", "det", "poss", "obl:arg"]),
            st.booleans(),
        ),
        min_size=1,
        max_size=5,
    ),
)  # fmt: skip
def test_extensions_accept_any_members(code, category, words):
    forms, pos, deps, is_member = map(list, zip(*words, strict=True))
    vocab = spacy.vocab.create_vocab(code, spacy.language.BaseDefaults)
    doc = spacy.tokens.Doc(vocab, forms, pos=pos, heads=[0] * len(forms), deps=deps)
    members = tuple(i for i, flag in enumerate(is_member) if flag) or (0,)
    write_spans(doc, [Expression(members, category)])
    (span,) = doc.spans["vmwe"]
    assert bool(span._.vmwe_lemma) == bool(span._.vmwe_headword)
    assert span._.vmwe_head is None or span._.vmwe_head.i in members
    assert span._.vmwe_preposition is None or span._.vmwe_preposition.doc is doc
    assert get_language_rules(code).is_well_formed(span._.vmwe_tokens, category) in (True, False)
