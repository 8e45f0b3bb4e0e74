from pathlib import Path

from spacy.tokens import Doc

ROOT = Path(__file__).parent.parent
SAMPLE = ROOT / "assets" / "sample"


def get_member_texts(doc, key="vmwe"):
    """Each expression's members, as text."""
    return [" ".join(token.text for token in span._.vmwe_tokens) for span in doc.spans[key]]


def build_parsed_doc(vocab, words):
    """A Doc from `form/lemma/POS/head/relation` for each word."""
    forms, lemmas, pos, heads, deps = zip(*(word.split("/") for word in words.split()), strict=True)
    heads = list(map(int, heads))
    return Doc(vocab, list(forms), lemmas=list(lemmas), pos=list(pos), heads=heads, deps=list(deps))
