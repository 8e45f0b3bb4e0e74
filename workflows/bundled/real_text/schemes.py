"""Approximate Universal Dependencies (UD) trees from ClearNLP and TIGER trees, for training."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import NamedTuple

from spacy.tokens import Doc, Token

from ..deduplication import hash_text
from .noise import copy_annotation

_VERBS = ("VERB", "AUX")
_NOUNS = ("NOUN", "PROPN", "PRON", "NUM")


def parse_renames(pairs: str) -> dict[str, str]:
    """Parse space-separated `old=new` pairs."""
    return dict(pair.split("=") for pair in pairs.split())


class UdConverter(NamedTuple):
    """`relations` maps a host's relations to UD's, and `variant` renames those in half the Docs.

    Treebanks disagree on reflexives, so a token with the form `reflexive` gets a random one of
    `reflexive_relations` and `reflexive_lemmas`.
    """

    relations: Mapping[str, str]
    variant: Mapping[str, str] = {}
    reflexive: str = ""
    reflexive_relations: Sequence[str] = ()
    reflexive_lemmas: Sequence[str] = ()

    def convert_doc(self, doc: Doc) -> Doc:
        """Return a copy of `doc`, with its annotation, in which content words are the heads."""
        random = Random(hash_text(doc.text))
        heads, relations = self._convert_tree(doc)
        if random.random() < 0.5:
            relations = [self.variant.get(relation, relation) for relation in relations]
        lemmas = [token.lemma_ for token in doc]
        for token in doc:
            if token.lower_ == self.reflexive and heads[token.i] != token.i:
                relations[token.i] = random.choice(self.reflexive_relations)
                lemmas[token.i] = random.choice(self.reflexive_lemmas)
        converted = Doc(
            doc.vocab,
            words=[token.text for token in doc],
            spaces=[bool(token.whitespace_) for token in doc],
            lemmas=lemmas,
            pos=[token.pos_ for token in doc],
            heads=heads,
            deps=relations,
        )
        return copy_annotation(doc, converted)

    def _convert_tree(self, doc: Doc) -> tuple[list[int], list[str]]:
        heads = [token.head.i for token in doc]
        relations = [self._convert_relation(token) for token in doc]
        swaps = [(token, *found) for token in doc if (found := _find_content_word(token))]
        for token, child, relation in sorted(swaps, key=lambda s: -len(list(s[0].ancestors))):
            content = child.i
            while heads[content] != token.i:  # An earlier swap has put it under a content word.
                content = heads[content]
            is_root = heads[token.i] == token.i
            heads = [content if head == token.i else head for head in heads]
            heads[content] = content if is_root else token.head.i
            relations[content] = "conj" if relation == "cc" else relations[token.i]
            heads[token.i], relations[token.i] = content, relation
        return heads, relations

    def _convert_relation(self, token: Token) -> str:
        match token.dep_:
            case "nk":
                return {"DET": "det", "ADJ": "amod", "NUM": "nummod"}.get(token.pos_, "appos")
            case "mo" if token.pos_ in (*_NOUNS, "ADP"):
                return "obl"
            case "mo":
                return "advcl" if token.pos_ in _VERBS else "advmod"
            case "oc":
                return "ccomp" if any(child.dep_ == "sb" for child in token.children) else "xcomp"
            case "prep" if token.head.pos_ in _NOUNS:
                return "nmod"
            case "aux" if token.pos_ == "PART":
                return "mark"
        return self.relations.get(token.dep_, token.dep_)


def _find_content_word(token: Token) -> tuple[Token, str] | None:
    """Return the child that heads the function word `token` in UD, and the latter's relation."""
    for child in token.children:
        if child.dep_ == "pobj" or (token.pos_ == "ADP" and child.pos_ in _NOUNS):
            return child, "case"
        if child.dep_ == "pcomp":
            return child, "mark"
        if token.lemma_ in ("be", "sein") and child.dep_ in ("attr", "acomp", "pd"):
            return child, "cop"
        if token.pos_ == "AUX" and child.dep_ == "oc":
            return child, "aux"
        if token.dep_ == "cd" and child.dep_ == "cj":
            return child, "cc"
    return None
