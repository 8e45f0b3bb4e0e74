"""The view of an expression's member that language rules read."""

from typing import Any, NamedTuple

from spacy.tokens import Token

from .relations import POSSESSOR_RELATIONS


def get_token_text(token: Token) -> str:
    """Return the text that the host parsed: `token._.vmwe_form` if it parsed a cleaned copy."""
    # Not through `token._`, which would store the default of every token that it reads.
    key: Any = ("._.", "vmwe_form", token.idx, None)
    return token.doc.user_data.get(key) or token.text


class Member(NamedTuple):
    """One word of an expression. A merged token may contain several, so they may share `token`.

    `form` is a result of `normalize_word`, and `lemma` of `normalize_lemma`. The latter is
    empty if the host gave none.
    """

    token: Token
    form: str
    lemma: str
    pos: str

    @property
    def is_verb(self) -> bool:
        return self.pos in ("VERB", "AUX")

    @property
    def is_noun(self) -> bool:
        return self.pos in ("NOUN", "PROPN")

    @property
    def is_determiner(self) -> bool:
        return self.pos == "DET" or self.token.dep_ in POSSESSOR_RELATIONS


class KeyParts(NamedTuple):
    """The words of a key before they are ordered.

    `verb` is the infinitive. `particles` and `words` are in their cited forms and in sentence
    order; `words` ends with the verb's enclitics. `others` has the member of each word, which
    is the verb for an enclitic.
    """

    verb: str
    particles: list[str]
    words: list[str]
    others: list[Member]
    members: list[Member]
